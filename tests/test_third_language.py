"""All that a new language needs: a record, a classifier and settings, and rules. No other file knows of it."""

import ast
import json
import re
from pathlib import Path

import numpy as np
import pytest

import kosoado
from kosoado import Resolver
from kosoado.core.document import Phrase, Sentence, Shape, Traits, Word
from kosoado.core.terms import Role
from kosoado.db.folder import Folder
from kosoado.lang import LANGUAGES
from kosoado.language import Language
from kosoado.models.manifest import FittedOn
from kosoado.phrases.candidates import latest
from kosoado.phrases.pairs import Pairs
from kosoado.phrases.table import Table
from kosoado.rules.vocabulary import Scope
from kosoado.scoring.classifier import NEIGHBOURS, Classifier
from kosoado.scoring.profile import Profile
from kosoado.scoring.ranking import Ranking
from kosoado.scoring.settings import Settings
from kosoado.scoring.tasks import Task
from kosoado.syntax.parser import Grammar


def split_sentences(text, *_):
    """A sentence is a noun and its verb. It comes with its phrases, so no parser is loaded."""
    for match in re.finditer(r"(\w+) (\w+)(\.)", text):
        noun = Traits(word=match[1], lemma=match[1], noun=True, pronoun="third" if match[1] == "Αυτός" else "")
        verb = Traits(word=match[2], lemma=match[2], predicate_type="verb")
        phrases = [Phrase(0, 1, Shape(noun, 0, 0, 0, 0), 1, "subject"), Phrase(1, 3, Shape(verb, 0, 0, 0, 0), -1, "")]
        starts, ends = zip(*map(match.span, (1, 2, 3)), strict=True)
        words = [Word(each, each, each, "") for each in match.groups()]
        yield Sentence(words, starts, ends, match.span(), phrases=phrases)


def ranker(table, whole, referents, *_):
    def rank(rows):
        own = whole.take(rows)
        pairs, classes = Pairs(table, own.anaphor, own.candidate), {"pronoun": np.ones(len(own), bool)}
        return Ranking(
            own, pairs, referents.of(own), pairs.location, {"classic": own.classic}, classes, classes["pronoun"]
        )

    return rank


PRONOUNS = Task(
    name="pronouns",
    roles=(Role.DIRECT,),
    anaphors=lambda table: table.flag("pronoun"),
    candidates=lambda table, anaphors: [latest(table, anaphors, np.flatnonzero(table.is_noun), anaphors, 5)],
    features=lambda pairs: {"distance": pairs.distance},
)
GREEK = Language(
    share=lambda text: len(re.findall("[Ά-ώ]", text)),
    grammar=Grammar("el", is_spaced=True, split_sentences=split_sentences, word_features=None, build_phrases=None),
    scope=Scope(PRONOUNS.roles),
    profile=Profile("el", Table, (PRONOUNS,), lambda table: {"lemma": table["lemma"]}, ranker, ("pronoun",), None),
)
RULES = """lang = "el"
[[rule]]
id = "he-is-a-man"
when = { anaphor.pronoun = "third", candidate.list = "el/men" }
link = [1, 4]
"""
TEXT = "Νίκος τρέχει. Ελένη γελά. Αυτός πέφτει."
SCORE = 0.965  # e⁴ against 1 for Ελένη and 1 for no link


def write_classifier(path):
    """Its weights are zero, so it has no opinion and the rule decides."""
    vector_size = Resolver().knowledge.thesaurus.vectors(0).size
    inputs = {"self": 2, "neighbours": 2 * len(NEIGHBOURS), "children": 2}
    shapes = {f"{side} {part}": (size, 2) for side in ("anaphor", "candidate") for part, size in inputs.items()}
    shapes |= {"evidence": (1, 2), "second": (2, 2), "bias": 2, "output": (2, 1)}
    weights = {f"pronouns {name}": np.zeros(shape) for name, shape in shapes.items()}
    weights |= {"embedding": np.zeros((1, 2)), "vectors": np.zeros((vector_size, 2))}
    names = {"features of phrases": ["lemma"], "features of pronouns": ["distance"], "roles of pronouns": ["direct"]}
    Classifier(weights, vocabulary={"lemma": {}}, rules={}, fitted_on=FittedOn(path, names)).save(path)


@pytest.fixture(scope="module")
def greek_folder(tmp_path_factory):
    folder = Folder.create(tmp_path_factory.mktemp("greek"))
    folder.write("rules/el-links.toml", RULES)
    folder.write("gazetteers/el/men.txt", "Νίκος\n")
    settings = Settings({"direct": {"classic": 1}}, thresholds={"pronoun": 0.5}, calibration={"pronoun": [1, 0]})
    folder.write("models/el-classic.json", json.dumps(settings.to_json(["classic"])))
    write_classifier(folder.path / "models/el-classifier.npz")
    return folder.path


@pytest.fixture
def result(greek_folder, monkeypatch):
    monkeypatch.setitem(LANGUAGES, "el", GREEK)
    return Resolver(kb=greek_folder, method="classic").resolve(TEXT, explain=True)


def test_it_is_told_by_its_script_and_resolved_by_its_rule(result):
    [link] = result.links
    assert (result.lang, link.anaphor.text, link.antecedent.text, link.score) == ("el", "Αυτός", "Νίκος", SCORE)


def test_its_link_is_explained(result):
    evidence = result.links[0].evidence
    assert evidence["shares"] == {"rules": 4}
    assert [(rule["id"], rule["line"], rule["share"]) for rule in evidence["rules"]] == [("he-is-a-man", 2, 4)]
    assert [(entry["gazetteer"], entry["line"]) for entry in evidence["gazetteers"]] == [("el/men", 1)]


def test_it_is_written_in_each_format(result):
    [entity] = json.loads(result.write("jsonl"))["entities"]
    assert (entity["name"], [mention["start"] for mention in entity["mentions"]]) == ("Νίκος", [0, 26])
    assert result.write("tsv") == f"\t2\tdirect\tΑυτός\t26\t31\t\t\tΝίκος\t0\t5\t\t0\tΝίκος\t\t{SCORE}\t\n"
    assert re.findall(r"\n1\t(\w+).*Entity=\(d1e0-other-1\)", result.write("conllu")) == ["Νίκος", "Αυτός"]
    assert re.findall(r'lang="el"|rule he-is-a-man', result.write("html")) == ['lang="el"', "rule he-is-a-man"]


def test_nothing_outside_the_languages_asks_which_one_it_has():
    package = Path(kosoado.__file__).parent
    asking = [
        f"{path.relative_to(package)}:{node.lineno}"
        for path in package.rglob("*.py")
        if not path.is_relative_to(package / "lang")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Compare | ast.MatchValue)
        and any(isinstance(part, ast.Constant) and part.value in LANGUAGES for part in ast.walk(node))
    ]
    assert asking == []
