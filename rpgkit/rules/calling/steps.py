"""The one step of play: read the arguments, run the rule, and apply its roll to the scene."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any, NoReturn

from rpgkit.chance import Chance, Roll
from rpgkit.chance.nodes.core import Sure
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.results.rolls import Faces, Seed, Thrower
from rpgkit.chance.weighing.weights import Weights, gather
from rpgkit.errors import RpgkitError
from rpgkit.rules.calling.definitions import Rule
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.results.checks import Applied
from rpgkit.rules.results.turns import NO_DICE, Turn
from rpgkit.rules.state.clocks import SceneWithClock
from rpgkit.rules.state.follow_ups import Made, follow_up_fields, without_lapsed
from rpgkit.rules.state.running import Running
from rpgkit.rules.state.scenes import Scene, SceneWithOpponents
from rpgkit.rules.values.kinds import name_of
from rpgkit.rules.values.naming import names
from rpgkit.rules.values.records import fields_of
from rpgkit.rules.values.references import mended
from rpgkit.rules.values.telling import Saying, hearing

_UNITS_A_SCENE = 40


class Unthrown(Roll[Any]):
    """An outcome whose odds are being worked out. It stands for many rolls, so it has no dice."""

    __slots__ = ()

    @property
    def dice(self) -> NoReturn:
        raise RpgkitError(
            "This move reads its dice, so its odds cannot be chained. "
            "Put what it needs in the outcome, or ask thrown(roll) first."
        )


def thrown(roll: Roll[Any]) -> bool:
    """Whether a move's roll has real dice. It has none while exact odds are worked out.

    >>> from rpgkit import die
    >>> thrown(die(6).roll())
    True
    """
    return not isinstance(roll, Unthrown)


class Merged:
    """A scene that counts as any other with the same key. `Step.merged` gives these."""

    __slots__ = ("key", "scene")

    def __init__(self, scene: Any, key: Hashable) -> None:
        self.scene, self.key = scene, key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Merged) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"<Scene {self.key!r}>"


class Step(Chance[Any]):
    """The Chance of the next scene. `step` makes one.

    `arguments` are those that were read, and `result` is what the rule gave: a move's Turn, a
    check's Chance or a calculation's value. `turn` is that result as a Turn. While `listening`,
    `heard` is what the rule said before any die was thrown.
    """

    def __init__(
        self, scene: Any, rule: Rule[..., Any], given: Mapping[str, Any], listening: bool = False
    ) -> None:
        if scene is None and rule.nature is Nature.MOVE:
            raise rule._needs_a_game()
        self.rule = rule = rule.current(scene)
        self.heard: list[Saying] = []
        if listening:
            with Running(scene, rule.__module__), hearing(rule.name, self.heard):
                scene = rule.finds(scene)
        self.scene = scene = rule.finds(scene)
        self.arguments, self.result = rule._apply(scene, given, self.heard if listening else None)
        self.turn: Turn[Any] = self.result
        if rule.nature is Nature.CHECK:
            self.turn = Turn(self.result, lambda _: scene)
        elif rule.nature is Nature.CALCULATION:
            self.turn = Turn(NO_DICE, lambda _: scene)

    @property
    def to_show(self) -> Any:
        """The result. A move's dice lead with its own headline, unless they are a check's."""
        if self.turn is not self.result:
            return self.result
        turn = self.turn.first or self.turn
        if self.rule.headline and not isinstance(turn.chance, Sure | Applied):
            return replace(
                turn, chance=Applied(turn.chance, self.rule, self.arguments, house=False)
            )
        return turn

    def after(self, roll: Roll[Any]) -> Any:
        """The scene that follows from one roll of `turn.chance`."""
        with Running(self.scene, self.rule.__module__):
            scene = self.turn.apply(roll)
            if self.scene is None or self.rule.nature is not Nature.MOVE:
                return scene
            if self.turn.benched:
                gone = names(self.turn.benched)
                scene = scene.changed(
                    characters=[c for c in scene.characters if c.name not in gone]
                )
            if scene is not self.scene:
                scene = mended(self.scene, self._of_the_same_kind(scene))
            return self._noting_who_acted(scene)

    def played(
        self, seed: Seed | None = None, faces: Faces | None = None
    ) -> tuple[Roll[Any], Any, list[Saying]]:
        """One roll, the scene that follows, and all that the rule said."""
        later: list[Saying] = []
        with Running(self.scene, self.rule.__module__), hearing(self.rule.name, later):
            roll = self.turn.chance.roll(seed=seed, faces=faces)
            scene = self.after(roll)
        return roll, scene, [*self.heard, *later]

    @property
    def has_no_dice(self) -> bool:
        return isinstance(self.turn.chance, Sure)

    @property
    def actor(self) -> str:
        """The name of whoever acts, or "" for the game master."""
        return name_of(self.arguments.get(self.rule.actor))

    def _of_the_same_kind(self, scene: Any) -> Any:
        kind = self.scene.__class__
        if type(scene) is kind:
            return scene
        if not isinstance(scene, Scene) or fields_of(type(scene)).keys() != fields_of(kind).keys():
            raise self.rule._no_scene(scene)
        return kind.model_validate(dict(scene))

    def _noting_who_acted(self, scene: Any) -> Any:
        """What the kernel keeps for every game: who faces whom, and which follow-ups are open."""
        rule = self.rule
        if rule.opposed and isinstance(scene, SceneWithOpponents):
            pair = self.actor, name_of(self.arguments[rule.opposed])
            if len([who for who in scene.characters if who.name in pair]) == len(pair):
                scene = scene.confronting(*pair)
        if not any(getattr(self.scene, field) for field in follow_up_fields(scene.__class__)):
            return scene
        return without_lapsed(self.scene, scene, self.made(scene))

    def made(self, after: Any) -> Made:
        """This move as a follow-up judges it, given the scene that it led to."""
        new_clock = isinstance(after, SceneWithClock) and after.clock is not self.scene.clock
        took_time = new_clock and after.clock != self.scene.clock
        return Made(self.rule, self.actor, self.rule.follows_on, took_time)

    def merged(self, key: Callable[[Any], Hashable]) -> Chance[Merged]:
        """The same Chance, in which scenes that agree on a key are one. Each has its `scene`."""
        return self.map(lambda scene: Merged(scene, key(scene)))

    def _scenes(
        self, solver: Solver, matters: Callable[[Any], Hashable] = lambda outcome: outcome
    ) -> tuple[list[Any], list[int], int]:
        """The next scenes with their counts and total. Outcomes alike in what matters share one."""
        with Running(self.scene, self.rule.__module__):
            counts, total = solver.weigh(self.turn.chance)
        groups: dict[Hashable, list[Any]] = {}
        for outcome, count in counts.items():
            groups.setdefault(matters(outcome), [outcome, 0])[1] += count
        solver.spend(_UNITS_A_SCENE * len(groups))
        solver.report()
        scenes = [self.after(Unthrown(outcome, ())) for outcome, _ in groups.values()]
        return scenes, [count for _, count in groups.values()], total

    def weigh_with(self, solver: Solver) -> Weights:
        return gather(*self._scenes(solver))

    def _roll(self, thrower: Thrower) -> Roll[Any]:
        start = len(thrower.trace)
        return Roll(self.turn.chance.throw_with(thrower), tuple(thrower.trace[start:]))

    def throw_with(self, thrower: Thrower) -> Any:
        return self.after(self._roll(thrower))


def step(scene: Any, rule: Rule[..., Any], /, **arguments: Any) -> Step:
    """One move from a scene, as the Chance of the next scene. It changes and records nothing.

    Steps chain with `then` and `repeat`. A check or a calculation leaves the scene as it is, and
    needs none: give None.

    >>> from rpgkit import die, rule
    >>> class Well(Scene):
    ...     water: int = 0
    >>> @rule
    ... def draw(scene: Well) -> Turn[Well]:
    ...     return Turn(die(2), lambda roll: scene.changed(water=scene.water + roll.outcome))
    >>> step(Well(), draw).then(lambda scene: step(scene, draw)).odds("water")
    Odds({2: 1/4, 3: 1/2, 4: 1/4})
    """
    return Step(scene, rule, arguments)
