"""Opening model files, with errors that name the cure."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnxruntime

from kosoado.core.errors import KnowledgeError, KosoadoError


@contextmanager
def loading(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise KnowledgeError(f"the model {path} is missing: reinstall kosoado, or train one into a folder")
    try:
        yield path
    except KosoadoError:
        raise
    except Exception as error:  # onnxruntime, NumPy and json each have errors of their own, with no common base
        cure = "train it again, or delete it to use the package's own; if it is the package's, reinstall kosoado"
        raise KnowledgeError(f"cannot load the model {path} ({str(error)[:120]}): {cure}") from None


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = False  # its pool would keep 250 MB after a long document, and gains no speed
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
