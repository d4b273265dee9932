import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from kosoado import KosoadoError, Resolver
from kosoado.cli import app
from kosoado.db.folder import Folder
from kosoado.lang import LANGUAGES, segment
from kosoado.syntax.parser import Parser

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

DATA = Path(__file__).parent / "data"
COMMAND = [sys.executable, "-m", "kosoado"]
TARO = "太郎は本を買った。家で読んだ。"
MOHAN = "मोहन बाज़ार गया। उसने फल खरीदे।"


@pytest.fixture(scope="session")
def classic():
    return Resolver(method="classic")


@pytest.fixture(scope="session")
def full():
    return Resolver()


@pytest.fixture(scope="session", params=["classic", "full"])
def resolver(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def kb(tmp_path):
    return Folder.create(tmp_path / "kb").path


def run(*arguments, stdin="", cwd=None):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([*COMMAND, *map(str, arguments)], input=data, capture_output=True, cwd=cwd, check=False)
    return subprocess.CompletedProcess(done.args, done.returncode, done.stdout.decode(), done.stderr.decode())


def call(*arguments, stdin=""):
    """As `run`, but in this process, which is quicker. Any error that would be a traceback is raised."""
    done = CliRunner().invoke(app, list(map(str, arguments)), input=stdin)
    if not isinstance(done.exception, KosoadoError | OSError | SystemExit | None):
        raise done.exception
    message = str(done.exception) if isinstance(done.exception, KosoadoError | OSError) else ""
    return subprocess.CompletedProcess(arguments, done.exit_code, done.stdout, done.stderr + message)


def parse(text, lang=None, parser=None):
    document = segment(text, lang)
    return (parser or Parser()).parse([document], LANGUAGES[document.lang].grammar)[0]


def wait_for(condition):
    for _ in range(2400):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("it never happened")


def refusal(done):
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    return done.stderr


def answer(result, anaphor, role):
    """The antecedent's text or the exophor, for the last anaphor with this text."""
    links = [link for link in result.links if link.anaphor.text == anaphor and (link.role or link.kind) == role]
    return (links[-1].antecedent.text if links[-1].antecedent else links[-1].exophor) if links else None


def execute(kb, statement):
    with closing(sqlite3.connect(kb / "knowledge.sqlite")) as connection, connection:
        connection.execute(statement)


def append(path, text):
    path.write_text((path.read_text("utf-8") if path.exists() else "") + text, "utf-8")
