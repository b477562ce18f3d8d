"""The forms in which puzzles come, and in which their results go back.

NumPy, pandas and Arrow are looked for only among the modules that are loaded, so that importing this stays quick.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any, TypeAlias

Rows: TypeAlias = list[Any] | tuple[bytes, int]
"""What the native half takes: texts, or a byte for each cell and the size of a grid."""

_SIZES = (4, 6, 8, 9, 12, 16, 25)
_NO_DIGIT = 255


def _is(value: object, module: str, *classes: str) -> bool:
    return module in sys.modules and isinstance(value, tuple(getattr(sys.modules[module], name) for name in classes))


def _is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple) or (_is(value, "numpy", "ndarray") and getattr(value, "ndim", 0) > 0)


def _is_digit(cell: Any, size: int) -> bool:
    return isinstance(cell, Integral) and not isinstance(cell, bool) and 0 <= int(cell) <= size


def as_text(row: Any) -> Any:
    """Spell out a row of numbers, or of rows of numbers. Anything else stays as it is."""
    if isinstance(row, bytes):
        return row.decode(errors="replace")
    if not _is_sequence(row):
        return row
    cells = [cell for line in row for cell in (line if _is_sequence(line) else [line])]
    if not all(len(cell) == 1 if isinstance(cell, str) else _is_digit(cell, _SIZES[-1]) for cell in cells):
        return None
    return ("" if all(len(str(cell)) == 1 for cell in cells) else " ").join(map(str, cells))


class Form:
    """Puzzles in a list, each as text or as numbers. The other forms differ from this in a few methods."""

    def __init__(self, items: Any) -> None:
        self.items = items
        self.length = len(items)
        self.sample: Any = None
        """A row of numbers, if the rows are such, so that results can be shaped like it."""

    def slice(self, start: int, stop: int) -> list[Any]:
        rows: list[Any] = self.items[start:stop]
        return rows

    def rows(self, start: int, stop: int) -> Rows:
        rows = self.slice(start, stop)
        if set(map(type, rows)) == {str}:
            return rows
        if start == 0:
            first = next((row for row in rows if isinstance(row, str) or _is_sequence(row)), None)
            self.sample = first if _is_sequence(first) else None
        return list(map(as_text, rows))

    def new_grids(self, copies: int) -> Any:
        return []

    def add_grids(self, grids: Any, place: int, part: Any) -> None:
        """Put a part of the native half's grids in `grids`, where so many are already."""
        grids += part

    def grids(self, grids: Any, length: int, copies: int) -> Any:
        """Return the grids for the first `length` rows in this form."""
        return self.column(grids if self.sample is None else list(map(self._as_numbers, grids)), length, copies)

    def _as_numbers(self, text: str | None) -> Any:
        if text is None:
            return None
        cells = [0 if cell == "." else int(cell) for cell in (text.split() if " " in text else text)]
        size = math.isqrt(len(cells))
        is_nested = len(self.sample) > 0 and _is_sequence(self.sample[0])
        return [cells[start : start + size] for start in range(0, len(cells), size)] if is_nested else cells

    def column(self, values: list[Any], length: int, copies: int = 1) -> Any:
        """Return values in this form. Each of the first `length` rows has so many `copies`."""
        return values

    def statuses(self, numbers: bytes, names: list[str]) -> Any:
        return self.column(list(map(names.__getitem__, numbers)), len(numbers))


class Single(Form):
    """One puzzle, whose results are single too."""

    def column(self, values: list[Any], length: int, copies: int = 1) -> Any:
        return values if copies > 1 else values[0] if values else None


class Series(Form):
    def slice(self, start: int, stop: int) -> list[Any]:
        return list(self.items.iloc[start:stop].tolist())

    def column(self, values: list[Any], length: int, copies: int = 1) -> Any:
        kinds = set(map(type, values))
        dtype = "Int64" if kinds == {int, type(None)} else "boolean" if kinds == {bool, type(None)} else None
        return sys.modules["pandas"].Series(values, dtype=dtype, index=self.items.index[:length].repeat(copies))


class Arrow(Form):
    def grids(self, grids: Any, length: int, copies: int) -> Any:
        column = super().grids(grids, length, copies)
        return column.cast(self.items.type) if column.null_count == len(column) else column

    def slice(self, start: int, stop: int) -> list[Any]:
        return list(self.items[start:stop].to_pylist())

    def column(self, values: list[Any], length: int, copies: int = 1) -> Any:
        arrow = sys.modules["pyarrow"]
        is_plain = not any(isinstance(value, list) and value and isinstance(value[0], tuple) for value in values)
        if not is_plain:
            return values
        return (
            arrow.chunked_array([arrow.array(values)])
            if isinstance(self.items, arrow.ChunkedArray)
            else arrow.array(values)
        )


