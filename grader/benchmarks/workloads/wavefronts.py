"""Random graphs and strings."""

import torch
from problem import Workload

from workloads import integers, uniform, workload


@workload
def shortest_paths(n: int, degree: int) -> Workload:
    weight = integers(1001, (n, n), dtype=torch.int32).masked_fill_(uniform(n, n) >= degree / n, -1)
    return Workload({"weight": weight.fill_diagonal_(0)}, 2 * n**3, tolerance=0, compiles=False)


@workload
def edit_distance(m: int, n: int) -> Workload:
    strings = {name: 85 * integers(4, (size,), dtype=torch.uint8) for name, size in (("a", m), ("b", n))}
    return Workload(strings, 6 * m * n, tolerance=0, compiles=False)
