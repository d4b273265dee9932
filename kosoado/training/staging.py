"""New weights wait in a folder of their own, over the user's, until they are known to hold up."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from kosoado.db.folder import STORE, Folder


def staging_over(folder: Folder) -> Folder:
    """Empty but for checkpoints, from which a stopped or refused run resumes."""
    staging = Folder(folder.work("train"), (folder.path, *folder.below))
    shutil.rmtree(staging.path / "models", ignore_errors=True)
    (staging.path / STORE).unlink(missing_ok=True)
    return staging


def adopt(staging: Folder, written: Sequence[Path], folder: Folder) -> list[Path]:
    (folder.path / "models").mkdir(exist_ok=True)
    adopted = [path.replace(folder.path / path.relative_to(staging.path)) for path in written]
    shutil.rmtree(staging.path)
    return adopted
