"""A rule's parameter as a symbol that notices whatever the rule's body does with it.

Python lets a body branch on a plain symbol in silence, through `==`, `in`, `if` or `dict.get`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from numbers import Number
from typing import Any

import sympy
from sympy import Expr
from sympy.core.relational import Relational

from rpgkit.chance.formulas.ranges import Domain, rounded_down, span

_MOST_DECISIONS = 6
_COMPARED = {
    "lt": sympy.Lt,
    "le": sympy.Le,
    "gt": sympy.Gt,
    "ge": sympy.Ge,
    "eq": sympy.Eq,
    "ne": sympy.Ne,
}


class Trace:
    """One run of a body. Its first decisions follow `script`, and any further one is True.

    `peeked` holds what the body looked up or printed, which no run can follow.
    """

    def __init__(self, domain: Domain, script: Sequence[bool]) -> None:
        self.domain, self._script = domain, script
        self.decided: dict[Relational, bool] = {}
        self.peeked: set[Expr] = set()
        self._in_body = 0

    def watching(self, body: Callable[..., Any]) -> Callable[..., Any]:
        """The rule's own code. The engine hashes symbols too, and that hides no branch."""

        def watched(*values: Any, **named: Any) -> Any:
            self._in_body += 1
            try:
                return body(*values, **named)
            finally:
                self._in_body -= 1

        return watched

    def peek(self, expr: Expr) -> None:
        if self._in_body:
            self.peeked.add(expr)

    def decide(self, condition: Relational) -> bool:
        if not condition.free_symbols <= self.domain.keys():
            raise TypeError("It compares a face outside a table of bands.")
        low, high = span(condition.lhs - condition.rhs, self.domain)
        gaps = {low, high, *([0] if low < 0 < high else [])}
        if len(verdicts := {holds(condition, gap) for gap in gaps}) == 1:
            return verdicts.pop()
        if condition not in self.decided:
            if (count := len(self.decided)) == _MOST_DECISIONS:
                raise TypeError("It branches too often.")
            self.decided[condition] = self._script[count] if count < len(self._script) else True
        return self.decided[condition]


def holds(condition: Relational, gap: Any) -> bool:
    """Whether a comparison is true when its left side exceeds its right by `gap`."""
    name = next(name for name, kind in _COMPARED.items() if isinstance(condition, kind))
    return bool(getattr(operator, name)(gap, 0))


class Traced:
    """An expression of the symbols, or a comparison of two."""

    __slots__ = ("expr", "trace")

    def __init__(self, expr: Any, trace: Trace) -> None:
        self.expr, self.trace = expr, trace

    @property
    def free_symbols(self) -> Any:
        return self.expr.free_symbols

    def combined(self, function: str, values: Sequence[Any]) -> Traced:
        # sympy's own attempt to order the values is slow, and does not know their ranges.
        return Traced(getattr(sympy, function)(*map(bare, values), evaluate=False), self.trace)

    def _made(self, expr: Any) -> Any:
        return int(expr) if expr.is_Integer else Traced(expr, self.trace)

    def __bool__(self) -> bool:
        is_comparison = isinstance(self.expr, Relational)
        return self.trace.decide(
            self.expr if is_comparison else sympy.Ne(self.expr, 0, evaluate=False)
        )

    def __hash__(self) -> int:
        self.trace.peek(self.expr)
        return hash((self.trace, self.expr))

    def __repr__(self) -> str:
        self.trace.peek(self.expr)
        return str(self.expr)

    def _sympy_(self) -> Expr:
        self.trace.peek(self.expr)
        return bare(self)

    def __neg__(self) -> Any:
        return self._made(-bare(self))

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return self.combined("Max", [self, -self])


def bare(value: Any) -> Any:
    """A value as sympy holds it. A comparison that is used as a number has to be decided."""
    if not isinstance(value, Traced):
        return sympy.sympify(value)
    return sympy.Integer(bool(value)) if isinstance(value.expr, Relational) else value.expr


def _is_operand(value: object) -> bool:
    return isinstance(value, Traced | Number | Expr)


def _arithmetic(operate: Callable[[Any, Any], Any], reflected: bool) -> Callable[..., Any]:
    def method(self: Traced, other: Any) -> Any:
        if not _is_operand(other):
            return NotImplemented
        left, right = (other, self) if reflected else (self, other)
        return self._made(operate(bare(left), bare(right)))

    return method


def _comparison(name: str) -> Callable[..., Any]:
    def method(self: Traced, other: Any) -> Any:
        if not _is_operand(other):
            return NotImplemented
        if isinstance(other, Traced) and other.expr == self.expr:
            return getattr(operator, name)(0, 0)
        condition = _COMPARED[name](bare(self), bare(other), evaluate=False)
        return Traced(condition, self.trace) if condition.free_symbols else bool(condition.doit())

    return method


_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "truediv", "mod", "pow")},
    "floordiv": lambda left, right: rounded_down(left / right),
}
for _name, _operate in _OPERATIONS.items():
    setattr(Traced, f"__{_name}__", _arithmetic(_operate, reflected=False))
    setattr(Traced, f"__r{_name}__", _arithmetic(_operate, reflected=True))
for _name in _COMPARED:
    setattr(Traced, f"__{_name}__", _comparison(_name))
