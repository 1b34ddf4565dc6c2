"""A move that goes on into another, as one step."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from rpgkit.chance import Chance, Roll, sure
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing.weights import Weights
from rpgkit.errors import RpgkitError
from rpgkit.rules.calling.steps import Step, Unthrown
from rpgkit.rules.results.turns import Invitation, Turn
from rpgkit.rules.state.scenes import Scene

S = TypeVar("S", bound=Scene)
Next = Callable[[Any, Any], Invitation | None]


class Sequel(NamedTuple):
    """The first move's outcome, and the scene after both."""

    outcome: Any
    scene: Any


class _Both(Chance[Sequel]):
    def __init__(self, first: Turn[Any], then: Next) -> None:
        self._first, self._then = first, then

    def _second(self, roll: Roll[Any]) -> Chance[Sequel]:
        scene = self._first.apply(roll)
        move = self._then(scene, first_outcome(roll.outcome))
        after: Chance[Any] = Step(scene, move.rule, move.arguments) if move else sure(scene)
        if self._first.benched or (isinstance(after, Step) and after.turn.benched):
            raise RpgkitError("A move that sends someone to the bench cannot be joined to another.")
        return after.map(lambda scene: Sequel(roll.outcome, scene))

    def weigh_with(self, solver: Solver) -> Weights:
        return solver.weigh(self._first.chance.then(lambda o: self._second(Unthrown(o, ()))))

    def throw_with(self, thrower: Thrower) -> Sequel:
        start = len(thrower.trace)
        outcome = self._first.chance.throw_with(thrower)
        roll = Roll(outcome, tuple(thrower.trace[start:]), thrower.roles_from(start))
        return self._second(roll).throw_with(thrower)


def going_on(turn: Turn[S], then: Next) -> Turn[S]:
    """A Turn that goes on into the move that `then(scene, outcome)` invites, unless that is None.

    Its odds and its verdict are the first's. The second's dice, reasons and events follow them.

    >>> from rpgkit import die, rule
    >>> from rpgkit.rules import step
    >>> class Well(Scene):
    ...     water: int = 0
    >>> @rule
    ... def draw(scene: Well) -> Turn[Well]:
    ...     return Turn(die(2), lambda roll: scene.changed(water=roll.outcome))
    >>> @rule
    ... def dig(scene: Well) -> Turn[Well]:
    ...     found = Turn(die(2) >= 2, lambda roll: scene)
    ...     return going_on(found, lambda scene, wet: draw.invite() if wet else None)
    >>> step(Well(), dig).odds("water")
    Odds({0: 1/2, 1: 1/4, 2: 1/4})
    """

    def of_the_first(read: Callable[[Any], Any]) -> Callable[[Sequel], Any]:
        return lambda both: read(both.outcome)

    return replace(
        turn,
        chance=_Both(turn, then),
        apply=lambda roll: roll.outcome.scene,
        tell=of_the_first(turn.tell or (lambda outcome: outcome)),
        secret_if=turn.secret_if and of_the_first(turn.secret_if),
        first=turn.first or turn,
    )


def first_outcome(outcome: Any) -> Any:
    while isinstance(outcome, Sequel):
        outcome = outcome.outcome
    return outcome
