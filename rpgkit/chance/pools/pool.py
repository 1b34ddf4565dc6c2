"""Pools, and the questions that can be asked of one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any, NoReturn, TypeVar, cast, overload

from rpgkit.chance.budget import require, whole_number
from rpgkit.chance.nodes.core import DEFAULT_DEPTH, Chance, Die
from rpgkit.chance.nodes.faces import Faced, die
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.pools.changing import cancelled, partly_rerolled
from rpgkit.chance.pools.cuts import Cut
from rpgkit.chance.pools.hands import add_up, field_reader, read_hand, run_on
from rpgkit.chance.pools.kept_dice import KeptDice
from rpgkit.chance.pools.members import Dealt, Derived, Laid, Like, Members, Whole, ranked
from rpgkit.chance.pools.pairing import Pairs, Versus
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing import fair_dice
from rpgkit.chance.weighing.throwing_again import as_test
from rpgkit.chance.weighing.walking import Reading
from rpgkit.chance.weighing.weights import Weights, regroup
from rpgkit.errors import RpgkitError, shown

T = TypeVar("T")
U = TypeVar("U")


class Pool(KeptDice[T]):
    """Dice or cards on the table. The outcome is the tuple of the kept ones, highest first.

    `|` puts two pools together.

    >>> pool(4, 6).highest(3).sum().odds().mean()
    15869/1296
    >>> (pool(1, 8) | pool(2, 6)).highest(2).roll(faces=[3, 6, 5]).outcome
    (6, 5)
    """

    _total: Chance[Any] | None = None

    def highest(self, kept: int = 1) -> Pool[T]:
        """Keep the highest dice, and drop the others. Plain words rank by their spelling."""
        return self._with(Cut(whole_number(kept, "kept", least=0), True))

    def lowest(self, kept: int = 1) -> Pool[T]:
        """Keep the lowest dice, and drop the others."""
        return self._with(Cut(whole_number(kept, "kept", least=0), False))

    def nth(self, place: int) -> Chance[T | None]:
        """One die by its place: 1 is the highest, 2 the next, and -1 the lowest. None if it lacks.

        >>> pool(3, 20).nth(2).roll(faces=[4, 17, 9]).outcome
        9
        """
        if type(place) is not int or not place:
            raise RpgkitError(
                "A die's place is 1 for the highest or -1 for the lowest, and so on, not {value}.",
                value=shown(place),
            )
        one = self._with(Cut(abs(place) - 1, place < 0, True))._with(Cut(1, place > 0))
        return Read(one, Reading(None, lambda found, face, count: face if count else found))

    def versus(self, other: Chance[Any]) -> Chance[Pairs]:
        """Pair the dice from the highest down: `.wins`, `.ties` and `.losses`. Spares do not count.

        >>> pool(3, 6).versus(pool(2, 6)).roll(faces=[2, 6, 3, 5, 3]).outcome
        Pairs(wins=1, ties=1, losses=0)
        """
        return Versus(self, as_pool(other))

    def without(self, other: Chance[Any]) -> Pool[T]:
        """The dice that are left once each of the other's has cancelled one that equals it.

        >>> pool(3, 6).without(pool(2, 6)).roll(faces=[5, 5, 2, 5, 1]).outcome
        (5, 2)
        """
        return Pool((cancelled(self, as_pool(other)),))

    def each(self, change: str | Callable[[T], Any]) -> Pool[Any]:
        """The pool of what each die or card counts as: one of its fields, or a function of it.

        >>> pool(3, 6).each(lambda face: face % 2).roll(faces=[3, 4, 5]).outcome
        (1, 1, 0)
        """
        read = field_reader(change)

        def changed(group: Members) -> Members:
            if isinstance(group, Like):
                return Like(group.count, group.member.map(read))
            if isinstance(group, Dealt):
                return replace(group, read=lambda card: read(group.read(card)))
            part = Pool[T]((group,))
            return Whole(
                lambda solver: regroup(
                    solver.weigh(part), lambda hand: ranked(list(map(read, hand))), solver
                ),
                lambda thrower: [(read(face), places) for face, places in group.lay(thrower)],
            )

        return Pool(tuple(map(changed, self._as_groups())))

    def sum(self) -> Chance[T]:
        """The sum of the kept dice. Tuples of numbers add field by field."""
        if self._total is None:
            self._total = PoolSum(self)
        return self._total

    def count(self, counts: Callable[[T], object] | Iterable[T] | T) -> Chance[int]:
        """How many of the kept dice pass a test, or show a face, or any of a set of faces."""
        test = as_test(counts)
        return self._score(lambda outcome: int(bool(test(outcome))))

    def largest_set(self) -> Chance[int]:
        """The most dice that are alike.

        >>> pool(5, 6).largest_set().odds()[5]
        1/1296
        """
        reading = Reading(0, lambda most, face, count: max(most, count))
        return Read(self, reading, fair_dice.largest_set_of_fair)

    def sets(self) -> Chance[tuple[int, ...]]:
        """How many dice show each face that shows, the largest set first.

        >>> pool(5, 6).sets().roll(faces=[2, 6, 2, 6, 2]).outcome
        (3, 2)
        """

        def with_set(sizes: tuple[int, ...], face: Any, count: int) -> tuple[int, ...]:
            return tuple(sorted((*sizes, count), reverse=True)) if count else sizes

        return Read(self, Reading((), with_set))

    def longest_run(self) -> Chance[int]:
        """The longest straight: the most whole numbers that follow one another.

        >>> pool(5, 6).longest_run().roll(faces=[3, 6, 2, 4, 2]).outcome
        3
        """
        reading = Reading((0, 0, None), run_on, lambda state: state[0])
        return Read(self, reading, fair_dice.longest_run_of_fair)

    def reroll(self, which: Any, times: int | None = 1, *, most: int | None = None) -> Pool[T]:
        """Throw each die again on some of its faces, or only the `most` lowest of those, once.

        >>> pool(4, 6).reroll({1}).sum().odds().mean()
        47/3
        >>> pool(3, 6).reroll({1, 2}, most=1).roll(faces=[2, 1, 5, 6]).outcome
        (6, 5, 2)
        """
        if most is None:
            return self._each_die(lambda member: member.reroll(which, times))
        if times != 1:
            raise RpgkitError("With most, dice are thrown again once. For more, use repeat().")
        most = whole_number(most, "most", least=0)
        likes = self._to_throw_again()
        return Pool((partly_rerolled(likes, as_test(which), most),)) if likes else self

    def explode(self, which: Any = None, depth: int = DEFAULT_DEPTH) -> Pool[T]:
        """Each die explodes, and stays one die: the total of its throws."""
        return self._each_die(lambda member: member.explode(which, depth))

    def thrown_by(self, role: str) -> Pool[T]:
        def lay(thrower: Thrower) -> list[Laid]:
            start, laid = len(thrower.trace), self._lay(thrower)
            thrower.give_role(start, role)
            return laid

        count = None if self._places is None else len(self._places)
        return Pool((Derived(count, self._lane, lay),))

    def map(self, change: Callable[[tuple[T, ...]], U]) -> Chance[U]:
        # Python's own sum and len are what people reach for, so they get the fast method too.
        if change is len:
            return cast("Chance[U]", self._score(lambda face: 1))
        return cast("Chance[U]", self.sum()) if change is sum else super().map(change)

    def __or__(self, other: Chance[Any]) -> Pool[Any]:
        if not isinstance(other, Chance):
            raise RpgkitError(
                "A pool joins another pool or a die, not {value}.", value=shown(other)
            )
        both = self, as_pool(other)
        joined = Pool[Any](tuple(group for part in both for group in part._as_groups()))
        require("dice", joined._size)
        return joined

    def __ror__(self, other: Chance[Any]) -> Pool[Any]:
        return Pool[Any](()) | other | self

    def __mul__(self, other: Chance[Any] | int) -> NoReturn:
        raise RpgkitError("A pool is several dice, not one number. Total it with .sum() first.")

    __rmul__ = __mul__

    def _is_shared(self) -> bool:
        return self.sum()._is_shared()

    def _with(self, cut: Cut) -> Pool[T]:
        return Pool(self._groups, (*self._cuts, cut))

    def _each_die(self, change: Callable[[Chance[Any]], Chance[Any]]) -> Pool[T]:
        return Pool(tuple(Like(g.count, change(g.member)) for g in self._to_throw_again()))

    def _to_throw_again(self) -> list[Like]:
        likes = [group for group in self._groups if isinstance(group, Like)]
        if not self._keeps_all or len(likes) < len(self._groups):
            raise RpgkitError(
                "Cards and kept dice cannot be thrown again. Reroll or explode before you keep."
            )
        return likes

    def _score(self, worth: Callable[[Any], int]) -> Chance[int]:
        """The sum of what each kept die is worth."""
        likes = [group for group in self._groups if isinstance(group, Like)]
        if self._keeps_all and len(likes) == len(self._groups):
            return Pool[int](tuple(Like(g.count, g.member.map(worth)) for g in likes)).sum()
        return Read(
            self,
            Reading(0, lambda total, face, count: total + count * worth(face) if count else total),
        )

    def _as_groups(self) -> tuple[Members, ...]:
        if self._keeps_all:
            return self._groups
        return (Whole(lambda solver: solver.weigh(self), self._lay),)


class PoolSum(Chance[Any]):
    def __init__(self, source: Pool[Any]) -> None:
        self.source = source
        self._plain: tuple[int, Die] | None = None
        like = source._like
        if like and like.count and type(like.member) is Die and source._keeps_all:
            self._plain = like.count, like.member

    def weigh_with(self, solver: Solver) -> Weights:
        return self.source._weigh_sum(solver)

    def throw_with(self, thrower: Thrower) -> Any:
        if self._plain:
            count, one = self._plain
            return sum(thrower.throw_and_keep(count, one.sides, one.low, count, True))
        return add_up(self.source.throw_with(thrower))

    def _like_dice(self) -> tuple[int, Die] | None:
        return self._plain


class Read(Chance[Any]):
    """One reading of a pool. `of_fair(count, sides, meter)` is a quicker way for plain dice."""

    def __init__(self, source: Pool[Any], reading: Reading, of_fair: Any = None) -> None:
        self.source, self.reading, self.of_fair = source, reading, of_fair

    def weigh_with(self, solver: Solver) -> Weights:
        if self.of_fair and (like := self.source.sum()._like_dice()):
            return self.of_fair(like[0], like[1].sides, solver)  # type: ignore[no-any-return]
        return self.source._read(self.reading, solver)

    def throw_with(self, thrower: Thrower) -> Any:
        return read_hand(self.reading, self.source.throw_with(thrower))


def as_pool(dice: Chance[Any]) -> Pool[Any]:
    if isinstance(dice, Pool):
        return dice
    if not isinstance(dice, Chance) or dice._lists_hands:
        raise RpgkitError("A pool or a die is needed here, not {value}.", value=shown(dice))
    return pool(1, dice if isinstance(dice, Die | Faced) else dice.map(_one_face))


def _one_face(outcome: T) -> T:
    """A hand that comes out of `then` or `given` must not pass for the face of one die."""
    if type(outcome) is tuple:
        raise RpgkitError(
            "{value} is several dice, but not a pool. Ask inside then(), as in "
            "die(6).then(lambda n: pool(n, 6).versus(other)). If it is one die, use pool(1, …).",
            value=shown(outcome),
        )
    return outcome


@lru_cache(maxsize=64)
def _shared_pool(count: int, member: Chance[Any]) -> Pool[Any]:
    return Pool((Like(count, member),))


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
        return Pool((Like(count, sides),))
    return _shared_pool(count, die(sides))
