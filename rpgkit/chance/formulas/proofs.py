"""Deriving a formula over every branch of a rule, and comparing it with the exact odds."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import ceil, comb, floor, prod
from random import Random
from typing import Any

import sympy
from sympy import Expr, Symbol
from sympy.core.relational import Relational

from rpgkit.chance.budget import LimitError
from rpgkit.chance.formulas.deriving import Formula, NoClosedForm, branch_formula
from rpgkit.chance.formulas.ranges import Domain
from rpgkit.chance.formulas.ranges import span as span_of
from rpgkit.chance.formulas.tracing import Trace, holds
from rpgkit.chance.nodes.core import Chance
from rpgkit.errors import RpgkitError

Build = Callable[..., Chance[Any]]
Point = Mapping[str, int]

SMALL_DOMAIN = 128
_MOST_PIECES = 6
_SAMPLES = 12
_MOST_LISTED, _MOST_SWEPT = 5_000, 6_000
_OPERATIONS: dict[type, Callable[..., Any]] = {
    sympy.Add: lambda *terms: sum(terms),
    sympy.Mul: lambda *factors: prod(factors),
    sympy.Pow: lambda base, power: Fraction(base) ** power,
    sympy.Min: min,
    sympy.Max: max,
    sympy.floor: floor,
    sympy.ceiling: ceil,
    sympy.binomial: lambda top, count: comb(int(top), int(count)),
    sympy.And: lambda *parts: all(parts),
}


def derive(
    build: Build, ranges: Mapping[str, range], field: str | None, value: object, near: Point
) -> Formula:
    """The formula for `field == value`, where `build` makes the Chance from the symbols.

    It is compared with the exact odds over a small domain whole. Over a large one, each branch is
    derived apart, and the comparison covers each value that the body looks up, the ends, and a
    sample around the usual values in `near`.
    """
    try:
        formula, peeked = _over_branches(build, ranges, field, value)
    except (TypeError, ValueError, AttributeError, LookupError, ArithmeticError) as error:
        if ranges:
            raise _no_formula(ranges) from error
        formula, peeked = _bare_fraction(build(), field, value), set()
    except RpgkitError as refusal:
        if ranges and not isinstance(refusal, NoClosedForm | LimitError):
            # If numbers are refused too, the fault is not the symbols'.
            build(**{name: near[name] for name in ranges}).odds(field)
            raise _no_formula(ranges) from refusal
        if ranges:
            raise
        formula, peeked = _bare_fraction(build(), field, value), set()
    compared = [_agrees(formula, build, point) for point in _points(ranges, peeked, near)]
    if False in compared or True not in compared:
        raise _no_formula(ranges)
    return formula


def holds_at(formula: Formula, point: Point, share: Fraction) -> bool:
    """Whether a formula gives this probability at one point."""
    values: dict[Symbol, Any] = {Symbol(name): value for name, value in point.items()}
    if formula.pieces:
        fitting = (piece for when, piece in formula.pieces if _value(when, values))
        return any(holds_at(piece, point, share) for piece in fitting)
    letters = {weight.symbol: _value(weight.value, values) for weight in formula.weights}
    return bool(_value(formula.working, values | letters) == share)


def _over_branches(
    build: Build, ranges: Mapping[str, range], field: str | None, value: object
) -> tuple[Formula, set[Expr]]:
    domain = Domain({Symbol(name): values for name, values in ranges.items()})
    scripts: list[list[bool]] = [[]]
    pieces, peeked = [], set[Expr]()
    for script in scripts:
        trace = Trace(domain, script)
        try:
            formula = branch_formula(build, trace, field, value)
        except RpgkitError as refusal:
            # The rule may refuse one branch, and the others still have their formula.
            if not trace.decided or isinstance(refusal, NoClosedForm | LimitError):
                raise
            formula = None
        made = list(trace.decided.values())
        scripts += [[*made[:place], False] for place in range(len(script), len(made))]
        if len(scripts) > _MOST_PIECES:
            raise TypeError("It branches too often.")
        when = sympy.And(*(c if taken else c.negated for c, taken in trace.decided.items()))
        pieces += [(when, formula)] if formula and _can_hold(when, domain) else []
        peeked |= trace.peeked
    if len(scripts) == 1 or (len(pieces) == len(scripts) and len({p.expr for _, p in pieces}) == 1):
        return pieces[0][1], peeked
    return Formula(field, value, {}, (), dict(ranges), pieces=tuple(pieces)), peeked


def _can_hold(when: Any, domain: Domain) -> bool:
    listed = _listed(when.free_symbols, domain)
    return listed is None or any(_value(when, values) for values in listed)


def _listed(
    symbols: set[Symbol], domain: Mapping[Symbol, range]
) -> Iterator[dict[Symbol, int]] | None:
    """Every value of some symbols, unless there are too many."""
    spans = {symbol: span for symbol, span in domain.items() if symbol in symbols}
    if prod(map(_size, spans.values())) > _MOST_LISTED:
        return None
    return (dict(zip(spans, values, strict=True)) for values in product(*spans.values()))


def _staircase(expr: Expr, domain: Mapping[Symbol, range]) -> list[dict[Symbol, int]] | None:
    """A way through every value of an expression, one step at a time, if there is such a way."""
    spans = {symbol: span for symbol, span in domain.items() if symbol in expr.free_symbols}
    if sum(map(_size, spans.values())) > 4 * _MOST_SWEPT:
        return None
    start = {symbol: span[0] for symbol, span in spans.items()}
    for symbol, span in spans.items():
        if _value(expr, start | {symbol: span[-1]}) < _value(expr, start):
            spans[symbol] = span[::-1]
    way = [{symbol: span[0] for symbol, span in spans.items()}]
    for symbol, span in spans.items():
        way += [way[-1] | {symbol: value} for value in span[1:]]
    values = {_value(expr, point) for point in way}
    low, high = span_of(expr, Domain(domain))
    return way if len(values) == high - low + 1 else None


def _size(span: range) -> int:
    """`len` stops at 32 bits in a browser."""
    return span.stop - span.start


def _points(ranges: Mapping[str, range], peeked: set[Expr], near: Point) -> list[Point]:
    if prod(map(_size, ranges.values())) <= SMALL_DOMAIN:
        return [dict(zip(ranges, values, strict=True)) for values in product(*ranges.values())]
    random = Random(0)
    centre = {name: near.get(name, span[_size(span) // 2]) for name, span in ranges.items()}
    points = [
        centre,
        *(centre | {name: span[end]} for name, span in ranges.items() for end in (0, -1)),
    ]
    for _ in range(_SAMPLES):
        moved = {name: centre[name] + random.randint(-6, 6) for name in ranges}
        points.append({n: min(max(moved[n], span[0]), span[-1]) for n, span in ranges.items()})
    domain = {Symbol(name): span for name, span in ranges.items()}
    for expr in peeked:
        # Against a face of the die, a lookup turns on the parameters themselves.
        parts = [expr] if expr.free_symbols <= domain.keys() else expr.free_symbols & domain.keys()
        for part in parts:
            listed = _listed(part.free_symbols, domain) or _staircase(part, domain)
            by_value = {_value(part, values): values for values in listed or ()}
            if listed is None or len(by_value) > _MOST_SWEPT:
                raise _no_formula(ranges)
            points += [
                centre | {s.name: v for s, v in found.items()} for found in by_value.values()
            ]
    return list({tuple(point.values()): point for point in points}.values())


def _agrees(formula: Formula, build: Build, point: Point) -> bool | None:
    """None where the rule refuses the point."""
    try:
        odds = build(**point).odds(formula.field)
    except (RpgkitError, LookupError, ArithmeticError):
        return None
    return holds_at(formula, point, Fraction(odds.counts.get(formula.equals, 0), odds.total))


def _value(expr: Any, values: Mapping[Symbol, Any]) -> Any:
    """An expression's value in plain fractions, many times sooner than sympy would give it."""
    if expr.is_Symbol:
        return values[expr]
    if expr.is_Rational:
        return expr.p if expr.q == 1 else Fraction(expr.p, expr.q)
    if isinstance(expr, Relational):
        return holds(expr, _value(expr.lhs, values) - _value(expr.rhs, values))
    if type(expr) in _OPERATIONS:
        return _OPERATIONS[type(expr)](*(_value(part, values) for part in expr.args))
    found = expr.xreplace({symbol: sympy.sympify(value) for symbol, value in values.items()})
    return Fraction(found.p, found.q) if found.is_Rational else found


def _bare_fraction(chance: Chance[Any], field: str | None, value: object) -> Formula:
    odds = chance.odds(field)
    share = Fraction(odds.counts.get(value, 0), odds.total)
    return Formula(field, value, {(): share}, (), {}, closed=False)


def _no_formula(ranges: Mapping[str, range]) -> NoClosedForm:
    return NoClosedForm(
        "No formula follows with {names} left open, because the rule decides on them outside "
        "a table of bands. Give a value to those that set a number of dice or of successes.",
        names=", ".join(ranges),
    )
