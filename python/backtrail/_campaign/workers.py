"""Whatever runs a campaign's tasks, and what it runs."""

import functools
import os
import pickle
import socket
import time
from concurrent.futures import Executor, Future
from typing import Any

from .. import _native
from .._executors import Client, as_executor, check_version
from .._problem import Problem
from .._search import Settings

_RECOUNT_SECONDS = 1.0


@functools.lru_cache(maxsize=1)
def _rebuild(recipe: bytes) -> _native.Problem:
    problem: _native.Problem = pickle.loads(recipe)()
    return problem


def count_task(version: str, recipe: bytes, settings: Settings, task: bytes, seconds: float) -> bytes:
    """Do a worker's part. Every version must keep this name and its first argument, so as to be refused in plain words."""
    check_version(version)
    try:
        return _rebuild(recipe).count_task(task, seconds, settings)
    except ValueError as error:
        raise ValueError(f"on {socket.gethostname()}: {error}") from None


class Workers:
    """An executor, a Dask client, or else this thread."""

    def __init__(
        self, problem: Problem[Any], settings: Settings, executor: Executor | Client | None, count: int | None
    ) -> None:
        self._executor = as_executor(executor)
        if executor is None and count is not None:
            raise ValueError("`workers` has no effect without an executor; drop it, or give `threads`")
        if problem._native.calls_python:
            raise ValueError("a checkpoint cannot know what a predicate does; state it as constraints instead")
        self._problem, self._settings = problem, settings
        self._client = executor if isinstance(executor, Client) and count is None else None
        self._count: int = count or getattr(executor, "_max_workers", None) or os.cpu_count() or 1
        self._recount_at = 0.0
        if self._executor is not None:
            self._recipe = pickle.dumps(problem._make)
            self._settings = {**settings, "threads": 1 if settings["threads"] is None else settings["threads"]}
            # A pool forks at its first task. Any later, its processes would inherit the lock on the folder.
            self._executor.submit(int)

    def capacity(self) -> int:
        """Return how many tasks should be out: each worker has one in hand, and one to go on with."""
        if self._client is not None and time.monotonic() >= self._recount_at:
            self._count = max(1, sum(self._client.nthreads().values()))
            self._recount_at = time.monotonic() + _RECOUNT_SECONDS
        return 1 if self._executor is None else 2 * self._count

    def submit(self, task: bytes, seconds: float, timeout: float) -> Future[bytes]:
        """Start a task that is to take about so many `seconds`. One on this thread is cut off at the `timeout`."""
        if self._executor is not None:
            return self._executor.submit(count_task, _native.VERSION, self._recipe, self._settings, task, seconds)
        # Only on this thread does Ctrl-C stop the search.
        reply: Future[bytes] = Future()
        reply.set_result(self._problem._native.count_task(task, seconds, {**self._settings, "timeout": timeout}))
        return reply
