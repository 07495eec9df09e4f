"""The sparse matrices are SciPy's."""

from typing import Any

import numpy as np
import scipy  # type: ignore[import-untyped, unused-ignore]
from torch import Tensor

LIBRARY = f"SciPy {scipy.__version__}"


def spmv_coo(row: Tensor, col: Tensor, value: Tensor, x: Tensor, rows: int, cols: int) -> dict[str, Any]:
    return {"y": scipy.sparse.coo_array((value.numpy(), (row.numpy(), col.numpy())), (rows, cols)) @ x.numpy()}


def spmv_csr(row_start: Tensor, col: Tensor, value: Tensor, x: Tensor, rows: int, cols: int) -> dict[str, Any]:
    return {"y": scipy.sparse.csr_array((value.numpy(), col.numpy(), row_start.numpy()), (rows, cols)) @ x.numpy()}


def spmv_ell(col: Tensor, value: Tensor, x: Tensor, rows: int, cols: int) -> dict[str, Any]:
    slots = (col >= 0).nonzero().flatten()
    return spmv_coo(slots % rows, col[slots], value[slots], x, rows, cols)


def coo_to_csr(row: Tensor, col: Tensor, value: Tensor, rows: int, nnz: int) -> dict[str, Any]:
    # SciPy would add up repeats, so each entry has its own number for a column.
    matrix = scipy.sparse.coo_array((value.numpy(), (row.numpy(), np.arange(nnz))), (rows, nnz)).tocsr()
    return {"row_start": matrix.indptr, "csr_col": col.numpy()[matrix.indices], "csr_value": matrix.data}
