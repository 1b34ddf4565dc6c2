"""Switching powers on and off."""

from collections.abc import Sequence
from typing import Annotated

from rpgkit.rules import Among, Ruling, Turn, rule
from rpgkit.systems.variations import clock
from rpgkit.systems.variations.basics.resolution import check
from rpgkit.systems.variations.basics.terms import Duration
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import ranks, usage, weapons
from rpgkit.systems.variations.creation.ledger import power_title
from rpgkit.systems.variations.creation.purchases import Bought, bought, with_power
from rpgkit.systems.variations.health import care
from rpgkit.systems.variations.scene import Coming, Due, Scene
from rpgkit.systems.variations.turns import down, no_action, refuse, undiced


def switches_of(who: Character) -> dict[str, str]:
    return {
        key: power_title(item.power)
        for key, item in bought(who).items()
        if item.duration is not Duration.INSTANT and not item.runs_by_itself
    }


def came_on(scene: Scene, name: str, item: Bought) -> Scene:
    """The scene with a power on, and with the clock running on it."""
    scene = scene.having(with_power(scene[name], item.key, active=True))
    return scene.expecting(*clock.running_out(scene[name], item))


def _started(scene: Scene, name: str, group: Sequence[Bought]) -> Scene:
    for item in group:
        if clock.is_delayed(item):
            scene = scene.expecting(
                clock.delayed(item, Due(who=name, power=item.key, what=Coming.START))
            )
        else:
            scene = came_on(scene, name, item)
        start, stance = weapons.stance_after(item), scene[name].stance
        if scene.combat and (start.halved or start.still):
            stance = stance.changed(
                halved=stance.halved or start.halved, still=stance.still or start.still
            )
            scene = scene.having(scene[name].changed(stance=stance))
    return scene


SWITCHING = Ruling(
    "Switching a power takes no action, but a costume change takes half. In combat, Intangibility "
    "comes on only while its owner has an action to spend, so whoever turns solid to attack stays "
    "solid until their next."
)


@rule(title="Switch a power on or off", rulings=[SWITCHING, usage.UNRELIABLE_DEFENCE])
def switch_power(
    scene: Scene, who: Character, power: Annotated[str, Among(lambda who: switches_of(who))]
) -> Turn[Scene] | Scene:
    """A power that is on changes the sheet and takes concentration. It switches off the others of
    its Alternative, and takes linked powers with it."""
    item = bought(who)[power]
    lasting = (other for other in usage.partners(who, item) if other.key in switches_of(who))
    group, name = [item, *lasting], who.name
    if item.power.active:
        for linked in group:
            who = with_power(who, linked.key, active=False)
        return clock.tidied(scene.having(care.harmed(who, 0)))
    refuse(down(scene, who))
    takes_time = scene.combat and item.effect("gate")["half_action"]
    if takes_time or any(linked.power.kind == "intangibility" for linked in group):
        refuse(no_action(scene, who))
    for linked in group:
        who = usage.ready(scene, who, linked)
    called = clock.tidied(usage.turned(scene.having(who), who, item))

    def result(works: bool) -> Scene:
        after = _started(called, name, group) if works or "burns_out" in item.kinds else called
        if not works and item.find("jams"):
            after = after.having(with_power(after[name], power, jammed=True))
        owed = (due for linked in group for due in usage.backlash(who, linked, not works))
        after = after.having(care.harmed(after[name], 0)).expecting(*owed)
        return ranks.half_acted(after, name, after[name].stance) if takes_time else after

    works_on, reminders = weapons.works_on(who, item), usage.reminders_of(item)
    if works_on is not None and not item.rolls_against_blows:
        return Turn(check(works_on), lambda roll: result(roll.outcome.success), reminders=reminders)
    return undiced(result(True), reminders=reminders)
