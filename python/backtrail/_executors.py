"""Whatever runs tasks for us."""

import socket
from concurrent.futures import Executor
from typing import Any, Protocol, runtime_checkable

from . import _native
from ._data import shown


@runtime_checkable
class Client(Protocol):
    """What is needed of a `distributed.Client`."""

    def get_executor(self, **settings: Any) -> Any: ...
    def nthreads(self) -> Any: ...


def as_executor(executor: Executor | Client | None) -> Executor | None:
    if not isinstance(executor, Executor | Client | None):
        raise ValueError(f"executor must be a Dask client or a `concurrent.futures.Executor`, not {shown(executor)}")
    chosen: Executor | None = executor.get_executor(pure=False) if isinstance(executor, Client) else executor
    return chosen


def check_version(version: str) -> None:
    """Refuse a task from another version."""
    if version != _native.VERSION:
        host = socket.gethostname()
        raise ValueError(f"{host} has backtrail {_native.VERSION}, not {version}; install the same on every worker")
