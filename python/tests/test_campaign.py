"""Campaigns: on this machine, on pools and on Dask; stopped, killed, and mixed with shards."""

import copy
import json
import os
import pickle
import random
import signal
import subprocess
import sys
import time
import zlib
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import backtrail as bt
import networkx as nx
import pytest
from distributed import Client, LocalCluster

COMMAND = Path(sys.executable).with_name("backtrail")
QUEENS = {12: 14200, 16: 14772512, 19: 4968057848}


def command(*words):
    return subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True, timeout=120)


def merged(folder):
    return json.loads(command("merge", folder, "--json").stdout or '{"finished_units": 0}')


def queens_model(n):
    m = bt.Model()
    queens = m.ints(n, 0, n - 1)
    for slope in (-1, 0, 1):
        m.all_different(queen + slope * row for row, queen in enumerate(queens))
    return m, queens


def every_constraint():
    m = bt.Model()
    x, y = m.ints(3, 0, 2), [m.int_among([0, 1, 2]) for _ in range(3)]
    m.inverse(x, y)
    m.table(x[:2], [[0, 1], [1, 2], [2, 0], [2, 1]])
    m.regular(y, {(0, 0): 0, (0, 1): 0, (0, 2): 0}, 0, [0])
    m.add(m.element(x, m.minimum(y[1:])) != 0)
    m.branch(y, split="greatest")
    return m.problem()


PROBLEMS = {
    "queens": lambda: bt.queens.problem(11, unique=True, method="join"),
    "placed queens": lambda: bt.queens.problem(10, placed=[(0, 2)], variant="super"),
    "no solution": lambda: bt.queens.problem(3),
    "colouring": lambda: bt.colouring.problem(nx.petersen_graph(), 4),
    "paths": lambda: bt.paths.problem(nx.grid_2d_graph(4, 4), (0, 0), (3, 3)),
    "directed paths": lambda: bt.paths.problem([(0, 1), (1, 2), (2, 0), (0, 2), (3, 0), (2, 3)], 0, 2, directed=True),
    "cached paths": lambda: bt.paths.problem(nx.grid_2d_graph(8, 8), (0, 0), (7, 7)),
    "tours": lambda: bt.paths.hamiltonian(nx.complete_graph(7), cycle=True),
    "sat": lambda: bt.sat.problem([[1, 2, -3], [3, 4], [-5, 6]], variables=9),
    "cover": lambda: bt.cover.problem([[a, b] for a in range(8) for b in range(a)]),
    "sudoku": lambda: bt.sudoku.problem("variant 4x4\ncage 3 r1c1 r1c2"),
    "model": lambda: queens_model(9)[0].problem(),
    "constraints": every_constraint,
}


@pytest.fixture(scope="module")
def pool():
    with ProcessPoolExecutor(2) as executor:
        yield executor


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_kind_of_problem_is_pickled_counted_and_audited(name, pool, tmp_path):
    problem = PROBLEMS[name]()
    count, twin = problem.count(), pickle.loads(pickle.dumps(problem))
    assert (twin.count(), repr(twin.first())) == (count, repr(problem.first()))
    for folder, executor in ((tmp_path / "here", None), (tmp_path / "pool", pool)):
        assert bt.campaign(problem, folder, executor) == count
        assert merged(folder)["count"] == str(count)
    if merged(tmp_path / "pool")["units"]:
        assert [audit["fault_rate"] for audit in bt.audit(problem, tmp_path / "pool")] == [0]


def test_a_model_is_copied_with_its_variables():
    m, queens = queens_model(6)
    before = m.problem()
    twin, own, solution = pickle.loads(pickle.dumps((m, queens, m.solve())))
    twin.add(own[0] == 1)
    m.add(queens[0] == 0)
    assert (twin.count(), m.count(), copy.deepcopy(before).count()) == (1, 0, 4)
    assert solution[own] == before.first()[queens]
    copy.copy(m).bool()
    assert len(m.ints(1, 0, 1)) == 1


