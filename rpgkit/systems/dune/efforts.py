"""What a character brings to a test, and what they bring if nobody says."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from rpgkit.rules import Bought, ChosenBy, Default, Record
from rpgkit.systems.dune.character import Character, Drive, Skill
from rpgkit.systems.dune.resolution import ExtraDice
from rpgkit.systems.dune.scene import InThreat

# What every test's panel shows, since players choose it every time.
EVERYDAY = ("effort.extra_dice", "effort.in_threat", "helpers")


class Spending(Record):
    """What is bought for a test, once its difficulty is known."""

    extra_dice: ExtraDice = 0
    in_threat: InThreat = 0
    determination: bool = False


class Effort(Record):
    """What a character brings to one test."""

    skill: Skill = Skill.BATTLE
    drive: Drive = Drive.DUTY
    extra_dice: Annotated[ExtraDice, Bought()] = 0
    in_threat: InThreat = 0
    focus: bool = False
    determination: Annotated[bool, Bought()] = False


E = TypeVar("E", bound=Effort)
PLAIN_EFFORT, NO_SPENDING = Effort(), Spending()


@lru_cache(maxsize=128)
def _effort(kind: type[Effort], skill: Skill, drive: Drive, focus: bool) -> Any:
    return kind(skill=skill, drive=drive, focus=focus)


def best_effort(kind: type[E], who: Character, skill: Skill = Skill.BATTLE) -> E:
    """A skill with the character's best drive, and with a focus if they have one for it."""
    effort: E = _effort(kind, skill, who.best_drive, who.has_focus_in(skill))
    return effort


def plain_effort(who: Character, skill: Skill) -> Effort:
    """With no focus, since the game master may well choose another skill."""
    return Effort(skill=skill, drive=who.best_drive)


def skill_in(given: Mapping[str, Any], otherwise: Skill) -> Skill:
    return Effort(skill=given["skill"]).skill if "skill" in given else otherwise


BestEffort = Annotated[Effort, Default(lambda who: plain_effort(who, who.best_skill))]
BattleEffort = Annotated[
    Effort, Default(lambda who, given: best_effort(Effort, who, skill_in(given, Skill.BATTLE)))
]
Resistance = Annotated[
    Effort,
    ChosenBy("target"),
    Default(lambda scene, target, effort: plain_effort(scene[target], effort.skill)),
]
