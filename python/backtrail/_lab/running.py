"""Making a comparison's runs, here or on an executor."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any, Literal

from .. import _native
from .._data import listed, whole
from .._executors import Client, as_executor, check_version
from .._model import Model
from .._problem import Problem

Case = Problem[Any] | Model
Problems = Case | Iterable[Case] | Mapping[Any, Case]
Goal = Literal["first", "any", "all", "count"]
# Each one's name, and its settings.
Strategies = list[tuple[str, dict[str, Any]]]


def named_cases(problems: Problems) -> dict[str, Problem[Any]]:
    if not isinstance(problems, Mapping):
        problems = dict(
            enumerate([problems] if isinstance(problems, Problem | Model) else listed("problems", problems))
        )
    cases = {str(name): case.problem() if isinstance(case, Model) else case for name, case in problems.items()}
    if not cases or not all(isinstance(case, Problem) for case in cases.values()):
        raise ValueError("there must be models or problems, such as `queens.problem(8)`")
    if len(cases) < len(problems):
        raise ValueError("each problem needs a different name")
    return cases


def run_task(
    version: str,
    name: str,
    size: int,
    make: Callable[[], _native.Problem],
    strategies: Strategies,
    plan: dict[str, Any],
) -> str:
    """Do a worker's part. Every version must keep this name and its first argument, so as to be refused in plain words."""
    check_version(version)
    return _native.compare([(name, size, make())], strategies, plan)


class Runner:
    """The settings that all runs share."""

    def __init__(
        self,
        goal: Goal,
        seeds: Iterable[int],
        repeats: int,
        timeout: float,
        node_limit: int | None,
        executor: Executor | Client | None,
    ) -> None:
        self._seeds = list(dict.fromkeys(whole("a seed", seed) for seed in listed("seeds", seeds)))
        if not self._seeds:
            raise ValueError("there must be at least one seed")
        self._plan = {
            "goal": str(goal),
            "seeds": self._seeds,
            "repeats": whole("repeats", repeats, 1, 100_000),
            "timeout": timeout,
            "node_limit": None if node_limit is None else whole("node_limit", node_limit),
        }
        self._executor = as_executor(executor)

    def check(self, cases: dict[str, Problem[Any]], strategies: Strategies, rank_by: str) -> None:
        """Refuse what does not suit the cases, before any run."""
        _native.compare(_native_cases(cases), strategies, self._plan | {"seeds": []}, str(rank_by))

    def run(self, cases: dict[str, Problem[Any]], strategies: Strategies) -> str:
        """Return the runs as JSON Lines. A task has all the strategies, so that one machine makes the runs that are paired."""
        if self._executor is None:
            return _native.compare(_native_cases(cases), strategies, self._plan)
        tasks = [
            self._executor.submit(
                run_task, _native.VERSION, name, case._size, case._make, strategies, self._plan | {"seeds": [seed]}
            )
            for name, case in cases.items()
            for seed in self._seeds
        ]
        try:
            return "".join(task.result() for task in tasks)
        finally:
            for task in tasks:
                task.cancel()


def _native_cases(cases: dict[str, Problem[Any]]) -> list[tuple[str, int, _native.Problem]]:
    return [(name, case._size, case._native) for name, case in cases.items()]
