"""Reading one hand: its total, or its longest run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from enum import Enum
from functools import reduce
from typing import Any

from rpgkit.chance.results.odds import fields_of
from rpgkit.chance.weighing.sums import plus
from rpgkit.chance.weighing.walking import Reading
from rpgkit.chance.weighing.weights import not_numbers
from rpgkit.errors import RpgkitError, shown, unknown


def read_hand(reading: Reading, hand: tuple[Any, ...]) -> Any:
    state = reading.start
    for face, count in Counter(hand).items():
        state = reading.step(state, face, count)
    return reading.end(state)


def run_on(state: tuple[int, int, Any], face: Any, count: int) -> tuple[int, int, Any]:
    """The longest run so far, the run that ends on the last face, and that face."""
    longest, run, last = state
    number = getattr(face, "rank", face) if isinstance(face, Enum) else face
    if not isinstance(number, int):
        raise RpgkitError("A run needs whole numbers, and {value} is not one.", value=shown(face))
    if not count:
        return longest, 0, None
    run = run + 1 if last is not None and abs(number - last) == 1 else 1
    return max(longest, run), run, number


def add_up(hand: tuple[Any, ...]) -> Any:
    try:
        return reduce(plus, hand) if hand and isinstance(hand[0], tuple) else sum(hand)
    except TypeError:
        raise not_numbers(hand[0], hand[-1]) from None


def field_reader(change: str | Callable[[Any], Any]) -> Callable[[Any], Any]:
    def field(face: Any) -> Any:
        if not isinstance(change, str) or not fields_of(face):
            raise RpgkitError(
                "{face} has no field {name}. Give each() a function of the face.",
                face=shown(face),
                name=shown(change),
            )
        if change not in fields_of(face):
            raise unknown(change, fields_of(face))
        return getattr(face, str(change))

    return change if callable(change) else field
