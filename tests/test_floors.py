"""Accuracy on the guard sets. Each floor is about two points under the shipped models' figure."""

import pytest

from kosoado.db.folder import Folder
from kosoado.evaluation.guard import guard_figures
from kosoado.lang import LANGUAGES

FLOORS = {
    "ja classic labelled_arguments": 73,
    "ja classic labelled_coreference": 86,
    "ja classic labelled_bridging": 42,
    "ja classic property": 68,
    "ja full labelled_arguments": 84,
    "ja full labelled_coreference": 89,
    "ja full labelled_bridging": 63,
    "ja full property": 89,
    "hi classic pronouns": 80,
    "hi classic left_alone": 89,
    "hi full pronouns": 90,
    "hi full left_alone": 94,
}


@pytest.fixture(scope="module")
def figures():
    return guard_figures(Folder(), LANGUAGES)


@pytest.mark.parametrize("name", FLOORS)
def test_accuracy_stays_above_its_floor(figures, name):
    assert figures[name].percent >= FLOORS[name]


def test_every_guarded_figure_has_a_floor(figures):
    assert figures.keys() == FLOORS.keys()
