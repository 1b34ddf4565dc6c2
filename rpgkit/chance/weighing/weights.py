"""Weights: whole numbers over one denominator, and the ways to combine them.

While a formula is derived, the counts are polynomials. The same arithmetic serves both.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from enum import Enum
from itertools import chain, islice, repeat
from math import lcm
from sys import getsizeof
from typing import Any, NamedTuple

from rpgkit.chance.budget import Meter, current_limits, require, whole_number
from rpgkit.errors import RpgkitError, shown

# Past this size, whole numbers can share a hash, and a dictionary of them can crawl.
HASHED_BITS = 60
_FEW = 500
_UNITS_A_FRACTION = 60
_MOST_WAYS = 10**15


class Weights(NamedTuple):
    counts: dict[Any, Any]
    total: int


class Ascending(dict[Any, Any]):
    """Counts that were made lowest outcome first, and need no sorting."""

    __slots__ = ()


def regroup(weights: Weights, change: Callable[[Any], Any], meter: Meter) -> Weights:
    """The weights of `change(outcome)`."""
    source, total = weights
    meter.spend(4 * len(source) + 20)
    return gather(list(map(change, meter.paced(source))), source.values(), total)


def gather(outcomes: list[Any], counts: Collection[Any], total: int) -> Weights:
    """The weights of outcomes that may repeat, each with its count."""
    gathered: dict[Any, Any] = {}
    get = gathered.get
    try:
        for outcome, count in zip(outcomes, counts, strict=True):
            gathered[outcome] = get(outcome, 0) + count
    except TypeError:
        raise unhashable(outcome) from None
    return Weights(gathered, total)


def band_widths(sides: int, low: int, rows: Iterable[Any], otherwise: Any) -> Weights | None:
    """A fair die on a result table, unless the table has to be read a face at a time."""
    counts: dict[Any, int] = {}
    reached, top = low - 1, low + sides - 1
    for bound, outcome in (*rows, (top, otherwise)):
        if type(bound) is not int or callable(outcome):
            return None
        if bound > top:
            bound = top
        if bound > reached:
            try:
                counts[outcome] = counts.get(outcome, 0) + bound - reached
            except TypeError:
                raise unhashable(outcome) from None
            reached = bound
    return Weights(counts, sides)


def mix(branches: list[tuple[Any, Weights]], total: int, meter: Meter) -> Weights:
    """The weights of taking one branch, each as often as its own count says."""
    common = terms = 1
    for _, (branch_counts, branch_total) in branches:
        terms += len(branch_counts) + 1
        if common % branch_total:
            common = lcm(common, branch_total)
            meter.spend(4, common.bit_length(), branch_total.bit_length())
    bits = total.bit_length(), common.bit_length()
    meter.spend(2 * terms, *bits)
    counts: dict[Any, Any] = {}
    get = counts.get
    for count, (branch_counts, branch_total) in branches:
        if terms > _FEW:
            meter.report()
            meter.hold(max(len(counts), len(branch_counts)), sum(bits))
        scale = count * (common // branch_total)
        for outcome, weight in branch_counts.items():
            counts[outcome] = get(outcome, 0) + scale * weight
    return Weights(counts, total * common)


def combine(
    left: Weights, right: Weights, join: Callable[[Any, Any], Any], meter: Meter
) -> Weights:
    """The weights of `join(a, b)` for independent a and b."""
    pairs = len(left.counts) * len(right.counts)
    bits = left.total.bit_length(), right.total.bit_length()
    meter.spend(3 * pairs + 30, *bits)
    if pairs > _FEW:
        _meter_long_outcomes(left, right, join, meter)
        kinds = {*map(type, left.counts), *map(type, right.counts)}
        # A division makes fractions of whole numbers. A join that fails is reported below.
        with suppress(TypeError):
            kinds.add(type(join(next(iter(left.counts)), next(iter(right.counts)))))
        meter.spend(pairs * max(map(_dearness, kinds)))
    counts: dict[Any, Any] = {}
    get = counts.get
    seconds = right.counts.items()
    batch = max(_FEW // len(seconds), 1)
    for done, (first, first_count) in enumerate(left.counts.items(), 1):
        for second, second_count in meter.paced(seconds):
            try:
                joined = join(first, second)
            except TypeError:
                raise not_numbers(first, second) from None
            counts[joined] = get(joined, 0) + first_count * second_count
        if not done % batch:
            meter.report()
            meter.hold(len(counts), sum(bits))
    return Weights(counts, left.total * right.total)


def _dearness(kind: type) -> int:
    """What it costs to add and to hash an outcome of this kind, beyond what a whole number does."""
    return 0 if kind in (int, bool, float) or issubclass(kind, tuple) else _UNITS_A_FRACTION


def _meter_long_outcomes(
    left: Weights, right: Weights, join: Callable[[Any, Any], Any], meter: Meter
) -> None:
    """Count what very long whole numbers cost as outcomes: their digits, and shared hashes."""
    if any(type(next(iter(side.counts))) is not int for side in (left, right)):
        return
    try:
        bits = [max(map(int.bit_length, side.counts)) for side in (left, right)]
    except TypeError:
        return
    if sum(bits) > HASHED_BITS:
        pairs = len(left.counts) * len(right.counts)
        meter.spend(6 * pairs, *bits)
        meter.hold(pairs, sum(bits))
        hashes = Counter(hash(join(a, b)) for a in meter.paced(left.counts) for b in right.counts)
        meter.spend(sum(sharing**2 for sharing in hashes.values()) // 2, sum(bits))


def extend(left: Weights, right: Weights, meter: Meter) -> Weights:
    """The weights of the tuple `(*a, b)`, for independent a and b."""
    pairs = len(left.counts) * len(right.counts)
    width = getsizeof(next(iter(left.counts)))
    bits = left.total.bit_length(), right.total.bit_length()
    meter.hold(pairs, sum(bits) + 8 * width)
    meter.spend(pairs * (4 + width // 50) + 20, *bits)
    seconds = [((second,), count) for second, count in right.counts.items()]
    counts = {
        first + second: first_count * second_count
        for first, first_count in meter.paced(left.counts.items())
        for second, second_count in meter.paced(seconds)
    }
    return Weights(counts, left.total * right.total)


def rank(outcome: Any) -> Any:
    """The sort key of an outcome. Named outcomes rank in the order of their definition."""
    if isinstance(outcome, Enum) and not isinstance(outcome, int):
        return (1, type(outcome)._member_names_.index(outcome.name))
    if isinstance(outcome, tuple):
        return (3, tuple(map(rank, outcome)))
    if outcome is None:
        return (0, 0)
    return (2, outcome) if isinstance(outcome, str) else (1, outcome)


def are_their_own_rank(outcomes: Collection[Any]) -> bool:
    """Whether they are whole numbers, or tuples of them, which sort far sooner without a key."""
    kinds = set(map(type, outcomes))
    if all(map(issubclass, kinds, repeat(tuple))):
        kinds = set(map(type, chain.from_iterable(outcomes)))
    return kinds <= {int, bool}


def in_order(outcomes: Iterable[Any]) -> list[Any]:
    """Lowest first, or as they come if they cannot be compared."""
    listed = list(outcomes)
    if are_their_own_rank(listed):
        return sorted(listed)
    try:
        return sorted(listed, key=rank)
    except TypeError:
        return listed


def incomparable(value: object, example: object) -> RpgkitError:
    return RpgkitError(
        "{value} cannot be compared with outcomes such as {example}.",
        value=shown(value),
        example=shown(example),
    )


def unhashable(outcome: object) -> RpgkitError:
    return RpgkitError(
        "{value} cannot be an outcome, because it can change. "
        "Use a number, a text, a tuple or a frozen record.",
        value=shown(outcome),
    )


def not_numbers(left: object, right: object) -> RpgkitError:
    if isinstance(left, tuple) != isinstance(right, tuple):
        return RpgkitError(
            "{value} is several dice, not one number. Total a pool with .sum() first, or take "
            "one field with .map().",
            value=shown(left if isinstance(left, tuple) else right),
        )
    return RpgkitError(
        "Arithmetic does not work on {left} and {right}. Turn the outcomes into numbers with "
        ".map().",
        left=shown(left),
        right=shown(right),
    )


def counted(faces: Iterable[Any] | Mapping[Any, int], least: int = 1) -> dict[Any, int]:
    """Each face with its count, from a list that may repeat them or from a mapping."""
    listed = list(islice(faces, current_limits().sides + 1))
    require("sides", len(listed))
    ways = [whole_number(faces[f], "count", 0) if isinstance(faces, Mapping) else 1 for f in listed]
    counts = {face: count for face, count in gather(listed, ways, 1).counts.items() if count}
    if not least <= sum(ways) <= _MOST_WAYS:
        raise RpgkitError("A die or a deck has from 1 to {most} faces in all.", most=_MOST_WAYS)
    return counts
