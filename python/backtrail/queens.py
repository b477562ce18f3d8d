"""N-Queens. A solution lists the column of the queen in each row, counted from 0."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Literal, Unpack

from . import _native
from ._data import records, whole
from ._problem import Estimate, Problem
from ._search import Settings

_MOST_TO_COUNT = 32


def problem(
    n: int,
    *,
    variant: Literal["standard", "toroidal", "super"] = "standard",
    placed: Iterable[tuple[int, int]] = (),
    unique: bool = False,
    method: Literal["search", "join", "colours", "colours-twin"] | None = None,
) -> Problem[list[int]]:
    """Pose `n` queens, of which some may be `placed` at a row and a column.

    With `unique`, solutions that are rotations or reflections of each other count as one. `method` is how a count is
    made; each can check the others.
    """
    n = whole("n", n)
    squares = [
        [whole("a row or a column", line, most=n - 1) for line in square]
        for square in records("placed", "a placed queen", placed, ("row", "column"))
    ]
    if any(len(square) != 2 for square in squares):
        raise ValueError("a placed queen must be a row and a column")
    name = None if method is None else str(method)
    make = partial(_native.queens, n, str(variant), [(row, column) for row, column in squares], bool(unique), name)
    return Problem(make, list, n)


def count(n: int, *, checkpoint: str | os.PathLike[str] | None = None, **settings: Unpack[Settings]) -> int:
    """Count the solutions. With a `checkpoint`, the count is saved as it goes, and the same call goes on from there."""
    return problem(whole("n", n, most=_MOST_TO_COUNT)).count(checkpoint=checkpoint, **settings)


def estimate(n: int, seconds: float = 3, **settings: Unpack[Settings]) -> Estimate:
    """Sample the count for about this long, and estimate its solutions, nodes and time."""
    return problem(whole("n", n, most=_MOST_TO_COUNT)).estimate(seconds, **settings)


def solve(n: int, **settings: Unpack[Settings]) -> list[int] | None:
    """Return one solution, or None if there is none."""
    return problem(n).first(**settings)


def solutions(n: int, **settings: Unpack[Settings]) -> Iterator[list[int]]:
    """Yield the solutions as they are found."""
    return problem(n).solutions(**settings)
