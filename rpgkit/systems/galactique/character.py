"""The sheet: as much of it as the game master's book uses."""

from typing import Annotated

from rpgkit import rules
from rpgkit.rules import Among, Label, Prose, Record, RpgkitError, Term, translate
from rpgkit.systems.galactique.gear import (
    Credits,
    Quality,
    State,
    armour_modifier,
    breakdown,
    prosthesis,
)
from rpgkit.systems.galactique.resolution import (
    UNTRAINED,
    Characteristic,
    Count,
    Grade,
    Level,
    Score,
    TechLevel,
    evasion_score,
)
from rpgkit.systems.galactique.terms import (
    HIGHEST,
    Armour,
    Condition,
    Discipline,
    Height,
    Location,
    Sway,
    Weapon,
)


class Guild(Term):
    NONE = "none", "Aucune", "No guild"
    PRIEST = "priest", "Prêtre"
    SOLDIER = "soldier", "Soldat"
    MERCHANT = "merchant", "Marchand"
    NAVYBORG = "navyborg", "Navyborg"
    TEKNO = "tekno", "Tekno"


class Skill(Term):
    """The skills that the game master's book names."""

    DRIVING_1 = "driving_1", "Conduite NT 1"
    DRIVING_2 = "driving_2", "Conduite NT 2"
    DRIVING_3 = "driving_3", "Conduite NT 3"
    DRIVING_4 = "driving_4", "Conduite NT 4"
    DRIVING_5 = "driving_5", "Conduite NT 5"
    DRIVING_6 = "driving_6", "Conduite NT 6"
    TELEKINESIS = "telekinesis", "Télékinésie"
    TELEPATHY = "telepathy", "Télépathie"
    DISGUISE = "disguise", "Déguisement"
    AWARENESS = "awareness", "Conscience"
    MEDICINE = "medicine", "Médecine"
    TACTICS = "tactics", "Tactique"
    UNARMED_COMBAT = "unarmed_combat", "Combat à mains nues"
    COMMAND = "command", "Commandement"
    CLOSE_COMBAT = "close_combat", "Combat au contact"
    RANGED_COMBAT = "ranged_combat", "Combat à distance"
    BRIBERY = "bribery", "Corruption"
    LANGUAGES = "languages", "Langages E.T."
    HAGGLING = "haggling", "Marchandage"
    HYPNOTISM = "hypnotism", "Hypnotisme"
    VALUATION = "valuation", "Estimation"
    WEAPON_PROSTHESIS = "weapon_prosthesis", "Prothèse-arme"
    SUIT = "suit", "Combinaison"
    ROBOT_COMBAT = "robot_combat", "Combat robot"
    REPAIR_PROSTHESIS = "repair_prosthesis", "Prothèse-répar"
    CONVERSION = "conversion", "Conversion"
    ADMINISTRATION = "administration", "Administration"
    MECHANICS = "mechanics", "Mécanique"
    REPAIR_4 = "repair_4", "Réparation NT 4"
    COMPUTING = "computing", "Informatique"
    ROBOTICS = "robotics", "Robotique"
    SEDUCTION = "seduction", "Séduction"
    FAITH = "faith", "Foi"
    LOGIC = "logic", "Logique"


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


class Item(Record):
    name: str
    tech_level: TechLevel = 3
    quality: Quality = 8
    damage: Count = 0

    @property
    def state(self) -> State:
        return breakdown(self.tech_level, self.quality, self.damage).state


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

    @property
    def resistance(self) -> int:
        return max(sum(self._physical), 1)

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
        return [score for _, score in self.characteristics][:3]

    @property
    def _mental(self) -> list[int]:
        return [self.score(characteristic) for characteristic in list(Characteristic)[3:]]

    def score(self, characteristic: str) -> int:
        """A characteristic as it stands: with a weapon prosthesis, and less the Will spent."""
        score = int(getattr(self.characteristics, characteristic))
        if characteristic in (Characteristic.STRENGTH, Characteristic.DEXTERITY):
            return min(prosthesis(score, self.level(Skill.WEAPON_PROSTHESIS)), 60)
        return max(score - self.will_spent, 0) if characteristic == Characteristic.WILL else score

    def level(self, skill: str) -> int:
        """A skill's level, or the penalty for lacking it."""
        return self.levels.get(skill, UNTRAINED)

    @property
    def levels(self) -> dict[str, int]:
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


def require_awake(who: Character, stopped_by: Condition = Condition.KNOCKED_OUT) -> None:
    if (condition := condition_of(who)).rank >= stopped_by.rank:
        state = condition.label.lower()
        raise RpgkitError("{name} cannot act: {state}.", name=who.name, state=state)
