"""What the tasks return. Each field has a value for each puzzle, in the form in which the puzzles came."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn


@dataclass(slots=True, eq=False)
class Result:
    """What became of each puzzle."""

    status: Any
    """A word for each puzzle, such as "unique", "multiple", "none", "timeout" or "invalid"."""
    errors: dict[int, str]
    """The cause of each invalid row, by its position from 0."""

    def __bool__(self) -> NoReturn:
        raise TypeError("a result is neither true nor false; look at its status")


@dataclass(slots=True, eq=False)
class Solved(Result):
    """The result of `solve`."""

    solutions: Any
    """None, or in an integer array all zeros, where there is no solution."""


@dataclass(slots=True, eq=False)
class Counted(Result):
    """The result of `count`."""

    counts: Any


@dataclass(slots=True, eq=False)
class Rated(Result):
    """The result of `rate`. Only a puzzle with one solution has a rating."""

    names: Any
    """The difficulty, or the hardest technique that is needed."""
    numbers: Any
    """The technique's level, and in the hundredths, how much it has to do; None by difficulty."""


@dataclass(slots=True, eq=False)
class Changed(Result):
    """The result of `canonical` or `minimise`."""

    puzzles: Any


@dataclass(slots=True, eq=False)
class Shuffled(Result):
    """The result of `shuffle`. The copies of one puzzle are consecutive, and `status` has one word for them all."""

    puzzles: Any
    solutions: Any
    """None if none were given."""


@dataclass(slots=True, eq=False)
class Deduplicated(Result):
    """The result of `dedupe`. The status is "kept", "duplicate", "known" or "invalid".

    `same_as` is a position: among the puzzles for a duplicate, in `against` for a known one, and else -1.
    """

    keep: Any
    """True for the first puzzle of each class, so that `frame[result.keep]` has no two alike."""
    same_as: Any


@dataclass(slots=True, eq=False)
class Checked(Result):
    """The result of `check`."""

    spare: Any
    """With `minimal`, the cells of the clues that could each be spared, counted from 0; otherwise None."""


class Step(NamedTuple):
    """A step on the way to a solution. Cells are counted row by row from 0."""

    technique: str
    cells: list[int]
    digits: list[int]
    placement: tuple[int, int] | None
    """The cell that it fills, and its digit."""
    eliminations: list[tuple[int, int]]
    text: str


@dataclass(slots=True, eq=False)
class Explained(Result):
    """The result of `explain`."""

    steps: Any
    """A list of `Step`s for each puzzle."""
    _each: list[tuple[str, int, list[Step]]] = field(repr=False)
    """Each puzzle's status, size and steps, whatever the form."""

    def table(self) -> dict[str, list[Any]]:
        """Return a row for each step, as columns of plain numbers and strings that pandas, polars and Arrow all take.

        `puzzle` is a position from 0, and the other columns are those of the command's CSV. A puzzle that has no steps
        has one row, whose `step` is 0.
        """
        names = "puzzle", "step", "technique", "cells", "digits", "placement", "eliminations", "text", "status"
        rows: list[tuple[object, ...]] = []
        for position, (status, size, steps) in enumerate(self._each):
            fields = [(number, *_plain(step, size)) for number, step in enumerate(steps, 1)] or [(0, *[""] * 6)]
            rows += [(position, *own, status) for own in fields]
        return {name: [row[place] for row in rows] for place, name in enumerate(names)}


def _plain(step: Step, size: int) -> tuple[str, ...]:
    def name(cell: int) -> str:
        return f"r{cell // size + 1}c{cell % size + 1}"

    def candidates(pairs: list[tuple[int, int]]) -> str:
        return " ".join(f"{name(cell)}:{digit}" for cell, digit in pairs)

    cells, digits = " ".join(map(name, step.cells)), " ".join(map(str, step.digits))
    placement = candidates([step.placement] if step.placement else [])
    return step.technique, cells, digits, placement, candidates(step.eliminations), step.text


@dataclass(slots=True, eq=False)
class Candidates(Result):
    """The result of `candidates`."""

    digits: Any
    """For each puzzle and each of its cells, a list of the digits that some solution has there."""


@dataclass(slots=True, eq=False)
class Scored(Result):
    """The result of `score`. The status is "correct" or "wrong", unless the puzzle itself is at fault."""

    valid: Any
    """Whether the prediction is a full grid that breaks no rule."""
    right: Any
    """Whether it also keeps the givens."""
    cells_right: Any
    fault: Any
    """The first thing that is wrong with it."""
    puzzle_accuracy: float
    """The share of the scored predictions that are right; NaN if none was scored."""
    cell_accuracy: float
    blank_accuracy: float
    """As `cell_accuracy`, for only the cells that are blank in the puzzles."""


class Generated(NamedTuple):
    """The result of `generate`."""

    puzzles: Any
    solutions: Any


class Found(NamedTuple):
    """The result of `vicinity` or `search`: lists of strings, or if the puzzles were an array, arrays of cells."""

    puzzles: Any
    solutions: Any
    ratings: list[float] | None
    """The number of each one's rating, if the search was for the hardest."""
