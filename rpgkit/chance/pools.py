"""Pools: several like dice, of which some may be dropped."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache, reduce
from math import comb
from typing import Any, TypeVar, overload

from rpgkit.chance.budget import require, whole_number
from rpgkit.chance.core import Chance, Die, Solver, die
from rpgkit.chance.keeping import kept_hands
from rpgkit.chance.rolls import Thrower
from rpgkit.chance.sums import add_copies, add_kept, plus
from rpgkit.chance.weights import Weights, incomparable, rank, regroup

T = TypeVar("T")
U = TypeVar("U")


class Pool(Chance[tuple[T, ...]]):
    """Like dice thrown together. The outcome is the tuple of the kept ones, highest first.

    >>> pool(4, 6).highest(3).sum().odds().mean()
    15869/1296
    """

    def __init__(self, count: int, member: Chance[T], kept: int, keeps_high: bool = True) -> None:
        self._count, self._member, self._kept, self._keeps_high = count, member, kept, keeps_high

    def highest(self, kept: int = 1) -> Pool[T]:
        """Keep the highest dice, and drop the others."""
        return self._keep(kept, True)

    def lowest(self, kept: int = 1) -> Pool[T]:
        """Keep the lowest dice, and drop the others."""
        return self._keep(kept, False)

    def sum(self) -> Chance[T]:
        """The sum of the kept dice. Tuples of numbers add field by field."""
        return self._sum

    @cached_property
    def _sum(self) -> Chance[Any]:
        return PoolSum(self)

    def count(self, counts: Callable[[T], object]) -> Chance[int]:
        """How many of the kept dice pass a test."""
        if self._kept == self._count:
            passes = self._member.map(lambda outcome: int(bool(counts(outcome))))
            return Pool(self._count, passes, self._count).sum()
        return self.map(lambda kept: len([outcome for outcome in kept if counts(outcome)]))

    def map(self, change: Callable[[tuple[T, ...]], U]) -> Chance[U]:
        # Python's own sum is what people reach for, so it gets the fast method too.
        return self._sum if change is sum else super().map(change)

    def _keep(self, kept: int, high: bool) -> Pool[T]:
        kept = min(whole_number(kept, "kept", least=0), self._kept)
        if self._kept < self._count and high != self._keeps_high:
            return _Narrowed(self, kept, high)
        return Pool(self._count, self._member, kept, high)

    def _throw(self, thrower: Thrower) -> tuple[T, ...]:
        member, kept = self._member, self._kept
        if not isinstance(member, Die) or type(self) is not Pool:
            return tuple(self._throw_ranked(thrower)[0])
        faces: list[Any] = thrower.throw_and_keep(
            self._count, member.sides, member.low, kept, self._keeps_high
        )
        return tuple(faces if self._keeps_high else reversed(faces))

    def _throw_ranked(self, thrower: Thrower) -> tuple[list[T], list[range]]:
        """The kept outcomes, highest first, and where the dice of each lie in the trace."""
        trace, throw = thrower.trace, self._member._throw
        marks, outcomes = [len(trace)], []
        for _ in range(self._count):
            outcomes.append(throw(thrower))
            marks.append(len(trace))
        order = _ranking(outcomes, self._keeps_high)
        for index in order[self._kept :]:
            thrower.drop(marks[index], marks[index + 1])
        kept = order[: self._kept] if self._keeps_high else order[: self._kept][::-1]
        return [outcomes[i] for i in kept], [range(marks[i], marks[i + 1]) for i in kept]

    def _weigh(self, solver: Solver) -> Weights:
        if not self._kept:
            return Weights({(): 1}, 1)
        member = solver.weigh(self._member)
        faces = list(member.counts)
        hands = _hands_or_more(len(faces), self._kept)
        bits = self._count * member.total.bit_length()
        solver.hold(hands, bits + 64 * self._kept)
        solver.spend(len(faces) * 20)
        solver.spend(len(faces), bits, bits // 2)
        solver.spend(hands * (14 + self._kept // 4), bits, self._kept * bits // self._count // 8)
        ranked = {faces[i]: member.counts[faces[i]] for i in _ranking(faces, self._keeps_high)}
        counts = kept_hands(ranked, self._count, self._kept, solver)
        if not self._keeps_high:
            counts = {hand[::-1]: count for hand, count in counts.items()}
        return Weights(counts, member.total**self._count)

    def _weigh_sum(self, solver: Solver) -> Weights | None:
        """The weights of the sum, if there is a faster way than listing every hand."""
        member = solver.weigh(self._member)
        if self._kept == self._count:
            return add_copies(member, self._count, solver)
        return add_kept(member, self._count, self._kept, self._keeps_high, solver)


class _Narrowed(Pool[T]):
    """A pool cut at both ends, as in "drop the highest and the lowest"."""

    def __init__(self, source: Pool[T], kept: int, high: bool) -> None:
        super().__init__(source._count, source._member, kept, high)
        self._source = source
        self._span = slice(0, kept) if high else slice(source._kept - kept, source._kept)

    def _keep(self, kept: int, high: bool) -> Pool[T]:
        return _Narrowed(self, min(whole_number(kept, "kept", least=0), self._kept), high)

    def _throw_ranked(self, thrower: Thrower) -> tuple[list[T], list[range]]:
        outcomes, places = self._source._throw_ranked(thrower)
        for place in places[: self._span.start] + places[self._span.stop :]:
            thrower.drop(place.start, place.stop)
        return outcomes[self._span], places[self._span]

    def _weigh(self, solver: Solver) -> Weights:
        return regroup(solver.weigh(self._source), lambda hand: hand[self._span], solver)

    def _weigh_sum(self, solver: Solver) -> None:
        return None


class PoolSum(Chance[Any]):
    def __init__(self, source: Pool[Any]) -> None:
        self.source = source

    def _weigh(self, solver: Solver) -> Weights:
        fast = self.source._weigh_sum(solver) if self.source._kept else None
        return fast or regroup(solver.weigh(self.source), _add_up, solver)

    def _throw(self, thrower: Thrower) -> Any:
        return _add_up(self.source._throw(thrower))

    def _like_dice(self) -> tuple[int, Die] | None:
        source = self.source
        if isinstance(source._member, Die) and source._kept == source._count > 0:
            return source._count, source._member
        return None


def _add_up(hand: tuple[Any, ...]) -> Any:
    return reduce(plus, hand) if hand and isinstance(hand[0], tuple) else sum(hand)


def _hands_or_more(faces: int, kept: int) -> int:
    """How many hands there are. Past any sensible limit, a lower bound is quicker to find."""
    return comb(faces + kept - 1, min(kept, faces - 1, 100))


def _ranking(outcomes: list[Any], highest_first: bool) -> list[int]:
    """The positions of the outcomes, in order of rank."""
    keys = outcomes if set(map(type, outcomes)) == {int} else list(map(rank, outcomes))
    try:
        return sorted(range(len(keys)), key=keys.__getitem__, reverse=highest_first)
    except TypeError:
        raise incomparable(outcomes[0], outcomes[-1]) from None


_shared_pool = lru_cache(maxsize=32)(Pool)


@overload
def pool(count: int, sides: int) -> Pool[int]: ...
@overload
def pool(count: int, sides: Chance[T]) -> Pool[T]: ...
def pool(count: int, sides: int | Chance[Any]) -> Pool[Any]:
    """Several dice with this many sides, or several copies of any Chance.

    Classify faces before pooling them: it is far quicker than sorting raw faces.

    >>> pool(3, 6).roll(faces=[2, 6, 4]).outcome
    (6, 4, 2)
    >>> pool(5, die(6).map(lambda face: face >= 4)).sum().odds()[5]
    1/32
    """
    count = whole_number(count, "count", least=0)
    require("dice", count)
    if isinstance(sides, Chance):
        return Pool(count, sides, count)
    return _shared_pool(count, die(sides), count)
