"""What follows from a roll: a reroll, a consequence, and combat points."""

from collections.abc import Sequence
from typing import Annotated, Any

from rpgkit.chance import Roll
from rpgkit.rules import (
    Among,
    ChosenBy,
    Default,
    EvenIfOut,
    Label,
    Reminder,
    RpgkitError,
    Rule,
    Ruling,
    Term,
    Turn,
    Unless,
    named,
    reason,
    rule,
    spend,
    translate,
)
from rpgkit.systems.fucube.actions import landing
from rpgkit.systems.fucube.advice import defence_advice, reroll_advice
from rpgkit.systems.fucube.aura import losing_aura, shifted
from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.combat import attack, group_fight, ranged_attack
from rpgkit.systems.fucube.effort import NO_CREDIT, THE_GAME_MASTERS, paying
from rpgkit.systems.fucube.resolution import KEPT_DICE, hazard, reroll
from rpgkit.systems.fucube.scene import LastRoll, Purpose, Scene
from rpgkit.systems.fucube.spells import casting
from rpgkit.systems.fucube.stakes import for_the_journal

WHOSE = Label("Whose roll")

EITHER_SIDE = Ruling(
    "One roll settles an attack for both sides, so anyone who fights in it may pay for a reroll."
)
UNTIL_THEY_MOVE_ON = Ruling(
    "A roll can be rerolled until its roller does something else, or has a part in another roll. "
    "While its combat points are unspent, only another roll ends that. "
    "They wait until the roller throws again."
)


class Loss(Term):
    AURA = "aura", "Perdre 1 PA", "Lose 1 Aura"
    CONDITION = "condition", "Subir une Condition", "Suffer a condition"
    RELIEF = "relief", "Réduire une Condition du vainqueur", "Ease a winner's condition"


def why_no_reroll(scene: Scene, follow_up: LastRoll) -> str:
    roll = follow_up
    if len(roll.thrown) < KEPT_DICE:
        return roll.none_open()
    if not roll.has_dice:
        return translate(
            "This roll would not throw the same dice now. It is too late for a reroll."
        )
    if roll.points_spent and roll.purpose in (Purpose.ATTACK, Purpose.SPELL):
        return translate("This roll's combat points are already spent. Undo that first.")
    if roll.points_spent:
        return translate("This roll's consequence is already taken. Undo that first.")
    if roll.closed or (roll.defenders and all(scene.why_out(scene[n]) for n in roll.defenders)):
        return translate("Other dice have been thrown since. It is too late for a reroll.")
    if scene.race_after(roll) != scene.race:
        return translate("The race has changed since. It is too late for a reroll.")
    if roll.written:
        return translate("This roll's spell is already written down. Undo that first.")
    return ""


def _dice_of(roll: LastRoll) -> dict[int, str]:
    return {place: f"{'⚀⚁⚂⚃⚄⚅'[face - 1]} {face}" for place, face in enumerate(roll.thrown, 1)}


def _a_bystander(roll: LastRoll, person: Character) -> str:
    if person.name in roll.people:
        return ""
    return translate("{name} has no part in this roll.", name=person.name)


def _latest(scene: Scene) -> str | None:
    """If it is too late for the latest roll, an earlier one is never rerolled in its place."""
    return scene.rolls[-1].who if scene.rolls else None


@rule(
    title="Pay for a reroll",
    account="{paid_by} pays to reroll dice no. {dice}",
    rulings=[NO_CREDIT, EITHER_SIDE, UNTIL_THEY_MOVE_ON],
    actor="paid_by",
)
def pay_reroll(
    scene: Scene,
    roll: Annotated[LastRoll, Unless(why_no_reroll), Default(_latest), WHOSE],
    dice: Annotated[tuple[int, ...], Among(_dice_of), Label("Dice to throw again")] = (),
    paid_by: Annotated[str, Unless(_a_bystander), Default(lambda roll: roll.who)] = "",
) -> Turn[Scene]:
    """Spend a point of Aura to throw some of the last roll's dice again, chosen by their place."""
    places = sorted(set(dice))
    paid = scene.having(paying(scene[paid_by], 1))
    if not places:
        raise RpgkitError("Choose at least one die to throw again.")

    def apply(again: Roll[Any]) -> Scene:
        fresh = dict(zip(places, again.faces, strict=True))
        faces = [fresh.get(place, face) for place, face in enumerate(roll.thrown, 1)]
        return landing(paid, roll.changed(thrown=faces).giving(roll.read(again.outcome)))

    picked = tuple(roll.thrown[place - 1] for place in places)
    advice = defence_advice if paid_by in roll.defenders else reroll_advice
    return Turn(
        reroll(roll.thrown, picked, roll.modifier, roll.scale),
        apply,
        advice=lambda: advice(roll.thrown, roll.modifier, roll.scale),
        tell=lambda result: for_the_journal(roll, roll.read(result)),
        throwers={"": roll.who},
        reminders=_house_readings(roll),
    )


_CHECKS: dict[Purpose, tuple[Rule[..., Any], ...]] = {
    Purpose.ATTACK: (attack, ranged_attack, group_fight),
    Purpose.SPELL: (casting,),
    Purpose.HAZARD: (hazard,),
}


