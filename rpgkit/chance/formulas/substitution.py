"""Replacing each variable of a polynomial by a sum of letters, in whole numbers for speed."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm

Powers = tuple[int, ...]
# A sum of letters: the coefficient of each by its number, and the constant under None.
Linear = dict[int | None, Fraction]


def substitute(
    terms: Mapping[Powers, int], bases: Sequence[Linear], letters: int
) -> dict[Powers, Fraction]:
    """The terms in the letters, given the terms in the variables and the base of each variable."""
    degree = max(map(sum, terms), default=0)
    scale = lcm(*(value.denominator for base in bases for value in base.values()))
    # The powers of a term are the digits of one number, so multiplying terms adds those numbers.
    places = [(degree + 1) ** letter for letter in range(letters)]
    packed = [
        [(0 if n is None else places[n], int(value * scale)) for n, value in base.items() if value]
        for base in bases
    ]
    padded = {powers: ways * scale ** (degree - sum(powers)) for powers, ways in terms.items()}
    return {
        tuple(term // place % (degree + 1) for place in places): Fraction(ways, scale**degree)
        for term, ways in _horner(padded, packed).items()
        if ways
    }


def _horner(terms: Mapping[Powers, int], bases: list[list[tuple[int, int]]]) -> dict[int, int]:
    if not bases or not terms:
        return {0: sum(terms.values())}
    by_power: dict[int, dict[Powers, int]] = {}
    for powers, ways in terms.items():
        by_power.setdefault(powers[0], {})[powers[1:]] = ways
    result: dict[int, int] = {}
    for power in range(max(by_power), -1, -1):
        higher, result = result, _horner(by_power[power], bases[1:]) if power in by_power else {}
        for shift, factor in bases[0]:
            for term, ways in higher.items():
                result[term + shift] = result.get(term + shift, 0) + ways * factor
    return result
