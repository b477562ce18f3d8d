"""Running a task over puzzles in any form, a chunk at a time."""

from __future__ import annotations

import json
import time
import warnings
from collections.abc import Iterable
from typing import Any, TypedDict

from .. import _native
from .._data import names, scalar, shown, whole
from .._search import Settings
from ._cells import READ_AS_TEXT
from ._forms import CellArray, Form, Pandas, Rows, form_of

STATUSES = _native.sudoku_statuses()
_CHUNK = 1 << 16
# These make grids. The second column is the solutions of shuffled puzzles.
_COLUMNS = {"solve": 1, "solve-any": 1, "canonical": 1, "minimise": 1, "shuffle": 2}


class Layout(TypedDict, total=False):
    """The keyword arguments that say how puzzles are written as text, where that could be read in two ways."""

    size: int | None
    """The number of cells in a row."""
    symbols: str | None
    """How digits are spelled: "digits", "hex", "letters", "numbers", or the symbols themselves in order."""
    column: str | None
    """The column or the field of the puzzle, in a text that is CSV or JSON."""
    header: bool | None
    """Whether a text that is CSV starts with headings."""
    ignore: str | Iterable[str] | None
    """The columns, fields or rules of a text to leave out, though they could change the answer."""
    encoding: str | None
    """The encoding of puzzles that are bytes; by default, UTF-8."""


_LAYOUT = Layout.__annotations__.keys()


def take_layout(options: dict[str, Any]) -> tuple[dict[str, Any] | None, str]:
    """Remove the `Layout` from the options. Return what the native half needs of it, and the encoding."""
    if _LAYOUT.isdisjoint(options):
        return None, "utf-8"
    size, symbols, column, header, ignore, encoding = (options.pop(key, None) for key in _LAYOUT)
    encoding = str(encoding or "utf-8")
    try:
        "".encode(encoding)
    except LookupError:
        raise ValueError(f"there is no encoding {shown(encoding)}") from None
    if not isinstance(scalar(header), bool | None):
        raise ValueError(f"header must be True or False, not {shown(header)}")
    layout = {
        "size": None if size is None else whole("size", size),
        "symbols": None if symbols is None else str(symbols),
        "column": None if column is None else str(column),
        "header": scalar(header),
        "ignore": [name for listed in names("ignore", ignore) for name in listed.split(",")],
    }
    return (None if all(value in (None, []) for value in layout.values()) else layout), encoding


class Options(Layout, Settings, total=False):
    """The keyword arguments that every task takes, beside the `Settings`."""

    variant: str | Iterable[str] | None
    """More rules for every puzzle: "x", "windoku", "anti-knight" or "anti-king", or a list of those."""
    puzzle_timeout: float | None
    """Give up on a puzzle after this many seconds, with the status "timeout", and go on."""


class Run:
    """The answers for the first `length` puzzles, which is all of them unless there is a `stop`."""

    def __init__(
        self, task: str, puzzles: Any, options: Options, beside: Any = None, copies: int = 1, limit: int | None = None
    ) -> None:
        settings: dict[str, Any] = dict(options)
        variant, (layout, self._encoding) = names("variant", settings.pop("variant", None)), take_layout(settings)
        batch = _native.SudokuBatch(task, variant, layout, copies, limit, settings.pop("puzzle_timeout", None))
        self.form, self.copies = form_of(puzzles), copies
        if layout is not None and isinstance(self.form, CellArray):
            raise ValueError("size, symbols, column, header and ignore are for puzzles that are text; drop them")
        others = None if beside is None else form_of(beside)
        if others is not None and others.length != self.form.length:
            raise ValueError(f"there are {self.form.length} puzzles but {others.length} grids to go with them")
        if (
            isinstance(self.form, Pandas)
            and isinstance(others, Pandas)
            and not self.form.items.index.equals(others.items.index)
        ):
            raise ValueError("the two columns have different indexes, and would be paired by position; align them")
        self._grids = [self.form.new_grids(copies) for _ in range(_COLUMNS.get(task, 0))]
        self.numbers = bytearray()
        self.details: list[Any] = []
        self.errors: dict[int, str] = {}
        self.stop: str | None = None
        self._answer_all(batch, others, settings, task == "shuffle")
        self.length = len(self.numbers)
        if READ_AS_TEXT in self.errors.values():
            warnings.warn(READ_AS_TEXT, stacklevel=3)

    def _answer_all(
        self, batch: _native.SudokuBatch, others: Form | None, settings: dict[str, Any], is_random: bool
    ) -> None:
        started, timeout, chunk = time.monotonic(), settings.get("timeout"), max(_CHUNK // self.copies, 1)
        if settings.get("node_limit") is not None:
            # The limit is for all the rows together.
            chunk = max(self.form.length, 1)
        for start in range(0, max(self.form.length, 1), chunk):
            beside = None if others is None else _without_numbers(others.rows(start, start + chunk, self._encoding))
            parts, self.stop = batch.run(self.form.rows(start, start + chunk, self._encoding), beside, settings)
            for numbers, first, second, details, errors in parts:
                for grids, part in zip(self._grids, (first, second), strict=False):
                    self.form.add_grids(grids, len(self.numbers) * self.copies, part)
                self.numbers += numbers
                if details:
                    self.details += json.loads(details)
                if errors:
                    self.errors.update((start + row, cause) for row, cause in errors)
            if self.stop:
                return
            if timeout is not None:
                settings["timeout"] = max(started + timeout - time.monotonic(), 0)
            if is_random:
                # Rows count from 0 again in each chunk, and must not get the same changes.
                settings["seed"] = (whole("seed", settings.get("seed") or 0, most=2**64) + 0x9E3779B97F4A7C15) % 2**64

    def status(self) -> Any:
        return self.form.statuses(bytes(self.numbers), STATUSES)

    def grids(self, column: int = 0) -> Any:
        return self.form.grids(self._grids[column], self.length, self.copies)

    def column(self, values: Iterable[Any], kind: type) -> Any:
        return self.form.column(list(values), kind, self.length)

    def field(self, place: int, kind: type) -> Any:
        """One field of each row's details."""
        return self.column((None if detail is None else detail[place] for detail in self.details), kind)

    def keys(self) -> Iterable[bytes]:
        """Each row's grid as a byte for each cell, whatever the form."""
        grids = self._grids[0][: self.length]
        if isinstance(grids, list):
            return (_renamed(text or "") for text in grids)
        return (grid.astype("uint8").tobytes() for grid in grids)


def _renamed(text: str) -> bytes:
    """The digits of a canonical grid appear in ascending order, so that tells how they are spelled."""
    cells = text.split() if " " in text else text
    digits = {symbol: digit for digit, symbol in enumerate(dict.fromkeys([".", *cells]))}
    return bytes(map(digits.__getitem__, cells))


def _without_numbers(grids: Rows) -> Rows:
    """Refuse solutions or predictions that were read as numbers, which would all be called wrong."""
    if ValueError in map(type, grids) and READ_AS_TEXT in map(str, grids):
        raise ValueError(f"among the grids that go with the puzzles, {READ_AS_TEXT}")
    return grids
