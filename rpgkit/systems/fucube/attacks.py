"""The moves of a fight: hand to hand, at a distance, and group against group."""

from typing import Annotated

from rpgkit.chance import remembered
from rpgkit.rules import (
    Among,
    Between,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    named,
    names,
    rule,
    translate,
)
from rpgkit.systems.fucube.actions import (
    Actions,
    AuraDice,
    Helpers,
    Situation,
    Unfamiliar,
    extra_assets,
    throwing,
)
from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.combat import Hindrance, weapon_bonus
from rpgkit.systems.fucube.resolution import Scale, help_bonus, net_modifier
from rpgkit.systems.fucube.scene import (
    Assets,
    LastRoll,
    Purpose,
    Scene,
    help_from,
    helpful,
    hindering,
    hindrance_from,
    paying,
)
from rpgkit.systems.fucube.turns import Actor, Allies, Foes, Target

TargetAsset = Annotated[str | None, Among(lambda scene, target: helpful(scene[target]))]
TargetAura = Annotated[int, Between(0, 30, usual=(0, 3)), Label("Aura that the target spends")]
OwnWeapon = Annotated[str | None, Among(lambda who: names(who.weapons))]
Drawbacks = Annotated[tuple[str, ...], Among(hindering)]

CONDITIONS = Ruling("Every condition hinders in a fight. Use the situation to set one aside.")


_weapon_bonus = remembered(weapon_bonus)


def weapon_dice(who: Character, *, attacking: bool) -> int:
    """What the weapons in hand are worth. A minion's one number already holds its gear."""
    powers = tuple(weapon.power for weapon in who.weapons if weapon.drawn)
    if who.minion or not (powers or attacking):
        return 0
    return _weapon_bonus(powers, who.ambidexterity)


def fighting_dice(who: Character, assets: tuple[str, ...], *, attacking: bool) -> int:
    """Concept, assets, weapon and armour, less conditions."""
    gear = weapon_dice(who, attacking=attacking) + (0 if who.minion else who.protection)
    return who.concept_value + help_from(who, assets) + gear - who.handicap


def _circumstances(
    who: Character,
    helpers: tuple[int, ...],
    hindrances: tuple[str, ...],
    actions: int,
    unfamiliar: bool,
) -> int:
    """What changes an attack as it does any action. Conditions are counted already."""
    dice = -hindrance_from(who, tuple(set(hindrances) - set(names(who.conditions))))
    if helpers:
        dice += help_bonus(helpers)
    if unfamiliar or actions > 1:
        dice += net_modifier(who.concept_value, actions=actions, unfamiliar=unfamiliar)
        dice -= who.concept_value
    return dice


@rule(
    account="{who} strikes at {target}",
    rulings=[Ruling("Bare hands cost a die only in attack, as in the alley fight."), CONDITIONS],
    upfront=["target", "assets", "modifier"],
)
def strike(
    scene: Scene,
    who: Actor,
    target: Target,
    target_asset: TargetAsset = None,
    assets: Assets = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    scale: Scale = 0,
    helpers: Helpers = (),
    hindrances: Drawbacks = (),
    actions: Actions = 1,
    unfamiliar: Unfamiliar = False,
    target_aura: TargetAura = 0,
) -> Turn[Scene]:
    """Attack another character. Both sheets give their concept, weapons, armour and conditions.
    Put surprise, numbers and position in the situation."""
    foe: Character = scene[target]
    mine = fighting_dice(who, assets, attacking=True) + aura + modifier
    mine += _circumstances(who, helpers, hindrances, actions, unfamiliar)
    theirs = (
        fighting_dice(foe, (target_asset,) if target_asset else (), attacking=False) + target_aura
    )
    pending = LastRoll(
        who=who.name, purpose=Purpose.ATTACK, modifier=mine - theirs, scale=scale, target=target
    )
    if target_aura:
        scene = scene.having(paying(foe, target_aura))
    return throwing(scene, who, aura + extra_assets(assets), pending)


@rule(
    account="{who} shoots at {target}",
    rulings=[
        Ruling("Only the target's armour resists a shot, or a minion's whole number."),
        CONDITIONS,
    ],
    upfront=["target", "weapon", "distance"],
)
def shoot(
    scene: Scene,
    who: Actor,
    target: Target,
    distance: Hindrance = 0,
    speed: Hindrance = 0,
    cover: Hindrance = 0,
    assets: Assets = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    target_aura: TargetAura = 0,
    scale: Scale = 0,
    weapon: OwnWeapon = None,
    helpers: Helpers = (),
    hindrances: Drawbacks = (),
    actions: Actions = 1,
    unfamiliar: Unfamiliar = False,
) -> Turn[Scene]:
    """Shoot with the concept, an asset and the weapon in hand. Distance, speed, cover and the
    target's armour each take dice off."""
    foe: Character = scene[target]
    power = named(who.weapons, weapon).power if weapon else weapon_dice(who, attacking=True)
    mine = who.concept_value + help_from(who, assets) + power - who.handicap + aura + modifier
    mine += _circumstances(who, helpers, hindrances, actions, unfamiliar)
    theirs = distance + speed + cover + target_aura - foe.handicap
    theirs += foe.concept_value if foe.minion else foe.protection
    pending = LastRoll(
        who=who.name, purpose=Purpose.ATTACK, modifier=mine - theirs, scale=scale, target=target
    )
    return throwing(
        scene.having(paying(foe, target_aura)), who, aura + extra_assets(assets), pending
    )


@rule(
    title="Fight as a group",
    account="{who} leads a group fight",
    rulings=[CONDITIONS],
    upfront=["allies", "foes", "modifier"],
)
def brawl(
    scene: Scene,
    who: Actor,
    allies: Allies = (),
    foes: Foes = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    scale: Scale = 0,
) -> Turn[Scene]:
    """Add up each side's concepts, weapons and armour, and settle the fight with one roll."""
    if not foes:
        raise RpgkitError("Choose at least one foe.")
    allies, foes = tuple(dict.fromkeys(allies)), tuple(dict.fromkeys(foes))

    def force(side: tuple[str, ...]) -> int:
        return sum(fighting_dice(scene[name], (), attacking=True) for name in side)

    net = force((who.name, *allies)) - force(foes) + modifier + aura
    pending = LastRoll(
        who=who.name, purpose=Purpose.ATTACK, modifier=net, scale=scale, allies=allies, foes=foes
    )
    call = translate("Put each side's fitting assets, and any edge in numbers, in the situation.")
    return throwing(scene, who, aura, pending, [Reminder(call)])
