"""Potentials from SciPy's distances and k-d trees."""

from typing import Any

import numpy as np
import scipy
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from torch import Tensor

LIBRARY = f"SciPy {scipy.__version__}"


def points_of(nz: int, ny: int, nx: int, spacing: float) -> Any:
    """A row of x, y and z for each point."""
    return spacing * np.indices((nz, ny, nx)).reshape(3, -1)[::-1].T


def coulomb(atoms: Tensor, nz: int, ny: int, nx: int, spacing: float) -> dict[str, Any]:
    rows = atoms.view(-1, 4).numpy()
    return {"potential": (1 / cdist(points_of(nz, ny, nx, spacing), rows[:, :3])) @ rows[:, 3]}


def cutoff(atoms: Tensor, nz: int, ny: int, nx: int, spacing: float, radius: float) -> dict[str, Any]:
    rows, points = atoms.view(-1, 4).numpy(), KDTree(points_of(nz, ny, nx, spacing))
    near = points.sparse_distance_matrix(KDTree(rows[:, :3]), radius, output_type="ndarray")
    terms = rows[near["j"], 3] / near["v"] * (1 - (near["v"] / radius) ** 2) ** 2
    return {"potential": np.bincount(near["i"], terms, nz * ny * nx)}
