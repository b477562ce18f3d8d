"""Choosing the attribute of the edges that is their weight."""

from collections.abc import Hashable, Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from .. import _native
from .._data import BOOKKEEPING, is_number, label, listed, scalar, shown
from .edges import Edge, Given
from .headings import words

_WEIGHT_WORDS = {
    "w",
    "weight",
    "length",
    "distance",
    "dist",
    "cost",
    "duration",
    "km",
    "mile",
    "metre",
    "meter",
    "minute",
}
_COUNT_STEPS = 'or give `ignore="weights"` to count steps'


def is_weight_name(name: object) -> bool:
    """Whether a heading or an attribute is called as weights are, such as `km` or `edge_length`."""
    return any(word in _WEIGHT_WORDS or word.removesuffix("s") in _WEIGHT_WORDS for word in words(name))


def _as_float(value: Any) -> float | None:
    """A number may be text, as it is in a graph that was read from DOT."""
    plain = scalar(value)
    if isinstance(plain, timedelta):
        return plain.total_seconds()
    try:
        return float(plain) if is_number(plain) or isinstance(plain, str) else None
    except (TypeError, ValueError):
        return None
    except OverflowError:
        return float("inf")


def _weight(edge: Edge, name: Hashable) -> float:
    weight = _as_float(edge.attributes.get(name))
    if weight is None or not 0 <= weight <= _native.MAX_WEIGHT:
        raise ValueError(
            f"the {name!r} of the edge from {shown(edge.one)} to {shown(edge.other)} is "
            f"{shown(edge.attributes.get(name))}; make it a number from 0 to {_native.MAX_WEIGHT}, {_COUNT_STEPS}"
        )
    return weight


def _check_both_ways(edges: list[Edge], weights: list[float]) -> None:
    each_way: dict[tuple[Any, Any], set[float]] = {}
    for edge, weight in zip(edges, weights, strict=True):
        each_way.setdefault((edge.one, edge.other), set()).add(weight)
    for (one, other), own in each_way.items():
        if each_way.get((other, one), own) != own:
            raise ValueError(
                f"the weight from {shown(one)} to {shown(other)} is not the weight back; give `directed=True`, or "
                "`directed=False` for two edges that both go both ways"
            )


class Weighing(NamedTuple):
    """What the caller has said about the weights."""

    weight: Hashable
    ignore: str | Iterable[Hashable] | None

    def _ignored(self) -> list[Hashable]:
        if self.ignore is None:
            return []
        return [self.ignore] if isinstance(self.ignore, str) else listed("ignore", self.ignore)

    def _name(self, edges: list[Edge]) -> Hashable:
        """The attribute that is the weight, or None to count steps."""
        names, ignored = list(dict.fromkeys(name for edge in edges for name in edge.attributes)), self._ignored()
        if self.weight is not None and ("weights" in ignored or self.weight in ignored):
            raise ValueError("the weight is both named and ignored; drop one of the two")
        for name in [self.weight, *ignored]:
            if edges and name is not None and label("an attribute", name) not in [*names, "weights"]:
                raise ValueError(f"no edge has {shown(name)}; they have {shown(names)}")
        if self.weight is not None or "weights" in ignored:
            return self.weight
        kept = [name for name in names if name not in ignored and str(name).lower() not in BOOKKEEPING]
        if "weight" in kept:
            return "weight"
        rivals = [name for name in kept if is_weight_name(name) or any(_is_measure(edge, name) for edge in edges)]
        if len(rivals) > 1 or (rivals and not is_weight_name(rivals[0])):
            raise ValueError(
                f"the edges have numbers called {shown(rivals)}; name the weight, as in `weight={rivals[0]!r}`, "
                + _COUNT_STEPS
            )
        return rivals[0] if rivals else None

    def weights(self, graph: Given) -> list[float] | None:
        """Return the weight of each edge, or None to count steps."""
        name = self._name(graph.edges)
        if name is None:
            return None
        weights = [_weight(edge, name) for edge in graph.edges]
        if graph.lists_both_ways and graph.is_directed is None:
            _check_both_ways(graph.edges, weights)
        # Counting steps is quicker, and a matrix of 0 and 1 then gives the path that its list of edges gives.
        return None if set(weights) <= {1} else weights


def _is_measure(edge: Edge, name: Hashable) -> bool:
    value = edge.attributes.get(name)
    return not isinstance(scalar(value), bool) and _as_float(value) is not None
