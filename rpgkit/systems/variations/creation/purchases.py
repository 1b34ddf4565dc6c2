"""A power as it stands on a sheet, and the frameworks that hold it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeVar

from rpgkit.rules import edition_key, quietly, rule
from rpgkit.systems.variations.basics.abilities import FREE_SCORE
from rpgkit.systems.variations.basics.caches import IdentityKey
from rpgkit.systems.variations.basics.resolution import nearest
from rpgkit.systems.variations.basics.terms import Duration, Family, FrameworkKind, PowerLevel
from rpgkit.systems.variations.creation.build import Build, Characteristics
from rpgkit.systems.variations.creation.entries import Framework, Modifier, Power
from rpgkit.systems.variations.creation.prices import (
    DIVISORS,
    IMPERCEPTIBLE,
    Price,
    base_price,
    potential_price,
    sum_text,
    worked,
)
from rpgkit.systems.variations.lists.catalogue import CALLS, EFFECTS, ModifierKind, Rows
from rpgkit.systems.variations.lists.fitting import duration_of, shapes_a_conception
from rpgkit.systems.variations.settings import HUMAN_LIMIT

Sheet = TypeVar("Sheet", bound=Build)
_SUPERHUMAN = (PowerLevel.SUPERHEROIC, PowerLevel.STELLAR)


@dataclass(frozen=True)
class Bought:
    """A power on a sheet, with all that bears on it. Moves name it by its `key`."""

    key: str
    power: Power
    framework: Framework | None = None
    human_maximum: bool = False
    score: int = FREE_SCORE
    leads_its_link: bool = False

    @cached_property
    def within(self) -> FrameworkKind | None:
        return self.framework.kind if self.framework else None

    @cached_property
    def inherited(self) -> list[Modifier]:
        shared = self.framework.modifiers if self.framework else ()
        return [modifier for modifier in shared if not shapes_a_conception(modifier.kind)]

    @cached_property
    def modifiers(self) -> list[Modifier]:
        return [*self.power.modifiers, *self.inherited]

    @cached_property
    def kinds(self) -> list[ModifierKind]:
        return [modifier.kind for modifier in self.modifiers]

    @cached_property
    def _families(self) -> dict[str, Modifier]:
        return {modifier.spec.family: modifier for modifier in reversed(self.modifiers)}

    def find(self, family: str) -> Modifier | None:
        return self._families.get(family)

    @cached_property
    def _effects(self) -> dict[str, Counter[str]]:
        return {kind: self._total(rows) for kind, rows in EFFECTS.items()}

    def _total(self, rows: Rows) -> Counter[str]:
        total = Counter[str](rows.get(self.power.kind, {}))
        for modifier in self.modifiers:
            spec = modifier.spec
            row = rows.get(modifier.kind) or rows.get(spec.family if spec.figure else "", {})
            for name, number in row.items():
                total[name] += modifier.count * (spec.figure if number == "figure" else number)
        return total

    def effect(self, kind: str) -> Counter[str]:
        """The numbers of one kind of effect, from effects.toml. Any that it lacks is 0."""
        return self._effects[kind]

    @cached_property
    def deals_damage(self) -> bool:
        return self.power.spec.family is Family.ATTACK or self.power.kind == "impulse"

    @cached_property
    def is_psychic(self) -> bool:
        natural = self.power.spec.family is Family.PSYCHIC_FORCE and "physical" not in self.kinds
        return natural or "psychic" in self.kinds

    @cached_property
    def tags(self) -> frozenset[str]:
        """The words by which a weakness or a permeable protection may name it."""
        power = self.power
        words = [*power.tags, power.name, power.kind, power.framework, power.about or ""]
        if "psychic" in self.kinds or power.spec.family == "psychic_force":
            words += [] if "physical" in self.kinds else ["psychic", "psychique"]
        return frozenset(word.casefold() for word in words if word)

    @property
    def known_as(self) -> str:
        """Its title in no language, for a reason or an event."""
        return self.power.name or self.power.kind

    @property
    def title(self) -> str:
        return self.power.name or self.power.kind.label

    @property
    def calls(self) -> list[str]:
        """What it leaves to the game master."""
        told = [CALLS[kind].label for kind in (self.power.kind, *self.kinds) if kind in CALLS]
        return told + [m.note for m in self.modifiers if m.kind == "custom" and m.note]

    def times(self, family: str) -> int:
        return sum(m.count for m in self.modifiers if m.spec.family == family)

    @cached_property
    def duration(self) -> Duration:
        duration = duration_of(self.power.kind, self.kinds)
        framed_trait = self.framework and self.power.kind in ("characteristic", "skill")
        return Duration.MAINTAINED if framed_trait else duration

    @cached_property
    def own_points(self) -> int:
        """With its own additives and no restriction: what a reserve must cover."""
        additives = sum(max(modifier.points, 0) for modifier in self.power.modifiers)
        return base_price(self.power, self.human_maximum, self.score).points + additives

    @cached_property
    def active_points(self) -> int:
        return self.own_points + sum(max(modifier.points, 0) for modifier in self.inherited)

    @cached_property
    def needs_concentration(self) -> bool:
        spec, kinds = self.power.spec, self.kinds
        if "always_on" in kinds or self.power.cover:
            return False
        if "switched" in kinds or "concentration" in kinds or self.within is FrameworkKind.SYNERGY:
            return True
        if self.framework and self.power.kind in ("characteristic", "skill"):
            return True
        within_human_reach = 0 < self.power.level <= spec.human
        return spec.concentration and "permanent" not in kinds and not within_human_reach

    @property
    def rolls_against_blows(self) -> bool:
        """Whether, if unreliable, it rolls each time it is tested rather than once to come on."""
        return self.power.kind.endswith("defence")

    @cached_property
    def runs_by_itself(self) -> bool:
        """Whether it is on without being switched on."""
        if self.duration is Duration.INSTANT or self.within is FrameworkKind.ALTERNATIVE:
            return False
        if "always_on" in self.kinds or self.power.cover:
            return True
        if self.find("charges") or (self.find("unreliable") and not self.rolls_against_blows):
            return False
        if self.duration is Duration.PERMANENT:
            return self.never_stops or "permanent" not in self.kinds
        return not (
            self.needs_concentration or self.effect("gate")["switch"] or self.find("tiring")
        )

    @property
    def never_stops(self) -> bool:
        """Whether its owner cannot stop it, once it runs by itself."""
        armour = self.power.kind == "defence" and "switchable" not in self.kinds
        return armour or "always_on" in self.kinds or self.power.cover

    @cached_property
    def is_on(self) -> bool:
        power = self.power
        if (
            power.focus_lost
            or power.lent
            or (power.jammed and not (power.active and "burns_out" in self.kinds))
        ):
            return False
        return self.is_kept_up

    @property
    def is_kept_up(self) -> bool:
        """Whether it is switched on, wherever it may be."""
        if self.runs_by_itself:
            return not self.power.stopped
        return self.power.active and self.duration is not Duration.INSTANT

    @cached_property
    def _paid_modifiers(self) -> list[Modifier]:
        counted = self.modifiers if self.within in DIVISORS else self.power.modifiers
        return [m for m in counted if not (m.kind == "linked" and self.leads_its_link)]

    @cached_property
    def price(self) -> Price:
        """What a variant's `power_price` says, plus what only the sheet knows: human limits."""
        if power_price.current() is power_price:
            return self.printed_price
        power = self.power.unchecked({"modifiers": tuple(self._paid_modifiers)})
        with quietly():
            ours = power_price(power, self.within)
        more = self.printed_price.points - _alone(power, self.within).printed_price.points
        total = ours.points + more
        return worked(max(total, 1), sum_text(str(ours.points), [more]), total) if more else ours

    @cached_property
    def printed_price(self) -> Price:
        changes = [modifier.points for modifier in self._paid_modifiers]
        base = base_price(self.power, self.human_maximum, self.score)
        total, text = base.points + sum(changes), sum_text(base.working, changes)
        if self.within not in DIVISORS:
            return worked(max(total, 1), text, total)
        divisor = DIVISORS[self.within]
        text = f"{text} / {divisor}" if text.isdigit() else f"({text}) / {divisor}"
        return worked(
            max(nearest(total, divisor), 1), text, total // divisor * (not total % divisor)
        )


