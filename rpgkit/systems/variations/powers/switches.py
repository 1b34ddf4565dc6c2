"""Switching powers on and off, and holding them below their full level."""

from typing import Annotated, Any

from rpgkit.rules import Among, Between, Label, Ruling, Turn, rule, spend
from rpgkit.systems.variations import care
from rpgkit.systems.variations.basics.resolution import Effect
from rpgkit.systems.variations.basics.terms import Duration, FrameworkKind, Unit
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import calling, guards, ranks, usage
from rpgkit.systems.variations.creation.ledger import power_title
from rpgkit.systems.variations.creation.purchases import Bought, bought, switched_off, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.timing.dues import Coming
from rpgkit.systems.variations.turns import Anyone, narrated, no_action, refuse

SWITCHING = Ruling(
    "Switching a power takes no action, but a costume change takes half. In combat, Intangibility, "
    "a Barrier, an unreliable power and the powers of an Alternative come on only while their "
    "owner has an action to spend: whoever turns solid or drops their armour to attack stays so "
    "until their next."
)
STATIC = Ruling(
    "What a Static start or half a move takes from the dodge lasts until the next action, whatever "
    "is done with the rest of this one."
)


def switches_of(who: Character) -> dict[str, str]:
    return {
        key: power_title(item.power)
        for key, item in bought(who).items()
        if item.duration is not Duration.INSTANT and not (item.runs_by_itself and item.never_stops)
    }


def starting(name: str, item: Bought) -> usage.Landing:
    def affect(scene: Scene, *_: object) -> Scene:
        return usage.came_on(scene, name, item) if values(scene[name]).standing else scene

    return usage.Landing(affect)


def stopped(scene: Scene, who: Character, power: str) -> Scene:
    """A power that served for half of an action is paid for, though it stops before the end."""
    after = switched_off(who, power)
    scene = calling.phasing(scene, who, after)
    served = scene.combat and who.name in scene.combat.half_spent
    owed = max(values(who).upkeep() - values(after).upkeep(), 0) if served else 0
    return scene.having(marks.harmed(after, spend(owed, "{n} Conscience", of=who))).tidied()


def _paying_for_this_rank(who: Character, landing: usage.Landing) -> usage.Landing:
    """A power that comes on just after its owner's action is still on during that action rank."""

    def affect(scene: Scene, *rolled: Any) -> Scene:
        after = landing.affect(scene, *rolled)
        owed = max(values(after[who.name]).upkeep() - values(scene[who.name]).upkeep(), 0)
        return care.having_hurt(after, after[who.name], spend(owed, "{n} Conscience", of=who), 0)

    return landing._replace(affect=affect)


def _waits_for_an_action(item: Bought) -> bool:
    may_fail = item.find("unreliable") and not item.rolls_against_blows
    shields = item.power.kind in ("intangibility", "barrier")
    return bool(may_fail or shields or item.within is FrameworkKind.ALTERNATIVE)


@rule(
    title="Switch a power on or off",
    account="{who} switches {power}",
    rulings=[SWITCHING, STATIC, usage.UNRELIABLE_DEFENCE, usage.LINKED],
)
@narrated
def switch_power(
    scene: Scene, who: Anyone, power: Annotated[str, Among(lambda who: switches_of(who))]
) -> Turn[Scene] | Scene:
    """A power that is on changes the sheet and takes concentration. It switches off the others of
    its Alternative, and takes linked powers with it. Even a permanent one can be stopped, unless it
    is Always on, or a Defence that was not bought to be switched."""
    item = bought(who)[power]
    if item.is_kept_up:
        return stopped(scene, who, power)
    refuse(scene.why_out(who))
    takes = usage.HALF_ACTION if item.effect("gate")["half_action"] else usage.NO_TIME
    if takes or any(map(_waits_for_an_action, (item, *calling.starting_with(who, item)))):
        refuse(no_action(scene, who))
    scene, aims = calling.called(scene, who, item), [usage.Aiming(what=Coming.START)]

    def time_taken(outcome: Effect) -> int:
        """A power that fails to come on loses the action."""
        return usage.WHOLE_ACTION if outcome.misfired and "burns_out" not in item.kinds else takes

    landing, combat = starting(who.name, item), scene.combat
    if combat and no_action(scene, who) and combat.rank in ranks.ranks_of(who, combat):
        landing = _paying_for_this_rank(who, landing)
    return usage.using(scene, who.name, item, aims, landing, takes=time_taken)


def graded(who: Character) -> dict[str, str]:
    """The powers that have levels to hold back."""
    return {
        key: power_title(item.power)
        for key, item in bought(who).items()
        if item.power.spec.unit is not Unit.NONE and not (item.runs_by_itself and item.never_stops)
    }


@rule(
    title="Hold a power back",
    account="{who} sets the level of {power}",
    rulings=[
        Ruling(
            "Any power may be held below its level until its owner says otherwise, and tires no "
            "less. In combat, the level changes only while they have an action to spend."
        )
    ],
)
@narrated
def limit_power(
    scene: Scene,
    who: Character,
    power: Annotated[str, Among(lambda who: graded(who))],
    level: Annotated[int | None, Between(1, 1000, usual=(1, 20)), Label("Held to level")] = None,
) -> Scene:
    """Use a power below its full level: a giant at half height, or a blow that is pulled. For a
    Defence, the level is DF and DR together, which keep their proportions. With no level, the power
    is whole again."""
    refuse(no_action(scene, who))
    held = guards.slipping_bonds(with_power(who, power, held_to=level))
    return calling.phasing(scene, who, held).having(marks.settled(held)).tidied()
