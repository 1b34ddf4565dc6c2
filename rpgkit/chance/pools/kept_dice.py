"""Several dice or cards, of which some may be dropped: how they are thrown and weighed."""

from __future__ import annotations

from functools import reduce
from typing import Any, TypeVar

from rpgkit.chance.nodes.core import Chance, Die
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.pools.cuts import Cut, window
from rpgkit.chance.pools.hands import add_up, read_hand
from rpgkit.chance.pools.like_dice import weigh_like
from rpgkit.chance.pools.members import (
    Dealt,
    Derived,
    Laid,
    Like,
    Members,
    Whole,
    drop,
    ranked,
    ranking,
)
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing import fair_dice, lanes, walking
from rpgkit.chance.weighing.arithmetic import added
from rpgkit.chance.weighing.polynomials import Dense, as_dense, as_weights
from rpgkit.chance.weighing.sums import add_copies, add_kept, add_weights
from rpgkit.chance.weighing.supplies import supplied
from rpgkit.chance.weighing.walking import Reading
from rpgkit.chance.weighing.weights import Weights, combine, regroup

T = TypeVar("T")


class KeptDice(Chance[tuple[T, ...]]):
    _lists_hands = True

    def __init__(self, groups: tuple[Members, ...], cuts: tuple[Cut, ...] = ()) -> None:
        self._groups, self._cuts = groups, cuts
        self._like = groups[0] if len(groups) == 1 and isinstance(groups[0], Like) else None
        counts = [group.count for group in groups if group.count is not None]
        self._size = sum(counts)
        # The places of the kept dice from the highest down, if their number is fixed.
        fixed = len(counts) == len(groups)
        self._places: range | None = self._cut(range(self._size)) if fixed else None

    @property
    def _keeps_all(self) -> bool:
        return not self._cuts or (self._places is not None and len(self._places) == self._size)

    def _cut(self, hand: Any) -> Any:
        for cut in self._cuts:
            hand = cut.of(hand)
        return hand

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
        for position in set(order) - kept:
            drop(laid[position], thrower)
        return [laid[position] for position in sorted(kept)]

    def weigh_with(self, solver: Solver) -> Weights:
        places = self._places
        if not self._can_walk(self._starts_high()):
            if self._has_whole_hands:
                return self._weigh_whole_hands(solver)
            return regroup(solver.weigh(KeptDice(self._groups)), self._cut, solver)
        if places is not None and not places:
            return Weights({(): 1}, 1)
        if self._like and places and (places.start == 0 or places.stop == self._size):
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
            part = (
                group.hands(solver)
                if isinstance(group, Whole)
                else solver.weigh(KeptDice((group,)))
            )
            part = regroup(part, lambda hand: join((), hand), solver)
            solver.spend(30 * len(hands.counts) * len(part.counts))
            hands = combine(hands, part, join, solver)
        return regroup(hands, self._cut, solver)

    @property
    def _has_whole_hands(self) -> bool:
        return any(isinstance(group, Whole) for group in self._groups)

    def _starts_high(self) -> bool:
        """Whether a walk from the highest face is the one that finds the kept dice sooner."""
        if self._places is not None:
            return self._places.stop <= self._size - self._places.start
        return not self._cuts or self._cuts[0].high != self._cuts[0].drops

    def _can_walk(self, from_top: bool) -> bool:
        known = self._places is not None or window(self._cuts, 0, from_top) is not None
        return known and not self._has_whole_hands

    def _lane(self, solver: Solver, from_top: bool = True) -> lanes.Lane:
        if not self._can_walk(from_top):
            hands = solver.weigh(self)
            faces = {face: None for hand in hands.counts for face in hand}
            return lanes.listed(hands, faces, from_top, solver)
        kept = self._places
        if kept is not None and not from_top:
            kept = range(self._size - kept.stop, self._size - kept.start)
        supplies = [g.supply(solver) for g in self._groups if isinstance(g, Like | Dealt)]
        parts = [g.lane(solver, from_top) for g in self._groups if isinstance(g, Derived)]
        if kept is not None and not parts:
            return supplied(supplies, kept, solver)
        if supplies:
            parts.append(supplied(supplies, range(sum(s.count for s in supplies)), solver))
        lane = reduce(lambda a, b: lanes.both(a, b, lanes.poured_together, solver), parts)
        if not self._cuts:
            return lane
        kept = window(self._cuts, lane.most, from_top) if kept is None else kept
        return lanes.windowed(lane, kept or range(0), solver)

    def _walked(self, solver: Solver) -> tuple[lanes.Lane, tuple[Any, ...]]:
        lane = self._lane(solver, from_top := self._starts_high())
        return lane, ranked(list(lane.faces), from_top)

    def _read(self, reading: Reading, solver: Solver) -> Weights:
        if self._has_whole_hands or self._places == range(0):
            return regroup(solver.weigh(self), lambda hand: read_hand(reading, hand), solver)
        return walking.read_along(*self._walked(solver), reading, solver)

    def _weigh_sum(self, solver: Solver) -> Weights:
        places, like = self._places, self._like
        if self._has_whole_hands or places == range(0):
            return regroup(solver.weigh(self), add_up, solver)
        if like and not self._cuts:
            return add_copies(solver.weigh(like.member), like.count, solver)
        likes = [group for group in self._groups if isinstance(group, Like)]
        if self._keeps_all and len(likes) == len(self._groups):
            sums = [add_copies(solver.weigh(g.member), g.count, solver) for g in likes if g.count]
            return reduce(lambda left, right: add_weights(left, right, solver), sums)
        if like and places and (places.start == 0 or places.stop == like.count):
            member = solver.weigh(like.member)
            fast = add_kept(member, like.count, len(places), places.start == 0, solver)
            return fast or regroup(solver.weigh(self), add_up, solver)
        if like and type(like.member) is Die and places == range(1, like.count - 1):
            return fair_dice.middle_of_fair(like.count, like.member.sides, like.member.low, solver)
        lane, faces = self._walked(solver)
        # Where the number of dice is not fixed, a die that is missing counts as a face of 0.
        worths = dict.fromkeys(faces if places else (0, *faces), 1)
        dense = as_dense(Weights(worths, 1), solver)
        if not dense or (dense.low < 0 and not places):
            adding = Reading(0, lambda total, face, count: reduce(added, (face,) * count, total))
            return walking.read_along(lane, faces, adding, solver)
        low, stride, slots = dense.low, dense.stride, lane.most * (len(dense.counts) - 1) + 1
        ways = walking.sum_along(
            lane, faces, lambda face, counts: counts[0] * ((face - low) // stride), slots, solver
        )
        return as_weights(Dense(low * lane.most, stride, ways), lane.total, solver)
