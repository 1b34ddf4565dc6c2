"""Studying magic with a master, in a laboratory or from a papyrus."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, Roll, repeat
from rpgkit.rules import Among, Between, Label, Ruling, Term, Turn, named, names, replacing, rule
from rpgkit.systems.holobar.character import Character, MagicSkill, Points, Scene, require_standing
from rpgkit.systems.holobar.resolution import (
    CRITICAL_SHARE,
    EXPERT,
    HIGHEST_SUCCESS,
    Multiplier,
    Score,
    Skill,
    roll_under,
    teaches,
)

WEEKLY_BONUS = 10
GAIN = 5

Studied = Annotated[str, Among(lambda who: names(who.magic_skills))]
Coefficient = Annotated[Multiplier, Label("Learning coefficient")]

ANY_MISS = Ruling(
    "Any week that teaches nothing adds its bonus, even a success that was no critical."
)


class Method(Term):
    MASTER = "master", "Avec un maître", "With a master"
    LABORATORY = "laboratory", "En laboratoire", "In a laboratory"


_MULTIPLIERS = {Method.MASTER: 5, Method.LABORATORY: 3}


class Lesson(NamedTuple):
    learned: bool


class Reading(NamedTuple):
    learned: bool
    papyrus_ruined: bool


@rule(title="A week of study", headline="learned", rulings=[ANY_MISS])
def study_week(
    intelligence: Score, skill: Skill, method: Method = Method.MASTER, failed_weeks: Points = 0
) -> Chance[Lesson]:
    """Roll under INT × 5 with a master, or INT × 3 alone, with +10 for each failed week. A success
    gives +5 % in the skill. From 75 %, it takes a critical."""
    target = intelligence * _MULTIPLIERS[method] + WEEKLY_BONUS * failed_weeks
    return roll_under(target).map(lambda result: Lesson(teaches(skill, result)))


@rule(headline="learned", steps="Weeks", example={"weeks": 2}, rulings=[ANY_MISS])
def study(
    intelligence: Score,
    skill: Skill,
    method: Method = Method.MASTER,
    weeks: Annotated[int | None, Between(1, 520), Label("Weeks available, if limited")] = None,
) -> Chance[Lesson]:
    """Study week after week, until the skill gains 5 %."""
    # Past this many weeks the bonus changes nothing, so they need no more counting.
    last_useful = HIGHEST_SUCCESS * (CRITICAL_SHARE if skill >= EXPERT else 1) // WEEKLY_BONUS + 1

    def one_week(state: tuple[bool, int]) -> Chance[tuple[bool, int]]:
        failed = state[1]
        following = failed + 1 if weeks else min(failed + 1, last_useful)
        week = study_week(intelligence, skill, method, failed)
        return week.map(lambda lesson: (True, 0) if lesson.learned else (False, following))

    course = repeat((False, 0), one_week, until=lambda state: state[0] or state[1] == weeks)
    return course.map(lambda state: Lesson(state[0]))


@rule(
    headline="learned",
    rulings=[Ruling("Only a failed roll ruins the papyrus, not a success that was no critical.")],
)
def papyrus(intelligence: Score, skill: Skill, coefficient: Coefficient = 3) -> Chance[Reading]:
    """After a week of reading, roll under INT times the papyrus's secret coefficient, for +5 %. A
    failure ruins it."""
    roll = roll_under(intelligence * coefficient)
    return roll.map(lambda result: Reading(teaches(skill, result), not result.success))


def _with(scene: Scene, who: Character, line: MagicSkill) -> Scene:
    return scene.having(who.changed(magic_skills=replacing(who.magic_skills, line.name, line)))


@rule(title="Study for a week", rulings=[ANY_MISS])
def spend_week(
    scene: Scene, who: Character, skill: Studied, method: Method = Method.MASTER
) -> Turn[Scene]:
    """A character studies a magical skill for a week. The sheet remembers the failed weeks."""
    require_standing(who)
    line = named(who.magic_skills, skill)

    def apply(roll: Roll[Lesson]) -> Scene:
        if roll.outcome.learned:
            return _with(scene, who, line.changed(value=line.value + GAIN, failed_weeks=0))
        return _with(scene, who, line.changed(failed_weeks=line.failed_weeks + 1))

    intelligence = who.characteristics.intelligence
    return Turn(study_week(intelligence, line.value, method, line.failed_weeks), apply)


@rule(title="Read a papyrus")
def read_papyrus(
    scene: Scene, who: Character, skill: Studied, coefficient: Coefficient = 3
) -> Turn[Scene]:
    """A character spends a week on a papyrus. Make the roll secret to hide its coefficient."""
    require_standing(who)
    line = named(who.magic_skills, skill)
    wiser = _with(scene, who, line.changed(value=line.value + GAIN))
    chance = papyrus(who.characteristics.intelligence, line.value, coefficient)
    return Turn(chance, lambda roll: wiser if roll.outcome.learned else scene)
