"""Single dice: numbered, or with faces of their own."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate
from typing import Any, TypeVar, overload

from rpgkit.chance.budget import require, whole_number
from rpgkit.chance.nodes.core import Chance, Die, Joined
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.results.sets import in_steady_order
from rpgkit.chance.weighing.sums import plus
from rpgkit.chance.weighing.weights import Weights, counted

T = TypeVar("T")

_shared_die = lru_cache(maxsize=32)(Die)


class Faced(Chance[T]):
    """A die with faces of its own, each with its count."""

    def __init__(self, faces: Iterable[T] | Mapping[T, int]) -> None:
        self.counts: dict[T, int] = counted(in_steady_order(faces))
        self.faces, self.reached = list(self.counts), list(accumulate(self.counts.values()))

    def weigh_with(self, solver: Solver) -> Weights:
        return Weights(self.counts, self.reached[-1])

    def throw_with(self, thrower: Thrower) -> T:
        return self.faces[thrower.choose(self.faces, self.reached)]


class Digits(Joined):
    """A six-sided die for each digit, the highest place first: the tens and units of a d66."""

    def __init__(self, digits: int) -> None:
        higher = [_shared_die(6) * 10**place for place in range(digits - 1, 0, -1)]
        super().__init__([*higher, _shared_die(6)], [plus] * len(higher))

    def throw_with(self, thrower: Thrower) -> Any:
        thrower.expect_digits(len(self.rest) + 1)
        return super().throw_with(thrower)


@overload
def die(sides: int) -> Chance[int]: ...
@overload
def die(sides: Iterable[T] | Mapping[T, int]) -> Chance[T]: ...
def die(sides: Any) -> Chance[Any]:
    """One fair die: numbered from 1, or with a list of faces, or with each face and its count.

    >>> die(6).odds().mean(), die([1, 1, 2, 3]).odds()[1], die({"hit": 2, "miss": 4}).odds()["hit"]
    (7/2, 1/2, 1/3)
    """
    if type(sides) is not int and isinstance(sides, Iterable) and not isinstance(sides, str):
        return Faced(sides)
    sides = whole_number(sides, "sides", least=1)
    require("sides", sides)
    return _shared_die(sides)
