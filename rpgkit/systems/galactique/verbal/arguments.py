"""Verbal duels: one exchange, and crowds."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules import Between, Label, Ruling, Term, rule
from rpgkit.systems.galactique.combat.close import Exchange, Standoff, Threshold
from rpgkit.systems.galactique.combat.stances import BETTER, LONE_SUCCESS, Approach, Effort, trade
from rpgkit.systems.galactique.house_tables import DAMAGE
from rpgkit.systems.galactique.resolution import Precision, dice_for
from rpgkit.systems.galactique.terms import Attitude, Sway, WeaponClass
from rpgkit.systems.galactique.wounds import harm_of

Eloquent = Annotated[bool, Label("The player really was convincing")]
Relation = Annotated[Attitude, Label("Relation")]

RELATION = Ruling(
    "Both speakers roll, although one passage has only the players act. They take their dice from "
    "the same relation, and eloquence leaves one die at least."
)
ARGUMENT_RULINGS = [DAMAGE.stand_in, RELATION, BETTER, LONE_SUCCESS]


class Hearers(Term):
    EACH = "each", "Chacun, un par un", "Each in turn"
    LEADER = "leader", "Le meneur", "The one with most Will"
    AVERAGE = "average", "La moyenne de la foule", "The crowd's average"


class Crowd(NamedTuple):
    audience: Hearers
    sway: Sway


def speech(approach: Approach, threshold: int, dice: int) -> Effort:
    return Effort(approach, dice, threshold, harm_of(WeaponClass.A))


@rule(
    chart="net",
    rulings=ARGUMENT_RULINGS,
    upfront=["approach", "their_approach", "precision"],
    summary_of=["argue"],
)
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


@rule
def crowd(people: Annotated[int, Between(1, 1_000_000, usual=(1, 20))] = 7) -> Crowd:
    """Under five people, shake each one. From five to ten, convince the leader. Past ten,
    subjugate the crowd as if it were one average person."""
    step = (people >= 5) + (people > 10)
    return Crowd(list(Hearers)[step], list(Sway)[step + 1])
