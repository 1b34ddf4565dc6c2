"""Rolls from a sheet."""

from typing import Annotated, Any

from rpgkit.chance import Roll
from rpgkit.rules import (
    Among,
    Default,
    Invitation,
    Label,
    Reminder,
    RpgkitError,
    Ruling,
    Turn,
    names,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.holobar.character import (
    AnySkill,
    Character,
    Characteristic,
    skill_names,
)
from rpgkit.systems.holobar.resolution import (
    ADVANTAGE,
    CRITICALS,
    FIFTHS,
    FUMBLES,
    HIGHEST_SKILL,
    HIGHEST_SUCCESS,
    Circumstance,
    CriticalOn01,
    Degree,
    Modifier,
    Multiplier,
    Result,
    Score,
    characteristic_roll,
    circumstance_bonus,
    long_contest,
    resistance,
    roll_under,
    skill_contest,
    skill_roll,
    supported_roll,
    teaches,
)
from rpgkit.systems.holobar.retries import PENALTIES, Failures, Pace, retry_advice, retry_price
from rpgkit.systems.holobar.scene import Attempt, Scene
from rpgkit.systems.holobar.turns import Opponent, Standing, cannot_stand, first_rival

Important = Annotated[bool, Label("An important moment")]
OtherSkill = Annotated[str, Among(lambda who, skill: [n for n in skill_names(who) if n != skill])]

TICKS = Ruling(
    "A supporting roll ticks nothing. A contest has no criticals, so it ticks only below 75 %."
)


def ticking(scene: Scene, who: Character, skill: str, result: Result) -> Scene:
    """The scene with the skill ticked, if the roll teaches. Magical skills have no box."""
    now: Character = scene[who.name]
    line = next((line for line in now.skills if line.name == skill), None)
    if not line or not teaches(line.value, result):
        return scene
    return scene.having(now.changed(skills=replacing(now.skills, skill, line.changed(ticked=True))))


def _burden(who: Character, harder: Invitation) -> list[Reminder]:
    """The rulebook says that a load hinders, but not by how much."""
    if not who.overloaded:
        return []
    text = translate("{name} is overloaded, which may hinder a physical feat.", name=who.name)
    return [Reminder(text, harder)]


def _marking_fumble(scene: Scene, attempt: Attempt, *, fumbled: bool) -> Scene:
    """A fumble is kept on the sheet, so that it outlasts the rolls of others."""
    who: Character = scene[attempt.who]
    line = who.line(attempt.rolled)
    if line.fumbled == fumbled:
        return scene
    field = "magic_skills" if attempt.magic_skill else "skills"
    lines = replacing(getattr(who, field), line.name, line.changed(fumbled=fumbled))
    return scene.having(who.changed(**{field: lines}))


def _attempted(scene: Scene, attempt: Attempt, result: Result) -> Scene:
    """The scene after a skill roll: a failure is remembered, and a success may tick the skill."""
    fumbled = result.degree is Degree.FUMBLE
    scene = _marking_fumble(scene, attempt, fumbled=fumbled)
    if not result.success:
        return scene.changed(last_attempt=attempt.changed(fumbled=fumbled))
    if attempt.important:
        scene = ticking(scene, scene[attempt.who], attempt.rolled, result)
    return scene.changed(last_attempt=None) if scene.last_attempt else scene


def _refuse_after_fumble(who: Character, skill: str) -> None:
    if who.line(skill).fumbled:
        raise RpgkitError("{name} fumbled, and cannot try this again.", name=who.name)


def _old_fumble(who: Character, skill: str) -> list[Reminder]:
    """Only the game master knows whether a fresh roll is for the task that was fumbled."""
    if not who.line(skill).fumbled:
        return []
    text = translate("{name} last fumbled this skill: roll only for another task.", name=who.name)
    return [Reminder(text)]


def _needed(target: int) -> str:
    if target <= 0:
        return translate("This cannot succeed.")
    return translate("Roll {target} or less.", target=min(target, HIGHEST_SUCCESS))


@rule(
    title="Use a skill",
    account="{who} uses {skill}",
    rulings=[FUMBLES, CRITICALS, TICKS],
    upfront=["skill", "circumstance"],
)
def use_skill(
    scene: Scene,
    who: Standing,
    skill: AnySkill,
    circumstance: Circumstance = Circumstance.NORMAL,
    support: Annotated[OtherSkill | None, Label("Supporting skill")] = None,
    modifier: Modifier = 0,
    failures: Annotated[Failures, Label("Hasty retries")] = 0,
    important: Important = True,
    critical_on_01: CriticalOn01 = True,
) -> Turn[Scene]:
    """Roll under a skill of the sheet. At an important moment a success ticks the skill for
    experience; from 75 %, only a critical does."""
    if failures:
        _refuse_after_fumble(who, skill)
    value, bonus = who.skill(skill), modifier + circumstance_bonus(circumstance)
    total = bonus + retry_price(failures).modifier
    magical = skill in names(who.magic_skills)
    attempt = Attempt(
        who=who.name,
        skill="" if magical else skill,
        magic_skill=skill if magical else "",
        modifier=bonus,
        hasty=failures,
        important=important,
        critical_on_01=critical_on_01,
    )
    if support:
        chance = supported_roll(value, who.skill(support), total, critical_on_01)
        note = translate(
            "Roll the supporting skill first. It moves the target of {target} by +10, +25 or −25, "
            "unless it simply fails.",
            target=value + total,
        )
    else:
        chance = skill_roll(value, total, critical_on_01)
        note = _needed(value + total)
    harder = use_skill.invite(
        translate("Roll at −10 %"),
        who=who.name,
        skill=skill,
        circumstance=circumstance,
        support=support,
        modifier=modifier - 10,
        failures=failures,
        important=important,
        critical_on_01=critical_on_01,
    )
    return Turn(
        chance,
        lambda roll: _attempted(scene, attempt, roll.outcome),
        note,
        lambda: retry_advice(min(max(value + bonus, 0), HIGHEST_SKILL)),
        reminders=_old_fumble(who, skill) + _burden(who, harder),
    )


@rule(
    title="Try again",
    rulings=[
        PENALTIES,
        Ruling("A retry keeps its circumstances, but not the help of a supporting roll."),
    ],
    follows=["last_attempt"],
    upfront=["pace"],
)
def retry(scene: Scene, pace: Pace = Pace.SLOW) -> Turn[Scene]:
    """Try the skill roll that just failed again, in twice the time or at a growing penalty."""
    last = scene.last_attempt
    if not last:
        raise RpgkitError("No skill roll has just failed.")
    who: Character = scene[last.who]
    _refuse_after_fumble(who, last.rolled)
    if reason := cannot_stand(who):
        raise RpgkitError("{reason}", reason=reason)
    target = who.skill(last.rolled) + last.modifier
    if pace is Pace.SLOW:
        attempt = last.changed(slow=last.slow + 1)
        time = retry_price(attempt.slow, pace).time
        price = translate("It takes {time} times as long as the first attempt.", time=time)
    else:
        attempt = last.changed(hasty=last.hasty + 1)
        penalty = retry_price(attempt.hasty, pace).modifier
        target += penalty
        price = translate("Haste costs {penalty} %.", penalty=-penalty)
    return Turn(
        roll_under(target, last.critical_on_01),
        lambda roll: _attempted(scene, attempt, roll.outcome),
        f"{_needed(target)} {price}",
        throwers={"": who.name},
    )


@rule(
    title="Use a characteristic", account="{who} rolls under {characteristic}", rulings=[CRITICALS]
)
def use_characteristic(
    scene: Scene,
    who: Standing,
    characteristic: Characteristic = Characteristic.STRENGTH,
    multiplier: Multiplier = 3,
    critical_on_01: CriticalOn01 = True,
) -> Turn[Scene]:
    """Roll under a characteristic of the sheet, times a multiplier."""
    score = who.score(characteristic)
    chance = characteristic_roll(score, multiplier, critical_on_01)
    return Turn(chance, lambda _: scene, _needed(score * multiplier))


@rule(
    title="Overcome a resistance",
    account="{who} tries to overcome a resistance",
    rulings=[ADVANTAGE],
)
def overcome(
    scene: Scene,
    who: Standing,
    characteristic: Characteristic = Characteristic.STRENGTH,
    passive: Score = 10,
    circumstance: Circumstance = Circumstance.NORMAL,
) -> Turn[Scene]:
    """Set a characteristic of the sheet against whatever resists it."""
    chance = resistance(who.score(characteristic), passive, circumstance_bonus(circumstance))
    return Turn(chance, lambda _: scene)


def _answering(scene: Scene, target: str, skill: str) -> str | None:
    """The skill that an opponent starts with: the same one if they have it."""
    known = skill_names(scene[target])
    return skill if skill in known else next(iter(known), None)


@rule(
    title="Oppose someone",
    account="{who} sets {skill} against {target}'s {target_skill}",
    rulings=[FIFTHS, TICKS, ADVANTAGE],
    upfront=["skill", "target", "target_skill", "long"],
)
def oppose(
    scene: Scene,
    who: Standing,
    skill: AnySkill,
    target: Annotated[Opponent, Default(first_rival)],
    target_skill: Annotated[
        str, Among(lambda scene, target: skill_names(scene[target])), Default(_answering)
    ],
    long: Annotated[bool, Label("A long contest")] = False,
    important: Important = True,
    circumstance: Circumstance = Circumstance.NORMAL,
) -> Turn[Scene]:
    """Set one character's skill against another's, in one roll or in a long contest."""
    other: Character = scene[target]
    contest = long_contest if long else skill_contest
    chance = contest(who.skill(skill), other.skill(target_skill), circumstance_bonus(circumstance))

    def apply(roll: Roll[Any]) -> Scene:
        won = roll.outcome.won if long else roll.outcome.success
        # In a single roll, the passive side throws no die, and so learns nothing.
        if not important or not (won or long):
            return scene
        winner, used = (who, skill) if won else (other, target_skill)
        return ticking(scene, winner, used, Result(Degree.SUCCESS))

    return Turn(chance, apply, throwers={translate("Opponent"): target})
