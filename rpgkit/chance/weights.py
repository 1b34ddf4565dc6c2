"""Weights: whole numbers over one denominator, and the ways to combine them.

While a formula is derived, the counts are polynomials. The same arithmetic serves both.
"""

from collections.abc import Callable, Iterable
from enum import Enum
from math import lcm
from typing import Any, NamedTuple

from rpgkit.chance.budget import Meter, require
from rpgkit.errors import RpgkitError, shown


class Weights(NamedTuple):
    counts: dict[Any, Any]
    total: int


def regroup(weights: Weights, change: Callable[[Any], Any]) -> Weights:
    """The weights of `change(outcome)`."""
    counts: dict[Any, Any] = {}
    get = counts.get
    for outcome, count in weights.counts.items():
        changed = change(outcome)
        try:
            counts[changed] = get(changed, 0) + count
        except TypeError:
            raise unhashable(changed) from None
    return Weights(counts, weights.total)


def mix(branches: list[tuple[Any, Weights]], total: int) -> Weights:
    """The weights of taking one branch, each as often as its own count says."""
    common = lcm(*{weights.total for _, weights in branches})
    counts: dict[Any, Any] = {}
    get = counts.get
    for count, (branch_counts, branch_total) in branches:
        scale = count * (common // branch_total)
        for outcome, weight in branch_counts.items():
            counts[outcome] = get(outcome, 0) + scale * weight
    return Weights(counts, total * common)


def combine(
    left: Weights, right: Weights, join: Callable[[Any, Any], Any], meter: Meter
) -> Weights:
    """The weights of `join(a, b)` for independent a and b."""
    total = left.total * right.total
    meter.spend(2 * len(left.counts) * len(right.counts), total.bit_length())
    counts: dict[Any, Any] = {}
    get = counts.get
    for first, first_count in left.counts.items():
        for second, second_count in right.counts.items():
            joined = join(first, second)
            counts[joined] = get(joined, 0) + first_count * second_count
        require("outcomes", len(counts))
    return Weights(counts, total)


def rank(outcome: Any) -> Any:
    """The sort key of an outcome. Named outcomes rank in the order of their definition."""
    if isinstance(outcome, Enum):
        return (1, type(outcome)._member_names_.index(outcome.name))
    if isinstance(outcome, tuple):
        return (3, tuple(map(rank, outcome)))
    if outcome is None:
        return (0, 0)
    return (2, outcome) if isinstance(outcome, str) else (1, outcome)


def in_order(outcomes: Iterable[Any]) -> list[Any]:
    """Lowest first, or as they come if they cannot be compared."""
    listed = list(outcomes)
    if set(map(type, listed)) == {int}:
        return sorted(listed)
    try:
        return sorted(listed, key=rank)
    except TypeError:
        return listed


def unhashable(outcome: object) -> RpgkitError:
    return RpgkitError(
        "{value} cannot be an outcome, because it can change. "
        "Use a number, a text, a tuple or a frozen record.",
        value=shown(outcome),
    )
