"""What every form of a graph is read into."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from .._data import is_number, is_whole, label, scalar, shown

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
    may_have_keys: bool = False
    """Whether what looks like weights could be the keys of a multigraph."""


def as_attributes(extra: Any) -> Mapping[Any, Any]:
    """Return the attributes of an edge that has a dict of them, a weight, or None."""
    if isinstance(extra, Mapping):
        return extra
    return {} if scalar(extra) is None or scalar(extra) is True else {"weight": extra}


def as_edge(parts: list[Any]) -> Edge:
    """Read a pair of ends, and the weight or the attributes after them."""
    if len(parts) == 2:
        return Edge(parts[0], parts[1], {})
    # A multigraph's edge may have its key before its attributes.
    has_attributes = len(parts) in (3, 4) and isinstance(parts[-1], Mapping)
    if has_attributes or (len(parts) == 3 and (scalar(parts[2]) is None or is_number(scalar(parts[2])))):
        return Edge(parts[0], parts[1], as_attributes(parts[-1]))
    raise ValueError(
        f"an edge must be a pair of vertices, perhaps with a weight, not {shown(parts)}; name the places of its ends "
        'with `columns=(0, 1)`, or give `format="adjacency"` or `format="matrix"`'
    )


def as_end(cell: Any) -> Any:
    """Return the vertex in a table's cell. Beside fractions or gaps, even the numbers of vertices are floats."""
    if isinstance(cell, str) and not cell.strip():
        raise ValueError(f"the end of an edge is missing: it is {cell!r}; fill it in, or drop its row")
    return label("the end of an edge", int(cell) if isinstance(cell, float) and is_whole(cell) else cell)
