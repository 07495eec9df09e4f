"""A Bézier curve is a polynomial in SciPy's Bernstein basis."""

from typing import Any

import numpy as np
import scipy  # type: ignore[import-untyped, unused-ignore]
from torch import Tensor

LIBRARY = f"SciPy {scipy.__version__}"


def tessellate(control: Tensor, offsets: Tensor, curves: int) -> dict[str, Any]:
    pieces = [
        scipy.interpolate.BPoly(three, [0, 1])(np.linspace(0, 1, count))
        for three, count in zip(control.view(curves, 3, 1, 2).numpy(), offsets.diff().tolist(), strict=True)
    ]
    return {"points": np.concatenate(pieces)}
