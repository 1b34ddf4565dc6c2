"""Odds: the exact probability of each outcome."""

from __future__ import annotations

from collections.abc import Callable, ItemsView, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property
from math import ceil
from numbers import Rational as AnyRational
from operator import attrgetter, mul
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

from rpgkit import spreadsheets
from rpgkit.chance.budget import Meter
from rpgkit.chance.weighing.weights import Ascending, Weights, in_order, incomparable, rank, regroup
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, shown, unknown

if TYPE_CHECKING:
    from sympy import Rational

T = TypeVar("T")
_LISTED_IN_REPR = 40
_UNITS_A_LISTED_OUTCOME = 200


def exact(value: Fraction) -> Rational:
    from rpgkit.chance.results.rationals import rational

    return rational(value.numerator, value.denominator)


def outcome_text(outcome: object) -> str:
    """Its repr, even if it is a whole number too long for Python to print."""
    return str(Decimal(outcome)) if type(outcome) is int else repr(outcome)


def fraction_text(value: Fraction) -> str:
    """The fraction in digits, however many there are."""
    top = str(Decimal(value.numerator))
    return top if value.denominator == 1 else f"{top}/{Decimal(value.denominator)}"


def meter_listing(odds: Odds[Any]) -> None:
    """Refuse to write out every fraction, if that is too much work."""
    meter, bits = Meter(), odds.total.bit_length()
    meter.spend(_UNITS_A_LISTED_OUTCOME * len(odds))
    meter.spend(4 * len(odds), bits, bits)


def fields_of(outcome: object) -> tuple[str, ...]:
    """The names that `odds(field)` accepts for an outcome."""
    kind = type(outcome)
    for attribute in ("_fields", "__dataclass_fields__", "model_fields"):
        if hasattr(kind, attribute):
            derived = [name for name, value in vars(kind).items() if isinstance(value, property)]
            return (*getattr(kind, attribute), *derived)
    return ()


def select(weights: Weights, field: str | None, meter: Meter) -> Weights:
    """The weights of one field of the outcomes."""
    if field is None:
        return weights
    for outcome in weights.counts:
        if not isinstance(field, str) or not hasattr(outcome, field):
            if names := fields_of(outcome):
                raise unknown(field, names)
            raise RpgkitError(
                "The outcome {value} has no fields, so no {field}. Ask for odds() alone.",
                value=shown(outcome),
                field=shown(field),
            )
    return regroup(weights, attrgetter(field), meter)


@cache
def _over() -> Callable[[int], Callable[[int], Rational]]:
    """Imported on first use, since it loads sympy."""
    from rpgkit.chance.results.rationals import over

    return over


class _Items(ItemsView[T, "Rational"]):
    """It makes the fractions in one pass."""

    _mapping: Odds[T]

    def __iter__(self) -> Iterator[tuple[T, Rational]]:
        counts, total = self._mapping.weights
        if type(counts) is not Ascending:
            counts = {outcome: counts[outcome] for outcome in self._mapping}
        return zip(counts, map(_over()(total), counts.values()), strict=True)


