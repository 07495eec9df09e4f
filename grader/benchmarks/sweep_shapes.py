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


def maybe(random: Random, *words: str) -> Case:
    """One of the words, half of the time."""
    return {random.choice(words): True} if random.random() < 0.5 else {}


def box(random: Random, most: int, **sides: int) -> Case | None:
    """Sizes up to those given, for an array of at most `most` elements."""
    shape = {name: size(random, 1, side) for name, side in sides.items()}
    return shape if LEAST <= math.prod(shape.values()) <= min(most, MOST) else None


def matrix(most_rows: int, most_cols: int, most: int = MOST, **fixed: int) -> Draw:
    return lambda random: (shape := box(random, most, rows=most_rows, cols=most_cols)) and shape | fixed


def vector(most: int, *words: str) -> Draw:
    return lambda random: {"n": size(random, LEAST, most)} | (maybe(random, *words) if words else {})


def blur(random: Random) -> Case | None:
    shape = box(random, 67_108_864, height=131_072, width=131_072)
    return shape and shape | {"radius": random.randint(0, 8)}


def conv2d(random: Random) -> Case | None:
    shape = box(random, 16_777_216, batch=4, channels=128, height=131_072, width=131_072)
    if not shape:
        return None
    k = size(random, 1, min(shape["height"], shape["width"], 32))
    # cuDNN tries every algorithm at each shape, which takes seconds for a larger one.
    return shape | {"k": k} if math.prod(shape.values()) * shape["channels"] * k * k <= 2**36 else None


def merge(random: Random) -> Case | None:
    m, n = size(random, 1, 50_000_000), size(random, 1, 50_000_000)
    return {"m": m, "n": n} | maybe(random, "a_first", "whole") if m + n >= LEAST else None


def softmax(random: Random) -> Case | None:
    """Half are along the last axis, as most softmaxes are."""
    return box(random, 50_331_648, outer=98_304, dim=131_075, inner=random.choice((1, 4_194_304)))


def groupnorm(random: Random) -> Case | None:
    groups = size(random, 1, 32)
    shape = {"batch": size(random, 1, 2049), "channels": size(random, groups, 256, groups)}
    shape["spatial"] = size(random, 1, 4099)
    return shape | {"groups": groups} if LEAST <= math.prod(shape.values()) <= 67_108_864 else None


def kl_div(random: Random) -> Case | None:
    shape = matrix(65_537, 131_075)(random)
    return shape and shape | {"reduction": random.randint(0, 3)}


def ragged_pad(random: Random) -> Case | None:
    lists, longest, target = size(random, 1, 4_194_304), size(random, 1, 10_000_000), size(random, 1, 1100)
    fits = LEAST <= lists * max(longest, target) <= 100_000_000
    return {"lists": lists, "longest": longest, "target": target} if fits else None


def subrange_equal(random: Random) -> Case | None:
    shape = box(random, 100_663_296, ranges=1_048_576, length=4096)
    return shape and shape | {"ragged": True}


def int4_matvec(random: Random) -> Case | None:
    rows, cols = size(random, 1, 131_072), size(random, 128, 32_768, 128)
    return {"rows": rows, "cols": cols} if 8 * LEAST <= rows * cols <= 268_435_456 else None


def product(random: Random, unit: int, most_elements: int) -> Case | None:
    m, n, k = (size(random, unit, most, unit) for most in (131_072, 131_072, 4096))
    return (
        {"m": m, "n": n, "k": k} if max(m * n, m * k, k * n) <= most_elements and m * n * k >= LEAST_PRODUCTS else None
    )


def top_k(random: Random) -> Case | None:
    shape = matrix(1_048_560, 1_048_560)(random)
    return shape and shape | {"k": size(random, 1, min(shape["cols"], 256))} | maybe(random, "ascending", "ties")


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
    "vectoradd": vector(MOST),
    "grayscale": lambda random: box(random, MOST, height=131_072, width=131_072),
    "blur": blur,
    "transpose": matrix(131_072, 131_072),
    "matmul_f32": lambda random: product(random, 1, 16_777_216),
    "stencil": lambda random: box(random, MOST, nz=1024, ny=131_072, nx=131_072),
    "conv2d": conv2d,
    "histogram": lambda random: {"n": size(random, LEAST, 67_108_879), "same": random.choice((0, 10, 50, 90, 100))},
    "vectorsum": vector(52_428_800),
    "row_sum": matrix(100_000, 131_072, 104_857_600),
    "long_sum": matrix(64, 16_777_216, 83_886_080),
    "row_max": matrix(100_000, 131_072, 104_857_600),
    "argmax": matrix(100_000, 131_072, 104_857_600),
    "prefixsum": vector(MOST),
    "compact": lambda random: {"n": size(random, LEAST, MOST), "keep": size(random, 1, 100)},
    "segmented_scan": lambda random: {"n": size(random, LEAST, MOST), "length": size(random, 1, LEAST)},
    "merge": merge,
    "sort": vector(100_000_000, "uniform", "whole", "equal", "descending"),
    "sort_pairs": vector(67_108_864, "ties", "equal", "descending"),
    "top_k": top_k,
    "logsumexp": matrix(65_537, 131_075, 104_857_600),
    "log_softmax": matrix(65_537, 131_075, 104_857_600),
    "softmax": softmax,
    "softmax_f16": softmax,
    "l2_norm": matrix(65_537, 131_075, 104_857_600),
    "welford": matrix(262_144, 16_411),
    "groupnorm": groupnorm,
    "kl_div": kl_div,
    "jsd": matrix(65_537, 131_075, no_labels=True, no_grad=True),
    "ragged_pad": ragged_pad,
    "union_index": lambda random: {"n": size(random, LEAST, 67_108_864), "kinds": size(random, 1, 128)},
    "subrange_equal": subrange_equal,
    "matmul": lambda random: product(random, 16, 20_971_520),
    "spmv_csr": spmv_csr,
    "cross_entropy": matrix(70_001, 262_147),
    "layernorm_backward": matrix(262_144, 16_411),
    "attention": attention,
    "decode": decode,
    "int4_matvec": int4_matvec,
}


def shapes(exercise: str, seed: int, count: int) -> list[Case]:
    """A larger count gives the same shapes first."""
    random = Random(f"{exercise} {seed}")
    drawn: list[Case] = []
    while len(drawn) < count:
        if shape := DRAWS[exercise](random):
            drawn.append(shape)
    return drawn
