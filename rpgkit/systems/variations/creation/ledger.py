"""The accounts of a build: each line, what it costs and why."""

from collections.abc import Iterator
from typing import NamedTuple

from rpgkit.rules import signed, translate
from rpgkit.systems.variations.basics.abilities import (
    FREE_SCORE,
    HUMAN_MAXIMUM,
    MULTIPLIERS,
    allowance,
    characteristic_price,
)
from rpgkit.systems.variations.basics.terms import (
    Characteristic,
    FrameworkKind,
    PowerLevel,
    Unit,
    WeaponGroup,
)
from rpgkit.systems.variations.creation import prices, purchases
from rpgkit.systems.variations.creation.build import Build
from rpgkit.systems.variations.creation.entries import Framework, Modifier, Power, Skill
from rpgkit.systems.variations.creation.prices import Price, worked
from rpgkit.systems.variations.creation.purchases import Bought, bought, members
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import measures


class Line(NamedTuple):
    """`paid` is false for the powers of a Conception, and for those that are lent."""

    text: str
    price: Price
    paid: bool = True


def _with_modifiers(text: str, modifiers: tuple[Modifier, ...]) -> str:
    return ", ".join([text, *(f"{m.text} ({signed(m.points)})" for m in modifiers)])


def _extent(power: Power) -> str:
    level, unit = power.level, power.spec.unit
    if power.kind in measures.MOVEMENTS:
        return f"({measures.speed(power.kind, level, strength=0).metres} m)"
    doubled = 2 ** max(level - 1, 0)
    return {
        Unit.NONE: "",
        Unit.FORTIFIED: f"DF{level}/DR{power.reinforced}",
        Unit.TWO_METRES: f"({2 * level} m)",
        Unit.THREE_METRES: f"({3 * level} m)",
        Unit.CREATURE_POINTS: translate("({points} points)", points=5 * level),
        Unit.RADIUS: f"({doubled} m)",
        Unit.AREA: f"({doubled} m²)",
        Unit.MACH: f"(Mach {doubled})",
        Unit.WARP: f"(Warp {doubled})",
    }.get(unit, str(level))


def power_title(power: Power) -> str:
    about = f"({power.about.label})" if power.about and power.about != "no_group" else ""
    text = " ".join(filter(None, (power.kind.label, _extent(power), about)))
    return f"{power.name} · {text}" if power.name else text


def power_line(item: Bought) -> Line:
    text = _with_modifiers(power_title(item.power), item.power.modifiers)
    paid = item.within is not FrameworkKind.CONCEPTION and not item.power.granted_by
    return Line(text, item.price, paid)


def framework_line(who: Build, framework: Framework) -> Line:
    held = members(who, framework)
    reserve = purchases.reserve_of(framework, held)
    if framework.kind in prices.DIVISORS:
        reserve += sum(max(modifier.points, 0) for modifier in framework.modifiers)
    title = translate(
        "{name} · {kind} (reserve {reserve})",
        name=framework.name,
        kind=framework.kind.label,
        reserve=reserve,
    )
    return Line(
        _with_modifiers(title, framework.modifiers), purchases.framework_price(framework, held)
    )


def skill_line(who: Build, skill: Skill) -> Line:
    spec, roll = skill.spec, values(who).skill_roll(skill)
    group = WeaponGroup(skill.group).label if skill.group in tuple(WeaponGroup) else skill.group
    text = ", ".join(filter(None, (skill.kind.label, skill.speciality, group * spec.by_weapon)))
    if roll is not None:
        text = translate("{skill}: {roll} or less", skill=text, roll=roll)
    elif spec.points and spec.step:
        text += f" {signed(spec.step * skill.level)}"
    points = prices.skill_price(skill.kind, skill.level)
    if skill.kind == "basic_language" and any(s.kind == "linguist" for s in who.skills):
        return Line(text, worked(0, f"{points} − {points}", 0))
    if spec.points > 1:
        return Line(text, worked(points, f"{skill.level} × {spec.points}", points))
    raised = roll is not None and skill.level > 1
    working = f"{spec.base + 1} + {skill.level - 1}" if raised else str(points)
    return Line(text, worked(points, working, points))


def least_manoeuvres(who: Build) -> int:
    return 4 if who.power_level.rank >= PowerLevel.SUPERHEROIC.rank else 2


def art_lines(who: Build) -> Iterator[Line]:
    for position, art in enumerate(who.martial_arts):
        least = 1 if position else least_manoeuvres(who)
        points = prices.martial_art_price(len(art.manoeuvres), art.extra_levels, least)
        text = " · ".join(filter(None, (art.name, ", ".join(m.label for m in art.manoeuvres))))
        working = f"{points - art.extra_levels} + {art.extra_levels}".removesuffix(" + 0")
        yield Line(text, worked(points, working, points))


def characteristic_lines(who: Build) -> Iterator[Line]:
    for trait in Characteristic:
        score = getattr(who.characteristics, trait)
        if points := characteristic_price(trait, score, who.is_human):
            steps = f"{score - FREE_SCORE}".replace("-", "−")
            if who.is_human and score > HUMAN_MAXIMUM:
                steps = f"({HUMAN_MAXIMUM - FREE_SCORE} + {score - HUMAN_MAXIMUM} × 2)"
            working = f"{steps} × {MULTIPLIERS[trait]} = {points}".replace("-", "−")
            yield Line(f"{trait.label} {score}", Price(points, working))


def lines(who: Build) -> Iterator[Line]:
    yield from characteristic_lines(who)
    yield from (skill_line(who, skill) for skill in who.skills)
    if who.usages:
        points = prices.usage_price(count := len(who.usages))
        text = translate("Usage: {skills}", skills=", ".join(kind.label for kind in who.usages))
        yield Line(text, worked(points, f"{count} / 3", count // 3))
    yield from art_lines(who)
    for framework in who.frameworks:
        yield framework_line(who, framework)
        for line in map(power_line, members(who, framework)):
            yield line._replace(text=f"↳ {line.text}")
    yield from (power_line(item) for item in bought(who).values() if not item.framework)


class Balance(NamedTuple):
    points_left: int
    spent: int
    available: int
    from_handicaps: int


def handicap_points(who: Build) -> int:
    return sum(prices.handicap_value(h.severity, h.frequency) for h in who.handicaps)


def balance(who: Build) -> Balance:
    level = allowance(who.power_level)
    earned = min(handicap_points(who), level.handicaps)
    available = level.base + earned + who.experience
    spent = sum(line.price.points for line in lines(who) if line.paid)
    return Balance(available - spent, spent, available, earned)


def budget_text(who: Build) -> str:
    now = balance(who)
    return translate(
        "{spent} spent of {available}: a base of {base}, {handicaps} from handicaps and "
        "{experience} from experience. Points left: {left}.",
        spent=now.spent,
        available=now.available,
        base=allowance(who.power_level).base,
        handicaps=now.from_handicaps,
        experience=who.experience,
        left=str(now.points_left).replace("-", "−"),
    )
