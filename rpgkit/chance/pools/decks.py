"""Cards, dealt as a pool or as several hands."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import Enum
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar, overload

from rpgkit.chance.budget import require, whole_number
from rpgkit.chance.nodes.core import Chance
from rpgkit.chance.nodes.faces import Faced
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.pools.members import Dealt, ranked
from rpgkit.chance.pools.pool import Pool
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.results.sets import in_steady_order
from rpgkit.chance.weighing.lanes import Lane
from rpgkit.chance.weighing.supplies import dealt
from rpgkit.chance.weighing.walking import Reading, read_along
from rpgkit.chance.weighing.weights import Weights, counted
from rpgkit.errors import RpgkitError, shown

T = TypeVar("T")


class Card(NamedTuple):
    """It is shown, and typed, as 12♠ or 12-spades."""

    rank: Any
    suit: Any

    def __repr__(self) -> str:
        rank, suit = (str(part.name if _is_named(part) else part) for part in self)
        return f"{rank}{'-' if suit[1:] or suit.isdigit() else ''}{suit}"


def _is_named(part: object) -> bool:
    return isinstance(part, Enum) and not isinstance(part, str | int)


class Hands(Chance[tuple[tuple[T, ...], ...]]):
    """Several hands from one deck, each dealt whole in its turn."""

    _lists_hands = True

    def __init__(self, cards: Deck[T], sizes: tuple[int, ...]) -> None:
        self.cards, self.sizes = cards, sizes

    def _lane(self, solver: Solver) -> Lane:
        return dealt(self.cards.counts, self.sizes, solver)

    def weigh_with(self, solver: Solver) -> Weights:
        def grown(hands: Any, card: T, *counts: int) -> Any:
            return tuple([hand + (card,) * n for hand, n in zip(hands, counts, strict=True)])

        reading = Reading(((),) * len(self.sizes), grown)
        return read_along(self._lane(solver), ranked(self.cards.faces), reading, solver)

    def throw_with(self, thrower: Thrower) -> tuple[tuple[T, ...], ...]:
        cards = [card for card, _ in Dealt(sum(self.sizes), self.cards).lay(thrower)]
        return tuple(ranked(cards[a:b]) for a, b in pairwise([0, *accumulate(self.sizes)]))


class Deck(Faced[T]):
    """Cards. As a Chance, it is one card. `deck` makes one."""

    @overload
    def deal(self, count: int) -> Pool[T]: ...
    @overload
    def deal(self, count: int, second: int, /, *more: int) -> Chance[tuple[tuple[T, ...], ...]]: ...
    def deal(self, count: int, *more: int) -> Chance[Any]:
        """A hand, drawn without putting back. It is a pool. Each deal is from a full deck.

        With several counts, it is as many hands from the one deck, for `walk` or `map`.

        >>> deck([1, 2, 3]).deal(2, 1).roll(faces=[1, 3, 2]).outcome
        ((3, 1), (2,))
        """
        sizes = tuple(whole_number(size, "count", least=0) for size in (count, *more))
        require("dice", max(sum(sizes), len(sizes)))
        if sum(sizes) > self.reached[-1]:
            raise RpgkitError(
                "This deck has {held} cards, and cannot deal {count}.",
                held=self.reached[-1],
                count=sum(sizes),
            )
        return Hands(self, sizes) if more else Pool((Dealt(sizes[0], self),))


@overload
def deck(cards: Iterable[T] | Mapping[T, int]) -> Deck[T]: ...
@overload
def deck(cards: Iterable[Any], suits: Iterable[Any]) -> Deck[Card]: ...
def deck(cards: Iterable[Any], suits: Iterable[Any] | None = None) -> Deck[Any]:
    """A deck, from a list of cards, or from each card and its count.

    With `suits`, those are the ranks, and each card has a `.rank` and a `.suit`.

    >>> deck({1: 4, 2: 4, 3: 4}).deal(4).largest_set().odds()[4]
    1/165
    >>> deck(range(1, 14), suits="♠♥♦♣").deal(5).each("suit").largest_set().odds()[5]
    33/16660
    """
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise RpgkitError(
            "A deck is a list of cards, or each card with its count, not {value}.",
            value=shown(cards),
        )
    if suits is None:
        return Deck(cards)
    if not isinstance(suits, Iterable):
        raise RpgkitError("Suits come as a list, not {value}.", value=shown(suits))
    ranks, kinds = counted(in_steady_order(cards)), counted(in_steady_order(suits))
    require("sides", len(ranks) * len(kinds))
    return Deck({Card(r, s): m * n for r, m in ranks.items() for s, n in kinds.items()})
