"""The moves that throw dice: acting, fighting, racing and rerolling."""

from collections.abc import Callable
from typing import Annotated, Any

from rpgkit.chance import Roll
from rpgkit.rules import (
    Among,
    Between,
    Label,
    Report,
    RpgkitError,
    Ruling,
    Turn,
    names,
    rule,
    signed,
    translate,
)
from rpgkit.systems.fucube.advice import aura_timing, reroll_advice
from rpgkit.systems.fucube.character import BARE, Character
from rpgkit.systems.fucube.combat import (
    RACE,
    Goal,
    initiative,
    read_blow,
    require_running,
    weapon_bonus,
)
from rpgkit.systems.fucube.resolution import (
    CAPPED,
    EXTRA_ANDS,
    Dice,
    Modifier,
    Result,
    Scale,
    action,
    dice_for,
    help_bonus,
    net_modifier,
    reroll,
)
from rpgkit.systems.fucube.scene import (
    Assets,
    Hindrances,
    LastRoll,
    Purpose,
    Race,
    Scene,
    helpful,
    paying,
    worth,
)
from rpgkit.systems.fucube.spells import read_casting

AuraDice = Annotated[int, Between(0, 30, usual=(0, 3)), Label("Aura for dice")]
Situation = Annotated[Modifier, Label("Situation")]
Helpers = Annotated[tuple[Dice, ...], Label("Each helper's dice")]
Actions = Annotated[int, Between(1, 10)]

NO_CREDIT = Ruling("Aura can be spent down to 0. Only a loss takes it below.")

_READINGS: dict[Purpose, Callable[[Result], Any]] = {
    Purpose.ATTACK: read_blow,
    Purpose.SPELL: read_casting,
}


def throwing(scene: Scene, who: Character, cost: int, pending: LastRoll) -> Turn[Scene]:
    """Pay, throw, and leave the dice on the table."""
    if who.minion and who.aura < 0:
        raise RpgkitError("{name} has fallen, and cannot act.", name=who.name)
    paid = scene.having(paying(who, cost))
    note = translate(
        "Net modifier {modifier}: {dice} dice. Aura spent: {cost}.",
        modifier=signed(pending.modifier),
        dice=dice_for(pending.modifier),
        cost=cost,
    )
    return Turn(
        action(pending.modifier, pending.scale),
        lambda roll: paid.settled(pending.changed(thrown=roll.faces)),
        note,
        lambda: aura_timing(pending.modifier, scale=pending.scale),
        _READINGS.get(pending.purpose),
    )


def _extra_assets(assets: tuple[str, ...]) -> int:
    return max(len(set(assets)) - 1, 0)


@rule(title="Act", rulings=[CAPPED, EXTRA_ANDS, NO_CREDIT])
def attempt(
    scene: Scene,
    who: Character,
    assets: Assets = (),
    hindrances: Hindrances = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    unfamiliar: Annotated[bool, Label("Outside the concept")] = False,
    physical: Annotated[bool, Label("Armour hinders")] = False,
    actions: Actions = 1,
    helpers: Helpers = (),
) -> Turn[Scene]:
    """Roll for a character. The concept and one asset are free. Each further asset, and each
    extra die, costs a point of Aura."""
    burden = sum(piece.burden for piece in who.armour) if physical else 0
    net = modifier + net_modifier(
        concept=who.concept_value,
        assets=worth((*who.assets, *who.weaknesses), assets),
        advantages=aura + help_bonus(helpers),
        obstacles=worth((*who.assets, *who.weaknesses, *who.conditions), hindrances) + burden,
        actions=actions,
        unfamiliar=unfamiliar,
    )
    return throwing(scene, who, aura + _extra_assets(assets), LastRoll(who=who.name, modifier=net))


def fighting_dice(who: Character, assets: tuple[str, ...], *, attacking: bool) -> int:
    dice = who.concept_value + worth((*who.assets, *who.weaknesses), assets)
    dice -= sum(condition.value for condition in who.conditions)
    if who.minion:
        return dice
    powers = tuple(weapon.power for weapon in who.weapons if weapon.drawn)
    weapon = weapon_bonus(powers, who.ambidexterity) if powers or attacking else 0
    return dice + weapon + (sum(piece.protection for piece in who.armour) if who.armour else BARE)


