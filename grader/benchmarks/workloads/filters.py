"""Filters, repeated stencils and histogram equalisation."""

from problem import Workload
from torch import Tensor

from workloads import LONG_SUM_TOLERANCE, normal, uniform, workload


def weights(*shape: int) -> Tensor:
    return (uniform(shape) + 0.5).copysign(normal(shape))


@workload
def conv1d(n: int, radius: int) -> Workload:
    taps = 2 * radius + 1
    return Workload({"in_": normal(n), "filter": weights(taps)}, 2 * taps * n, LONG_SUM_TOLERANCE, compiles=False)


@workload
def filter2d(height: int, width: int, radius: int) -> Workload:
    side = 2 * radius + 1
    arguments = {"in_": normal(height, width), "filter": weights(side, side)}
    return Workload(arguments, 2 * side * side * height * width, LONG_SUM_TOLERANCE, compiles=False)


@workload
def jacobi(height: int, width: int, steps: int) -> Workload:
    return Workload({"in_": uniform(height, width)}, 4 * steps * height * width, compiles=False)


@workload
def equalize(n: int) -> Workload:
    dull = 125 + (16 * normal(n)).clamp(-40, 40).round()
    return Workload({"in_": dull.byte()}, n, tolerance=0, compiles=False)
