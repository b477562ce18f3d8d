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


def places(key: Callable[[Any], Any], names: list[str], rows: list[list[float]]) -> list[int]:
    """Return each candidate's place by its `key`. The native half calls this with each one's row of features."""
    features = ({name: _feature(name, number) for name, number in zip(names, row, strict=True)} for row in rows)
    keys = [key(SimpleNamespace(**own)) for own in features]
    order = sorted(range(len(rows)), key=keys.__getitem__)
    return sorted(range(len(rows)), key=order.__getitem__)
