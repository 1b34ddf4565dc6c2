"""Knockback, on the sheet."""

from functools import lru_cache
from typing import Annotated, NamedTuple

from rpgkit.chance import Roll
from rpgkit.rules import (
    EvenIfOut,
    Label,
    Reminder,
    Ruling,
    Turn,
    event,
    reason,
    rule,
    translate,
)
from rpgkit.systems.variations.basics.terms import Characteristic
from rpgkit.systems.variations.combat import blows
from rpgkit.systems.variations.creation.purchases import Bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.scene import Knock, Scene, Thrust

_knock = lru_cache(maxsize=256)(Knock)


def noted(scene: Scene, name: str, item: Bought | None, rolled: int, level: int) -> Scene:
    """The scene, ready for `knock_back` if this blow can move its target at all."""
    knocks = not item or item.effect("blow")["knocks"] > 0
    if knocks and rolled:
        push = item.effect("blow")["push"] if item else 0
        now = values(scene[name])
        vitality = now.score(Characteristic.VITALITY)
        if blows.can_throw_back(rolled, push, level, vitality, now.kinetic_defence):
            knock = _knock(who=name, rolled=rolled, level=level, push=push)
            for last in (last for last in scene.knocks if last.who == name):
                thrust = Thrust(rolled=last.rolled, level=last.level, push=last.push)
                knock = knock.changed(earlier=[*last.earlier, thrust])
            return knock.opened_in(scene)
    return scene


class Knocked(NamedTuple):
    metres: int
    for_impact: int


@rule(
    title="Knock back",
    account="The blow may throw its target back",
    actor="",
    rulings=[
        Ruling(
            "A burst knocks back once, by its last shot. Shrinking lengthens only a knockback that "
            "happens anyway. The game master sets the harm of the impact, whose rule is missing."
        )
    ],
)
def knock_back(scene: Scene, blow: Annotated[Knock, EvenIfOut(), Label("Who")]) -> Turn[Scene]:
    """A blow throws its target: the damage rolled, less a die, Vitality and kinetic
    defence, up to twice the damage level. Someone tiny flies further, but lands no harder."""
    target = scene[blow.who]
    now = values(target)
    lightness = 2 * now.levels("shrinking")
    vitality = now.score(Characteristic.VITALITY)
    metres = blows.thrown_back(
        blow.rolled, blow.push, blow.level, vitality, now.kinetic_defence, target
    )
    if lightness:
        reason("Being tiny adds {n} m to any knockback.", n=lightness, of=target)

    def apply(roll: Roll[Knocked]) -> Scene:
        if far := roll.outcome.metres:
            event("{name} is thrown back {n} m.", name=target.name, n=far)
        else:
            event("{name} does not budge.", name=target.name)
        after = scene.having(target.changed(knocked_back=min(target.knocked_back + far, 10**6)))
        if not blow.earlier:
            return blow.closed_in(after)
        return blow.changed(earlier=blow.earlier[:-1], **dict(blow.earlier[-1])).opened_in(after)

    reminders = []
    if now.running("clinging") or now.suffering("paralysis"):
        reminders.append(
            Reminder(translate("Clinging or bonds may hold {name} in place.", name=target.name))
        )
    chance = metres.map(lambda far: Knocked(far + lightness if far else 0, far))
    return Turn(chance, apply, reminders=reminders)
