"""The manual's examples run."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from kosoado.lang import scopes
from kosoado.rules import vocabulary
from kosoado.rules.compiling import compile_rules

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(kind):
    found = [(page, re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)) for page in PAGES]
    return [pytest.param("".join(own), id=page.name) for page, own in found if own]


@pytest.mark.parametrize("source", blocks("pycon"))
def test_python_examples(source):
    failed, attempted = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(source, {}, "page", None, 0))
    assert attempted and not failed


@pytest.mark.parametrize("script", blocks("sh"))
def test_shell_examples(script, tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-e", "-c", script], cwd=tmp_path, env=environment, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("source", blocks("toml"))
def test_rule_examples(source):
    assert compile_rules(source, "page", scopes())


def test_the_rule_reference_has_every_word_of_the_language():
    words = (*vocabulary.FLAGS, *vocabulary.TEXTS, *vocabulary.RELATIONS, *vocabulary.LOOK_UPS, *vocabulary.PAIR_KEYS)
    page = (ROOT / "docs/rules.md").read_text("utf-8")
    assert [word for word in words if f"`{word}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
