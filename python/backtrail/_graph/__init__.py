"""Graphs in any form, with their vertices numbered for the native half."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from typing import Any, TypeAlias, TypedDict

from .. import _native
from .._data import BOOKKEEPING, label, names, shown
from .._problem import Problem, S
from .._search import Settings
from .edges import Edge, Format, Given
from .forms import is_networkx, read
from .reader import read_edges, spelled

GraphLike: TypeAlias = Iterable[Any]
"""A networkx graph, a list or a frame of edges, a dict of each vertex's neighbours, or an adjacency matrix."""


class Layout(TypedDict, total=False):
    """The keyword arguments that say how a graph is written, where it could be read in two ways."""

    format: Format | None
    """What the rows are: "edges", the rows of a "matrix", or each vertex's neighbours ("adjacency")."""
    columns: Iterable[Hashable] | None
    """The two columns that hold the ends of the edges: their headings, or in an array their places from 0."""
    ignore: str | Iterable[Hashable] | None
    """What to leave out: "weights", "directions", or attributes and columns by their names."""


class Options(Layout, Settings, total=False):
    """The keyword arguments of a search in a graph."""


def split(options: Mapping[str, Any]) -> tuple[Layout, Settings]:
    """Part the keywords that are about the graph from those that are about the search."""
    settings: Any = dict(options)
    layout: Any = {key: settings.pop(key, None) for key in Layout.__annotations__}
    return layout, settings


def _kept(given: Given, weight: Hashable, ignored: list[str]) -> dict[Any, str]:
    """Return the attributes that may be weights or directions, each with its name as text."""
    every = {name: spelled(name) for edge in given.edges for name in edge.attributes}
    if weight is not None and ("weights" in ignored or spelled(weight) in ignored):
        raise ValueError("the weight is both named and ignored; drop one of the two")
    for name in ignored if weight is None else [*ignored, spelled(weight)]:
        if given.edges and name not in [*every.values(), "weights", "directions"]:
            raise ValueError(f"no edge has {shown(name)}; they have {shown(list(every))}")
    return {
        name: text
        for name, text in every.items()
        if name == weight or (text not in ignored and text.lower() not in BOOKKEEPING)
    }


class NumberedGraph:
    """A graph whose vertices are numbered from 0. It has weights only if it `needs_weights`."""

    def __init__(
        self,
        graph: GraphLike,
        directed: bool | None,
        layout: Layout,
        needs_weights: bool = False,
        weight: Hashable = None,
    ) -> None:
        if unknown := layout.keys() - Layout.__annotations__:
            raise TypeError(f"there is no keyword argument {min(unknown)!r} here")
        given = read(graph, layout.get("format"), layout.get("columns"), directed)
        vertices = dict.fromkeys(label("a vertex", vertex) for vertex in given.vertices)
        self._numbers = {vertex: number for number, vertex in enumerate(vertices)}
        ignored = names("ignore", layout.get("ignore"))
        kept = _kept(given, weight, ignored)
        self.edges = [
            Edge(self._add(one), self._add(other), {kept[name]: spelled(own[name]) for name in own if name in kept})
            for one, other, own in given.edges
        ]
        self.vertices = list(self._numbers)

        if "weights" in ignored and not needs_weights:
            raise ValueError('only shortest and longest use weights; drop `ignore="weights"`')
        needs_weights &= "weights" not in ignored
        if needs_weights and weight is None and given.may_have_keys:
            raise ValueError(
                "the third member of each edge could be its weight, or its key in a multigraph; give "
                '`format="edges"` for weights, or `ignore="weights"` to count steps'
            )
        left_out = [] if needs_weights else ["weights"]
        has_directions = bool(kept) and directed is not False and "directions" not in ignored
        reading = partial(read_edges, self.vertices, self.edges, directed=bool(given.is_directed))
        settings = {
            "ignored": left_out if has_directions and not is_networkx(graph) else [*left_out, "directions"],
            "weight": spelled(weight) if weight is not None and self.edges else None,
        }
        self.native = reading(**settings)
        # This has numbers for the vertices, whose own types a worker might not know.
        self._read_again = partial(read_edges, range(len(self.vertices)), self.edges, **reading.keywords, **settings)
        # A Graph forgets which end of an edge came first, and a DiGraph has an edge for each way that there is.
        must_agree = is_networkx(graph) and has_directions
        if must_agree and reading(ignored=["weights"]).neighbours() != self.native.neighbours():
            raise ValueError(
                "an attribute such as `oneway` gives an edge other directions than the graph does; make it a DiGraph "
                'with an edge for each way, or give `ignore="directions"`'
            )
        if given.lists_both_ways and given.is_directed is None and self.native.is_weighted():
            self._check_both_ways()

    def _check_both_ways(self) -> None:
        each_way: dict[tuple[int, int], set[frozenset[Any]]] = {}
        for one, other, attributes in self.edges:
            each_way.setdefault((one, other), set()).add(frozenset(attributes.items()))
        for (one, other), own in each_way.items():
            if each_way.get((other, one), own) != own:
                raise ValueError(
                    f"the edge from {shown(self.vertices[one])} to {shown(self.vertices[other])} is not like the edge "
                    "back; give `directed=True`, or `directed=False` for two edges that both go both ways"
                )

    def _add(self, end: object) -> int:
        return self._numbers.setdefault(label("the end of an edge", end), len(self._numbers))

    def number(self, vertex: Hashable) -> int:
        number = self._numbers.get(label("a vertex", vertex))
        if number is None:
            raise ValueError(f"the graph has no vertex {shown(vertex)}")
        return number

    def problem(self, decode: Callable[[list[Any], list[int]], S], method: str, *arguments: object) -> Problem[S]:
        """Pose what this `method` of the native graph does. `decode` takes the vertices and a solution."""
        make = partial(_pose, self._read_again, method, arguments)
        made = getattr(self.native, method)(*arguments)
        return Problem(make, partial(decode, self.vertices), len(self.vertices), made)


def _pose(read: Callable[[], _native.Graph], method: str, arguments: tuple[object, ...]) -> _native.Problem:
    problem: _native.Problem = getattr(read(), method)(*arguments)
    return problem
