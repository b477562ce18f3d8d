"""Frames and two-dimensional arrays, whose rows are edges or make a matrix."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

from .._data import Table, is_number, is_whole, scalar, shown
from . import frames, matrix
from .edges import Format, Given, as_edge, as_end
from .reader import are_headings

EITHER = 'the rows could be edges or a matrix, and those differ; give `format="edges"` or `format="matrix"`'


def _is_bare(table: Table) -> bool:
    """Whether the columns have no headings, or a library has only numbered them, as in `0`, `column_0` and `f0`."""
    return all(re.fullmatch(rf"(column_|f)?{place}", str(own)) for place, own in enumerate(table.headings or ()))


def is_small_matrix(rows: list[list[Any]]) -> bool:
    """Whether a square of 2 or 3 numbers a side is much likelier to be a matrix than a list of edges."""
    cells = [[scalar(cell) for cell in row] for row in rows]
    pairs = [(row[0], row[1]) for row in cells]
    if any(isinstance(cell, bool) for row in cells for cell in row):
        return True
    are_bits = all(cell in (0, 1) for row in cells for cell in row)
    if not matrix.has_empty_diagonal(cells):
        return are_bits and len(cells) == 3
    is_symmetric = list(map(list, zip(*cells, strict=True))) == cells
    if is_symmetric and (are_bits or all(isinstance(cell, float) for row in cells for cell in row)):
        return True
    # No one lists an edge twice, or from a vertex to itself, or calls a vertex 0.5.
    return len(set(pairs)) < len(pairs) or any(
        one == other or not (is_whole(one) and is_whole(other)) for one, other in pairs
    )


def _is_matrix(table: Table) -> bool:
    """Whether a table whose rows are not labelled as its columns is a matrix."""
    if not table.rows or not matrix.is_square(table.rows):
        return False
    if not _is_bare(table):
        names = table.headings or []
        if not matrix.has_empty_diagonal(table.rows) or (len(names) == 2 and are_headings(names)):
            return False
        if are_headings(names):
            raise ValueError(EITHER)
    if len(table.rows) in (2, 3) and not is_small_matrix(table.rows):
        raise ValueError(EITHER)
    return True


def _may_have_keys(rows: list[list[Any]]) -> bool:
    """Whether each row's third cell is 0, or counts the edges between its ends from 0, as networkx's keys do."""
    if not rows or not all(len(row) == 3 and is_whole(scalar(row[2])) for row in rows):
        return False
    keys = Counter(scalar(row[2]) for row in rows)
    parallel = Counter((as_end(one), as_end(other)) for one, other, _ in rows)
    return set(keys) == {0} or keys == Counter(key for count in parallel.values() for key in range(count))


def _check_bare(rows: list[list[Any]]) -> None:
    """Refuse rows with no headings that only look like edges."""
    if len(rows) > 1 and all(isinstance(cell, str) for cell in rows[0]) and len(rows[0]) == len(rows[1]):
        comes_again = any(isinstance(cell, str) and cell in rows[0] for row in rows[1:] for cell in row)
        if not comes_again and are_headings(rows[0], rows[1]):
            raise ValueError(
                f'{shown(rows[0])} looks like a header; drop it, or if it is an edge, give `format="edges"`'
            )
    if not rows or not all(is_number(cell) for row in rows for cell in row):
        return
    arcs = {(vertex, cell) for vertex, row in enumerate(rows) for cell in row if cell != vertex}
    are_lists = len(arcs) == sum(map(len, rows)) and all((cell, vertex) in arcs for vertex, cell in arcs)
    if are_lists and set(map(frozenset, arcs)) != set(map(frozenset, rows)):
        raise ValueError(
            'the rows could be edges, or the neighbours of each vertex; give `format="edges"` or `format="adjacency"`'
        )
    if len(rows) > 2 and all(len(row) == 3 and set(row) <= {0, 1} for row in rows):
        raise ValueError(
            'the rows are 0 and 1 as in a matrix, but make no square; if they are edges, give `format="edges"`'
        )


def bare_edges(rows: list[list[Any]], format: Format | None, directed: bool | None) -> Given:
    """Read an edge from each of the rows, which have no headings."""
    if format is None:
        _check_bare(rows)
    return Given(list(map(as_edge, rows)), (), directed, may_have_keys=format is None and _may_have_keys(rows))


def _check_index(table: Table) -> None:
    """Refuse a frame of numbers whose rows have names, since those would be left out."""
    has_names = any(isinstance(own, str) for own in table.labels or ())
    if has_names and all(is_number(row[0]) for row in table.rows if row) and not are_headings(table.headings or ()):
        raise ValueError(
            "the rows are not labelled as the columns are, so this is no adjacency matrix; give both the same "
            'labels, or if each row is an edge, give `format="edges"`'
        )


def read(table: Table, format: Format | None, columns: Iterable[Hashable] | None, directed: bool | None) -> Given:
    """Read a table in the `format` that is given, or else in the only one that it can have."""
    is_bare = _is_bare(table)
    if format != "edges" and columns is None:
        square = matrix.labelled(table)
        if square is None and not (is_bare and matrix.is_square(table.rows)):
            _check_index(table)
        # pandas numbers the rows and the columns of every frame, so in a narrow one such labels say nothing.
        is_labelled = square is not None and (not is_bare or len(table.rows) > 3)
        if format == "matrix" or is_labelled or _is_matrix(table):
            rows, names, labels, _ = square or table
            return matrix.from_rows(rows, labels if is_bare else names, directed)
    if columns is not None or not is_bare or table.named_index is not None:
        return frames.read(table, columns, directed)
    if format is None and any(isinstance(end, float) and end % 1 > 0 for row in table.rows for end in row[:2]):
        raise ValueError('the rows start with fractions, as points do; if those are vertices, give `format="edges"`')
    return bare_edges([[*map(as_end, row[:2]), *row[2:]] for row in table.rows], format, directed)
