"""Asking the reader of graph files what headings, weights and directions mean, so that Python agrees with the command."""

import json
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from .. import _native
from .._data import is_number, is_whole, scalar, shown
from .edges import Edge

# An edge may have an attribute called `source`.
_ENDS = ("<from>", "<to>")


def spelled(value: Any) -> str:
    """Return the text that a file would have for a value. One with no such text gets a stand-in."""
    plain = scalar(value)
    if isinstance(plain, timedelta):
        plain = plain.total_seconds()
    if isinstance(plain, str):
        return unicodedata.normalize("NFC", plain.strip()) if plain.isprintable() else ascii(plain)
    if isinstance(plain, bool) or plain is None:
        return "" if plain is None else str(plain)
    if is_number(plain):
        return str(int(plain) if is_whole(plain) else float(plain))
    return f"<{type(plain).__name__}>"


def are_headings(row: Sequence[Any], below: Sequence[Any] = ()) -> bool:
    """Whether a file that starts with this row has a header, as it has with `source,target` or `team1,team2`."""
    names, cells = list(map(spelled, row)), [spelled(cell) or "?" for cell in below or "?" * len(row)]
    if len(names) < 2 or not all(names):
        return False
    graph = _native.Graph(json.dumps([names, cells]), columns=("1", "2"), ignored=["weights", "directions"])
    return names[0] not in graph.neighbours()


def read_table(headings: Sequence[Any], rows: Iterable[Sequence[str]], ends: Sequence[int] | None) -> _native.Graph:
    """Read rows of text below their headings, for their ends alone."""
    keys = list(map(spelled, headings))
    if len(set(keys)) < len(keys):
        raise ValueError(f"two of the columns {shown(headings)} have the same heading; rename one")
    text = json.dumps([dict(zip(keys, row, strict=True)) for row in rows])
    columns = None if ends is None else (str(ends[0] + 1), str(ends[1] + 1))
    return _native.Graph(text, directed=True, columns=columns, ignored=["weights", "directions"])


def ends_of(table: _native.Graph, headings: Sequence[Any]) -> list[int]:
    """Return the places of the columns in which the reader found the ends, if it read a table."""
    keys = [spelled(heading) or str(number) for number, heading in enumerate(headings, 1)]
    return [keys.index(column) for column in table.columns or () if column in keys]


def read_edges(vertices: Sequence[Any], edges: Sequence[Edge], **settings: Any) -> _native.Graph:
    """Read edges whose ends are places among the `vertices`, and whose attributes are text."""
    records = [{_ENDS[0]: one, _ENDS[1]: other, **attributes} for one, other, attributes in edges]
    # Each link has a line of its own, so that a message can say which is meant.
    links = "[\n" + ",\n".join(map(json.dumps, records)) + "]"
    text = f'{{"nodes": {list(range(len(vertices)))}, "links": {links}}}' if vertices else None

    def place(line: int) -> str:
        one, other, _ = edges[line - 2]
        return f"the edge from {shown(vertices[one])} to {shown(vertices[other])}"

    return _native.Graph(text, columns=_ENDS, place=place if edges else None, **settings)
