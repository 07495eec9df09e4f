"""The exercises on ragged arrays."""

import torch
import torch.nn.functional as F
from problem import Workload

from workloads import DEVICE, integers, workload


@workload
def ragged_pad(lists: int, longest: int, target: int) -> Workload:
    offsets = F.pad(integers(longest + 1, (lists,)).cumsum(0), (1, 0))
    slots = int(offsets.diff().clamp(min=target).sum())
    return Workload({"offsets": offsets, "slots": slots}, slots, tolerance=0)


@workload
def union_index(n: int, kinds: int) -> Workload:
    return Workload({"tags": integers(kinds, (n,), dtype=torch.int8)}, n, tolerance=0)


@workload
def subrange_equal(ranges: int, length: int, ragged: bool) -> Workload:
    values = integers(-(2**31), 2**31, (ranges * length,), dtype=torch.int32)
    starts = length * torch.arange(ranges, device=DEVICE)
    lengths = integers(length // 2, length + 1, (ranges,))
    used = int(lengths.sum())
    return Workload(
        {"values": values, "starts": starts, "stops": starts + lengths, "longest": length},
        used,
        tolerance=0,
        compiles=False,
        unread_bytes=(values.numel() - used) * values.itemsize,
    )
