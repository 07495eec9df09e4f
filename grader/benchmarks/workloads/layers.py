"""Softmax, normalisation and losses."""

import math

import torch
from problem import Workload
from torch import Tensor

from workloads import HALF_TOLERANCE, LONG_SUM_TOLERANCE, normal, workload


@workload
def logsumexp(rows: int, cols: int) -> Workload:
    return Workload({"x": normal(rows, cols)}, 4 * rows * cols)


@workload
def log_softmax(rows: int, cols: int) -> Workload:
    return Workload({"x": normal(rows, cols)}, 5 * rows * cols)


@workload
def softmax(outer: int, dim: int, inner: int) -> Workload:
    return Workload({"x": normal(outer, dim, inner)}, 5 * outer * dim * inner)


@workload
def softmax_f16(outer: int, dim: int, inner: int) -> Workload:
    return Workload({"x": normal(outer, dim, inner, dtype=torch.half)}, 5 * outer * dim * inner, HALF_TOLERANCE)


@workload
def l2_norm(rows: int, cols: int) -> Workload:
    return Workload({"x": normal(rows, cols), "eps": 1e-12}, 3 * rows * cols)


def normalization(x: Tensor, features: int) -> Workload:
    return Workload({"x": x, "weight": normal(features), "bias": normal(features), "eps": 1e-5}, 7 * x.numel())


@workload
def welford(rows: int, cols: int) -> Workload:
    return normalization(normal(rows, cols), cols)


@workload
def groupnorm(batch: int, channels: int, spatial: int, groups: int) -> Workload:
    return normalization(normal(batch, channels, spatial), channels)


def logits(rows: int, cols: int) -> Tensor:
    return normal(rows, cols, dtype=torch.bfloat16)


@workload
def kl_div(rows: int, cols: int, reduction: int) -> Workload:
    arguments = {"log_q": logits(rows, cols).log_softmax(1), "p": logits(rows, cols).softmax(1), "log_target": False}
    is_a_mean = reduction >= 2
    return Workload(arguments, 5 * rows * cols, LONG_SUM_TOLERANCE, row_chunks=math.gcd(rows, 8) if is_a_mean else 1)


@workload
def jsd(rows: int, cols: int, no_labels: bool, no_grad: bool) -> Workload:
    log_q, log_p = (logits(rows, cols).log_softmax(1) for _ in range(2))
    arguments = {"log_q": log_q, "log_p": log_p, "labels": None, "grad": None, "beta": 0.3, "ignore_index": -100}
    return Workload(arguments, 12 * rows * cols, LONG_SUM_TOLERANCE, row_chunks=math.gcd(rows, 8))
