"""Studying magic with a master, in a laboratory or from a papyrus."""

from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance, Roll, repeat, sure
from rpgkit.rules import (
    GAME_MASTER,
    WEEK,
    Among,
    Between,
    Label,
    Private,
    Reminder,
    RpgkitError,
    Ruling,
    Term,
    Turn,
    event,
    named,
    names,
    phrase,
    reason,
    replacing,
    rule,
    spend,
    told_of,
    translate,
)
from rpgkit.systems.holobar.character import Character, Characteristic, MagicSkill, Papyrus, Points
from rpgkit.systems.holobar.downtime import warning
from rpgkit.systems.holobar.people import UpToDate
from rpgkit.systems.holobar.resolution import (
    CRITICALS,
    CriticalOn01,
    Multiplier,
    Score,
    Skill,
    characteristic_roll,
    roll_under,
    teaches,
)
from rpgkit.systems.holobar.rolling import RULED, CriticalRule
from rpgkit.systems.holobar.scene import Scene
from rpgkit.systems.holobar.settings import CRITICAL_SHARE, EXPERT_FROM, FUMBLES_FROM, STUDY_GAIN
from rpgkit.systems.holobar.wording import raised, tell_die, tell_score

WEEKLY_BONUS = 10

Studied = Annotated[str, Among(lambda who: names(who.magic_skills))]
Coefficient = Annotated[Multiplier, Label("Learning coefficient")]

