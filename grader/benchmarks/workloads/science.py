"""Samples of a scanner, and atoms on a grid."""

import torch
from problem import Workload
from torch import Tensor

from workloads import LONG_SUM_TOLERANCE, integers, normal, uniform, workload

SPACING = 0.5
POINTS_FOR_AN_ATOM = 16


@workload
def mri(m: int, n: int) -> Workload:
    arrays = {"samples": 64 * uniform(m, 4) - 32, "mu": normal(m, 2), "voxels": uniform(n, 4) - 0.5}
    return Workload(arrays, 16 * m * n, LONG_SUM_TOLERANCE, compiles=False)


def scattered_atoms(count: int, nz: int, ny: int, nx: int) -> Tensor:
    """Within the grid's box, and along x at least a tenth of a spacing from every point."""
    x = integers(nx - 1, (count,)) + 0.1 + 0.8 * uniform(count)
    y, z = (ny - 1) * uniform(count), (nz - 1) * uniform(count)
    charge = (0.25 + 0.75 * uniform(count)) * normal(count).sign()
    return torch.stack([SPACING * x, SPACING * y, SPACING * z, charge], 1)


@workload
def coulomb(count: int, nz: int, ny: int, nx: int) -> Workload:
    arguments = {"atoms": scattered_atoms(count, nz, ny, nx), "spacing": SPACING}
    return Workload(arguments, 6 * count * nz * ny * nx, LONG_SUM_TOLERANCE, compiles=False)


@workload
def cutoff(nz: int, ny: int, nx: int, reach: int, solid: bool) -> Workload:
    count = nz * ny * nx // POINTS_FOR_AN_ATOM
    atoms = scattered_atoms(count, nz, ny, nx)
    arguments = {"atoms": atoms, "count": count, "spacing": SPACING, "radius": SPACING * (reach - 0.25)}
    return Workload(arguments, 56 * count * reach**3, LONG_SUM_TOLERANCE, compiles=False)
