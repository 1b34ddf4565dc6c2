"""What each thing costs, and the arithmetic that shows why."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from rpgkit.rules import Between, Erratum, Ruling, rule, signed
from rpgkit.systems.variations.basics.abilities import FREE_SCORE, HUMAN_MAXIMUM, MULTIPLIERS
from rpgkit.systems.variations.basics.resolution import Amount, nearest
from rpgkit.systems.variations.basics.terms import (
    Characteristic,
    FrameworkKind,
    Frequency,
    Severity,
    Unit,
)
from rpgkit.systems.variations.creation.entries import Power, Skill
from rpgkit.systems.variations.lists.catalogue import SkillKind

DIVISORS = {FrameworkKind.SYNERGY: 3, FrameworkKind.ALTERNATIVE: 10}
USAGES_A_POINT = 3

IMPERCEPTIBLE = Erratum(
    "Imperceptible has three prices. That of the list is used, and a build may state its own.",
    printed="+2, +3 and +4",
    exact="+3",
)
COMBAT_BONUS = Ruling(
    "The text gives no price for a combat bonus. It costs 1 for +2, as a dodge does."
)
LINKED = Ruling(
    "Put Linked on every power of a group, with one note for each group. "
    "The dearest gets no discount."
)
CONCEPTION_MODIFIERS = Ruling(
    "A Conception's modifiers bind its powers, but change only the price of its counterpart."
)


class Price(NamedTuple):
    points: int
    working: str


def worked(points: int, working: str, exact: int) -> Price:
    """A price of at least 1, with the sum that gives it."""
    if working == str(points):
        return Price(points, working)
    return Price(points, f"{working} {'=' if points == exact else '→'} {points}")


def sum_text(first: str, modifiers: Iterable[int]) -> str:
    return " ".join([first, *(f"{signed(n)[0]} {abs(n)}" for n in modifiers if n)])


@rule(title="Price of a skill", rulings=[COMBAT_BONUS])
def skill_price(skill: SkillKind, level: Annotated[int, Between(1, 1000, usual=(1, 5))] = 1) -> int:
    """A skill costs 1 for a roll of 4 plus its characteristic, and 1 for each +2. Languages, gifts
    and ranks have prices of their own."""
    spec = Skill(kind=skill).spec
    return spec.base + spec.points * level


@rule(title="Price of Usage", example={"skills": 6})
def usage_price(skills: Amount) -> int:
    """One point gives a roll of 4 in three skills. Once two of them are bought outright, that
    point pays for the third."""
    return -(-skills // USAGES_A_POINT)


@rule(title="Price of a martial art", example={"manoeuvres": 4})
def martial_art_price(manoeuvres: Amount, extra_levels: Amount = 0, least: Amount = 2) -> int:
    """Each manoeuvre and each extra damage level costs 1. A first art has at least 2 manoeuvres, or
    4 from the superheroic level up."""
    return max(manoeuvres, least) + extra_levels


@rule(title="Value of a handicap")
def handicap_value(
    severity: Severity = Severity.STRONG, frequency: Frequency = Frequency.FREQUENT
) -> int:
    """Add 0 to 3 for how much it hinders, and 0 to 2 for how often."""
    return severity.rank + frequency.rank


@rule(title="Price of a Potential", example={"reserve": 10})
def potential_price(reserve: Amount) -> int:
    """Points set aside for later cost one more for every five, and at least one more."""
    return reserve and reserve + max(nearest(reserve, 5), 1)


def base_price(power: Power, human_maximum: bool = False, score: int = FREE_SCORE) -> Price:
    """`score` is the characteristic that the power raises, before it does."""
    spec, level, subject = power.spec, power.level, power.about
    if spec.unit is Unit.NONE:
        return Price(spec.base, str(spec.base))
    if power.kind == "defence":
        return Price(level + power.reinforced, f"{level} + {power.reinforced}")
    if power.kind == "skill":
        points = skill_price(SkillKind(str(subject)), max(level, 1))
        return Price(points, str(points))
    if human_maximum and 0 < spec.human < level:
        return Price(2 * level - spec.human, f"{spec.human} + {level - spec.human} × 2")
    each = spec.points
    if power.kind == "characteristic":
        each = MULTIPLIERS[Characteristic(str(subject))]
        if human_maximum and (beyond := min(score + level - HUMAN_MAXIMUM, level)) > 0:
            return Price((level + beyond) * each, f"({level - beyond} + {beyond} × 2) × {each}")
    points = -(-level * each // spec.per) if spec.rounds_up else nearest(level * each, spec.per)
    text = f"{spec.base} + " * bool(spec.base) + str(level)
    text += f" × {each}" * (each > 1) + f" / {spec.per}" * (spec.per > 1)
    return Price(
        spec.base + points, text if level * each % spec.per == 0 else f"({text} → {points})"
    )
