"""The rewritten text."""

from typing import TYPE_CHECKING

from kosoado.output.formats import Options

if TYPE_CHECKING:
    from kosoado.result import Result


def write(result: Result, options: Options) -> str:
    text = result.rewrite(threshold=options.threshold, author=options.author, reader=options.reader).text
    return text if options.is_alone or text.endswith("\n") else text + "\n"
