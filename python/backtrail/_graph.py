"""Graphs as edge lists or from networkx, with their vertices numbered for the native half."""

import math
from collections.abc import Hashable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from numbers import Integral, Real
from typing import Any, TypeAlias

from . import _native
from ._search import listed

GraphLike: TypeAlias = Iterable[Any]
"""A networkx graph, a list of edges, or a dict of each vertex's neighbours. An edge is a pair, perhaps with a weight."""


def _keys(neighbours: Iterable[Any]) -> Iterable[Any]:
    return list(neighbours) if isinstance(neighbours, Mapping) else neighbours


class NumberedGraph:
    def __init__(self, graph: GraphLike, directed: bool | None) -> None:
        source: Any = graph
        vertices: Iterable[Hashable] = ()
        if hasattr(source, "is_directed") and hasattr(source, "edges"):
            vertices, edges = source.nodes, list(source.edges())
            if directed and not source.is_directed():
                raise ValueError("the graph has no directions to follow; make it a DiGraph")
            directed = source.is_directed() if directed is None else directed
        elif isinstance(source, Mapping) and not isinstance(source, AbstractSet):
            vertices, edges = (
                source,
                [(one, other) for one in source for other in listed("the neighbours", _keys(source[one]))],
            )
        else:
            edges = listed("the graph", source.itertuples(index=False) if hasattr(source, "itertuples") else source)
        self.numbers = {vertex: number for number, vertex in enumerate(vertices)}
        self.edges = [self._add(listed("an edge", edge)) for edge in edges]
        self.vertices = list(self.numbers)
        self.native = _native.Graph(len(self.vertices), self.edges, bool(directed))

    def _add(self, edge: list[Any]) -> tuple[int, int]:
        # Three whole numbers may as well be a row of a matrix, or a vertex's neighbours.
        has_weight = (
            len(edge) == 3
            and isinstance(edge[2], Real | Mapping)
            and not all(isinstance(part, Integral) for part in edge)
        )
        if not (len(edge) == 2 or has_weight) or any(isinstance(end, float) and math.isnan(end) for end in edge[:2]):
            raise ValueError(f"an edge must be a pair of vertices, not {edge!r}; leave out any weights")
        try:
            one, other = (self.numbers.setdefault(end, len(self.numbers)) for end in edge[:2])
        except TypeError:
            raise ValueError(f"vertices must be hashable, unlike those of {edge!r}") from None
        return one, other

    def number(self, vertex: Hashable) -> int:
        if not isinstance(vertex, Hashable) or vertex not in self.numbers:
            raise ValueError(f"the graph has no vertex {vertex!r}")
        return self.numbers[vertex]

    def route(self, numbers: list[int]) -> list[Any]:
        return [self.vertices[number] for number in numbers]

    def colouring(self, colours: list[int]) -> dict[Any, int]:
        return dict(zip(self.vertices, colours, strict=True))
