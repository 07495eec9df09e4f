"""The exercises on ragged arrays."""

import torch
import torch.nn.functional as F
from torch import Tensor

from formulas import Outputs


def ragged_pad(offsets: Tensor, target: int, slots: int | None = None) -> Outputs:
    """A timed call is told the size of `index`, as `solve` is given the room for it."""
    padded = F.pad(offsets.diff().clamp(min=target).cumsum(0), (1, 0))
    slot = torch.arange(int(padded[-1]) if slots is None else slots, device=offsets.device)
    owner = torch.searchsorted(padded, slot, right=True) - 1
    position = offsets[owner] + slot - padded[owner]
    return {"padded_offsets": padded, "index": torch.where(position < offsets[owner + 1], position, -1)}


def union_index(tags: Tensor, n: int, kinds: int) -> Outputs:
    ordered, order = tags.sort(stable=True)
    every_kind = torch.arange(kinds, device=tags.device).to(tags.dtype)
    starts = torch.searchsorted(ordered, every_kind)
    stops = torch.searchsorted(ordered, every_kind, right=True)
    rank = torch.arange(n, device=tags.device) - starts[ordered.int()]
    return {"index": torch.empty_like(order).scatter_(0, order, rank), "counts": stops - starts}


def subrange_equal(values: Tensor, starts: Tensor, stops: Tensor, ranges: int, longest: int | None = None) -> Outputs:
    """A timed call is told a length that no range exceeds, and that `values` has room for after every start."""
    if longest is None:
        longest = int((stops - starts).max())
        values = F.pad(values, (0, longest))
    positions = starts[:, None] + torch.arange(longest, device=values.device)
    padded = torch.where(positions < stops[:, None], values[positions], 0)
    rows = torch.cat([(stops - starts).int()[:, None], padded], dim=1)
    return {"any_equal": torch.tensor(len(rows.unique(dim=0)) < ranges, device=values.device)}
