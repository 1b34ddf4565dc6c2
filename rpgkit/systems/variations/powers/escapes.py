"""Getting rid of what a power has left: holds, bonds and transformations."""

from collections.abc import Sequence
from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import (
    GAME_MASTER,
    Among,
    ChosenBy,
    Default,
    Guide,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    names,
    reason,
    rule,
    told_of,
    translate,
)
from rpgkit.systems.variations import care
from rpgkit.systems.variations.basics.resolution import (
    MODIFIER,
    MastersModifier,
    Result,
    effect_dice,
    nearest,
)
from rpgkit.systems.variations.basics.terms import Characteristic
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import (
    actions,
    calling,
    choices,
    guards,
    rolls,
    usage,
    weapons,
)
from rpgkit.systems.variations.combat.blows import harm, least_effect
from rpgkit.systems.variations.combat.usage import Aiming
from rpgkit.systems.variations.combat.weapons import Weapon
from rpgkit.systems.variations.creation.entries import Condition
from rpgkit.systems.variations.creation.purchases import Bought, bought, switched_off
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health.marks import replacing_condition
from rpgkit.systems.variations.powers import effects, switches
from rpgkit.systems.variations.powers.effects import Effort, Struggle
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.timing.dues import Coming
from rpgkit.systems.variations.timing.holds import HOLDS, holds_on, next_step, roll_is_due
from rpgkit.systems.variations.turns import Actor, Living, Other, narrated


def minds_held(scene: Scene, who: Character) -> list[str]:
    return [
        one.name
        for one in scene.characters
        if one.conditions and any(hold.source == who.name for hold in holds_on(one))
    ]


def concentrating_on(who: Character) -> list[Bought]:
    """The psychic forces that keep up their holds."""
    return [item for kind in HOLDS for item in values(who).running(kind) if not item.never_stops]


def _holder_is_away(scene: Scene, who: Character) -> bool:
    hold = _hold_to_resist(scene, who)
    return hold is not None and hold.source not in names(scene.characters)


def _kept_on(scene: Scene, who: Character) -> bool:
    """Whether the power behind the hold is still switched on."""
    hold = _hold_to_resist(scene, who)
    if not hold or _holder_is_away(scene, who):
        return False
    return bool(values(scene[hold.source]).running(hold.kind))


# It follows from the holder's sheet. A panel asks only about a holder who is not at the table.
Maintained = Annotated[
    effects.Maintained, Default(_kept_on), ChosenBy(GAME_MASTER), Guide(_holder_is_away)
]


def rolls_due(scene: Scene, who: Character) -> list[Condition]:
    """The holds against which a roll is due."""
    fighting = scene.fights(who.name)
    return [hold for hold in holds_on(who) if roll_is_due(hold, fighting)]


def _hold_to_resist(scene: Scene, who: Character) -> Condition | None:
    return next(iter(rolls_due(scene, who) or holds_on(who)), None)


@rule(
    title="Resist a psychic hold",
    account="{who} resists a psychic hold",
    rulings=[
        effects.FIRST_TRY,
        Ruling("Against Inquisition and Transmission, the first roll comes with the next action."),
        Ruling("Once the attacker stops concentrating, every earlier try gives its bonus."),
        Ruling("Concentrating on a psychic force keeps up every hold that it has."),
    ],
)
@narrated
def resist(
    scene: Scene,
    who: Living,
    maintained: Maintained = False,
    modifier: MastersModifier = 0,
) -> Turn[Scene]:
    """At each step of time the victim rolls to end a psychic hold on them, the oldest first. It
    takes no action. Earlier tries help, unless the holder is still concentrating."""
    hold = _hold_to_resist(scene, who)
    if not hold:
        raise RpgkitError("No psychic force holds {name}.", name=who.name)
    will = Characteristic.VITALITY if "physical" in hold.modifiers else Characteristic.EGO
    is_due = bool(rolls_due(scene, who))

    def apply(roll: Roll[Result]) -> Scene:
        still = None if roll.outcome.success else hold.changed(tries=min(hold.tries + is_due, 1000))
        return _unburdened(scene.having(replacing_condition(who, hold, still)), [hold])

    reminders = []
    if not is_due and (step := next_step(hold)):
        text = translate("No roll is due yet. The next step of time is: {step}.", step=step.label)
        reminders.append(Reminder(text))
    if hold.kind == "compulsion" and who.handicaps:
        text = translate("An order that goes against a handicap allows one more roll, at 0 to +2.")
        reminders.append(Reminder(text))
    target = rolls.roll_target(who, will.value, (MODIFIER, modifier))
    with told_of(who):
        chance = effects.shake_off(target, max(hold.amount, 0), hold.tries, maintained)
    return Turn(chance, apply, reminders=reminders)


def _breaking_out(who: Character, level: int) -> usage.Landing:
    """A Barrier works both ways, so a roll above its level breaks it from inside."""
    wall = guards.guard_against(who, None, aggravated=False).barrier

    def result(rolled: int) -> Struggle:
        if rolled <= wall:
            reason("The damage roll of {n} does not break the Barrier.", n=rolled, of=())
        return Struggle(Effort.WHOLE_ACTION if rolled > wall else Effort.HELD, 0, rolled)

    def affect(scene: Scene, struggle: Struggle, faces: Sequence[int]) -> Scene:
        if struggle.effort is Effort.HELD:
            return scene
        event("The Barrier around {name} breaks.", name=who.name)
        return actions.shattered(scene, scene[who.name], None, aggravated=False)

    return usage.Landing(affect, effect_dice(level).map(result), Struggle(Effort.HELD, 0))


