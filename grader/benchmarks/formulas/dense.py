"""The exercises on vectors, images and matrices."""

import torch
import torch.nn.functional as F
from torch import Tensor

from formulas import Outputs


def vectoradd(a: Tensor, b: Tensor) -> Outputs:
    return {"c": a + b}


def grayscale(rgb: Tensor, height: int, width: int) -> Outputs:
    rgb = rgb.view(height, width, 3)
    return {"gray": 0.2989 * rgb[..., 0] + 0.5870 * rgb[..., 1] + 0.1140 * rgb[..., 2]}


def blur(in_: Tensor, height: int, width: int, radius: int) -> Outputs:
    side = 2 * radius + 1
    across = F.avg_pool2d(in_.view(1, height, width), (1, side), 1, (0, radius), count_include_pad=False)
    return {"out": F.avg_pool2d(across, (side, 1), 1, (radius, 0), count_include_pad=False)[0]}


def transpose(in_: Tensor, rows: int, cols: int) -> Outputs:
    return {"out": in_.view(rows, cols).t().contiguous()}


def matmul(a: Tensor, b: Tensor, m: int, n: int, k: int) -> Outputs:
    return {"c": torch.mm(a.view(m, k), b.view(k, n))}


matmul_f32 = matmul


def conv2d(in_: Tensor, filter: Tensor, channels: int, height: int, width: int, k: int) -> Outputs:
    return {"out": F.conv2d(in_.view(-1, channels, height, width), filter.view(channels, channels, k, k))}


def conv2d_by_fft(in_: Tensor, filter: Tensor, channels: int, height: int, width: int, k: int) -> Outputs:
    image = torch.fft.rfft2(in_.view(-1, channels, height, width))
    weights = torch.fft.rfft2(filter.view(channels, channels, k, k), s=(height, width)).conj()
    wrapped = torch.fft.irfft2(torch.einsum("bcyx,ocyx->boyx", image, weights), s=(height, width))
    return {"out": wrapped[..., : height - k + 1, : width - k + 1]}


def stencil(in_: Tensor, nz: int, ny: int, nx: int, center: float, neighbor: float) -> Outputs:
    x = in_.view(nz, ny, nx)
    around = x[:-2, 1:-1, 1:-1] + x[2:, 1:-1, 1:-1]
    around = around + x[1:-1, :-2, 1:-1] + x[1:-1, 2:, 1:-1]
    around = around + x[1:-1, 1:-1, :-2] + x[1:-1, 1:-1, 2:]
    out = x.clone()
    out[1:-1, 1:-1, 1:-1] = center * x[1:-1, 1:-1, 1:-1] + neighbor * around
    return {"out": out}
