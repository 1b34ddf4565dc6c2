"""The modifiers of dice notation, each applied to what those on its left have made."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from rpgkit.chance.nodes.core import DEFAULT_DEPTH, Chance, Exploded, Sure
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.pools.cuts import Cut
from rpgkit.chance.pools.members import Laid, Like, Whole, ranked
from rpgkit.chance.pools.pool import Pool
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing.throwing_again import Test
from rpgkit.chance.weighing.weights import Weights, combine, mix


@dataclass(frozen=True)
class Dice:
    """`count` dice, each thrown as `member`. A die that is thrown again is thrown as `plain`.

    While they are alike, they are kept as such, which is far quicker to weigh. `adds` is a test
    on which a die brings in another, and `mixed` is the pool once they are no longer alike.
    """

    count: int
    plain: Chance[Any]
    member: Chance[Any]
    adds: Test | None = None
    depth: int = DEFAULT_DEPTH
    compounds: bool = False
    mixed: Pool[Any] | None = None

    def pool(self) -> Pool[Any]:
        if self.mixed is not None:
            return self.mixed
        if self.adds is None or self.compounds:
            return Pool((Like(self.count, self._each()),))
        chain = _followed(Pool((Like(1, self.member),)), self._chain)
        return Pool(chain._groups * self.count)

    def total(self, worth: Callable[[Any], int] | None = None) -> Chance[Any]:
        """The sum of the dice, or of what each is worth. Each die of an explosion counts."""
        if self.mixed is not None:
            return self.mixed._score(worth) if worth else self.mixed.sum()
        return Pool[Any]((Like(self.count, self._each(worth)),)).sum()

    def cut(self, cut: Cut) -> Dice:
        return replace(self, mixed=self.pool()._with(cut))

    def reroll(self, test: Test, times: int | None) -> Dice:
        second = self.plain if times else self.plain.reroll(test, None)
        if self._is_bare():
            return replace(self, member=self.plain.reroll(test, times))
        return self._each_die(lambda face: second if test(face) else Sure(face), drops=test)

    def clamp(self, bound: Callable[[Any], Any]) -> Dice:
        if self.mixed is None and self.adds is None:
            return replace(self, member=self.member.map(bound))
        return self._each_die(lambda face: Sure(bound(face)))

    def explode(self, test: Test, depth: int, compounds: bool) -> Dice:
        """With `compounds`, a die and its explosions are one die to any later cut."""
        exploding = replace(self, adds=test, depth=depth, compounds=compounds)
        if self.mixed is None and self.adds is None:
            return exploding
        if compounds:
            return self._each_die(exploding._topped_up)
        return replace(self, mixed=_followed(self.pool(), exploding._chain))

    def settled(self) -> Dice:
        """The same dice, where each has become one total."""
        return self if self.mixed is not None else Dice(self.count, self.plain, self._each())

    def _is_bare(self) -> bool:
        return self.mixed is None and self.adds is None and self.member is self.plain

    def _each(self, worth: Callable[[Any], Any] | None = None) -> Chance[Any]:
        if self.adds is None or not self.depth:
            return self.member.map(worth) if worth else self.member
        score = worth or (lambda face: face)
        if self.member is self.plain:
            return Exploded(self.plain, self.adds, self.depth, score)
        return self.member.then(lambda face: self._topped_up(face, score))

    def _topped_up(self, face: Any, score: Callable[[Any], Any] = lambda face: face) -> Chance[Any]:
        if self.adds is None or not self.depth or not self.adds(face):
            return Sure(score(face))
        more = Exploded(self.plain, self.adds, self.depth - 1, score)
        return more + Sure(score(face))

    def _chain(self, face: Any, done: int = 0) -> Chance[tuple[Any, ...]]:
        """A die, and those that it brings in."""
        if self.adds is None or done == self.depth or not self.adds(face):
            return Sure((face,))
        rest = self.plain.then(lambda new: self._chain(new, done + 1))
        return rest.map(lambda more: (face, *more))

    def _each_die(
        self, follow: Callable[[Any], Chance[Any]], drops: Test = lambda face: False
    ) -> Dice:
        if self.mixed is None and (self.adds is None or self.compounds):
            return Dice(self.count, self.plain, _Replaced(self._each(), follow, drops))
        mixed = _followed(self.pool(), lambda face: follow(face).map(lambda new: (new,)), drops)
        return replace(self, mixed=mixed)


class _Replaced(Chance[Any]):
    """`then`, where some first results are shown as dropped."""

    def __init__(self, source: Chance[Any], follow: Callable[[Any], Chance[Any]], drops: Test):
        self.source, self.follow, self.drops = source, follow, drops

    def weigh_with(self, solver: Solver) -> Weights:
        return solver.weigh(self.source.then(self.follow))

    def throw_with(self, thrower: Thrower) -> Any:
        start, face = len(thrower.trace), self.source.throw_with(thrower)
        if self.drops(face):
            thrower.drop(start, len(thrower.trace))
        return self.follow(face).throw_with(thrower)


def _followed(
    pool: Pool[Any],
    follow: Callable[[Any], Chance[tuple[Any, ...]]],
    drops: Test = lambda face: False,
) -> Pool[Any]:
    """A pool in which each kept die becomes one or more."""

    def hands(solver: Solver) -> Weights:
        counts, total = solver.weigh(pool)
        becomes = {
            face: solver.weigh(follow(face)) for face in {f for hand in counts for f in hand}
        }
        branches = []
        for hand, ways in counts.items():
            grown = Weights({(): 1}, 1)
            for face in hand:
                longest = max(map(len, grown.counts))
                solver.spend((30 + 2 * longest) * len(grown.counts) * len(becomes[face].counts))
                grown = combine(grown, becomes[face], lambda a, b: ranked(a + b), solver)
            branches.append((ways, grown))
        return mix(branches, total, solver)

    def lay(thrower: Thrower) -> list[Laid]:
        laid: list[Laid] = []
        for face, places in pool._lay(thrower):
            start = len(thrower.trace)
            for place in places if drops(face) else ():
                thrower.drop(place, place + 1)
            first, *added = follow(face).throw_with(thrower)
            thrower.visit(5 * (1 + len(added)))
            end = len(thrower.trace)
            if not added:
                laid.append((first, [*places, *range(start, end)]))
                continue
            # Each added die takes as many places as the others: two, for a d66.
            width = (end - start) // len(added)
            laid.append((first, places))
            laid += zip(
                added, (range(at, at + width) for at in range(start, end, width)), strict=True
            )
        return laid

    return Pool((Whole(hands, lay),))
