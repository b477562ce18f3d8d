"""What the tasks return. Each field has a value for each puzzle, in the form in which the puzzles came."""

from dataclasses import dataclass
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
    """The technique's level, plus a hundredth for each cell that the simpler ones leave open; None by difficulty."""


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
