"""What a pool is made of: like dice, cards from a deck, or dice whose number is not fixed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from rpgkit.chance.nodes.core import Chance
from rpgkit.chance.nodes.faces import Faced
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing.walking import Supply
from rpgkit.chance.weighing.weights import Weights, are_their_own_rank, incomparable, rank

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
    count: int
    cards: Faced[Any]

    def lay(self, thrower: Thrower) -> list[Laid]:
        left, laid = list(self.cards.counts.values()), list[Laid]()
        for _ in range(self.count):
            thrower.visit(1 + len(left) // 20)
            position = thrower.choose(self.cards.faces, list(accumulate(left)))
            left[position] -= 1
            laid.append((self.cards.faces[position], [len(thrower.trace) - 1]))
        return laid

    def supply(self, solver: Solver) -> Supply:
        return Supply(self.count, *solver.weigh(self.cards), dealt=True)


@dataclass(frozen=True)
class Whole:
    """Dice that are weighed as whole hands, such as those that another pool has kept."""

    hands: Callable[[Solver], Weights]
    lay: Callable[[Thrower], list[Laid]]


Members = Like | Dealt | Whole


def ranking(outcomes: Sequence[Any], highest_first: bool) -> list[int]:
    """The positions of the outcomes, in order of rank."""
    keys = outcomes if are_their_own_rank(outcomes) else list(map(rank, outcomes))
    try:
        return sorted(range(len(keys)), key=keys.__getitem__, reverse=highest_first)
    except TypeError:
        raise incomparable(outcomes[0], outcomes[-1]) from None


def ranked(outcomes: Sequence[Any], highest_first: bool = True) -> tuple[Any, ...]:
    return tuple(map(outcomes.__getitem__, ranking(outcomes, highest_first)))