ANY_MISS = Ruling(
    "Any week that teaches nothing adds its bonus, even a success that was no critical."
)
SICK_WEEK = Ruling("A sick student rolls under the INT with which they began the week.")
LESSON_LEARNT = Ruling(
    "A gain from a papyrus ends the bonus of the failed weeks, as any gain does."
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


class Progress(Term):
    """What the journal calls the outcome of a week."""

    LEARNED = "learned", "Appris"
    NOTHING = "nothing", "Rien d'appris", "Nothing learned"
    RUINED = "ruined", "Papyrus illisible", "Papyrus ruined"

    @property
    def learned(self) -> bool:
        return self is Progress.LEARNED

    @property
    def papyrus_ruined(self) -> bool:
        return self is Progress.RUINED


def _progress(outcome: Lesson | Reading) -> Progress:
    if isinstance(outcome, Reading) and outcome.papyrus_ruined:
        return Progress.RUINED
    return Progress.LEARNED if outcome.learned else Progress.NOTHING


@rule(title="A week of study", headline="learned", rulings=[ANY_MISS, CRITICALS])
def study_week(
    intelligence: Score,
    skill: Skill,
    method: Method = Method.MASTER,
    failed_weeks: Points = 0,
    critical_on_01: CriticalOn01 = True,
) -> Chance[Lesson]:
    """Roll under INT × 5 with a master, or INT × 3 alone, with +10 for each failed week. A success
    gives +{study_gain} % in the skill. From {expert_from} %, it takes a critical."""
    times, expert = _MULTIPLIERS[method], EXPERT_FROM.value
    target = reason(
        "The week's study needs {total} or less",
        (
            phrase("{n} for INT {score} × {times}", score=intelligence, times=times),
            intelligence * times,
        ),
        (phrase("{n} for the failed weeks"), WEEKLY_BONUS * failed_weeks),
    )
    return roll_under(target, critical_on_01).map(
        lambda result: Lesson(teaches(skill, result, expert))
    )


@rule(
    headline="learned",
    steps="Weeks",
    example={"weeks": 2},
    rulings=[ANY_MISS, CRITICALS],
    summary_of=["study_week", "spend_week"],
)
def study(
    intelligence: Score,
    skill: Skill,
    method: Method = Method.MASTER,
    weeks: Annotated[int | None, Between(1, 520), Label("Weeks available, if limited")] = None,
    critical_on_01: CriticalOn01 = True,
) -> Chance[Lesson]:
    """Study week after week, until the skill gains {study_gain} %."""
    # Past this many weeks the bonus changes nothing, so they need no more counting.
    share = CRITICAL_SHARE.value if skill >= EXPERT_FROM.value else 1
    last_useful = (FUMBLES_FROM.value - 1) * share // WEEKLY_BONUS + 1

    def one_week(state: tuple[bool, int]) -> Chance[tuple[bool, int]]:
        failed = state[1]
        following = failed + 1 if weeks else min(failed + 1, last_useful)
        week = study_week(intelligence, skill, method, failed, critical_on_01)
        return week.map(lambda lesson: (True, 0) if lesson.learned else (False, following))

    course = repeat((False, 0), one_week, until=lambda state: state[0] or state[1] == weeks)
    return course.map(lambda state: Lesson(state[0]))


@rule(
    headline="learned",
    rulings=[
        Ruling("Only a failed roll ruins the papyrus, not a success that was no critical."),
        CRITICALS,
    ],
)
def papyrus(
    intelligence: Score,
    skill: Skill,
    coefficient: Coefficient = 3,
    critical_on_01: CriticalOn01 = True,
) -> Chance[Reading]:
    """After a week of reading, roll under INT times the papyrus's secret coefficient, for
    +{study_gain} %. A failure ruins it."""
    roll, expert = characteristic_roll(intelligence, coefficient, critical_on_01), EXPERT_FROM.value
    return roll.map(lambda result: Reading(teaches(skill, result, expert), not result.success))


def _with(later: Scene, name: str, line: MagicSkill) -> Scene:
    who: Character = later[name]
    return later.having(who.changed(magic_skills=replacing(who.magic_skills, line.name, line)))


def _wiser(who: Character, line: MagicSkill, gain: int) -> MagicSkill:
    return line.changed(value=raised(who, line.name, line.value, gain), failed_weeks=0)


def _a_week_on(scene: Scene, who: Character) -> Scene:
    return scene.spending(who.name, spend(1, "{n:week|weeks}") * WEEK)


def _learns(who: Character, roll: Roll[Any]) -> bool:
    learned: bool = roll.outcome.learned
    tell_die(who, roll, phrase("a lesson learnt") if learned else phrase("nothing learnt"))
    return learned


@rule(
    title="Study for a week",
    account="{who} studies {skill} for a week",
    rulings=[ANY_MISS, CRITICALS, SICK_WEEK],
    downtime=True,
)
def spend_week(
    scene: Scene,
    who: UpToDate,
    skill: Studied,
    method: Method = Method.MASTER,
    critical_on_01: CriticalRule = True,
) -> Turn[Scene]:
    """A character studies a magical skill for a week. The sheet remembers the failed weeks."""
    line, later = named(who.magic_skills, skill), _a_week_on(scene, who)
    intelligence, gain = who.characteristics.intelligence, STUDY_GAIN.value

    def apply(roll: Roll[Lesson]) -> Scene:
        if _learns(who, roll):
            return _with(later, who.name, _wiser(who, line, gain))
        event(
            "{name} learns nothing, but next week will be easier.",
            name=who,
            of=who,
            rests_on=ANY_MISS,
        )
        return _with(later, who.name, line.changed(failed_weeks=line.failed_weeks + 1))

    with told_of(who):
        chance = study_week(intelligence, line.value, method, line.failed_weeks, critical_on_01)
    return Turn(chance, apply, tell=_progress, confirm=warning(scene, later))


def _reading(
    scene: Scene, who: Character, scroll: Papyrus, critical_on_01: bool, *reminders: Reminder
) -> Turn[Scene]:
    """A week on a papyrus. If it is on the sheet, its ruin is marked there."""
    line, later = named(who.magic_skills, scroll.skill), _a_week_on(scene, who)
    gain = STUDY_GAIN.value

    def apply(roll: Roll[Reading]) -> Scene:
        learned = _learns(who, roll)
        if roll.outcome.papyrus_ruined:
            event("The papyrus can never be read again.", of=who)
        if roll.outcome.papyrus_ruined and any(scroll is held for held in who.papyri):
            left = replacing(who.papyri, scroll.name, scroll.changed(ruined=True))
            return later.having(later[who.name].changed(papyri=left))
        return _with(later, who.name, _wiser(who, line, gain)) if learned else later

    intelligence = tell_score(who, Characteristic.INTELLIGENCE, who.characteristics.intelligence)
    with told_of(GAME_MASTER):
        chance = papyrus(intelligence, line.value, scroll.coefficient, critical_on_01)
    return Turn(chance, apply, tell=_progress, reminders=reminders, confirm=warning(scene, later))


def _unknown_lesson(scroll: str) -> Turn[Scene]:
    """The players' copy of a sheet lacks a papyrus's skill. They may still ask to study it."""

    def refuse(_: Roll[None]) -> Scene:
        raise RpgkitError("Say on the sheet which magical skill {name} teaches.", name=scroll)

    note = translate("The game master decides what {name} teaches.", name=scroll)
    return Turn(sure(None), refuse, note)


@rule(
    title="Read a papyrus",
    account="{who} reads a papyrus",
    rulings=[CRITICALS, LESSON_LEARNT, SICK_WEEK],
    downtime=True,
    secret=True,
)
def read_papyrus(
    scene: Scene,
    who: UpToDate,
    skill: Studied,
    coefficient: Annotated[Coefficient, RULED, Private()] = 3,
    critical_on_01: CriticalRule = True,
) -> Turn[Scene]:
    """A character spends a week on a papyrus. The roll is secret, to hide its coefficient."""
    ruin = translate("A failure ruins this papyrus. It is on no sheet, so note that yourself.")
    scroll = Papyrus(name=skill, skill=skill, coefficient=coefficient)
    return _reading(scene, who, scroll, critical_on_01, Reminder(ruin))


@rule(
    title="Study a papyrus of the sheet",
    account="{who} studies a papyrus",
    rulings=[CRITICALS, LESSON_LEARNT, SICK_WEEK],
    downtime=True,
    secret=True,
)
def study_papyrus(
    scene: Scene,
    who: UpToDate,
    scroll: Annotated[str, Among(lambda who: names(who.papyri)), Label("Papyrus")],
    critical_on_01: CriticalRule = True,
) -> Turn[Scene]:
    """A character spends a week on a papyrus that they carry. A failure ruins it for good."""
    held = named(who.papyri, scroll)
    if held.ruined:
        raise RpgkitError("{name} is ruined, and can no longer be read.", name=scroll)
    if held.skill not in names(who.magic_skills):
        return _unknown_lesson(scroll)
    return _reading(scene, who, held, critical_on_01)
