"""Union and find."""


class Partition[Node]:
    def __init__(self) -> None:
        self._parents: dict[Node, Node] = {}

    def find(self, node: Node) -> Node:
        parents = self._parents
        while (parent := parents.get(node, node)) != node:
            parents[node] = node = parents.get(parent, parent)
        return node

    def join(self, node: Node, into: Node) -> None:
        self._parents[self.find(node)] = self.find(into)
