"""The forms in which puzzles come, and in which their results go back."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any, TypeAlias

from .._data import is_collection, is_frame, is_from, items_of, scalar, shown
from ._cells import HAS_RULES, SIZES, as_numbers, as_text, is_nested, is_one_grid, is_sequence

Rows: TypeAlias = list[Any] | tuple[bytes, int]
"""What the native half takes: each row's text or error, or a byte for each cell and the size of a grid."""

_NO_DIGIT = 255


class Form:
    """Puzzles in a list, each as text or as numbers. The other forms differ from this in a few methods."""

    def __init__(self, items: Any) -> None:
        self.items = items
        self.length = len(items)
        self.sample: Any = None
        """A row of numbers, if the rows are such, so that results can be shaped like it."""

    def slice(self, start: int, stop: int) -> list[Any]:
        return items_of("puzzles", self.items[start:stop])

    def rows(self, start: int, stop: int, encoding: str) -> Rows:
        rows = self.slice(start, stop)
        if set(map(type, rows)) == {str}:
            return rows
        texts = [as_text(row, encoding) for row in rows]
        if start == 0:
            first = next((row for row, text in zip(rows, texts, strict=True) if isinstance(text, str)), None)
            self.sample = first if is_sequence(first) else None
        return texts

    def new_grids(self, copies: int) -> Any:
        return []

    def add_grids(self, grids: Any, place: int, part: Any) -> None:
        """Put a part of the native half's grids in `grids`, where so many are already."""
        grids += part

    def grids(self, grids: Any, length: int, copies: int) -> Any:
        """Return the grids for the first `length` rows in this form."""
        if self.sample is None:
            return self.column(grids, str, length, copies)
        has_rows = is_nested(self.sample)
        return self.column([as_numbers(text, has_rows) for text in grids], list, length, copies)

    def column(self, values: list[Any], kind: type, length: int, copies: int = 1) -> Any:
        """Return values in this form. Each is None or of the `kind`, and each of the first `length` rows has so many."""
        return values

    def statuses(self, numbers: bytes, names: list[str]) -> Any:
        return self.column(list(map(names.__getitem__, numbers)), str, len(numbers))


class Single(Form):
    """One puzzle, whose results are single too."""

    def column(self, values: list[Any], kind: type, length: int, copies: int = 1) -> Any:
        return values if copies > 1 else values[0] if values else None


class Pandas(Form):
    def slice(self, start: int, stop: int) -> list[Any]:
        return items_of("puzzles", self.items.iloc[start:stop])

    def column(self, values: list[Any], kind: type, length: int, copies: int = 1) -> Any:
        dtype: Any = None
        if not values:
            dtype = object if kind is list else kind
        elif kind in (bool, int) and None in values:
            dtype = "boolean" if kind is bool else "Int64"
        return sys.modules["pandas"].Series(values, dtype=dtype, index=self.items.index[:length].repeat(copies))


class Polars(Form):
    def column(self, values: list[Any], kind: type, length: int, copies: int = 1) -> Any:
        if kind is object:
            return values
        return sys.modules["polars"].Series(self.items.name, values, dtype=None if kind is list else kind)

    def grids(self, grids: Any, length: int, copies: int) -> Any:
        if any(grids):
            return super().grids(grids, length, copies)
        return self.items.clear(len(grids))


class Arrow(Form):
    def column(self, values: list[Any], kind: type, length: int, copies: int = 1) -> Any:
        if kind is object:
            return values
        arrow = sys.modules["pyarrow"]
        types = {bool: arrow.bool_(), int: arrow.int64(), float: arrow.float64(), str: arrow.string()}
        return self._like_items(arrow.array(values, type=types.get(kind)))

    def grids(self, grids: Any, length: int, copies: int) -> Any:
        if any(grids):
            return super().grids(grids, length, copies)
        return self._like_items(sys.modules["pyarrow"].nulls(len(grids), self.items.type))

    def _like_items(self, column: Any) -> Any:
        arrow = sys.modules["pyarrow"]
        return arrow.chunked_array([column]) if isinstance(self.items, arrow.ChunkedArray) else column


