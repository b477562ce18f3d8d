"""Exact cover. An option lists items, and a solution lists the indices of options that hold each item exactly once."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Literal, TypeAlias, Unpack

from . import _native
from ._data import (
    BOOKKEEPING,
    Table,
    bounded,
    is_number,
    is_sparse,
    is_whole,
    label,
    listed,
    scalar,
    shown,
    table_or_items,
    unpadded,
)
from ._problem import Problem
from ._search import Settings

Options: TypeAlias = Iterable[Any]
"""Lists of items, a table with an option in each row, or a matrix of 0 and 1 with a column for each item."""
Format: TypeAlias = Literal["options", "matrix"]

_Option: TypeAlias = list[tuple[Hashable, Hashable]]
"""Each item with its colour, or with None."""


def _option(option: Any) -> _Option:
    if not isinstance(option, Mapping):
        return [(label("an item", item), None) for item in listed("an option", option)]
    return [
        (label("an item", item), None if scalar(colour) is None else label("a colour", colour))
        for item, colour in option.items()
    ]


def _items_in(headings: list[Any], rows: list[list[Any]]) -> int:
    """Ask the reader of cover files how many columns are items. The first may number the rows, and none may be costs."""
    is_plain = [str(own).isidentifier() or str(own).lower() in BOOKKEEPING for own in headings]
    names = [str(own) if is_plain[place] else f"item-{place}" for place, own in enumerate(headings)]
    lines = [",".join(names), *(",".join(str(int(cell)) for cell in row) for row in rows)]
    return _native.items_in_matrix("\n".join(lines))


def _are_bits(cells: Iterable[Any]) -> bool:
    return all(is_number(cell) and cell in (0, 1) for cell in cells)


def _bits(table: Table) -> Table | None:
    """Return the table as a matrix of 0 and 1, if it is one. A frame's first column may name its rows."""
    rows, headings = [list(map(scalar, row)) for row in table.rows], table.headings
    if headings and len(headings) > 1 and rows and all(isinstance(row[0], str) for row in rows):
        rows, headings = [row[1:] for row in rows], headings[1:]
    if headings and len(headings) > 1 and rows and all(is_whole(row[0]) and _are_bits(row[1:]) for row in rows):
        is_numbered = str(headings[0]).lower() in BOOKKEEPING
        if is_numbered or _are_bits(row[0] for row in rows):
            skipped = len(headings) - _items_in(headings, rows)
            rows, headings = [row[skipped:] for row in rows], headings[skipped:]
    return Table(rows, headings) if all(len(row) == len(rows[0]) and _are_bits(row) for row in rows) else None


def _matrix(source: Table | list[Any], format: Format | None) -> Table | None:
    """Return the matrix that the options are, or None if they list their items."""
    is_list = not isinstance(source, Table)
    if format == "options":
        return None
    has_dicts = is_list and any(isinstance(row, Mapping) for row in source)
    matrix = None if has_dicts else _bits(source if isinstance(source, Table) else Table(source))
    if format == "matrix":
        if matrix is None:
            raise ValueError("a matrix must have rows of one length, with only 0 and 1 in them")
        return matrix
    if matrix is None or not any(matrix.rows):
        return None
    # No option has a name, lists an item twice, or has True for an item.
    has_names = isinstance(source, Table) and matrix.headings != source.headings
    if has_names or any(len(set(row)) < len(row) or isinstance(row[0], bool) for row in matrix.rows):
        return matrix
    if is_list:
        return None
    raise ValueError(
        'the rows could list the items 0 and 1, or be a matrix; give `format="options"` or `format="matrix"`'
    )


def _read(options: Options, format: Format | None) -> tuple[list[_Option], list[Hashable]]:
    """Return the options, and the items that they mention or have a column for."""
    if format not in (None, "options", "matrix"):
        raise ValueError(f'format cannot be {shown(format)}; choose "options" or "matrix"')
    source = table_or_items("options", options)
    if not isinstance(source, Table):
        source = bounded("options", (row if isinstance(row, Mapping) else listed("an option", row) for row in source))
    matrix = _matrix(source, "matrix" if format is None and is_sparse(options) else format)
    if matrix is None:
        rows = list(map(_option, unpadded("an option", source) if isinstance(source, Table) else source))
        return rows, [item for row in rows for item, _ in row]
    items = matrix.headings or list(range(max(map(len, matrix.rows), default=0)))
    if len(set(items)) < len(items):
        raise ValueError("two columns of the matrix have the same heading; rename one")
    return [[(item, None) for item, bit in zip(items, row, strict=True) if bit] for row in matrix.rows], items


def _numbered(things: Iterable[Hashable]) -> dict[Hashable, int]:
    return {thing: number for number, thing in enumerate(dict.fromkeys(things))}


def _items(name: str, items: Iterable[Hashable]) -> dict[Hashable, int]:
    return _numbered(label("an item", item) for item in listed(name, items))


def problem(
    options: Options,
    *,
    items: Iterable[Hashable] | None = None,
    secondary: Iterable[Hashable] = (),
    format: Format | None = None,
) -> Problem[list[int]]:
    """Pose an exact cover of `items`, which by default are those that the options have.

    A `secondary` item may also be left uncovered. An option may be a dict that gives each secondary item a colour, and
    each other None. Options can then share an item if they give it the same colour.

    The items of a matrix are its headings, or its columns counted from 0. `format` says whether rows of 0 and 1 are one.
    """
    rows, mentioned = _read(options, format)
    optional = _items("secondary", secondary)
    required = [item for item in _items("items", mentioned if items is None else items) if item not in optional]
    numbers = _numbered([*required, *optional])
    colours = _numbered(colour for row in rows for _, colour in row)
    for index, row in enumerate(rows):
        if len({item for item, _ in row}) < len(row):
            raise ValueError(f"option {index} has an item twice; remove one")
        for item, colour in row:
            if item not in numbers:
                raise ValueError(f"option {index} has {item!r}, which is not among the items; add it there")
            if colour is not None and item not in optional:
                raise ValueError(f"option {index} gives {item!r} a colour; only secondary items can have one")
    spelled = [
        [f"i{numbers[item]}" + ("" if colour is None else f":c{colours[colour]}") for item, colour in row]
        for row in rows
    ]
    primary, others = ([f"i{numbers[item]}" for item in group] for group in (required, optional))
    return Problem(partial(_native.cover, primary, others, spelled), list, len(rows))


def solve(options: Options, *, format: Format | None = None, **settings: Unpack[Settings]) -> list[int] | None:
    """Return one solution, or None if there is none."""
    return problem(options, format=format).first(**settings)


def count(options: Options, *, format: Format | None = None, **settings: Unpack[Settings]) -> int:
    """Count the solutions."""
    return problem(options, format=format).count(**settings)


def solutions(options: Options, *, format: Format | None = None, **settings: Unpack[Settings]) -> Iterator[list[int]]:
    """Yield the solutions as they are found."""
    return problem(options, format=format).solutions(**settings)
