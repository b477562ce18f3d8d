"""Comparing heuristics."""

import itertools
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any

from .._data import listed
from .._executors import Client
from .._ranking import Rule
from .report import Measure, Report
from .running import Goal, Problems, Runner, Strategies, named_cases


def _choices(keyword: str, given: Any) -> list[Rule]:
    """Return what a keyword lists, which may be one name, formula or function, or None."""
    if given is None:
        return []
    return [
        own if callable(own) else str(own)
        for own in ([given] if isinstance(given, str) or callable(given) else listed(keyword, given))
    ]


def choice_lists(given: dict[str, Any]) -> dict[str, list[Rule]]:
    """Return the choices of each keyword that has any."""
    return {keyword: own for keyword, value in given.items() if (own := _choices(keyword, value))}


def _word(keyword: str, choice: Rule) -> str:
    if callable(choice):
        return str(getattr(choice, "__name__", "function")).strip("<>")
    return f"{keyword}-{choice}" if keyword in ("learn", "cache") else choice


def settings_of(chosen: dict[str, Rule]) -> dict[str, Any]:
    return {keyword: choice for keyword, choice in chosen.items() if (keyword, choice) != ("restarts", "none")}


def _combinations(lists: dict[str, list[Rule]]) -> Strategies:
    strategies: dict[str, dict[str, Any]] = {}
    for combination in itertools.product(*lists.values()):
        chosen = dict(zip(lists, combination, strict=True))
        stem = "/".join(itertools.starmap(_word, chosen.items()))
        names = itertools.chain([stem], (f"{stem} {number}" for number in itertools.count(2)))
        strategies[next(name for name in names if name not in strategies)] = settings_of(chosen)
    return list(strategies.items())


def compare(
    problems: Problems,
    *,
    order: Rule | Iterable[Rule] | None = None,
    values: Rule | Iterable[Rule] | None = None,
    restarts: str | Iterable[str] | None = None,
    learn: str | Iterable[str] | None = None,
    cache: str | Iterable[str] | None = None,
    goal: Goal = "first",
    seeds: Iterable[int] = (0,),
    repeats: int = 3,
    timeout: float = 10,
    node_limit: int | None = None,
    rank_by: Measure = "time",
    executor: Executor | Client | None = None,
) -> Report:
    """Run every combination of the listed heuristics on each problem, on one thread, and report each run.

    `timeout` and `node_limit` are for one run. With no lists, a few orders are compared. The keys of a dict of problems
    are their names, and "family/name" puts one in a family. `restarts` also takes "none". With an `executor`, as for
    `campaign`, each problem and seed is a task.
    """
    cases, runner = named_cases(problems), Runner(goal, seeds, repeats, timeout, node_limit, executor)
    given = {"order": order, "values": values, "restarts": restarts, "learn": learn, "cache": cache}
    strategies = _combinations(choice_lists(given) or {"order": ["static", "mrv", "dom-wdeg"]})
    runner.check(cases, strategies, rank_by)
    return Report._of(runner.run(cases, strategies), rank_by)
