"""The moves of holding and strangling."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll
from rpgkit.rules import (
    Guide,
    Label,
    Reminder,
    Ruling,
    Turn,
    Unless,
    event,
    phrase,
    quietly,
    reason,
    rule,
    told_of,
    translate,
)
from rpgkit.systems.galactique.character import Character, metres_between, released, wielded
from rpgkit.systems.galactique.combat.blows import (
    USUAL_ANSWER,
    Concentrates,
    TheirAnswer,
    can_answer,
)
from rpgkit.systems.galactique.combat.close import Blow, Dice, break_free, hitting, hold
from rpgkit.systems.galactique.combat.efforts import declaring, fighting
from rpgkit.systems.galactique.combat.harming import Landed, Stroke, harmed, past_armour
from rpgkit.systems.galactique.combat.order import (
    attacking,
    attacking_first,
    coming_to_blows,
    joining,
    taking_turn,
)
from rpgkit.systems.galactique.combat.stances import Effort, Stance, trade
from rpgkit.systems.galactique.house_tables import DAMAGE
from rpgkit.systems.galactique.owners import GAME_MASTERS, THEIRS_SEALED, Bonus
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Precision, Result, dice_for, throwing
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Height, Skill, WeaponClass
from rpgkit.systems.galactique.thresholds import (
    MODIFIER,
    rated,
)
from rpgkit.systems.galactique.turns import (
    LIMBS,
    Captive,
    Handy,
    Near,
    beyond_arms_length,
    held,
    not_held,
    stunned,
    unready,
)
from rpgkit.systems.galactique.wounds import harm_of

GRIP = Ruling(
    "Whoever is held answers no blow. A holder who is stunned or felled lets go, and no single "
    "squeeze stuns."
)
HELD_HOLDER = Ruling(
    "A holder who is grabbed in turn keeps their hold, since they have missed no attack. They can "
    "neither squeeze nor strike until they break free."
)
ANSWERED = Ruling(
    "A hold is tried with the initiative, unless the target takes a stance. Then it is an attack "
    "in an exchange, and is on if it lands. Nobody holds two people."
)


class Grappled(NamedTuple):
    success: bool
    taken: int = 0
    missed: bool = False
    they_missed: bool = False
    house_table: bool = False


class Grabbed(NamedTuple):
    """A try at a hold, as the journal tells it."""

    success: bool
    taken: int = 0
    house_table: bool = False


def _wrestling(scene: Scene, who: Character, modifier: int) -> tuple[int, int]:
    return rated(scene, who, "strength", Skill.UNARMED_COMBAT, (MODIFIER, modifier))


def _is_off_guard(scene: Scene, target: str, surprised: bool, concentrates: bool) -> bool:
    return surprised or (concentrates and scene.is_concentrating(target))


def _fights_it(
    scene: Scene, target: str, surprised: bool, concentrates: bool, who: Character | None = None
) -> bool:
    if _is_off_guard(scene, target, surprised, concentrates):
        return False
    if not who:
        return not unready(scene[target])
    with quietly():
        scene = coming_to_blows(scene, who.name, target)
    return can_answer(scene, scene[target], who)


IF_THEY_FIGHT = Guide(label=_fights_it)


@rule(
    title="Take hold",
    account="{who} tries to take hold of {target}",
    headline="success",
    rulings=[GRIP, HELD_HOLDER, ANSWERED, INEXPERIENCE, LIMBS],
    upfront=["height", "their_stance", "surprised"],
)
def grab(
    scene: Scene,
    who: Handy,
    target: Annotated[Near, Unless(beyond_arms_length), Unless(held)],
    height: Height = Height.MIDDLE,
    their_stance: Annotated[
        Stance | None,
        Label("Their stance, if any", own="Your stance"),
        THEIRS_SEALED,
        IF_THEY_FIGHT,
    ] = None,
    answer: Annotated[TheirAnswer, IF_THEY_FIGHT] = USUAL_ANSWER,
    modifier: Annotated[Bonus, Label("Modifier")] = 0,
    surprised: Annotated[bool, Label("They are surprised"), GAME_MASTERS] = False,
    concentrates: Concentrates = False,
) -> Turn[Scene]:
    """A precise bare-handed attack. The holder keeps the initiative until they miss a blow."""
    their_stance = None if _is_off_guard(scene, target, surprised, concentrates) else their_stance
    if their_stance:
        scene = coming_to_blows(scene, who.name, target).in_position()
    else:
        scene = attacking_first(scene, who.name).in_position()
    foe, role = scene[target], translate("Opponent")
    able, their_aim = can_answer(scene, foe, who), (answer.their_height, answer.their_precision)
    score, level = _wrestling(scene, who, modifier)
    tried: Chance[Grappled]
    if their_stance and able:
        scene, metres = joining(scene, target), metres_between(who, foe)
        more = answer.their_modifier, answer.their_at_most
        dice = throwing(height, Precision.PRECISE, name=who.name)
        mine = Effort(Stance.ATTACK, dice, score + level, harm_of(WeaponClass.A), who.name)
        efforts = fighting(scene, foe, dice_for(*their_aim), metres, *more)
        declare = declaring(scene, foe, their_aim, answer.their_modifier, metres)
        theirs = declare(efforts[their_stance.rank])
        reason("A hold that lands does no damage.", of=(), rests_on=ANSWERED)
        tried = trade(mine, theirs, role=role).map(lambda got: Grappled(got.dealt > 0, *got[1:]))
    else:
        test = hold(score, level, height)
        tried = test.map(lambda got: Grappled(got.success, missed=not got.success))

    def apply(roll: Roll[Grappled]) -> Scene:
        got, after = roll.outcome, scene
        if got.success:
            event("{name} takes hold of {other}.", name=who, other=target)
            if any(other.held_by == target for other in scene.characters):
                reason("{name} keeps their own hold.", name=target, of=(), rests_on=HELD_HOLDER)
            after = scene.without_holds_of(who.name).having(scene[target].changed(held_by=who.name))
        return harmed(
            after,
            Stroke(target, 0, missed_by=who.name if got.missed else ""),
            Stroke(
                who.name, got.taken, *their_aim, target if got.they_missed else "", wielded(foe, 0)
            ),
        )

    text = translate("Unless surprised, {name} answers with a stance.", name=target)
    offer = grab.invite(who=who.name, target=target, height=height, their_stance=Stance.ATTACK)
    return Turn(
        tried,
        apply,
        tell=lambda got: Grabbed(got.success, got.taken, got.house_table),
        reminders=[Reminder(text, offer)] if able and not (their_stance or surprised) else [],
        throwers={role: target},
    )


@rule(
    account="{who} strangles {target}",
    headline="hit",
    rulings=[DAMAGE.stand_in, GRIP, INEXPERIENCE],
)
def strangle(
    scene: Scene, who: Handy, target: Captive, dice: Dice = 2, modifier: Bonus = 0
) -> Turn[Scene]:
    """Squeeze someone who is held. The damage becomes real only if it takes all their resistance,
    and each sequence costs them a point of evasion. A miss ends the hold."""
    scene = attacking(scene, who.name)
    victim: Character = scene[target]

    def apply(roll: Roll[Landed]) -> Scene:
        if not roll.outcome.hit:
            return harmed(scene, Stroke(target, 0, missed_by=who.name))
        points = past_armour(victim, roll.outcome.damage, victim.natural_armour)
        squeezes = (phrase("{n} before"), victim.choked), ("", points)
        choked = reason("The strangling comes to {total}", *squeezes, of=(who, victim))
        if victim.damage + choked >= victim.resistance:
            return harmed(scene, Stroke(target, points))
        reason("It is real only once it takes all the resistance that is left.", of=())
        event("{name} chokes.", name=victim)
        squeezed = victim.changed(choked=choked, strangled_for=victim.strangled_for + 1)
        return harmed(scene.having(squeezed), Stroke(target, 0))

    squeeze = hitting(dice, sum(_wrestling(scene, who, modifier)), harm_of(WeaponClass.A))
    return Turn(squeeze.map(Landed._make), apply, tell=Blow._make)


@rule(account="{who} struggles", headline="success")
def struggle(
    scene: Scene, who: Annotated[Character, Unless(not_held), Unless(stunned)]
) -> Turn[Scene]:
    """Try to get out of a hold, on the sheet's evasion and the difference in Strength."""
    scene = taking_turn(scene, who.name)
    strengths = scene.score(who, "strength"), scene.score(scene[who.held_by], "strength")
    reason("Breaking free is an evasion, with the difference in Strength added.", of=())
    with told_of((who, who.held_by)):
        test = break_free(who.physical_evasion, *strengths, who.strangled_for)

    def apply(roll: Roll[Result]) -> Scene:
        if roll.outcome.success:
            return scene.having(released(scene[who.name]))
        event("{name} is still held.", name=who)
        return scene

    return Turn(test, apply)


@rule(title="Let go", account="{who} lets go of {target}")
def let_go(scene: Scene, who: Character, target: Captive) -> Scene:
    """End a hold. What the strangling did fades."""
    return scene.having(released(scene[target]))
