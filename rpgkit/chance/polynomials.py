"""Sums of whole-number dice, as products of polynomials held in lists of coefficients."""

from collections.abc import Iterator
from itertools import accumulate, repeat
from math import gcd
from operator import add, mul, sub
from typing import Any, NamedTuple

from rpgkit.chance.budget import Meter
from rpgkit.chance.weights import Weights

# Past this many empty slots an outcome, a dictionary beats a list.
_SPARSENESS = 30


class Dense(NamedTuple):
    """Counts of the outcomes low, low + stride, low + 2 × stride…"""

    low: int
    stride: int
    counts: list[int]


def as_dense(weights: Weights, stride: int = 0) -> Dense | None:
    """The weights as a list, unless they are not whole numbers or lie too far apart."""
    counts = weights.counts
    if not set(map(type, counts)) <= {int, bool} or set(map(type, counts.values())) != {int}:
        return None
    low, high = int(min(counts)), int(max(counts))
    stride = stride or gcd(*(outcome - low for outcome in counts)) or 1
    if (high - low) // stride > _SPARSENESS * len(counts):
        return None
    return Dense(low, stride, list(map(counts.get, range(low, high + 1, stride), repeat(0))))


def as_weights(dense: Dense, total: int) -> Weights:
    outcomes = range(dense.low, dense.low + dense.stride * len(dense.counts), dense.stride)
    pairs = zip(outcomes, dense.counts, strict=True)
    return Weights({outcome: count for outcome, count in pairs if count}, total)


def is_flat(counts: list[int]) -> bool:
    return counts.count(1) == len(counts)


def product_cost(left: list[int], right: list[int]) -> int:
    if is_flat(left) or is_flat(right):
        return len(left) + len(right)
    return len(left) * len(right)


def multiply(left: list[int], right: list[int]) -> list[int]:
    if not is_flat(right) and (is_flat(left) or len(right) > len(left)):
        left, right = right, left
    if is_flat(right):
        # A fair die is a sliding window over running sums.
        sums = list(accumulate(left + [0] * (len(right) - 1)))
        return sums[: len(right)] + list(map(sub, sums[len(right) :], sums))
    result = [0] * (len(left) + len(right) - 1)
    for shift, count in enumerate(right):
        if count:
            span = slice(shift, shift + len(left))
            result[span] = map(add, result[span], map(mul, left, repeat(count)))
    return result


def power(die: list[int], count: int, meter: Meter) -> list[int]:
    """The polynomial to a power, by the recurrence that P′·die = count·die′·P gives."""
    degree = count * (len(die) - 1)
    bits = count * (sum(die) - 1).bit_length()
    meter.hold(degree + 1, bits)
    if is_flat(die):
        meter.spend(4 * degree, bits)
        return _fair_power(len(die), count)
    terms = [(step, weight) for step, weight in enumerate(die) if step and weight]
    meter.spend(2 * degree * len(terms), bits)
    result = [die[0] ** count]
    for k in range(1, degree + 1):
        scaled = sum(((count + 1) * i - k) * w * result[k - i] for i, w in terms if i <= k)
        result.append(scaled // (k * die[0]))
    return result


def _fair_power(sides: int, count: int) -> list[int]:
    """A fair die is (1 - x^sides) / (1 - x), which leaves three terms, and a symmetry."""
    degree = count * (sides - 1)
    half = [0] * sides + [1]
    for k in range(degree // 2):
        scaled = (
            (count + k) * half[-1]
            + (k + 1 - sides - count * sides) * half[k + 1]
            + (degree - k + sides) * half[k]
        )
        half.append(scaled // (k + 1))
    del half[:sides]
    return half + half[: degree + 1 - len(half)][::-1]


def ways_to_fill(tied: Any, lower: Any, dropped: int, most: int) -> Iterator[Any]:
    """For 1, 2… `most` kept dice that tie on a face: the ways to throw them and the dropped dice.

    Each of those dice shows that face (weight `tied`) or less (weight `lower`).
    """
    either = tied + lower
    ways = either**dropped
    too_many_low = lower ** (dropped + 1)
    arrangements = 1
    for kept in range(1, most + 1):
        ways = either * ways - too_many_low * arrangements
        yield ways
        too_many_low = too_many_low * tied
        arrangements = arrangements * (dropped + kept) // kept


def sum_of_highest(die: list[int], count: int, kept: int, meter: Meter) -> list[int]:
    """The sum of the highest dice, split by the lowest kept face and the dice above it."""
    bits = count * (sum(die) - 1).bit_length()
    size = kept * (len(die) - 1) + 1
    meter.hold(size, bits)
    per_product = 1 if is_flat(die) else len(die) // 3 + 1
    meter.spend(len(die) * (kept * (size // 4 * per_product + 10) + size // 4), bits)
    choices = list(accumulate(range(kept - 1), lambda c, j: c * (count - j) // (j + 1), initial=1))
    result = [0] * size
    lower = 0
    for face, tied in enumerate(die):
        if not tied:
            continue
        meter.report()
        above = die[face + 1 :]
        # Horner's rule in the polynomial of the faces above this one.
        sums: list[int] = []
        fills = ways_to_fill(tied, lower, count - kept, kept)
        for arrangements, ways in zip(reversed(choices), fills, strict=True):
            sums = [arrangements * ways, *(multiply(sums, above) if sums and above else ())]
        span = slice(kept * face, kept * face + len(sums))
        result[span] = map(add, result[span], sums)
        lower += tied
    return result
