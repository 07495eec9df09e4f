"""Each exercise in PyTorch, at the benchmark shapes and inputs of grader/exercises/."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
import torch.nn.functional as F
from problem import Problem
from torch import Tensor

Maker = Callable[..., Problem]
Shape = tuple[int, ...]

HALF_TOLERANCE = 1e-3
LONG_SUM_TOLERANCE = 1e-4  # for sums of thousands of terms in one accumulator

normal = partial(torch.randn, device="cuda")
uniform = partial(torch.rand, device="cuda")
integers = partial(torch.randint, device="cuda")


@dataclass(frozen=True)
class Exercise:
    make: Maker
    shapes: Sequence[Shape]  # the arguments of `make`
    headlines: int  # how many of the last shapes stand for the exercise


EXERCISES: dict[str, Exercise] = {}


def exercise(*shapes: Shape, headlines: int = 1) -> Callable[[Maker], Maker]:
    """Registers a function under its own name, which is that of the exercise."""

    def register(make: Maker) -> Maker:
        EXERCISES[make.__name__] = Exercise(make, shapes, headlines)
        return make

    return register


def widen(x: Tensor) -> Tensor:
    """To float, unless this is the run in double."""
    return x.to(torch.promote_types(x.dtype, torch.float32))


@exercise(*[(4**power,) for power in range(10, 15)])
def vectoradd(n: int) -> Problem:
    inputs = [normal(n, dtype=torch.half) for _ in range(2)]
    return Problem(inputs, [n], lambda a, b: a + b, n, torch.half, HALF_TOLERANCE)


@exercise(*[(2**power, 2**power) for power in range(9, 15)])
def grayscale(height: int, width: int) -> Problem:
    def formula(rgb: Tensor) -> Tensor:
        return 0.2989 * rgb[..., 0] + 0.5870 * rgb[..., 1] + 0.1140 * rgb[..., 2]

    rgb = uniform(height, width, 3)
    return Problem([rgb], [height, width], formula, 5 * height * width)


@exercise((2048, 2048, 2), (8192, 8192, 1), (8192, 8192, 8))
def blur(height: int, width: int, radius: int) -> Problem:
    side = 2 * radius + 1
    pool = partial(F.avg_pool2d, stride=1, count_include_pad=False)

    def formula(image: Tensor) -> Tensor:
        across = pool(image[None], (1, side), padding=(0, radius))
        return pool(across, (side, 1), padding=(radius, 0))[0]

    image = uniform(height, width)
    return Problem([image], [height, width, radius], formula, 2 * side * image.numel())


@exercise((4096, 4096), (16384, 16384))
def transpose(rows: int, cols: int) -> Problem:
    x = uniform(rows, cols)
    return Problem([x], [rows, cols], lambda x: x.t().contiguous(), x.numel(), tolerance=0)


def product(m: int, n: int, k: int, dtype: torch.dtype, tolerance: float) -> Problem:
    inputs = [uniform(m, k, dtype=dtype), uniform(k, n, dtype=dtype)]
    return Problem(inputs, [m, n, k], torch.mm, 2 * m * n * k, dtype, tolerance, compiles=False)


@exercise((1024, 1024, 1024), (2048, 2048, 2048), (4096, 4096, 4096))
def matmul_f32(m: int, n: int, k: int) -> Problem:
    return product(m, n, k, torch.float32, LONG_SUM_TOLERANCE)


def whole_image_fft(image: Tensor, kernel: Tensor) -> Tensor:
    size, k = image.shape[-1], kernel.shape[-1]
    spectra = torch.fft.rfft2(image), torch.fft.rfft2(kernel, s=(size, size)).conj()
    wrapped = torch.fft.irfft2(torch.einsum("bcyx,ocyx->boyx", *spectra), s=(size, size))
    return wrapped[..., : size - k + 1, : size - k + 1]


@exercise((4, 64, 128, 8), (4, 64, 128, 16), (2, 128, 256, 16), (1, 128, 256, 32), headlines=4)
def conv2d(batch: int, channels: int, size: int, k: int) -> Problem:
    image, kernel = (
        normal(batch, channels, size, size),
        normal(channels, channels, k, k),
    )
    return Problem(
        [image, kernel],
        [batch, channels, size, size, k],
        F.conv2d,
        2 * batch * (size - k + 1) ** 2 * kernel.numel(),
        tolerance=LONG_SUM_TOLERANCE,
        compiles=False,
        alternatives={"torch.fft": whole_image_fft},
    )


@exercise((256, 256, 256), (512, 512, 512))
def stencil(nz: int, ny: int, nx: int) -> Problem:
    center, neighbor = -1.5, 0.5

    def formula(x: Tensor) -> Tensor:
        around = x[:-2, 1:-1, 1:-1] + x[2:, 1:-1, 1:-1]
        around = around + x[1:-1, :-2, 1:-1] + x[1:-1, 2:, 1:-1]
        around = around + x[1:-1, 1:-1, :-2] + x[1:-1, 1:-1, 2:]
        out = x.clone()
        out[1:-1, 1:-1, 1:-1] = center * x[1:-1, 1:-1, 1:-1] + neighbor * around
        return out

    x = normal(nz, ny, nx)
    return Problem([x], [nz, ny, nx, center, neighbor], formula, 8 * x.numel())


@exercise(
    (1310720, 10),
    *[(2621440, same) for same in (10, 40, 90)],
    (5242880, 10),
    (10485760, 10),
)
def histogram(n: int, same: int) -> Problem:
    data = integers(256, (n,), dtype=torch.uint8)
    data.masked_fill_(uniform(n) < same / 100, int(data[0]))
    formula = partial(torch.bincount, minlength=256)
    return Problem([data], [n], formula, n, torch.int64, tolerance=0, compiles=False)


@exercise(*[(1638400 << doublings,) for doublings in range(6)])
def vectorsum(n: int) -> Problem:
    return Problem([5 * normal(n) + 50], [n], lambda x: x.sum(), n)


ROW_SHAPES = ((5120, 2560), (10240, 10240))


@exercise(*ROW_SHAPES)
def row_sum(rows: int, cols: int) -> Problem:
    return Problem([normal(rows, cols)], [rows, cols], lambda x: x.sum(1), rows * cols)


@exercise((4, 130000))
def long_sum(rows: int, cols: int) -> Problem:
    def formula(x: Tensor) -> Tensor:
        return x.sum(1, dtype=torch.promote_types(x.dtype, torch.float32))

    x = (normal(rows, cols) + 2).bfloat16()
    return Problem([x], [rows, cols], formula, x.numel())


@exercise(*ROW_SHAPES)
def row_max(rows: int, cols: int) -> Problem:
    x = normal(rows, cols)
    return Problem([x], [rows, cols], lambda x: x.amax(1), x.numel(), tolerance=0)


@exercise(*ROW_SHAPES)
def argmax(rows: int, cols: int) -> Problem:
    x = normal(rows, cols)
    return Problem([x], [rows, cols], lambda x: x.argmax(1), x.numel(), torch.int32, tolerance=0)


@exercise(*[(2**power,) for power in range(18, 29)])
def prefixsum(n: int) -> Problem:
    return Problem([normal(n)], [n], lambda x: x.cumsum(0), n, tolerance=LONG_SUM_TOLERANCE)


@exercise((50_000_000, 50_000_000))
def merge(m: int, n: int) -> Problem:
    def formula(a: Tensor, b: Tensor) -> Tensor:
        return torch.cat([a, b]).sort().values

    inputs = [(2 * uniform(size) - 1).sort().values for size in (m, n)]
    return Problem(inputs, [m, n], formula, m + n, tolerance=0, compiles=False)


@exercise(
    *[(n, 0) for n in (10**5, 5 * 10**5, 10**6, 10**7)],
    (10**8, 1),
    (10**8, 0),
    headlines=2,
)
def sort(n: int, is_uniform: int) -> Problem:
    rising_means = torch.arange(n, device="cuda") // math.isqrt(n)
    x = 2 * uniform(n) - 1 if is_uniform else normal(n) + rising_means
    return Problem([x], [n], lambda x: x.sort().values, n, tolerance=0, compiles=False)


@exercise(*ROW_SHAPES)
def logsumexp(rows: int, cols: int) -> Problem:
    x = normal(rows, cols)
    return Problem([x], [rows, cols], lambda x: x.logsumexp(1), 4 * x.numel())


@exercise(*ROW_SHAPES)
def log_softmax(rows: int, cols: int) -> Problem:
    x = normal(rows, cols)
    return Problem([x], [rows, cols], lambda x: x.log_softmax(1), 5 * x.numel())


# Each axis of a batch x 16 x 512 x 512 tensor, as outer, dim and inner.
SOFTMAX_SHAPES = [
    (math.prod(sizes[:axis]), sizes[axis], math.prod(sizes[axis + 1 :]))
    for sizes in ((1, 16, 512, 512), (12, 16, 512, 512))
    for axis in range(4)
]


@exercise(*SOFTMAX_SHAPES, headlines=4)
def softmax(outer: int, dim: int, inner: int) -> Problem:
    x = normal(outer, dim, inner)
    return Problem([x], x.shape, lambda x: x.softmax(1), 5 * x.numel())


@exercise(*SOFTMAX_SHAPES, headlines=4)
def softmax_f16(outer: int, dim: int, inner: int) -> Problem:
    x = normal(outer, dim, inner, dtype=torch.half)
    return Problem([x], x.shape, lambda x: x.softmax(1), 5 * x.numel(), torch.half, HALF_TOLERANCE)


@exercise(*ROW_SHAPES)
def l2_norm(rows: int, cols: int) -> Problem:
    x, eps = normal(rows, cols), 1e-12
    return Problem([x], [rows, cols, eps], lambda x: F.normalize(x, eps=eps), 3 * x.numel())


@exercise((262144, 1024), (262144, 1536), (262144, 2048))
def welford(rows: int, cols: int) -> Problem:
    eps = 1e-5

    def formula(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return F.layer_norm(x, [cols], weight, bias, eps)

    inputs = [normal(rows, cols), normal(cols), normal(cols)]
    return Problem(inputs, [rows, cols, eps], formula, 7 * rows * cols)


@exercise((64, 256, 4096, 32))
def groupnorm(batch: int, channels: int, spatial: int, groups: int) -> Problem:
    eps = 1e-5

    def formula(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return F.group_norm(x, groups, weight, bias, eps)

    x = normal(batch, channels, spatial)
    inputs = [x, normal(channels), normal(channels)]
    return Problem(inputs, [*x.shape, groups, eps], formula, 7 * x.numel())


def logits(rows: int, cols: int) -> Tensor:
    return normal(rows, cols, dtype=torch.bfloat16)


@exercise((4096, 65536), (4096, 131072))
def kl_div(rows: int, cols: int) -> Problem:
    log_target, batch_mean = False, 3

    def formula(log_q: Tensor, p: Tensor) -> Tensor:
        log_q, p = widen(log_q), widen(p)
        return (p * (p.clamp(min=1e-10).log() - log_q)).sum(1).mean()

    return Problem(
        [logits(rows, cols).log_softmax(1), logits(rows, cols).softmax(1)],
        [rows, cols, log_target, batch_mean],
        formula,
        5 * rows * cols,
        tolerance=LONG_SUM_TOLERANCE,
        row_chunks=math.gcd(rows, 8),
    )


@exercise((8192, 131072), (8192, 65536))
def jsd(rows: int, cols: int) -> Problem:
    labels, grad, beta, ignore_index = None, None, 0.3, -100

    def formula(log_q: Tensor, log_p: Tensor) -> Tensor:
        log_q, log_p = widen(log_q), widen(log_p)
        p_share, q_share = beta * log_p.exp(), (1 - beta) * log_q.exp()
        log_m = (p_share + q_share).log()
        return (p_share * (log_p - log_m) + q_share * (log_q - log_m)).sum(1).mean()

    return Problem(
        [logits(rows, cols).log_softmax(1), logits(rows, cols).log_softmax(1), labels],
        [grad, rows, cols, beta, ignore_index],
        formula,
        12 * rows * cols,
        tolerance=LONG_SUM_TOLERANCE,
        row_chunks=math.gcd(rows, 8),
    )


@exercise((4194304, 24, 16))
def ragged_pad(lists: int, longest: int, target: int) -> Problem:
    offsets = F.pad(integers(longest + 1, (lists,)).cumsum(0), (1, 0))
    # PyTorch is told the size of `index`, as `solve` is given the room for it.
    slots = int(offsets.diff().clamp(min=target).sum())

    def formula(offsets: Tensor) -> tuple[Tensor, Tensor]:
        padded = F.pad(offsets.diff().clamp(min=target).cumsum(0), (1, 0))
        slot = torch.arange(slots, device=offsets.device)
        owner = torch.searchsorted(padded, slot, right=True) - 1
        position = offsets[owner] + slot - padded[owner]
        return padded, torch.where(position < offsets[owner + 1], position, -1)

    return Problem([offsets], [lists, target], formula, slots, torch.int64, tolerance=0)


@exercise((67108864, 128), (67108864, 4))
def union_index(n: int, kinds: int) -> Problem:
    def formula(tags: Tensor) -> tuple[Tensor, Tensor]:
        ordered, order = tags.sort(stable=True)
        every_kind = torch.arange(kinds, device=tags.device).to(tags.dtype)
        starts = torch.searchsorted(ordered, every_kind)
        stops = torch.searchsorted(ordered, every_kind, right=True)
        rank = torch.arange(n, device=tags.device) - starts[ordered.int()]
        return torch.empty_like(order).scatter_(0, order, rank), stops - starts

    tags = integers(kinds, (n,), dtype=torch.int8)
    return Problem([tags], [n, kinds], formula, n, torch.int64, tolerance=0)


@exercise((1048576, 64))
def subrange_equal(ranges: int, length: int) -> Problem:
    def formula(values: Tensor, starts: Tensor, stops: Tensor) -> Tensor:
        positions = starts[:, None] + torch.arange(length, device=values.device)
        padded = torch.where(positions < stops[:, None], values[positions], 0)
        rows = torch.cat([(stops - starts).int()[:, None], padded], dim=1)
        return torch.tensor(len(rows.unique(dim=0)) < ranges, device=values.device)

    values = integers(-(2**31), 2**31, (ranges * length,), dtype=torch.int32)
    starts = length * torch.arange(ranges, device="cuda")
    lengths = integers(length // 2, length + 1, (ranges,))
    used = int(lengths.sum())
    return Problem(
        [values, starts, starts + lengths],
        [ranges],
        formula,
        used,
        torch.bool,
        tolerance=0,
        compiles=False,
        unread_bytes=(values.numel() - used) * values.itemsize,
    )


@exercise((1024, 1024, 1024), (2048, 3072, 2048), (4096, 5120, 4096))
def matmul(m: int, n: int, k: int) -> Problem:
    return product(m, n, k, torch.half, HALF_TOLERANCE)
