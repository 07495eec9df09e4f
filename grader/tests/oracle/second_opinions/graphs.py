"""The graphs are NetworkX's."""

from itertools import pairwise
from typing import Any

import networkx as nx  # type: ignore[import-untyped, unused-ignore]
from torch import Tensor

LIBRARY = f"NetworkX {nx.__version__}"


def bfs(edge_start: Tensor, target: Tensor, vertices: int, source: int) -> dict[str, Any]:
    lists = {v: target[first:stop].tolist() for v, (first, stop) in enumerate(pairwise(edge_start.tolist()))}
    lengths = nx.single_source_shortest_path_length(nx.DiGraph(lists), source)
    return {"level": [lengths.get(v, -1) for v in range(vertices)]}


def components(from_: Tensor, to: Tensor, vertices: int) -> dict[str, Any]:
    graph = nx.empty_graph(vertices)
    graph.add_edges_from(zip(from_.tolist(), to.tolist(), strict=True))
    label: dict[int, int] = {}
    for component in nx.connected_components(graph):
        label |= dict.fromkeys(component, min(component))
    return {"label": [label[v] for v in range(vertices)]}
