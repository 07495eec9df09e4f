"""Sums over every pair of a source and a place, in slices that fit in memory."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from formulas import Outputs

PAIRS_AT_ONCE = 1 << 26


def mri(samples: Tensor, mu: Tensor, voxels: Tensor, m: int, n: int) -> Outputs:
    k, weights = 2 * math.pi * samples.view(m, 4)[:, :3], torch.view_as_complex(mu.view(m, 2))
    parts = voxels.view(n, 4)[:, :3].split(max(PAIRS_AT_ONCE // m, 1))
    return {"out": torch.view_as_real(torch.cat([torch.polar(k.new_ones(()), x @ k.T) @ weights for x in parts]))}


def coulomb(atoms: Tensor, count: int, nz: int, ny: int, nx: int, spacing: float) -> Outputs:
    atoms = atoms.view(count, 4)
    dx2, dy2, dz2 = (
        (spacing * torch.arange(size).to(atoms)[:, None] - atoms[:, axis]).square()
        for axis, size in enumerate((nx, ny, nz))
    )
    plane = dy2[:, None] + dx2
    parts = dz2.split(max(PAIRS_AT_ONCE // plane.numel(), 1))
    return {"potential": torch.cat([(part[:, None, None] + plane).rsqrt_() @ atoms[:, 3] for part in parts])}


def cutoff(atoms: Tensor, count: int, nz: int, ny: int, nx: int, spacing: float, radius: float) -> Outputs:
    """Each atom adds its terms to a box of points that holds its sphere, moved to lie within the grid."""

    def window(places: Tensor, size: int) -> tuple[Tensor, Tensor]:
        width = min(math.ceil(2 * radius / spacing) + 1, size)
        first = ((places - radius) / spacing).ceil().clamp(0, size - width)
        steps = first[:, None] + torch.arange(width).to(places)
        return steps.long(), (steps * spacing - places[:, None]).square()

    def box(along_z: Tensor, along_y: Tensor, along_x: Tensor) -> Tensor:
        return (along_z[:, :, None, None] + along_y[:, None, :, None] + along_x[:, None, None, :]).flatten(1)

    atoms = atoms.view(count, 4)
    (x, dx2), (y, dy2), (z, dz2) = (window(atoms[:, axis], size) for axis, size in enumerate((nx, ny, nz)))
    squared = box(dz2, dy2, dx2)
    terms = atoms[:, 3:] * squared.rsqrt() * F.relu(1 - squared / radius**2).square()
    points = box(z * ny * nx, y * nx, x)
    return {"potential": atoms.new_zeros(nz * ny * nx).index_add_(0, points.flatten(), terms.flatten())}
