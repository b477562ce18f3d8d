"""Searching for good heuristics with Optuna."""

import functools
import itertools
import math
import numbers
import random
import re
import shlex
import statistics
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import Any, NamedTuple

from .._data import shown, whole
from .._executors import Client
from .._problem import Problem
from .comparing import choice_lists, settings_of
from .report import Measure, Report
from .running import Goal, Problems, Runner, Strategies, named_cases

_NUMBER = r"\s*(-?\d+(?:\.\d+)?(?:e-?\d+)?)\s*"
_CONSTANT = re.compile(rf"\{{{_NUMBER}\.\.{_NUMBER}\}}")
# A range whose ends are this many times apart is sampled on a logarithmic scale.
_WIDE = 100
_USUAL_SPACE = {
    "order": ["mrv", "dom-wdeg", "activity", "last-conflict", "min: size / (1 + wdeg) ^ {0..3}"],
    "values": ["ascending", "descending", "middle-out", "least-constraining"],
    "restarts": ["none", "luby", "geometric"],
}
_PLAIN = {"order": "mrv"}


class Tuning(NamedTuple):
    """The best heuristics that `tune` found, and how they do on problems that it did not tune on."""

    settings: dict[str, str]
    """The keywords for a search, as in `m.solve(**tuning.settings)`."""
    report: Report
    """The runs on the problems that were held out."""
    tuned_on: list[str]
    held_out: list[str]
    study: Any
    """Optuna's study, with every trial."""

    @property
    def flags(self) -> str:
        """The same settings for the command."""
        return shlex.join(word for keyword, choice in self.settings.items() for word in (f"--{keyword}", choice))

    def __str__(self) -> str:
        return (
            f"Tuned on {len(self.tuned_on)} problems. On the other {len(self.held_out)}:\n\n"
            f"{self.report.table}\nThe winner of the tuning: {self.flags}"
        )


def _with_constants(formula: str, choose: Callable[[int, float, float], float]) -> str:
    """Replace each range by the number that is chosen for its place and its ends."""
    places = itertools.count(1)

    def constant(ends: re.Match[str]) -> str:
        least, most = map(float, ends.groups())
        if least > most:
            raise ValueError(f"the range {ends[0]} falls; give the least first")
        number = choose(next(places), least, most)
        return f"{number:.3g}" if number >= 0 else f"({number:.3g})"

    return _CONSTANT.sub(constant, formula)


def _suggested(trial: Any, space: dict[str, list[str]]) -> dict[str, Any]:
    def constant(formula: str, place: int, least: float, most: float) -> float:
        return float(trial.suggest_float(f"{place} in {formula}", least, most, log=0 < least <= most / _WIDE))

    chosen = {keyword: trial.suggest_categorical(keyword, own) for keyword, own in space.items()}
    return settings_of({key: _with_constants(own, functools.partial(constant, own)) for key, own in chosen.items()})


def _space(given: dict[str, Any], goal: Goal) -> dict[str, list[str]]:
    lists = choice_lists(given)
    if any(map(callable, itertools.chain(*lists.values()))):
        raise ValueError("a function has no constants to tune; write it as a formula, or use `compare`")
    usual = {key: own for key, own in _USUAL_SPACE.items() if key != "restarts" or goal in ("first", "any")}
    return {keyword: list(map(str, own)) for keyword, own in lists.items()} or usual


def _split(names: list[str], hold_out: float, seed: int) -> tuple[list[str], list[str]]:
    if not (isinstance(hold_out, numbers.Real) and 0 < hold_out < 1):
        raise ValueError(f"hold_out must be a share between 0 and 1, not {shown(hold_out)}")
    if len(names) < 2:
        raise ValueError("tuning needs at least two problems, so that one can be held out")
    held = set(random.Random(seed).sample(names, min(max(1, round(hold_out * len(names))), len(names) - 1)))
    return [name for name in names if name not in held], [name for name in names if name in held]


