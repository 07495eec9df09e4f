"""The kernels of training."""

import torch
from problem import Workload

from workloads import LONG_SUM_TOLERANCE, integers, normal, workload

BF16_TOLERANCE = 2**-8


@workload
def im2col(channels: int, height: int, width: int, k: int) -> Workload:
    copies = channels * k * k * (height - k + 1) * (width - k + 1)
    return Workload({"in_": normal(channels, height, width)}, copies, tolerance=0, compiles=False)


@workload
def cross_entropy(rows: int, cols: int) -> Workload:
    logits, labels = normal(rows, cols, dtype=torch.bfloat16), integers(cols, (rows,), dtype=torch.int32)
    return Workload({"logits": logits, "labels": labels}, 6 * rows * cols, BF16_TOLERANCE)


@workload
def layernorm_backward(rows: int, cols: int) -> Workload:
    arguments = {"x": normal(rows, cols), "weight": normal(cols), "dy": normal(rows, cols), "eps": 1e-5}
    return Workload(arguments, 16 * rows * cols, LONG_SUM_TOLERANCE)