def test_a_unit_that_outlasts_a_task_is_carried_on_by_others(tmp_path):
    m = bt.Model()
    first, rest = m.int(0, 2000), m.ints(9, 0, 8)
    m.all_different(rest)
    m.add([(first > 0).implies(own == place) for place, own in enumerate(rest)])
    m.branch([first], split="each")
    with ThreadPoolExecutor(2) as executor:
        assert bt.campaign(m, tmp_path, executor, task_seconds=0.002, cache="off") == 362880 + 2000
    records = [json.loads(line) for file in tmp_path.glob(".*.runs") for line in file.read_text().splitlines()[1:]]
    assert any(record["finished_units"] == 0 and record["units"] for record in records)


def test_shards_go_on_as_a_campaign_and_the_other_way_round(tmp_path):
    shard = ["queens", 16, "--method", "colours", "--checkpoint", tmp_path / "s{shard}", "--shard"]
    assert command(*shard, "1/3").returncode == 0
    assert command(*shard, "0/3", "--node-limit", 100_000).returncode == 3
    begun = merged(tmp_path)["finished_units"]
    with pytest.raises(ZeroDivisionError), pytest.warns(RuntimeWarning):
        bt.campaign(bt.queens.problem(16), tmp_path, Flaky(lambda number: number % 2 or number > 8), task_seconds=0.002)
    assert begun < merged(tmp_path)["finished_units"] < merged(tmp_path)["units"]
    assert [command(*shard, f"{index}/3").returncode for index in (0, 2)] == [0, 0]
    assert (merged(tmp_path)["count"], merged(tmp_path)["repeated_units"]) == (str(QUEENS[16]), 0)
    assert sorted(file.name for file in tmp_path.glob("[!.]*")) == ["s0", "s1", "s2"]
    assert json.loads(command("status", tmp_path, "--json").stdout)["unrecorded_units"] == 0


class Flaky(Executor):
    """Runs tasks at once, but spoils the arguments of those whose number `fails`."""

    def __init__(self, fails, spoil=lambda arguments: 1 / 0):
        self.fails, self.spoil, self.number = fails, spoil, -1

    def submit(self, function, *arguments):
        future, self.number = Future(), self.number + 1
        try:
            future.set_result(
                function(*(self.spoil(arguments) if arguments and self.fails(self.number) else arguments))
            )
        except (ValueError, ZeroDivisionError, BrokenExecutor) as error:
            future.set_exception(error)
        return future


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda own: ("0.0.1", *own[1:]), "not 0.0.1"),
        (lambda own: (own[0], pickle.dumps(bt.queens.problem(12, method="join")._make), *own[2:]), "not join-1"),
    ],
)
def test_a_worker_of_another_version_or_plan_is_refused(spoil, words, tmp_path):
    problem = bt.queens.problem(12)
    with pytest.warns(RuntimeWarning, match=words) as warned:
        assert bt.campaign(problem, tmp_path / "some", Flaky(lambda number: number % 3 == 0, spoil)) == QUEENS[12]
    assert len(warned) == 1
    with pytest.raises(ValueError, match=words), pytest.warns(RuntimeWarning):
        bt.campaign(problem, tmp_path / "all", Flaky(lambda _: True, spoil), task_seconds=0.01)
    assert merged(tmp_path / "all")["finished_units"] == 0


def test_a_broken_pool_ends_the_call_and_frees_the_folder(tmp_path):
    def break_down(_):
        raise BrokenExecutor

    with pytest.raises(BrokenExecutor):
        bt.campaign(bt.queens.problem(12), tmp_path, Flaky(lambda number: number > 2, break_down), workers=1)
    assert merged(tmp_path)["finished_units"] > 0
    assert bt.campaign(bt.queens.problem(12), tmp_path) == QUEENS[12]


def test_a_timeout_gives_a_lower_bound_and_keeps_the_work(tmp_path):
    with ThreadPoolExecutor(1) as threads:
        for folder, executor in ((tmp_path / "here", None), (tmp_path / "pool", threads)):
            with pytest.raises(bt.Stopped) as stopped:
                bt.campaign(bt.queens.problem(24), folder, executor, timeout=2)
            assert 0 < stopped.value.found == int(merged(folder)["at_least"])
    with pytest.raises(bt.Stopped):
        bt.campaign(bt.paths.problem(nx.grid_2d_graph(22, 22), (0, 0), (21, 21)), tmp_path / "c", cache="on", timeout=1)


