"""Getting rid of what a power has left: holds, bonds and transformations."""

from typing import Annotated

from rpgkit.chance import Roll, sure
from rpgkit.rules import Among, RpgkitError, Turn, rule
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
from rpgkit.systems.variations.powers import effects
from rpgkit.systems.variations.powers.afflictions import HOLDS, replacing_condition
from rpgkit.systems.variations.powers.effects import Effort, Struggle
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import Actor, Living


def holds_on(who: Character) -> list[Condition]:
    return [condition for condition in who.conditions if condition.kind in HOLDS]


@rule(title="Resist a psychic hold", rulings=[effects.FIRST_TRY])
def resist(
    scene: Scene, who: Living, maintained: effects.Maintained = False, modifier: Adjustment = 0
) -> Turn[Scene]:
    """At each step of time the victim rolls to end the oldest psychic hold on them. It takes no
    action."""
    if not holds_on(who):
        raise RpgkitError("No psychic force holds {name}.", name=who.name)
    hold = holds_on(who)[0]
    will = Characteristic.VITALITY if "physical" in hold.modifiers else Characteristic.EGO

    def apply(roll: Roll[Result]) -> Scene:
        still = None if roll.outcome.success else hold.changed(tries=hold.tries + 1)
        return scene.having(replacing_condition(who, hold, still))

    target = actions.roll_target(who, will.value) + modifier
    return Turn(effects.shake_off(target, max(hold.amount, 0), hold.tries, maintained), apply)


@rule(title="Break free of a paralysis")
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
    scene: Scene, who: Character, effect: Annotated[int, Among(lambda who: _endings(who))]
) -> Scene:
    """An attacker lets go of a mind, or the agreed way to undo a transformation comes about."""
    return scene.having(replacing_condition(who, who.conditions[effect - 1], None))
