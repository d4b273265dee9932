"""Matrix products in which a row's result does not depend on the rows beside it.

NumPy's BLAS sums in an order that varies with a row's place, so a document's scores would vary with its batch.
onnxruntime's product has one order, as long as both sides are at least two wide.
"""

from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from kosoado.models.sessions import open_session


@cache
def _product() -> onnxruntime.InferenceSession:
    return open_session(Path(__file__).with_name("product.onnx"), 1)  # one MatMul node, of "rows" and "matrix"


class Matrix:
    """The right side of `rows @ matrix`."""

    __array_ufunc__ = None  # NumPy then leaves the product to us

    def __init__(self, values: np.ndarray) -> None:
        self._width = values.shape[1]
        self._values = np.ascontiguousarray(values.repeat(2, 1) if self._width == 1 else values, np.float32)

    def __rmatmul__(self, rows: np.ndarray) -> np.ndarray:
        padded = np.ascontiguousarray(rows.repeat(2, 0) if len(rows) == 1 else rows, np.float32)
        return _product().run(None, {"rows": padded, "matrix": self._values})[0][: len(rows), : self._width]
