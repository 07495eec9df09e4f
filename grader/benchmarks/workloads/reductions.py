"""Histograms, reductions, scans and sorting."""

import math

import torch
from problem import Workload

from workloads import DEVICE, LONG_SUM_TOLERANCE, arranged, integers, normal, uniform, workload


@workload
def histogram(n: int, same: int) -> Workload:
    data = integers(256, (n,), dtype=torch.uint8)
    data.masked_fill_(uniform(n) < same / 100, int(data[0]))
    return Workload({"data": data}, n, tolerance=0, compiles=False)


@workload
def vectorsum(n: int) -> Workload:
    return Workload({"x": 5 * normal(n) + 50}, n)


@workload
def row_sum(rows: int, cols: int) -> Workload:
    return Workload({"x": normal(rows, cols)}, rows * cols)


@workload
def long_sum(rows: int, cols: int) -> Workload:
    return Workload({"x": (normal(rows, cols) + 2).bfloat16()}, rows * cols)


@workload
def row_max(rows: int, cols: int) -> Workload:
    return Workload({"x": normal(rows, cols)}, rows * cols, tolerance=0)


@workload
def argmax(rows: int, cols: int) -> Workload:
    return row_max(rows, cols)


@workload
def prefixsum(n: int) -> Workload:
    return Workload({"x": normal(n)}, n, LONG_SUM_TOLERANCE)


@workload
def merge(m: int, n: int, a_first: bool = False, whole: bool = False) -> Workload:
    a, b = ((2 * uniform(size) - 1).sort().values for size in (m, n))
    if whole:
        a, b = (8 * a).round() + 9, (8 * b).round() + 9
    return Workload({"a": a - 2 if a_first else a, "b": b}, m + n, tolerance=0, compiles=False)


@workload
def sort(n: int, uniform: bool = False, whole: bool = False, **order: bool) -> Workload:
    rising_means = torch.arange(n, device=DEVICE) // math.isqrt(n)
    x = 2 * torch.rand(n, device=DEVICE) - 1 if uniform else normal(n) + rising_means
    return Workload({"x": arranged(x, ties=whole, **order)}, n, tolerance=0, compiles=False)
