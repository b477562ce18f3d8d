"""Expressions over the variables of a model. Nothing here recurses, however deep they are."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import NoReturn, TypeAlias

from ._data import cells_of, scalar, whole
from ._native import LIMIT, Model

Postfix: TypeAlias = list[tuple[str, int]]

# An expression that is used in several places is written out in each.
_MOST_OPERATIONS = 10_000_000
_ON_LISTS = "lists."
# The plan tree-1 spells a division out: in this many operations, and with each operand so many times.
_SPELLED_OUT = {"%": (3, 1, 3), "//": (6, 2, 4)}


_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
}
_LOGIC: dict[str, Callable[[bool, bool], bool]] = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


class Expr:
    """An integer that depends on a model's variables. A condition is one too: 1 if it is true, and else 0.

    Numbers take `+`, `-`, `*`, `//`, `%`, `**` and `abs`, with Python's meaning. Comparisons make conditions, which take
    `&`, `|`, `^` and `~`. Those bind more tightly than comparisons, so write `(x < 3) | (y < 3)`.
    """

    __slots__ = ("_length", "_number", "_operands", "_operation", "_weight")
    # NumPy is to leave `numpy.int64(2) * x` to us.
    __array_priority__ = 1000

    def __init__(self, operation: str, *operands: Expr, number: int = 0) -> None:
        self._operation = operation
        self._operands = operands
        self._number = number
        self._length: int = 1 + sum(operand._length for operand in operands)
        self._weight: int = 3 if operation == "truth" else 1 + sum(operand._weight for operand in operands)
        if operation in _SPELLED_OUT:
            own, dividends, divisors = _SPELLED_OUT[operation]
            self._weight = min(own + dividends * operands[0]._weight + divisors * operands[1]._weight, 2**62)

    def _commute(self, operation: str, other: Term) -> Expr:
        # The native half copies the second operand onto the first. Checkpoints depend on this order.
        right = expression(other)
        return Expr(operation, self, right) if self._weight >= right._weight else Expr(operation, right, self)

    def _is_condition(self) -> bool:
        return self._operation in _COMPARISONS or self._operation in _LOGIC or self._operation in ("~", "truth")

    def _logic(self, operation: str, other: Term) -> Expr:
        return condition(self)._commute(operation, condition(other))

    def __add__(self, other: Term) -> Expr:
        return self._commute("+", other)

    def __mul__(self, other: Term) -> Expr:
        return self._commute("*", other)

    def __neg__(self) -> Expr:
        return Expr("negative", self)

    def __pos__(self) -> Expr:
        return self

    def __abs__(self) -> Expr:
        return Expr("abs", self)

    def __sub__(self, other: Term) -> Expr:
        return self + -expression(other)

    def __rsub__(self, other: Term) -> Expr:
        return -self + other

    def __mod__(self, other: Term) -> Expr:
        return Expr("%", self, expression(other))

    def __rmod__(self, other: Term) -> Expr:
        return expression(other) % self

    def __floordiv__(self, other: Term) -> Expr:
        return Expr("//", self, expression(other))

    def __rfloordiv__(self, other: Term) -> Expr:
        return expression(other) // self

    def __truediv__(self, other: Term) -> NoReturn:
        raise ValueError("a model has only integers; divide with //, or multiply the other side")

    def __pow__(self, exponent: int) -> Expr:
        return Expr("power", self, number=whole("an exponent", exponent, most=64))

    def __rpow__(self, base: int) -> NoReturn:
        raise ValueError("an exponent must be a number; look powers up with `Model.element`")

    def __eq__(self, other: Term) -> Expr:  # type: ignore[override]
        return Expr("==", self, expression(other))

    def __ne__(self, other: Term) -> Expr:  # type: ignore[override]
        return Expr("!=", self, expression(other))

    def __le__(self, other: Term) -> Expr:
        return Expr("<=", self, expression(other))

    def __lt__(self, other: Term) -> Expr:
        return Expr("<", self, expression(other))

    def __ge__(self, other: Term) -> Expr:
        return Expr("<=", expression(other), self)

    def __gt__(self, other: Term) -> Expr:
        return Expr("<", expression(other), self)

    def __and__(self, other: Term) -> Expr:
        return self._logic("&", other)

    def __or__(self, other: Term) -> Expr:
        return self._logic("|", other)

    def __xor__(self, other: Term) -> Expr:
        return self._logic("^", other)

    def __invert__(self) -> Expr:
        return Expr("~", condition(self))

    def implies(self, other: Term) -> Expr:
        """Return the condition that if this one is true, so is the `other`."""
        return ~self | other

    def __bool__(self) -> bool:
        # A dict compares keys with the same hash, as those of two models may have.
        if self._operation == "==" and len({id(own._owner) for own in self._operands if isinstance(own, Var)}) == 2:
            return False
        raise TypeError(
            "an expression has no truth value until the model is solved. Write `1 <= x <= 5` as two conditions, "
            "`and`, `or` and `not` as `&`, `|` and `~`, and `max` as `Model.maximum`"
        )

    __radd__ = __add__
    __rmul__ = __mul__
    __rtruediv__ = __truediv__
    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__
    __hash__ = None  # type: ignore[assignment]


class Owner:
    """What the variables of a model share."""

    _vars: list[Var]
    _has_hashed = False


class Var(Expr):
    """A variable of a `Model`, with the `name` that it was given or a made-up one. It can be a dict's key."""

    __slots__ = ("_is_boolean", "_owner", "name")

    def __init__(self, owner: Owner, number: int, name: str | None, is_boolean: bool) -> None:
        super().__init__("variable", number=number)
        self._owner = owner
        self._is_boolean = is_boolean
        self.name = f"x{number}" if name is None else name

    def _is_condition(self) -> bool:
        return self._is_boolean

    def __hash__(self) -> int:  # type: ignore[override]
        self._owner._has_hashed = True
        return hash((self._number, LIMIT))

    def __repr__(self) -> str:
        return str(self.name)