def _others(scene: Scene, who: Character) -> list[str]:
    return [name for name in names(scene.characters) if name != who.name]


Target = Annotated[str, Among(_others)]
TargetAsset = Annotated[str | None, Among(lambda scene, target: helpful(scene[target]))]


@rule(
    rulings=[
        Ruling("Bare hands cost a die only in attack, as in the alley fight."),
        Ruling("Every condition hinders in a fight. Use the situation to set one aside."),
    ]
)
def strike(
    scene: Scene,
    who: Character,
    target: Target,
    target_asset: TargetAsset = None,
    assets: Assets = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    scale: Scale = 0,
    helpers: Helpers = (),
) -> Turn[Scene]:
    """Attack another character. Both sheets give their concept, weapons, armour and conditions.
    Put surprise, numbers, distance and cover in the situation."""
    mine = fighting_dice(who, assets, attacking=True) + aura + help_bonus(helpers) + modifier
    theirs = fighting_dice(scene[target], (target_asset,) if target_asset else (), attacking=False)
    pending = LastRoll(
        who=who.name, purpose=Purpose.ATTACK, modifier=mine - theirs, scale=scale, target=target
    )
    return throwing(scene, who, aura + _extra_assets(assets), pending)


def _dice_on_table(scene: Scene) -> dict[int, str]:
    thrown = scene.last_roll.thrown if scene.last_roll else ()
    return {place: f"{'⚀⚁⚂⚃⚄⚅'[face - 1]} {face}" for place, face in enumerate(thrown, 1)}


@rule(title="Pay for a reroll", rulings=[NO_CREDIT])
def pay_reroll(
    scene: Scene,
    dice: Annotated[tuple[int, ...], Among(_dice_on_table), Label("Dice to throw again")] = (),
) -> Turn[Scene]:
    """Spend a point of Aura to throw some of the last roll's dice again, chosen by their place."""
    last = scene.require_last_roll()
    places = sorted(set(dice))
    if last.points_spent:
        raise RpgkitError("This roll's combat points are already spent. Undo that first.")
    if last.written:
        raise RpgkitError("This roll's spell is already written down. Undo that first.")
    paid = scene.having(paying(scene[last.who], 1))
    if not places:
        raise RpgkitError("Choose at least one die to throw again.")

    def apply(roll: Roll[Any]) -> Scene:
        fresh = dict(zip(places, roll.faces, strict=True))
        thrown = [fresh.get(place, face) for place, face in enumerate(last.thrown, 1)]
        return paid.settled(last.changed(thrown=thrown))

    again = tuple(last.thrown[place - 1] for place in places)
    return Turn(
        reroll(last.thrown, again, last.modifier, last.scale),
        apply,
        translate("{name} spends 1 Aura.", name=last.who),
        lambda: reroll_advice(last.thrown, last.modifier, last.scale),
        _READINGS.get(last.purpose),
    )


@rule
def start_race(scene: Scene, goal: Goal = 3) -> Scene:
    """Set the number of points that wins a debate, a chase or a siege."""
    return scene.changed(race=Race(goal=goal), last_roll=None)


@rule(rulings=[RACE])
def race_round(
    scene: Scene, who: Character, modifier: Modifier = 0, aura: AuraDice = 0
) -> Turn[Scene]:
    """Roll one round of the race for the players' side, and score it."""
    if not scene.race:
        raise RpgkitError("There is no race yet. Start one first.")
    require_running(scene.race.score, scene.race.goal)
    pending = LastRoll(
        who=who.name, purpose=Purpose.RACE, modifier=modifier + aura, race_before=scene.race
    )
    return throwing(scene, who, aura, pending)


def fighters(scene: Scene) -> Report:
    ranked = sorted(scene.characters, key=lambda who: -initiative(who.concept_value))
    rows = [
        (c.name, c.aura, initiative(c.concept_value), fighting_dice(c, (), attacking=True))
        for c in ranked
    ]
    columns = translate("Name"), translate("Aura"), translate("Initiative"), translate("Fight dice")
    return Report("", columns, rows, translate("Before any asset or situation."))
