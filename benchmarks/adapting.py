"""How far a user's corpus and corrections move the answers.

python benchmarks/adapting.py jargon
python benchmarks/adapting.py corrections [--general GOLD]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

from kosoado import Resolver

LETTERS = "カキクケコサシスタチツテトナニハフマミムラリルレロガグザジダドバビブパピプ"
SETTINGS = {
    "wo": [
        "倉庫には{0}と古い棚がある。昨日{1}が届いた。担当者はすぐに{2}した。",
        "{0}が届いた。{1}も届いた。技師は午後に{2}した。",
        "田中は{0}を調べた。次に{1}を確認した。その後、慎重に{2}した。",
    ],
    "ga": ["{0}は{1}に信号を送る。その後、自動的に{2}する。", "{0}を起動した。{1}も設置した。夜になって{2}した。"],
}
type Label = dict[str, Any]
chance = random.Random(0)


def kosoado(*arguments: object) -> str:
    done = subprocess.run(
        [sys.executable, "-m", "kosoado", *map(str, arguments)], capture_output=True, text=True, check=False
    )
    print(done.stderr * bool(done.returncode), end="", file=sys.stderr)
    return done.stdout


def invented() -> str:
    return "".join(chance.choices(LETTERS, k=chance.randint(3, 4))) + chance.choice("ンルトス")


def jargon(scratch: Path, methods: list[str], _: Path | None) -> None:
    """Each invented verb always takes one invented noun. Its rival is as common, with another verb."""
    corpus, cases = [], []
    for role, uses in product(SETTINGS, (5, 20) * 6):
        words = [(invented(), invented()) for _ in range(2)]
        for (noun, verb), (rival, _) in (words, words[::-1]):
            forms = (
                [f"担当者が{noun}を{verb}した。", f"毎朝、{noun}を{verb}する。"]
                if role == "wo"
                else [f"{noun}が{verb}した。"]
            )
            corpus += chance.choices(forms, k=uses)
            for text, (order, nouns) in product(
                SETTINGS[role], {"first": (noun, rival), "nearer": (rival, noun)}.items()
            ):
                cases.append((text.format(*nouns, verb), role, noun, ("all", role, order, f"{uses} uses")))
    (scratch / "corpus.txt").write_text("\n".join(corpus), "utf-8")
    kosoado("kb", "build", scratch / "kb", scratch / "corpus.txt", "--jobs", 1)
    for method, kb in product(methods, (None, scratch / "kb")):
        right, total = Counter[str](), Counter[str]()
        results = Resolver(kb=kb, method=method).resolve_many(text for text, *_ in cases)
        for (text, role, noun, groups), result in zip(cases, results, strict=True):
            links = (link for link in result.links if link.role == role and link.anaphor.end == len(text) - 1)
            total.update(groups)
            right.update(groups * any(link.antecedent and link.antecedent.text.endswith(noun) for link in links))
        print(
            method,
            "built" if kb else "shipped",
            {name: f"{right[name] / total[name]:.0%}" for name in total},
            len(cases),
        )


def labelled(marked: str, role: str, exophor: str | None = None) -> Label:
    """From a text with [] around the predicate, and {} around any antecedent."""

    def span(opening: str, closing: str) -> list[int]:
        return [len(marked[: marked.index(mark)].translate(dict.fromkeys(b"[]{}"))) for mark in (opening, closing)]

    start, end = span("[", "]")
    answer = {"exophor": exophor} if exophor else {"entity": 0}
    return {
        "text": marked.translate(dict.fromkeys(b"[]{}")),
        "entities": [] if exophor else [[span("{", "}")]],
        "anaphors": [{"start": start, "end": end, "kind": "zero", "role": role} | answer],
    }


def any_of(words: str) -> str:
    return chance.choice(words.split())


def recipe() -> Label:
    first, second = (any_of("玉ねぎ 人参 豚肉 大根 鶏肉 キャベツ 豆腐 卵 ごぼう 白菜 なす 鮭") for _ in range(2))
    verb = any_of("炒める 煮る 焼く 蒸す 揚げる 茹でる 混ぜる 冷やす 刻む 漬ける 盛る 温める 洗う 和える")
    opening = any_of(f"{first}は薄く切る。 鍋に水を入れる。 {first}に塩を振る。 フライパンに油を引く。")
    return labelled(f"{opening}{any_of('次に 弱火で 五分ほど 最後に')}{second}を[{verb}]。", "ga", "reader")


def approval() -> Label:
    who, office = any_of("田中 佐藤 鈴木 高橋 伊藤 山本 中村"), any_of("総務部 経理部 人事部 本社 事務局 委員会 法務部")
    paper, verb = any_of("申請書 見積書 報告書 計画書 届け"), any_of("提出した 送った 回した 届けた")
    after = f"{any_of('翌日 午後に すぐに 三日後に')}内容を[{any_of('確認した 点検した 照合した 検討した')}]。"
    return labelled(f"{who}は{{{office}}}に{paper}を{verb}。{after}", "ga")


def log_entry() -> Label:
    part, tool = any_of("ポンプ 配管 弁 モーター 基板 電源 ファン"), any_of("工具 写真 図面 記録 脚立 手袋")
    fault, when = any_of("異音 振動 発熱 漏れ"), any_of("夕方に 直ちに 翌朝")
    verb = any_of("交換した 修理した 停止した 分解した 清掃した")
    return labelled(
        f"{{{part}}}で{fault}が発生した。作業員は{tool}を用意した。{when}[{verb}]。",
        "wo",
    )


def corrections(scratch: Path, methods: list[str], general: Path | None) -> None:
    """Twenty corrections of one kind, and thirty other cases of it."""
    kinds: tuple[Callable[[], Label], ...] = (recipe, approval, log_entry)
    for kind in kinds:
        cases = list({case["text"]: json.dumps(case) for case in (kind() for _ in range(200))}.values())
        (scratch / "train.jsonl").write_text("\n".join(cases[:20]))
        (scratch / "test.jsonl").write_text("\n".join(cases[20:50]))
        start, kb = time.perf_counter(), scratch / kind.__name__
        kosoado("train", kb, scratch / "train.jsonl")
        print(kind.__name__, f"trained in {time.perf_counter() - start:.0f} s")
        for method, gold in product(methods, filter(None, (scratch / "test.jsonl", general))):
            after = json.loads(kosoado("evaluate", gold, "--kb", kb, "--method", method))
            names = [name for name in ("labelled_arguments", "arguments", "zero") if name in after]
            print(" ", method, gold.name, {name: (after["shipped"][name], after[name]) for name in names}, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["jargon", "corrections"])
    parser.add_argument("--general", type=Path, help="labels of ordinary text, on which to measure the loss")
    parser.add_argument("--methods", nargs="+", default=["classic", "full"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        {"jargon": jargon, "corrections": corrections}[options.what](Path(folder), options.methods, options.general)
