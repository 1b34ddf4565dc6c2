"""The moves of close combat."""

from dataclasses import replace
from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import Between, Label, Reminder, Ruling, Turn, rule, translate
from rpgkit.systems.galactique.character import Character, in_hand, metres_between
from rpgkit.systems.galactique.combat.bouts import (
    Bout,
    Fighter,
    MyPolicy,
    Policy,
    TheirPolicy,
    bout,
)
from rpgkit.systems.galactique.combat.close import AtMost, Standoff, hitting
from rpgkit.systems.galactique.combat.efforts import FIGHT_RULINGS, MIX, fighting
from rpgkit.systems.galactique.combat.firing import HANDGUNS, SHORTEST_THROW, is_ranged
from rpgkit.systems.galactique.combat.harming import (
    HURT_RULINGS,
    Landed,
    after_blows,
    hurt,
    landing,
    released,
)
from rpgkit.systems.galactique.combat.stances import Stance
from rpgkit.systems.galactique.house_tables import ARMOUR
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Modifier, Precision, dice_for
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Condition, Height, Weapon
from rpgkit.systems.galactique.turns import LIMBS, Awake, Near, Ready, unready

PASSING = Condition.STUNNED, Condition.KNOCKED_OUT


def is_overrun(who: Character, by: Character) -> bool:
    """Whether they have just missed against someone else, and so cannot answer this foe."""
    return who.missed_against not in ("", by.name)


def _out_of_measure(who: Character, foe: Character) -> list[Reminder]:
    """Fighters shift about within a sequence, so the 2 metres are the game master's to judge."""
    weapon, close = in_hand(who), metres_between(who, foe) < SHORTEST_THROW
    if close and is_ranged(weapon) and weapon not in HANDGUNS:
        text = translate("{name}'s weapon needs 2 metres. Is there room to use it?", name=who.name)
    elif not close and weapon in (Weapon.FISTS, Weapon.FEET):
        text = translate("{name} must get within 2 metres to fight bare-handed.", name=who.name)
    else:
        return []
    return [Reminder(text)]


def _noting_miss(who: Character, foe: Character, missed: bool) -> Character:
    against = foe.name if missed else ""
    return who if who.missed_against == against else who.changed(missed_against=against)


@rule(
    title="Exchange blows",
    account="{who} trades blows with {target}",
    headline="hit",
    rulings=[MIX, *FIGHT_RULINGS, INEXPERIENCE, LIMBS],
    upfront=["stance", "height", "precision"],
)
def fight(
    scene: Scene,
    who: Awake,
    target: Near,
    stance: Stance = Stance.ATTACK,
    height: Height = Height.MIDDLE,
    precision: Precision = Precision.VAGUE,
    their_stance: Annotated[Stance | None, Label("Their stance, or else a secret one")] = None,
    their_height: Height = Height.MIDDLE,
    their_precision: Precision = Precision.VAGUE,
    standoff: Standoff = False,
    modifier: Modifier = 0,
    their_modifier: Modifier = 0,
    at_most: AtMost = None,
    policy: MyPolicy = None,
    their_policy: TheirPolicy = Policy.EQUILIBRIUM,
) -> Turn[Scene]:
    """One sequence of close combat. Leave the other stance blank, and a d100 picks it from the
    equilibrium mix. The attacker's dice come next, then the target's."""
    foe: Character = scene[target]
    mine = fighting(scene, who, dice_for(height, precision), modifier, at_most)
    theirs = fighting(scene, foe, dice_for(their_height, their_precision), their_modifier)
    sides = (
        Fighter(mine, policy or stance, not unready(who)),
        Fighter(theirs, their_stance or their_policy, not unready(foe)),
    )
    ARMOUR.current()  # Armour decides what gets through, so the result rests on its table too.

    def apply(got: Bout) -> Scene:
        me = _noting_miss(hurt(who, got.taken, their_height, their_precision), foe, got.missed)
        them = _noting_miss(hurt(foe, got.dealt, height, precision), who, got.they_missed)
        lost_hold = foe.held_by == who.name and not got.dealt
        return after_blows(scene.in_position(), me, released(them) if lost_hold else them)

    reminders = _out_of_measure(who, foe) + _out_of_measure(foe, who)
    if is_overrun(foe, who) and not unready(who):
        text = translate(
            "{name} has just missed. In the same sequence, other foes strike unanswered.",
            name=target,
        )
        aim = {"stance": stance, "height": height, "precision": precision}
        reminders.append(Reminder(text, strike.invite(who=who.name, target=target, **aim)))
    return bout((who, foe), sides, standoff, apply, reminders)


@rule(
    title="Strike unanswered",
    account="{who} strikes at {target}, unanswered",
    headline="hit",
    rulings=HURT_RULINGS,
    upfront=["stance", "height", "precision"],
)
def strike(
    scene: Scene,
    who: Ready,
    target: Near,
    stance: Stance = Stance.ATTACK,
    height: Height = Height.MIDDLE,
    precision: Precision = Precision.NORMAL,
    at_most: AtMost = None,
    modifier: Modifier = 0,
) -> Turn[Scene]:
    """A blow with the initiative, from an ambush or a hold, or at a foe who is outnumbered."""
    effort = fighting(scene, who, dice_for(height, precision), modifier, at_most)[stance.rank]
    blow = hitting(effort.dice, effort.threshold, effort.harm)
    turn = landing(scene, target, blow, height, precision)

    def apply(roll: Roll[Landed]) -> Scene:
        after = turn.apply(roll).in_position()
        lost_hold = after[target].held_by == who.name and not roll.outcome.hit
        return after.having(released(after[target])) if lost_hold else after

    return replace(turn, apply=apply, reminders=_out_of_measure(who, scene[target]))


@rule(
    title="Let sequences pass",
    rulings=[Ruling("A stun wears off after one sequence, even if no blow comes.")],
)
def pass_sequences(
    scene: Scene, count: Annotated[int, Between(1, 1000, usual=(1, 6))] = 1
) -> Scene:
    """A sequence is six seconds. Those who are knocked out come round when their count runs out."""

    def later(who: Character) -> Character:
        who = who.changed(missed_against="")
        if who.condition not in PASSING:
            return who
        if who.sequences_out > count:
            return who.changed(sequences_out=who.sequences_out - count)
        return who.changed(sequences_out=0, condition=Condition.FIT)

    return scene.having(*map(later, scene.characters)).changed(explosion=None)
