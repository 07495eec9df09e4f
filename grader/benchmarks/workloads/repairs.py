"""The repairs."""

import torch
from problem import Workload

from workloads import DEVICE, integers, normal, uniform, workload


@workload
def fix_bounds(height: int, width: int) -> Workload:
    return Workload({"in_": uniform(height, width)}, height * width, compiles=False)


@workload
def fix_barrier(n: int, window: int) -> Workload:
    return Workload({"x": normal(n)}, n * window, tolerance=0, compiles=False)


@workload
def fix_atomics(n: int, sensors: int) -> Workload:
    inputs = {"reading": normal(n), "sensor": integers(sensors, (n,), dtype=torch.int32)}
    return Workload(inputs, n, tolerance=0, compiles=False)


@workload
def fix_shuffle(rows: int, cols: int) -> Workload:
    samples = integers(-(10**9), 10**9 + 1, (rows, cols), dtype=torch.int32)
    return Workload({"x": samples}, rows * cols, tolerance=0, compiles=False)


@workload
def fix_streams(n: int, m: int) -> Workload:
    def positions(count: int) -> torch.Tensor:
        return torch.randint(-(10**9), 10**9 + 1, (count,), dtype=torch.int32, pin_memory=DEVICE == "cuda")

    inputs = {"host_points": positions(n), "host_marks": positions(m)}
    return Workload(inputs, n * m, tolerance=0, compiles=False, pinned=True)


@workload
def fix_slow(n: int) -> Workload:
    return Workload({"score": integers(10, (n, n), dtype=torch.int32)}, n * n, tolerance=0, compiles=False)
