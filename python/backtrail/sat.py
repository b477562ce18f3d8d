"""Boolean satisfiability. A clause lists literals: `v` for the variable v, counted from 1, and `-v` for its negation.

A model lists a literal for each variable, as in `[1, -2, 3]`.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, TypeAlias, Unpack

from . import _native
from ._data import Table, bounded, listed, table_or_items, unpadded, whole
from ._problem import Problem
from ._search import Settings

Clauses: TypeAlias = Iterable[Any]
"""Lists of literals, or a frame or an array with a clause in each row."""
_LARGEST = 2**31 - 1


def _literals(values: list[int]) -> list[int]:
    return [variable if value else -variable for variable, value in enumerate(values, 1)]


def _rows(clauses: Clauses) -> list[list[Any]]:
    source = table_or_items("clauses", clauses)
    if isinstance(source, Table):
        return unpadded("a clause", source)
    return bounded("clauses", (listed("a clause", clause) for clause in source))


def problem(clauses: Clauses, *, variables: int | None = None) -> Problem[list[int]]:
    """Pose a formula. By default its `variables` go up to the greatest that a clause has."""
    checked = [[whole("a literal", literal, -_LARGEST, _LARGEST) for literal in clause] for clause in _rows(clauses)]
    if any(0 in clause for clause in checked):
        raise ValueError("0 is no literal; count the variables from 1, and end no clause with 0")
    if variables is None:
        variables = max((abs(literal) for clause in checked for literal in clause), default=0)
    variables = whole("variables", variables)
    return Problem(partial(_native.sat, variables, checked), _literals, variables)


def solve(clauses: Clauses, **settings: Unpack[Settings]) -> list[int] | None:
    """Return a model, or None if the formula is unsatisfiable."""
    return problem(clauses).first(**settings)


def count(clauses: Clauses, **settings: Unpack[Settings]) -> int:
    """Count the models."""
    return problem(clauses).count(**settings)


def solutions(clauses: Clauses, **settings: Unpack[Settings]) -> Iterator[list[int]]:
    """Yield the models as they are found."""
    return problem(clauses).solutions(**settings)
