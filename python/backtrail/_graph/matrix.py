"""Adjacency matrices. An entry is the weight of an edge, and 0 means that there is none."""

import math
import sys
from collections.abc import Sequence
from typing import Any

from .. import _native
from .._data import Table, is_number, is_sparse, scalar, shown
from .edges import Edge, Given


def _graph(entries: dict[tuple[int, int], Any], vertices: Sequence[Any], directed: bool | None) -> Given:
    """The graph of the entries that are edges. A matrix that is not symmetric has directions."""
    if directed is None and any(entries.get((to, start)) != entry for (start, to), entry in entries.items()):
        if len({start < to for start, to in entries if start != to}) == 1:
            raise ValueError(
                "only half of the matrix is filled in; give `directed=True` if its edges go one way, or else "
                "`directed=False`"
            )
        directed = True
    # Adding 0 makes a number of True.
    edges = [Edge(vertices[start], vertices[to], {"weight": entry + 0}) for (start, to), entry in entries.items()]
    return Given(edges, vertices, directed)


def from_rows(rows: list[list[Any]], vertices: Sequence[Any] | None, directed: bool | None) -> Given:
    """Read a square of numbers. In place of 0, it may have missing values or infinities where there is no edge."""
    if any(len(row) != len(rows) for row in rows):
        raise ValueError(f"a matrix must be square, so each of its {len(rows)} rows must have as many entries")
    if vertices is not None and len(set(map(str, vertices))) < len(vertices):
        raise ValueError("two columns of the matrix have the same label; rename one")
    entries, has_zeros, has_gaps = {}, False, False
    for start, row in enumerate(rows):
        for to, cell in enumerate(row):
            entry = scalar(cell)
            if entry is not None and not is_number(entry):
                raise ValueError(f"the matrix has {shown(entry)}, which is no number; put 0 where there is no edge")
            if entry is None or entry == math.inf:
                has_gaps |= start != to
            elif entry == 0:
                has_zeros |= start != to
            else:
                entries[start, to] = entry
    if has_zeros and has_gaps:
        raise ValueError(
            "the matrix has both zeros and missing or infinite entries, so it is unclear which are edges; put 0 "
            "wherever there is none, or pass a list of edges"
        )
    return _graph(entries, range(len(rows)) if vertices is None else vertices, directed)


def from_array(array: Any, directed: bool | None) -> Given:
    """Read a NumPy or a SciPy array of finite numbers, without a look at each of its zeros."""
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        raise ValueError(f"a matrix must be square, not of the shape {array.shape}")
    if array.shape[0] > _native.MAX_VERTICES:
        raise ValueError(f"a graph may have {_native.MAX_VERTICES} vertices")
    if (array.nnz if is_sparse(array) else sys.modules["numpy"].count_nonzero(array)) > _native.MAX_EDGES:
        raise ValueError(f"a graph may have {_native.MAX_EDGES} edges")
    if is_sparse(array):
        stored = array.tocoo(copy=True)
        stored.sum_duplicates()
        starts, ends, values = stored.row, stored.col, stored.data
    else:
        starts, ends = array.nonzero()
        values = sys.modules["numpy"].asarray(array)[starts, ends]
    if values.dtype.kind not in "biuf" or not sys.modules["numpy"].isfinite(values).all():
        raise ValueError("a sparse matrix must hold finite numbers; put 0 where there is no edge")
    places = zip(starts.tolist(), ends.tolist(), strict=True)
    entries = {place: entry for place, entry in zip(places, values.tolist(), strict=True) if entry}
    return _graph(entries, range(array.shape[0]), directed)


def labelled(table: Table) -> Table | None:
    """Return a frame whose rows have the labels of its columns, in its index or its first column, as a square."""
    rows, headings, index = table.rows, table.headings, table.labels
    if headings and len(headings) == len(rows) + 1:
        rows, headings, index = [row[1:] for row in rows], headings[1:], [row[0] for row in rows]
    if not headings or index is None or len(index) != len(headings):
        return None
    # A file's headings are read as text, and the same labels down its side as numbers.
    places = {str(heading): place for place, heading in enumerate(headings)}
    if len(places) < len(headings) or places.keys() != set(map(str, index)):
        return None
    order = [places[str(own)] for own in index]
    return Table([[row[place] for place in order] for row in rows], index, index)


def is_square(rows: list[list[Any]]) -> bool:
    """Whether the rows are a square of numbers, of which some may be missing."""
    return all(len(row) == len(rows) for row in rows) and all(
        cell is None or is_number(cell) for row in rows for cell in map(scalar, row)
    )


def has_empty_diagonal(rows: list[list[Any]]) -> bool:
    """Whether no vertex of a square is its own neighbour."""
    return all(scalar(row[place]) in (0, None, math.inf) for place, row in enumerate(rows))
