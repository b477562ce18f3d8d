"""Models, against Python's own evaluation of the same expressions."""

import itertools
import operator
import pickle
import random

import backtrail as bt
import numpy as np
import pytest

ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


def random_number(rng, depth):
    """Return a function of three values, which may be variables or numbers."""
    if depth == 0:
        place = rng.randrange(3)
        return lambda values: values[place]
    left, right, constant = (
        random_number(rng, depth - 1),
        random_number(rng, depth - 1),
        rng.choice([-3, 2, np.int64(3)]),
    )
    combine, unary = rng.choice(ARITHMETIC), rng.choice([abs, operator.neg, lambda value: value**2])

    def plain(values, other):
        return other if isinstance(values[0], bt.Expr) else int(other)

    return rng.choice(
        [
            lambda values: combine(left(values), right(values)),
            lambda values: combine(left(values), plain(values, constant)),
            lambda values: combine(plain(values, constant), left(values)),
            lambda values: unary(left(values)),
        ]
    )


@pytest.mark.parametrize("seed", range(150))
def test_operators_mean_what_they_do_in_python(seed):
    rng, m = random.Random(seed), bt.Model()
    variables = m.ints(3, -3, 3)
    left, right, compare = random_number(rng, 2), random_number(rng, 1), rng.choice(COMPARISONS)

    def holds(values):
        try:
            return compare(left(values), right(values))
        except ZeroDivisionError:
            return False

    m.add(compare(left(variables), right(variables)))
    expected = list(filter(holds, itertools.product(range(-3, 4), repeat=3)))
    solutions = list(m.solutions())
    assert sorted(tuple(solution[variables]) for solution in solutions) == expected
    assert all(solution[left(variables)] == left(solution[variables]) for solution in solutions[:9])
    best = m.maximise(left(variables))
    assert (best and best.objective) == max(map(left, expected), default=None)


# Each is given a model for its method, or the package for its condition.
ON_LISTS = [
    (lambda m, x: m.all_different(x), lambda x: len(set(x)) == 4),
    (lambda m, x: m.table(x[:2], [(0, 1), (2, 2)]), lambda x: x[:2] in [(0, 1), (2, 2)]),
    (lambda m, x: m.regular(x, {("a", 1): "b", ("b", 2): "a"}, "a", ["a"]), lambda x: x == (1, 2, 1, 2)),
    (lambda m, x: m.circuit(x), lambda x: {0, x[0], x[x[0]], x[x[x[0]]]} == {0, 1, 2, 3} and x[x[x[x[0]]]] == 0),
    (lambda m, x: m.inverse(x[:2], x[2:]), lambda x: x in [(0, 1, 0, 1), (1, 0, 1, 0)]),
    (lambda m, x: m.disjunctive(x[:2], [2, 1]), lambda x: x[0] + 2 <= x[1] or x[1] < x[0]),
    (lambda m, x: m.cumulative(x, [1] * 4, [1] * 4, 2), lambda x: max(map(x.count, x)) <= 2),
    (lambda m, x: m.lex_lt(x[:2], x[2:]), lambda x: x[:2] < x[2:]),
    (lambda m, x: m.lex_le(x[:2], x[2:]), lambda x: x[:2] <= x[2:]),
    (lambda m, x: m.all_different_except(x, {0, 1}), lambda x: x.count(2) < 2 and x.count(3) < 2),
    (lambda m, x: m.subcircuit(x[:2]), lambda x: x[:2] in [(0, 1), (1, 0)]),
    (lambda m, x: m.diffn(x[:2], x[2:], [2, 2], [1, 1]), lambda x: abs(x[0] - x[1]) > 1 or x[2] != x[3]),
    (lambda m, x: m.value_precede(2, 1, x), lambda x: 1 not in x or 2 in x[: x.index(1)]),
    (
        lambda m, x: m.global_cardinality(x[:3], [0, 2], [x[3], 1]),
        lambda x: x[:3].count(0) == x[3] and x[:3].count(2) == 1,
    ),
    (
        lambda m, x: m.bin_packing(x[:2], [1, 2], x[2:]),
        lambda x: x in [(0, 0, 3, 0), (0, 1, 1, 2), (1, 0, 2, 1), (1, 1, 0, 3)],
    ),
]


@pytest.mark.parametrize(("state", "holds"), ON_LISTS)
def test_a_constraint_on_lists_is_also_a_condition(state, holds):
    m = bt.Model()
    is_true, variables = m.bool(), m.ints(4, 0, 3)
    condition = state(bt, variables)
    m.add(is_true == condition)
    m, is_true, variables, condition = pickle.loads(pickle.dumps((m, is_true, variables, condition)))
    solutions = list(m.solutions())
    assert len(solutions) == 4**4
    assert all(own[is_true] == own[condition] == holds(tuple(own[variables])) for own in solutions)


def test_a_method_in_place_of_a_condition_is_explained():
    m = bt.Model()
    with pytest.raises(ValueError, match=r"make the model again, and write `bt\.all_different"):
        m.bool().implies(m.all_different(m.ints(2, 1, 2)))


