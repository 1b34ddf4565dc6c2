"""What each thing costs, and the arithmetic that shows why."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, NamedTuple

from rpgkit.rules import Between, Erratum, Ruling, rule, signed
from rpgkit.systems.variations.basics.abilities import FREE_SCORE, HUMAN_MAXIMUM, MULTIPLIERS
from rpgkit.systems.variations.basics.resolution import Amount, nearest
from rpgkit.systems.variations.basics.terms import (
    Characteristic,
    Duration,
    FrameworkKind,
    Frequency,
    Severity,
    Unit,
)
from rpgkit.systems.variations.creation.build import Build, Characteristics
from rpgkit.systems.variations.creation.entries import Framework, Modifier, Power, Skill
from rpgkit.systems.variations.lists.catalogue import ModifierKind, SkillKind
from rpgkit.systems.variations.lists.fitting import duration_of, shapes_a_conception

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


def worked(points: int, sum_text: str, exact: int) -> Price:
    """A price of at least 1, with the sum that gives it."""
    if sum_text == str(points):
        return Price(points, sum_text)
    return Price(points, f"{sum_text} {'=' if points == exact else '→'} {points}")


def _sum_text(first: str, modifiers: Iterable[int]) -> str:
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


@dataclass(frozen=True)
class Bought:
    """A power on a sheet, with all that bears on it. Moves name it by its `key`."""

    key: str
    power: Power
    framework: Framework | None = None
    human_maximum: bool = False
    score: int = FREE_SCORE
    leads_its_link: bool = False

    @property
    def within(self) -> FrameworkKind | None:
        return self.framework.kind if self.framework else None

    @property
    def inherited(self) -> list[Modifier]:
        shared = self.framework.modifiers if self.framework else ()
        return [modifier for modifier in shared if not shapes_a_conception(modifier.kind)]

    @property
    def modifiers(self) -> list[Modifier]:
        return [*self.power.modifiers, *self.inherited]

    @property
    def kinds(self) -> list[ModifierKind]:
        return [modifier.kind for modifier in self.modifiers]

    def find(self, family: str) -> Modifier | None:
        return next((m for m in self.modifiers if m.spec.family == family), None)

    def times(self, family: str) -> int:
        return sum(m.count for m in self.modifiers if m.spec.family == family)

    @property
    def duration(self) -> Duration:
        duration = duration_of(self.power.kind, self.kinds)
        framed_trait = self.framework and self.power.kind in ("characteristic", "skill")
        return Duration.MAINTAINED if framed_trait else duration

    @property
    def own_points(self) -> int:
        """With its own additives and no restriction: what a reserve must cover."""
        additives = sum(max(modifier.points, 0) for modifier in self.power.modifiers)
        return base_price(self.power, self.human_maximum, self.score).points + additives

    @property
    def active_points(self) -> int:
        return self.own_points + sum(max(modifier.points, 0) for modifier in self.inherited)

    @property
    def price(self) -> Price:
        counted = self.modifiers if self.within in DIVISORS else self.power.modifiers
        changes = [m.points for m in counted if not (m.kind == "linked" and self.leads_its_link)]
        base = base_price(self.power, self.human_maximum, self.score)
        total, text = base.points + sum(changes), _sum_text(base.working, changes)
        if self.within not in DIVISORS:
            return worked(max(total, 1), text, total)
        divisor = DIVISORS[self.within]
        text = f"{text} / {divisor}" if text.isdigit() else f"({text}) / {divisor}"
        return worked(
            max(nearest(total, divisor), 1), text, total // divisor * (not total % divisor)
        )


@lru_cache(maxsize=64)
def _bought(
    powers: tuple[Power, ...],
    frameworks: tuple[Framework, ...],
    human_maximum: bool,
    scores: Characteristics,
) -> dict[str, Bought]:
    holders = {f.name: f for f in frameworks if f.kind is not FrameworkKind.POTENTIAL}
    found: dict[str, Bought] = {}
    seen = Counter(power.name for power in powers)
    reached = dict(scores)
    for power in powers:
        key = power.name
        while not key or (not power.name and (key in found or seen[key])):
            seen[f"#{power.kind}"] += 1
            number = seen[f"#{power.kind}"]
            key = f"{power.kind} {number}" if number > 1 else power.kind.value
        found[key] = Bought(key, power, holders.get(power.framework), human_maximum)
        if power.kind == "characteristic":
            found[key] = replace(found[key], score=reached[str(power.about)])
            reached[str(power.about)] += power.level
    for group in linked_groups(found.values()):
        dearest = max(group, key=lambda item: item.active_points)
        found[dearest.key] = replace(dearest, leads_its_link=True)
    return found


def bought(who: Build) -> dict[str, Bought]:
    """Each power by its name, or by its kind if it has none, in the order of the sheet."""
    return _bought(who.powers, who.frameworks, who.human_maximum, who.characteristics)


def linked_groups(items: Iterable[Bought]) -> list[list[Bought]]:
    groups: dict[str, list[Bought]] = {}
    for item in items:
        if link := item.find("linked"):
            groups.setdefault(link.note, []).append(item)
    return list(groups.values())


def with_power(who: Build, key: str, **changes: object) -> Build:
    return who.changed(
        powers=[b.power.changed(**changes) if k == key else b.power for k, b in bought(who).items()]
    )


def members(who: Build, framework: Framework) -> list[Bought]:
    return [item for item in bought(who).values() if item.framework == framework]


def charges_left(who: Build, item: Bought) -> int | None:
    """Charges on a framework are shared by its powers."""
    charges = item.find("charges")
    if not charges:
        return None
    sharing = (
        members(who, item.framework) if item.framework and charges in item.inherited else [item]
    )
    return max(charges.spec.figure - sum(other.power.used for other in sharing), 0)


def reserve_needed(framework: Framework, held: Sequence[Bought]) -> int:
    dearest = max((item.own_points for item in held), default=0)
    if framework.kind is FrameworkKind.CONCEPTION:
        return max(dearest, sum(item.price.points for item in held))
    return dearest


def reserve_of(framework: Framework, held: Sequence[Bought]) -> int:
    return framework.reserve or reserve_needed(framework, held)


def framework_price(framework: Framework, held: Sequence[Bought]) -> Price:
    reserve = reserve_of(framework, held)
    if framework.kind is FrameworkKind.POTENTIAL:
        points = potential_price(reserve)
        return worked(points, f"{reserve} + {points - reserve}", points)
    changes = [modifier.points for modifier in framework.modifiers]
    total, text = reserve + sum(changes), _sum_text(str(reserve), changes)
    points = max(total, 1) if reserve else 0
    if framework.kind is FrameworkKind.CONCEPTION:
        counterpart = f"({text})" if any(changes) else text
        return worked(reserve + points, f"{reserve} + {counterpart}", reserve + total)
    return worked(points, text, total)


@rule(
    title="Price of a power",
    example={"power": {"kind": "aggravated_ranged_attack", "level": 10}},
    rulings=[IMPERCEPTIBLE],
)
def power_price(power: Power, framework: FrameworkKind | None = None) -> Price:
    """Add the additives to the base price, and take off the restrictions. In a Synergy divide by 3,
    and in an Alternative by 10. Nothing costs less than 1."""
    return Bought("", power, Framework(name="", kind=framework) if framework else None).price
