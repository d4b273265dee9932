"""Annotated documents of every kind, as dictionaries in the gold format."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from kosoado.core.errors import InputError
from kosoado.core.files import ending_of, read_lines, read_text
from kosoado.core.gold import Gold
from kosoado.inputs.knp import read_annotated, split_documents
from kosoado.lang.ja.knp import document_of
from kosoado.training.corrected_tables import corrections_in, is_table
from kosoado.training.knp_corpus import gold_of
from kosoado.training.labels import check_labels


def read_gold(
    paths: Iterable[Path],
    *,
    ids: Iterable[Path] = (),
    texts: Path | None = None,
    split: str | None = None,
    keep_parse: bool = False,
) -> list[Gold]:
    """From KNP files or folders of them, and from JSON Lines files.

    `ids` lists the KNP documents to use. `texts` is the folder of the sources of labels that hold only offsets.
    `split` picks from labels that name one. With `keep_parse`, a KNP document carries its own under "parse".
    """
    wanted = {name for path in ids for name in read_text(path).split()}
    golds: list[Gold] = []
    for path in paths:
        if is_table(path):
            golds += corrections_in(path, texts)
            continue
        if not is_knp(path):
            chosen = (gold for gold in _json_lines(path) if not split or gold.get("split", split) == split)
            golds += [gold if "text" in gold else gold | {"text": _text_of(gold, texts)} for gold in chosen]
            continue
        for file in sorted(path.rglob("*.knp")) if path.is_dir() else [path]:
            for name, first_line, lines in split_documents(read_lines(file)):
                if not wanted or name in wanted:
                    parsed = read_annotated(lines, str(file), first_line)
                    gold = gold_of(parsed, restore_parentheses=not keep_parse) | {"id": name or file.stem}
                    golds.append(gold | {"parse": document_of(parsed.sentences)} if keep_parse else gold)
    return golds


def is_knp(path: Path) -> bool:
    return path.is_dir() or ending_of(path) == ".knp"


def _json_lines(path: Path) -> Iterator[Gold]:
    for at, line in enumerate(read_lines(path), 1):
        if line.strip():
            try:
                gold = json.loads(line)
                check_labels(gold)
            except (ValueError, RecursionError) as error:
                cause = f"not JSON ({error})" if isinstance(error, json.JSONDecodeError) else error
                raise InputError(f"{path}, line {at}: {cause}") from None
            yield gold | {"id": str(gold.get("id", f"{path.stem}-{at}"))}


@lru_cache(16)
def _source_lines(path: Path, field: str | None) -> list[str]:
    """With `field`, the source is a JSON object whose records stand for lines, or JSON Lines whose turns do."""
    text = read_text(path, "utf-8")
    try:
        if field == "turns":
            turns = (turn for line in text.split("\n") if line for turn in json.loads(line)[field])
            return [f"{turn['speaker']}：{turn['text']}".replace("\n", " ") for turn in turns]
        return [record[field] for record in json.loads(text).values()] if field else text.split("\n")
    except ValueError, LookupError, TypeError, AttributeError:
        raise InputError(f"{path} is not a JSON object of records that have {field!r}") from None


def _text_of(labels: Gold, texts: Path | None) -> str:
    if texts is None or not labels.keys() >= {"source", "lines", "sha256"}:
        raise InputError(f'{labels["id"]} has no "text": add it, or give the folder of its "source" with --texts')
    lines = _source_lines(texts / labels["source"], labels.get("field"))
    text = "\n".join(line.strip() for first, last in labels["lines"] for line in lines[first - 1 : last])
    if not hashlib.sha256(text.encode()).hexdigest().startswith(labels["sha256"]):
        raise InputError(f"{labels['id']}: {labels['source']} is not the text that was labelled")
    return text


def is_held_out(gold: Gold) -> bool:
    """A fixed tenth of the documents is kept from every network, to fit the ranker that is stacked on them."""
    return zlib.crc32(gold["id"].encode()) % 10 == 0
