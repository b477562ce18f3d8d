"""Telling which form a graph has, and reading those that are no tables."""

import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Any, get_args

from .._data import (
    Table,
    bounded,
    in_order,
    is_from,
    is_number,
    is_sparse,
    items_of,
    listed,
    scalar,
    shown,
    table_or_items,
)
from . import frames, matrix, tables
from .edges import Edge, Format, Given, as_attributes, as_edge
from .reader import are_headings


def _is_view(graph: Any) -> bool:
    return type(graph).__module__ == "networkx.classes.reportviews"


def is_networkx(graph: Any) -> bool:
    """Whether it is a networkx graph of any class, or a view of one."""
    return _is_view(graph) or (hasattr(type(graph), "is_directed") and hasattr(type(graph), "edges"))


def _from_networkx(graph: Any, directed: bool | None) -> Given:
    if directed and not graph.is_directed():
        raise ValueError("the graph has no directions to follow; make it a DiGraph")
    edges = [Edge(*edge) for edge in graph.edges(data=True)]
    return Given(edges, list(graph.nodes), graph.is_directed() if directed is None else directed)


def _parallel(extra: Any) -> list[Mapping[Any, Any]]:
    """The attributes of each edge to one neighbour. A multigraph has a dict of them, by their keys."""
    if isinstance(extra, Mapping) and extra and all(isinstance(own, Mapping) for own in extra.values()):
        return list(extra.values())
    return [as_attributes(extra)]


def _from_neighbours(graph: Mapping[Any, Any], directed: bool | None) -> Given:
    lists = (own if isinstance(own, Mapping) else listed("the neighbours", own) for own in graph.values())
    edges = []
    for one, neighbours in zip(graph, bounded("the graph", lists), strict=True):
        if isinstance(neighbours, Mapping):
            edges += [Edge(one, other, own) for other, extra in neighbours.items() for own in _parallel(extra)]
        else:
            edges += [Edge(one, other, {}) for other in neighbours]
    return Given(edges, list(graph), directed, lists_both_ways=True)


def _check_neighbours(graph: Mapping[Any, Any], given: Given) -> None:
    """Refuse the dicts that only look like the neighbours of each vertex."""
    keys = dict.fromkeys(key for key in given.vertices if isinstance(key, str))
    is_even = len(set(Counter(edge.one for edge in given.edges).values())) == 1
    if not any(isinstance(edge.other, str) and edge.other in keys for edge in given.edges) and (
        (is_even and are_headings(list(keys)))
        or (keys.keys() & {"nodes", "vertices"} and keys.keys() & {"edges", "links"})
    ):
        raise ValueError(
            f"the keys {shown(list(keys))} look like headings; pass a frame or a list of the edges, or if they are "
            'vertices, give `format="adjacency"`'
        )
    entries = (scalar(entry) for own in graph.values() if isinstance(own, Mapping) for entry in own.values())
    if any(is_number(entry) and entry == 0 for entry in entries):
        raise ValueError(
            "a neighbour has 0, which could be its weight, or mean no edge as in a matrix; pass the matrix as a frame, "
            'or if each entry is an edge, give `format="adjacency"`'
        )
    pairs = [edge.other for edge in given.edges if isinstance(edge.other, tuple) and len(edge.other) == 2]
    if pairs and len(pairs) == len(given.edges) and not any(isinstance(key, tuple) for key in given.vertices):
        raise ValueError(
            f"the neighbour {shown(pairs[0])} looks like a vertex and a weight; pass a dict of dicts, as in "
            '`{"a": {"b": 3}}`, or if it is a vertex, give `format="adjacency"`'
        )


def _from_dict(graph: Mapping[Any, Any], format: Format | None, directed: bool | None) -> Given:
    # networkx's views of edges are both sets and dicts.
    has_weights = all(isinstance(key, tuple) and is_number(scalar(value)) for key, value in graph.items())
    if isinstance(graph, AbstractSet) or has_weights:
        rows = ([*key[:2], extra] if _is_view(graph) else [*key, extra] for key, extra in graph.items())
        return Given(list(map(as_edge, rows)), (), directed)
    if format not in (None, "adjacency"):
        raise ValueError(f"a dict holds the neighbours of each vertex, so its format cannot be {format!r}")
    given = _from_neighbours(graph, directed)
    if format is None:
        _check_neighbours(graph, given)
    return given


