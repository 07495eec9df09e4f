"""Graphs."""

import math

import torch
from problem import Workload

from workloads import DEVICE, uniform, workload
from workloads.sparse import indices, regular_rows, row_starts

GRID_WIDTH = 512


@workload
def bfs(vertices: int, mean: int, grid: bool = False, power_law: bool = False) -> Workload:
    edges, side, source = vertices * mean, math.isqrt(vertices), 0
    if grid:
        edge_start, target = regular_rows(vertices, [-side, -1, 1, side])
    else:
        edge_start, target = row_starts(vertices, mean, power_law), indices(vertices, edges)
        source = int(edge_start.diff().nonzero()[0])
        target[0] = edge_start.diff().argmax()  # The source's first edge leads to the greatest hub.
    arguments = {"edge_start": edge_start, "target": target, "edges": edges, "source": source}
    return Workload(arguments, edges, 0, compiles=False)


@workload
def components(vertices: int, edges: int, grid: bool = False) -> Workload:
    a, b = indices(vertices, edges), indices(vertices, edges)
    if grid:
        a = (torch.arange(edges, device=DEVICE) * vertices // edges + indices(8, edges)) % vertices
        b = (a + torch.where(uniform(edges) < 0.5, 1, GRID_WIDTH)) % vertices
    swapped = uniform(edges) < 0.5
    arguments = {"from_": torch.where(swapped, b, a).int(), "to": torch.where(swapped, a, b).int()}
    return Workload(arguments, edges, 0, compiles=False)
