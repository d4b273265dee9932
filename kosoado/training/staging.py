"""New weights wait in a folder of their own, over the user's, until they are known to hold up."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from kosoado.core.files import replacing
from kosoado.db.folder import STORE, Folder
from kosoado.models.manifest import FittedOn
from kosoado.models.stamps import hash_of, stamp, stamp_of


def staging_over(folder: Folder) -> Folder:
    """Empty but for checkpoints, from which a stopped or refused run resumes."""
    staging = Folder(folder.work("train"), (folder.path, *folder.below))
    shutil.rmtree(staging.path / "models", ignore_errors=True)
    (staging.path / STORE).unlink(missing_ok=True)
    return staging


def adopt(staging: Folder, written: Sequence[Path], folder: Folder) -> list[Path]:
    (models := folder.path / "models").mkdir(exist_ok=True)
    if (staging.path / "models/encoder.onnx").exists():
        _set_encoder_aside(models, staging)
    adopted = [path.replace(folder.path / path.relative_to(staging.path)) for path in written]
    shutil.rmtree(staging.path)
    return adopted


def _set_encoder_aside(models: Path, staging: Folder) -> None:
    """A head that is not replaced keeps the encoder that it was fitted on."""
    encoder = models / "encoder.onnx"
    old = hash_of(encoder if encoder.exists() else Folder().find("models/encoder.onnx"))
    kept = [head for head in models.glob("*-head.onnx") if not (staging.path / "models" / head.name).exists()]
    for head in (head for head in kept if stamp_of(head) is None):
        with replacing(head) as copy:
            stamp(head.copy(copy), FittedOn(head, None).stated | {"encoder": old})
    if encoder.exists() and any((stamp_of(head) or {})["encoder"] == old for head in kept):
        encoder.replace(models / f"encoder-{old[:12]}.onnx")