def _house_readings(roll: LastRoll) -> list[Reminder]:
    """A roll keeps only its net modifier, which is too little to ask these checks again."""
    checks = (check for check in _CHECKS.get(roll.purpose, ()) if check.current() is not check)
    return [
        Reminder(
            translate(
                "A reroll is read as a plain action roll. Apply your rule for “{title}” by hand.",
                title=check.title,
            )
        )
        for check in checks
    ]


def _no_consequence(follow_up: LastRoll) -> str:
    if follow_up.is_whole and follow_up.has_consequence:
        return ""
    return translate("The last roll has no consequence left to take.")


@rule(title="Take the consequence", account="The roll has its price", actor="")
def take_consequence(
    scene: Scene,
    roll: Annotated[LastRoll, Unless(_no_consequence), Default(_latest), EvenIfOut(), WHOSE],
    condition: str = "",
) -> Scene:
    """A no that truly matters costs the roller a point of Aura, or the condition that you name.
    A “Yes, but” can cost only a condition."""
    loss = Loss.CONDITION if condition or roll.result.yes else Loss.AURA
    after = scene.having(_after(scene[roll.who], loss, condition))
    return after.noting(roll.changed(points_spent=1))


def _after(who: Character, loss: Loss, condition: str) -> Character:
    if loss is Loss.AURA:
        return losing_aura(who)
    if loss is Loss.CONDITION:
        return who.changed(conditions=shifted(who, "conditions", condition, 1))
    eased = named(who.conditions, condition).name
    return who.changed(conditions=shifted(who, "conditions", eased, -1))


def _no_points(follow_up: LastRoll) -> str:
    if not follow_up.is_whole:
        return follow_up.none_open()
    return "" if follow_up.points_left > 0 else translate("The last roll has no combat point left.")


def _has_lost(roll: LastRoll, name: str) -> bool:
    """A spell whose victims are not named may have struck anyone but its mage."""
    return name in roll.losers if roll.losers else roll.resisted and name != roll.who


def _untouched(roll: LastRoll, person: Character) -> str:
    if _has_lost(roll, person.name) or (person.name in roll.winners and person.conditions):
        return ""
    return translate("{name} did not lose this roll.", name=person.name)


def _only_loser(scene: Scene, roll: LastRoll) -> str | None:
    losers = scene.standing_losers(roll)
    return losers[0] if len(losers) == 1 else None


def _speaking_for(side: Sequence[str], *by_choice: str) -> str:
    return next((name for name in by_choice if name in side), None) or min(side)


def _choosing_side(roll: LastRoll) -> tuple[str, ...]:
    return (roll.losers if roll.loser_chooses else roll.winners) or (roll.who,)


def _has_no_say(roll: LastRoll, person: Character) -> str:
    if person.name in _choosing_side(roll):
        return ""
    return translate("{name} does not choose what this point does.", name=person.name)


def _usual_loss(condition: str) -> Loss:
    return Loss.CONDITION if condition else Loss.AURA


Owing = Annotated[LastRoll, Unless(_no_points), EvenIfOut(), WHOSE]
Chooser = Annotated[
    str,
    Unless(_has_no_say),
    EvenIfOut(),
    Default(lambda roll, who: _speaking_for(_choosing_side(roll), who.name, roll.who)),
    Label("Who chooses"),
    THE_GAME_MASTERS,
]


@rule(
    title="Spend a combat point",
    account="A combat point is spent on {who}",
    upfront=["condition", "loss"],
    rulings=[
        UNTIL_THEY_MOVE_ON,
        Ruling("A spell with no unwilling victim wins no combat point."),
        Ruling("A mage chooses what the points of their own failed spell take."),
    ],
)
def spend_combat_point(
    scene: Scene,
    roll: Owing,
    # The move is the loser's, so that no seat spends a point before they can pay for a reroll.
    who: Annotated[Character, Unless(_untouched), Default(_only_loser)],
    chooser: Chooser = "",
    condition: Annotated[str, ChosenBy("chooser")] = "",
    loss: Annotated[Loss, Default(_usual_loss), ChosenBy("chooser")] = Loss.AURA,
) -> Scene:
    """One combat point takes a point of Aura from a loser, gives them a condition or worsens one,
    or eases a condition of a winner."""
    if loss is Loss.RELIEF:
        if not roll.winners:
            raise RpgkitError("Nobody won this roll, so it eases no condition.")
        who = scene[_speaking_for(roll.winners, who.name, chooser, roll.who)]
    elif not _has_lost(roll, who.name):
        raise RpgkitError("{name} did not lose this roll.", name=who.name)
    reason("{name} chooses what this point does.", name=chooser, of=())
    if loss is Loss.AURA:
        spend(1, "{n} of {name}'s Aura", name=who)
    elif loss is Loss.CONDITION:
        spend(1, "{n} point, to give {name} “{what}”", name=who, what=condition)
    else:
        spend(1, "{n} point, to ease {name}'s “{what}”", name=who, what=condition)
    after = scene.having(_after(who, loss, condition))
    reason("That leaves {n:combat point|combat points} to spend.", n=roll.points_left - 1, of=())
    return after.noting(roll.unchecked({"points_spent": roll.points_spent + 1}))


@rule(title="Forgo the combat points", account="The combat points are given up", actor="")
def forgo_points(scene: Scene, roll: Owing) -> Scene:
    """Give up a roll's combat points for something else: a better spell, or a turn of the story."""
    return scene.noting(roll.changed(points_spent=roll.points_spent + roll.points_left))
