"""Histograms, reductions, scans and sorting."""

import torch
from torch import Tensor

from formulas import Outputs, wide_type


def histogram(data: Tensor) -> Outputs:
    return {"bins": torch.bincount(data, minlength=256)}


def vectorsum(x: Tensor) -> Outputs:
    return {"sum": x.sum()}


def row_sum(x: Tensor, rows: int, cols: int) -> Outputs:
    return {"out": x.view(rows, cols).sum(1, dtype=wide_type(x))}


long_sum = row_sum


def row_max(x: Tensor, rows: int, cols: int) -> Outputs:
    return {"out": x.view(rows, cols).amax(1)}


def argmax(x: Tensor, rows: int, cols: int) -> Outputs:
    return {"index": x.view(rows, cols).argmax(1)}


def prefixsum(x: Tensor) -> Outputs:
    return {"y": x.cumsum(0)}


def merge(a: Tensor, b: Tensor) -> Outputs:
    return {"out": torch.cat([a, b]).sort().values}


def sort(x: Tensor) -> Outputs:
    return {"y": x.sort().values}
