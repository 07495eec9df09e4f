"""Filters, repeated stencils and histogram equalisation."""

import torch
import torch.nn.functional as F
from torch import Tensor

from formulas import Outputs

# In double, a convolution may unfold every window at once. This many bands keep that within a GPU's memory.
BANDS_IN_DOUBLE = 16


def correlate(image: Tensor, weights: Tensor) -> Tensor:
    """With zeros all round. A large image in double is cut across its longer side."""
    down, across = (side // 2 for side in weights.shape)
    if image.dtype != torch.double:
        return F.conv2d(image[None, None], weights[None, None], padding=(down, across))[0, 0]
    padded = F.pad(image, (across, across, down, down))
    axis = int(image.shape[1] > image.shape[0])
    size, halo = image.shape[axis], weights.shape[axis] - 1
    step = -(-size // BANDS_IN_DOUBLE)
    bands = (padded.narrow(axis, start, min(step, size - start) + halo) for start in range(0, size, step))
    return torch.cat([F.conv2d(band[None, None], weights[None, None])[0, 0] for band in bands], axis)


def conv1d(in_: Tensor, filter: Tensor) -> Outputs:
    return {"out": correlate(in_.view(1, -1), filter.view(1, -1))[0]}


def filter2d(in_: Tensor, filter: Tensor, height: int, width: int, radius: int) -> Outputs:
    return {"out": correlate(in_.view(height, width), filter.view(2 * radius + 1, -1))}


def jacobi(in_: Tensor, height: int, width: int, steps: int) -> Outputs:
    x = in_.view(height, width).clone()
    for _ in range(steps):
        torch.mul(x[:-2, 1:-1] + x[2:, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:], 0.25, out=x[1:-1, 1:-1])
    return {"out": x}


def equalize(in_: Tensor, n: int) -> Outputs:
    at_most = torch.bincount(in_, minlength=256).cumsum(0)
    darkest = torch.where(at_most > 0, at_most, n).min()
    spread = 255 * (at_most - darkest).clamp(min=0) // (n - darkest).clamp(min=1)
    table = torch.where(darkest == n, torch.arange(256, device=in_.device), spread)
    return {"out": table.byte()[in_.int()]}
