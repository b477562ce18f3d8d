"""Exact cover. An option lists items, and a solution lists the indices of options that hold each item exactly once."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeAlias, Unpack

from . import _native
from ._problem import Problem
from ._search import Settings, listed

Options: TypeAlias = Iterable[Iterable[Hashable]]


def _numbered(name: str, things: Iterable[Hashable]) -> dict[Hashable, int]:
    try:
        return {thing: number for number, thing in enumerate(dict.fromkeys(listed(name, things)))}
    except TypeError as error:
        raise ValueError(f"{name} must be hashable, such as strings, numbers or tuples: {error}") from None


def problem(
    options: Options, *, items: Iterable[Hashable] | None = None, secondary: Iterable[Hashable] = ()
) -> Problem[list[int]]:
    """Pose an exact cover of `items`, which by default are those that the options have.

    A `secondary` item may also be left uncovered. An option may be a dict that gives each secondary item a colour, and
    each other None. Options can then share an item if they give it the same colour.
    """
    rows = [
        list(option.items()) if isinstance(option, Mapping) else [(item, None) for item in listed("an option", option)]
        for option in listed("options", options)
    ]
    optional = _numbered("secondary", secondary)
    mentioned = _numbered("items", (item for row in rows for item, _ in row))
    required = [item for item in (mentioned if items is None else _numbered("items", items)) if item not in optional]
    numbers = _numbered("items", [*required, *optional])
    colours = _numbered("colours", (colour for row in rows for _, colour in row))
    for index, row in enumerate(rows):
        if len({item for item, _ in row}) < len(row):
            raise ValueError(f"option {index} has an item twice; remove one")
        for item, colour in row:
            if item not in numbers:
                raise ValueError(f"option {index} has {item!r}, which is not among the items; add it there")
            if colour is not None and item not in optional:
                raise ValueError(f"option {index} gives {item!r} a colour; only secondary items can have one")
    spelled = [
        [f"i{numbers[item]}" + ("" if colour is None else f":c{colours[colour]}") for item, colour in row]
        for row in rows
    ]
    primary, others = ([f"i{numbers[item]}" for item in group] for group in (required, optional))
    return Problem(_native.cover(primary, others, spelled), list, len(rows))


def solve(options: Options, **settings: Unpack[Settings]) -> list[int] | None:
    """Return one solution, or None if there is none."""
    return problem(options).first(**settings)


def count(options: Options, **settings: Unpack[Settings]) -> int:
    """Count the solutions."""
    return problem(options).count(**settings)


def solutions(options: Options, **settings: Unpack[Settings]) -> Iterator[list[int]]:
    """Yield the solutions as they are found."""
    return problem(options).solutions(**settings)
