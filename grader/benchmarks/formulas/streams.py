"""The exercises on streams and on work that only the GPU can size."""

import torch
from torch import Tensor

from formulas import Outputs


def pipeline(host_in: Tensor, rounds: int) -> Outputs:
    """Pinned input goes to the GPU and comes back to pinned memory, in one stream."""
    x = host_in.to("cuda" if host_in.is_pinned() else "cpu", non_blocking=True, copy=True)
    quarter = torch.full((), 0.25, dtype=x.dtype, device=x.device)
    for _ in range(rounds):
        torch.add(quarter, x, alpha=0.5, out=x)
    return {"host_out": torch.empty_like(host_in, pin_memory=x.is_cuda).copy_(x)}


def tessellate(control: Tensor, offsets: Tensor, curves: int, total: int | None = None) -> Outputs:
    """A timed call is told the number of points, as `solve` is given the room for them."""
    counts = offsets.diff()
    owner = torch.repeat_interleave(counts, output_size=total)
    step = torch.arange(len(owner), device=owner.device, dtype=owner.dtype) - offsets[owner]
    t = (step.to(control.dtype) / (counts - 1)[owner])[:, None]
    a, b, c = control.view(curves, 3, 2)[owner].unbind(1)
    return {"points": torch.lerp(torch.lerp(a, b, t), torch.lerp(b, c, t), t).contiguous()}
