"""The exercises on layout, uneven work and arithmetic."""

import torch
from torch import Tensor

from formulas import Outputs

PAIRS_AT_ONCE = 2**27
STEPS_BETWEEN_SIFTINGS = 8


def deinterleave(in_: Tensor, n: int, fields: int) -> Outputs:
    return {"out": in_.view(n, fields).t().contiguous()}


def collatz(start: Tensor) -> Outputs:
    """No start of 32 bits climbs beyond 63."""
    x = start.long()
    steps = torch.zeros_like(x, dtype=torch.int32)
    place = torch.arange(len(x), device=x.device)
    while len(x) > 0:
        taken = torch.zeros_like(x, dtype=torch.int32)
        for _ in range(STEPS_BETWEEN_SIFTINGS):
            goes_on = x != 1
            taken += goes_on
            x = torch.where(goes_on, torch.where(x & 1 == 0, x >> 1, 3 * x + 1), x)
        steps[place] += taken
        left = (x != 1).nonzero()[:, 0]
        x, place = x[left], place[left]
    return {"steps": steps}


def nbody(bodies: Tensor, n: int, softening: float) -> Outputs:
    position, mass = bodies.view(n, 4).t()[:3].contiguous(), bodies.view(n, 4)[:, 3].contiguous()
    parts = []
    for targets in position.split(max(PAIRS_AT_ONCE // n, 1), dim=1):
        d = position[:, None, :] - targets[:, :, None]
        scale = torch.linalg.vector_norm(d, dim=0).square_().add_(softening**2).pow_(-1.5).mul_(mass)
        parts.append(d.mul_(scale).sum(2).t())
    return {"accel": torch.nn.functional.pad(torch.cat(parts), (0, 1)).contiguous()}
