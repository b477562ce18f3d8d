"""Paths that visit no vertex twice, as lists of vertices. Weights are ignored.

A networkx graph knows whether it is directed. The edges of a list or a dict go both ways, unless `directed` is true.
"""

from collections.abc import Hashable, Iterator
from typing import Any, Unpack

from ._graph import GraphLike, NumberedGraph
from ._problem import Problem
from ._search import Settings, answer


def problem(graph: GraphLike, start: Hashable, end: Hashable, *, directed: bool | None = None) -> Problem[list[Any]]:
    """Pose the paths from `start` to `end`."""
    numbered = NumberedGraph(graph, directed)
    native = numbered.native.paths(numbered.number(start), numbered.number(end))
    return Problem(native, numbered.route, len(numbered.vertices))


def hamiltonian(
    graph: GraphLike, start: Hashable = None, end: Hashable = None, *, cycle: bool = False, directed: bool | None = None
) -> Problem[list[Any]]:
    """Pose the paths that visit every vertex, or with `cycle`, those that then return to their start."""
    if cycle and (start is not None or end is not None):
        raise ValueError("a cycle has no start or end of its own; drop those")
    numbered = NumberedGraph(graph, directed)
    first, last = (None if vertex is None else numbered.number(vertex) for vertex in (start, end))
    return Problem(numbered.native.tours(first, last, bool(cycle)), numbered.route, len(numbered.vertices))


def _extreme(
    numbered: NumberedGraph, start: Hashable, end: Hashable, is_longest: bool, settings: Settings
) -> list[Any] | None:
    route, stop = numbered.native.extreme_path(numbered.number(start), numbered.number(end), is_longest, settings)
    return answer(None if route is None else numbered.route(route), stop)


def shortest(
    graph: GraphLike, start: Hashable, end: Hashable, *, directed: bool | None = None, **settings: Unpack[Settings]
) -> list[Any] | None:
    """Return a path with the fewest edges, or None if there is no path."""
    return _extreme(NumberedGraph(graph, directed), start, end, False, settings)


def longest(
    graph: GraphLike, start: Hashable, end: Hashable, *, directed: bool | None = None, **settings: Unpack[Settings]
) -> list[Any] | None:
    """Return a path with the most edges, or None. After a stop, `Stopped.found` is the longest so far."""
    return _extreme(NumberedGraph(graph, directed), start, end, True, settings)


def count(
    graph: GraphLike, start: Hashable, end: Hashable, *, directed: bool | None = None, **settings: Unpack[Settings]
) -> int:
    """Count the paths from `start` to `end`."""
    return problem(graph, start, end, directed=directed).count(**settings)


def solutions(
    graph: GraphLike, start: Hashable, end: Hashable, *, directed: bool | None = None, **settings: Unpack[Settings]
) -> Iterator[list[Any]]:
    """Yield the paths from `start` to `end` as they are found."""
    return problem(graph, start, end, directed=directed).solutions(**settings)
