"""Anything that can be searched."""

import os
from collections.abc import Callable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar, Unpack

from . import _native
from ._data import shown, whole
from ._search import Settings, answer

S = TypeVar("S")


class Interval(NamedTuple):
    """An estimated figure, and the ends of its 95% interval."""

    value: float
    low: float
    high: float


class Estimate(NamedTuple):
    """What a count is expected to find and to cost. It is never the count itself."""

    solutions: Interval
    nodes: Interval
    seconds: Interval


class Problem(Generic[S]):
    """A problem whose solutions are of type `S`. Each module's `problem` function makes one. It can be pickled."""

    def __init__(
        self,
        make: Callable[..., _native.Problem],
        decode: Callable[[list[int]], S],
        size: int,
        made: _native.Problem | None = None,
    ) -> None:
        # A native problem cannot be pickled, so `make` holds the plain data that it is made from.
        self._make = make
        self._native = make() if made is None else made
        self._decode = decode
        self._size = size

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._make, self._decode, self._size)

    def first(self, **settings: Unpack[Settings]) -> S | None:
        """Return a solution, the same on any number of threads, or None if there is none."""
        values, stop = self._native.first(settings)
        return answer(None if values is None else self._decode(values), stop)

    def count(
        self,
        *,
        limit: int | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        **settings: Unpack[Settings],
    ) -> int:
        """Count the solutions, up to `limit`. After a stop, `Stopped.found` is a lower bound.

        With a `checkpoint`, the count is saved to that file as it goes, and the same call goes on from there.
        """
        if limit is not None and checkpoint is not None:
            raise ValueError("a checkpoint is for a whole count; drop the limit")
        if not isinstance(checkpoint, str | os.PathLike | None):
            raise ValueError(f"checkpoint must be a path, not {shown(checkpoint)}")
        return answer(*self._native_for(checkpoint).count(_limit(limit), checkpoint, settings))

    def _native_for(self, checkpoint: str | os.PathLike[str] | None) -> _native.Problem:
        return self._native

    def solutions(self, *, limit: int | None = None, **settings: Unpack[Settings]) -> Iterator[S]:
        """Yield the solutions as they are found. Dropping the iterator stops the search.

        It uses one thread unless it is told otherwise, since on several the order varies. After a stop,
        `Stopped.found` is the number that were yielded.
        """
        return self._take_all(_native.Solutions(self._native, _limit(limit), settings))

    def _take_all(self, search: _native.Solutions) -> Iterator[S]:
        yielded = 0
        try:
            while True:
                ready, stop = search.take()
                if not ready:
                    answer(yielded, stop)
                    return
                yielded += len(ready)
                yield from map(self._decode, ready)
        finally:
            # A traceback would keep the search alive.
            del search

    def estimate(self, seconds: float = 3, **settings: Unpack[Settings]) -> Estimate:
        """Sample the count for about this long, and estimate its solutions, nodes and time."""
        figures, stop = self._native.estimate(seconds, settings)
        estimate = answer(None if figures is None else Estimate(*(Interval(*figure) for figure in figures)), stop)
        assert estimate is not None, "only a stop leaves no estimate"
        return estimate


def _limit(limit: int | None) -> int | None:
    return None if limit is None else whole("limit", limit, 1)
