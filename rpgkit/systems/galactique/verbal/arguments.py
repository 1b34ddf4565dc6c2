"""Verbal duels: influence, its wearing off, and crowds."""

from fractions import Fraction
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules import Between, Label, Ruling, Term, rule
from rpgkit.systems.galactique.combat.close import Exchange, Standoff, Threshold
from rpgkit.systems.galactique.combat.stances import BETTER, LONE_SUCCESS, Approach, Effort, trade
from rpgkit.systems.galactique.combat.wounds import Resistance, Unit, Vigour, harm_of, suffer
from rpgkit.systems.galactique.gear import Points
from rpgkit.systems.galactique.house_tables import DAMAGE
from rpgkit.systems.galactique.resolution import Precision, dice_for
from rpgkit.systems.galactique.terms import Attitude, Sway, WeaponClass

Eloquent = Annotated[bool, Label("The player really was convincing")]
Relation = Annotated[Attitude, Label("Relation")]

RELATION = Ruling(
    "Both speakers roll, although one passage has only the players act. They take their dice from "
    "the same relation, and eloquence leaves one die at least."
)
FULL_MIND = Ruling("A third and a half are those of the full mental resistance.")
ARGUMENT_RULINGS = [DAMAGE.stand_in, RELATION, BETTER, LONE_SUCCESS]


class Audience(Term):
    EACH = "each", "Chacun, un par un", "Each in turn"
    LEADER = "leader", "Le meneur", "The one with most Will"
    AVERAGE = "average", "La moyenne de la foule", "The crowd's average"


class Influence(NamedTuple):
    sway: Sway
    influence_lost: int


class Reflection(NamedTuple):
    time: Fraction
    unit: Unit


class Crowd(NamedTuple):
    audience: Audience
    sway: Sway


def speech(approach: Approach, threshold: int, dice: int) -> Effort:
    return Effort(approach, dice, threshold, harm_of(WeaponClass.A))


@rule(chart="net", rulings=ARGUMENT_RULINGS, upfront=["approach", "their_approach", "precision"])
def argument(
    threshold: Threshold = 10,
    approach: Approach = Approach.LOGIC,
    precision: Precision = Precision.NORMAL,
    their_threshold: Threshold = 9,
    their_approach: Approach = Approach.FAITH,
    their_precision: Precision = Precision.NORMAL,
    relation: Relation = Attitude.NEUTRAL,
    eloquent: Eloquent = False,
    standoff: Standoff = False,
) -> Chance[Exchange]:
    """Each secretly picks seduction (Charm), faith (Will) or logic (Intelligence). If both
    succeed, two seductions both land; logic against seduction, the better; logic against faith,
    the difference; and else nothing. Influence is read as damage of class A."""
    mine = speech(approach, threshold, dice_for(relation, precision, -eloquent))
    theirs = speech(their_approach, their_threshold, dice_for(relation, their_precision))
    return trade(mine, theirs, standoff).map(lambda got: Exchange(got.dealt, got.taken))


@rule(title="Effect of an argument", rulings=[FULL_MIND], example={"points": 8, "resistance": 24})
def influence(
    points: Points,
    resistance: Annotated[Resistance, Label("Mental resistance")],
    influence_lost: Points = 0,
) -> Influence:
    """An argument of a third of mental resistance shakes, so that the next goes unanswered. One
    of half convinces. With no resistance left, the listener obeys blindly."""
    wound = suffer(points, resistance, influence_lost, 0)
    return Influence(list(Sway)[min(wound.condition.rank, Sway.SUBJUGATED.rank)], wound.damage)


@rule(rulings=[Ruling("Influence that never shook anyone also wears off in hours.")])
def emancipation(influence_lost: Points, will: Vigour, sway: Sway = Sway.CONVINCED) -> Reflection:
    """Away from the speaker, influence wears off at Will points an hour if shaken, a day if
    convinced, and a week if subjugated."""
    return Reflection(Fraction(influence_lost, will), list(Unit)[max(sway.rank - 1, 0)])


@rule
def crowd(people: Annotated[int, Between(1, 1_000_000, usual=(1, 20))] = 7) -> Crowd:
    """Under five people, shake each one. From five to ten, convince the leader. Past ten,
    subjugate the crowd as if it were one average person."""
    step = (people >= 5) + (people > 10)
    return Crowd(list(Audience)[step], list(Sway)[step + 1])
