"""The kernels of a language model."""

import math

import torch
from problem import Workload

from workloads import HALF_TOLERANCE, integers, normal, uniform, workload

NARROW_TERMS_TOLERANCE = 3 * HALF_TOLERANCE  # where a factor of each term is rounded to half, as well as the result


@workload
def rope(tokens: int, heads: int, dim: int) -> Workload:
    x, angles = normal(tokens, heads, dim, dtype=torch.half), 2 * math.pi * uniform(tokens, dim // 2)
    return Workload({"x": x, "cos": angles.cos(), "sin": angles.sin()}, 3 * x.numel(), HALF_TOLERANCE, compiles=False)


@workload
def attention(heads: int, tokens: int, dim: int, causal: bool = False) -> Workload:
    arguments = {name: normal(heads, tokens, dim, dtype=torch.half) for name in "qkv"}
    scores = tokens * (tokens + 1) // 2 if causal else tokens * tokens
    return Workload({**arguments, "causal": causal}, 4 * heads * scores * dim, NARROW_TERMS_TOLERANCE, compiles=False)


@workload
def decode(batch: int, heads: int, kv_heads: int, capacity: int, dim: int, full: bool) -> Workload:
    q = normal(batch, heads, dim, dtype=torch.half)
    k, v = (normal(batch, kv_heads, capacity, dim, dtype=torch.half) for _ in range(2))
    lengths = torch.full((batch,), capacity, dtype=torch.int32, device=q.device)
    arguments = {"q": q, "k": k, "v": v, "lengths": lengths, "full": full}
    return Workload(arguments, 4 * q.numel() * capacity, NARROW_TERMS_TOLERANCE, compiles=False)


@workload
def int4_matvec(rows: int, cols: int) -> Workload:
    arguments = {
        "weights": integers(256, (rows, cols // 2), dtype=torch.uint8),
        "scales": (0.005 + 0.025 * uniform(rows, cols // 128)).half(),
        "x": normal(cols, dtype=torch.half),
    }
    return Workload(arguments, 2 * rows * cols, NARROW_TERMS_TOLERANCE)
