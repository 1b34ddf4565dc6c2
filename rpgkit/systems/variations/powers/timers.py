"""What powers do later, again or by contact: each waits in the scene until it is rolled."""

from collections.abc import Sequence
from typing import Annotated, Any

from rpgkit.chance import Roll, sure
from rpgkit.rules import (
    Among,
    Between,
    Default,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    names,
    oneself,
    rule,
    thrown,
    translate,
)
from rpgkit.systems.variations import clock
from rpgkit.systems.variations.basics.abilities import DAY
from rpgkit.systems.variations.basics.resolution import Effect, check
from rpgkit.systems.variations.basics.terms import Aim
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import actions, blows, guards, usage, weapons
from rpgkit.systems.variations.combat.blows import Attack, Blow
from rpgkit.systems.variations.combat.usage import Aiming
from rpgkit.systems.variations.creation.purchases import Bought, bought, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import care, passing
from rpgkit.systems.variations.powers import afflictions, effects, switches
from rpgkit.systems.variations.scene import Coming, Due, Scene
from rpgkit.systems.variations.turns import Living, dead, first_target, undiced

LATER = Ruling(
    "A delayed power is paid for at once, and rolls when its time comes. Each linked attack rolls "
    "to hit. A repeat of a continuous power takes no action and no charge."
)
BACKLASH = Ruling(
    "A backlash is a normal attack worth its points, which always hits. For any other effect, the "
    "game master edits the sheet and takes it off the list."
)


def title_of(scene: Scene, due: Due) -> str:
    item = bought(scene[due.who]).get(due.power) if due.who in names(scene.characters) else None
    text = f"{due.who} · {item.title if item else due.power} · {due.what.label}"
    return f"{text} → {due.target}" if due.target not in ("", due.who) else text


def ready_now(scene: Scene) -> dict[int, str]:
    listed = enumerate(scene.due, 1)
    return {n: title_of(scene, due) for n, due in listed if due.ready and clock.stands(scene, due)}


def _backlash(who: Character, points: int) -> usage.Landing:
    guard = guards.guard_against(who, None, aggravated=False)._replace(barrier=0, bonds=(0, 0))

    def affect(scene: Scene, blow: Attack, faces: Sequence[int]) -> Scene:
        return care.having_hurt(scene, scene[who.name], blow.consciousness_lost, blow.boxes)

    return usage.Landing(blows.resolve(None, Blow(min(points, 40_000)), guard), affect)


def _landing(who: Character, item: Bought, victim: Character, due: Due) -> usage.Landing:
    """The dice of a power that is already paid for, from the sheets as they stand now."""
    sure_hit, spread = due.what is Coming.SURE, item.effect("spread")
    lost = due.points if spread["falloff"] else 0
    distance = 0 if sure_hit else min(due.distance, weapons.reach_of(who, item))
    if weapons.deals_damage(item):
        found = guards.exchange(who, victim, item.key, None, distance)
        blow = found.blow._replace(level=max(found.blow.level - lost, 0))
        if spread["bursts"] and due.points and not lost:
            blow = blow._replace(shots=due.points)
        found = found._replace(to_hit=found.to_hit + due.modifier, blow=blow)
        return actions.landing(victim.name, item, found, sure_hit)
    if victim.name != who.name and guards.out_of_touch(who, item, victim):
        return usage.Landing(sure(Effect(False)), lambda scene, effect, faces: scene)
    combat, dodge = weapons.aim(who, item, victim, None, distance)
    welcome = sure_hit or item.power.kind.endswith("boost")
    aim = effects.SURE_HIT if welcome else (combat + due.modifier, dodge)
    how = Aiming(victim.name, distance, due.modifier, due.depth, due.secrecy)
    return afflictions.landing(who, item, victim, aim, how, max(values(who).level(item) - lost, 0))


@rule(title="Roll what is due", follows=["due"], rulings=[LATER, BACKLASH])
def resolve_due(scene: Scene, which: Annotated[int, Among(ready_now)]) -> Turn[Scene] | Scene:
    """Roll a delayed, linked or continuous power, one target of an area, a backlash, or whether a
    power of random duration goes on. It takes no action."""
    due = scene.due[which - 1]
    who, rest = scene[due.who], scene.changed(due=scene.due[: which - 1] + scene.due[which:])
    item, again = bought(who)[due.power], due.changed(actions=1)
    note = title_of(scene, due)
    if due.what is Coming.START:
        return switches.came_on(rest, who.name, item) if values(who).standing else rest
    if due.what is Coming.LAPSE:
        lapsed = clock.tidied(rest.having(with_power(who, item.key, active=False)))
        goes_on = rest.expecting(again)
        lasts = check(item.effect("timer")["lasts_on"])
        return Turn(lasts, lambda roll: goes_on if roll.outcome.success else lapsed, note)
    if not due.target or (
        due.what is not Coming.BACKLASH and item.power.spec.aim is not Aim.TARGET
    ):
        return rest
    backlash = due.what is Coming.BACKLASH
    landing = (
        _backlash(who, due.points) if backlash else _landing(who, item, scene[due.target], due)
    )

    def apply(roll: Roll[Any]) -> Scene:
        after = landing.affect(rest, roll.outcome, roll.faces if thrown(roll) else ())
        if roll.outcome.misfired:
            after = after.expecting(*usage.backlash(who, item, failed=True))
            if item.find("jams"):
                after = after.having(with_power(after[who.name], item.key, jammed=True))
        if due.repeats and not dead(after[due.target]):
            after = after.expecting(again)
        elif due.what is Coming.AIMED and usage.landed(roll.outcome):
            after = usage.going_on(after, who.name, item, Aiming(due.target, depth=due.depth))
        return clock.tidied(after)

    return Turn(landing.chance, apply, note)


@rule(title="Let seconds pass")
def wait(scene: Scene, seconds: Annotated[int, Between(1, 10**9)] = 60) -> Turn[Scene] | Scene:
    """Out of combat, delays, terms and psychic holds run on. Each whole turn brings its recovery,
    fades adjustments, and takes Vitality from an untended coma. In combat, the ranks count the
    seconds."""
    if scene.combat:
        raise RpgkitError("End the combat first.")
    later = scene.having(*(passing.after_seconds(who, seconds) for who in scene.characters))
    reminders = [
        Reminder(
            translate("The wounds of {name} heal only when days pass.", name=who.name),
            care.rest.invite(who=who.name, days=min(seconds // DAY, 36_500)),
        )
        for who in later.characters
        if seconds >= DAY and who.boxes and not dead(who)
    ]
    return undiced(clock.ticked(later, seconds, actions=1), reminders=reminders)


@rule(title="Touch someone", account="{who} touches {target}")
def touch(
    scene: Scene, who: Living, target: Annotated[str, Unless(oneself), Default(first_target)]
) -> Scene:
    """A lethal field or a contagious effect passes at a touch, either way, with no roll to hit.
    Do it again on each action of a field's owner while the contact lasts."""
    other = scene[target]
    return scene.expecting(
        *usage.on_contact(scene, other, who.name), *usage.on_contact(scene, who, target)
    )
