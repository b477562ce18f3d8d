"""Heuristics of one's own, the lab's statistics, executors and tuning."""

import itertools
import json
import pickle
import re
from concurrent.futures import ProcessPoolExecutor

import backtrail as bt
import numpy as np
import pytest
from scipy import stats


def trapped(pairs):
    """Free choices, and then a triangle that cannot have two colours."""
    edges = [(2 * pair + 1, 2 * pair + 2) for pair in range(pairs)]
    edges += itertools.combinations(range(2 * pairs + 1, 2 * pairs + 4), 2)
    m = bt.Model()
    colours = m.ints(2 * pairs + 4, 0, 1)
    m.add(colours[a] + 2 * colours[b] != own for a, b in edges for own in (0, 3))
    return m


def knapsack(size):
    m = bt.Model()
    items = m.ints(size, 0, 2)
    m.add(sum(item * (3 + place) for place, item in enumerate(items)) <= 4 * size)
    worth = sum(item * (place * place % 7 + 1) for place, item in enumerate(items))
    return m, worth


def test_a_function_searches_as_the_formula_that_it_restates():
    def wdeg(aspect):
        return aspect.size / (1 + aspect.wdeg)

    report = bt.compare(
        bt.queens.problem(7), order=["dom-wdeg", "min: size / (1 + wdeg)", wdeg, lambda a: a.index], goal="count"
    )
    nodes = {row["strategy"]: row["nodes"] for row in report}
    assert nodes["dom-wdeg"] == nodes["min: size / (1 + wdeg)"] == nodes["wdeg"] != nodes["lambda"]


def test_a_function_sees_a_models_own_numbers_and_may_return_any_key():
    m = bt.Model()
    x = m.int(-5, 5)
    assert m.solve(values=lambda own: (own.value % 3 != 0, -own.value, str(own.least)))[x] == 3
    assert [own[x] for own in m.solutions(values=lambda own: abs(own.value), limit=3)] == [0, -1, 1]


def test_what_goes_wrong_in_a_heuristic_reaches_the_caller(tmp_path):
    for search in (bt.queens.count, bt.queens.solve, lambda size, **own: list(bt.queens.solutions(size, **own))):
        with pytest.raises(AttributeError, match="dom"):
            search(8, order=lambda aspect: aspect.dom)
    with pytest.raises(ZeroDivisionError):
        bt.compare(bt.queens.problem(8), values=lambda value: 1 / 0)
    with pytest.raises(ValueError, match="no feature `dom`"):
        bt.queens.count(8, order="min: dom")
    with pytest.raises(ValueError, match="write the heuristic as a formula"):
        bt.queens.count(8, order=lambda aspect: 0, checkpoint=tmp_path / "saved")


def saved(path, nodes):
    """A report in which strategy `s` takes `nodes[s][i]` on instance `i`."""
    base = {"size": None, "seed": "0", "repeat": 1, "status": "solved", "answer": "1", "backtracks": "0", "depth": 1}
    rows = [
        base | {"instance": str(case), "strategy": str(own), "nodes": str(count), "seconds": 1, "par2_seconds": 1}
        for (own, case), count in np.ndenumerate(nodes)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return bt.Report.load(path, rank_by="nodes")


@pytest.mark.parametrize(
    ("instances", "has_ties"), [(6, False), (30, False), (50, False), (300, False), (9, True), (300, True)]
)
def test_the_statistics_agree_with_scipy(tmp_path, instances, has_ties):
    rng = np.random.default_rng(instances)
    logs = rng.normal(size=(4, instances)) + np.arange(4)[:, None] * 2 / instances**0.5
    nodes = (2 ** (20 + (logs.round() if has_ties else logs))).astype(int)
    report = saved(tmp_path / "runs", nodes)
    expected = []
    for pair in report.pairs:
        ratios = np.log2(nodes[int(pair["against"])]) - np.log2(nodes[int(pair["strategy"])])
        expected.append(stats.wilcoxon(ratios).pvalue)
        assert (pair["wins"], pair["losses"]) == ((ratios > 0).sum(), (ratios < 0).sum())
        assert (pair["ratio"], pair["p"]) == pytest.approx((stats.gmean(2**ratios), expected[-1]), rel=1e-6)
    holm = np.minimum(np.maximum.accumulate(np.sort(expected) * np.arange(6, 0, -1)), 1)
    assert sorted(pair["corrected_p"] for pair in report.pairs) == pytest.approx(holm, rel=1e-6)

    best, other = report.pairs[0]["strategy"], report.pairs[0]["against"]
    interval = stats.ttest_rel(np.log(nodes[int(other)]), np.log(nodes[int(best)])).confidence_interval()
    printed = re.search(r"\(([\d.]+) to ([\d.]+)\)", report.table).groups()
    assert list(map(float, printed)) == pytest.approx(np.exp(interval), rel=0.02, abs=0.01)


def test_optimisers_are_compared_on_an_executor_as_they_are_here(tmp_path):
    models = {f"knapsack/{size}": knapsack(size) for size in (6, 8)}
    problems = {name: m.problem(maximise=worth) for name, (m, worth) in models.items()}
    settings = {"values": ["ascending", "max: value"], "seeds": [1, 2], "repeats": 1, "rank_by": "integral"}
    with ProcessPoolExecutor(2) as pool:
        reports = bt.compare(problems, **settings), bt.compare(problems, **settings, executor=pool)
    here, there = (
        sorted((row["instance"], row["strategy"], row["seed"], row["nodes"]) for row in own) for own in reports
    )
    assert here == there and len(here) == 8
    for name, (m, worth) in models.items():
        best = m.maximise(worth).objective
        assert (
            {row["objective"] for row in reports[1] if row["instance"] == name}
            == {best}
            == {problems[name].first()[worth]}
        )
    reports[1].save(tmp_path / "runs")
    again = pickle.loads(pickle.dumps(bt.Report.load(tmp_path / "runs", "integral")))
    assert (
        again.table == reports[1].table and "knapsack" in again.tables("families") and "<svg" in again.plot("progress")
    )
    with pytest.raises(ValueError, match="no instance has an objective"):
        bt.compare(bt.queens.problem(30), goal="count", rank_by="value")


def test_tuning_finds_the_constant_that_matters_and_reports_on_other_problems(capsys):
    problems = {pairs: trapped(pairs) for pairs in range(6, 12)}
    with ProcessPoolExecutor(2) as pool:
        tuning = bt.tune(problems, order="min: index * {-1..1}", trials=8, rank_by="nodes", executor=pool)
    assert (
        re.fullmatch(r"--order 'min: index \* \(-[\d.]+\)'", tuning.flags) and tuning.flags in capsys.readouterr().out
    )
    assert {row["instance"] for row in tuning.report} == set(tuning.held_out) and len(tuning.held_out) == 2
    assert sorted(tuning.tuned_on + tuning.held_out, key=int) == list(map(str, problems))
    assert tuning.report.pairs[0]["strategy"] == "tuned" and tuning.report.pairs[0]["ratio"] > 10
    assert problems[6].solve(**tuning.settings) is None


def test_tuning_by_time_has_the_default_beside_it_and_checks_its_lists_first():
    problems = [bt.queens.problem(size) for size in (6, 7, 8)]
    assert {row["strategy"] for row in bt.tune(problems, trials=3, quiet=True).report} == {"default", "mrv", "tuned"}
    for wrong, cause in (({"order": ["mrv", "min: {0..1} * dom"]}, "no feature"), ({"hold_out": 1}, "between 0 and 1")):
        with pytest.raises(ValueError, match=cause):
            bt.tune(problems, **wrong)
