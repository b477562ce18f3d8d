"""Stopping, errors, threads and forks."""

import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time

import backtrail as bt
import networkx as nx
import pytest


def pigeons():
    """Return a model that has no solution, and takes for ever to prove it."""
    m = bt.Model()
    holes = m.ints(30, 1, 29)
    m.add(one != other for place, one in enumerate(holes) for other in holes[:place])
    return m


ENDLESS = {
    "queens": lambda **settings: bt.queens.count(24, **settings),
    "model": lambda **settings: pigeons().solve(**settings),
    "iterator": lambda **settings: next(pigeons().solutions(**settings)),
    "sudoku": lambda **settings: bt.sudoku.count(["." * 81] * 3, **settings),
    "generate": lambda **settings: bt.sudoku.generate(10**9, **settings),
    "colouring": lambda **settings: bt.colouring.chromatic_number(nx.gnp_random_graph(200, 0.5, seed=1), **settings),
}


@pytest.mark.parametrize("search", [*ENDLESS.values(), lambda: bt.compare(pigeons(), timeout=1000)])
def test_ctrl_c_interrupts(search):
    # A shell's background job inherits an ignored Ctrl-C, and the search would then never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Python drops an interrupt that comes during a callback of the collector, such as the one that Dask leaves behind.
    gc.collect()
    # The timer is a Python thread, so it also shows that the GIL is free.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        search()


@pytest.mark.parametrize("search", ENDLESS.values())
def test_a_search_that_stops_early_raises(search):
    with pytest.raises(bt.Stopped, match="time limit"):
        search(timeout=0.05)


def test_a_stop_carries_what_was_found():
    m = bt.Model()
    items = m.ints(60, 0, 1)
    m.add(sum((2 * place + 10) * item for place, item in enumerate(items)) <= 1001)
    with pytest.raises(bt.Stopped) as stopped:
        m.maximise(sum((2 * place + 11) * item for place, item in enumerate(items)), node_limit=500)
    assert stopped.value.found.objective > 0
    assert pickle.loads(pickle.dumps(bt.Stopped("why", 7))).found == 7


def test_an_exception_in_a_callback_reaches_the_caller():
    m = bt.Model()
    x, y = m.ints(2, 0, 5)
    with pytest.raises(KeyError):
        m.maximise(x, on_better=lambda better: {}[better.objective])
    m.predicate(lambda a, b: a / (b - 3) > 0, x, y)
    for search in (
        m.count,
        lambda: m.count(threads=2),
        lambda: list(m.solutions()),
        lambda: bt.compare(m, goal="count"),
    ):
        with pytest.raises(ZeroDivisionError):
            search()


def test_dropping_an_iterator_stops_its_search():
    m, calls = bt.Model(), []
    x = m.ints(40, 0, 9)
    m.predicate(lambda *values: calls.append(0) or not any(values), *x)
    solutions = m.solutions()
    next(solutions)
    del solutions
    for _ in range(200):
        before = len(calls)
        time.sleep(0.05)
        if len(calls) == before:
            return
    pytest.fail("the search goes on")


@pytest.mark.parametrize(
    "start",
    [
        "s = m.solutions(); next(s)",
        "threading.Thread(target=m.count, daemon=True).start()",
        "threading.Thread(target=bt.queens.count, args=[24], daemon=True).start()",
    ],
)
def test_the_interpreter_exits_with_a_search_under_way(start):
    script = f"""
import threading, time, backtrail as bt
class SlowToEnd:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
m = bt.Model()
m.predicate(lambda *v: not any(v), *m.ints(40, 0, 9))
time.last_to_go = SlowToEnd()
{start}
time.sleep(0.1)
"""
    ran = subprocess.run([sys.executable, "-c", script], timeout=60, capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_works_after_a_fork():
    assert bt.queens.count(13, threads=2) == 73712
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(bt.queens.count, [12, 13]).get(60) == [14200, 73712]


def test_a_time_may_be_of_any_length():
    with pytest.raises(bt.Stopped):
        bt.queens.estimate(20, seconds=1e300, timeout=0.05)


def overflowing():
    m = bt.Model()
    x = m.int(0, 2**59)
    return m.maximise(x * x)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bt.queens.count(-1), "at least 0"),
        (lambda: bt.queens.count(8.5), "whole number"),
        (lambda: bt.queens.count(33), "at most 32"),
        (lambda: bt.queens.count(8, threads=0), "threads"),
        (lambda: bt.queens.count(8, timeout=-1), "seconds"),
        (lambda: bt.queens.count(8, order="best"), "choose one of static"),
        (lambda: bt.queens.count(8, thread=2), "no setting"),
        (lambda: bt.sat.solve([[1, 0]]), "no literal"),
        (lambda: bt.sat.solve([1, 2]), "must be a list"),
        (lambda: bt.colouring.chromatic_number([(1, 1)]), "own neighbour"),
        (lambda: bt.paths.shortest([(1, 2)], 1, 3), "no vertex 3"),
        (lambda: bt.cover.solve([["a", "a"]]), "twice"),
        (lambda: bt.sudoku.generate(1, clues=16), "17"),
        (lambda: bt.sudoku.solve("." * 81, variant="killer"), "windoku"),
        (lambda: bt.Model().add(bt.Model().bool()), "another model"),
        (lambda: bt.Model().int(0, 2**70), "at most"),
        (lambda: bt.Model().all_different({0: 1}), "not a dict"),
        (lambda: bt.colouring.solve([[0, 1, 1], [1, 0, 1], [1, 1, 0]]), "pair of vertices"),
        (lambda: bt.sudoku.generate(1, size=25), "`clues=300`"),
        (lambda: bt.sudoku.solve([[0] * 16] * 16), "16 small ones"),
        (overflowing, "outside"),
    ],
)
def test_bad_input_is_a_value_error_with_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("limit", [{"timeout": 0.01}, {"node_limit": 20_000}])
def test_a_limit_is_for_the_whole_batch(limit):
    with pytest.raises(bt.Stopped):
        bt.sudoku.check(bt.sudoku.generate(1, technique="trial-and-error").puzzles * 200_000, threads=1, **limit)


def test_the_solutions_before_an_exception_are_yielded():
    m, found = bt.Model(), []
    x, y = m.ints(2, 0, 9)
    m.predicate(lambda a, b: 1 / (a - 5) and b == 0, x, y)
    m.branch([x, y])
    with pytest.raises(ZeroDivisionError):
        found.extend(solution[x] for solution in m.solutions())
    assert found == [0, 1, 2, 3, 4]


def test_forcing_a_technique_that_cannot_act_is_an_error():
    with pytest.raises(ValueError, match='`learn="on"` has no effect here, since this problem does not learn'):
        bt.queens.solve(6, learn="on")
    with pytest.raises(ValueError, match="only a count uses a cache"):
        bt.sat.solve([[1, 2]], cache="on")
    with pytest.raises(ValueError, match="has no cache"):
        bt.sudoku.count(["." * 16], cache="on")
    with pytest.raises(ValueError, match="does not learn"):
        bt.compare(bt.queens.problem(6), learn="on")
    assert bt.sat.count([[1, 2]], cache="on") == 3
    assert bt.sat.solve([[1]], learn="on") is not None


def test_a_remedy_is_a_keyword_and_users_text_that_looks_like_one_is_left_alone():
    with pytest.raises(ValueError, match="ask for `clues=300` or more"):
        bt.sudoku.generate(1, size=25)
    with pytest.raises(ValueError, match=r"`\.size\(3\)`"):
        bt.sudoku.problem("puzzle\n1.3..4.2.1.34.2.\n", column=".size(3)")
