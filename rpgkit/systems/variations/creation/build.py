"""What a sheet holds. Its prices, values and faults are all worked out from this."""

from functools import cached_property
from typing import Annotated, Any, Self

from rpgkit import rules
from rpgkit.rules import Between, Guide, Label, Private, Prose, Public, Record, Refers, Unlisted
from rpgkit.systems.variations.basics.abilities import FREE_SCORE, Boxes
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
from rpgkit.systems.variations.settings import HUMAN_LIMIT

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
    combat: Annotated[int, Between(-1000, 0)] = 0
    flat_out: bool = False

    def followed_by(self, later: "Stance") -> "Stance":
        """What two parts of one action leave: the second gives back nothing that the first took."""
        return later.changed(
            dodge=max(self.dodge + later.dodge, -1000),
            halved=self.halved or later.halved,
            still=self.still or later.still,
        )


class Convalescence(Record):
    """How far the next healing has come: `progress` out of `WHOLE_STAGE`. `age` is that of a wound
    that first aid may still help, in seconds. Older sheets hold `days`, and how they were spent."""

    days: Annotated[int, Between(0, 10**6)] = 0
    resting: bool = True
    cared_for: bool = True
    stable: bool = False
    progress: Annotated[int, Between(0, 10**13)] = 0
    age: Annotated[int, Between(0, 3600)] = 0


AT_EASE = Stance()
_DAMAGE_AND_STANCE = {
    "consciousness_lost",
    "boxes",
    "growth_boxes",
    "coma",
    "stabilised",
    "treated",
    "stance",
    "convalescence",
    "critical_turns",
    "last_wound",
}


def _rolled_skills() -> dict[SkillKind, str]:
    return {kind: kind.label for kind in SkillKind if Skill(kind=kind).spec.characteristic}


class Build(rules.Character):
    """The fields of a sheet. `growth_boxes` are the filled ones among those that Growth adds."""

    power_level: PowerLevel = PowerLevel.HEROIC
    experience: Annotated[int, Between(-1000, 10_000)] = 0
    human_maximum: Annotated[bool, Label("Human maximum")] = False
    base_five: Annotated[bool, Label("Rolls start from 5")] = False
    characteristics: Characteristics = Characteristics()
    skills: tuple[Skill, ...] = ()
    usages: Annotated[tuple[SkillKind, ...], Label("Usage"), Guide(choices=_rolled_skills)] = ()
    martial_arts: tuple[MartialArt, ...] = ()
    frameworks: tuple[Framework, ...] = ()
    powers: Annotated[tuple[Power, ...], Label("Power")] = ()
    handicaps: tuple[Handicap, ...] = ()
    consciousness_lost: Annotated[int, Between(0, 10**6), Label("Conscience lost"), Public()] = 0
    boxes: Annotated[Boxes, Public()] = 0
    growth_boxes: Annotated[Count, Public()] = 0
    vitality_lost: Count = 0
    coma: Annotated[bool, Label("In a coma"), Public()] = False
    stabilised: Annotated[bool, Public()] = False
    treated: Annotated[bool, Label("Has had first aid")] = False
    conditions: Annotated[tuple[Condition, ...], Label("Effects suffered"), Public()] = ()
    stance: Annotated[Stance, Unlisted()] = Stance()
    notes: Annotated[str, Prose()] = ""

    knocked_back: Annotated[int, Between(0, 10**6), Label("Knocked back (m)"), Public()] = 0
    gagged: Annotated[bool, Label("Cannot speak")] = False
    hands_busy: Annotated[bool, Label("Cannot gesture")] = False
    located: Annotated[tuple[str, ...], Refers("characters"), Label("Has located"), Private()] = ()
    convalescence: Annotated[Convalescence, Unlisted()] = Convalescence()
    critical_turns: Annotated[int, Between(0, 10**6), Unlisted()] = 0
    hostile: Annotated[bool, Label("Opposition"), Public()] = False
    last_wound: Annotated[Boxes, Unlisted()] = 0
    care_rolls: Annotated[Count, Label("Daily Medicine rolls owed")] = 0

    @property
    def is_human(self) -> bool:
        """Whether the human maximum holds, for this sheet or for the whole table."""
        return self.human_maximum or HUMAN_LIMIT.value

    @cached_property
    def worked_out(self) -> dict[Any, Any]:
        """Where what follows from this sheet is kept, if damage and stance cannot change it. Games
        share sheets, so each key holds the edition."""
        return {}

    def changed(self, **changes: Any) -> Self:
        new = super().changed(**changes)
        if _DAMAGE_AND_STANCE.issuperset(changes):
            new.__dict__["worked_out"] = self.worked_out
        return new