def test_a_campaign_keeps_to_its_folder(tmp_path):
    assert command("queens", 12, "--shard", "1/4", "--checkpoint", tmp_path / "run-1/saved").returncode == 0
    assert bt.campaign(bt.queens.problem(12), tmp_path / "run-1") == QUEENS[12]
    assert [folder.name for folder in tmp_path.iterdir()] == ["run-1"]


def test_what_cannot_be_a_campaign_is_refused(tmp_path):
    problem, (m, queens) = bt.queens.problem(8), queens_model(4)
    m.predicate(bool, queens[0])
    assert bt.campaign(problem, tmp_path) == 92
    for call, words in [
        (lambda: bt.campaign(bt.queens.problem(9), tmp_path), "belongs to queens 8"),
        (lambda: bt.campaign(bt.queens.problem(8, method="join"), tmp_path), "follows the plan"),
        (lambda: bt.audit(bt.queens.problem(9), tmp_path), "belongs to queens 8"),
        (lambda: bt.campaign(m, tmp_path / "new"), "predicate"),
        (lambda: bt.campaign(8, tmp_path), "a model or a problem"),
        (lambda: bt.campaign(problem, 8), "path"),
        (lambda: bt.campaign(problem, tmp_path, "dask"), "executor"),
        (lambda: bt.campaign(problem, tmp_path, workers=2), "no effect"),
        (lambda: bt.campaign(problem, tmp_path, task_seconds=0), "task_seconds"),
        (lambda: bt.campaign(problem, tmp_path, threads=0), "threads"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()


def test_an_audit_finds_a_wrong_subtotal_of_a_model(tmp_path):
    m, _ = queens_model(8)
    bt.campaign(m, tmp_path)
    assert "backtrail.audit" in command("audit", tmp_path).stderr
    content = bytearray((tmp_path / "3-of-8").read_bytes()[:-4])
    content[-1] ^= 1
    (tmp_path / "3-of-8").write_bytes(content + zlib.crc32(content).to_bytes(4, "little"))
    with pytest.raises(bt.Disagreement, match="3-of-8"):
        bt.audit(m, tmp_path)
    with pytest.raises(ValueError, match="still stands"):
        bt.campaign(m, tmp_path)
    (tmp_path / "3-of-8").unlink()
    assert bt.campaign(m, tmp_path) == 92


DRIVER = """
import sys, backtrail as bt, distributed
print(bt.campaign(bt.queens.problem(19), sys.argv[1], distributed.Client(sys.argv[2]), task_seconds=0.1))
"""


def test_a_dask_cluster_whose_workers_and_driver_come_and_go(tmp_path):
    rng, kills = random.Random(1), {"driver": 0, "worker": 0}
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with LocalCluster(n_workers=1, **settings) as cluster, Client(cluster) as client:

        def start():
            line = [sys.executable, "-c", DRIVER, tmp_path, cluster.scheduler_address]
            return subprocess.Popen(line, stdout=subprocess.PIPE, text=True)

        driver, saved, deadline = start(), 0, time.monotonic() + 300
        try:
            for victim in rng.sample(["driver", "worker"] * 2, 4):
                # Each blow falls on a campaign that is moving.
                while (now := merged(tmp_path)["finished_units"]) <= saved:
                    assert now == saved and driver.poll() is None and time.monotonic() < deadline
                time.sleep(rng.uniform(0, 0.1))
                kills[victim] += driver.poll() is None
                if victim == "driver":
                    driver.kill()
                    driver.communicate()
                    driver = start()
                else:
                    client.wait_for_workers(1)
                    os.kill(rng.choice(list(client.run(os.getpid).values())), signal.SIGKILL)
                    cluster.scale(2)
                saved = merged(tmp_path)["finished_units"]
            assert driver.communicate(timeout=300)[0] == f"{QUEENS[19]}\n"
        finally:
            driver.kill()
    assert kills == {"driver": 2, "worker": 2}
    assert (merged(tmp_path)["count"], merged(tmp_path)["repeated_units"]) == (str(QUEENS[19]), 0)
