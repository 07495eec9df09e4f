"""The exercises on vectors, images and matrices."""

import torch
from formulas.dense import conv2d_by_fft
from problem import Workload

from workloads import HALF_TOLERANCE, LONG_SUM_TOLERANCE, normal, uniform, workload


@workload
def vectoradd(n: int) -> Workload:
    return Workload({name: normal(n, dtype=torch.half) for name in "ab"}, n, HALF_TOLERANCE)


@workload
def grayscale(height: int, width: int) -> Workload:
    return Workload({"rgb": uniform(height, width, 3)}, 5 * height * width)


@workload
def blur(height: int, width: int, radius: int) -> Workload:
    return Workload({"in_": uniform(height, width)}, 2 * (2 * radius + 1) * height * width)


@workload
def transpose(rows: int, cols: int) -> Workload:
    return Workload({"in_": uniform(rows, cols)}, rows * cols, tolerance=0)


def product(m: int, n: int, k: int, dtype: torch.dtype, tolerance: float) -> Workload:
    factors = {"a": uniform(m, k, dtype=dtype), "b": uniform(k, n, dtype=dtype)}
    return Workload(factors, 2 * m * n * k, tolerance, compiles=False)


@workload
def matmul_f32(m: int, n: int, k: int) -> Workload:
    return product(m, n, k, torch.float32, LONG_SUM_TOLERANCE)


@workload
def conv2d(batch: int, channels: int, height: int, width: int, k: int) -> Workload:
    return Workload(
        {"in_": normal(batch, channels, height, width), "filter": normal(channels, channels, k, k)},
        2 * batch * (height - k + 1) * (width - k + 1) * (channels * k) ** 2,
        LONG_SUM_TOLERANCE,
        compiles=False,
        alternatives={"torch.fft": conv2d_by_fft},
    )


@workload
def stencil(nz: int, ny: int, nx: int) -> Workload:
    return Workload({"in_": normal(nz, ny, nx), "center": -1.5, "neighbor": 0.5}, 8 * nz * ny * nx)


@workload
def matmul(m: int, n: int, k: int) -> Workload:
    return product(m, n, k, torch.half, HALF_TOLERANCE)
