"""Graph colouring. A colouring maps each vertex to a colour from 0. Directions and weights are ignored."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Unpack

from ._graph import GraphLike, NumberedGraph
from ._problem import Problem
from ._search import Settings, answer, whole


class Bounds(NamedTuple):
    """What a search for the fewest colours had found when it was stopped."""

    at_least: int
    at_most: int
    colouring: dict[Any, int]


def _without_loops(graph: GraphLike) -> NumberedGraph:
    numbered = NumberedGraph(graph, directed=False)
    for one, other in numbered.edges:
        if one == other:
            raise ValueError(f"{numbered.vertices[one]!r} is its own neighbour, so it has no colour; remove that edge")
    return numbered


def _fewest(graph: GraphLike, settings: Settings) -> Bounds:
    numbered = _without_loops(graph)
    (at_least, at_most, colours), stop = numbered.native.chromatic_number(settings)
    return answer(Bounds(at_least, at_most, numbered.colouring(colours)), stop)


def problem(graph: GraphLike, k: int) -> Problem[dict[Any, int]]:
    """Pose the colouring of a networkx graph, or of a list of edges, with `k` colours."""
    numbered = _without_loops(graph)
    return Problem(numbered.native.colouring(whole("k", k)), numbered.colouring, len(numbered.vertices))


def chromatic_number(graph: GraphLike, **settings: Unpack[Settings]) -> int:
    """Return the fewest colours that the graph needs. After a stop, `Stopped.found` is the `Bounds`."""
    return _fewest(graph, settings).at_most


def solve(graph: GraphLike, k: int | None = None, **settings: Unpack[Settings]) -> dict[Any, int] | None:
    """Return a colouring with `k` colours, or None if there is none. Without `k`, it has the fewest."""
    return _fewest(graph, settings).colouring if k is None else problem(graph, k).first(**settings)


def count(graph: GraphLike, k: int, **settings: Unpack[Settings]) -> int:
    """Count the colourings with `k` colours."""
    return problem(graph, k).count(**settings)


def solutions(graph: GraphLike, k: int, **settings: Unpack[Settings]) -> Iterator[dict[Any, int]]:
    """Yield the colourings with `k` colours as they are found."""
    return problem(graph, k).solutions(**settings)
