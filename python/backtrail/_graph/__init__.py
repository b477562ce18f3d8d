"""Graphs in any form, with their vertices numbered for the native half."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias, TypedDict

from .. import _native
from .._data import label, shown
from .._search import Settings
from .edges import Format
from .forms import read
from .weights import Weighing

GraphLike: TypeAlias = Iterable[Any]
"""A networkx graph, a list or a frame of edges, a dict of each vertex's neighbours, or an adjacency matrix."""


class Layout(TypedDict, total=False):
    """The keyword arguments that say how a graph is written, where it could be read in two ways."""

    format: Format | None
    """What the rows are: "edges", the rows of a "matrix", or each vertex's neighbours ("adjacency")."""
    columns: Iterable[Hashable] | None
    """The two columns that hold the ends of the edges: their headings, or in an array their places from 0."""


class Options(Layout, Settings, total=False):
    """The keyword arguments of a search in a graph."""


def split(options: Mapping[str, Any]) -> tuple[Layout, Settings]:
    """Part the keywords that are about the graph from those that are about the search."""
    settings: Any = dict(options)
    return Layout(format=settings.pop("format", None), columns=settings.pop("columns", None)), settings


class NumberedGraph:
    """A graph whose vertices are numbered from 0. It has weights only if it is given a `weighing`."""

    def __init__(
        self, graph: GraphLike, directed: bool | None, layout: Layout, weighing: Weighing | None = None
    ) -> None:
        if unknown := layout.keys() - Layout.__annotations__:
            raise TypeError(f"there is no keyword argument {min(unknown)!r} here")
        given = read(graph, layout.get("format"), layout.get("columns"), directed)
        vertices = dict.fromkeys(label("a vertex", vertex) for vertex in given.vertices)
        self._numbers = {vertex: number for number, vertex in enumerate(vertices)}
        self.edges = [(self._add(edge.one), self._add(edge.other)) for edge in given.edges]
        self.vertices = list(self._numbers)
        weights = None if weighing is None else weighing.weights(given)
        self.native = _native.Graph(len(self.vertices), self.edges, weights, bool(given.is_directed))

    def _add(self, end: object) -> int:
        return self._numbers.setdefault(label("the end of an edge", end), len(self._numbers))

    def number(self, vertex: Hashable) -> int:
        number = self._numbers.get(label("a vertex", vertex))
        if number is None:
            raise ValueError(f"the graph has no vertex {shown(vertex)}")
        return number

    def route(self, numbers: list[int]) -> list[Any]:
        return [self.vertices[number] for number in numbers]

    def colouring(self, colours: list[int]) -> dict[Any, int]:
        return dict(zip(self.vertices, colours, strict=True))
