"""What every form of a graph is read into."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from .._data import scalar

Format: TypeAlias = Literal["edges", "matrix", "adjacency"]


class Edge(NamedTuple):
    """An edge as it was given."""

    one: Any
    other: Any
    attributes: Mapping[Any, Any]
    """All else that came with it. A bare number is called "weight"."""


class Given(NamedTuple):
    """A graph as it was given."""

    edges: list[Edge]
    vertices: Sequence[Any] = ()
    """Those that are listed apart from the edges."""
    is_directed: bool | None = None
    """None if neither the graph nor the caller says."""
    lists_both_ways: bool = False
    """Whether an edge from each of its ends is one edge listed twice, as in a dict, rather than two parallel ones."""


def as_attributes(extra: Any) -> Mapping[Any, Any]:
    """Return the attributes of an edge that has a dict of them, a weight, or None."""
    if isinstance(extra, Mapping):
        return extra
    return {} if scalar(extra) is None else {"weight": extra}