@pytest.mark.parametrize(
    ("state", "holds"),
    [
        *ON_LISTS,
        (lambda m, x: m.add(m.element([3, x[0], 1], x[1]) == x[2]), lambda x: x[1] < 3 and [3, x[0], 1][x[1]] == x[2]),
        (lambda m, x: m.add(m.maximum(x) - m.minimum(x) == 1), lambda x: max(x) - min(x) == 1),
        (lambda m, x: m.predicate(lambda a, b: a ^ b == 1, x[0], x[1] + 1), lambda x: x[0] ^ (x[1] + 1) == 1),
        (
            lambda m, x: m.add((x[0] < 1).implies(~(x[1] == 2) ^ (x[2] > 1))),
            lambda x: x[0] >= 1 or (x[1] != 2) ^ (x[2] > 1),
        ),
        (lambda m, x: m.add(bt.any_of(own == 3 for own in x), [own > 0 for own in x]), lambda x: 3 in x and 0 not in x),
    ],
)
def test_each_constraint(state, holds):
    m = bt.Model()
    variables = m.ints(4, 0, 3)
    state(m, variables)
    m.branch(variables)
    assert [tuple(solution[variables]) for solution in m.solutions()] == list(
        filter(holds, itertools.product(range(4), repeat=4))
    )


def test_a_condition_is_no_truth_value():
    m = bt.Model()
    x = m.int(0, 9)
    for slip in (lambda: 1 <= x <= 5, lambda: x < 1 or x > 5, lambda: max(x, 3)):
        with pytest.raises(TypeError, match="no truth value"):
            slip()
    with pytest.raises(ValueError, match="brackets"):
        m.add(x < 1 | x)


def test_long_sums_do_not_recurse():
    m = bt.Model()
    variables = m.ints(20_000, 0, 1)
    m.add(sum(variables) == 20_000)
    assert m.solve()[sum(variables)] == 20_000


def test_improvements_are_heard_and_the_model_is_left_as_it_was():
    m, heard = bt.Model(), []
    x, y = m.int(0, 50), m.int(0, 50)
    m.add(x + y <= 20)
    assert m.maximise(x * y, on_better=heard.append).objective == heard[-1].objective == 100
    assert m.minimise(x // (y + 1)).objective == 0 and m.count() == 231


def test_variables_are_keys_and_membership_is_no_condition():
    m, other = bt.Model(), bt.Model()
    x, y, stranger = m.int(0, 3), m.int(0, 3), other.int(0, 3)
    weights = {x: 2, y: 5, stranger: 7}
    assert [weights[x], weights[y], weights[stranger]] == [2, 5, 7]
    with pytest.raises(ValueError, match="plain False"):
        m.add(x in {1, 2})
    assert m.count() == 16


def test_a_chain_of_divisions_grows_by_one_step_each():
    m = bt.Model()
    x = quotient = m.int(0, 2**50)
    for _ in range(45):
        quotient //= 2
    m.add(quotient == 3)
    assert m.minimise(x, node_limit=10_000).objective == 3 * 2**45


def test_optional_tasks_clash_only_when_present():
    m = bt.Model()
    starts, present = m.ints(2, 0, 2), m.ints(2, 0, 1)
    m.disjunctive(starts, [2, 2], present=present)
    assert m.count() == 3 * 9 + 2


def one_machine(tasks):
    """Return a model, the starts of its tasks, and their total lateness."""
    rng, m = random.Random(1), bt.Model()
    starts = m.ints(tasks, 0, 2000)
    m.disjunctive(starts, [rng.randint(5, 50) for _ in starts])
    return m, starts, sum(rng.randint(1, 9) * (start + 1000) for start in starts)


def test_a_gap_stops_the_search_and_proves_nothing():
    m, _, cost = one_machine(25)
    with pytest.raises(bt.Stopped, match="gap") as stopped:
        m.minimise(cost, gap=0.3)
    best = pickle.loads(pickle.dumps(stopped.value.found))
    assert best.bound < best.objective and 0 < best.gap <= 0.3


def test_a_hint_is_tried_first():
    m, starts, cost = one_machine(5)
    m.hint({start: 100 * place for place, start in enumerate(starts)})
    heard = []
    best = m.minimise(cost, on_better=heard.append)
    assert heard[0].solution[starts] == [0, 100, 200, 300, 400]
    assert all(better.bound <= best.bound == best.objective for better in heard)


def test_a_conflict_has_names_and_assumptions():
    m = bt.Model()
    x, y = m.int(0, 9), m.int(0, 9)
    m.add(x < y, name="order")
    m.add(x + y >= 2, name="idle")
    late = x >= 9
    assert m.solve(assume=late) is None and m.conflict() is None
    order, assumed = m.conflict(assume=[y != 3, late])
    assert order == "order" and assumed is late
    assert m.maximise(x, assume=y <= 4).objective == 3 and m.maximise(x).objective == 8


def test_a_task_may_be_plainly_present_after_a_hint():
    m = bt.Model()
    starts, is_there = m.ints(2, 0, 1), m.bool()
    m.hint({starts[0]: 1})
    m.disjunctive(starts, [1, 1], present=[True, is_there])
    assert m.count() == 4 + 2
