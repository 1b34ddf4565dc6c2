"""Adding independent outcomes, by the fastest method that their kind allows."""

from functools import lru_cache
from itertools import chain, compress, product
from math import gcd
from operator import add
from typing import Any, NamedTuple

from rpgkit.chance.budget import Meter
from rpgkit.chance.weighing import polynomials
from rpgkit.chance.weighing.keeping import sum_of_highest
from rpgkit.chance.weighing.polynomials import (
    WORD_BITS,
    Dense,
    as_dense,
    as_weights,
    power_in_words,
)
from rpgkit.chance.weighing.weights import Ascending, Weights, combine, not_numbers

# Below this many pairs, setting up lists costs more than it saves.
_FEW_PAIRS = 100
_UNITS_A_FIELD = 4
_FEW_SLOTS = 300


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
    if isinstance(face := next(iter(die.counts)), str):
        raise not_numbers(face, face)
    result = die
    for _ in range(count - 1):
        result = add_weights(result, die, meter)
    return result


def _are_tallies(die: Weights) -> bool:
    """Whether the outcomes are like tuples of whole numbers."""
    first = next(iter(die.counts))
    if not isinstance(first, tuple) or not first:
        return False
    kind, width = type(first), len(first)
    for outcome in die.counts:
        if type(outcome) is not kind or len(outcome) != width:
            return False
        for field in outcome:
            if type(field) is not int and type(field) is not bool:
                return False
    return True


class _Packing(NamedTuple):
    """Each tally as one number, with room for each field's sum. `sums` lists them, if few."""

    numbers: list[int]
    spans: list[range]
    slots: int
    sums: list[tuple[int, ...]]


def _packing(kind: type[Any], tallies: tuple[tuple[int, ...], ...], count: int) -> _Packing:
    spans, numbers, slots = [], [0] * len(tallies), 1
    for field in zip(*tallies, strict=True):
        low = min(field)
        spans.append(span := range(low * count, max(field) * count + 1))
        room = span.stop - span.start
        numbers = [n * room + value - low for n, value in zip(numbers, field, strict=True)]
        slots *= room
    sums = [tuple.__new__(kind, sum_) for sum_ in product(*spans)] if slots <= _FEW_SLOTS else []
    return _Packing(numbers, spans, slots, sums)


# A slider changes how often each tally comes, and seldom the tallies themselves.
_shared_packing = lru_cache(maxsize=32)(_packing)


def _add_tallies(die: Weights, count: int, meter: Meter) -> Weights:
    """Pack each tuple into one number, and add the numbers."""
    tallies, ways = tuple(die.counts), die.counts.values()
    kind: Any = type(tallies[0])
    bits = count * die.total.bit_length()
    pack = _shared_packing if len(tallies) <= _FEW_SLOTS else _packing
    numbers, spans, slots, sums = pack(kind, tallies, count)
    packed = zip(numbers, ways, strict=True)
    if sums and bits <= WORD_BITS and type(sum(ways)) is int:
        meter.spend(2 * slots + 60)
        counts = power_in_words(packed, count, slots, bits)
        return Weights(
            Ascending(compress(zip(sums, counts, strict=True), counts)), die.total**count
        )
    found, total = add_copies(Weights(dict(packed), die.total), count, meter)
    meter.spend(_UNITS_A_FIELD * len(found) * len(spans))
    fields = []
    for span in spans:
        room = span.stop - span.start
        slots //= room
        fields.append([number // slots % room + span.start for number in found])
    sums = [tuple.__new__(kind, values) for values in zip(*fields, strict=True)]
    return Weights(dict(zip(sums, found.values(), strict=True)), total)


def add_kept(die: Weights, count: int, kept: int, highest: bool, meter: Meter) -> Weights | None:
    """The sum of the highest or lowest copies, if the outcomes are close whole numbers."""
    dense = as_dense(die, meter)
    if not dense:
        return None
    direction = 1 if highest else -1
    counts = sum_of_highest(dense.counts[::direction], count, kept, meter)[::direction]
    return as_weights(Dense(dense.low * kept, dense.stride, counts), die.total**count, meter)
