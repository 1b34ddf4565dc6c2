"""The best few of many dice, split by the lowest kept face and the dice above it."""

from collections.abc import Iterator
from itertools import accumulate, repeat
from math import comb
from operator import add, mul
from typing import Any

from rpgkit.chance.budget import Meter
from rpgkit.chance.weighing.polynomials import bits_of_power, is_flat, multiply

# Up to this many, a table of binomials beats working each term out from the last.
_SHORT_BINOMIALS = 100


def ways_to_fill(tied: Any, lower: Any, dropped: int, most: int) -> Iterator[Any]:
    """For 1, 2… `most` kept dice that tie on a face: the ways to throw them and the dropped dice.

    Each of those dice shows that face (weight `tied`) or less (weight `lower`).
    """
    either = tied + lower
    ways = either**dropped
    too_many_low = lower ** (dropped + 1)
    for kept in range(1, most + 1):
        ways = either * ways - too_many_low
        yield ways
        if kept < most:
            too_many_low = _divided(too_many_low * (tied * (dropped + kept)), kept)


def _divided(weight: Any, divisor: int) -> Any:
    return weight // divisor if isinstance(weight, int) else weight.quo_ground(divisor)


def kept_hands(weights: dict[Any, Any], count: int, kept: int, meter: Meter) -> dict[Any, Any]:
    """The ways to throw each hand of kept dice. The faces come in order of preference."""
    hands: dict[Any, Any] = {}
    unfinished: list[tuple[tuple[Any, ...], Any]] = [((), 1)]
    worse = sum(weights.values())
    for position, (face, weight) in enumerate(weights.items(), 1):
        meter.report()
        worse = worse - weight
        fills = list(ways_to_fill(weight, worse, count - kept, kept))
        for hand, ways in meter.paced(unfinished):
            missing = kept - len(hand)
            hands[hand + (face,) * missing] = ways * fills[missing - 1]
        if position < len(weights) and kept > 1:
            unfinished += [
                (hand + (face,) * more, ways * (comb(count - len(hand), more) * weight**more))
                for hand, ways in meter.paced(unfinished)
                for more in range(1, kept - len(hand))
            ]
    return hands


def sum_of_highest(die: list[int], count: int, kept: int, meter: Meter) -> list[int]:
    """The weights of the sum of the highest dice, from the lowest sum up."""
    bits = bits_of_power(die, count)
    size = kept * (len(die) - 1) + 1
    meter.hold(max(size, kept * len(die)), bits)
    meter.spend(len(die), bits, bits // 2)
    meter.spend(6 * len(die) * (kept + 3), bits, min(count, kept * count.bit_length()) // 4)
    if is_flat(die):
        meter.spend(kept * size * 4 // 5, bits)
        return _fair_highest(len(die), count, kept, meter)
    meter.spend((kept - 1) ** 2 * len(die) ** 3 // 8 + len(die) * size // 3, bits, bits // count)
    if kept < len(die) // 2:
        return _few_highest(die, count, kept, meter)
    result = [0] * size
    for face, fills in _fills_by_face(die, count, kept, meter):
        above = die[face + 1 :]
        # Horner's rule in the polynomial of the faces above this one.
        sums: list[int] = []
        for ways in fills:
            sums = [ways, *(multiply(sums, above, meter) if sums and above else ())]
        span = slice(kept * face, kept * face + len(sums))
        result[span] = map(add, result[span], sums)
    return result


def _few_highest(die: list[int], count: int, kept: int, meter: Meter) -> list[int]:
    """From the top face down, each face joins the powers of the faces above, term by term."""
    top = len(die) - 1
    meter.hold(kept * kept * top // 2, bits_of_power(die, kept))
    result = [0] * (kept * top + 1)
    powers = [[1], *([0] * (above * top + 1) for above in range(1, kept))]

    def add_term(total: list[int], above: int, tied: int, face: int, ways: int) -> None:
        """Add the sums of some dice above this face, and some tied on it."""
        lowest = above * (face + 1)
        span = slice(lowest + tied * face, above * top + tied * face + 1)
        total[span] = map(add, total[span], map(mul, powers[above][lowest:], repeat(ways)))

    for face, fills in reversed(list(_fills_by_face(die, count, kept, meter))):
        meter.report()
        for tied, ways in enumerate(fills, 1):
            add_term(result, kept - tied, tied, face, ways)
        for dice in reversed(range(1, kept)):
            for tied in range(1, dice + 1):
                add_term(
                    powers[dice], dice - tied, tied, face, comb(dice, tied) * die[face] ** tied
                )
    return result


def _fills_by_face(
    die: list[int], count: int, kept: int, meter: Meter
) -> Iterator[tuple[int, list[int]]]:
    """For each lowest kept face: the ways to have kept - 1… 1, 0 dice above it, faces aside."""
    choices = list(accumulate(range(kept - 1), lambda c, j: c * (count - j) // (j + 1), initial=1))
    lower = 0
    for face, tied in enumerate(die):
        if tied:
            meter.report()
            fills = ways_to_fill(tied, lower, count - kept, kept)
            yield face, list(map(mul, reversed(choices), fills))
            lower += tied


def _fair_highest(sides: int, count: int, kept: int, meter: Meter) -> list[int]:
    """The m faces above one are x (1 - x^m) / (1 - x), so all faces share each division."""
    by_face = [fills for _, fills in _fills_by_face([1] * sides, count, kept, meter)]
    result = [0] * (kept * (sides - 1) + 1)
    for above in reversed(range(kept)):
        meter.report()
        result = list(accumulate(result))
        short = above <= _SHORT_BINOMIALS
        binomials = _expansion(1, above) if short else []
        for face, fills in enumerate(meter.paced(by_face)):
            ways, start, gap = fills[kept - 1 - above], kept * face + above, sides - 1 - face
            if not above:
                result[start] += ways
            elif gap:
                terms = map(mul, binomials, repeat(ways)) if short else _expansion(ways, above)
                span = slice(start, start + gap * above + 1, gap)
                result[span] = map(add, result[span], terms)
    return result


def _expansion(scale: int, exponent: int) -> list[int]:
    """The coefficients of scale × (1 - x)^exponent."""
    half = [scale]
    for k in range(exponent // 2):
        half.append(half[-1] * (k - exponent) // (k + 1))
    return half + ([-term for term in reversed(half)] if exponent % 2 else half[-2::-1])
