"""Getting rid of what a power has left: holds, bonds and transformations."""

from typing import Annotated

from rpgkit.chance import Roll, sure
from rpgkit.rules import Among, Default, Reminder, RpgkitError, Ruling, Turn, names, rule, translate
from rpgkit.systems.variations.basics.resolution import Adjustment, Result, nearest, roll_under
from rpgkit.systems.variations.basics.terms import Characteristic
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import actions, guards, ranks, usage, weapons
from rpgkit.systems.variations.combat.blows import harm
from rpgkit.systems.variations.combat.usage import Aiming
from rpgkit.systems.variations.combat.weapons import Weapon
from rpgkit.systems.variations.creation.entries import Condition
from rpgkit.systems.variations.creation.purchases import bought, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import care
from rpgkit.systems.variations.holds import holds_on, next_step, roll_is_due
from rpgkit.systems.variations.powers import effects
from rpgkit.systems.variations.powers.afflictions import replacing_condition
from rpgkit.systems.variations.powers.effects import Effort, Struggle
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Actor, Living


def _kept_on(scene: Scene, who: Character) -> bool:
    """Whether the power behind the hold is still switched on."""
    hold = _hold_to_resist(scene, who)
    present = hold and hold.source in names(scene.characters)
    return bool(hold and present and values(scene[hold.source]).running(hold.kind))


def rolls_due(scene: Scene, who: Character) -> list[Condition]:
    """The holds against which a roll is due."""
    fighting = bool(scene.combat and who.name not in scene.combat.outside)
    return [hold for hold in holds_on(who) if roll_is_due(hold, fighting)]


def _hold_to_resist(scene: Scene, who: Character) -> Condition | None:
    return next(iter(rolls_due(scene, who) or holds_on(who)), None)


@rule(
    title="Resist a psychic hold",
    account="{who} resists a psychic hold",
    rulings=[
        effects.FIRST_TRY,
        Ruling("Against Inquisition and Transmission, the first roll comes with the next action."),
    ],
)
def resist(
    scene: Scene,
    who: Living,
    maintained: Annotated[effects.Maintained, Default(_kept_on)] = False,
    modifier: Adjustment = 0,
) -> Turn[Scene]:
    """At each step of time the victim rolls to end a psychic hold on them, the oldest first. It
    takes no action."""
    hold = _hold_to_resist(scene, who)
    if not hold:
        raise RpgkitError("No psychic force holds {name}.", name=who.name)
    will = Characteristic.VITALITY if "physical" in hold.modifiers else Characteristic.EGO

    def apply(roll: Roll[Result]) -> Scene:
        still = None if roll.outcome.success else hold.changed(tries=min(hold.tries + 1, 1000))
        return scene.having(replacing_condition(who, hold, still))

    reminders = []
    if not rolls_due(scene, who) and (step := next_step(hold)):
        text = translate("No roll is due yet. The next step of time is: {step}.", step=step.label)
        reminders.append(Reminder(text))
    if hold.kind == "compulsion" and who.handicaps:
        text = translate("An order that goes against a handicap allows one more roll, at 0 to +2.")
        reminders.append(Reminder(text))
    target = actions.roll_target(who, will.value) + modifier
    chance = effects.shake_off(target, max(hold.amount, 0), hold.tries, maintained)
    return Turn(chance, apply, reminders=reminders)


@rule(title="Break free of a paralysis", account="{who} tries to break free")
def break_free(scene: Scene, who: Actor, weapon: Weapon) -> Turn[Scene]:
    """Strike the oldest bonds, with Strength or with an attack that the game master allows. Bonds
    that ricochet send back every blow but the last."""
    bonds = next(iter(values(who).suffering("paralysis")), None)
    if not bonds:
        raise RpgkitError("{name} is not paralysed.", name=who.name)
    item, blow = bought(who).get(weapon), weapons.blow_of(who, weapon)
    if blow.stuns_only:
        raise RpgkitError("Only an attack that fills boxes can break bonds.")
    who = usage.ready(scene, who, item)

    def apply(roll: Roll[Struggle]) -> Scene:
        effort, left, rolled, misfired = roll.outcome
        after = replacing_condition(who, bonds, bonds.changed(amount=left) if left else None)
        immune = item and item.effect("spread")["spares_owner"]
        if left and rolled and "ricochet" in bonds.modifiers and not immune:
            guard = guards.guard_against(who, item, blow.aggravated)._replace(bonds=(0, 0))
            back = harm(rolled, blow, guard)
            after = care.harmed(after, back.consciousness_lost, back.boxes)
        if effort in (Effort.HELD, Effort.WHOLE_ACTION):
            stance = weapons.stance_after(item)
            return usage.paid(scene.having(after), who.name, item, Aiming(""), stance, misfired)
        if misfired and item and item.find("jams"):
            after = with_power(after, item.key, jammed=True)
        if effort is Effort.HALF_ACTION and scene.combat:
            return ranks.half_acted(scene.having(after), who.name)
        return scene.having(after)

    defence = nearest(bonds.defence, 2) if guards.pierces(item, []) else bonds.defence
    chance = effects.wrench(blow.level, bonds.amount, defence, bonds.at_first)
    if (works_on := weapons.works_on(who, item)) is None:
        return Turn(chance, apply)
    failed = (
        chance if item and "burns_out" in item.kinds else sure(Struggle(Effort.HELD, bonds.amount))
    )
    misfired = failed.map(lambda struggle: struggle._replace(misfired=True))
    return Turn(roll_under(works_on).then(lambda r: chance if r.success else misfired), apply)


def _endings(who: Character) -> dict[int, str]:
    return {
        n: f"{c.kind.label} ({c.source})" if c.source else c.kind.label
        for n, c in enumerate(who.conditions, 1)
    }


@rule(title="End an effect")
def release(
    scene: Scene, who: Living, effect: Annotated[int, Among(lambda who: _endings(who))]
) -> Scene:
    """An attacker lets go of a mind, or the agreed way to undo a transformation comes about."""
    return scene.having(replacing_condition(who, who.conditions[effect - 1], None))
