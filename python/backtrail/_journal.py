"""A native model that can be pickled, since it keeps the calls that built it."""

import io
import os
import pickle
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from . import _native
from ._expr import Postfix
from ._problem import Problem, S

_HEADER_BYTES = 100


class Aim(NamedTuple):
    objective: Postfix
    maximises: bool


class Journal:
    """A native model and its `calls`, which are pickled one after another since that takes little memory."""

    def __init__(self, calls: bytes = b"", spells_out_divisions: bool = False) -> None:
        self.native = _native.Model(spells_out_divisions)
        self._calls = bytearray(calls)
        stream = io.BytesIO(calls)
        while stream.tell() < len(calls):
            method, arguments = pickle.load(stream)
            getattr(self.native, method)(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return Journal, (bytes(self._calls),)

    def call(self, method: str, *arguments: object) -> int | None:
        """Call a method that changes the model, and return the variable that it makes, if any."""
        variable: int | None = getattr(self.native, method)(*arguments)
        self._calls += pickle.dumps((method, arguments))
        return variable

    def recipe(self, predicates: list[Callable[..., object]], aim: Aim | None) -> Callable[[], _native.Problem]:
        """Return what makes the problem of the model as it is now."""
        return partial(_pose, bytes(self._calls), predicates, aim)

    def problem(self, predicates: list[Callable[..., object]], aim: Aim | None) -> _native.Problem:
        if aim is None:
            return self.native.problem(None, [], predicates)
        return self.native.problem(aim.objective, [], predicates).towards(aim.maximises)


def _pose(
    calls: bytes, predicates: list[Callable[..., object]], aim: Aim | None, spells_out_divisions: bool = False
) -> _native.Problem:
    return Journal(calls, spells_out_divisions).problem(predicates, aim)


class ModelProblem(Problem[S]):
    """A model's problem. A checkpoint by the plan tree-1 knows it with its divisions spelled out."""

    def _native_for(self, checkpoint: str | os.PathLike[str] | None) -> _native.Problem:
        if checkpoint is not None and os.path.isfile(checkpoint):
            with open(checkpoint, "rb") as file:
                if b"\nplan: tree-1" in file.read(_HEADER_BYTES):
                    return self._make(spells_out_divisions=True)
        return self._native
