"""Keeping the workers busy, and booking what they bring back."""

import queue
import sys
import time
import warnings
from concurrent.futures import BrokenExecutor, CancelledError, Future
from datetime import UTC, datetime, timedelta

from .. import _native
from .pace import Pace
from .workers import Workers

_FIRST_LINE_SECONDS = 60.0
_LINE_EVERY_SECONDS = 300.0
_LOOK_EVERY_SECONDS = 0.5
# It gives up once so many tasks have failed in a row, over the time that so many should have taken.
_MOST_FAILURES = 20
_PATIENCE_IN_TASKS = 3
# A worker that is refused says so at once, and would otherwise be asked without a pause.
_PAUSE_SECONDS = 0.05


class Driver:
    """One call of `campaign`."""

    def __init__(self, books: _native.Campaign, workers: Workers, pace: Pace, is_quiet: bool) -> None:
        self._books, self._workers, self._pace, self._is_quiet = books, workers, pace, is_quiet
        self._out: dict[Future[bytes], bytes] = {}
        self._back: queue.SimpleQueue[Future[bytes]] = queue.SimpleQueue()
        self._failures = 0
        self._warned: set[str] = set()
        self._resumed, _ = books.progress()
        self._next_line = pace.started + _FIRST_LINE_SECONDS

    def run(self) -> None:
        """Go on until every unit is saved, or the time is up."""
        try:
            while not self._pace.is_over() and self._deal():
                self._settle(self._collect())
                self._report()
        finally:
            for future in self._out:
                future.cancel()

    def _deal(self) -> bool:
        """Send out as many tasks as there is room for, and return whether any are out."""
        capacity, (finished, units) = self._workers.capacity(), self._books.progress()
        while len(self._out) < capacity:
            task = self._books.deal(self._pace.task_units(units - finished, capacity))
            if task is None:
                break
            future = self._workers.submit(task, self._pace.task_seconds(), self._pace.seconds_left())
            self._out[future] = task
            future.add_done_callback(self._back.put)
        return bool(self._out)

    def _collect(self) -> list[Future[bytes]]:
        """Wait a moment, and return all the tasks that are back. Booking many at once saves most of the writing."""
        try:
            first = self._back.get(timeout=min(_LOOK_EVERY_SECONDS, self._pace.seconds_left()))
        except queue.Empty:
            return []
        return [first, *(self._back.get() for _ in range(self._back.qsize()))]

    def _settle(self, futures: list[Future[bytes]]) -> None:
        replies, errors = [], []
        for future in futures:
            task = self._out.pop(future)
            error = CancelledError("it was cancelled") if future.cancelled() else future.exception()
            if error is None and future.result():
                replies.append(future.result())
                continue
            self._books.take_back(task)
            if error is not None:
                errors.append(error)
        if replies:
            self._pace.note(*self._books.book(replies))
            self._failures = 0
        for error in errors:
            self._bear(error)
        if errors and not replies:
            time.sleep(_PAUSE_SECONDS)

    def _bear(self, error: BaseException) -> None:
        """Raise the error of a task only if the other workers are getting nowhere either."""
        self._failures += 1
        silence = time.monotonic() - self._pace.last_reply
        is_hopeless = self._failures >= _MOST_FAILURES and silence > _PATIENCE_IN_TASKS * self._pace.longest
        if is_hopeless or isinstance(error, BrokenExecutor):
            error.add_note("What was finished is saved, and the same call of `campaign` goes on from there.")
            raise error
        # Dask's words for a lost task differ for each, and ours only for each host.
        kind = str(error) if isinstance(error, ValueError) else type(error).__name__
        if kind not in self._warned:
            self._warned.add(kind)
            warnings.warn(f"a task failed, and goes to a worker again: {error!r}", RuntimeWarning, stacklevel=5)

    def _report(self) -> None:
        now = time.monotonic()
        if self._is_quiet or now < self._next_line:
            return
        self._next_line = now + _LINE_EVERY_SECONDS
        (finished, units), elapsed = self._books.progress(), now - self._pace.started
        line = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} progress: {finished / units:.1%}  {timedelta(seconds=int(elapsed))}"
        if finished > self._resumed:
            line += f", about {timedelta(seconds=int(elapsed * (units - finished) / (finished - self._resumed)))} left"
        print(line, file=sys.stderr, flush=True)
