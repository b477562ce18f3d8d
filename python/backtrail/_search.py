"""What every search shares: its settings, and how it stops early."""

from typing import Any, Literal, TypedDict, TypeVar

from ._ranking import Rule

T = TypeVar("T")


class Settings(TypedDict, total=False):
    """The keyword arguments that every search takes.

    `threads` is by default one for each core, `timeout` is in seconds, and `seed` is by default 0. `order`, `values`
    and `restarts` name heuristics, and `learn` and `cache` are "auto", "on" or "off".
    """

    threads: int | None
    """How many to use; by default, one for each core."""
    timeout: float | None
    """Raise `Stopped` after this many seconds."""
    node_limit: int | None
    """Raise `Stopped` after this many nodes."""
    seed: int | None
    """The seed of every random choice."""
    order: Rule | None
    """Which aspect to branch on, such as "mrv", "dom-wdeg" or "min: size / (1 + wdeg)", or a function that gives a key."""
    values: Rule | None
    """The order of its values, such as "random" or "max: value", or a function that gives a key."""
    restarts: str | None
    """ "luby", "geometric" or "lds", for a search for one solution or for the best."""
    learn: Literal["auto", "on", "off"] | None
    """Whether a search for one solution, or for the best, learns from its dead ends."""
    cache: Literal["auto", "on", "off"] | None
    """Whether a count remembers the counts of subproblems."""


class Stopped(Exception):
    """A search ended early, so it has no answer. `found` is what it had found by then."""

    def __init__(self, reason: str, found: object) -> None:
        super().__init__(reason, found)
        self.reason = reason
        self.found: Any = found

    def __str__(self) -> str:
        return f"the search stopped early: {self.reason}"


def answer(found: T, stop: str | None) -> T:
    """Return what was found, if the search was complete."""
    if stop is not None:
        raise Stopped(stop, found)
    return found
