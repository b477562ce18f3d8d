"""A function as a heuristic."""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

Rule = str | Callable[[Any], Any]
"""The name of a heuristic, a formula, or a function that gives a candidate's sort key."""

_FRACTIONS = ("activity", "random")


def _feature(name: str, number: float) -> float | None:
    if math.isnan(number):
        return None
    return number if name in _FRACTIONS else int(number)


def places(key: Callable[[Any], Any], names: list[str], columns: list[list[float]]) -> list[int]:
    """Return each candidate's place by its `key`. The native half calls this with a column for each feature."""
    count, rows = len(columns[0]), (zip(names, row, strict=True) for row in zip(*columns, strict=True))
    keys = [key(SimpleNamespace(**{name: _feature(name, number) for name, number in row})) for row in rows]
    order = sorted(range(count), key=keys.__getitem__)
    return sorted(range(count), key=order.__getitem__)
