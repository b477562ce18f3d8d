"""What the search of a model finds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, overload

from ._data import in_order, is_collection, items_of
from ._expr import Owner, Term, Var, evaluate, postfix


class Solution:
    """A value for each variable. `solution[x]` takes a variable, an expression, or a list of them at any depth."""

    __slots__ = ("_model", "_values")

    def __init__(self, model: Owner, values: list[int]) -> None:
        self._model = model
        self._values = values

    @overload
    def __getitem__(self, terms: Term) -> int: ...
    @overload
    def __getitem__(self, terms: Iterable[Any]) -> list[Any]: ...
    def __getitem__(self, terms: Term | Iterable[Any]) -> int | list[Any]:
        try:
            if type(terms) is Var and terms._owner is self._model:
                return self._values[terms._number]
            if is_collection(terms):
                return [self[term] for term in _in_order_or_rows(terms)]
            return evaluate(postfix(terms, self._model), self._values)  # type: ignore[arg-type]
        except IndexError:
            raise ValueError("the variable was made after this solution was found") from None
        except RecursionError:
            raise ValueError("the list of variables holds itself, or is nested too deeply") from None

    def __iter__(self) -> Iterator[Var]:
        return iter(self._model._vars[: len(self._values)])

    def __repr__(self) -> str:
        return f"Solution({', '.join(f'{var!r}={value}' for var, value in zip(self, self._values, strict=True))})"


def _in_order_or_rows(terms: Any) -> list[Any]:
    return (in_order if isinstance(terms, set | frozenset) else items_of)("the variables", terms)


class _Scored(NamedTuple):
    objective: int
    solution: Solution


class Optimum(_Scored):
    """A solution and its objective, as a pair. No solution beats the `bound`, which equals a proved objective."""

    bound: int

    @property
    def gap(self) -> float:
        """The distance from the objective to the bound, as a share of the objective's size, or of 1 if that is 0."""
        return abs(self.objective - self.bound) / max(abs(self.objective), 1)

    def __repr__(self) -> str:
        return f"Optimum(objective={self.objective}, bound={self.bound}, solution={self.solution!r})"
