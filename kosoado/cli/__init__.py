"""The `kosoado` command. Its modules import the engine only when they run, so that `--help` is quick."""

import contextlib
import gc
import io
import os
import signal
import sys
from typing import Annotated

import typer

from kosoado import __version__
from kosoado.cli import diff, evaluate, kb, resolve, train
from kosoado.cli.common import complain
from kosoado.core.errors import KosoadoError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(resolve.resolve)
app.command()(diff.diff)
app.add_typer(kb.app, name="kb")
app.command()(train.train)
app.command()(evaluate.evaluate)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"kosoado {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Say what each omitted argument, pronoun and definite noun in a Japanese or Hindi text points to."""


def main() -> None:
    # A job is one core; left alone, the linear algebra library would start a thread for each core in each job.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # start-up and writing make many objects, and hardly any cycles
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))  # so that partial files are removed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        app(prog_name="kosoado")
    except KosoadoError as error:
        complain(error)
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename or 'cannot go on'}: {error.strerror or error}")
        sys.exit(1)
    finally:
        gc.freeze()  # or else Python searches the knowledge base for cycles on its way out
        try:
            sys.stdout.flush()
        except OSError:  # the reader has gone, and Python would complain again on its way out
            with contextlib.suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
