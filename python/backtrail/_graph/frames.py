"""Rows below headings, each of which has an edge, or a vertex and its neighbours."""

from collections.abc import Hashable, Iterable
from typing import Any

from .._data import Table, in_order, listed, shown
from .edges import Edge, Given, as_end
from .reader import are_headings, ends_of, read_table, spelled


def _is_list(cell: Any) -> bool:
    return isinstance(cell, list | set) or getattr(cell, "ndim", 0) == 1


def _check_spelling(edges: list[Edge]) -> None:
    """Refuse two vertices that a file would spell alike, as it would 1 and '1'."""
    seen: dict[str, Any] = {}
    for end in dict.fromkeys(end for edge in edges for end in edge[:2] if isinstance(end, str | int | float)):
        if (first := seen.setdefault(spelled(end), end)) != end:
            raise ValueError(
                f"{shown(first)} and {shown(end)} would be two vertices; give the ends one type and spelling"
            )


def _clear_ends(ends: list[int], names: list[Any], row: list[Any]) -> list[int]:
    """Numbers such as `score1` and `score2` are no sure ends beside two columns of names."""
    has_rivals = len(ends) == 2 and not isinstance(row[ends[0]], str) and sum(isinstance(own, str) for own in row) > 1
    if len(ends) != 2 or (has_rivals and not are_headings([names[end] for end in ends])):
        raise ValueError(
            f"it is not clear which of the columns {shown(names)} are vertices; give `columns=(one, other)`"
        )
    return ends


def _named_ends(names: list[Any], columns: Iterable[Hashable]) -> list[int]:
    wanted = in_order("columns", columns)
    if len(wanted) != 2 or any(names.count(name) != 1 for name in wanted) or wanted[0] == wanted[1]:
        raise ValueError(f"columns must be two of {shown(names)}, not {shown(wanted)}")
    return list(map(names.index, wanted))


def read(table: Table, columns: Iterable[Hashable] | None, directed: bool | None) -> Given:
    """Read the rows. The reader of files finds their ends if no `columns` are given, and any lists that are text."""
    if not table.rows:
        return Given([], (), directed)
    rows, names = table.rows, table.headings or list(range(len(table.rows[0])))
    if (index := table.named_index) is not None:
        names = [*index.names, *names]
        rows = [[*own, *row] for own, row in zip(index.to_frame().itertuples(index=False), rows, strict=True)]
    ends = None if columns is None else _named_ends(names, columns)
    # A list's first member shows the reader which column it belongs to.
    texts = [[spelled(next(iter(cell), None) if _is_list(cell) else cell) for cell in row] for row in rows]
    reading = read_table(names, texts, ends)
    one, other = ends or _clear_ends(ends_of(reading, names), names, rows[0])

    # What the reader found beyond a name in each row comes from lists such as "b, c".
    known = reading.neighbours()
    further = {head: dict.fromkeys(own) for head, own in known.items()}
    for text in texts:
        further.get(text[one], {}).pop(text[other], None)
    has_lists = any(further.values()) or any(_is_list(row[other]) for row in rows)
    heads = {text[one]: as_end(row[one]) for text, row in zip(texts, rows, strict=True)}
    if all(type(head) is int for head in heads.values()):
        heads |= {name: int(name) for name in known if name.isdecimal()}

    edges = []
    for text, row in zip(texts, rows, strict=True):
        cell, neighbours = row[other], [heads.get(name, name) for name in further.pop(text[one], ())]
        if _is_list(cell):
            neighbours += listed("the neighbours", cell)
        elif text[other] in known or not (text[other] or has_lists):
            neighbours.append(heads.get(text[other], cell) if has_lists and isinstance(cell, str) else cell)
        # One number cannot be the weight of several edges.
        cells = row if len(neighbours) < 2 else ["a list"] * len(row)
        attributes = {name: cells[place] for place, name in enumerate(names) if place not in (one, other)}
        edges += [Edge(as_end(row[one]), as_end(neighbour), attributes) for neighbour in neighbours]
    if any(further.values()):
        raise ValueError("a vertex is spelt in two ways, such as '2' and '2.0'; give the ends one type and spelling")
    _check_spelling(edges)
    has_gaps = has_lists or len(edges) < len(rows)
    return Given(edges, [as_end(row[one]) for row in rows if has_gaps and spelled(row[one]) in known], directed)
