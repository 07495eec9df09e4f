"""Checks the operator of operators.py against PyTorch's own, trains a small model with it, and profiles one step.

It needs an NVIDIA GPU, nvcc and PyTorch. It exits with 1 if any check fails.
"""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

import torch
import torch.nn.functional as F
from operators import ROOT, layer_norm, load
from torch import Tensor
from torch.autograd import DeviceType
from torch.profiler import ProfilerActivity, profile

Norm = Callable[[Tensor, Tensor, Tensor, float], Tensor]
Model = Callable[..., Tensor]

DEVICE = "cuda"
EPS = 1e-5
TOLERANCE = 1e-4  # as a share of the largest expected value
ROWS, COLS = 32768, 1024  # of the model's input


def normal(*shape: int) -> Tensor:
    return torch.randn(shape, device=DEVICE)


def builtin(x: Tensor, weight: Tensor, bias: Tensor, eps: float) -> Tensor:
    return F.layer_norm(x, weight.shape, weight, bias, eps)


def require_close(ours: list[Tensor], truths: list[Tensor]) -> None:
    for one, truth in zip(ours, truths, strict=True):
        torch.testing.assert_close(one.double(), truth.double(), rtol=0, atol=TOLERANCE * truth.abs().max().item())


def both_passes(norm: Norm, x: Tensor, weight: Tensor, bias: Tensor, dy: Tensor) -> list[Tensor]:
    x, weight, bias = (one.detach().requires_grad_() for one in (x, weight, bias))
    y = norm(x, weight, bias, EPS)
    return [y.detach(), *torch.autograd.grad(y, [x, weight, bias], dy)]


def compare(x: Tensor, dy: Tensor) -> None:
    weight, bias = normal(x.shape[-1]), normal(x.shape[-1])
    ours = both_passes(layer_norm, x, weight, bias, dy)
    require_close(ours, both_passes(builtin, x.double(), weight.double(), bias.double(), dy.double()))


def check_layouts() -> None:
    compare(normal(67, 131), normal(67, 131))
    compare(normal(3, 5, 33), normal(3, 5, 33))
    compare(normal(131, 67).t(), normal(131, 67).t())
    compare(normal(68, 131)[1:], normal(131).expand(67, 131))


def check_refusals() -> None:
    x, vector = normal(3, 7), normal(7)
    for wrong in [(x.half(), vector), (x.cpu(), vector), (x, normal(6)), (x[:0], vector), (x[0, 0], vector[0])]:
        try:
            layer_norm(*wrong, wrong[1], EPS)
        except ValueError:
            continue
        raise AssertionError(f"layer_norm accepted {wrong}")


def check_streams() -> None:
    """Each stream in turn is kept busy, so that the other would overtake it if it did not wait."""
    side = torch.cuda.Stream()
    weight, bias, ballast = normal(COLS), normal(COLS), normal(4096, 4096)
    # The first round also fills PyTorch's pools of memory. Until they are full, an allocation may wait for the GPU.
    for busy in [side, torch.cuda.default_stream()] * 2:
        source = normal(256, COLS)
        torch.cuda.synchronize()
        with torch.cuda.stream(busy):
            for _ in range(8):
                torch.mm(ballast, ballast)
        with torch.cuda.stream(side):
            y = layer_norm(source.clone(), weight, bias, EPS).clone()
        torch.cuda.synchronize()
        require_close([y], [builtin(source, weight, bias, EPS)])


def check_registration() -> None:
    inputs = [one.requires_grad_() for one in (normal(33, 5).t(), normal(33), normal(33))]
    torch.library.opcheck(layer_norm, (*inputs, EPS))


def model_with(norm: Norm) -> Model:
    def loss(x: Tensor, target: Tensor, gain: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        hidden = norm(F.gelu(x * gain), weight, bias, EPS)
        return (hidden - target).square().mean()

    return loss


def new_parameters() -> list[Tensor]:
    return [torch.full((COLS,), start, device=DEVICE, requires_grad=True) for start in (1.0, 1.0, 0.0)]


def train(model: Model, x: Tensor, target: Tensor) -> list[Tensor]:
    """The parameters after a few steps of gradient descent."""
    parameters = new_parameters()
    for _ in range(5):
        slopes = torch.autograd.grad(model(x, target, *parameters), parameters)
        with torch.no_grad():
            for parameter, slope in zip(parameters, slopes, strict=True):
                parameter -= 0.1 * COLS * slope  # The loss is a mean, so each column's slope is small.
    return [one.detach() for one in parameters]


def kernel_times(model: Model, x: Tensor, target: Tensor) -> list[tuple[str, float]]:
    """The name and the microseconds of everything that the GPU runs in one step, in order."""
    parameters = new_parameters()
    model(x, target, *parameters).backward()  # The first call may compile, load kernels and allocate.
    torch.cuda.synchronize()
    with profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA], acc_events=True) as profiler:
        torch.autograd.grad(model(x, target, *parameters), parameters)
        torch.cuda.synchronize()
    on_gpu = [one for one in profiler.events() if one.device_type == DeviceType.CUDA and not one.is_user_annotation]
    return [(one.name, one.time_range.elapsed_us()) for one in sorted(on_gpu, key=lambda one: one.time_range.start)]


def show(title: str, times: list[tuple[str, float]]) -> None:
    if not times:
        raise AssertionError("the profiler saw nothing on the GPU")
    print(f"\n{title}: {len(times)} launches, {sum(time for _, time in times):,.0f} µs")
    for name, time in times:
        short = re.split("[<(]", name.replace("(anonymous namespace)::", "").removeprefix("void "))[0]
        print(f"{time:8,.0f} µs  {short.strip()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, nargs="?", default=ROOT / "solutions", help="starter, for your own kernels"
    )
    folder = parser.parse_args().folder
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU")
    torch.manual_seed(0)
    load(folder)

    for check in (check_layouts, check_refusals, check_streams, check_registration):
        check()
        print(f"{check.__name__}: passed", flush=True)

    x, target = normal(ROWS, COLS), normal(ROWS, COLS) + normal(COLS)
    eager = model_with(layer_norm)
    compiled = torch.compile(eager, fullgraph=True)
    truth = train(model_with(builtin), x, target)
    require_close(train(eager, x, target), truth)
    require_close(train(compiled, x, target), truth)
    print("training: passed", flush=True)

    print(f"\nOne step on {ROWS:,} rows of {COLS:,}: {torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    show("Eager", kernel_times(eager, x, target))
    show("Compiled", kernel_times(compiled, x, target))


if __name__ == "__main__":
    main()
