"""How much it takes to defeat someone."""

from rpgkit.rules import Ruling, rule
from rpgkit.systems.dune.character import Stature
from rpgkit.systems.dune.resolution import Rating

REQUIREMENT = Ruling(
    "Defeating a foe takes points equal to the skill that they defend with. "
    "Twice the skill is for extended tasks outside a conflict."
)
FULL_TRACK = Ruling("Surviving a defeat does not erase the points.")


@rule(title="Points to defeat a foe", rulings=[REQUIREMENT])
def defeat_requirement(skill: Rating, stature: Stature = Stature.MAJOR) -> int:
    """Any hit defeats a minor foe. Others take as many points as their skill."""
    return 1 if stature is Stature.MINOR else skill
