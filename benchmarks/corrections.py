"""What twenty corrections of one kind do for other cases of it, and what they cost on ordinary text."""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from kosoado.core.gold import Gold
from kosoado.discourse.methods import METHODS
from kosoado.evaluation.reports import figures
from kosoado.resolver import Engines
from kosoado.training.corpora import read_gold

TAUGHT, UNSEEN = 20, 30
WITHOUT_TORCH = "import sys, runpy; sys.modules['torch'] = None; runpy.run_module('kosoado', run_name='__main__')"
chance = random.Random(0)


def labelled(marked: str, role: str, exophor: str | None = None) -> Gold:
    """From a text with [] around the predicate, and {} around any antecedent."""

    def span(opening: str, closing: str) -> list[int]:
        return [len(marked[: marked.index(mark)].translate(dict.fromkeys(b"[]{}"))) for mark in (opening, closing)]

    start, end = span("[", "]")
    answer = {"exophor": exophor} if exophor else {"entity": 0}
    return {
        "id": marked,
        "text": marked.translate(dict.fromkeys(b"[]{}")),
        "entities": [] if exophor else [[span("{", "}")]],
        "anaphors": [{"start": start, "end": end, "kind": "zero", "role": role} | answer],
    }


def any_of(words: str) -> str:
    return chance.choice(words.split())


def recipe() -> Gold:
    first, second = (any_of("玉ねぎ 人参 豚肉 大根 鶏肉 キャベツ 豆腐 卵 ごぼう 白菜 なす 鮭") for _ in range(2))
    verb = any_of("炒める 煮る 焼く 蒸す 揚げる 茹でる 混ぜる 冷やす 刻む 漬ける 盛る 温める 洗う 和える")
    opening = any_of(f"{first}は薄く切る。 鍋に水を入れる。 {first}に塩を振る。 フライパンに油を引く。")
    return labelled(f"{opening}{any_of('次に 弱火で 五分ほど 最後に')}{second}を[{verb}]。", "ga", "reader")


def approval() -> Gold:
    who, office = any_of("田中 佐藤 鈴木 高橋 伊藤 山本 中村"), any_of("総務部 経理部 人事部 本社 事務局 委員会 法務部")
    paper, verb = any_of("申請書 見積書 報告書 計画書 届け"), any_of("提出した 送った 回した 届けた")
    after = f"{any_of('翌日 午後に すぐに 三日後に')}内容を[{any_of('確認した 点検した 照合した 検討した')}]。"
    return labelled(f"{who}は{{{office}}}に{paper}を{verb}。{after}", "ga")


def log_entry() -> Gold:
    part, tool = any_of("ポンプ 配管 弁 モーター 基板 電源 ファン"), any_of("工具 写真 図面 記録 脚立 手袋")
    fault, when = any_of("異音 振動 発熱 漏れ"), any_of("夕方に 直ちに 翌朝")
    verb = any_of("交換した 修理した 停止した 分解した 清掃した")
    return labelled(
        f"{{{part}}}で{fault}が発生した。作業員は{tool}を用意した。{when}[{verb}]。",
        "wo",
    )


def notice() -> Gold:
    thing, verb = any_of("規約 料金 様式 日程 手順 基準 制度 名称"), any_of("改定 変更 廃止 統合 公開 延期 追加 訂正")
    opening = any_of("お知らせです。 ご注意ください。 詳細は窓口まで。 以下は要点です。 問い合わせが増えています。")
    return labelled(f"{opening}{any_of('四月に 来週 年内に 本日')}{thing}を[{verb}します]。", "ga", "someone")


def drawn(kind: Callable[[], Gold]) -> list[Gold]:
    chance.seed(kind.__name__)
    return list({case["text"]: case for case in (kind() for _ in range(200))}.values())


def plant_log() -> list[Gold]:
    """Model-written one by one, so that the cases share no pattern and hardly a word."""
    lines = Path(__file__).with_name("plant-log.txt").read_text("utf-8").splitlines()
    return [labelled(line, "ga", "reader") for line in lines]


def trained(kb: Path, cases: list[Gold]) -> str:
    (file := kb.with_suffix(".jsonl")).write_text("\n".join(map(json.dumps, cases)))
    start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    done = subprocess.run([sys.executable, "-c", WITHOUT_TORCH, "train", kb, file], capture_output=True, check=False)
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start
    return f"not trained:\n{done.stderr.decode()}" if done.returncode else f"trained in {seconds:.0f} s of CPU"


def main() -> None:
    kinds = {kind.__name__: drawn(kind) for kind in (recipe, approval, log_entry, notice)} | {"plant_log": plant_log()}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("general", nargs="*", type=Path, help="labelled ordinary text, on which to measure the loss")
    parser.add_argument("--kinds", nargs="+", choices=kinds, default=[*kinds])
    options = parser.parse_args()
    general = read_gold(options.general)

    def of_general(kb: Path | None, method: str) -> dict[str, float]:
        found = figures(general, Engines.open(kb, method))
        return {name: found[name] for name in ("arguments", "zero") if name in found}

    print("shipped", {method: of_general(None, method) for method in METHODS}, flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.kinds:
            cases = kinds[name]
            kb, unseen = Path(scratch, name), cases[TAUGHT : TAUGHT + UNSEEN]
            print(name, trained(kb, cases[:TAUGHT]))
            for method in METHODS:
                before, after = (figures(unseen, Engines.open(own, method))["labelled_arguments"] for own in (None, kb))
                print(f"  {method}: {before} → {after}", of_general(kb, method), flush=True)


if __name__ == "__main__":
    main()