class ListCondition(Expr):
    """That the constraint with this `name` holds for some lists."""

    __slots__ = ()

    def __init__(self, name: str, lists: list[list[Expr]]) -> None:
        operands = (Expr("list", *items, number=len(items)) for items in lists)
        super().__init__(_ON_LISTS + name, *operands, number=len(lists))

    def _is_condition(self) -> bool:
        return True


Term: TypeAlias = Expr | int


def integer(number: int) -> int:
    """Return a number that a model can hold."""
    return whole("a number in a model", number, -LIMIT, LIMIT)


def expression(term: Term) -> Expr:
    return term if isinstance(term, Expr) else Expr("constant", number=integer(term))


def condition(term: Term) -> Expr:
    """Refuse a number where a condition belongs. It is nearly always a sign of missing brackets."""
    if term is None:
        raise ValueError(
            "expected a condition, but got None. If that came from a method such as `m.all_different(xs)`, the model "
            "now has that constraint outright, with no need for `m.add`. To make it depend on something, "
            "make the model again, and write `bt.all_different(xs)`"
        )
    if not isinstance(term, Expr) and isinstance(scalar(term), bool):
        return Expr("truth", number=integer(term))
    if not isinstance(term, Expr) or not term._is_condition():
        raise ValueError("expected a condition, such as `x < 3`; beside & and |, put each comparison in brackets")
    return term


def any_of(conditions: Iterable[Term]) -> Expr:
    """Return the condition that at least one of these is true."""
    return functools.reduce(operator.or_, cells_of("conditions", conditions), expression(0) != 0)


def all_of(conditions: Iterable[Term]) -> Expr:
    """Return the condition that all of these are true."""
    return functools.reduce(operator.and_, cells_of("conditions", conditions), expression(1) != 0)


def postfix(term: Term, owner: Owner) -> Postfix:
    """Return the operations of a term, whose variables must all be the `owner`'s."""
    pending = [expression(term)]
    if pending[0]._length > _MOST_OPERATIONS:
        raise ValueError(
            f"the expression has more than {_MOST_OPERATIONS} operations; give its repeated parts variables"
        )
    operations = []
    while pending:
        expr = pending.pop()
        if isinstance(expr, Var) and expr._owner is not owner:
            raise ValueError(f"{expr!r} is a variable of another model")
        if expr._operation == "truth":
            pending.append(_checked_truth(expr._number, owner))
            continue
        operations.append((expr._operation, expr._number))
        pending += expr._operands
    return operations[::-1]


def _checked_truth(truth: int, owner: Owner) -> Expr:
    if owner._has_hashed:
        raise ValueError(
            f"a condition is plain {bool(truth)}, as `x in {{1, 2}}` would be whatever x is. Write that as "
            "`(x == 1) | (x == 2)`. If the condition really has no variable, test it with `if`"
        )
    return expression(truth) != 0


def evaluate(operations: Postfix, values: Sequence[int]) -> int:
    """Return the value of an expression. As in the search, a comparison that divides by zero is false."""
    stack: list[int | None] = []
    lists: list[list[int | None]] = []
    for operation, number in operations:
        if operation in ("constant", "variable"):
            stack.append(number if operation == "constant" else values[number])
        elif operation in ("negative", "abs", "power", "~"):
            operand = stack.pop()
            stack.append(None if operand is None else _apply(operation, operand, number))
        elif operation == "list":
            lists.append([stack.pop() for _ in range(number)][::-1])
        elif operation.startswith(_ON_LISTS):
            stack.append(int(_holds(operation, [lists.pop() for _ in range(number)][::-1])))
        else:
            right, left = stack.pop(), stack.pop()
            stack.append(_combine(operation, left, right))
    if stack[0] is None:
        raise ZeroDivisionError("the expression divides by zero in this solution")
    return stack[0]


def _holds(operation: str, lists: list[list[int | None]]) -> bool:
    operations: Postfix = []
    for values in lists:
        for value in values:
            if value is None:
                return False
            operations.append(("constant", value))
        operations.append(("list", len(values)))
    return Model.holds([*operations, (operation, len(lists))])


def _apply(operation: str, operand: int, exponent: int) -> int:
    if operation == "power":
        return int(operand**exponent)
    return {"negative": -operand, "abs": abs(operand), "~": int(not operand)}[operation]


def _combine(operation: str, left: int | None, right: int | None) -> int | None:
    if operation in _LOGIC:
        return int(_LOGIC[operation](bool(left), bool(right)))
    if operation in _COMPARISONS:
        return int(left is not None and right is not None and _COMPARISONS[operation](left, right))
    if left is None or right is None or (right == 0 and operation in ("//", "%")):
        return None
    return _ARITHMETIC[operation](left, right)
