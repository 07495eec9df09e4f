"""Sparse matrices."""

import torch
from torch import Tensor

from formulas import Outputs


def spmv_coo(row: Tensor, col: Tensor, value: Tensor, x: Tensor, rows: int) -> Outputs:
    # A sparse tensor would sort its entries in every call.
    return {"y": x.new_zeros(rows).index_add_(0, row, value * x.index_select(0, col))}


def spmv_csr(row_start: Tensor, col: Tensor, value: Tensor, x: Tensor, rows: int, cols: int) -> Outputs:
    return {"y": torch.sparse_csr_tensor(row_start, col, value, (rows, cols), check_invariants=False) @ x}


def spmv_ell(col: Tensor, value: Tensor, x: Tensor, rows: int) -> Outputs:
    col = col.view(-1, rows)
    return {"y": torch.where(col >= 0, value.view(-1, rows) * x[col], 0).sum(0)}


def coo_to_csr(row: Tensor, col: Tensor, value: Tensor, rows: int) -> Outputs:
    ascending, order = row.sort()
    every_row = torch.arange(rows + 1, dtype=row.dtype, device=row.device)
    row_start = torch.searchsorted(ascending, every_row, out_int32=True)
    return {"row_start": row_start, "csr_col": col[order], "csr_value": value[order]}