@lru_cache(maxsize=1024)
def _bought(
    powers: tuple[Power, ...],
    frameworks: tuple[Framework, ...],
    human_maximum: bool,
    scores: Characteristics,
    superhuman: bool,
    edition: Hashable,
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
        # Running and swimming past human reach cost double in any lesser game.
        capped = human_maximum or (power.spec.human > 0 and not superhuman)
        found[key] = Bought(key, power, holders.get(power.framework), capped)
        if power.kind == "characteristic":
            found[key] = replace(found[key], score=reached[str(power.about)])
            reached[str(power.about)] += power.level
    for group in linked_groups(found.values()):
        dearest = max(group, key=lambda item: item.active_points)
        found[dearest.key] = replace(dearest, leads_its_link=True)
    return found


@lru_cache(maxsize=256)
def _bought_once(
    parts: IdentityKey, human_maximum: bool, superhuman: bool, edition: Hashable
) -> dict[str, Bought]:
    powers, frameworks, scores = parts.held
    return _bought(powers, frameworks, human_maximum, scores, superhuman, edition)


def bought(who: Build) -> dict[str, Bought]:
    """Each power by its name, or by its kind if it has none, in the order of the sheet."""
    kept, key = who.worked_out, ("bought", edition_key())
    if key not in kept:
        parts = IdentityKey(who.powers, who.frameworks, who.characteristics)
        with quietly():
            kept[key] = _bought_once(parts, who.is_human, who.power_level in _SUPERHUMAN, key)
    return kept[key]  # type: ignore[no-any-return]


def titles_of(who: Build, kind: str) -> dict[str, str]:
    """The powers of one kind, as a menu."""
    return {key: item.title for key, item in bought(who).items() if item.power.kind == kind}


def linked_groups(items: Iterable[Bought]) -> list[list[Bought]]:
    groups: dict[str, list[Bought]] = {}
    for item in items:
        if link := item.find("linked"):
            groups.setdefault(link.note, []).append(item)
    return list(groups.values())


def partners(who: Build, item: Bought) -> list[Bought]:
    """The other powers of its linked group."""
    groups = linked_groups(bought(who).values()) if item.find("linked") else []
    group = next((g for g in groups if any(other.key == item.key for other in g)), [])
    return [other for other in group if other.key != item.key]


def switched_off(who: Sheet, key: str) -> Sheet:
    """The sheet once a power stops, with all that are linked to it."""
    item = bought(who)[key]
    for one in (item, *partners(who, item)):
        stops = one.runs_by_itself and not one.never_stops
        who = with_power(who, one.key, active=False, stopped=stops)
    return who


def with_power(who: Sheet, key: str, **changes: object) -> Sheet:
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
    total, text = reserve + sum(changes), sum_text(str(reserve), changes)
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
    return _alone(power, framework).printed_price


def _alone(power: Power, framework: FrameworkKind | None) -> Bought:
    holder = Framework(name="", kind=framework) if framework else None
    return Bought("", power, holder, HUMAN_LIMIT.value)
