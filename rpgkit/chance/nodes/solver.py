"""What every node can do, and the solver that asks it for its weights."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from rpgkit.chance.budget import LimitError, Meter, bits_held
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing.weights import (
    Weights,
)
from rpgkit.context import in_force, putting

T_co = TypeVar("T_co", covariant=True)

# Shared nodes live in caches, so each remembers its weights only up to about a megabyte.
_REMEMBERED_BITS = 8_000_000


class TooManyHands(LimitError):
    pass


class Node(ABC, Generic[T_co]):
    """It can be weighed and thrown, and the two must agree."""

    _known: Weights | None = None
    # Whether its outcomes are hands, of which there are soon too many to go through.
    _lists_hands = False

    def _reads_hands(self) -> bool:
        return False

    @abstractmethod
    def weigh_with(self, solver: Solver) -> Weights: ...

    @abstractmethod
    def throw_with(self, thrower: Thrower) -> T_co: ...


class Solver(Meter):
    """Finds the exact weights of nodes. The solver of formulas overrides its methods."""

    __slots__ = ()

    def weigh(self, chance: Node[Any]) -> Weights:
        weights = chance._known
        if weights is None:
            if in_force().heard is not None:  # What a rule says of each outcome has not happened.
                with putting(heard=None):
                    return self.weigh(chance)
            try:
                weights = chance.weigh_with(self)
            except LimitError as refusal:
                if isinstance(refusal, TooManyHands) or not chance._reads_hands():
                    raise
                raise TooManyHands(
                    "{refusal} This goes through every hand of a pool. rpgkit.walk goes through "
                    "its faces, which is far less work.",
                    refusal=refusal,
                ) from None
            if bits_held(len(weights.counts), weights.total.bit_length()) < _REMEMBERED_BITS:
                chance._known = weights
        return weights
