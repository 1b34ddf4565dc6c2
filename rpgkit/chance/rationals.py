"""sympy's Rationals, made on demand. Importing this module imports sympy."""

from decimal import Decimal
from math import gcd

from sympy import Integer, Rational

# Python refuses to print an int of more than 4,300 digits.
_PRINTABLE_BITS = 14_000


class _LongRational(Rational):  # type: ignore[misc]
    __slots__ = ()

    def _sympystr(self, printer: object) -> str:
        return f"{Decimal(self.p)}/{Decimal(self.q)}"

    def _latex(self, printer: object) -> str:
        return rf"\frac{{{Decimal(self.p)}}}{{{Decimal(self.q)}}}"

    def __hash__(self) -> int:
        return hash(Rational.from_coprime_ints(self.p, self.q))


def rational(numerator: int, denominator: int) -> Rational:
    common = gcd(numerator, denominator)
    numerator, denominator = numerator // common, denominator // common
    if denominator == 1:
        return Integer(numerator)
    long = max(numerator.bit_length(), denominator.bit_length()) > _PRINTABLE_BITS
    return (_LongRational if long else Rational).from_coprime_ints(numerator, denominator)
