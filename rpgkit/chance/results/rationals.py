"""sympy's Rationals, made on demand. Importing this module imports sympy."""

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from math import gcd, prod
from typing import Any

from sympy import Integer, Rational, primerange

# Python refuses to print an int of more than 4,300 digits.
_PRINTABLE_BITS = 14_000
_QUICK_GCD_BITS = 400
_SMALL_PRIMES = prod(primerange(100))
_PROBED_POWER = 32
_REMEMBERED_SHARES = 1_000
_short = Rational.from_coprime_ints


class _Long:
    """Prints however many digits it has, and so does what is worked out from it."""

    __slots__ = ()
    p: int
    q: int

    def _sympystr(self, printer: object) -> str:
        return f"{Decimal(self.p)}/{Decimal(self.q)}".removesuffix("/1")

    def _latex(self, printer: object) -> str:
        top, _, bottom = self._sympystr(printer).partition("/")
        return rf"\frac{{{top}}}{{{bottom}}}" if bottom else top


def _staying_printable(name: str) -> Callable[..., Any]:
    def operate(self: Any, *others: Any) -> Any:
        result = getattr(super(_Long, self), name)(*others)
        return _from_coprime(result.p, result.q) if isinstance(result, Rational) else result

    return operate


for _name in ("add", "sub", "mul", "truediv", "radd", "rsub", "rmul", "rtruediv", "pow", "neg"):
    setattr(_Long, f"__{_name}__", _staying_printable(f"__{_name}__"))


class _LongRational(_Long, Rational):  # type: ignore[misc]
    __slots__ = ()

    def __hash__(self) -> int:
        return hash(Rational.from_coprime_ints(self.p, self.q))


class _LongInteger(_Long, Integer):  # type: ignore[misc]
    __slots__ = ()


def _from_coprime(numerator: int, denominator: int) -> Rational:
    long = numerator.bit_length() > _PRINTABLE_BITS or denominator.bit_length() > _PRINTABLE_BITS
    if denominator == 1:
        return (_LongInteger if long else Integer)(numerator)
    return (_LongRational if long else Rational).from_coprime_ints(numerator, denominator)


def rational(numerator: int, denominator: int) -> Rational:
    common = gcd(numerator, denominator)
    return _from_coprime(numerator // common, denominator // common)


class _Shares(dict[int, Rational]):
    """Short fractions of one total, by their count. Each is made once, since sympy is slow to."""

    __slots__ = ("total",)

    def __init__(self, total: int) -> None:
        self.total = total

    def __missing__(self, count: int) -> Rational:
        total = self.total
        common = gcd(count, total)
        share = _short(count // common, total // common)
        if len(self) < _REMEMBERED_SHARES:
            self[count] = share
        return share


_shares_of = lru_cache(maxsize=8)(_Shares)


def over(total: int) -> Callable[[int], Rational]:
    """A maker of fractions of one total.

    A total that comes from dice has only small primes. A short divisor of it then finds the
    common factor, far sooner than a gcd of two long numbers does.
    """
    bits = total.bit_length()
    if bits < _QUICK_GCD_BITS:
        return _shares_of(total).__getitem__
    primes = gcd(total, _SMALL_PRIMES)
    if pow(primes, bits, total):
        return lambda count: rational(count, total)
    unsaturated = primes ** (_PROBED_POWER - 1)
    probe = gcd(total, unsaturated * primes)

    def fraction(count: int) -> Rational:
        common = gcd(count, probe)
        if unsaturated % common or not count:
            return rational(count, total)
        return _from_coprime(count // common, total // common)

    return fraction