class TextArray(Form):
    def column(self, values: list[Any], kind: type, length: int, copies: int = 1) -> Any:
        numpy = sys.modules["numpy"]
        if kind in (list, object) or None in values:
            return numpy.fromiter(values, dtype=object, count=len(values))
        return numpy.array(values, dtype=None if values else kind)

    def statuses(self, numbers: bytes, names: list[str]) -> Any:
        numpy = sys.modules["numpy"]
        return numpy.array(names, dtype=object).take(numpy.frombuffer(numbers, dtype=numpy.uint8))


class CellArray(TextArray):
    """An integer array with a grid in each row."""

    def __init__(self, items: Any, size: int) -> None:
        super().__init__(items)
        self.size = size

    def rows(self, start: int, stop: int, encoding: str) -> Rows:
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
        return Single.column(self, list(grids[: length * copies]), list, length, copies)  # type: ignore[arg-type]

    column = Single.column
    statuses = Form.statuses


def _integers(array: Any) -> Any:
    """Return an array of objects as one of integers, if that is what they are."""
    cells = [scalar(cell) for cell in items_of("puzzles", array.ravel())]
    if not all(type(cell) is int and abs(cell) < 2**63 for cell in cells):
        return array
    return sys.modules["numpy"].array(cells, dtype="int64").reshape(array.shape)


def _array_form(array: Any) -> Form:
    if array.ndim == 1 and (array.dtype.kind in "OSUT" or array.size == 0):
        is_grid = array.size <= SIZES[-1] ** 2 and array.size != 16 and is_one_grid(array.tolist())
        return Single([array]) if is_grid else TextArray(array)
    # A subclass may index in its own way, as `numpy.matrix` does.
    array = sys.modules["numpy"].asarray(array.filled(0) if is_from(array, "numpy.ma", "MaskedArray") else array)
    if array.dtype.kind == "O":
        array = _integers(array)
    if array.dtype.kind not in "iu":
        raise ValueError(
            f"an array of grids must hold integers, or one string a row, not {array.dtype} in the shape {array.shape}"
        )
    shapes = {shape: size for size in SIZES for shape in ((size * size,), (size, size))}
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


def _only_column(table: Any) -> Any:
    """Return the one column of a frame. Any other could hold rules that change the answers."""
    if is_from(table, "pandas", "DataFrame") and table.shape[1] == 1:
        return table.iloc[:, 0]
    if is_from(table, "polars", "DataFrame") and table.shape[1] == 1:
        return table.to_series()
    if is_from(table, "pyarrow", "Table", "RecordBatch") and table.shape[1] == 1:
        return table.column(0)
    raise ValueError(
        "this is a whole table; if its puzzles are classic, pass their column, or their 81 columns of cells as a "
        f"NumPy array: {HAS_RULES}"
    )


def _column_form(form: Form) -> Form:
    """A column holds many puzzles, unless it is the cells of one."""
    if form.length <= SIZES[-1] ** 2:
        items = form.slice(0, form.length)
        if not any(map(is_sequence, items)) and is_one_grid(items):
            return Single([items])
    return form


def form_of(puzzles: Any) -> Form:
    if isinstance(puzzles, str | bytes):
        return Single([puzzles])
    if isinstance(puzzles, list):
        return Single([puzzles]) if is_one_grid(puzzles) else Form(puzzles)
    if is_from(puzzles, "numpy", "ndarray") and puzzles.ndim > 0 and puzzles.dtype.names is None:
        return _array_form(puzzles)
    if is_frame(puzzles) or isinstance(puzzles, Mapping):
        return form_of(_only_column(puzzles))
    if is_from(puzzles, "pandas", "Series"):
        return _column_form(Pandas(puzzles))
    if is_from(puzzles, "polars", "Series"):
        return _column_form(Polars(puzzles))
    if is_from(puzzles, "pyarrow", "Array", "ChunkedArray"):
        return _column_form(Arrow(puzzles))
    if is_collection(puzzles):
        return form_of(items_of("puzzles", puzzles))
    if isinstance(text := scalar(puzzles), str | bytes):
        return Single([text])
    raise ValueError(f"puzzles must be a string, a list, a column or an array, not {shown(puzzles)}")
