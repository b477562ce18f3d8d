"""Long counts on many machines, and auditing them."""

import json
import os
from concurrent.futures import Executor
from contextlib import closing
from typing import Any, Literal

from .._data import shown, whole
from .._executors import Client
from .._model import Model
from .._problem import Problem
from .._search import Settings, answer
from .driver import Driver
from .pace import Pace
from .workers import Workers

Folder = str | os.PathLike[str]


class Disagreement(Exception):
    """An audit has found a count that is wrong. `audits` is what `audit` would have returned."""

    def __init__(self, message: str, audits: list[dict[str, Any]]) -> None:
        super().__init__(message, audits)
        self.audits = audits

    def __str__(self) -> str:
        return str(self.args[0])


def _checked(problem: Problem[Any] | Model, folder: Folder) -> Problem[Any]:
    if not isinstance(problem, Problem | Model):
        raise ValueError(f"expected a model or a problem, such as `queens.problem(20)`, not {shown(problem)}")
    if not isinstance(folder, str | os.PathLike):
        raise ValueError(f"folder must be a path, not {shown(folder)}")
    return problem.problem() if isinstance(problem, Model) else problem


def campaign(
    problem: Problem[Any] | Model,
    folder: Folder,
    executor: Executor | Client | None = None,
    *,
    workers: int | None = None,
    threads: int | None = None,
    task_seconds: float = 120,
    timeout: float | None = None,
    order: str | None = None,
    cache: Literal["auto", "on", "off"] | None = None,
    quiet: bool = False,
) -> int:
    """Count the solutions in tasks, and save what comes back in `folder`. The same call goes on from there.

    The `executor` is a client of `dask.distributed` or any `concurrent.futures.Executor`. Without one, the tasks run on
    all the cores of this machine. `workers` is how many tasks the executor runs at once, if it cannot tell, and
    `threads` is how many each task uses, by default one. A task takes about `task_seconds` at most.

    Unless it is `quiet`, it writes its progress to stderr every few minutes. After a `timeout`, `Stopped.found` is a
    lower bound.
    """
    posed = _checked(problem, folder)
    pace = Pace(task_seconds, timeout)
    settings: Settings = {"order": order, "cache": cache, "threads": threads}
    crew = Workers(posed, settings, executor, None if workers is None else whole("workers", workers, 1))
    books, stop = posed._native.open_campaign(folder, {**settings, "timeout": timeout})
    answer(0, stop)
    assert books is not None, "only a stop leaves no campaign"
    with closing(books):
        Driver(books, crew, pace, bool(quiet)).run()
        at_least, is_total = books.merged()
    if not is_total and not pace.is_over():
        raise ValueError(f"{os.fspath(folder)}: checkpoints have gone while the campaign ran; call it again to go on")
    return answer(at_least, None if is_total else "the time limit was reached")


def audit(
    problem: Problem[Any] | Model,
    folder: Folder,
    seconds: float = 60,
    *,
    seed: int | None = None,
    threads: int | None = None,
    order: str | None = None,
) -> list[dict[str, Any]]:
    """Recount a random sample of the count in `folder` for about this long, and record the result there.

    It returns what `backtrail audit --json` prints, and raises `Disagreement` on a mismatch. If the time is too short to
    cover every host, it raises `Stopped`.
    """
    own_seed = None if seed is None else whole("seed", seed)
    found = _checked(problem, folder)._native.audit(folder, seconds, own_seed, {"threads": threads, "order": order})
    audits: list[dict[str, Any]] = list(map(json.loads, found))
    for own in audits:
        if own["mismatches"]:
            raise Disagreement(" ".join(own["sentences"]), audits)
    is_whole = not any(own["uncovered_hosts"] for own in audits)
    return answer(audits, None if is_whole else "the time was too short to cover every host")
