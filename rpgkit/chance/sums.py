"""Adding independent outcomes, by the fastest method that their kind allows."""

from math import gcd
from typing import Any

from rpgkit.chance import polynomials
from rpgkit.chance.budget import Meter
from rpgkit.chance.polynomials import Dense, as_dense, as_weights
from rpgkit.chance.weights import Weights, combine

# Below this many pairs, setting up lists costs more than it saves.
_FEW_PAIRS = 100


def plus(left: Any, right: Any) -> Any:
    """Numbers add. Tuples of numbers add field by field, and keep their names."""
    if not isinstance(left, tuple):
        return left + right
    return tuple.__new__(type(left), [a + b for a, b in zip(left, right, strict=True)])


def add_weights(left: Weights, right: Weights, meter: Meter) -> Weights:
    if len(left.counts) * len(right.counts) > _FEW_PAIRS and len(right.counts) > 1:
        first, second = as_dense(left), as_dense(right)
        if first and second and first.stride != second.stride:
            stride = gcd(first.stride, second.stride)
            first, second = as_dense(left, stride), as_dense(right, stride)
        if first and second:
            total = left.total * right.total
            meter.hold(len(first.counts) + len(second.counts) - 1, total.bit_length())
            cost = polynomials.product_cost(first.counts, second.counts)
            meter.spend(cost, 4 * total.bit_length())
            counts = polynomials.multiply(first.counts, second.counts)
            return as_weights(Dense(first.low + second.low, first.stride, counts), total)
    return combine(left, right, plus, meter)


def add_copies(die: Weights, count: int, meter: Meter) -> Weights:
    """The sum of `count` independent copies, one or more."""
    if dense := as_dense(die):
        counts = polynomials.power(dense.counts, count, meter)
        return as_weights(Dense(dense.low * count, dense.stride, counts), die.total**count)
    result = die
    for _ in range(count - 1):
        result = combine(result, die, plus, meter)
    return result


def add_kept(die: Weights, count: int, kept: int, highest: bool, meter: Meter) -> Weights | None:
    """The sum of the highest or lowest copies, if the outcomes are close whole numbers."""
    dense = as_dense(die)
    if not dense:
        return None
    direction = 1 if highest else -1
    counts = polynomials.sum_of_highest(dense.counts[::direction], count, kept, meter)
    return as_weights(Dense(dense.low * kept, dense.stride, counts[::direction]), die.total**count)
