"""Scans with other operators than addition, filtering, and selection."""

import torch
import torch.nn.functional as F
from torch import Tensor

from formulas import Outputs

SIGN_BIT = -(2**31)


def compact_without_tail(x: Tensor, threshold: float) -> Outputs:
    kept = x.masked_select(x > threshold)
    return {"out": kept, "count": torch.full((1,), len(kept), device=x.device)}


def compact(x: Tensor, n: int, threshold: float) -> Outputs:
    outputs = compact_without_tail(x, threshold)
    return outputs | {"out": F.pad(outputs["out"], (0, n - len(outputs["out"])))}


def recurrence(a: Tensor, b: Tensor, rows: int, cols: int) -> Outputs:
    """By doubling, since PyTorch has no operator for it."""
    a, h = a.view(rows, cols).clone(), b.view(rows, cols).clone()
    for doubling in range((cols - 1).bit_length()):
        reach = 2**doubling
        h[:, reach:] += a[:, reach:] * h[:, :-reach]
        a[:, reach:] = a[:, reach:] * a[:, :-reach]
    return {"h": h}


def segmented_scan(x: Tensor, heads: Tensor, n: int) -> Outputs:
    """A cumsum less its value before each head would lose a small segment that follows a large one."""
    return {"y": recurrence((heads == 0).to(x.dtype), x, 1, n)["h"][0]}


def sort_pairs(keys: Tensor, values: Tensor) -> Outputs:
    # Unsigned keys with their top bit flipped are in the same order as signed ones, which PyTorch can sort anywhere.
    ordered, order = (keys.view(torch.int32) ^ SIGN_BIT).sort(stable=True)
    return {"sorted_keys": (ordered ^ SIGN_BIT).view(torch.uint32), "sorted_values": values[order]}


def top_k(x: Tensor, rows: int, cols: int, k: int) -> Outputs:
    values, index = x.view(rows, cols).topk(k)
    return {"values": values, "index": index}
