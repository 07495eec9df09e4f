"""Dynamic programming, with one vectorised step for each wave."""

import torch
from torch import Tensor

from formulas import Outputs

NO_PATH = 1 << 29


def shortest_paths(weight: Tensor, n: int) -> Outputs:
    distance = weight.masked_fill(weight < 0, NO_PATH).view(n, n)
    for k in range(n):
        distance = torch.minimum(distance, distance[:, k, None] + distance[k])
    return {"distance": distance.masked_fill(distance == NO_PATH, -1)}


def edit_distance(a: Tensor, b: Tensor, m: int, n: int) -> Outputs:
    """Deleting all of a and inserting all of b takes m + n edits. Pairing two bytes saves one, or two if they match."""
    gains = (a.view(m, 1) == b.flip(0)).int() + 1
    older, old, new = a.new_zeros((3, m + 1), dtype=torch.int32)  # the most that can be saved, by row
    for wave in range(m + n - 1):
        low, high = max(wave - n + 1, 0), min(wave + 1, m)
        paired = older[low:high] + gains.diagonal(n - 1 - wave)
        torch.maximum(paired, torch.maximum(old[low:high], old[low + 1 : high + 1]), out=new[low + 1 : high + 1])
        older, old, new = old, new, older
    return {"distance": m + n - old[m:]}
