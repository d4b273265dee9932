"""Accuracy on the guard sets. Each floor is about two points under the shipped models' figure."""

import pytest

from kosoado.db.folder import Folder
from kosoado.evaluation.guard import guard_figures
from kosoado.lang import LANGUAGES

FLOORS = {
    "ja classic labelled_arguments": 67,
    "ja classic labelled_coreference": 82,
    "ja classic labelled_bridging": 36,
    "ja classic property": 67,
    "ja full labelled_arguments": 80,
    "ja full labelled_coreference": 87,
    "ja full labelled_bridging": 64,
    "ja full property": 87,
    "hi classic pronouns": 80,
    "hi classic left_alone": 96,
    "hi full pronouns": 89,
    "hi full left_alone": 98,
}


@pytest.fixture(scope="module")
def figures():
    return guard_figures(Folder(), LANGUAGES)


@pytest.mark.parametrize("name", FLOORS)
def test_accuracy_stays_above_its_floor(figures, name):
    assert figures[name].percent >= FLOORS[name]


def test_every_guarded_figure_has_a_floor(figures):
    assert figures.keys() == FLOORS.keys()
