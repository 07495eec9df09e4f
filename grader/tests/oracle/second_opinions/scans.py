"""A recurrence is a filter of the first order, or a system of equations with two diagonals, and a sort is a ranking."""

from typing import Any

import numpy as np
import scipy  # type: ignore[import-untyped, unused-ignore]
from torch import Tensor

LIBRARY = f"SciPy {scipy.__version__}"


def segmented_scan(x: Tensor, heads: Tensor) -> dict[str, Any]:
    segments = np.split(x.numpy(), np.flatnonzero(heads.numpy()[1:]) + 1)
    return {"y": np.concatenate([scipy.signal.lfilter([1], [1, -1], segment) for segment in segments])}


def recurrence(a: Tensor, b: Tensor, rows: int, cols: int) -> dict[str, Any]:
    def solve(factors: Any, terms: Any) -> Any:
        return scipy.linalg.solve_banded((1, 0), [np.ones(cols), np.append(-factors[1:], 0)], terms)

    return {"h": list(map(solve, a.view(rows, cols).numpy(), b.view(rows, cols).numpy()))}


def sort_pairs(keys: Tensor, values: Tensor) -> dict[str, Any]:
    places = scipy.stats.rankdata(keys.numpy(), method="ordinal").astype(int) - 1
    pairs = np.empty((2, len(places)))
    pairs[:, places] = keys.numpy(), values.numpy()
    return {"sorted_keys": pairs[0], "sorted_values": pairs[1]}
