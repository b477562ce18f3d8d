"""Paths that visit no vertex twice, as lists of vertices.

A networkx graph knows whether it is directed, and a matrix is if it is not symmetric. The edges of a list, a frame or a
dict go both ways, unless `directed` is true or a column such as `oneway` says otherwise.
Only `shortest` and `longest` depend on weights.
"""

from collections.abc import Hashable, Iterator
from typing import Any, Unpack

from ._graph import GraphLike, Layout, NumberedGraph, Options, split
from ._problem import Problem
from ._search import answer


def _route(vertices: list[Any], numbers: list[int]) -> list[Any]:
    return [vertices[number] for number in numbers]


def problem(
    graph: GraphLike, start: Hashable, end: Hashable, *, directed: bool | None = None, **layout: Unpack[Layout]
) -> Problem[list[Any]]:
    """Pose the paths from `start` to `end`."""
    numbered = NumberedGraph(graph, directed, layout)
    return numbered.problem(_route, "paths", numbered.number(start), numbered.number(end))


def hamiltonian(
    graph: GraphLike,
    start: Hashable = None,
    end: Hashable = None,
    *,
    cycle: bool = False,
    directed: bool | None = None,
    **layout: Unpack[Layout],
) -> Problem[list[Any]]:
    """Pose the paths that visit every vertex, or with `cycle`, those that then return to their start."""
    if cycle and (start is not None or end is not None):
        raise ValueError("a cycle has no start or end of its own; drop those")
    numbered = NumberedGraph(graph, directed, layout)
    first, last = (None if vertex is None else numbered.number(vertex) for vertex in (start, end))
    return numbered.problem(_route, "tours", first, last, bool(cycle))


def _extreme(
    graph: GraphLike,
    ends: tuple[Hashable, Hashable],
    is_longest: bool,
    directed: bool | None,
    weight: Hashable,
    options: Options,
) -> list[Any] | None:
    layout, settings = split(options)
    numbered = NumberedGraph(graph, directed, layout, needs_weights=True, weight=weight)
    start, end = map(numbered.number, ends)
    route, stop = numbered.native.extreme_path(start, end, is_longest, settings)
    return answer(None if route is None else _route(numbered.vertices, route), stop)


def shortest(
    graph: GraphLike,
    start: Hashable,
    end: Hashable,
    *,
    directed: bool | None = None,
    weight: Hashable = None,
    **options: Unpack[Options],
) -> list[Any] | None:
    """Return a path with the least weight, or without weights the fewest edges. It is None if there is no path.

    `weight` names the attribute or the column of the weights. `ignore` names those that are none, and
    `ignore="weights"` counts steps. Of parallel edges, the lightest is taken.
    """
    return _extreme(graph, (start, end), False, directed, weight, options)


def longest(
    graph: GraphLike,
    start: Hashable,
    end: Hashable,
    *,
    directed: bool | None = None,
    weight: Hashable = None,
    **options: Unpack[Options],
) -> list[Any] | None:
    """As `shortest`, for the greatest weight or the most edges. After a stop, `Stopped.found` is the longest so far."""
    return _extreme(graph, (start, end), True, directed, weight, options)


def count(
    graph: GraphLike, start: Hashable, end: Hashable, *, directed: bool | None = None, **options: Unpack[Options]
) -> int:
    """Count the paths from `start` to `end`. A path is its vertices, so parallel edges count once."""
    layout, settings = split(options)
    return problem(graph, start, end, directed=directed, **layout).count(**settings)


def solutions(
    graph: GraphLike, start: Hashable, end: Hashable, *, directed: bool | None = None, **options: Unpack[Options]
) -> Iterator[list[Any]]:
    """Yield the paths from `start` to `end` as they are found."""
    layout, settings = split(options)
    return problem(graph, start, end, directed=directed, **layout).solutions(**settings)
