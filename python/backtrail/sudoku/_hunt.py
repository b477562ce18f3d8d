"""Searches for rare puzzles."""

from typing import Any, Literal, Unpack

from .. import _native
from .._data import is_number, shown, whole
from .._search import Settings, answer
from ._forms import CellArray, form_of
from ._results import Found
from ._run import STATUSES, Layout, Run, take_layout

_ORDER: dict[str, object] = {
    "aim": None, "remove_and_add": (0, 0), "minimal": False, "min_rating": None, "max_clues": None, "pool": None,
}  # fmt: skip


class HuntOptions(Layout, Settings, total=False):
    """The keyword arguments of a search: how its puzzles are written, and the `Settings`."""


def vicinity(
    puzzles: Any,
    *,
    remove: int = 1,
    add: int = 1,
    minimal: bool = False,
    limit: int | None = None,
    **options: Unpack[HuntOptions],
) -> Found:
    """Find every puzzle with one solution that is one of `puzzles` with `remove` clues taken away and `add` put in.

    No two are equivalent. A clue may come back, so a puzzle can be its own neighbour.
    """
    order = {"remove_and_add": (whole("remove", remove), whole("add", add)), "minimal": bool(minimal)}
    return answer(*_hunt(order, puzzles, limit, options))


def search(
    aim: Literal["hardest", "fewest-clues"],
    puzzles: Any = None,
    *,
    limit: int | None = None,
    min_rating: float | None = None,
    max_clues: int | None = None,
    pool: int | None = None,
    **options: Unpack[HuntOptions],
) -> Found:
    """Improve `puzzles`, or random ones, and return the new puzzles in the order in which they were found.

    The search has no end of its own, so it needs a `limit` on their number, or a `timeout` or a `node_limit`. It raises
    `Stopped` only if it ends short of its `limit`.
    """
    if limit is None and options.get("timeout") is None and options.get("node_limit") is None:
        raise ValueError("this search has no end of its own; give limit or timeout")
    if min_rating is not None and not (is_number(min_rating) and min_rating >= 0):
        raise ValueError(f"min_rating must be a number such as 17.5, not {shown(min_rating)}")
    if puzzles is None:
        if any(options.get(key) is not None for key in ("column", "header", "ignore", "encoding")):
            raise ValueError(
                "column, header, ignore and encoding are for puzzles to start from; give some, or drop them"
            )
    else:
        unlimited: Any = {**options, "timeout": None, "node_limit": None}
        checked = Run("check", puzzles, unlimited)
        for row, status in enumerate(STATUSES[number] for number in checked.numbers):
            if status in ("multiple", "none"):
                raise ValueError(f"row {row} does not have exactly one solution; correct it, or leave it out")
    order = {
        "aim": str(aim),
        "min_rating": min_rating,
        "max_clues": None if max_clues is None else whole("max_clues", max_clues),
        "pool": None if pool is None else whole("pool", pool),
    }
    found, stop = _hunt(order, [] if puzzles is None else puzzles, limit, options)
    return found if limit is None else answer(found, stop)


def _hunt(order: dict[str, Any], puzzles: Any, limit: int | None, options: HuntOptions) -> tuple[Found, str | None]:
    settings: dict[str, Any] = dict(options)
    (layout, encoding), form = take_layout(settings), form_of(puzzles)
    size = layout and layout["size"] or 9
    request = {**_ORDER, **order, "limit": None if limit is None else whole("limit", limit, 1), "size": size}
    (found, solutions, ratings), stop = _native.hunt_sudokus(
        request, form.rows(0, form.length, encoding), layout, settings
    )
    if isinstance(form, CellArray):
        found, solutions = as_cells(found, form.size), as_cells(solutions, form.size)
    return Found(found, solutions, ratings if request["aim"] == "hardest" else None), stop


def as_cells(cells: bytes, size: int) -> Any:
    """Make an array with a row for each grid."""
    import numpy

    return numpy.frombuffer(cells, dtype=numpy.uint8).reshape(-1, size * size).copy()
