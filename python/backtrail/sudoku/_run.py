"""Running a task over puzzles in any form, a chunk at a time."""

from __future__ import annotations

import json
import math
import time
import warnings
from collections.abc import Iterable
from typing import Any

from .. import _native
from .._search import Settings, names, whole
from ._forms import Form, Series, form_of

STATUSES = _native.sudoku_statuses()
_CHUNK = 1 << 16
# These make grids. The second column is the solutions of shuffled puzzles.
_COLUMNS = {"solve": 1, "solve-any": 1, "canonical": 1, "minimise": 1, "shuffle": 2}


class Options(Settings, total=False):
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
        batch = _native.SudokuBatch(
            task, names("variant", settings.pop("variant", None)), copies, limit, settings.pop("puzzle_timeout", None)
        )
        self.form, self.copies = form_of(puzzles), copies
        others = None if beside is None else form_of(beside)
        if others is not None and others.length != self.form.length:
            raise ValueError(f"there are {self.form.length} puzzles but {others.length} grids to go with them")
        if isinstance(self.form, Series) and isinstance(others, Series) and not puzzles.index.equals(beside.index):
            raise ValueError("the two columns have different indexes, and would be paired by position; align them")
        self._grids = [self.form.new_grids(copies) for _ in range(_COLUMNS.get(task, 0))]
        self.numbers = bytearray()
        self.details: list[Any] = []
        self.errors: dict[int, str] = {}
        self.stop: str | None = None
        self._answer_all(batch, others, settings, task == "shuffle")
        self.length = len(self.numbers)
        if self.errors:
            _warn_of_numbers(self.form, next(iter(self.errors)))
        if others is not None and others.length > 0:
            _warn_of_numbers(others, 0)

    def _answer_all(
        self, batch: _native.SudokuBatch, others: Form | None, settings: dict[str, Any], is_random: bool
    ) -> None:
        started, timeout, chunk = time.monotonic(), settings.get("timeout"), max(_CHUNK // self.copies, 1)
        if settings.get("node_limit") is not None:
            # The limit is for all the rows together.
            chunk = max(self.form.length, 1)
        for start in range(0, max(self.form.length, 1), chunk):
            beside = None if others is None else others.rows(start, start + chunk)
            parts, self.stop = batch.run(self.form.rows(start, start + chunk), beside, settings)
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

    def column(self, values: Iterable[Any]) -> Any:
        return self.form.column(list(values), self.length)

    def field(self, place: int) -> Any:
        """One field of each row's details."""
        return self.column(None if detail is None else detail[place] for detail in self.details)

    def keys(self) -> Iterable[bytes]:
        """Each row's grid as a byte for each cell, whatever the form."""
        grids = self._grids[0][: self.length]
        if isinstance(grids, list):
            return (_renamed(text or "") for text in grids)
        return (grid.astype("uint8").tobytes() for grid in grids)


def _renamed(text: str) -> bytes:
    """The digits of a canonical grid appear in ascending order, so that tells how they are spelled."""
    symbols = "." + "".join(dict.fromkeys(text.replace(".", "")))
    return text.encode().translate(bytes.maketrans(symbols.encode(), bytes(range(len(symbols)))))


def _warn_of_numbers(form: Form, position: int) -> None:
    [row] = form.slice(position, position + 1)
    if isinstance(row, int) or (isinstance(row, float) and not math.isnan(row)):
        warnings.warn("a row is a number, so it cannot be read as a grid; read the file with dtype=str", stacklevel=4)
