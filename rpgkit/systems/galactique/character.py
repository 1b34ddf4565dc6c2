"""The sheet: as much of it as the game master's book uses."""

from functools import cached_property
from typing import Annotated, Self

from rpgkit import rules
from rpgkit.rules import (
    Among,
    Between,
    Label,
    Private,
    Prose,
    Record,
    Refers,
    RpgkitError,
    Unlisted,
    translate,
)
from rpgkit.systems.galactique.gear import Credits, Item, Lot, armour_modifier, prosthesis
from rpgkit.systems.galactique.resolution import (
    UNTRAINED,
    Characteristic,
    Count,
    Grade,
    Level,
    Score,
    evasion_score,
)
from rpgkit.systems.galactique.terms import (
    HIGHEST,
    Armour,
    Condition,
    Discipline,
    Guild,
    Height,
    Location,
    Skill,
    Sway,
    Weapon,
)

Someone = Annotated[str, Refers("characters")]
ARMS = {Location.SHOULDER, Location.ARM, Location.HAND}
LEGS = {Location.LEG, Location.KNEE}


class Characteristics(Record):
    strength: Score = 7
    dexterity: Score = 7
    endurance: Score = 7
    intelligence: Score = 7
    charm: Score = 7
    will: Score = 7


class SkillLine(Record):
    skill: Skill
    level: Level = 1


class OtherSkill(Record):
    name: str
    level: Level = 1


class Character(rules.Character):
    """An Empire Galactique character. Skills of the players' book go in `other_skills`.

    >>> Character(name="Oriane", characteristics={"strength": 10}).resistance
    24
    """

    guild: Guild = Guild.NONE
    grade: Grade = 0
    characteristics: Characteristics = Characteristics()
    skills: tuple[SkillLine, ...] = ()
    other_skills: tuple[OtherSkill, ...] = ()
    weapon: Weapon = Weapon.FISTS
    armour: Armour = Armour.CLOTHES
    pierced: Annotated[tuple[Height, ...], Label("Ruined parts of the armour")] = ()
    damage: Count = 0
    condition: Condition = Condition.FIT
    sequences_out: Count = 0
    disabled: Annotated[tuple[Location, ...], Label("Disabled until healed")] = ()
    influence_lost: Count = 0
    sway: Sway = Sway.FREE
    reeling: Annotated[bool, Label("Cannot answer the next argument")] = False
    will_spent: Count = 0
    credits: Credits = 0
    items: tuple[Item, ...] = ()
    notes: Annotated[str, Prose()] = ""
    hostile: Annotated[bool, Label("On the opposing side")] = False
    native: Annotated[bool, Label("Used to the local gravity")] = False
    position: Annotated[int, Between(-10_000, 10_000), Label("Position, in metres")] = 0
    missed_against: Annotated[Someone, Unlisted()] = ""
    held_by: Someone = ""
    strangled_for: Annotated[Count, Label("Sequences of strangling")] = 0
    choked: Annotated[Count, Label("Strangling damage")] = 0
    fever: bool = False
    influence_needed: Annotated[int | None, Between(1, 200), Private()] = None
    obeys: Someone = ""
    screened: Annotated[bool, Label("Mind screen")] = False
    boosted: Annotated[tuple[Characteristic, ...], Label("Raised by Will")] = ()
    cargo: tuple[Lot, ...] = ()
    debt: Credits = 0
    days_in_prison: Count = 0
    natural_armour: Count = 0

    def edited(self, before: Self) -> Self:
        """New armour is whole, and the coma follows the damage that is typed in."""
        if self.armour is not before.armour:
            return self.changed(pierced=())
        if self.held_by != before.held_by:
            return self.changed(strangled_for=0, choked=0)
        if (self.damage, self.resistance) == (before.damage, before.resistance):
            return self
        if self.damage < self.resistance and self.condition is Condition.COMA:
            return self.changed(condition=Condition.FIT)
        return self.changed(condition=condition_of(self))

    @property
    def resistance(self) -> int:
        body = self.characteristics
        return max(body.strength + body.dexterity + body.endurance, 1)

    @property
    def mental_resistance(self) -> int:
        return max(sum(self._mental), 1)

    @property
    def physical_evasion(self) -> int:
        return evasion_score(*self._physical)

    @property
    def mental_evasion(self) -> int:
        return evasion_score(*self._mental)

    @property
    def _physical(self) -> list[int]:
        body = self.characteristics
        return [body.strength, body.dexterity, body.endurance]

    @property
    def _mental(self) -> list[int]:
        return [self.characteristics.intelligence, self.characteristics.charm, self.score("will")]

    def score(self, characteristic: str) -> int:
        """A characteristic as it stands: with a weapon prosthesis and psi, less the Will spent."""
        score = int(getattr(self.characteristics, characteristic))
        if characteristic in (Characteristic.STRENGTH, Characteristic.DEXTERITY):
            if (arm := self.level(Skill.WEAPON_PROSTHESIS)) > 0:
                score = prosthesis(score, arm)
        elif characteristic == Characteristic.WILL:
            return max(score - self.will_spent, 0)
        if characteristic in self.boosted:
            score += self.score(Characteristic.WILL)
        return min(score, 60)

    def level(self, skill: str) -> int:
        """A skill's level, or the penalty for lacking it."""
        return self._levels.get(skill, UNTRAINED)

    @property
    def levels(self) -> dict[str, int]:
        return dict(self._levels)

    @cached_property
    def _levels(self) -> dict[str, int]:
        others = {line.name: line.level for line in self.other_skills}
        return others | {line.skill: line.level for line in self.skills}

    def grade_as(self, guild: Guild) -> int:
        return self.grade if self.guild is guild else 0

    def advice(self) -> list[str]:
        listed = [line.skill for line in self.skills]
        notes = [
            translate("{skill} stands twice, and the last line counts.", skill=skill.label)
            for skill in Skill
            if listed.count(skill) > 1
        ]
        notes += [
            translate("{skill} stops at level 6.", skill=discipline.label)
            for discipline in Discipline
            if self.level(discipline) > HIGHEST
        ]
        if armour_modifier(self.armour) and Skill.SUIT not in listed:
            notes.append(translate("This armour needs the Suit skill."))
        return notes


def skills_of(who: Character) -> list[str]:
    return [*who.levels, *(skill for skill in Skill if skill not in who.levels)]


AnySkill = Annotated[str, Among(skills_of)]


def condition_of(who: Character) -> Condition:
    """No resistance left is a coma, even when the damage was typed on to the sheet."""
    spent = who.damage >= who.resistance and who.condition is not Condition.DEAD
    return Condition.COMA if spent else who.condition


def is_down(who: Character) -> bool:
    return condition_of(who) not in (Condition.FIT, Condition.STUNNED)


def is_won_over(who: Character) -> bool:
    """Whether they have lost the influence that the game master set."""
    return who.influence_needed is not None and who.influence_lost >= who.influence_needed


def in_hand(who: Character) -> Weapon:
    """What they can fight with. Without the use of the limb, that is the other fist."""
    needed = LEGS if who.weapon is Weapon.FEET else ARMS
    return who.weapon if needed.isdisjoint(who.disabled) else Weapon.FISTS


def metres_between(one: Character, other: Character) -> int:
    return abs(one.position - other.position)


def paying(who: Character, credits: int) -> Character:
    if credits > who.credits:
        raise RpgkitError(
            "This costs {price} credits, and {name} has {held}.",
            price=credits,
            name=who.name,
            held=who.credits,
        )
    return who.changed(credits=who.credits - credits)
