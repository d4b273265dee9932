"""Matrix products in which a row's result does not depend on the rows beside it.

NumPy's BLAS sums in an order that varies with a row's place, so a document's scores would vary with its batch.
onnxruntime's product has one order, as long as both sides are at least two wide.
"""

from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from kosoado.models.sessions import open_session

_ONE_BLOCK = 128  # terms of a sum; with more, a transposed product adds them in another order


@cache
def _product(name: str) -> onnxruntime.InferenceSession:
    """One node, of "rows" and "matrix": a MatMul, or a Gemm that is given its rows transposed."""
    return open_session(Path(__file__).with_name(f"{name}.onnx"), 1)


class Matrix:
    """The right side of `rows @ matrix`."""

    __array_ufunc__ = None  # NumPy then leaves the product to us

    def __init__(self, values: np.ndarray) -> None:
        self._width = values.shape[1]
        self._values = np.ascontiguousarray(values.repeat(2, 1) if self._width == 1 else values, np.float32)

    def __rmatmul__(self, rows: np.ndarray) -> np.ndarray:
        padded, name = rows.repeat(2, 0) if len(rows) == 1 else rows, "product"
        is_by_column = 0 < padded.strides[0] < padded.strides[1]
        if is_by_column and len(self._values) <= _ONE_BLOCK:  # onnxruntime transposes faster than NumPy
            padded, name = padded.T, "product-by-column"
        inputs = {"rows": np.ascontiguousarray(padded, np.float32), "matrix": self._values}
        return _product(name).run(["product"], inputs)[0][: len(rows), : self._width]
