"""The exercises on layout, uneven work and arithmetic."""

import torch
from problem import Workload

from workloads import LONG_SUM_TOLERANCE, integers, normal, uniform, workload


@workload
def deinterleave(n: int, fields: int) -> Workload:
    return Workload({"in_": normal(n, fields)}, n * fields, tolerance=0, compiles=False)


@workload
def collatz(n: int, uneven: bool = False) -> Workload:
    start = integers(1, 2**32, (n,))
    if uneven:
        start = torch.where(uniform(n) < 1 / 16, start, integers(1, 17, (n,)))
    return Workload({"start": start.to(torch.uint32)}, n, tolerance=0, compiles=False)


@workload
def nbody(n: int) -> Workload:
    bodies = torch.cat([uniform(n, 3) - 0.5, 0.5 + 1.5 * uniform(n, 1)], dim=1)
    return Workload({"bodies": bodies, "softening": 0.006}, 20 * n * n, LONG_SUM_TOLERANCE, compiles=False)
