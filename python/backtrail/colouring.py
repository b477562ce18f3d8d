"""Graph colouring. A colouring maps each vertex to a colour from 0. Directions and weights cannot change one."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Unpack

from ._data import shown, whole
from ._graph import GraphLike, Layout, NumberedGraph, Options, split
from ._problem import Problem
from ._search import answer


class Bounds(NamedTuple):
    """What a search for the fewest colours had found when it was stopped."""

    at_least: int
    at_most: int
    colouring: dict[Any, int]


def _without_loops(graph: GraphLike, layout: Layout) -> NumberedGraph:
    numbered = NumberedGraph(graph, False, layout)
    for one, other, _ in numbered.edges:
        if one == other:
            raise ValueError(
                f"{shown(numbered.vertices[one])} is its own neighbour, so it has no colour; remove that edge"
            )
    return numbered


def _colouring(vertices: list[Any], colours: list[int]) -> dict[Any, int]:
    return dict(zip(vertices, colours, strict=True))


def _fewest(graph: GraphLike, options: Options) -> Bounds:
    layout, settings = split(options)
    numbered = _without_loops(graph, layout)
    (at_least, at_most, colours), stop = numbered.native.chromatic_number(settings)
    return answer(Bounds(at_least, at_most, _colouring(numbered.vertices, colours)), stop)


def problem(graph: GraphLike, k: int, **layout: Unpack[Layout]) -> Problem[dict[Any, int]]:
    """Pose the colouring of a graph with `k` colours."""
    return _without_loops(graph, layout).problem(_colouring, "colouring", whole("k", k))


def chromatic_number(graph: GraphLike, **options: Unpack[Options]) -> int:
    """Return the fewest colours that the graph needs. After a stop, `Stopped.found` is the `Bounds`."""
    return _fewest(graph, options).at_most


def solve(graph: GraphLike, k: int | None = None, **options: Unpack[Options]) -> dict[Any, int] | None:
    """Return a colouring with `k` colours, or None if there is none. Without `k`, it has the fewest."""
    if k is None:
        return _fewest(graph, options).colouring
    layout, settings = split(options)
    return problem(graph, k, **layout).first(**settings)


def count(graph: GraphLike, k: int, **options: Unpack[Options]) -> int:
    """Count the colourings with `k` colours."""
    layout, settings = split(options)
    return problem(graph, k, **layout).count(**settings)


def solutions(graph: GraphLike, k: int, **options: Unpack[Options]) -> Iterator[dict[Any, int]]:
    """Yield the colourings with `k` colours as they are found."""
    layout, settings = split(options)
    return problem(graph, k, **layout).solutions(**settings)
