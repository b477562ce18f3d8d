"""No input crashes the interpreter. Each is tried in another process, so that a crash is only a failed test."""

import subprocess
import sys

import pytest

CALLS = """
import backtrail as bt, numpy as np

def nested(wrap, depth=200_000):
    value = wrap(1)
    for _ in range(depth):
        value = wrap(value)
    return value

def itself(length):
    items = []
    items += [items] * length
    return items

def stated(state):
    m = bt.Model()
    state(m, m.int(0, 1))
    return m.solve()

CALLS = [
    lambda data: bt.colouring.solve(data),
    lambda data: bt.colouring.solve(data, format="matrix"),
    lambda data: bt.paths.shortest([(data, 1)], 1, data),
    lambda data: bt.paths.shortest([(0, 1, data)], 0, 1),
    lambda data: bt.sat.solve(data),
    lambda data: bt.cover.solve(data),
    lambda data: bt.cover.solve([[data]]),
    lambda data: bt.sudoku.solve(data),
    lambda data: bt.sudoku.solve([data]),
    lambda data: bt.sudoku.problem(data),
    lambda data: bt.queens.problem(4, placed=data),
    lambda data: bt.compare(data),
    lambda data: stated(lambda m, x: m.table([x], data)),
    lambda data: stated(lambda m, x: m.add(data)),
    lambda data: stated(lambda m, x: m.regular([x], {}, data, [])),
    lambda data: bt.Model().solve()[data],
]
for call in CALLS:
    try:
        call(%s)
    except ValueError:
        pass
"""


@pytest.mark.parametrize(
    "data",
    [
        "np.matrix(np.eye(9, dtype=int))",
        "np.matrix([[0, 1], [1, 2], [2, 0]])",
        "np.array(7)",
        "np.broadcast_to(np.zeros(1), (10**6, 10**6))",
        "np.zeros((10**12, 0))",
        "range(10**30)",
        "itself(9)",
        "nested(lambda value: [value])",
        "nested(lambda value: (value,))",
        "nested(lambda value: {1: value})",
        "'[' * 200_000",
        "'\\ud800' * 81",
    ],
)
def test_the_worst_is_a_value_error(data):
    ran = subprocess.run([sys.executable, "-c", CALLS % data], timeout=120, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-2000:]


def test_no_library_is_imported_for_plain_data():
    script = """
import sys, backtrail as bt
bt.sudoku.solve([[0] * 16]), bt.paths.shortest([(1, 2, 0.5)], 1, 2), bt.sat.solve([[1]]), bt.cover.solve([[1]])
print({"numpy", "pandas", "polars", "pyarrow", "scipy", "networkx"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
