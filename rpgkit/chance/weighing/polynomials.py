"""Sums of whole-number dice, as products of polynomials held in lists of coefficients."""

from collections.abc import Iterable
from itertools import accumulate, compress, repeat
from math import gcd, log2
from operator import add, mul, sub
from struct import unpack
from typing import NamedTuple

from rpgkit.chance.budget import Meter
from rpgkit.chance.weighing.weights import HASHED_BITS, Weights

# Past this many empty slots an outcome, a dictionary beats a list.
_SPARSENESS = 30
# Up to this size, a whole polynomial is best raised to a power as one long integer.
_PACKED_BITS = 20_000
WORD_BITS = 64


class Dense(NamedTuple):
    """Counts of the outcomes low, low + stride, low + 2 × stride…"""

    low: int
    stride: int
    counts: list[int]


def as_dense(weights: Weights, meter: Meter, stride: int = 0) -> Dense | None:
    """The weights as a list, unless they are not whole numbers or lie too far apart."""
    counts = weights.counts
    if not set(map(type, counts)) <= {int, bool} or set(map(type, counts.values())) != {int}:
        return None
    meter.spend(4 * len(counts) + 30)
    low, high = int(min(counts)), int(max(counts))
    stride = stride or gcd(*(outcome - low for outcome in counts)) or 1
    slots = (high - low) // stride
    if slots > _SPARSENESS * len(counts) or max(-low, high).bit_length() > HASHED_BITS:
        return None
    meter.spend(slots)
    return Dense(low, stride, list(map(counts.get, range(low, high + 1, stride), repeat(0))))


def as_weights(dense: Dense, total: int, meter: Meter) -> Weights:
    meter.spend(2 * len(dense.counts) + 30)
    outcomes = range(dense.low, dense.low + dense.stride * len(dense.counts), dense.stride)
    pairs = zip(outcomes, dense.counts, strict=True)
    return Weights(dict(compress(pairs, dense.counts)), total)


def is_flat(counts: list[int]) -> bool:
    return counts.count(1) == len(counts)


def product_cost(left: list[int], right: list[int]) -> int:
    if is_flat(left) or is_flat(right):
        return len(left) + len(right)
    return len(left) * len(right)


def multiply(left: list[int], right: list[int], meter: Meter) -> list[int]:
    if not is_flat(right) and (is_flat(left) or len(right) > len(left)):
        left, right = right, left
    if is_flat(right):
        # A fair die is a sliding window over running sums.
        sums = list(accumulate(left + [0] * (len(right) - 1)))
        return sums[: len(right)] + list(map(sub, sums[len(right) :], sums))
    result = [0] * (len(left) + len(right) - 1)
    for shift, count in enumerate(right):
        if count:
            meter.report()
            span = slice(shift, shift + len(left))
            result[span] = map(add, result[span], map(mul, left, repeat(count)))
    return result


def bits_of_power(die: list[int], count: int) -> int:
    return int(count * log2(sum(die))) + 2


def power(die: list[int], count: int, meter: Meter) -> list[int]:
    """The polynomial to a power, by the recurrence that P′·die = count·die′·P gives."""
    degree = count * (len(die) - 1)
    bits = bits_of_power(die, count)
    meter.hold(degree + 1, bits)
    if degree * bits < _PACKED_BITS:
        meter.spend(3 * degree + 30)
        return _packed_power(die, count, bits)
    if is_flat(die):
        meter.spend(3 * degree, bits, 30)
        return _fair_power(len(die), count, meter)
    terms = [(step, weight) for step, weight in enumerate(die) if step and weight]
    meter.spend(2 * degree * (len(terms) + 4), bits, bits // count)
    result = [die[0] ** count]
    for k in range(1, degree + 1):
        meter.report()
        scaled = sum(((count + 1) * i - k) * w * result[k - i] for i, w in terms if i <= k)
        result.append(scaled // (k * die[0]))
    return result


def _packed_power(die: list[int], count: int, bits: int) -> list[int]:
    """Kronecker's substitution: each coefficient takes `bits` bits of one integer."""
    packed = sum(weight << bits * step for step, weight in enumerate(die) if weight) ** count
    mask = (1 << bits) - 1
    return [packed >> shift & mask for shift in range(0, packed.bit_length(), bits)]


def power_in_words(
    terms: Iterable[tuple[int, int]], count: int, slots: int, bits: int
) -> tuple[int, ...]:
    """The same, from (exponent, weight) terms, when `bits` fit in a machine word."""
    width, code = (32, "I") if bits <= 32 else (WORD_BITS, "Q")
    packed = 0
    for step, weight in terms:
        packed += weight << width * step
    return unpack(f"<{slots}{code}", (packed**count).to_bytes(width // 8 * slots, "little"))


def _fair_power(sides: int, count: int, meter: Meter) -> list[int]:
    """A fair die is (1 - x^sides) / (1 - x), which leaves three terms, and a symmetry."""
    degree = count * (sides - 1)
    half = [0] * sides + [1]
    for k in meter.paced(range(degree // 2)):
        scaled = (
            (count + k) * half[-1]
            + (k + 1 - sides - count * sides) * half[k + 1]
            + (degree - k + sides) * half[k]
        )
        half.append(scaled // (k + 1))
    del half[:sides]
    return half + half[: degree + 1 - len(half)][::-1]
