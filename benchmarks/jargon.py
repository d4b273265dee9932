"""How often a user's corpus decides between two nouns that only it can tell apart.

Each verb always takes one noun. Its rival is as common, with another verb. The shipped weights were fitted on other
words and on real documents, so on none of these sentences.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from kosoado import Resolver

KANA = "カキクケコサシスタチツテトナニハフマミムラリルレロ"  # the fit's words have none of these
KANJI = "析融凝溶焙燻晶膜錯架鎖脂灰圧磁紡篩晒鍍漉撚鋳剪濾蝕釉窯繊藻酵菌穀殻塩蒸"
ORDINARY = "歯車 樹脂 粉末 試料 原液 基板 容器 鋼板 電極 種子 木材 塗料 織物 酵母 陶器 溶液 金型 配管 部品 繊維"
USES = 3, 20
IN_THE_CORPUS = {
    "ga": ["{0}が{1}した。", "高温では{0}が{1}する。", "{0}が{1}すると、警報が鳴る。"],
    "wo": ["担当者が{0}を{1}した。", "毎朝、{0}を{1}する。", "{0}を{1}してから記録を付ける。"],
    "ni": ["材料を{0}に{1}した。", "残りは{0}に{1}する。", "{0}に{1}してから記録を付ける。"],
}
ASKED = {
    "ga": [
        "{0}は{1}に信号を送る。その後、自動的に{2}する。",
        "{0}を起動した。{1}も設置した。夜になって{2}した。",
        "工場には{0}がある。隣の建物には{1}がある。先週、突然{2}しました。",
        "{0}の近くに{1}を置いたところ、すぐに{2}した。",
    ],
    "wo": [
        "倉庫には{0}と古い棚がある。昨日{1}が届いた。担当者はすぐに{2}した。",
        "{0}が届いた。{1}も届いた。技師は午後に{2}した。",
        "田中は{0}を調べた。次に{1}を確認した。その後、慎重に{2}した。",
        "{0}の横に{1}があります。使う前に{2}してください。",
    ],
    "ni": [
        "{0}を用意した。{1}も用意した。技師は水を{2}した。",
        "棚に{0}がある。床には{1}がある。明日、薬品を{2}します。",
    ],
}
chance = random.Random(0)


def katakana() -> str:
    return "".join(chance.choices(KANA, k=chance.randint(3, 4))) + chance.choice("ンルトス")


def kanji() -> str:
    return "".join(chance.sample(KANJI, 2))


def two(word: Callable[[], str]) -> list[str]:
    return [word(), word()]


def sharing(heads: str, modifiers: str) -> list[str]:
    head = chance.choice(heads.split())
    return [modifier + head for modifier in chance.sample(modifiers.split(), 2)]


# Each gives two nouns and their two verbs.
KINDS: dict[str, Callable[[], tuple[list[str], list[str]]]] = {
    "katakana": lambda: (two(katakana), two(katakana)),
    "kanji": lambda: (two(lambda: kanji() + chance.choice("材液板剤")), two(kanji)),
    "Latin nouns": lambda: (two(lambda: "".join(chance.sample("BCDFGKLMNPRSTVXZ", 3))), two(katakana)),
    "ordinary nouns": lambda: (chance.sample(ORDINARY.split(), 2), two(katakana)),
    "nouns with one head": lambda: (sharing(ORDINARY, "標準 予備 特殊 中間 共通 専用"), two(katakana)),
    "verbs with one head": lambda: (two(katakana), sharing(katakana(), "高速 低温 自動 連続 一括")),
    "ordinary verbs": lambda: (two(katakana), chance.sample("反応 回転 移動 結合 分解 固定 乾燥 接続".split(), 2)),
}


class Case(NamedTuple):
    text: str
    role: str
    verb: str
    noun: str
    groups: tuple[str, ...]


def invented(corpus: list[str]) -> Iterator[Case]:
    """Adds to the corpus what decides each case."""
    for kind, role, uses in product(KINDS, ASKED, USES):
        nouns, verbs = KINDS[kind]()
        for noun, rival, verb in zip(nouns, nouns[::-1], verbs, strict=True):
            corpus += [form.format(noun, verb) for form in chance.choices(IN_THE_CORPUS[role], k=uses)]
            for text, (order, pair) in product(ASKED[role], {"first": (noun, rival), "nearer": (rival, noun)}.items()):
                yield Case(text.format(*pair, verb), role, verb, noun, ("all", order, role, f"{uses} uses", kind))


def verdicts(resolver: Resolver, cases: list[Case]) -> Iterator[bool]:
    for case, result in zip(cases, resolver.resolve_many(case.text for case in cases), strict=True):
        end = case.text.rindex(case.verb) + len(case.verb)
        links = (link for link in result.links if link.anaphor.start < end <= link.anaphor.end)
        yield any(link.role == case.role and link.antecedent and case.noun in link.antecedent.text for link in links)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="for other words")
    chance.seed(parser.parse_args().seed)
    corpus: list[str] = []
    cases = list(invented(corpus))
    total = Counter(group for case in cases for group in case.groups)
    with tempfile.TemporaryDirectory() as scratch:
        kb, file = Path(scratch, "kb"), Path(scratch, "corpus.txt")
        file.write_text("\n".join(corpus), "utf-8")
        subprocess.run([sys.executable, "-m", "kosoado", "kb", "build", kb, file], check=True, capture_output=True)
        print("cases", dict(total))
        for method, folder in product(("classic", "full"), (None, kb)):
            judged = zip(cases, verdicts(Resolver(kb=folder, method=method), cases), strict=True)
            right = Counter(group for case, is_right in judged if is_right for group in case.groups)
            print(
                method,
                "built" if folder else "shipped",
                {name: round(100 * right[name] / total[name]) for name in total},
            )


if __name__ == "__main__":
    main()
