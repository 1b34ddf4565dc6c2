"""The creation rules that a build breaks, each with its reason. The build is kept all the same."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from rpgkit.rules import names, translate
from rpgkit.systems.variations.basics.abilities import allowance
from rpgkit.systems.variations.basics.terms import (
    FrameworkKind,
    Framing,
    Manoeuvre,
    Unit,
    WeaponGroup,
)
from rpgkit.systems.variations.creation import ledger, prices, purchases
from rpgkit.systems.variations.creation.build import Build
from rpgkit.systems.variations.creation.entries import Framework, MartialArt, Modifier, Skill
from rpgkit.systems.variations.creation.purchases import Bought, bought, members
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists import fitting
from rpgkit.systems.variations.lists.catalogue import OWN_FAMILIES
from rpgkit.systems.variations.lists.measures import speed
from rpgkit.systems.variations.settings import CONCEPTIONS

SMALLEST_IN_A_FRAMEWORK = 4


def _clashes(modifiers: Sequence[Modifier], inherited: Sequence[Modifier] = ()) -> Iterator[str]:
    pairs = [*combinations(modifiers, 2), *((own, m) for own in modifiers for m in inherited)]
    for first, second in pairs:
        if fitting.clash(first.kind, second.kind):
            yield translate(
                "{modifier} cannot go with {other}.",
                modifier=first.kind.label,
                other=second.kind.label,
            )


def _modifier_faults(who: Build, item: Bought) -> Iterator[str]:
    power = item.power
    for position, modifier in enumerate(item.modifiers):
        others = item.kinds[:position] + item.kinds[position + 1 :]
        yield from fitting.misfits(modifier.kind, power.kind, others)
        label = modifier.kind.label
        if item.active_points < modifier.spec.least:
            yield translate(
                "{modifier} needs a power of at least {least} points.",
                modifier=label,
                least=modifier.spec.least,
            )
        natural = modifier.kind == "always_on" and power.spec.duration == "permanent"
        if (modifier.spec.needs_permission or natural) and not power.allowed:
            yield translate("{name} needs the game master's permission.", name=label)
    yield from _clashes(power.modifiers, item.inherited)
    if [item] in purchases.linked_groups(bought(who).values()):
        yield translate("No other power is linked to it.")
    if "skill_roll" in item.kinds and not values(who).skill_levels("control"):
        yield translate("Its skill roll needs the Control skill.")


def _framing_faults(who: Build, item: Bought) -> Iterator[str]:
    power, framing = item.power, item.power.spec.frameworks
    if not item.framework:
        if power.framework:
            yield translate("{name} is not a framework that can hold it.", name=power.framework)
        return
    barred = framing in (Framing.NONE, Framing.POTENTIAL_ONLY)
    if barred and item.within is not FrameworkKind.CONCEPTION:
        yield translate("It cannot go in a Synergy or an Alternative.")
    elif (barred or framing is Framing.WITH_PERMISSION) and not power.allowed:
        yield translate("It goes in a framework only with the game master's permission.")
    small = item.active_points < SMALLEST_IN_A_FRAMEWORK
    if small and item.within in prices.DIVISORS and not power.allowed:
        yield translate(
            "Under 4 points, it needs the game master's permission to be in a framework."
        )
    held = members(who, item.framework)
    reserve = purchases.reserve_of(item.framework, held)
    if item.own_points > reserve:
        yield translate(
            "It is worth {points} points before restrictions, and the reserve is only {reserve}.",
            points=item.own_points,
            reserve=reserve,
        )
    once = framing is Framing.ONCE_IN_A_SYNERGY or power.kind in ("characteristic", "skill")
    alike = [i for i in held if (i.power.kind, i.power.about) == (power.kind, power.about)]
    if once and item.within is FrameworkKind.SYNERGY and alike[0].key != item.key:
        yield translate("A Synergy can hold it only once.")


def _level_faults(who: Build, item: Bought) -> Iterator[str]:
    power, spec = item.power, item.power.spec
    if spec.unit is not Unit.NONE and power.level < spec.least:
        yield translate("Its level must be at least {least}.", least=spec.least)
    if spec.unit is not Unit.NONE and spec.most and power.level > spec.most:
        yield translate("Its level cannot pass {most}.", most=spec.most)
    if power.subject and power.about and power.subject != power.about:
        yield translate("It cannot be about {subject}.", subject=power.subject.label)
    if spec.needs_permission and not power.allowed:
        yield translate("{name} needs the game master's permission.", name=power.kind.label)
    if item.times("one_sense_only") > (most := power.level - 4) > 0:
        yield translate("Only {most} of its levels can be cut down to one sense.", most=most)
    if power.kind == "swinging":
        strength = who.characteristics.strength
        others = [i.power for i in bought(who).values() if i.power.kind in ("running", "leaping")]
        speeds = [speed(p.kind, p.level, strength).metres for p in others]
        most = 2 * max(10, strength, *speeds)
        if speed(power.kind, power.level).metres > most:
            yield translate("It cannot pass {most} m, twice the run or the leap.", most=most)


def power_faults(who: Build, item: Bought) -> list[str]:
    found = _level_faults(who, item), _modifier_faults(who, item), _framing_faults(who, item)
    return list(dict.fromkeys(fault for faults in found for fault in faults))


def framework_faults(who: Build, framework: Framework) -> Iterator[str]:
    yield from _clashes(framework.modifiers)
    if framework.kind is FrameworkKind.POTENTIAL and framework.modifiers:
        yield translate("A Potential takes no modifiers.")
    conception = framework.kind is FrameworkKind.CONCEPTION
    if conception and not CONCEPTIONS.value:
        yield translate("This table does not allow Conceptions.")
    for modifier in framework.modifiers:
        if fitting.shapes_a_conception(modifier.kind) and not conception:
            yield translate("{modifier} is for a Conception.", modifier=modifier.kind.label)
        if conception and modifier.spec.family in OWN_FAMILIES:
            yield translate("{modifier} belongs to other powers.", modifier=modifier.kind.label)
    on = [item for item in values(who).on if item.framework == framework]
    if framework.kind is FrameworkKind.ALTERNATIVE and on[1:]:
        yield translate("Only one of its powers can be on at a time.")
    used = sum(item.price.points for item in members(who, framework))
    if conception and framework.reserve and used > framework.reserve:
        yield translate(
            "Its powers cost {points} points together, and the reserve is only {reserve}.",
            points=used,
            reserve=framework.reserve,
        )


def skill_faults(who: Build, skill: Skill) -> Iterator[str]:
    spec = skill.spec
    if spec.specialised and not skill.speciality:
        yield translate("It needs a speciality.")
    groups = [*WeaponGroup, *names(who.frameworks), *bought(who)]
    if spec.by_weapon and skill.group not in groups:
        yield translate("It needs a weapon group, a framework or a power of this sheet.")
    if spec.most and skill.level > spec.most:
        yield translate("Its level cannot pass {most}.", most=spec.most)
    same = [s for s in who.skills if (s.key, s.group) == (skill.key, skill.group)]
    if same[1:] and skill.kind != "control":
        yield translate("It stands twice. Raise its level instead.")


def art_faults(who: Build, art: MartialArt) -> Iterator[str]:
    if len(set(art.manoeuvres)) < len(art.manoeuvres):
        yield translate("A manoeuvre stands twice.")
    if set(art.manoeuvres) == set(Manoeuvre):
        yield translate("No art should have every manoeuvre.")
    if art.extra_levels and ledger.least_manoeuvres(who) < 4:
        yield translate("Extra damage levels are meant for superheroic games.")
    if art.weapon and art.weapon not in bought(who):
        yield translate("{name} is not a power of this sheet.", name=art.weapon)


def _sheet_faults(who: Build) -> Iterator[str]:
    now = ledger.balance(who)
    if now.points_left < 0:
        yield translate(
            "The build costs {spent} points, and only {available} are available.",
            spent=now.spent,
            available=now.available,
        )
    if (taken := ledger.handicap_points(who)) > now.from_handicaps:
        yield translate(
            "The handicaps are worth {points} points, and only {cap} count at this power level.",
            points=taken,
            cap=allowance(who.power_level).handicaps,
        )
    if who.characteristics.vitality < 1 or who.characteristics.celerity < 1:
        yield translate("Without Vitality and Celerity of at least 1, a character never acts.")
    for kind in who.usages:
        if not Skill(kind=kind).spec.characteristic:
            yield translate("Usage cannot cover {skill}, which has no roll.", skill=kind.label)


def broken_rules(who: Build) -> list[str]:
    parts = [
        *((skill.kind.label, skill_faults(who, skill)) for skill in who.skills),
        *((art.name, art_faults(who, art)) for art in who.martial_arts),
        *((framework.name, framework_faults(who, framework)) for framework in who.frameworks),
        *((i.power.name or i.power.kind.label, power_faults(who, i)) for i in bought(who).values()),
    ]
    told = (
        translate("{label}: {value}", label=name, value=fault)
        for name, faults in parts
        for fault in faults
    )
    return list(dict.fromkeys([*_sheet_faults(who), *told]))
