"""Writing a polynomial in probabilities the way that a person would."""

from typing import Any

from sympy import Add, Expr, Integer, Mul, Rational


def arranged(polynomial: Any) -> Expr:
    """The shorter of the event's own polynomial and one minus that of its opposite."""
    if polynomial.is_ground:
        return polynomial.as_expr()
    factors, rest = _split(polynomial)
    opposite_factors, opposite_rest = _split(1 - polynomial)
    # Turning the event round is a step for the reader, so it has to save more than one term.
    if opposite_factors and len(opposite_rest) < max(len(rest) - 1, min(len(rest), 2)):
        return Add(1, _product(opposite_factors, opposite_rest, sign=-1), evaluate=False)
    return _product(factors, rest) if factors else _grouped(polynomial)


def _split(polynomial: Any) -> tuple[list[Expr], Any]:
    """The powers of each p and 1 - p that divide it, and what is left."""
    factors = []
    for letter in polynomial.ring.gens:
        for root, factor in enumerate((letter, 1 - letter)):
            power = 0
            while not polynomial.subs(letter, root):
                polynomial, power = polynomial.quo(factor), power + 1
            factors += [factor.as_expr() ** power] if power else []
    return factors, polynomial


def _product(factors: list[Expr], rest: Any, sign: int = 1) -> Expr:
    """The factors times the rest, which is left with whole coefficients."""
    content, whole = rest.primitive()
    if all(coefficient < 0 for coefficient in whole.values()):
        content, whole = -content, -whole
    scale = sign * Rational(int(content.numerator), int(content.denominator))
    parts = [part for part in (scale, *factors, whole.as_expr()) if part != 1]
    return Mul(*parts, evaluate=False) if parts else Integer(1)


def _grouped(polynomial: Any) -> Expr:
    """The terms gathered by the power of their first letter, if letters multiply each other."""
    ring = polynomial.ring
    if all(len(powers) - powers.count(0) < 2 for powers in polynomial):
        return _product([], polynomial)
    groups: dict[Any, Any] = {}
    for powers, coefficient in polynomial.items():
        first = next((place for place, power in enumerate(powers) if power), 0)
        lead = ring.gens[first] ** powers[first] if first < ring.ngens / 2 else ring.one
        groups[lead] = groups.get(lead, 0) + ring({powers: coefficient}).quo(lead)
    products = [_product([lead.as_expr()], rest) for lead, rest in groups.items()]
    return Add(*products, evaluate=False)