def landing(who: Character, item: Bought | None) -> usage.Landing:
    """A blow at one's own oldest bonds, if any are left."""
    bonds = next(iter(values(who).suffering("paralysis")), None)
    cage = guards.cage_of(who)
    if not (bonds or cage):
        return usage.Landing()
    blow = weapons.blow_of(who, item.key if item else weapons.BARE_HANDS)
    weapons.say_dice(who, blow.level)
    if not bonds:
        return _breaking_out(who, blow.level)

    def affect(scene: Scene, struggle: Struggle, faces: Sequence[int]) -> Scene:
        left = struggle.boxes_left
        still = bonds.changed(amount=left) if left else None
        after = replacing_condition(scene[who.name], bonds, still)
        immune = item and item.effect("spread")["spares_owner"]
        if not (left and struggle.rolled and "ricochet" in bonds.modifiers) or immune:
            return scene.having(after)
        reason("These bonds send the blow back.", of=())
        guard = guards.guard_against(who, item, blow.aggravated)._replace(bonds=())
        back = harm(struggle.rolled, blow, guard)
        return care.having_hurt(scene, after, back.consciousness_lost, back.boxes)

    defence = nearest(bonds.defence, 2) if guards.pierces(item, []) else bonds.defence
    least = least_effect(blow.level, blow.relentless)
    chance = effects.wrench(blow.level, bonds.amount, defence, bonds.at_first, least)
    return usage.Landing(affect, chance, Struggle(Effort.HELD, bonds.amount))


def strongest(scene: Scene, who: Character) -> str:
    def force(key: str) -> int:
        item, blow = bought(who).get(key), weapons.blow_of(who, key)
        unfit = item and (calling.barred(scene, who, item) or not choices.usable(who, item))
        return -1 if blow.stuns_only or unfit else blow.level

    return max(reversed(weapons.weapons_of(who)), key=force)


def _time_taken(outcome: object) -> int:
    effort = outcome.effort if isinstance(outcome, Struggle) else Effort.WHOLE_ACTION
    quick = {Effort.NO_TIME: usage.NO_TIME, Effort.HALF_ACTION: usage.HALF_ACTION}
    return quick.get(effort, usage.WHOLE_ACTION)


@rule(title="Break free of a paralysis", account="{who} tries to break free")
@narrated
def break_free(
    scene: Scene, who: Actor, weapon: Annotated[Weapon, Default(strongest)]
) -> Turn[Scene] | Scene:
    """Strike the oldest bonds, with Strength or with an attack that the game master allows. Bonds
    that ricochet send back every blow but the last. With no bonds, strike a Barrier that someone
    else keeps up."""
    if not (values(who).suffering("paralysis") or guards.cage_of(who)):
        raise RpgkitError("{name} is not paralysed.", name=who.name)
    if weapons.blow_of(who, weapon).stuns_only:
        raise RpgkitError("Only an attack that fills boxes can break bonds.")
    item = bought(who).get(weapon)
    scene = calling.called(scene, who, item)
    lands, aims = landing(scene[who.name], item), [Aiming(what=Coming.ESCAPE)]
    return usage.using(scene, who.name, item, aims, lands, takes=_time_taken)


def _not_concentrating(person: Character) -> str:
    if concentrating_on(person):
        return ""
    return translate("{name} is not concentrating on a psychic force.", name=person.name)


def _forces(who: Character) -> dict[str, str]:
    return {item.key: item.title for item in concentrating_on(who)}


@rule(title="Stop concentrating", account="{who} stops concentrating on {power}")
@narrated
def stop_concentrating(
    scene: Scene,
    who: Annotated[Character, Unless(_not_concentrating)],
    power: Annotated[str, Among(_forces)],
) -> Scene:
    """A psychic force no longer takes concentration. Its holds go on, but weaken with each step of
    time. It takes no action."""
    return switches.stopped(scene, who, power)


def _not_held(who: Character, person: Character) -> str:
    if any(hold.source == who.name for hold in holds_on(person)):
        return ""
    return translate("{name} has no hold on {target}.", name=who.name, target=person.name)


@rule(title="Let go of a mind", account="{who} lets go of {target}")
@narrated
def let_go(scene: Scene, who: Character, target: Annotated[Other, Unless(_not_held)]) -> Scene:
    """Whoever has a psychic hold on someone may end it at any time. It takes no action."""
    victim = scene[target]
    ended = [hold for hold in holds_on(victim) if hold.source == who.name]
    for hold in ended:
        victim = replacing_condition(victim, hold, None)
    return _unburdened(scene.having(victim), ended)


def _unburdened(scene: Scene, ended: Sequence[Condition]) -> Scene:
    """Nobody goes on concentrating on a psychic force that holds no one."""
    left = {(hold.source, hold.kind) for one in scene.characters for hold in holds_on(one)}
    for hold in ended:
        if hold.source in names(scene.characters) and (hold.source, hold.kind) not in left:
            for item in values(scene[hold.source]).running(hold.kind) if hold.kind in HOLDS else ():
                scene = scene.having(switched_off(scene[hold.source], item.key))
    return scene.tidied()


def _endings(who: Character) -> dict[int, str]:
    return {
        n: f"{c.kind.label} ({c.source})" if c.source else c.kind.label
        for n, c in enumerate(who.conditions, 1)
    }


@rule(title="End an effect", account="An effect on {who} is lifted", actor="")
@narrated
def release(
    scene: Scene, who: Living, effect: Annotated[int, Among(lambda who: _endings(who))]
) -> Scene:
    """End any effect, as when the agreed way to undo a transformation comes about."""
    ended = who.conditions[effect - 1]
    return _unburdened(scene.having(replacing_condition(who, ended, None)), [ended])
