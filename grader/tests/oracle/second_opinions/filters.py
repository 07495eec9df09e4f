"""The filters are correlations in SciPy, and equalisation is a matter of ranks."""

from typing import Any

import numpy as np
import scipy  # type: ignore[import-untyped, unused-ignore]
from torch import Tensor

LIBRARY = f"SciPy {scipy.__version__}"


def conv1d(in_: Tensor, filter: Tensor) -> dict[str, Any]:
    return {"out": scipy.ndimage.correlate1d(in_.numpy(), filter.numpy(), mode="constant")}


def filter2d(in_: Tensor, filter: Tensor, height: int, width: int, radius: int) -> dict[str, Any]:
    image, weights = in_.view(height, width).numpy(), filter.view(2 * radius + 1, -1).numpy()
    return {"out": scipy.ndimage.correlate(image, weights, mode="constant")}


def jacobi(in_: Tensor, height: int, width: int, steps: int) -> dict[str, Any]:
    grid = in_.view(height, width).numpy().copy()
    cross = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]]) / 4
    for _ in range(steps):
        grid[1:-1, 1:-1] = scipy.ndimage.correlate(grid, cross)[1:-1, 1:-1]
    return {"out": grid}


def equalize(in_: Tensor, n: int) -> dict[str, Any]:
    at_most = scipy.stats.rankdata(in_.numpy(), method="max").astype(np.int64)
    darkest = at_most.min()
    return {"out": in_.numpy() if darkest == n else 255 * (at_most - darkest) // (n - darkest)}
