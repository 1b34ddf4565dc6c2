"""Dropping the Min and Max that never matter, given the range of each symbol."""

from collections.abc import Mapping
from typing import Any

import sympy
from sympy import Expr, Max, Min, Symbol

Domain = Mapping[Symbol, range]


def span(expr: Expr, domain: Domain) -> tuple[Any, Any]:
    """Bounds that the expression stays within."""
    if expr.is_number:
        return expr, expr
    if expr in domain:
        return sympy.Integer(domain[expr][0]), sympy.Integer(domain[expr][-1])
    if not isinstance(expr, sympy.Add | sympy.Mul | Min | Max | sympy.floor | sympy.ceiling):
        return -sympy.oo, sympy.oo
    lows, highs = zip(*(span(argument, domain) for argument in expr.args), strict=True)
    if not expr.is_Mul:
        return expr.func(*lows), expr.func(*highs)
    corners = [sympy.Integer(1)]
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


def never_above(low: Expr, high: Expr, domain: Domain) -> bool:
    """Whether low <= high all over the domain. False also means "cannot tell"."""
    if span(high - low, domain)[0] >= 0:
        return True
    if isinstance(low, Max):
        return all(never_above(part, high, domain) for part in low.args)
    if isinstance(high, Min):
        return all(never_above(low, part, domain) for part in high.args)
    if isinstance(low, Min) and any(never_above(part, high, domain) for part in low.args):
        return True
    return isinstance(high, Max) and any(never_above(low, part, domain) for part in high.args)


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


def tidy(expr: Expr, domain: Domain) -> Expr:
    if isinstance(expr, Min | Max):
        return extreme(type(expr), list(expr.args), domain)
    if not expr.has(Min, Max):
        return expr
    return expr.func(*(tidy(argument, domain) for argument in expr.args))
