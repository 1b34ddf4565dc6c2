"""What arguments do to a mind, and how that wears off."""

from fractions import Fraction
from typing import Annotated, NamedTuple

from rpgkit.rules import Label, Ruling, rule
from rpgkit.systems.galactique.gear import Points
from rpgkit.systems.galactique.terms import Sway
from rpgkit.systems.galactique.wounds import Resistance, Unit, Vigour

FULL_MIND = Ruling("A third and a half are those of the full mental resistance.")


class Influence(NamedTuple):
    sway: Sway
    influence_lost: int


class Reflection(NamedTuple):
    time: Fraction
    unit: Unit


@rule(title="Effect of an argument", rulings=[FULL_MIND], example={"points": 8, "resistance": 24})
def influence(
    points: Points,
    resistance: Annotated[Resistance, Label("Mental resistance")],
    influence_lost: Points = 0,
) -> Influence:
    """An argument of a third of mental resistance shakes, so that the next goes unanswered. One
    of half convinces. With no resistance left, the listener obeys blindly."""
    if (lost := influence_lost + points) >= resistance:
        return Influence(Sway.SUBJUGATED, resistance)
    if 2 * points >= resistance:
        return Influence(Sway.CONVINCED, lost)
    return Influence(Sway.SHAKEN if 3 * points >= resistance else Sway.FREE, lost)


@rule(rulings=[Ruling("Influence that never shook anyone also wears off in hours.")])
def emancipation(influence_lost: Points, will: Vigour, sway: Sway = Sway.CONVINCED) -> Reflection:
    """Away from the speaker, influence wears off at Will points an hour if shaken, a day if
    convinced, and a week if subjugated."""
    return Reflection(Fraction(influence_lost, will), list(Unit)[max(sway.rank - 1, 0)])
