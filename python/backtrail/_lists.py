"""The constraints on lists, as conditions. Each means what the method of `Model` with its name does."""

from collections.abc import Hashable, Iterable, Mapping, Sized
from typing import Any

from ._data import cells_of, in_order, label, listed, records, scalar
from ._expr import Expr, ListCondition, Term, Var, condition, expression, integer

Moves = Mapping[tuple[Any, int], Hashable]


def check_one_length(constraint: str, lists: Iterable[Sized]) -> None:
    """Refuse lists of a constraint that differ in length."""
    if len({len(items) for items in lists}) > 1:
        raise ValueError(f"the lists of {constraint} differ in length")


def _condition(name: str, *lists: Iterable[Term], same_length: int = 0) -> Expr:
    items = [[expression(term) for term in in_order("the items", terms)] for terms in lists]
    check_one_length(name, items[:same_length])
    return ListCondition(name, items)


def _integers(what: str, numbers: Iterable[int]) -> list[int]:
    return [integer(number) for number in in_order(what, numbers)]


def checked_rows(terms: list[Term], rows: Iterable[Iterable[int]]) -> list[list[int]]:
    """Return the rows of a table of these terms."""
    fields = [repr(term) if isinstance(term, Var) else "" for term in terms]
    checked = [list(map(integer, row)) for row in records("rows", "a row", rows, fields)]
    if any(len(row) != len(terms) for row in checked):
        raise ValueError(f"each row must have {len(terms)} values, one for each item")
    return checked


def numbered_automaton(
    moves: Moves, start: Hashable, accepting: Iterable[Hashable]
) -> tuple[list[tuple[int, int, int]], int, list[int]]:
    """Return the same, with numbers for the states and a triple for each move."""
    if not isinstance(moves, Mapping) or not all(isinstance(key, tuple) and len(key) == 2 for key in moves):
        raise ValueError("moves must be a dict from (state, symbol) to the next state")
    numbers: dict[Hashable, int] = {}

    def number(state: Hashable) -> int:
        if isinstance(state, Var):
            raise ValueError(f"a state must be a plain value, not the variable {state!r}")
        return numbers.setdefault(None if state is None else label("a state", state), len(numbers))

    first = number(start)
    triples = [(number(state), integer(symbol), number(to)) for (state, symbol), to in moves.items()]
    return triples, first, [number(state) for state in listed("accepting", accepting)]


def all_different(items: Iterable[Term]) -> Expr:
    """Return the condition that no two items are equal."""
    return all_different_except(items, [])


def all_different_except(items: Iterable[Term], shared: Iterable[int]) -> Expr:
    """Return the condition that no two items are equal, unless their value is one that may be `shared`."""
    values = [integer(value) for value in listed("the shared values", shared)]
    return _condition("all_different_except", cells_of("the items", items), values)


def table(items: Iterable[Term], rows: Iterable[Iterable[int]]) -> Expr:
    """Return the condition that the values of the items are one of the `rows`."""
    terms = in_order("the items", items)
    return _condition("table", terms, *checked_rows(terms, rows))


def regular(items: Iterable[Term], moves: Moves, start: Hashable, accepting: Iterable[Hashable]) -> Expr:
    """Return the condition that the items spell a word that an automaton accepts."""
    triples, first, ends = numbered_automaton(moves, start, accepting)
    return _condition("regular", items, [first], ends, *triples)


def circuit(successors: Iterable[Term]) -> Expr:
    """Return the condition that going from each node to its successor visits them all in one round."""
    return _condition("circuit", successors)


def subcircuit(successors: Iterable[Term]) -> Expr:
    """Return the condition that the nodes which are not their own successors form one round, if there are any."""
    return _condition("subcircuit", successors)


def inverse(f: Iterable[Term], g: Iterable[Term]) -> Expr:
    """Return the condition that `f[i] == j` just when `g[j] == i`."""
    return _condition("inverse", f, g, same_length=2)


def _presences(present: Iterable[Term]) -> list[Expr]:
    # Here a plain True is the usual way to say that a task is not optional.
    items = in_order("present", present)
    return [expression(own) != 0 if isinstance(scalar(own), bool) else condition(own) for own in items]


def if_present(demands: Iterable[Term], present: Iterable[Term] | None) -> Iterable[Term]:
    """Return the demands of tasks that may be optional."""
    if present is None:
        return demands
    demands, presences = in_order("the demands", demands), _presences(present)
    check_one_length("cumulative", [demands, presences])
    return [is_present * demand for demand, is_present in zip(demands, presences, strict=True)]


def cumulative(
    starts: Iterable[Term],
    durations: Iterable[Term],
    demands: Iterable[Term],
    capacity: Term,
    *,
    present: Iterable[Term] | None = None,
) -> Expr:
    """Return the condition that the tasks that run at any one time never demand more than the `capacity`."""
    return _condition("cumulative", starts, durations, if_present(demands, present), [capacity], same_length=3)


def disjunctive(starts: Iterable[Term], durations: Iterable[Term], *, present: Iterable[Term] | None = None) -> Expr:
    """Return the condition that no two tasks run at the same time."""
    if present is None:
        return _condition("disjunctive", starts, durations, same_length=2)
    starts, durations = in_order("the starts", starts), in_order("the durations", durations)
    demands = _presences(present)
    check_one_length("disjunctive", [starts, durations, demands])
    return cumulative(starts, durations, demands, 1)


def diffn(xs: Iterable[Term], ys: Iterable[Term], widths: Iterable[Term], heights: Iterable[Term]) -> Expr:
    """Return the condition that no two rectangles overlap."""
    return _condition("diffn", xs, ys, widths, heights, same_length=4)


def lex_lt(lesser: Iterable[Term], greater: Iterable[Term]) -> Expr:
    """Return the condition that `lesser < greater`, as Python compares lists."""
    return _condition("lex_lt", lesser, greater)


def lex_le(lesser: Iterable[Term], greater: Iterable[Term]) -> Expr:
    """Return the condition that `lesser <= greater`, as Python compares lists."""
    return _condition("lex_le", lesser, greater)


def value_precede(earlier: int, later: int, items: Iterable[Term]) -> Expr:
    """Return the condition that an item is `later` only if one before it is `earlier`."""
    return _condition("value_precede", items, [integer(earlier), integer(later)])


def global_cardinality(items: Iterable[Term], values: Iterable[int], counts: Iterable[Term]) -> Expr:
    """Return the condition that `counts[i]` of the items equal `values[i]`."""
    numbers = _integers("the values", values)
    return _condition("global_cardinality", numbers, counts, cells_of("the items", items), same_length=2)


def bin_packing(bins: Iterable[Term], weights: Iterable[int], loads: Iterable[Term]) -> Expr:
    """Return the condition that item `i` is in the bin `bins[i]`, and `loads[b]` is the weight in the bin `b`."""
    return _condition("bin_packing", bins, _integers("the weights", weights), loads, same_length=2)
