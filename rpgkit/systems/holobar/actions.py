"""Rolls from a sheet."""

from typing import Annotated

from rpgkit.chance import Roll
from rpgkit.rules import Among, Label, Ruling, Turn, names, replacing, rule, translate
from rpgkit.systems.holobar.character import (
    AnySkill,
    Character,
    Characteristic,
    Scene,
    require_standing,
)
from rpgkit.systems.holobar.resolution import (
    CRITICALS,
    FIFTHS,
    FUMBLES,
    HIGHEST_SKILL,
    HIGHEST_SUCCESS,
    Circumstance,
    Degree,
    Modifier,
    Multiplier,
    Result,
    Score,
    characteristic_roll,
    circumstance_bonus,
    long_contest,
    resistance,
    skill_contest,
    skill_roll,
    supported_roll,
    teaches,
)
from rpgkit.systems.holobar.retries import Failures, retry_advice, retry_price

Important = Annotated[bool, Label("An important moment")]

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


@rule(title="Use a skill", rulings=[FUMBLES, CRITICALS, TICKS])
def use_skill(
    scene: Scene,
    who: Character,
    skill: AnySkill,
    circumstance: Circumstance = Circumstance.NORMAL,
    support: Annotated[AnySkill | None, Label("Supporting skill")] = None,
    modifier: Modifier = 0,
    failures: Annotated[Failures, Label("Hasty retries")] = 0,
    important: Important = True,
) -> Turn[Scene]:
    """Roll under a skill of the sheet. At an important moment a success ticks the skill for
    experience; from 75 %, only a critical does."""
    require_standing(who)
    value = who.skill(skill)
    modifier += circumstance_bonus(circumstance)
    first_try = min(max(value + modifier, 0), HIGHEST_SKILL)
    modifier += retry_price(failures).modifier

    def apply(roll: Roll[Result]) -> Scene:
        return ticking(scene, who, skill, roll.outcome) if important else scene

    chance = (
        supported_roll(value, who.skill(support), modifier)
        if support
        else skill_roll(value, modifier)
    )
    note = translate("Roll {target} or less.", target=min(value + modifier, HIGHEST_SUCCESS))
    return Turn(chance, apply, note, lambda: retry_advice(first_try))


@rule(title="Use a characteristic")
def use_characteristic(
    scene: Scene,
    who: Character,
    characteristic: Characteristic = Characteristic.STRENGTH,
    multiplier: Multiplier = 3,
) -> Turn[Scene]:
    """Roll under a characteristic of the sheet, times a multiplier."""
    require_standing(who)
    return Turn(characteristic_roll(who.score(characteristic), multiplier), lambda _: scene)


@rule(title="Overcome a resistance")
def overcome(
    scene: Scene,
    who: Character,
    characteristic: Characteristic = Characteristic.STRENGTH,
    passive: Score = 10,
) -> Turn[Scene]:
    """Set a characteristic of the sheet against whatever resists it."""
    require_standing(who)
    return Turn(resistance(who.score(characteristic), passive), lambda _: scene)


@rule(title="Oppose someone", rulings=[FIFTHS, TICKS])
def oppose(
    scene: Scene,
    who: Character,
    skill: AnySkill,
    target: Annotated[
        str, Among(lambda scene, who: [n for n in names(scene.characters) if n != who.name])
    ],
    target_skill: Annotated[str, Among(lambda scene, target: names(scene[target].skills))],
    long: Annotated[bool, Label("A long contest")] = False,
    important: Important = True,
) -> Turn[Scene]:
    """Set one character's skill against another's, in one roll or in a long contest."""
    require_standing(who)
    contest = long_contest if long else skill_contest
    wiser = ticking(scene, who, skill, Result(Degree.SUCCESS)) if important else scene
    chance = contest(who.skill(skill), scene[target].skill(target_skill))
    return Turn(chance, lambda roll: wiser if roll.outcome[0] else scene)
