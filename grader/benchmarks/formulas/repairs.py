"""What the repairs compute."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from formulas import Outputs


def fix_bounds(in_: Tensor, height: int, width: int) -> Outputs:
    # The binomial weights are those of two 2 x 2 means, one after the other.
    padded = F.pad(in_.view(1, height, width), (1, 1, 1, 1), mode="replicate")
    return {"out": F.avg_pool2d(F.avg_pool2d(padded, 2, stride=1), 2, stride=2)[0]}


def fix_barrier(x: Tensor, window: int) -> Outputs:
    return {"out": F.pad(x, (0, window - 1), value=-math.inf).unfold(0, window, 1).amax(1)}


def fix_atomics(reading: Tensor, sensor: Tensor, sensors: int) -> Outputs:
    peak = reading.new_full((sensors,), -math.inf).scatter_reduce_(0, sensor.long(), reading, "amax")
    return {"count": torch.bincount(sensor, minlength=sensors), "peak": peak}


def fix_shuffle(x: Tensor, rows: int, cols: int) -> Outputs:
    samples = x.view(rows, cols)
    steps = samples.diff(dim=1, prepend=samples[:, :1])
    return {"rises": (steps > 0).sum(1), "jump": steps.abs().amax(1)}


def fix_streams(host_points: Tensor, host_marks: Tensor, m: int) -> Outputs:
    """It goes through the GPU where there is one, as a solution must."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    points, marks = host_points.to(device, non_blocking=True), host_marks.to(device, non_blocking=True).sort().values
    above = torch.bucketize(points, marks)
    gaps = torch.minimum(
        (points - marks[(above - 1).clamp(min=0)]).abs(), (points - marks[above.clamp(max=m - 1)]).abs()
    )
    return {"host_gaps": torch.empty(gaps.shape, dtype=gaps.dtype, pin_memory=gaps.is_cuda).copy_(gaps)}


def fix_slow(score: Tensor, n: int) -> Outputs:
    table = score.view(n, n)
    return {"wins": (table > table.t()).sum(1)}
