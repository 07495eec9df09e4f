"""Sparse matrices."""

import torch
import torch.nn.functional as F
from formulas import Outputs
from problem import Workload
from torch import Tensor

from workloads import DEVICE, LONG_SUM_TOLERANCE, integers, normal, uniform, workload

BAND = 64


def indices(limit: int, *shape: int) -> Tensor:
    return integers(0, limit, shape, dtype=torch.int32)


def counting(n: int) -> Tensor:
    return torch.arange(n, dtype=torch.int32, device=DEVICE)


def row_starts(rows: int, mean: int, power_law: bool = False) -> Tensor:
    """Rows have up to twice the mean length, unless they follow the power law of the exercises."""
    weights = uniform(rows, dtype=torch.double)
    if power_law:
        rank = torch.randperm(rows, device=DEVICE) + 1
        weights = rank.double() ** -0.75 * (rank % 8 != 0)
    totals = F.pad(weights.cumsum(0).cummax(0).values, (1, 0))  # A parallel sum may fall by a rounding.
    return (totals / totals[-1] * (rows * mean)).round().int()


def regular_rows(rows: int, offsets: list[int]) -> tuple[Tensor, Tensor]:
    """The starts and the columns of a square matrix whose entries lie so far from the diagonal."""
    col = (counting(rows)[:, None] + torch.tensor(offsets, dtype=torch.int32, device=DEVICE)) % rows
    return counting(rows + 1) * len(offsets), col.flatten()


def coo_rows(rows: int, mean: int, in_order: bool) -> Tensor:
    row = torch.repeat_interleave(counting(rows), row_starts(rows, mean).diff())
    return row if in_order else row[torch.randperm(len(row), device=DEVICE)]


@workload
def spmv_coo(rows: int, cols: int, mean: int, sorted: bool = False, banded: bool = False) -> Workload:
    row, nnz = coo_rows(rows, mean, sorted), rows * mean
    col = (row + indices(2 * BAND + 1, nnz) - BAND) % cols if banded else indices(cols, nnz)
    arguments = {"row": row, "col": col, "value": normal(nnz), "x": normal(cols), "nnz": nnz}
    return Workload(arguments, 2 * nnz, compiles=False)


@workload
def spmv_csr(rows: int, cols: int, mean: int, stencil: bool = False, power_law: bool = False) -> Workload:
    nnz, side = rows * mean, round(rows ** (1 / 3))
    if stencil:
        row_start, col = regular_rows(rows, [-side * side, -side, -1, 0, 1, side, side * side])
    else:
        row_start, col = row_starts(rows, mean, power_law), indices(cols, nnz)
    arguments = {"row_start": row_start, "col": col, "value": normal(nnz), "x": normal(cols), "nnz": nnz}
    return Workload(arguments, 2 * nnz, LONG_SUM_TOLERANCE, compiles=False)


@workload
def spmv_ell(rows: int, cols: int, width: int, diagonals: bool = False) -> Workload:
    step = counting(width)[:, None]
    padding = step >= integers(width // 2 if diagonals else 0, width + 1, (rows,))
    col = (counting(rows) + 17 * step * step) % cols if diagonals else indices(cols, width, rows)
    value = normal(width, rows).masked_fill(padding, 0)
    arguments = {"col": col.masked_fill(padding, -1), "value": value, "x": normal(cols)}
    unread = 8 * int(padding.sum())
    return Workload(arguments, 2 * width * rows, compiles=False, unread_bytes=unread)


def in_order_within_rows(outputs: Outputs) -> Outputs:
    row_start, col, value = outputs["row_start"], outputs["csr_col"], outputs["csr_value"]
    order = value.argsort()
    order = order[col[order].argsort(stable=True)]
    row = torch.searchsorted(row_start.long(), order, right=True)
    order = order[row.argsort(stable=True)]
    return {"row_start": row_start, "csr_col": col[order], "csr_value": value[order]}


@workload
def coo_to_csr(rows: int, mean: int, sorted: bool = False) -> Workload:
    nnz = rows * mean
    arguments = {"row": coo_rows(rows, mean, sorted), "col": indices(10**9, nnz), "value": normal(nnz), "nnz": nnz}
    return Workload(arguments, nnz, 0, compiles=False, canonical=in_order_within_rows)
