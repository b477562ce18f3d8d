"""Constraint models."""

from __future__ import annotations

import builtins
import copy
import numbers
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Literal, Unpack

from . import _lists
from ._data import cells_of, in_order, is_collection, listed, shown, whole
from ._expr import Expr, Owner, Postfix, Term, Var, condition, evaluate, integer, postfix
from ._journal import Aim, Journal, ModelProblem
from ._problem import Problem
from ._search import Settings, answer
from ._solution import Optimum, Solution

_MOST_VARIABLES_AT_ONCE = 10_000_000
# Keeps the names of constraints apart from those that the native half gives to assumptions.
_NAMED = "name "


def _conditions(given: Term | Iterable[Term]) -> list[Any]:
    return cells_of("conditions", given) if is_collection(given) else [given]


class Model(Owner):
    """Integer variables and constraints on them. It can be searched, added to, searched again, and pickled.

    Wherever a constraint takes a list, the items may be variables, numbers or expressions. Indices start at 0.
    """

    def __init__(self) -> None:
        self._journal = Journal()
        self._vars = []
        self._predicates: list[Callable[..., object]] = []

    def __copy__(self) -> Model:
        # A variable belongs to one model, so two cannot share any.
        return copy.deepcopy(self)

    def _var(self, number: builtins.int | None, name: str | None = None, is_boolean: builtins.bool = False) -> Var:
        assert number == len(self._vars)
        self._vars.append(Var(self, len(self._vars), name, is_boolean))
        return self._vars[-1]

    def _items(self, terms: Iterable[Term]) -> list[Postfix]:
        return [postfix(term, self) for term in in_order("the items", terms)]

    def _post(self, name: str, *lists: Iterable[Term], same_length: builtins.int = 0) -> builtins.int | None:
        # Going through `_lists` would make the items' variables in another order, which saved checkpoints would notice.
        items = [self._items(terms) for terms in lists]
        _lists.check_one_length(name, items[:same_length])
        if name in ("minimum", "maximum") and not items[0]:
            raise ValueError(f"an empty list has no {name}")
        return self._journal.call("post", name, items)

    def int(self, least: builtins.int, most: builtins.int, name: str | None = None) -> Var:
        """Return a new variable with the values from `least` to `most`, both included."""
        least, most = integer(least), integer(most)
        if least > most:
            raise ValueError(f"there is no value from {least} to {most}; give the least first")
        return self._var(self._journal.call("int_between", least, most), name, least >= 0 and most <= 1)

    def ints(self, count: builtins.int, least: builtins.int, most: builtins.int) -> list[Var]:
        """Return so many new variables, each with the values from `least` to `most`."""
        return [self.int(least, most) for _ in range(whole("count", count, most=_MOST_VARIABLES_AT_ONCE))]

    def int_among(self, values: Iterable[builtins.int], name: str | None = None) -> Var:
        """Return a new variable with just these values."""
        checked = [integer(value) for value in listed("values", values)]
        if not checked:
            raise ValueError("a variable needs at least one value")
        return self._var(self._journal.call("int_among", checked), name, set(checked) <= {0, 1})

    def bool(self, name: str | None = None) -> Var:
        """Return a new variable that is 1 or 0, and is also a condition."""
        return self.int(0, 1, name)

    def _truths(self, *conditions: Term | Iterable[Term]) -> list[Postfix]:
        return [postfix(condition(own), self) for given in conditions for own in _conditions(given)]

    def add(self, *conditions: Term | Iterable[Term], name: str | None = None) -> None:
        """Say that each of these conditions, or lists of conditions, is true of every solution.

        `conflict` can report a `name`. Conditions that share one count as one.
        """
        if not isinstance(name, str | None):
            raise ValueError(f"name must be text, not {shown(name)}")
        for operations in self._truths(*conditions):
            if name is None:
                self._journal.call("require", operations)
            else:
                self._journal.call("require_named", _NAMED + name, operations)

    def hint(self, values: Mapping[Var, builtins.int] | Solution) -> None:
        """Have the search try these values first: a dict from variables to numbers, or an earlier solution."""
        if not isinstance(values, Mapping | Solution):
            raise ValueError(f"a hint must be a dict from variables to numbers, or a solution, not {shown(values)}")
        for var in values:
            if not isinstance(var, Var) or var._owner is not self:
                raise ValueError(f"{shown(var)} is not a variable of this model")
        for number, value in [(var._number, integer(values[var])) for var in values]:
            self._journal.call("hint", number, value)

    def predicate(self, function: Callable[..., object], *items: Term) -> None:
        """Say that `function(*values)` is true for the values of the items. It must not change its mind.

        It is called once all but one of them are fixed. An exception in it ends the search and reaches the caller.
        """
        if not callable(function):
            raise ValueError(f"the first argument must be a function, not {shown(function)}")
        self._journal.call("predicate", self._items(items))
        self._predicates.append(function)

    def all_different(self, items: Iterable[Term]) -> None:
        """Say that no two items are equal."""
        self._post("all_different", cells_of("the items", items))

    def all_different_except(self, items: Iterable[Term], shared: Iterable[builtins.int]) -> None:
        """Say that no two items are equal, unless their value is one that may be `shared`."""
        self.add(_lists.all_different_except(items, shared))

    def value_precede(self, earlier: builtins.int, later: builtins.int, items: Iterable[Term]) -> None:
        """Say that an item is `later` only if one before it is `earlier`."""
        self.add(_lists.value_precede(earlier, later, items))

    def global_cardinality(self, items: Iterable[Term], values: Iterable[builtins.int], counts: Iterable[Term]) -> None:
        """Say that `counts[i]` of the items equal `values[i]`. An item may also have any other value."""
        self.add(_lists.global_cardinality(items, values, counts))

    def bin_packing(self, bins: Iterable[Term], weights: Iterable[builtins.int], loads: Iterable[Term]) -> None:
        """Say that item `i` is in the bin `bins[i]`, and `loads[b]` is the weight in the bin `b`."""
        self.add(_lists.bin_packing(bins, weights, loads))

    def element(self, items: Iterable[Term], index: Term) -> Var:
        """Return the item at a variable `index`, which every solution keeps from 0 to the last."""
        return self._var(self._post("element", items, [index]))

    def minimum(self, items: Iterable[Term]) -> Var:
        """Return the least of the items."""
        return self._var(self._post("minimum", cells_of("the items", items)))

    def maximum(self, items: Iterable[Term]) -> Var:
        """Return the greatest of the items."""
        return self._var(self._post("maximum", cells_of("the items", items)))

    def table(self, items: Iterable[Term], rows: Iterable[Iterable[builtins.int]]) -> None:
        """Say that the values of the items are one of the `rows`."""
        terms = in_order("the items", items)
        self._journal.call("table", self._items(terms), _lists.checked_rows(terms, rows))

    def regular(
        self,
        items: Iterable[Term],
        moves: _lists.Moves,
        start: Hashable,
        accepting: Iterable[Hashable],
    ) -> None:
        """Say that the items spell a word that an automaton accepts. `moves` maps a state and a symbol to the next."""
        automaton = _lists.numbered_automaton(moves, start, accepting)
        self._journal.call("regular", self._items(items), *automaton)

    def circuit(self, successors: Iterable[Term]) -> None:
        """Say that going from each node to its successor visits them all in one round."""
        self._post("circuit", successors)

    def subcircuit(self, successors: Iterable[Term]) -> None:
        """Say that the nodes which are not their own successors form one round, if there are any."""
        self.add(_lists.subcircuit(successors))

    def inverse(self, f: Iterable[Term], g: Iterable[Term]) -> None:
        """Say that `f[i] == j` just when `g[j] == i`."""
        self._post("inverse", f, g, same_length=2)

    def cumulative(
        self,
        starts: Iterable[Term],
        durations: Iterable[Term],
        demands: Iterable[Term],
        capacity: Term,
        *,
        present: Iterable[Term] | None = None,
    ) -> None:
        """Say that the tasks that run at any one time never demand more than the `capacity`.

        With a condition for each task in `present`, a task demands nothing unless its condition is true.
        """
        self._post("cumulative", starts, durations, _lists.if_present(demands, present), [capacity], same_length=3)

    def disjunctive(
        self, starts: Iterable[Term], durations: Iterable[Term], *, present: Iterable[Term] | None = None
    ) -> None:
        """Say that no two tasks run at the same time, or no two whose conditions in `present` are true."""
        if present is None:
            self._post("disjunctive", starts, durations, same_length=2)
        else:
            self.add(_lists.disjunctive(starts, durations, present=present))

    def diffn(self, xs: Iterable[Term], ys: Iterable[Term], widths: Iterable[Term], heights: Iterable[Term]) -> None:
        """Say that no two rectangles overlap."""
        self.add(_lists.diffn(xs, ys, widths, heights))

    def lex_lt(self, lesser: Iterable[Term], greater: Iterable[Term]) -> None:
        """Say that `lesser < greater`, as Python compares lists."""
        self._post("lex_lt", lesser, greater)

    def lex_le(self, lesser: Iterable[Term], greater: Iterable[Term]) -> None:
        """Say that `lesser <= greater`, as Python compares lists."""
        self._post("lex_le", lesser, greater)

    def branch(
        self,
        items: Iterable[Term],
        pick: Literal["in-order", "fewest-values", "most-values", "smallest", "largest", "most-conflicts"] = "in-order",
        split: Literal["each", "least", "greatest", "lower-half", "upper-half", "median", "random"] = "least",
    ) -> None:
        """Make the search fix these items next, with a rule to `pick` among them and one to `split` their values."""
        self._journal.call("branch", self._items(items), str(pick), str(split))

    def problem(self, *, minimise: Term | None = None, maximise: Term | None = None) -> Problem[Solution]:
        """Return the model as it is now, to estimate or to compare. With an objective, its `first` solution is the best."""
        aims = [Aim(postfix(own, self), own is maximise) for own in (minimise, maximise) if own is not None]
        if len(aims) > 1:
            raise ValueError("a problem has one objective; give minimise or maximise, but not both")
        predicates, aim = list(self._predicates), aims[0] if aims else None
        recipe, made = self._journal.recipe(predicates, aim), self._journal.problem(predicates, aim)
        return ModelProblem(recipe, partial(Solution, self), len(self._vars), made)

    def solve(self, *, assume: Term | Iterable[Term] = (), **settings: Unpack[Settings]) -> Solution | None:
        """Return a solution, the same on any number of threads, or None if there is none.

        The conditions in `assume` hold for this search alone.
        """
        values, stop = self._journal.native.problem(None, self._truths(assume), self._predicates).first(settings)
        return answer(None if values is None else Solution(self, values), stop)

    def conflict(self, *, assume: Term | Iterable[Term] = (), **settings: Unpack[Settings]) -> list[Any] | None:
        """Return names of constraints, and conditions from `assume`, that cannot all hold; None if there is a solution.

        None of them can be left out. The list is empty if the constraints without a name conflict by themselves.
        """
        assumed = _conditions(assume)
        names, stop = self._journal.native.conflict(self._truths(assumed), self._predicates, settings)

        def culprit(name: str) -> object:
            return name.removeprefix(_NAMED) if name.startswith(_NAMED) else assumed[int(name.split()[-1])]

        return answer(None if names is None else [culprit(name) for name in names], stop)

    def count(
        self,
        *,
        limit: builtins.int | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        **settings: Unpack[Settings],
    ) -> builtins.int:
        """Count the solutions, as `Problem.count` does."""
        return self.problem().count(limit=limit, checkpoint=checkpoint, **settings)

    def solutions(self, *, limit: builtins.int | None = None, **settings: Unpack[Settings]) -> Iterator[Solution]:
        """Yield the solutions as they are found. Dropping the iterator stops the search."""
        return self.problem().solutions(limit=limit, **settings)

    def minimise(
        self,
        objective: Term,
        *,
        on_better: Callable[[Optimum], object] | None = None,
        gap: float = 0,
        assume: Term | Iterable[Term] = (),
        **settings: Unpack[Settings],
    ) -> Optimum | None:
        """Return a solution with the least objective, or None if there is no solution.

        `on_better` is called with each that beats all before it. The search stops early once the best is within a
        `gap` of the bound, such as 0.01 for 1%. After a stop, `Stopped.found` is the best so far.
        """
        return self._optimise(objective, False, on_better, gap, assume, settings)

    def maximise(
        self,
        objective: Term,
        *,
        on_better: Callable[[Optimum], object] | None = None,
        gap: float = 0,
        assume: Term | Iterable[Term] = (),
        **settings: Unpack[Settings],
    ) -> Optimum | None:
        """As `minimise`, for the greatest objective."""
        return self._optimise(objective, True, on_better, gap, assume, settings)

    minimize = minimise
    maximize = maximise

    def _optimise(
        self,
        objective: Expr | builtins.int,
        maximises: builtins.bool,
        on_better: Callable[[Optimum], object] | None,
        gap: float,
        assume: Term | Iterable[Term],
        settings: Settings,
    ) -> Optimum | None:
        if on_better is not None and not callable(on_better):
            raise ValueError(f"on_better must be a function, not {shown(on_better)}")
        if not (isinstance(gap, numbers.Real) and gap >= 0):
            raise ValueError(f"gap must be a share from 0 on, such as 0.01, not {shown(gap)}")
        operations = postfix(objective, self)

        def scored(values: list[builtins.int], bound: builtins.int) -> Optimum:
            best = Optimum(evaluate(operations, values), Solution(self, values))
            best.bound = bound
            return best

        tell = None if on_better is None else lambda values, bound: on_better(scored(values, bound))
        problem = self._journal.native.problem(operations, self._truths(assume), self._predicates)
        found, stop = problem.optimise(maximises, gap, tell, settings)
        return answer(None if found is None else scored(*found), stop)
