"""The exercises welford and layernorm_backward as one PyTorch operator with a gradient.

Call `load` once, and then `layer_norm(x, weight, bias, eps)`. train.py does both.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "solutions/pytorch"))

from kernel import Argument, Kernel, build

SOURCES = ["10-normalization/welford.cu", "19-training/layernorm_backward.cu"]
KERNELS: dict[str, Kernel] = {}

# What both tasks promise to a solution.
ALIGNMENT = 256
MOST_ROWS, MOST_COLS, MOST_ELEMENTS = 262_144, 16_411, 134_217_728


def load(folder: Path) -> None:
    """Builds both files from `folder`, which is laid out like starter/ and solutions/."""
    with tempfile.TemporaryDirectory() as scratch:
        for source in map(Path, SOURCES):
            KERNELS[source.stem] = Kernel(build(folder / source, Path(scratch, f"{source.stem}.so")))


def call(name: str, x: Tensor, *others: Argument) -> None:
    """Runs a `solve` as if it were on PyTorch's current stream, though it uses the default one."""
    with torch.cuda.device(x.device):
        if torch.cuda.is_current_stream_capturing():
            raise RuntimeError("a CUDA graph cannot capture work on the default stream")
        current, default = torch.cuda.current_stream(), torch.cuda.default_stream()
        default.wait_stream(current)  # The inputs may still be being written.
        KERNELS[name](x, *others)
        current.wait_stream(default)  # Nothing may read the outputs, or reuse the inputs' memory, until it is done.


def dense(x: Tensor) -> Tensor:
    """The same values, laid out as `solve` expects."""
    if x.is_contiguous() and x.data_ptr() % ALIGNMENT == 0:
        return x
    return x.clone(memory_format=torch.contiguous_format)


def matrix_shape(x: Tensor, vectors: list[Tensor], matrices: list[Tensor]) -> tuple[int, int]:
    """The rows and columns of `x`. Raises ValueError for whatever the kernels could not take."""
    if not all(
        one.is_cuda and one.device == x.device and one.dtype == torch.float32 for one in [x, *vectors, *matrices]
    ):
        raise ValueError("layer_norm takes float32 tensors on one GPU")
    if (
        x.dim() == 0
        or any(one.shape != x.shape[-1:] for one in vectors)
        or any(one.shape != x.shape for one in matrices)
    ):
        raise ValueError(f"a tensor's shape does not fit an input of {tuple(x.shape)}")
    rows, cols = x.shape[:-1].numel(), x.shape[-1]
    if not (1 <= rows <= MOST_ROWS and 1 <= cols <= MOST_COLS and rows * cols <= MOST_ELEMENTS):
        raise ValueError(f"{rows} rows of {cols} are outside the tasks' limits")
    return rows, cols


def forward(x: Tensor, weight: Tensor, bias: Tensor, eps: float) -> Tensor:
    rows, cols = matrix_shape(x, vectors=[weight, bias], matrices=[])
    y = x.new_empty(x.shape)
    call("welford", dense(x), dense(weight), dense(bias), y, rows, cols, float(eps))
    return y


def backward(x: Tensor, weight: Tensor, dy: Tensor, eps: float) -> tuple[Tensor, Tensor, Tensor]:
    rows, cols = matrix_shape(x, vectors=[weight], matrices=[dy])
    dx, dweight, dbias = x.new_empty(x.shape), x.new_empty(weight.shape), x.new_empty(weight.shape)
    call("layernorm_backward", dense(x), dense(weight), dense(dy), dx, dweight, dbias, rows, cols, float(eps))
    return dx, dweight, dbias


layer_norm = torch.library.custom_op("pmpp::layer_norm", forward, mutates_args=())
layer_norm_backward = torch.library.custom_op("pmpp::layer_norm_backward", backward, mutates_args=())


def fake_forward(x: Tensor, weight: Tensor, bias: Tensor, eps: float) -> Tensor:
    return x.new_empty(x.shape)


def fake_backward(x: Tensor, weight: Tensor, dy: Tensor, eps: float) -> tuple[Tensor, Tensor, Tensor]:
    return x.new_empty(x.shape), x.new_empty(weight.shape), x.new_empty(weight.shape)


layer_norm.register_fake(fake_forward)
layer_norm_backward.register_fake(fake_backward)


def remember(ctx: Any, inputs: tuple[Tensor, Tensor, Tensor, float], output: Tensor) -> None:
    x, weight, _, ctx.eps = inputs
    ctx.save_for_backward(x, weight)


def gradients(ctx: Any, dy: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
    x, weight = ctx.saved_tensors
    dx, dweight, dbias = layer_norm_backward(x, weight, dy, ctx.eps)
    return dx, dweight, dbias, None  # One for each input, and eps has none.


layer_norm.register_autograd(gradients, setup_context=remember)
