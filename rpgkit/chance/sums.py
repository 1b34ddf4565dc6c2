"""Adding independent outcomes, by the fastest method that their kind allows."""

from itertools import accumulate, chain
from math import gcd
from operator import add, mul
from typing import Any

from rpgkit.chance import polynomials
from rpgkit.chance.budget import Meter
from rpgkit.chance.keeping import sum_of_highest
from rpgkit.chance.polynomials import Dense, as_dense, as_weights
from rpgkit.chance.weights import Weights, combine, not_numbers

# Below this many pairs, setting up lists costs more than it saves.
_FEW_PAIRS = 100
_UNITS_A_FIELD = 4


def plus(left: Any, right: Any) -> Any:
    """Numbers add. Tuples of numbers add field by field, and keep their names."""
    if not isinstance(left, tuple):
        # A sum of no dice is 0, whatever the dice would have shown.
        return right if isinstance(right, tuple) and left == 0 else left + right
    if right == 0:
        return left
    if not isinstance(right, tuple) or len(left) != len(right):
        raise not_numbers(left, right)
    return tuple.__new__(type(left), [a + b for a, b in zip(left, right, strict=True)])


def add_weights(left: Weights, right: Weights, meter: Meter) -> Weights:
    sizes = len(left.counts), len(right.counts)
    if sizes[0] * sizes[1] > _FEW_PAIRS and min(sizes) > 1:
        first, second = as_dense(left, meter), as_dense(right, meter)
        if first and second and first.stride != second.stride:
            stride = gcd(first.stride, second.stride)
            first, second = as_dense(left, meter, stride), as_dense(right, meter, stride)
        if first and second:
            total = left.total * right.total
            meter.hold(len(first.counts) + len(second.counts) - 1, total.bit_length())
            cost = polynomials.product_cost(first.counts, second.counts)
            meter.spend(cost, left.total.bit_length(), right.total.bit_length())
            counts = polynomials.multiply(first.counts, second.counts, meter)
            return as_weights(Dense(first.low + second.low, first.stride, counts), total, meter)
    if not any(isinstance(outcome, tuple) for outcome in chain(left.counts, right.counts)):
        return combine(left, right, add, meter)
    meter.spend(2 * _UNITS_A_FIELD * sizes[0] * sizes[1])
    return combine(left, right, plus, meter)


def add_copies(die: Weights, count: int, meter: Meter) -> Weights:
    """The sum of `count` independent copies, one or more."""
    if count == 1 and bool not in set(map(type, die.counts)):
        return die
    if _are_tallies(die):
        return _add_tallies(die, count, meter)
    if dense := as_dense(die, meter):
        counts = polynomials.power(dense.counts, count, meter)
        return as_weights(Dense(dense.low * count, dense.stride, counts), die.total**count, meter)
    result = die
    for _ in range(count - 1):
        result = add_weights(result, die, meter)
    return result


def _are_tallies(die: Weights) -> bool:
    """Whether the outcomes are like tuples of whole numbers."""
    first = next(iter(die.counts))
    return (
        isinstance(first, tuple)
        and all(type(other) is type(first) and len(other) == len(first) for other in die.counts)
        and set(map(type, chain.from_iterable(die.counts))) in ({int}, {bool}, {int, bool})
    )


def _add_tallies(die: Weights, count: int, meter: Meter) -> Weights:
    """Pack each tuple into one number, with room for each field's sum, and add the numbers."""
    lows, highs = ([ends(field) for field in zip(*die.counts, strict=True)] for ends in (min, max))
    rooms = [(high - low) * count + 1 for low, high in zip(lows, highs, strict=True)]
    places = list(accumulate(rooms[:-1], mul, initial=1))
    base = sum(map(mul, lows, places))
    packed = {sum(map(mul, tally, places)) - base: ways for tally, ways in die.counts.items()}
    sums, total = add_copies(Weights(packed, die.total), count, meter)
    meter.spend(_UNITS_A_FIELD * len(sums) * len(rooms))
    fields = [
        [number // place % room + low * count for number in sums]
        for place, room, low in zip(places, rooms, lows, strict=True)
    ]
    kind = type(next(iter(die.counts)))
    tallies = [tuple.__new__(kind, values) for values in zip(*fields, strict=True)]
    return Weights(dict(zip(tallies, sums.values(), strict=True)), total)


def add_kept(die: Weights, count: int, kept: int, highest: bool, meter: Meter) -> Weights | None:
    """The sum of the highest or lowest copies, if the outcomes are close whole numbers."""
    dense = as_dense(die, meter)
    if not dense:
        return None
    direction = 1 if highest else -1
    counts = sum_of_highest(dense.counts[::direction], count, kept, meter)[::direction]
    return as_weights(Dense(dense.low * kept, dense.stride, counts), die.total**count, meter)
