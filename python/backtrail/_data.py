"""Turning whatever people hand us into plain lists, rows and numbers. Every entry point reads its data through this.

NumPy, pandas, polars, Arrow and SciPy are looked for only among the modules that are loaded, so none is imported.
"""

import itertools
import math
import operator
import reprlib
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence, Sized
from collections.abc import Set as AbstractSet
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

# An endless generator, or a view that repeats one row, would otherwise fill the memory.
_MOST_ITEMS = 20_000_000
_MOST_CELLS = 60_000_000
# Python hashes a tuple by recursion, and crashes on one that is deep enough.
_MOST_DEPTH = 100
# Past this, a float may not be the whole number that was meant.
_MOST_EXACT = 2**53

BOOKKEEPING = frozenset({"", "id", "index", "key", "level_0", "unnamed: 0"})
"""The headings, in lower case, of columns that only tell the rows apart."""
_ABOUT_A_ROW = BOOKKEEPING | {"name", "label", "option", "clause", "weight", "cost"}


def is_from(value: object, module: str, *classes: str) -> bool:
    """Whether the value is of one of a library's classes."""
    library = sys.modules.get(module)
    for name in classes:
        if isinstance(value, getattr(library, name, ())):
            return True
    return False


def is_sparse(value: object) -> bool:
    """Whether it is one of SciPy's sparse arrays."""
    return is_from(value, "scipy.sparse", "sparray", "spmatrix")


def is_frame(value: Any) -> bool:
    """Whether it is a table whose columns have headings."""
    if is_from(value, "numpy", "ndarray"):
        return value.dtype.names is not None and value.ndim == 1
    return hasattr(type(value), "columns")


def is_collection(value: object) -> bool:
    """Whether it holds items. Text does not, nor does an array with no dimensions or a list that Arrow lacks."""
    if isinstance(value, list | tuple):
        return True
    if isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0:
        return False
    return is_frame(value) or (isinstance(value, Iterable) and getattr(value, "is_valid", True) is not False)


def shown(value: object) -> str:
    """Return a short text for a message, however large or deep the value is."""
    return reprlib.repr(value)


def scalar(value: Any) -> Any:
    """Return Python's own value for one of NumPy's or Arrow's, and None for one that is missing."""
    if type(value) in (str, int, float, bool, tuple):
        return None if type(value) is float and math.isnan(value) else value
    if is_from(value, "pyarrow", "Scalar"):
        value = value.as_py()
    elif is_from(value, "numpy", "generic", "ndarray") and value.ndim == 0:
        # A time would become a bare number.
        value = value[()] if value.dtype.kind in "mM" else value.tolist()
    is_nan = (isinstance(value, Real) or is_from(value, "numpy", "datetime64")) and value != value  # noqa: PLR0124
    is_null = type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, Decimal) and value.is_nan())
    return None if is_nan or is_null else value


def is_number(value: object) -> bool:
    """Whether a plain value is a number. A truth value is one too."""
    return type(value) in (int, float) or isinstance(value, Real | Decimal)


def is_whole(value: Any) -> bool:
    """Whether a plain value is a whole number, such as 3 or 3.0."""
    return isinstance(value, int) or (is_number(value) and abs(value) <= _MOST_EXACT and value == int(value))


def whole(name: str, number: Any, least: int = 0, most: int = 2**63 - 1) -> int:
    """Return `number` as an int, if it is a whole number in the range."""
    plain = number if type(number) is int else scalar(number)
    try:
        checked = int(plain) if is_whole(plain) else operator.index(plain)
    except TypeError:
        raise ValueError(f"{name} must be a whole number, not {shown(number)}") from None
    if checked < least:
        raise ValueError(f"{name} must be at least {least}")
    if checked > most:
        raise ValueError(f"{name} must be at most {most}")
    return checked


def label(name: str, value: Any) -> Hashable:
    """Return a value that can name a vertex, an item or a state: one that is there, and can be a dict's key."""
    if type(value) in (str, int):
        return value  # type: ignore[no-any-return]
    plain: Hashable = scalar(value)
    if plain is None:
        raise ValueError(f"{name} is missing: it is {shown(value)}; fill it in, or drop its row")
    level, depth = [plain], 0
    while level := [part for own in level if isinstance(own, tuple) for part in own]:
        depth += 1
        if depth > _MOST_DEPTH:
            raise ValueError(f"{name} must not be nested more than {_MOST_DEPTH} deep")
    try:
        hash(plain)
    except TypeError:
        raise ValueError(
            f"{name} must be hashable, such as a string, a number or a tuple, not {shown(value)}"
        ) from None
    return plain


class Table(NamedTuple):
    """A frame or a two-dimensional array."""

    rows: list[list[Any]]
    headings: list[Any] | None = None
    """None for an array."""
    labels: list[Any] | None = None
    """The labels that pandas gives the rows."""
    named_index: Any = None
    """A pandas index that `set_index` made of columns."""


def _check_size(name: str, size: int, most: int) -> None:
    if size > most:
        raise ValueError(f"{name} must have at most {most} values")


def _array_items(name: str, array: Any) -> list[Any]:
    """The items of a NumPy array of any subclass, as nested lists with None where it is masked."""
    _check_size(name, max(array.size, len(array)), _MOST_CELLS)
    if array.dtype.kind in "mM" and not is_from(array, "numpy.ma", "MaskedArray"):
        return list(sys.modules["numpy"].asarray(array))
    return list(array.tolist())


