"""Puzzles that are lists of cells, or of rows of cells."""

import math
from collections.abc import Mapping
from typing import Any

from .._data import is_collection, is_from, is_number, is_sparse, items_of, scalar

SIZES = (4, 6, 8, 9, 12, 16, 25)
HAS_RULES = "regions and cages must not be left out, so write each puzzle that has them as one string in the format for variants"
READ_AS_TEXT = "a row is a number, so it cannot be read as a grid; read the file with dtype=str"
_MOST_CELLS = SIZES[-1] ** 2


def is_sequence(value: object) -> bool:
    """Whether it is a list, an array or a column that can be read twice."""
    if isinstance(value, list | tuple):
        return True
    is_other = isinstance(value, Mapping | set | frozenset) or is_sparse(value)
    return is_collection(value) and hasattr(value, "__len__") and not is_other


def _items(sequence: Any) -> list[Any]:
    """Masked cells are blanks. Nothing is read from a sequence that is longer than any grid."""
    if isinstance(sequence, range):
        sequence = sequence[: _MOST_CELLS + 1]
    if len(sequence) > _MOST_CELLS:
        return []
    if isinstance(sequence, list | tuple):
        return list(sequence)
    return items_of("a grid", sequence.filled(0) if is_from(sequence, "numpy.ma", "MaskedArray") else sequence)


def _cell(cell: Any) -> str | None:
    if type(cell) is not int:
        cell = 0 if is_from(cell, "numpy.ma.core", "MaskedConstant") else scalar(cell)
    if isinstance(cell, str):
        return cell if len(cell) == 1 else None
    return str(cell) if type(cell) is int and 0 <= cell <= SIZES[-1] else None


def _spelled(grid: Any) -> str:
    cells = _items(grid)
    if cells and is_sequence(cells[0]):
        rows = [_items(row) if is_sequence(row) else [] for row in cells]
        if len(rows) > 1 and any(len(row) != len(rows) for row in rows):
            raise ValueError(f"the grid has {len(rows)} rows, so each must have {len(rows)} cells")
        cells = [cell for row in rows for cell in row]
    spelled = [text for text in map(_cell, cells) if text is not None]
    if len(spelled) < len(cells):
        raise ValueError("a cell is neither one symbol nor a whole number from 0; put 0 for a blank")
    if len(cells) not in [size * size for size in SIZES]:
        raise ValueError("the row does not have the cells of one grid, such as 81")
    # Digits above 9 have to stay apart, even if only the solution has them.
    return ("" if len(cells) <= 81 and all(len(text) == 1 for text in spelled) else " ").join(spelled)


def as_text(row: Any, encoding: str) -> str | ValueError:
    """Spell out a puzzle in any form, or return why it is none."""
    if isinstance(row, str):
        return row
    if isinstance(row, Mapping):
        return ValueError(f"the row is a record; pass its puzzle alone, if it is a classic one: {HAS_RULES}")
    if is_sequence(row):
        try:
            return _spelled(row)
        except ValueError as error:
            return error
    plain = scalar(row)
    if isinstance(plain, bytes):
        return plain.decode(encoding, errors="replace")
    if isinstance(plain, str):
        return plain
    return ValueError(
        READ_AS_TEXT if is_number(plain) else "the row is neither text nor a list of whole numbers from 0"
    )


def as_numbers(text: str | None, is_nested: bool) -> list[Any] | None:
    """Return the cells of a grid, or its rows of cells."""
    if text is None:
        return None
    symbols = text.replace(".", "0").split() if " " in text else text.replace(".", "0")
    cells = [int(symbol) if symbol.isdigit() else symbol for symbol in symbols]
    size = math.isqrt(len(cells))
    return [cells[start : start + size] for start in range(0, len(cells), size)] if is_nested else cells


def is_nested(grid: Any) -> bool:
    """Whether a sequence holds rows, rather than cells."""
    return any(map(is_sequence, _items(grid)[:1]))


def is_one_grid(items: list[Any]) -> bool:
    """Whether a list is the cells or the rows of one puzzle, rather than several puzzles."""
    size = len(items)
    if size in SIZES and all(is_sequence(row) and len(row) == size and not is_nested(row) for row in items):
        if size == 16:
            raise ValueError(
                "16 lists of 16 could be one large grid or 16 small ones; pass `[grid]`, or each small one as 4 lists of 4"
            )
        return True
    return math.isqrt(size) in SIZES and math.isqrt(size) ** 2 == size and all(map(_cell, items))
