"""Cards, dealt as a pool."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeVar

from rpgkit.chance.budget import require, whole_number
from rpgkit.chance.nodes.faces import Faced
from rpgkit.chance.pools.members import Dealt
from rpgkit.chance.pools.pool import Pool
from rpgkit.errors import RpgkitError, shown

T = TypeVar("T")


class Deck(Faced[T]):
    """Cards. As a Chance, it is one card. `deck` makes one."""

    def deal(self, count: int) -> Pool[T]:
        """A hand, drawn without putting back. It is a pool. Each deal is from a full deck."""
        require("dice", count := whole_number(count, "count", least=0))
        if count > self.reached[-1]:
            raise RpgkitError(
                "This deck has {held} cards, and cannot deal {count}.",
                held=self.reached[-1],
                count=count,
            )
        return Pool((Dealt(count, self),))


def deck(cards: Iterable[T] | Mapping[T, int]) -> Deck[T]:
    """A deck, from a list of cards, or from each card and its count.

    >>> deck({1: 4, 2: 4, 3: 4}).deal(4).largest_set().odds()[4]
    1/165
    """
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise RpgkitError(
            "A deck is a list of cards, or each card with its count, not {value}.",
            value=shown(cards),
        )
    return Deck(cards)
