"""Graphs."""

import torch
from torch import Tensor

from formulas import Outputs


def bfs(edge_start: Tensor, target: Tensor, vertices: int, edges: int, source: int) -> Outputs:
    origin = torch.repeat_interleave(edge_start.diff(), output_size=edges)
    level = target.new_full((vertices,), -1)
    level[source] = depth = 0
    while (frontier := level == depth).any():
        depth += 1
        reached = torch.zeros_like(frontier).index_fill_(0, target[frontier[origin]].long(), True)
        level.masked_fill_(reached & (level < 0), depth)
    return {"level": level}


def components(from_: Tensor, to: Tensor, vertices: int) -> Outputs:
    """Each round hangs every root under its least neighbour, and then flattens the trees."""
    label = torch.arange(vertices, device=to.device)
    while not torch.equal(a := label[from_], b := label[to]):
        apart = a != b
        from_, to = a[apart], b[apart]
        label.scatter_reduce_(0, torch.maximum(from_, to), torch.minimum(from_, to), "amin")
        while not torch.equal(label, above := label[label]):
            label = above
    return {"label": label.int()}
