"""Random shapes that the tasks allow. It needs neither PyTorch nor a GPU.

Each size is log-uniform over its range, so most are odd, and skinny shapes are as likely as square ones.
"""

import math
from collections.abc import Callable
from random import Random
from typing import TypeAlias

from definitions import Case

# Gives None where its sizes are too large together, or so small that a launch would be most of the time.
Draw: TypeAlias = Callable[[Random], Case | None]

LEAST, MOST = 2**20, 2**27  # elements of a problem, unless its task allows fewer
LEAST_PRODUCTS = 2**28


def size(random: Random, least: int, most: int, unit: int = 1) -> int:
    units = math.exp(random.uniform(math.log(least // unit), math.log(most // unit + 1)))
    return unit * min(max(int(units), least // unit), most // unit)


def maybe(random: Random, word: str) -> Case:
    return {word: True} if random.random() < 0.5 else {}


def matrix(random: Random, most_rows: int, most_cols: int, unit: int = 1) -> Case | None:
    rows, cols = size(random, 1, most_rows), size(random, max(unit, 16), most_cols, unit)
    return {"rows": rows, "cols": cols} if LEAST <= rows * cols <= MOST else None


def product(random: Random, unit: int, most_elements: int) -> Case | None:
    m, n, k = (size(random, unit, most, unit) for most in (131_072, 131_072, 4096))
    return (
        {"m": m, "n": n, "k": k} if max(m * n, m * k, k * n) <= most_elements and m * n * k >= LEAST_PRODUCTS else None
    )


def top_k(random: Random) -> Case | None:
    shape = matrix(random, 1_048_560, 1_048_560)
    return shape and shape | {"k": size(random, 1, min(shape["cols"], 256))}


def spmv_csr(random: Random) -> Case | None:
    rows, cols, mean = size(random, 16, 20_000_000), size(random, 16, 20_000_000), size(random, 1, 65_536)
    shape = {"rows": rows, "cols": cols, "mean": mean} | maybe(random, "power_law")
    return shape if mean <= cols and LEAST <= rows * mean <= 100_000_000 else None  # cuSPARSE wants a cell for each.


def attention(random: Random) -> Case | None:
    heads, tokens = size(random, 1, 128), size(random, 1, 16_384)
    shape = {"heads": heads, "tokens": tokens, "dim": random.choice((64, 128))} | maybe(random, "causal")
    return shape if heads * tokens <= 524_288 and heads * tokens * tokens * shape["dim"] >= LEAST_PRODUCTS else None


def decode(random: Random) -> Case | None:
    batch, kv_heads, capacity = size(random, 1, 256), size(random, 1, 64), size(random, 1, 131_072)
    heads, dim = kv_heads * size(random, 1, 64 // kv_heads), random.choice((64, 128))
    shape = {"batch": batch, "heads": heads, "kv_heads": kv_heads, "capacity": capacity, "dim": dim, "full": True}
    # The formula in double copies a cache for each head that shares it.
    fits = LEAST <= batch * kv_heads * capacity * dim <= MOST and batch * heads * capacity * dim <= 4 * MOST
    return shape if fits else None


DRAWS: dict[str, Draw] = {
    "matmul_f32": lambda random: product(random, 1, 16_777_216),
    "prefixsum": lambda random: {"n": size(random, LEAST, MOST)},
    "compact": lambda random: {"n": size(random, LEAST, MOST), "keep": size(random, 1, 100)},
    "segmented_scan": lambda random: {"n": size(random, LEAST, MOST), "length": size(random, 1, LEAST)},
    "sort": lambda random: {"n": size(random, LEAST, 100_000_000)} | maybe(random, "uniform"),
    "sort_pairs": lambda random: {"n": size(random, LEAST, 67_108_864)},
    "top_k": top_k,
    "matmul": lambda random: product(random, 16, 20_971_520),
    "spmv_csr": spmv_csr,
    "cross_entropy": lambda random: matrix(random, 70_001, 262_147),
    "layernorm_backward": lambda random: matrix(random, 262_144, 16_411),
    "attention": attention,
    "decode": decode,
    "int4_matvec": lambda random: matrix(random, 131_072, 32_768, unit=128),
}


def shapes(exercise: str, seed: int, count: int) -> list[Case]:
    """A larger count gives the same shapes first."""
    random = Random(f"{exercise} {seed}")
    drawn: list[Case] = []
    while len(drawn) < count:
        if shape := DRAWS[exercise](random):
            drawn.append(shape)
    return drawn
