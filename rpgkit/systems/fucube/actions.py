"""The basic moves: acting, resisting, racing and rerolling."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from rpgkit.chance import Roll, remembered
from rpgkit.rules import (
    Among,
    Between,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    rule,
    signed,
    thrown,
    translate,
)
from rpgkit.systems.fucube.advice import aura_timing, defence_advice, reroll_advice
from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.combat import (
    RACE,
    Goal,
    read_blow,
    require_running,
)
from rpgkit.systems.fucube.resolution import (
    CAPPED,
    EXTRA_ANDS,
    Dice,
    Hazard,
    Modifier,
    Result,
    action,
    dice_for,
    help_bonus,
    net_modifier,
    require_virulence,
    reroll,
)
from rpgkit.systems.fucube.scene import (
    Assets,
    Hindrances,
    LastRoll,
    Purpose,
    Race,
    Scene,
    help_from,
    hindrance_from,
    paying,
)
from rpgkit.systems.fucube.spells import read_casting
from rpgkit.systems.fucube.turns import LAST_STAND, Actor, points_at_stake

AuraDice = Annotated[int, Between(0, 30, usual=(0, 3)), Label("Aura for dice")]
Situation = Annotated[int, Between(-200, 200, usual=(-3, 3)), Label("Situation")]
Helpers = Annotated[tuple[Dice, ...], Label("Each helper's dice")]
Actions = Annotated[int, Between(1, 10, usual=(1, 4))]
Unfamiliar = Annotated[bool, Label("Outside the concept")]

NO_CREDIT = Ruling("Aura can be spent down to 0. Only a loss takes it below.")

_READINGS: dict[Purpose, Callable[[Result], Any]] = {
    Purpose.ATTACK: read_blow,
    Purpose.SPELL: read_casting,
}


def _before_dropping(scene: Scene) -> str:
    """What to ask before new dice replace a roll whose combat points are not all spent."""
    if not (points := points_at_stake(scene)):
        return ""
    return translate(
        "The last roll still has combat points to spend: {points}. Roll, and lose them?",
        points=points,
    )


# A forecast asks for the same few rolls thousands of times.
_action = remembered(action)


def throwing(
    scene: Scene, who: Character, cost: int, pending: LastRoll, reminders: Sequence[Reminder] = ()
) -> Turn[Scene]:
    """Pay, throw, and leave the dice on the table."""
    paid = scene.having(paying(who, cost))
    note = translate(
        "Net modifier {modifier}: {dice} dice. Aura spent: {cost}.",
        modifier=signed(pending.modifier),
        dice=dice_for(pending.modifier),
        cost=cost,
    )

    def apply(roll: Roll[Result]) -> Scene:
        if thrown(roll):
            return paid.settled(pending.changed(thrown=roll.faces))
        answer, _, extra_ands = roll.outcome
        return paid.settled(pending.changed(answer=answer, extra_ands=extra_ands))

    return Turn(
        _action(pending.modifier, pending.scale),
        apply,
        note,
        lambda: aura_timing(pending.modifier, scale=pending.scale),
        _READINGS.get(pending.purpose),
        reminders=reminders,
        confirm=_before_dropping(scene),
    )


def extra_assets(assets: tuple[str, ...]) -> int:
    """The Aura that assets cost: the first is free."""
    return max(len(set(assets)) - 1, 0)


@rule(
    title="Act",
    account="{who} acts",
    rulings=[CAPPED, EXTRA_ANDS, NO_CREDIT, LAST_STAND],
    upfront=["assets", "modifier", "aura"],
)
def attempt(
    scene: Scene,
    who: Actor,
    assets: Assets = (),
    hindrances: Hindrances = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    unfamiliar: Unfamiliar = False,
    physical: Annotated[bool, Label("Armour hinders")] = False,
    actions: Actions = 1,
    helpers: Helpers = (),
) -> Turn[Scene]:
    """Roll for a character. The concept and one asset are free. Each further asset, and each
    extra die, costs a point of Aura."""
    burden = sum(piece.burden for piece in who.armour) if physical else 0
    net = modifier + net_modifier(
        concept=who.concept_value,
        assets=help_from(who, assets),
        advantages=aura + help_bonus(helpers),
        obstacles=hindrance_from(who, hindrances) + burden,
        actions=actions,
        unfamiliar=unfamiliar,
    )
    return throwing(scene, who, aura + extra_assets(assets), LastRoll(who=who.name, modifier=net))


@rule(
    title="Resist a hazard", account="{who} faces a hazard", upfront=["kind", "intensity", "assets"]
)
def resist(
    scene: Scene,
    who: Actor,
    kind: Hazard = Hazard.FALL,
    intensity: Annotated[int, Between(0, 100, usual=(0, 6))] = 1,
    assets: Assets = (),
    hindrances: Hindrances = (),
    modifier: Situation = 0,
    aura: AuraDice = 0,
    unfamiliar: Unfamiliar = False,
) -> Turn[Scene]:
    """A character resists a fall, a poison or the like with their concept and an asset, at a
    penalty die for each point of its intensity."""
    require_virulence(kind, intensity)
    net = modifier + net_modifier(
        concept=who.concept_value,
        assets=help_from(who, assets),
        advantages=aura,
        obstacles=hindrance_from(who, hindrances),
        unfamiliar=unfamiliar,
    )
    net -= intensity
    pending = LastRoll(who=who.name, purpose=Purpose.HAZARD, modifier=net)
    return throwing(scene, who, aura + extra_assets(assets), pending)


def _dice_on_table(scene: Scene) -> dict[int, str]:
    faces = scene.last_roll.thrown if scene.last_roll else ()
    return {place: f"{'⚀⚁⚂⚃⚄⚅'[face - 1]} {face}" for place, face in enumerate(faces, 1)}


def _others_in_the_fight(scene: Scene) -> list[str]:
    last = scene.on_table
    return [*last.defenders, *last.allies] if last else []


EITHER_SIDE = Ruling(
    "One roll settles an attack for both sides, so anyone who fights in it may pay for a reroll."
)


@rule(title="Pay for a reroll", rulings=[NO_CREDIT, EITHER_SIDE], follows=["last_roll"])
def pay_reroll(
    scene: Scene,
    dice: Annotated[tuple[int, ...], Among(_dice_on_table), Label("Dice to throw again")] = (),
    paid_by: Annotated[
        str | None, Among(_others_in_the_fight), Label("Paid by, if not the roller")
    ] = None,
) -> Turn[Scene]:
    """Spend a point of Aura to throw some of the last roll's dice again, chosen by their place."""
    last = scene.require_last_roll()
    places = sorted(set(dice))
    if last.points_spent and last.purpose not in (Purpose.ATTACK, Purpose.SPELL):
        raise RpgkitError("This roll's consequence is already taken. Undo that first.")
    if last.points_spent:
        raise RpgkitError("This roll's combat points are already spent. Undo that first.")
    if last.closed:
        raise RpgkitError("Other dice have been thrown since. It is too late for a reroll.")
    if scene.race_has_moved_on:
        raise RpgkitError("The race has changed since. It is too late for a reroll.")
    if last.written:
        raise RpgkitError("This roll's spell is already written down. Undo that first.")
    payer = paid_by or last.who
    paid = scene.having(paying(scene[payer], 1))
    if not places:
        raise RpgkitError("Choose at least one die to throw again.")

    def apply(roll: Roll[Any]) -> Scene:
        fresh = dict(zip(places, roll.faces, strict=True))
        faces = [fresh.get(place, face) for place, face in enumerate(last.thrown, 1)]
        return paid.settled(last.changed(thrown=faces))

    again = tuple(last.thrown[place - 1] for place in places)
    advice = defence_advice if payer in last.defenders else reroll_advice
    return Turn(
        reroll(last.thrown, again, last.modifier, last.scale),
        apply,
        translate("{name} spends 1 Aura.", name=payer),
        lambda: advice(last.thrown, last.modifier, last.scale),
        _READINGS.get(last.purpose),
        throwers={} if payer in last.defenders else {"": last.who},
    )


@rule
def start_race(scene: Scene, goal: Goal = 3) -> Scene:
    """Set the number of points that wins a debate, a chase or a siege."""
    unspent = scene.last_roll if points_at_stake(scene) else None
    return scene.changed(race=Race(goal=goal), last_roll=unspent)


@rule(account="{who} runs a round of the race", rulings=[RACE])
def race_round(scene: Scene, who: Actor, modifier: Modifier = 0, aura: AuraDice = 0) -> Turn[Scene]:
    """Roll one round of the race for the players' side, and score it."""
    if not scene.race:
        raise RpgkitError("There is no race yet. Start one first.")
    require_running(scene.race.score, scene.race.goal)
    pending = LastRoll(
        who=who.name, purpose=Purpose.RACE, modifier=modifier + aura, race_before=scene.race
    )
    call = translate("No sheet counts by itself here: put each side's edge in the modifier.")
    return throwing(scene, who, aura, pending, [Reminder(call)])
