"""Pools: several dice or cards, of which some may be dropped."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import Any, NoReturn, TypeVar, cast, overload

from rpgkit.chance.budget import require, whole_number
from rpgkit.chance.nodes.core import DEFAULT_DEPTH, Chance, Die
from rpgkit.chance.nodes.faces import die
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.pools.cuts import Cut
from rpgkit.chance.pools.hands import add_up, read_hand, run_on
from rpgkit.chance.pools.like_dice import weigh_like
from rpgkit.chance.pools.members import Laid, Like, Members, Whole, ranked, ranking
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing import walking
from rpgkit.chance.weighing.arithmetic import added
from rpgkit.chance.weighing.polynomials import as_dense
from rpgkit.chance.weighing.sums import add_copies, add_kept, add_weights
from rpgkit.chance.weighing.throwing_again import as_test
from rpgkit.chance.weighing.walking import Reading
from rpgkit.chance.weighing.weights import Weights, combine, regroup
from rpgkit.errors import RpgkitError, shown

T = TypeVar("T")
U = TypeVar("U")


class Pool(Chance[tuple[T, ...]]):
    """Dice or cards on the table. The outcome is the tuple of the kept ones, highest first.

    `|` puts two pools together.

    >>> pool(4, 6).highest(3).sum().odds().mean()
    15869/1296
    >>> (pool(1, 8) | pool(2, 6)).highest(2).roll(faces=[3, 6, 5]).outcome
    (6, 5)
    """

    def __init__(self, groups: tuple[Members, ...], cuts: tuple[Cut, ...] = ()) -> None:
        self._groups, self._cuts = groups, cuts
        self._like = groups[0] if len(groups) == 1 and isinstance(groups[0], Like) else None
        self._total: Chance[Any] | None = None
        counts = (
            [self._like.count]
            if self._like
            else [g.count for g in groups if not isinstance(g, Whole)]
        )
        self._size = sum(counts)
        # The places of the kept dice from the highest down, if their number is fixed.
        fixed = len(counts) == len(groups)
        self._places: range | None = self._cut(range(self._size)) if fixed else None

    def highest(self, kept: int = 1) -> Pool[T]:
        """Keep the highest dice, and drop the others. Plain words rank by their spelling."""
        return self._with(Cut(whole_number(kept, "kept", least=0), True))

    def lowest(self, kept: int = 1) -> Pool[T]:
        """Keep the lowest dice, and drop the others."""
        return self._with(Cut(whole_number(kept, "kept", least=0), False))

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
        return Read(self, reading, walking.largest_set_of_fair)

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
        return Read(self, reading, walking.longest_run_of_fair)

    def reroll(self, which: Any, times: int | None = 1) -> Pool[T]:
        """Throw each die again on some of its faces.

        >>> pool(4, 6).reroll({1}).sum().odds().mean()
        47/3
        """
        return self._each_die(lambda member: member.reroll(which, times))

    def explode(self, which: Any = None, depth: int = DEFAULT_DEPTH) -> Pool[T]:
        """Each die explodes, and stays one die: the total of its throws."""
        return self._each_die(lambda member: member.explode(which, depth))

    def map(self, change: Callable[[tuple[T, ...]], U]) -> Chance[U]:
        # Python's own sum is what people reach for, so it gets the fast method too.
        return cast("Chance[U]", self.sum()) if change is sum else super().map(change)

    def __or__(self, other: Chance[Any]) -> Pool[Any]:
        if not isinstance(other, Chance):
            raise RpgkitError(
                "A pool joins another pool or a die, not {value}.", value=shown(other)
            )
        both = self, other if isinstance(other, Pool) else pool(1, other)
        joined = Pool[Any](tuple(group for part in both for group in part._as_groups()))
        require("dice", joined._size)
        return joined

    def __ror__(self, other: Chance[Any]) -> Pool[Any]:
        return Pool[Any](()) | other | self

    def __mul__(self, other: Chance[Any] | int) -> NoReturn:
        raise RpgkitError("A pool is several dice, not one number. Total it with .sum() first.")

    __rmul__ = __mul__

    @property
    def _keeps_all(self) -> bool:
        return not self._cuts or (self._places is not None and len(self._places) == self._size)

    def _is_shared(self) -> bool:
        return self.sum()._is_shared()

    def _with(self, cut: Cut) -> Pool[T]:
        return Pool(self._groups, (*self._cuts, cut))

    def _each_die(self, change: Callable[[Chance[Any]], Chance[Any]]) -> Pool[T]:
        likes = [group for group in self._groups if isinstance(group, Like)]
        if not self._keeps_all or len(likes) < len(self._groups):
            raise RpgkitError(
                "Cards and kept dice cannot be thrown again. Reroll or explode before you keep."
            )
        return Pool(tuple(Like(group.count, change(group.member)) for group in likes))

    def _cut(self, hand: Any) -> Any:
        for cut in self._cuts:
            hand = cut.of(hand)
        return hand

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

    def throw_with(self, thrower: Thrower) -> tuple[T, ...]:
        like, places = self._like, self._places
        if like and places is not None and type(like.member) is Die and not self._cuts[1:]:
            high, member = not self._cuts or self._cuts[0].high, like.member
            faces: list[Any] = thrower.throw_and_keep(
                like.count, member.sides, member.low, len(places), high
            )
            return tuple(faces if high else reversed(faces))
        return ranked([outcome for outcome, _ in self._lay(thrower)])

    def _lay(self, thrower: Thrower) -> list[Laid]:
        """The kept outcomes, in the order thrown. Of equal dice, the first is kept."""
        laid = [one for group in self._groups for one in group.lay(thrower)]
        first = next((cut for cut in self._cuts if cut.keeps(len(laid)) < len(laid)), None)
        if first is None:
            return laid
        order = ranking([outcome for outcome, _ in laid], first.high)
        kept = set(self._cut(order if first.high else order[::-1]))
        for position, (_, places) in enumerate(laid):
            for place in () if position in kept else places:
                thrower.drop(place, place + 1)
        return [laid[position] for position in sorted(kept)]

    def weigh_with(self, solver: Solver) -> Weights:
        places = self._places
        if places is None:
            return self._weigh_whole_hands(solver)
        if not places:
            return Weights({(): 1}, 1)
        if self._like and (places.start == 0 or places.stop == self._size):
            return weigh_like(self._like, len(places), places.start == 0, solver)
        return self._read(
            Reading((), lambda hand, face, count: hand + (face,) * count, ranked), solver
        )

    def _weigh_whole_hands(self, solver: Solver) -> Weights:
        first = self._cuts[0] if self._cuts and not self._cuts[0].drops else None

        def join(hand: tuple[Any, ...], more: tuple[Any, ...]) -> Any:
            # What the first cut would drop of a part, it would drop of the whole.
            return first.of(ranked(hand + more)) if first else ranked(hand + more)

        hands = Weights({(): 1}, 1)
        for group in self._groups:
            part = group.hands(solver) if isinstance(group, Whole) else solver.weigh(Pool((group,)))
            part = regroup(part, lambda hand: join((), hand), solver)
            solver.spend(30 * len(hands.counts) * len(part.counts))
            hands = combine(hands, part, join, solver)
        return regroup(hands, self._cut, solver)

    def _walk(self, solver: Solver) -> tuple[list[walking.Supply], list[Any], range]:
        """The supplies, their faces and the kept places, from the end that fills them sooner."""
        supplies = [g.supply(solver) for g in self._groups if not isinstance(g, Whole) and g.count]
        places = self._places or range(0)
        from_top = places.stop <= self._size - places.start
        faces = ranked(list({face: None for supply in supplies for face in supply.ways}), from_top)
        solver.spend(20 * len(faces) * len(supplies))
        return (
            supplies,
            list(faces),
            places if from_top else range(self._size - places.stop, self._size - places.start),
        )

    def _read(self, reading: Reading, solver: Solver) -> Weights:
        if not self._places:
            return regroup(solver.weigh(self), lambda hand: read_hand(reading, hand), solver)
        return walking.read_hands(*self._walk(solver), reading, solver)

    def _weigh_sum(self, solver: Solver) -> Weights:
        places, like = self._places, self._like
        if not places:
            return regroup(solver.weigh(self), add_up, solver)
        if like and not self._cuts:
            return add_copies(solver.weigh(like.member), like.count, solver)
        likes = [group for group in self._groups if isinstance(group, Like)]
        if self._keeps_all and len(likes) == len(self._groups):
            sums = [add_copies(solver.weigh(g.member), g.count, solver) for g in likes if g.count]
            return reduce(lambda left, right: add_weights(left, right, solver), sums)
        if like and (places.start == 0 or places.stop == like.count):
            member = solver.weigh(like.member)
            fast = add_kept(member, like.count, len(places), places.start == 0, solver)
            return fast or regroup(solver.weigh(self), add_up, solver)
        if like and type(like.member) is Die and places == range(1, like.count - 1):
            return walking.middle_of_fair(like.count, like.member.sides, like.member.low, solver)
        supplies, faces, kept = self._walk(solver)
        merged = Weights({face: ways for s in supplies for face, ways in s.ways.items()}, 1)
        if as_dense(merged, solver) and all(
            type(n) is int for s in supplies for n in s.ways.values()
        ):
            return walking.sum_hands(supplies, faces, kept, solver)
        adding = Reading(0, lambda total, face, count: reduce(added, (face,) * count, total))
        return walking.read_hands(supplies, faces, kept, adding, solver)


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
