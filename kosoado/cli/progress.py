"""How far a long run has come, on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(files: int, *, is_wanted: bool) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the files and documents done. The line is gone when the run ends."""
    if not (is_wanted and sys.stderr.isatty()):
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=4
    ) as shown:
        task = shown.add_task("Resolving", total=files if files > 1 else None)
        yield lambda done, documents: shown.update(
            task, completed=done, description=f"Resolved {documents:,} documents"
        )
