"""Wounds, coma and death."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, repeat
from rpgkit.rules import (
    Addend,
    Between,
    Erratum,
    Label,
    RpgkitError,
    Ruling,
    StandIn,
    Term,
    phrase,
    reason,
    rule,
    unexplained,
)
from rpgkit.systems.holobar.resolution import (
    CRITICALS,
    CriticalOn01,
    Modifier,
    Modifiers,
    Result,
    Score,
    Skill,
    roll_under,
    skill_roll,
)
from rpgkit.systems.holobar.settings import CRITICAL_ON_01, DEATH_BELOW, LATEST_DEATH

FAINTING = 1

HitPoints = Annotated[int, Between(-1000, 1000, usual=(-10, 18))]
Damage = Annotated[int, Between(0, 500, usual=(1, 15))]

AT_ZERO = Ruling("A character with 0 hit points is unconscious, as with 1.")
DEATH_LINE = Erratum("The example of death disagrees with its rule.", printed="−11", exact="−10")
FULL_HIT_POINTS = StandIn(
    "The source lacks character creation. Full hit points are the average of CON and SIZ, "
    "unless the sheet gives its own."
)
FULL_MAGIC_POINTS = StandIn("The source lacks magic. Full magic points are equal to POW.")
FIRST_AID = StandIn(
    "The source does not say what first aid heals. Here a success stops the loss of a hit point "
    "each round, and the game master gives back what they see fit."
)
EACH_ROUND = Ruling(
    "On the dying, each round's first aid is a new task, since the patient has changed: it pays "
    "no price for a retry, and a fumble does not forbid the next."
)


class Health(Term):
    DEAD = "dead", "Mort"
    COMA = "coma", "Coma"
    UNCONSCIOUS = "unconscious", "Inconscient"
    DOWN = "down", "Au sol"
    WOUNDED = "wounded", "Blessé"
    UNHURT = "unhurt", "Indemne"


@rule(rulings=[FULL_HIT_POINTS, FULL_MAGIC_POINTS])
def starting_hit_points(constitution: Score, size: Score) -> int:
    """Hit points are the average of constitution and size, rounded up."""
    return (constitution + size + 1) // 2


@rule(title="State of health", example={"hit_points": 5}, rulings=[AT_ZERO, DEATH_LINE])
def health(
    hit_points: HitPoints,
    full_hit_points: HitPoints = 12,
    magic_points: HitPoints = 0,
    lowest_characteristic: Score = 10,
    collapsed: bool = False,
) -> Health:
    """A character faints at 1 hit point and is in a coma below 0. They die at −{death_below}, or
    with both hit points and magic points below 0, or with a characteristic at 0."""
    if (
        hit_points <= -DEATH_BELOW.value
        or max(hit_points, magic_points) < 0
        or not lowest_characteristic
    ):
        return Health.DEAD
    if hit_points <= FAINTING:
        return Health.COMA if hit_points < 0 else Health.UNCONSCIOUS
    if collapsed:
        return Health.DOWN
    return Health.WOUNDED if hit_points < full_hit_points else Health.UNHURT


@rule(title="Is it a major wound?")
def major_wound(damage: Damage, full_hit_points: HitPoints = 12) -> bool:
    """A wound is major when it takes half of the full hit points at once."""
    return 2 * damage >= full_hit_points


@rule(headline="success", chart="degree", example={"hit_points": 6})
def shock_roll(hit_points: HitPoints) -> Chance[Result]:
    """After a major wound, roll under five times the hit points that are left, or collapse. The
    same roll gets a character up again, once in each later round."""
    target = 5 * hit_points
    reason(
        "To be on their feet takes {target} or less: 5 × {left:hit point|hit points}.",
        target=target,
        left=hit_points,
        of=(),
    )
    with unexplained():  # A critical or a fumble adds nothing here.
        return roll_under(target, CRITICAL_ON_01.value)


def coma_term(hit_points: int) -> Addend:
    return phrase("{n} for a patient at {left}", left=hit_points), 5 * min(hit_points, 0)


@rule(
    headline="success", chart="degree", example={"hit_points": -3}, rulings=[FIRST_AID, CRITICALS]
)
def first_aid(
    skill: Skill,
    hit_points: Annotated[HitPoints, Label("Patient's hit points")] = 0,
    modifier: Modifiers = 0,
    critical_on_01: CriticalOn01 = True,
) -> Chance[Result]:
    """First aid is 5 % harder for each hit point below 0."""
    return skill_roll(skill, coma_term(hit_points)[1] + modifier, critical_on_01)


class Rescue(NamedTuple):
    saved: bool
    hit_points: int


@rule(
    headline="saved",
    chart="hit_points",
    steps="Rounds",
    rulings=[FIRST_AID, EACH_ROUND, DEATH_LINE],
    summary_of=["first_aid", "give_first_aid"],
)
def rescue(
    skill: Skill,
    hit_points: Annotated[
        int, Between(-LATEST_DEATH, 1000, usual=(-9, -1)), Label("Patient's hit points")
    ] = -3,
    modifier: Modifier = 0,
) -> Chance[Rescue]:
    """In a coma, a hit point goes each round. Try first aid each round, until it works or the
    patient dies."""
    if hit_points >= 0:
        raise RpgkitError("A coma starts below 0 hit points, not at {value}.", value=hit_points)

    def one_round(now: Rescue) -> Chance[Rescue]:
        aid = first_aid(skill, now.hit_points, modifier)
        return aid.map(lambda roll: Rescue(roll.success, now.hit_points - (not roll.success)))

    start, death = Rescue(False, hit_points), -DEATH_BELOW.value
    return repeat(start, one_round, until=lambda now: now.saved or now.hit_points <= death)


@rule(headline="success", chart="degree", rulings=[CRITICALS])
def dream_roll(
    dream: Annotated[Skill, Label("Dream skill")], critical_on_01: CriticalOn01 = True
) -> Chance[Result]:
    """At the moment of death, a success under Dream lets the spirit live on in the Dreamlands."""
    return skill_roll(dream, 0, critical_on_01)
