"""Sudoku, in sizes from 4x4 to 25x25.

Each task takes a string, a list, a pandas, polars or Arrow column, or an integer array of the shape (n, 81) or (n, 9, 9), and
gives its results in that form. A row that cannot be read has the status "invalid", and moves no other. After a stop,
`Stopped.found` is the result for the first few puzzles.
"""

import math
from collections.abc import Iterable
from functools import partial
from typing import Any, Literal, Unpack

from .. import _native
from .._data import in_order, is_collection, names, whole
from .._problem import Problem
from .._search import Settings, Stopped, answer
from ._cells import as_text
from ._hunt import as_cells, search, vicinity
from ._results import (
    Candidates,
    Changed,
    Checked,
    Counted,
    Deduplicated,
    Explained,
    Found,
    Generated,
    Rated,
    Result,
    Scored,
    Shuffled,
    Solved,
    Step,
)
from ._run import STATUSES, Layout, Options, Run, take_layout

__all__ = [
    "Candidates", "Changed", "Checked", "Counted", "Deduplicated", "Explained", "Found", "Generated", "Options", "Rated",
    "Result", "Scored", "Shuffled", "Solved", "Step", "candidates", "canonical", "check", "count", "dedupe", "explain",
    "generate", "minimise", "problem", "rate", "score", "search", "shuffle", "solve", "verify", "vicinity",
]  # fmt: skip

_PLAIN_DIFFICULTIES = {"easy": "singles", "medium": "locked", "hard": "guessing"}


def solve(puzzles: Any, *, prove: bool = True, **options: Unpack[Options]) -> Solved:
    """Solve each puzzle, and say whether it is "unique", "multiple" or "none". Of several, up to 9x9, it is the least.

    Without `prove`, any solution is taken, and the status is "solved".
    """
    if type(puzzles) is str and prove and not options and (solved := _native.solve_line(puzzles)):
        return Solved(solved[0], {}, solved[1])
    run = Run("solve" if prove else "solve-any", puzzles, options)
    return answer(Solved(run.status(), run.errors, run.grids()), run.stop)


def check(puzzles: Any, *, minimal: bool = False, **options: Unpack[Options]) -> Checked:
    """Say whether each is "unique", "multiple" or "none". With `minimal`, a unique one is "minimal" or "redundant"."""
    run = Run("check-minimal" if minimal else "check", puzzles, options)
    return answer(Checked(run.status(), run.errors, run.column(run.details, list) if minimal else None), run.stop)


def count(puzzles: Any, *, limit: int | None = None, **options: Unpack[Options]) -> Counted:
    """Count each puzzle's solutions. A count that equals the `limit` may be short of the whole."""
    run = Run("count", puzzles, options, limit=None if limit is None else whole("limit", limit, 1))
    return answer(Counted(run.status(), run.errors, run.column(run.details, int)), run.stop)


def rate(puzzles: Any, *, by: Literal["difficulty", "technique"] = "difficulty", **options: Unpack[Options]) -> Rated:
    """Rate each puzzle as "singles", "locked" or "guessing", or by the hardest technique that it needs."""
    if by not in ("difficulty", "technique"):
        raise ValueError(f'by cannot be {by!r}; choose "difficulty" or "technique"')
    run = Run(by, puzzles, options)
    fields = (run.field(0, str), run.field(1, float)) if by == "technique" else (run.column(run.details, str), None)
    return answer(Rated(run.status(), run.errors, *fields), run.stop)


def verify(puzzles: Any, solutions: Any, **options: Unpack[Options]) -> Result:
    """Say whether each of the `solutions` is "correct" or "wrong" for the puzzle in the same position."""
    run = Run("verify", puzzles, options, [None] if solutions is None else solutions)
    return answer(Result(run.status(), run.errors), run.stop)