class Odds(Displayed, Mapping[T, "Rational"]):
    """A read-only mapping from each possible outcome, lowest first, to its exact probability.

    >>> from rpgkit import dice
    >>> odds = dice("2d6").odds()
    >>> odds[7], odds.at_least(10), odds.mean(), odds.quantile(0.5)
    (1/6, 1/6, 7, 7)
    """

    def __init__(self, weights: Weights, field: str | None = None) -> None:
        self.field = field
        self.notation_notes: Sequence[Any] = ()
        self.counts, self.total = self.weights = weights

    def __reduce__(self) -> tuple[Any, ...]:
        return Odds, (self.weights,)

    @cached_property
    def _share(self) -> Callable[[int], Rational]:
        return _over()(self.total)

    @cached_property
    def outcomes(self) -> list[T]:
        return in_order(self.counts)

    def __getitem__(self, outcome: T) -> Rational:
        return self._share(self.counts[outcome])

    def __contains__(self, outcome: object) -> bool:
        return outcome in self.counts

    def __iter__(self) -> Iterator[T]:
        return iter(self.outcomes)

    def __len__(self) -> int:
        return len(self.counts)

    def items(self) -> ItemsView[T, Rational]:
        return _Items(self)

    def __repr__(self) -> str:
        listed = [
            f"{outcome_text(o)}: {fraction_text(Fraction(self.counts[o], self.total))}"
            for o in self.outcomes[:_LISTED_IN_REPR]
        ]
        return "Odds({" + ", ".join(listed) + (", …" if len(self) > len(listed) else "") + "})"

    def of(self, event: T | Callable[[T], object]) -> Rational:
        """The probability of an outcome (0 if it is impossible), or of those that pass a test."""
        if callable(event):
            count = sum(count for outcome, count in self.counts.items() if event(outcome))
        else:
            count = self.counts.get(event, 0)
        return self._share(count)

    def at_least(self, bound: T) -> Rational:
        """The probability of this outcome or a higher one."""
        least = self._rank_of(bound)
        return self.of(lambda outcome: rank(outcome) >= least)

    def at_most(self, bound: T) -> Rational:
        """The probability of this outcome or a lower one."""
        most = self._rank_of(bound)
        return self.of(lambda outcome: rank(outcome) <= most)

    def mean(self) -> Rational:
        return exact(self.moment(1))

    def variance(self) -> Rational:
        return exact(self.moment(2) - self.moment(1) ** 2)

    def quantile(self, share: float | Fraction | Rational) -> T:
        """The lowest outcome that is reached or undercut at least this share of the time."""
        if not isinstance(share, float | AnyRational) or not 0 <= float(share) <= 1:
            raise RpgkitError("A quantile lies from 0 to 1, not {value}.", value=shown(share))
        # Through its text, 0.1 is a tenth, not the float just above it.
        if isinstance(share, float):
            share = Fraction(str(share))
        wanted = ceil(Fraction(int(share.numerator), int(share.denominator)) * self.total)
        reached = 0
        for outcome in self.outcomes:
            reached += self.counts[outcome]
            if reached >= wanted:
                break
        return outcome

    def plot(self) -> Odds[T]:
        """The bar chart. Odds display as one already, so this gives the odds themselves."""
        return self

    def to_frame(self) -> Any:
        """A pandas DataFrame, with each outcome's probability, exact fraction, and running sums."""
        return spreadsheets.frame(self.table_rows())

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write the table of `to_frame` to a CSV file. It needs no pandas."""
        spreadsheets.write_csv(self.table_rows(), path)

    def table_rows(self) -> list[list[Any]]:
        meter_listing(self)
        total, below = self.total, 0
        rows: list[list[Any]] = [
            [self.field or "outcome", "probability", "exact", "at_least", "at_most"]
        ]
        for outcome in self.outcomes:
            ways = self.counts[outcome]
            digits = fraction_text(Fraction(ways, total))
            rows.append(
                [outcome, ways / total, digits, (total - below) / total, (below + ways) / total]
            )
            below += ways
        return rows

    def _rank_of(self, bound: object) -> Any:
        example = self.outcomes[-1]
        if isinstance(example, str) and isinstance(bound, str):
            try:
                bound = type(example)(bound)
            except ValueError:
                raise unknown(bound, map(str, self)) from None
        elif isinstance(example, AnyRational) != isinstance(bound, float | AnyRational):
            raise incomparable(bound, example)
        return rank(bound)

    def moment(self, power: int) -> Fraction:
        for outcome in dict(zip(map(type, self.counts), self.counts, strict=True)).values():
            if not isinstance(outcome, AnyRational):
                raise RpgkitError(
                    "A mean needs numbers, and {value} is not one. Ask for the odds of one field.",
                    value=shown(next(o for o in self.counts if type(o) is type(outcome))),
                )
        powers = self.counts if power == 1 else (outcome**power for outcome in self.counts)
        moment = sum(map(mul, powers, self.counts.values()))
        return Fraction(int(moment.numerator), int(moment.denominator) * self.total)
