"""Frames and two-dimensional arrays, whose rows are edges or make a matrix."""

from collections.abc import Hashable, Iterable
from typing import Any

from .._data import BOOKKEEPING, Table, in_order, is_number, is_whole, listed, scalar, shown
from . import headings, matrix
from .edges import Edge, Format, Given
from .weights import is_weight_name

EITHER = 'the rows could be edges or a matrix, and those differ; give `format="edges"` or `format="matrix"`'
_NAME_THE_ENDS = "name the two that hold the ends of an edge with `columns=(one, other)`"


def _named_ends(names: list[Any], columns: Iterable[Hashable]) -> tuple[int, int]:
    wanted = in_order("columns", columns)
    if len(wanted) != 2 or any(names.count(name) != 1 for name in wanted) or wanted[0] == wanted[1]:
        raise ValueError(f"columns must be two of {shown(names)}, not {shown(wanted)}")
    return names.index(wanted[0]), names.index(wanted[1])


def _is_bare(table: Table) -> bool:
    return table.headings is None or headings.are_made_up(table.headings)


def _starts_with_ends(table: Table, names: list[Any]) -> bool:
    """Whether no other columns than the first two could hold the ends."""
    if len(names) != 3:
        return len(names) == 2
    one, other, third = (set(map(type, column)) for column in zip(*table.rows, strict=True))
    if _is_bare(table) or is_weight_name(names[2]):
        return all(row[2] is None or is_number(scalar(row[2])) for row in table.rows)
    return one == other != third and third <= {int, float} and str(names[0]).lower() not in BOOKKEEPING


def _ends(table: Table, names: list[Any]) -> tuple[int, int]:
    pairs = headings.ends(names)
    if len(pairs) == 1:
        return pairs[0]
    if pairs or not _starts_with_ends(table, names):
        raise ValueError(f"an edge must be a pair of vertices, but the columns are {shown(names)}; {_NAME_THE_ENDS}")
    return 0, 1


def _vertex(end: Any) -> Any:
    """A column with fractions or gaps beside it holds even the numbers of vertices as floats."""
    return int(end) if isinstance(end, float) and is_whole(end) else end


def as_edges(table: Table, columns: Iterable[Hashable] | None, directed: bool | None) -> Given:
    """Read an edge from each row. A list at its second end holds the neighbours of its first."""
    if not table.rows:
        return Given([], (), directed)
    names = table.headings or list(range(len(table.rows[0])))
    one, other = _ends(table, names) if columns is None else _named_ends(names, columns)
    extras = [(place, name) for place, name in enumerate(names) if place not in (one, other)]
    if len(extras) == 1 and _is_bare(table) and columns is None:
        extras = [(2, "weight")]
    edges, vertices = [], []
    for row in table.rows:
        attributes, neighbours = {name: row[place] for place, name in extras}, [row[other]]
        if isinstance(row[other], list | set) or getattr(row[other], "ndim", 0) == 1:
            neighbours = listed("the neighbours", row[other])
            vertices.append(row[one])
        edges += [Edge(_vertex(row[one]), _vertex(neighbour), attributes) for neighbour in neighbours]
    return Given(edges, vertices, directed)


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
        ends = headings.ends(names)
        are_edges = any(map(is_weight_name, names)) or (ends and len(names) == 2)
        if are_edges or not matrix.has_empty_diagonal(table.rows):
            return False
        if ends:
            raise ValueError(EITHER)
    if len(table.rows) in (2, 3) and not is_small_matrix(table.rows):
        raise ValueError(EITHER)
    return True


def check_numbers(rows: list[list[Any]]) -> None:
    """Refuse rows of numbers that only look like edges."""
    if not rows or not all(is_number(cell) for row in rows for cell in row):
        return
    triples = {(vertex, cell) for vertex, row in enumerate(rows) if len(row) == 3 for cell in row if cell != vertex}
    if len(triples) == 3 * len(rows) and all((cell, vertex) in triples for vertex, cell in triples):
        raise ValueError(
            'the rows could be weighted edges, or the neighbours of each vertex; give `format="edges"` or '
            '`format="adjacency"`'
        )
    if len(rows) > 2 and all(len(row) == 3 and set(row) <= {0, 1} for row in rows):
        raise ValueError(
            'the rows are 0 and 1 as in a matrix, but make no square; if they are edges, give `format="edges"`'
        )


def _check_index(table: Table) -> None:
    """Refuse a frame of numbers whose rows have names, since those would be left out."""
    has_names = any(isinstance(own, str) for own in table.labels or ())
    if has_names and not headings.ends(table.headings or ()) and all(is_number(row[0]) for row in table.rows if row):
        raise ValueError(
            "the rows are not labelled as the columns are, so this is no adjacency matrix; give both the same "
            'labels, or if each row is an edge, give `format="edges"`'
        )


def read(table: Table, format: Format | None, columns: Iterable[Hashable] | None, directed: bool | None) -> Given:
    """Read a table in the `format` that is given, or else in the only one that it can have."""
    if format == "edges" or columns is not None:
        return as_edges(table, columns, directed)
    square, is_bare = matrix.labelled(table), _is_bare(table)
    if square is None and not (is_bare and matrix.is_square(table.rows)):
        _check_index(table)
    # pandas numbers the rows and the columns of every frame, so in a narrow one such labels say nothing.
    is_labelled = square is not None and (not is_bare or len(table.rows) > 3)
    if format == "matrix" or is_labelled or _is_matrix(table):
        rows, names, labels = square or table
        return matrix.from_rows(rows, labels if is_bare else names, directed)
    if is_bare:
        check_numbers(table.rows)
        if any(isinstance(end, float) and end % 1 > 0 for row in table.rows for end in row[:2]):
            raise ValueError(
                'the rows start with fractions, as points do; if those are vertices, give `format="edges"`'
            )
    return as_edges(table, None, directed)