def score(puzzles: Any, predictions: Any, **options: Unpack[Options]) -> Scored:
    """Score the prediction in the same position as each puzzle. One that is malformed is wrong, with no cell right."""
    run = Run("score", puzzles, options, [None] if predictions is None else predictions)
    scored = [detail for detail in run.details if detail is not None]
    cells_right, cells, blanks_right, blanks = (sum(detail[place] for detail in scored) for place in range(2, 6))
    shares = [(sum(detail[1] is None for detail in scored), len(scored)), (cells_right, cells), (blanks_right, blanks)]
    right = run.column((detail is not None and detail[1] is None for detail in run.details), bool)
    accuracies = [part / total if total else math.nan for part, total in shares]
    fields = run.field(0, bool), right, run.field(2, int), run.field(1, str)
    return answer(Scored(run.status(), run.errors, *fields, *accuracies), run.stop)


def explain(puzzles: Any, *, hint: bool = False, **options: Unpack[Options]) -> Explained:
    """List the steps by which a person can solve each puzzle of up to 9x9, or with `hint`, only the next."""

    def step(technique: str, cells: Any, digits: Any, placement: Any, eliminations: Any, text: str) -> Step:
        return Step(technique, cells, digits, placement and tuple(placement), list(map(tuple, eliminations)), text)

    run = Run("hint" if hint else "explain", puzzles, options)
    each = [
        (STATUSES[number], size, [step(*fields) for fields in steps])
        for number, (size, steps) in zip(run.numbers, (detail or (0, ()) for detail in run.details), strict=True)
    ]
    return answer(Explained(run.status(), run.errors, run.column((own[2] for own in each), object), each), run.stop)


def candidates(puzzles: Any, **options: Unpack[Options]) -> Candidates:
    """List the digits that each cell has in some solution."""

    def digits(bits: int) -> list[int]:
        return [bit + 1 for bit in range(bits.bit_length()) if bits >> bit & 1]

    run = Run("candidates", puzzles, options)
    found = run.column((detail and list(map(digits, detail)) for detail in run.details), list)
    return answer(Candidates(run.status(), run.errors, found), run.stop)


def minimise(puzzles: Any, **options: Unpack[Options]) -> Changed:
    """Remove the clues that each puzzle can spare. Another `seed` tries them in another order."""
    run = Run("minimise", puzzles, options)
    return answer(Changed(run.status(), run.errors, run.grids()), run.stop)


def canonical(puzzles: Any, **options: Unpack[Options]) -> Changed:
    """Give one form that stands for all the puzzles that are equivalent to each; on 9x9, the least."""
    run = Run("canonical", puzzles, options)
    return answer(Changed(run.status(), run.errors, run.grids()), run.stop)


def shuffle(puzzles: Any, solutions: Any = None, *, copies: int = 1, **options: Unpack[Options]) -> Shuffled:
    """Make so many random equivalent `copies` of each puzzle, with any `solutions` changed alike."""
    run = Run("shuffle", puzzles, options, solutions, copies=whole("copies", copies, 1, 2**16 - 1))
    return answer(
        Shuffled(run.status(), run.errors, run.grids(), None if solutions is None else run.grids(1)), run.stop
    )


def dedupe(puzzles: Any, *, against: Any = None, **options: Unpack[Options]) -> Deduplicated:
    """Find the first of each class of equivalent puzzles, and those that are equivalent to one in `against`."""
    known: dict[bytes, int] = {}
    if against is not None:
        others = Run("canonical", against, options)
        if others.stop:
            raise Stopped(others.stop, None)
        if others.errors:
            row, cause = next(iter(others.errors.items()))
            raise ValueError(f"row {row} of `against` is invalid, so an equivalent puzzle might be missed: {cause}")
        for position, key in enumerate(others.keys()):
            known.setdefault(key, position)
    run, seen, same_as = Run("canonical", puzzles, options), dict[bytes, int](), []
    for position, key in enumerate(run.keys()):
        if position in run.errors:
            status, first = "invalid", -1
        elif key in known:
            status, first = "known", known[key]
        else:
            first = seen.setdefault(key, position)
            status, first = ("kept", -1) if first == position else ("duplicate", first)
        run.numbers[position] = STATUSES.index(status)
        same_as.append(first)
    keep = run.column((STATUSES[number] == "kept" for number in run.numbers), bool)
    return answer(Deduplicated(run.status(), run.errors, keep, run.column(same_as, int)), run.stop)


