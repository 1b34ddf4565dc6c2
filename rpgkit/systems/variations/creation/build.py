"""What a sheet holds. Its prices, values and faults are all worked out from this."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from rpgkit import rules
from rpgkit.rules import Between, Label, Prose, Record, Unlisted
from rpgkit.systems.variations.basics.abilities import FREE_SCORE, BaseFive, Boxes, HumanMaximum
from rpgkit.systems.variations.basics.terms import PowerLevel
from rpgkit.systems.variations.creation.entries import (
    Condition,
    Count,
    Framework,
    Handicap,
    MartialArt,
    Power,
    Skill,
)
from rpgkit.systems.variations.lists.catalogue import SkillKind

Rating = Annotated[int, Between(-20, 100)]


class Characteristics(Record):
    strength: Rating = FREE_SCORE
    vitality: Rating = FREE_SCORE
    dexterity: Rating = FREE_SCORE
    celerity: Rating = FREE_SCORE
    discernment: Rating = FREE_SCORE
    ego: Rating = FREE_SCORE
    inspiration: Rating = FREE_SCORE
    social: Rating = FREE_SCORE


class Stance(Record):
    """What a character's last action does to their dodges, until their next."""

    dodge: Annotated[int, Between(-1000, 1000)] = 0
    mind_dodge: Count = 0
    halved: bool = False
    still: bool = False
    recovering: bool = False


def _renamed(old: Sequence[Framework | Power], new: Sequence[Framework | Power]) -> dict[str, str]:
    """The old and new names of entries that differ in nothing else."""
    pairs = zip(old, new, strict=True) if len(old) == len(new) else ()
    return {
        before.name: after.name
        for before, after in pairs
        if before.name
        and before.name not in rules.names(new)
        and after.name
        and before.changed(name=after.name) == after
    }


class Build(rules.Character):
    """The fields of a sheet. `growth_boxes` are the filled ones among those that Growth adds."""

    power_level: PowerLevel = PowerLevel.HEROIC
    experience: Annotated[int, Between(-1000, 10_000)] = 0
    human_maximum: HumanMaximum = False
    base_five: BaseFive = False
    characteristics: Characteristics = Characteristics()
    skills: tuple[Skill, ...] = ()
    usages: Annotated[tuple[SkillKind, ...], Label("Usage")] = ()
    martial_arts: tuple[MartialArt, ...] = ()
    frameworks: tuple[Framework, ...] = ()
    powers: Annotated[tuple[Power, ...], Label("Power")] = ()
    handicaps: tuple[Handicap, ...] = ()
    consciousness_lost: Annotated[int, Between(0, 10**6), Label("Conscience lost")] = 0
    boxes: Boxes = 0
    growth_boxes: Count = 0
    vitality_lost: Count = 0
    coma: Annotated[bool, Label("In a coma")] = False
    stabilised: bool = False
    treated: Annotated[bool, Label("Has had first aid")] = False
    conditions: Annotated[tuple[Condition, ...], Label("Effects suffered")] = ()
    stance: Annotated[Stance, Unlisted()] = Stance()
    notes: Annotated[str, Prose()] = ""

    def changed(self, **changes: Any) -> Self:
        """What named a framework or a power follows it when it is renamed."""
        new = super().changed(**changes)
        if not changes or not changes.keys() <= {"frameworks", "powers"}:
            return new
        renamed = _renamed(self.frameworks, new.frameworks) | _renamed(self.powers, new.powers)
        if not renamed:
            return new
        return new.changed(
            powers=[p.changed(framework=renamed.get(p.framework, p.framework)) for p in new.powers],
            skills=[s.changed(group=renamed.get(s.group, s.group)) for s in new.skills],
            martial_arts=[
                a.changed(weapon=renamed.get(a.weapon, a.weapon)) for a in new.martial_arts
            ],
        )