def _records(items: list[Any]) -> Table | None:
    """The frame that a list of dicts or of named tuples makes."""
    if items and all(isinstance(item, tuple) and hasattr(item, "_asdict") for item in items):
        items = [item._asdict() for item in items]
    if not items or not all(isinstance(item, Mapping) for item in items):
        return None
    names = list(dict.fromkeys(name for item in items for name in item))
    return Table([[item.get(name) for name in names] for item in items], names)


def _from_list(
    items: list[Any], format: Format | None, columns: Iterable[Hashable] | None, directed: bool | None
) -> Given:
    if (table := _records(items)) is not None:
        return tables.read(table, format, columns, directed)
    parts = in_order if directed else listed
    rows = bounded("the graph", (parts("an edge", item) for item in items))
    if columns is not None:
        if len(set(map(len, rows))) > 1:
            raise ValueError("rows that have columns must all be of one length")
        return frames.read(Table(rows), columns, directed)
    is_square = format is None and len(rows) > 2 and matrix.is_square(rows)
    if format == "matrix" or (is_square and len(rows) > 3 and matrix.has_empty_diagonal(rows)):
        return matrix.from_rows(rows, None, directed)
    if is_square and len(rows) == 3 and (matrix.has_empty_diagonal(rows) or tables.is_small_matrix(rows)):
        raise ValueError(f"an edge must be a pair of vertices, perhaps with a weight: {tables.EITHER}")
    return tables.bare_edges(rows, format, directed)


def _is_plain_matrix(graph: Any) -> bool:
    """Whether it is a square array of finite numbers that is too wide to list edges."""
    if not is_from(graph, "numpy", "ndarray") or is_from(graph, "numpy.ma", "MaskedArray"):
        return False
    # A view that repeats one row may be far larger than the memory, and is left to the limits on tables.
    is_square = graph.ndim == 2 and graph.shape[0] == graph.shape[1] > 3 and all(graph.strides)
    return is_square and graph.dtype.kind in "biuf" and bool(sys.modules["numpy"].isfinite(graph).all())


def read(graph: Any, format: Format | None, columns: Iterable[Hashable] | None, directed: bool | None) -> Given:
    """Return the vertices and the edges of a graph in any form."""
    if format is not None and str(format) not in get_args(Format):
        raise ValueError(f'format cannot be {shown(format)}; choose "edges", "matrix" or "adjacency"')
    if columns is not None and (format not in (None, "edges") or isinstance(graph, Mapping)):
        raise ValueError("columns is for rows that are edges; drop it")
    if is_networkx(graph) and not _is_view(graph):
        if format is not None or columns is not None:
            raise ValueError("a networkx graph can be read in only one way; drop format and columns")
        return _from_networkx(graph, directed)
    if _is_view(graph) and "Edge" not in type(graph).__name__:
        raise ValueError(f"a {type(graph).__name__} has no edges; pass the graph itself")
    if _is_view(graph) and directed is None:
        directed = type(graph).__name__.startswith(("Out", "In"))
    if isinstance(graph, Mapping):
        return _from_dict(graph, format, directed)
    if format == "adjacency":
        lists = graph.to_dict() if is_from(graph, "pandas", "Series") else dict(enumerate(items_of("the graph", graph)))
        return _from_neighbours(lists, directed)
    if format != "edges" and columns is None and (is_sparse(graph) or _is_plain_matrix(graph)):
        return matrix.from_array(graph, directed)
    if is_from(graph, "pandas", "Series") and format is None and any(isinstance(own, str) for own in graph.index):
        raise ValueError('the rows have names, which could be vertices; give `format="adjacency"` or `format="edges"`')
    source = table_or_items("the graph", graph)
    if isinstance(source, Table):
        return tables.read(source, format, columns, directed)
    return _from_list(source, format, columns, directed)
