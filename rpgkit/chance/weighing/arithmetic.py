"""Operations on single outcomes, with an error that says what went wrong."""

from collections.abc import Callable
from enum import Enum
from typing import Any

from rpgkit.chance.weighing.sums import plus
from rpgkit.chance.weighing.weights import not_numbers, rank
from rpgkit.errors import RpgkitError


def added(total: Any, outcome: Any) -> Any:
    try:
        return plus(total, outcome)
    except TypeError:
        raise not_numbers(total, outcome) from None


def passes(test: Callable[[Any, Any], bool], left: Any, right: Any) -> bool:
    """Named outcomes compare by their place in their table, and not by their spelling."""
    try:
        if isinstance(left, Enum) and not isinstance(left, int):
            return test(rank(left), rank(type(left)(right)))
        return test(left, right)
    except (TypeError, ValueError):
        raise not_numbers(left, right) from None


def divide(dividend: Any, divisor: Any) -> Any:
    return dividend // nonzero(divisor)


def nonzero(divisor: Any) -> Any:
    if not divisor:
        raise RpgkitError("These dice can divide by zero. Change the divisor so that it cannot.")
    return divisor


def negate(outcome: Any) -> Any:
    try:
        return -outcome
    except TypeError:
        raise not_numbers(0, outcome) from None


def size(outcome: Any) -> Any:
    return max(outcome, negate(outcome))
