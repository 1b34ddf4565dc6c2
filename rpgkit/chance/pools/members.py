"""What a pool is made of: like dice, cards from a deck, or dice whose number is not fixed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from rpgkit.chance.nodes.core import Chance
from rpgkit.chance.nodes.faces import Faced
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing.lanes import Lane
from rpgkit.chance.weighing.supplies import Supply
from rpgkit.chance.weighing.weights import Weights, are_their_own_rank, incomparable, rank, regroup

# An outcome on the table, with the places of its dice in the trace.
Laid = tuple[Any, Sequence[int]]


@dataclass(slots=True)
class Like:
    count: int
    member: Chance[Any]

    def lay(self, thrower: Thrower) -> list[Laid]:
        thrower.visit(self.count)
        trace, laid = thrower.trace, list[Laid]()
        for _ in range(self.count):
            start = len(trace)
            laid.append((self.member.throw_with(thrower), range(start, len(trace))))
        return laid

    def supply(self, solver: Solver) -> Supply:
        return Supply(self.count, *solver.weigh(self.member))


@dataclass(frozen=True)
class Dealt:
    """A roll shows the cards themselves, and the pool holds what each is `read` as."""

    count: int
    cards: Faced[Any]
    read: Callable[[Any], Any] = lambda card: card

    def lay(self, thrower: Thrower) -> list[Laid]:
        left, laid = list(self.cards.counts.values()), list[Laid]()
        for _ in range(self.count):
            thrower.visit(1 + len(left) // 20)
            position = thrower.choose(self.cards.faces, list(accumulate(left)))
            left[position] -= 1
            laid.append((self.read(self.cards.faces[position]), [len(thrower.trace) - 1]))
        return laid

    def supply(self, solver: Solver) -> Supply:
        return Supply(self.count, *regroup(solver.weigh(self.cards), self.read, solver), dealt=True)


@dataclass(frozen=True)
class Whole:
    """Dice that are weighed as whole hands, such as those that another pool has kept."""

    hands: Callable[[Solver], Weights]
    lay: Callable[[Thrower], list[Laid]]
    count: None = None


@dataclass(frozen=True)
class Derived:
    """Dice with a lane of their own, from the top or not. `count` is None if it is not fixed."""

    count: int | None
    lane: Callable[[Solver, bool], Lane]
    lay: Callable[[Thrower], list[Laid]]


Members = Like | Dealt | Whole | Derived


def drop(laid: Laid, thrower: Thrower) -> None:
    for place in laid[1]:
        thrower.drop(place, place + 1)


def ranking(outcomes: Sequence[Any], highest_first: bool) -> list[int]:
    """The positions of the outcomes, in order of rank."""
    keys = outcomes if are_their_own_rank(outcomes) else list(map(rank, outcomes))
    try:
        return sorted(range(len(keys)), key=keys.__getitem__, reverse=highest_first)
    except TypeError:
        raise incomparable(outcomes[0], outcomes[-1]) from None


def ranked(outcomes: Sequence[Any], highest_first: bool = True) -> tuple[Any, ...]:
    return tuple(map(outcomes.__getitem__, ranking(outcomes, highest_first)))
