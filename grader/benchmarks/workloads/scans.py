"""Scans with other operators than addition, filtering, and selection."""

import torch
from formulas import Outputs
from formulas.scans import compact_without_tail
from problem import Workload

from workloads import DEVICE, LONG_SUM_TOLERANCE, arranged, integers, normal, uniform, workload

STRETCH = 100003  # as in segmented_scan.cpp


@workload
def compact(n: int, keep: int) -> Workload:
    x = 2 * uniform(n) - 1
    threshold = torch.tensor(1 - keep / 50).item()  # a float32, so that a run in double keeps the same elements

    def without_tail(outputs: Outputs) -> Outputs:
        return outputs | {"out": outputs["out"][:kept]}

    kept = int((x > threshold).sum())
    return Workload(
        {"x": x, "threshold": threshold},
        n,
        tolerance=0,
        compiles=False,
        unread_bytes=(n - kept) * x.itemsize,  # the tail of `out`, which need not be written
        alternatives={"torch.masked_select": compact_without_tail},
        canonical=without_tail,
    )


@workload
def segmented_scan(n: int, length: int = 16, mixed: bool = False) -> Workload:
    heads = uniform(n) < 1 / length
    if mixed:
        heads &= torch.arange(n, device=DEVICE) // STRETCH % 2 == 1
    return Workload({"x": normal(n), "heads": heads.to(torch.uint8)}, n, LONG_SUM_TOLERANCE, compiles=False)


@workload
def recurrence(rows: int, cols: int) -> Workload:
    return Workload({"a": 0.9 + 0.1 * uniform(rows, cols), "b": normal(rows, cols)}, 2 * rows * cols, compiles=False)


@workload
def sort_pairs(n: int, **order: bool) -> Workload:
    keys, values = (integers(-(2**31), 2**31, (n,)).int() for _ in range(2))
    keys = arranged(keys, **order).view(torch.uint32)
    return Workload({"keys": keys, "values": values}, n, tolerance=0, compiles=False)


@workload
def top_k(rows: int, cols: int, k: int, **order: bool) -> Workload:
    x = arranged(normal(rows, cols), **order)

    def with_elements_for_positions(outputs: Outputs) -> Outputs:
        index = outputs["index"].view(rows, k).long()
        elements = x.gather(1, index.clamp(0, cols - 1)).masked_fill((index < 0) | (index >= cols), torch.nan)
        return outputs | {"index": elements, "repeats": (index.sort().values.diff() == 0).sum()}

    return Workload({"x": x}, rows * cols, tolerance=0, compiles=False, canonical=with_elements_for_positions)
