"""Dropping the Min and Max that never matter, given the range of each symbol."""

from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, inf
from typing import Any

import sympy
from sympy import Expr, Max, Min, Symbol

_remembered = lru_cache(maxsize=1024)


class Domain(dict[Symbol, range]):
    """The range of each symbol. It is never changed, so it can be part of a cache's key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.values()))


# Plain numbers, since comparing sympy's own is slow.
_RISING: dict[type, Any] = {
    sympy.Add: sum,
    Min: min,
    Max: max,
    sympy.floor: lambda ends: ends[0] if abs(ends[0]) == inf else floor(ends[0]),
    sympy.ceiling: lambda ends: ends[0] if abs(ends[0]) == inf else ceil(ends[0]),
}


@_remembered
def span(expr: Expr, domain: Domain) -> tuple[Any, Any]:
    """Bounds that the expression stays within."""
    if expr.is_Number:
        value = Fraction(expr.p, expr.q) if expr.is_Rational else float(expr)
        return value, value
    if expr in domain:
        return domain[expr][0], domain[expr][-1]
    if not expr.is_Mul and type(expr) not in _RISING:
        return -inf, inf
    lows, highs = zip(*(span(argument, domain) for argument in expr.args), strict=True)
    if not expr.is_Mul:
        return _RISING[type(expr)](lows), _RISING[type(expr)](highs)
    corners = [1]
    for ends in zip(lows, highs, strict=True):
        corners = [corner * end if corner and end else 0 for corner in corners for end in ends]
    return min(corners), max(corners)


def rounded_down(expr: Expr) -> Expr:
    """The floor of an expression whose symbols are whole numbers."""
    return expr if _is_whole(expr) else sympy.floor(expr)


def _is_whole(expr: Expr) -> bool:
    if isinstance(expr, sympy.Add | sympy.Mul | Min | Max):
        return all(map(_is_whole, expr.args))
    return isinstance(expr, Symbol | sympy.Integer | sympy.floor | sympy.ceiling)


@_remembered
def never_above(low: Expr, high: Expr, domain: Domain) -> bool:
    """Whether low <= high all over the domain. False also means "cannot tell"."""
    (least, most), (bottom, top) = span(low, domain), span(high, domain)
    if most <= bottom or least > bottom or most > top:
        return bool(most <= bottom)
    if low == high:
        return True
    if isinstance(low, Max):
        return all(never_above(part, high, domain) for part in low.args)
    if isinstance(high, Min):
        return all(never_above(low, part, domain) for part in high.args)
    if isinstance(low, Min) and any(never_above(part, high, domain) for part in low.args):
        return True
    if isinstance(high, Max) and any(never_above(low, part, domain) for part in high.args):
        return True
    return bool(span(high - low, domain)[0] >= 0)


def extreme(kind: Any, parts: list[Any], domain: Domain) -> Expr:
    """The Min or Max of those parts that can decide it."""
    flat: list[Expr] = []
    for part in (tidy(sympy.sympify(part), domain) for part in parts):
        flat += part.args if isinstance(part, kind) else [part]
    kept: list[Expr] = []

    def beats(winner: Expr, loser: Expr) -> bool:
        return never_above(*((winner, loser) if kind is Min else (loser, winner)), domain)

    for part in flat:
        if not any(beats(other, part) for other in kept):
            kept = [other for other in kept if not beats(part, other)] + [part]
    return kept[0] if len(kept) == 1 else kind(*kept, evaluate=False)


@_remembered
def tidy(expr: Expr, domain: Domain) -> Expr:
    if isinstance(expr, Min | Max):
        return extreme(type(expr), list(expr.args), domain)
    if not expr.has(Min, Max):
        return expr
    parts = tuple(tidy(argument, domain) for argument in expr.args)
    return expr if parts == expr.args else expr.func(*parts)
