"""The exercises on streams and on work that only the GPU can size."""

import torch
import torch.nn.functional as F
from problem import Workload

from workloads import DEVICE, integers, uniform, workload


@workload
def pipeline(n: int, rounds: int) -> Workload:
    host_in = (16 * torch.rand(n) - 8) * 2.0**rounds
    pinned = DEVICE == "cuda"
    return Workload({"host_in": host_in.pin_memory() if pinned else host_in}, n, compiles=False, pinned=pinned)


@workload
def tessellate(curves: int, most: int, uneven: bool = False) -> Workload:
    counts = integers(2, most + 1, (curves,))
    if uneven:
        counts[500::1000] = 20000
    offsets = F.pad(counts.cumsum(0), (1, 0)).int()
    total = int(offsets[-1])
    arguments = {"control": 200 * uniform(3 * curves, 2) - 100, "offsets": offsets, "total": total}
    return Workload(arguments, total, compiles=False)