def table_of(name: str, data: Any) -> Table | None:
    """Return the rows of a frame or of a two-dimensional array, or None for anything else."""
    if isinstance(data, list | tuple):
        return None
    if is_from(data, "pandas", "DataFrame"):
        _check_size(name, data.size, _MOST_CELLS)
        rows = list(map(list, data.itertuples(index=False, name=None)))
        is_named = None not in data.index.names and set(data.index.names).isdisjoint(data.columns)
        return Table(rows, list(data.columns), list(data.index), data.index if is_named else None)
    if is_from(data, "polars", "DataFrame"):
        _check_size(name, data.height * data.width, _MOST_CELLS)
        return Table(list(map(list, data.iter_rows())), data.columns)
    if is_from(data, "pyarrow", "Table", "RecordBatch"):
        _check_size(name, data.num_rows * data.num_columns, _MOST_CELLS)
        columns = [column.to_pylist() for column in data.columns]
        return Table(list(map(list, zip(*columns, strict=True))), data.schema.names)
    if is_sparse(data) and data.ndim == 2:
        _check_size(name, data.shape[0] * max(data.shape[1], 1), _MOST_CELLS)
        return Table(data.toarray().tolist())
    if is_from(data, "numpy", "ndarray"):
        if is_frame(data):
            return Table(list(map(list, _array_items(name, data))), list(data.dtype.names))
        return Table(list(map(list, _array_items(name, data)))) if data.ndim == 2 else None
    if is_frame(data):
        raise ValueError(f"{name} cannot be a {type(data).__name__}; collect it into a pandas, polars or Arrow table")
    return None


def items_of(name: str, data: Any) -> list[Any]:
    """Return the items of a collection. Those of a frame are its rows."""
    if isinstance(data, list | tuple):
        return list(data)
    if (table := table_of(name, data)) is not None:
        return table.rows
    if isinstance(data, Mapping) and not isinstance(data, AbstractSet):
        raise ValueError(f"{name} must be a list, not a dict; pass its values")
    if not is_collection(data):
        raise ValueError(f"{name} must be a list, not {shown(data)}")
    if is_from(data, "numpy", "ndarray"):
        return _array_items(name, data)
    if isinstance(data, range):
        _check_size(name, len(data[: _MOST_ITEMS + 1]), _MOST_ITEMS)
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(type(data), method):
            _check_size(name, len(data), _MOST_CELLS)
            return list(getattr(data, method)())
    items = list(itertools.islice(data, _MOST_ITEMS + 1))
    _check_size(name, len(items), _MOST_ITEMS)
    return items


def listed(name: str, data: Any) -> list[Any]:
    """Return the items of a flat collection, which may be the one row or the one column of a table."""
    table = table_of(name, data)
    if table is None:
        return items_of(name, data)
    if len(table.rows) > 1 and len(table.rows[0]) > 1:
        raise ValueError(f"{name} must be a list, not a table; pass one of its rows or columns")
    return list(itertools.chain.from_iterable(table.rows))


def in_order(name: str, data: Any) -> list[Any]:
    """As `listed`, where the order of the items matters."""
    if isinstance(data, set | frozenset) and len(data) > 1:
        raise ValueError(f"{name} must be a list, since a set has no order")
    return listed(name, data)


def cells_of(name: str, data: Any) -> list[Any]:
    """Return the items of a flat collection, or all the cells of a frame or an array, row by row."""
    if is_from(data, "numpy", "ndarray") and data.ndim > 2:
        _check_size(name, data.size, _MOST_CELLS)
        data = data.ravel()
    table = table_of(name, data)
    return items_of(name, data) if table is None else list(itertools.chain.from_iterable(table.rows))


def names(name: str, one_or_more: Any) -> list[str]:
    """Return the words of an argument that takes one word, a list of them, or None."""
    if one_or_more is None:
        return []
    return [str(word) for word in ([one_or_more] if isinstance(one_or_more, str) else listed(name, one_or_more))]


def table_or_items(name: str, data: Any) -> Table | list[Any]:
    """Return a table, or else the items of a collection. A frame whose one column holds lists is that column."""
    table = table_of(name, data)
    if table is None:
        return items_of(name, data)
    if table.headings is not None and len(table.headings) == 1 and all(is_collection(row[0]) for row in table.rows):
        return [row[0] for row in table.rows]
    return table


def bounded(name: str, rows: Iterable[Sized]) -> list[Any]:
    """Collect rows, unless they have too many cells in all."""
    kept, cells = [], 0
    for row in rows:
        cells += len(row)
        _check_size(name, cells, _MOST_CELLS)
        kept.append(row)
    return kept


def records(name: str, row_name: str, data: Any, fields: Sequence[str]) -> list[list[Any]]:
    """Return rows whose cells stand for the `fields`, in that order."""
    source = table_or_items(name, data)
    if not isinstance(source, Table):
        return bounded(name, (in_order(row_name, row) for row in source))
    headings = list(map(str, source.headings or fields))
    if headings != list(fields) and sorted(headings) == sorted(fields):
        raise ValueError(f"the columns of {name} are {shown(headings)}; put them in the order {shown(list(fields))}")
    return source.rows


def unpadded(row_name: str, table: Table) -> list[list[Any]]:
    """Return the rows of a table in which missing cells fill out the short ones."""
    for heading in table.headings or ():
        if str(heading).lower() in _ABOUT_A_ROW:
            raise ValueError(f"the column {heading!r} would be read as a part of {row_name}; drop it, or rename it")
    rows = list(map(list, table.rows))
    for row in filter(None, rows):
        while row and scalar(row[-1]) is None:
            row.pop()
        if not row:
            raise ValueError(f"{row_name} has only missing values; drop its row, or pass lists if it is to be empty")
    return rows
