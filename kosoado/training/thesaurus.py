"""Starts a store from Japanese WordNet and the Sudachi synonyms. The first `kb build` gives it vectors."""

import csv
import re
import unicodedata
import warnings
from collections import defaultdict
from pathlib import Path

import networkx
import numpy as np

from kosoado.core.files import read_lines
from kosoado.db import schema
from kosoado.db.examples import MARKERS
from kosoado.db.store import Columns, Store, write_store

type Senses = dict[str, list[str]]
_JAPANESE_WORD = re.compile(r"[ぁ-ー一-鿿々]{1,8}")


def read_wordnet(nltk_data: Path) -> tuple[Senses, dict[str, str]]:
    """Each noun's synsets, commonest first, and each synset's first hypernym."""
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    nltk.data.path.append(str(nltk_data.resolve()))
    with warnings.catch_warnings(action="ignore"):
        wordnet = WordNetCorpusReader(str(nltk_data.resolve() / "corpora" / "wordnet"), None)
        with next(nltk_data.glob("corpora/omw-*/jpn/wn-data-jpn.tab")).open(encoding="utf-8") as lemmas:
            wordnet.custom_lemmas(lemmas, "jpn")
    ranked: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    parents = {}
    for synset in wordnet.all_eng_synsets("n"):
        if above := sorted(synset.hypernyms() + synset.instance_hypernyms(), key=lambda parent: parent.offset()):
            parents[synset.name()] = above[0].name()
        if words := synset._wordnet_corpus_reader._lang_data["jpn"][0].get(wordnet.ss2of(synset)):
            # Japanese WordNet does not rank senses, so the English ones' counts stand in.
            frequency = sum(lemma.count() for lemma in synset.lemmas())
            for word in words:
                ranked[unicodedata.normalize("NFKC", word)].append((-frequency, synset.name()))
    return {word: [name for _, name in sorted(set(senses))] for word, senses in ranked.items()}, parents


def read_synonyms(path: Path) -> dict[str, str]:
    rows = (row for row in csv.reader(read_lines(path, "utf-8")) if len(row) > 8 and row[1] == "1" and row[2] != "2")
    return {unicodedata.normalize("NFKC", row[8]): f"sudachi.{row[0]}" for row in reversed(list(rows))}


def write_thesaurus(path: Path, senses: Senses, parents: dict[str, str], synonyms: dict[str, str]) -> None:
    words = sorted(word for word in senses.keys() | synonyms.keys() if _JAPANESE_WORD.fullmatch(word))
    classes = {
        word: [*senses.get(word, [])[: schema.SENSES - 1], *filter(None, [synonyms.get(word)])] for word in words
    }
    tree = networkx.DiGraph()
    tree.add_node("")
    for name in sorted({name for own in classes.values() for name in own}):
        while name and not (name in tree and tree.in_degree(name)):
            tree.add_edge(parents.get(name, ""), name)
            name = parents.get(name, "")
    names = list(networkx.dfs_preorder_nodes(tree, ""))
    ids = {name: index for index, name in enumerate(names)}
    last = list(range(len(names)))
    for name in reversed(names[1:]):  # class 0 stands for no class, and has none below it
        last[ids[name]] = max((last[ids[child]] for child in tree.successors(name)), default=ids[name])
    table = np.zeros((len(MARKERS) + len(words), schema.SENSES), np.int32)
    for row, word in enumerate(words, len(MARKERS)):
        table[row, : len(classes[word])] = [ids[name] for name in classes[word]]
    nouns = {"word": [*MARKERS, *words], "vector": np.zeros((len(table), schema.DIMENSIONS)), "senses": table}
    contexts: Columns = {"name": [], "vector": [], "share": []}
    write_store(path, Store(nouns, {"name": names, "last": np.array(last)}, contexts, {"name": []}, {"key": []}))
