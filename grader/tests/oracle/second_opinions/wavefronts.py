"""Shortest paths by SciPy's Bellman-Ford, and edit distances by RapidFuzz."""

from typing import Any

import numpy as np
import rapidfuzz
import scipy
from rapidfuzz.distance import Levenshtein
from scipy.sparse import csgraph
from torch import Tensor

LIBRARY = f"SciPy {scipy.__version__} and RapidFuzz {rapidfuzz.__version__}"


def shortest_paths(weight: Tensor, n: int) -> dict[str, Any]:
    graph = csgraph.csgraph_from_dense(weight.view(n, n).numpy(), null_value=-1)
    return {"distance": np.nan_to_num(csgraph.bellman_ford(graph), posinf=-1)}


def edit_distance(a: Tensor, b: Tensor) -> dict[str, Any]:
    return {"distance": Levenshtein.distance(bytes(a.tolist()), bytes(b.tolist()))}