def problem(puzzle: Any, *, variant: str | Iterable[str] | None = None, **layout: Unpack[Layout]) -> Problem[list[int]]:
    """Pose one puzzle, to list its solutions or to compare heuristics. A solution lists its cells, row by row."""
    unknown: dict[str, Any] = dict(layout)
    written, encoding = take_layout(unknown)
    if unknown:
        raise TypeError(f"there is no keyword argument {min(unknown)!r} here")
    text = as_text(puzzle, encoding)
    if isinstance(text, ValueError):
        raise text
    arguments = text, names("variant", variant), written
    size, native = _native.sudoku_problem(*arguments)
    return Problem(partial(_pose, *arguments), list, size, native)


def _pose(text: str, variant: list[str], layout: dict[str, Any] | None) -> _native.Problem:
    return _native.sudoku_problem(text, variant, layout)[1]


def generate(
    count: int,
    *,
    size: int | None = None,
    clues: int | tuple[int, int] | None = None,
    difficulty: str | Iterable[str] | None = None,
    technique: str | Iterable[str] | None = None,
    symmetry: str = "none",
    diagonals: bool = False,
    distinct: bool = False,
    pattern: Any = None,
    minimal: bool = False,
    as_array: bool = False,
    **settings: Unpack[Settings],
) -> Generated:
    """Make puzzles that have one solution each, as lists of strings or as `uint8` arrays of the shape (count, cells).

    They are 9x9 unless `size` says otherwise, and minimal unless `clues` gives their number, or its least and its most.
    The same `seed` gives the same puzzles.

    A `pattern` is a puzzle, an array of booleans, or a text with x for each clue and a dot for each blank. The clues are then in just those
    cells, no two puzzles are equivalent, and they are minimal only if `minimal` says so.
    """
    given = in_order("clues", clues) if is_collection(clues) else [clues, clues]
    ends = None if clues is None else [whole("clues", end) for end in given]
    if ends is not None and len(ends) != 2:
        raise ValueError("clues must be a number, or the least and the most")
    asked_size = None if size is None else whole("size", size)
    size = 9 if asked_size is None else asked_size
    request = {
        "count": whole("count", count),
        "size": size,
        "diagonals": bool(diagonals),
        "clues": ends and tuple(ends),
        "difficulties": [_PLAIN_DIFFICULTIES.get(name, name) for name in names("difficulty", difficulty)],
        "techniques": names("technique", technique),
        "symmetry": str(symmetry),
        "distinct": bool(distinct),
        "as_array": bool(as_array),
    }
    if pattern is None:
        if minimal:
            raise ValueError("minimal is for a pattern; give one, or drop it")
        (puzzles, solutions), stop = _native.generate_sudokus(request, settings)
    else:
        if (clues, symmetry, diagonals, distinct) != (None, "none", False, False):
            raise ValueError("a pattern decides clues, symmetry, diagonals and distinct; drop them")
        is_mask = getattr(pattern, "dtype", None) == "bool"
        text = as_text(pattern.astype(int) if is_mask else pattern, "utf-8")
        if isinstance(text, ValueError):
            raise text
        whole("count", count, 1)
        size, ((puzzles, solutions, _), stop) = _native.fill_pattern(request, text, asked_size, bool(minimal), settings)
    if as_array:
        puzzles, solutions = as_cells(puzzles, size), as_cells(solutions, size)
    return answer(Generated(puzzles, solutions), stop)