def _mean_log_nodes(report: Report, penalty: int) -> float:
    """A run that hits a limit counts as the `penalty`, or as twice its own nodes if that is more."""
    costs = (row["nodes"] if row["complete"] else max(penalty, 2 * row["nodes"]) for row in report)
    return statistics.fmean(math.log(max(1, cost)) for cost in costs)


def _objective(
    runner: Runner, cases: dict[str, Problem[Any]], space: dict[str, list[str]], rank_by: Measure
) -> Callable[[Any], float]:
    """Return what gives a trial the logarithm of its cost over that of plain `mrv`."""
    plain: Strategies = [("mrv", _PLAIN)]
    # Nodes repeat, but times must be taken side by side.
    known = Report._of(runner.run(cases, plain), rank_by) if rank_by == "nodes" else None

    @functools.cache
    def log_ratio(**settings: str) -> float:
        if known is not None:
            penalty = 2 * max(1, *(row["nodes"] for row in known))
            report = Report._of(runner.run(cases, [("tuned", settings)]), rank_by)
            return _mean_log_nodes(report, penalty) - _mean_log_nodes(known, penalty)
        [pair] = Report._of(runner.run(cases, [*plain, ("tuned", settings)]), rank_by).pairs
        return math.log(pair["ratio"]) * (1 if pair["strategy"] == "mrv" else -1)

    def objective(trial: Any) -> float:
        trial.set_user_attr("settings", settings := _suggested(trial, space))
        return log_ratio(**settings)

    return objective


def tune(
    problems: Problems,
    *,
    order: str | Iterable[str] | None = None,
    values: str | Iterable[str] | None = None,
    restarts: str | Iterable[str] | None = None,
    trials: int = 50,
    hold_out: float = 0.3,
    seed: int = 0,
    goal: Goal = "first",
    seeds: Iterable[int] = (0,),
    timeout: float = 10,
    node_limit: int | None = None,
    rank_by: Measure = "time",
    executor: Executor | Client | None = None,
    quiet: bool = False,
) -> Tuning:
    """Search among the listed heuristics on some of the problems, and try the best on the share that is held out.

    In a formula, a range such as `{0..2}` is a constant to tune. With no lists, the usual heuristics are tried. `seed`
    decides the split and the trials, and the other keywords are those of `compare`. It prints the result unless it is `quiet`.
    """
    try:
        import optuna
    except ImportError:
        raise ImportError("tuning needs Optuna; run `pip install optuna`") from None
    if rank_by == "score":
        raise ValueError('a score hangs on the rivals, so it cannot be tuned; rank by "integral" or "time"')
    cases, runner = named_cases(problems), Runner(goal, seeds, 1, timeout, node_limit, executor)
    space = _space({"order": order, "values": values, "restarts": restarts}, goal)
    for keyword, choice in ((keyword, choice) for keyword, own in space.items() for choice in own):
        example = settings_of({keyword: _with_constants(choice, lambda _, least, most: least)})
        runner.check(cases, [(choice, example)], rank_by)
    tuned_on, held_out = _split(list(cases), hold_out, whole("seed", seed, 0, 2**32 - 1))

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
        objective = _objective(runner, {name: cases[name] for name in tuned_on}, space, rank_by)
        study.optimize(objective, n_trials=whole("trials", trials, 1))
    finally:
        optuna.logging.set_verbosity(verbosity)

    settings = study.best_trial.user_attrs["settings"] if study.best_value < 0 else dict(_PLAIN)
    # With no settings a search may learn, cache or use a kernel, whose nodes are other work.
    default: Strategies = [] if rank_by == "nodes" else [("default", {"learn": "auto", "cache": "auto"})]
    rows = runner.run({name: cases[name] for name in held_out}, [*default, ("mrv", _PLAIN), ("tuned", settings)])
    tuning = Tuning(settings, Report._of(rows, rank_by), tuned_on, held_out, study)
    if not quiet:
        print(tuning)
    return tuning