class TextArray(Form):
    def slice(self, start: int, stop: int) -> list[Any]:
        return list(self.items[start:stop].tolist())

    def column(self, values: list[Any], length: int, copies: int = 1) -> Any:
        numpy = sys.modules["numpy"]
        if values and all(isinstance(value, int | float | str) for value in values):
            return numpy.array(values)
        return numpy.fromiter(values, dtype=object, count=len(values))

    def statuses(self, numbers: bytes, names: list[str]) -> Any:
        numpy = sys.modules["numpy"]
        return numpy.array(names, dtype=object).take(numpy.frombuffer(numbers, dtype=numpy.uint8))


class CellArray(TextArray):
    """An integer array with a grid in each row."""

    def __init__(self, items: Any, size: int) -> None:
        super().__init__(items)
        self.size = size

    def rows(self, start: int, stop: int) -> Rows:
        numpy, cells = sys.modules["numpy"], self.items[start:stop]
        if cells.dtype != numpy.uint8:
            # A cast alone would make 257 a 1.
            cells = numpy.where((cells >= 0) & (cells <= self.size), cells.astype(numpy.uint8), numpy.uint8(_NO_DIGIT))
        return cells.tobytes(), self.size

    def new_grids(self, copies: int) -> Any:
        return sys.modules["numpy"].empty((self.length * copies, *self.items.shape[1:]), dtype=self.items.dtype)

    def add_grids(self, grids: Any, place: int, part: Any) -> None:
        numpy = sys.modules["numpy"]
        cells = numpy.frombuffer(part, dtype=numpy.uint8).reshape(-1, *grids.shape[1:])
        grids[place : place + len(cells)] = cells

    def grids(self, grids: Any, length: int, copies: int) -> Any:
        return grids[: length * copies]


class SingleArray(CellArray):
    """An integer array that is one grid."""

    def grids(self, grids: Any, length: int, copies: int) -> Any:
        return Single.column(self, list(grids[: length * copies]), length, copies)  # type: ignore[arg-type]

    column = Single.column
    statuses = Form.statuses


def _array_form(array: Any) -> Form:
    if array.ndim == 1 and (array.dtype.kind in "OSUT" or array.size == 0):
        return TextArray(array)
    if array.dtype.kind not in "iu":
        raise ValueError(
            f"an array of grids must hold integers, or one string a row, not {array.dtype} in the shape {array.shape}"
        )
    shapes = {shape: size for size in _SIZES for shape in ((size * size,), (size, size))}
    if array.shape in shapes and array.shape[1:] in shapes:
        raise ValueError(
            "the shape (16, 16) could be one large grid or 16 small ones; make it (1, 16, 16) or (16, 4, 4)"
        )
    if array.shape[1:] in shapes:
        return CellArray(array, shapes[array.shape[1:]])
    if array.shape in shapes:
        return SingleArray(array[None], shapes[array.shape])
    raise ValueError(
        f"an array of puzzles must have the shape (n, 81) or (n, 9, 9), or the like for another size, not {array.shape}"
    )


def _is_one_grid(items: list[Any]) -> bool:
    """Whether a list is the cells or the rows of one puzzle, rather than several puzzles."""
    if len(items) in _SIZES and all(
        _is_sequence(row) and len(row) == len(items) and not _is_sequence(row[0]) for row in items
    ):
        if len(items) == 16:
            raise ValueError(
                "16 lists of 16 could be one large grid or 16 small ones; pass `[grid]`, or each small one as 4 lists of 4"
            )
        return True
    size = math.isqrt(len(items))
    return size in _SIZES and size * size == len(items) and all(_is_digit(cell, size) for cell in items)


def form_of(puzzles: Any) -> Form:
    if isinstance(puzzles, str | bytes):
        return Single([puzzles])
    if isinstance(puzzles, list):
        return Single([puzzles]) if _is_one_grid(puzzles) else Form(puzzles)
    if _is(puzzles, "numpy", "ndarray"):
        return _array_form(puzzles)
    if _is(puzzles, "pandas", "Series"):
        return Series(puzzles)
    if _is(puzzles, "pyarrow", "Array", "ChunkedArray"):
        return Arrow(puzzles)
    if hasattr(puzzles, "columns") or isinstance(puzzles, Mapping):
        raise ValueError(
            "this is a whole table; pass its column of puzzles, or its 81 columns of cells as a NumPy array"
        )
    if isinstance(puzzles, Iterable):
        return form_of(list(puzzles))
    raise ValueError(
        f"puzzles must be a string, a list, a pandas or Arrow column, or an array, not {type(puzzles).__name__}"
    )
