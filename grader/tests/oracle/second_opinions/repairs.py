"""Three of the repairs are routines of SciPy."""

import math
from typing import Any

import scipy  # type: ignore[import-untyped, unused-ignore]
from torch import Tensor

LIBRARY = f"SciPy {scipy.__version__}"


def fix_bounds(in_: Tensor, height: int, width: int) -> dict[str, Any]:
    weights = [[1 / 16, 1 / 8, 1 / 16], [1 / 8, 1 / 4, 1 / 8], [1 / 16, 1 / 8, 1 / 16]]
    return {"out": scipy.ndimage.correlate(in_.view(height, width).numpy(), weights, mode="nearest")[::2, ::2]}


def fix_barrier(x: Tensor, window: int) -> dict[str, Any]:
    start = -(window // 2)
    return {"out": scipy.ndimage.maximum_filter1d(x.numpy(), window, mode="constant", cval=-math.inf, origin=start)}


def fix_streams(host_points: Tensor, host_marks: Tensor) -> dict[str, Any]:
    gaps, _ = scipy.spatial.KDTree(host_marks.numpy()[:, None]).query(host_points.numpy()[:, None], p=1)
    return {"host_gaps": gaps}
