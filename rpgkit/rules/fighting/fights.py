"""A fight: two tactics, played through a system's real moves until one side is down."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any, Literal

from rpgkit.chance import Chance, Roll, repeat
from rpgkit.chance.budget import LimitError
from rpgkit.chance.nodes.core import Sure
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing.weights import Weights, gather, mix
from rpgkit.errors import RpgkitError, within
from rpgkit.rules.calling.steps import Step, Unthrown
from rpgkit.rules.fighting.moments import PARTY as PARTY
from rpgkit.rules.fighting.moments import Moment as Moment
from rpgkit.rules.fighting.moments import Sides
from rpgkit.rules.results.turns import Invitation
from rpgkit.rules.state.running import Running

# Exact odds that need more scenes than this are refused.
MOST_SCENES = 200_000
_LONGEST_TURN = 250


class Fight(Sides):
    """Its moves, thrown or weighed.

    `chance()` is its last Moment, as a process whose steps are its rounds or its turns.
    """

    scenes_left = MOST_SCENES

    @cached_property
    def _rows(self) -> dict[tuple[str, Hashable], Weights]:
        return {}

    def chance(self, steps: Literal["rounds", "turns"] = "rounds") -> Chance[Moment]:
        return repeat(self.settled(), lambda now: Stretch(now, steps), lambda now: now.over)

    def _step(self, now: Moment, move: Invitation) -> Step:
        try:
            return Step(now.scene, move.rule, move.arguments)
        except LimitError:
            raise
        except RpgkitError as error:
            raise within(move.rule.id, error) from None

    def settled(self) -> Moment:
        """The start, once any opening moves that need no dice are made."""
        now = self.start
        for _ in range(_LONGEST_TURN):
            if now.actor or not now.move:
                break
            step = self._step(now, now.move)
            if not isinstance(chance := step.turn.chance, Sure):
                break
            now = self._moment(step.after(Unthrown(chance.outcome, ())), now.clock)
        return now

    def played(
        self, now: Moment, thrower: Thrower
    ) -> Iterator[tuple[Moment, Roll[Any] | None, Moment]]:
        """Each move from here to the end: the moment before it, its roll, and the moment after."""
        idle = 0
        while not now.over:
            scene, roll = now.scene, None
            if now.move:
                step = self._step(now, now.move)
                scene = step.after(roll := step._roll(thrower))
            idle = 0 if now.acts else idle + 1
            if idle > _LONGEST_TURN:
                raise _endless_turn()
            before, now = now, self._moment(scene, now.clock)
            if roll:
                now.came_by = step.turn.chance
            yield before, roll, now

    def row(self, now: Moment, steps: str, solver: Solver, depth: int = 0) -> Weights:
        """The weights of the next moment that begins a step. Each move is run once for each key."""
        if row := self._rows.get((steps, now.key)):
            return row
        if depth > _LONGEST_TURN:
            raise _endless_turn()
        after = self.next_moments(now, solver)
        branches = [
            (
                count,
                Weights({m: 1}, 1) if _stops(m, steps) else self.row(m, steps, solver, depth + 1),
            )
            for m, count in after.counts.items()
        ]
        row = self._rows[steps, now.key] = mix(branches, after.total, solver)
        return row

    def next_moments(self, now: Moment, solver: Solver) -> Weights:
        """The weights of what follows one move."""
        scenes, counts, total = [now.scene], [1], 1
        if now.move:
            step = self._step(now, now.move)
            scenes, counts, total = step._scenes(solver, lambda got: self._matters(now.scene, got))
        self.scenes_left -= len(scenes)
        if self.scenes_left < 0:
            raise too_large()
        return gather([self._moment(scene, now.clock) for scene in scenes], counts, total)

    def any_next(self, now: Moment, place: float) -> tuple[Moment, int]:
        """Of the moments that may follow a move, that at a place from 0 to 1, and their number."""
        if not now.move:
            return self._moment(now.scene, now.clock), 1
        step = self._step(now, now.move)
        with Running(now.scene, now.move.rule.__module__):
            outcomes = Solver().weigh(step.turn.chance).counts
        kinds = list({self._matters(now.scene, outcome): outcome for outcome in outcomes}.values())
        scene = step.after(Unthrown(kinds[int(place * len(kinds))], ()))
        return self._moment(scene, now.clock), len(kinds)

    def _matters(self, scene: Any, outcome: Any) -> Hashable:
        if self.combat.matters is None:
            return outcome  # type: ignore[no-any-return]
        more = (tactic.matters(scene, outcome) for tactic in self.tactics if tactic.matters)
        return self.combat.matters(scene, outcome), *more


class Stretch(Chance[Moment]):
    """The moves of one round or one turn."""

    def __init__(self, now: Moment, steps: str) -> None:
        self.now, self.steps = now, steps

    def weigh_with(self, solver: Solver) -> Weights:
        return _fight_of(self.now).row(self.now, self.steps, solver)

    def throw_with(self, thrower: Thrower) -> Moment:
        moments = (after for _, _, after in _fight_of(self.now).played(self.now, thrower))
        return next(moment for moment in moments if _stops(moment, self.steps))


class OneMove(Chance[Moment]):
    """What follows a moment's move."""

    def __init__(self, now: Moment) -> None:
        self.now = now

    def weigh_with(self, solver: Solver) -> Weights:
        return _fight_of(self.now).next_moments(self.now, solver)

    def throw_with(self, thrower: Thrower) -> Moment:
        return next(_fight_of(self.now).played(self.now, thrower))[-1]


def _fight_of(now: Moment) -> Fight:
    assert isinstance(now.fight, Fight)
    return now.fight


def _stops(now: Moment, steps: str) -> bool:
    return now.over or (now.opens if steps == "rounds" else now.acts)


def _endless_turn() -> RpgkitError:
    return RpgkitError("A tactic keeps reacting, so the turn never ends. Its react must give None.")


def too_large() -> LimitError:
    return LimitError(
        "This fight is too large for exact odds. Without exact=True, it is estimated."
    )
