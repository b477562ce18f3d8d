"""Telling from a frame's headings which columns hold the ends of its edges."""

import itertools
import re
from collections.abc import Sequence

# Every pair of columns is compared, and no table of edges is wider than this.
_MOST_COLUMNS = 256

_FROM = {"from", "source", "src", "origin", "parent", "u"}
_TO = {"to", "target", "dst", "dest", "destination", "child", "v"}
_NEIGHBOUR = {"neighbor", "neighbour", "adjacent", "border", "conflict", "clash"}
_VERTEX = {
    "node", "vertex", "name", "id", "code", "state", "country", "region", "city", "town", "station", "stop", "airport",
    "exam", "course", "student", "person", "friend", "team", "player", "user",
}  # fmt: skip
_SERIES = {("1", "2"), ("a", "b")}


def words(heading: object) -> list[str]:
    """Return the words of a heading in lower case: `FromNode_2` has `from`, `node` and `2`."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", str(heading))]


def are_made_up(headings: Sequence[object]) -> bool:
    """Whether a library has only numbered the columns, as in `0`, `column_0` and `f0`."""
    return all(re.fullmatch(rf"(column_|f)?{place}", str(heading)) for place, heading in enumerate(headings))


def _doubt(one: list[str], other: list[str]) -> int | None:
    """How weak a sign it is that two headings name the ends of an edge: 0 for `from` and `to`, and None for no sign."""
    if one and set(one) <= _VERTEX and any(word.removesuffix("s") in _NEIGHBOUR for word in other):
        return 2 if set(other[1:]) <= _VERTEX else None
    if len(one) != len(other):
        return None
    differing = [(own, its) for own, its in zip(one, other, strict=True) if own != its]
    shared = set(one) & set(other)
    if len(differing) != 1 or not shared <= _VERTEX:
        return None
    first, second = differing[0]
    if first in _FROM and second in _TO:
        return 1 if shared else 0
    return 3 if (first, second) == ("start", "end") or (shared and (first, second) in _SERIES) else None


def ends(headings: Sequence[object]) -> list[tuple[int, int]]:
    """Return the places of the pairs of columns that are likeliest to hold the ends."""
    spelled = enumerate(map(words, headings[:_MOST_COLUMNS]))
    doubts = {
        (one, other): doubt
        for (one, own), (other, its) in itertools.permutations(spelled, 2)
        if (doubt := _doubt(own, its)) is not None
    }
    least = min(doubts.values(), default=None)
    return [pair for pair, doubt in doubts.items() if doubt == least]
