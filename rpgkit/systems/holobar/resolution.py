"""Rolls under a characteristic or a skill, and the resistance table."""

from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance, die, largest, remembered, repeat, smallest, together
from rpgkit.rules import (
    Between,
    Default,
    Label,
    Percent,
    Report,
    Ruling,
    Term,
    is_heard,
    phrase,
    reason,
    rule,
    translate,
)
from rpgkit.systems.holobar.settings import CRITICAL_ON_01, CRITICAL_SHARE, FUMBLES_FROM

HIGHEST_SKILL = 500
FARTHEST = 20_000
SKILL_TO_CHARACTERISTIC = 5

Skill = Annotated[int, Between(0, HIGHEST_SKILL, usual=(0, 100))]
Score = Annotated[int, Between(0, 100, usual=(3, 18))]
Modifier = Annotated[int, Between(-1000, 500, usual=(-25, 25))]
# Circumstances, support, haste and a coma pile up past the range of one modifier.
Modifiers = Annotated[int, Between(-10_000, 10_000, usual=(-25, 25))]
Edge = Annotated[int, Between(-100, 100, usual=(-20, 20))]
Multiplier = Annotated[int, Between(1, 10, usual=(1, 5))]
CriticalOn01 = Annotated[
    bool, Label("01 is always critical"), Default(lambda: CRITICAL_ON_01.value)
]

FUMBLES = Ruling(
    "The fumble range holds at any skill, and 00 is 100. "
    "A modified skill of 0 or less cannot succeed."
)
CRITICALS = Ruling(
    "The critical range is a share of the modified skill, rounded down, and at least 01.",
    switch="critical_on_01",
)
BLANK_CELLS = Ruling(
    "Blank cells of the resistance table are certain success or certain failure. "
    "The table has no criticals and no fumbles."
)
FIFTHS = Ruling("A skill / 5 rounds down.")
ADVANTAGE = Ruling(
    "On the resistance table, circumstances add to the active side's chance. In a long contest, "
    "they also come off the other side's."
)


class Degree(Term):
    FUMBLE = "fumble", "Maladresse"
    FAILURE = "failure", "Échec"
    SUCCESS = "success", "Réussite"
    CRITICAL = "critical", "Réussite critique"


class Result(NamedTuple):
    degree: Degree

    @property
    def success(self) -> bool:
        return self.degree in (Degree.SUCCESS, Degree.CRITICAL)


class Resisted(NamedTuple):
    success: bool


class Circumstance(Term):
    VERY_HARD = "very_hard", "Très difficile"
    HARD = "hard", "Difficile"
    NORMAL = "normal", "Normale"
    EASY = "easy", "Facile"
    VERY_EASY = "very_easy", "Outrageusement facile"


def up_to_00(lowest: int) -> Any:
    return phrase("{lowest} to 00", lowest=lowest) if lowest < 100 else phrase("00 alone")


def _tell_ranges(target: int, critical: int, fumbles: Any) -> None:
    if target <= 0:
        reason(
            "This cannot succeed, and {fumbles} is a fumble.",
            fumbles=fumbles,
            rests_on=FUMBLES,
        )
    elif critical:
        reason(
            "{most} or less is a critical, and {fumbles} a fumble.",
            fumbles=fumbles,
            most=critical,
            rests_on=CRITICALS,
        )
    else:
        reason(
            "It is too low for a critical, and {fumbles} is a fumble.",
            fumbles=fumbles,
            rests_on=CRITICALS,
        )


@remembered
def _degrees(target: int, critical_on_01: bool) -> Chance[Result]:
    fumble = FUMBLES_FROM.value
    success = smallest(target, fumble - 1)
    critical = smallest(largest(target // CRITICAL_SHARE.value, int(critical_on_01)), success)
    if is_heard():
        _tell_ranges(target, critical, up_to_00(fumble))
    return die(100).bands(
        (critical, Result(Degree.CRITICAL)),
        (success, Result(Degree.SUCCESS)),
        (fumble - 1, Result(Degree.FAILURE)),
        otherwise=Result(Degree.FUMBLE),
    )


@rule(
    title="Any d100 roll",
    headline="success",
    chart="degree",
    example={"target": 50},
    rulings=[FUMBLES, CRITICALS],
)
def percentile_roll(
    target: Annotated[int, Between(-FARTHEST, FARTHEST, usual=(0, 100)), Label("Roll under")],
    critical_on_01: CriticalOn01 = True,
) -> Chance[Result]:
    """Skills, characteristics, shock and study all come down to a d100 at or under a number, which
    gives one of the four degrees."""
    return _degrees(target, critical_on_01)


def roll_under(target: int, critical_on_01: bool) -> Chance[Result]:
    """The d100 inside another rule, or what a variant has in its place."""
    if percentile_roll.current() is percentile_roll:
        return _degrees(target, critical_on_01)
    return percentile_roll(largest(-FARTHEST, smallest(target, FARTHEST)), critical_on_01)


def multiplied(score: int, multiplier: int) -> int:
    target = score * multiplier
    reason(
        "The roll needs {target} or less: {score} × {times}.",
        target=target,
        score=score,
        times=multiplier,
    )
    return target


def teaches(skill: int, result: Result, expert: int) -> bool:
    """From the skill of an `expert`, only a critical teaches anything."""
    if result.degree is Degree.SUCCESS and skill >= expert:
        reason("From {expert} %, only a critical teaches anything.", expert=expert)
        return False
    return result.success


@rule(headline="success", chart="degree", rulings=[FUMBLES, CRITICALS])
def skill_roll(
    skill: Skill,
    modifier: Modifiers = 0,
    critical_on_01: CriticalOn01 = True,
) -> Chance[Result]:
    """Roll a d100 at or under the skill. The lowest 1/{critical_share} of that range is a critical,
    and {fumbles_from} or more is a fumble."""
    return roll_under(skill + modifier, critical_on_01)


@rule(headline="success", chart="degree", rulings=[FUMBLES, CRITICALS])
def characteristic_roll(
    characteristic: Score, multiplier: Multiplier = 3, critical_on_01: CriticalOn01 = True
) -> Chance[Result]:
    """When no skill fits, roll under a characteristic times 5 for an easy task, down to times 1
    for a very hard one."""
    return roll_under(multiplied(characteristic, multiplier), critical_on_01)


_BONUSES = {
    Circumstance.VERY_HARD: -20,
    Circumstance.HARD: -10,
    Circumstance.NORMAL: 0,
    Circumstance.EASY: 10,
    Circumstance.VERY_EASY: 20,
}


@rule(title="Circumstances")
def circumstance_bonus(circumstance: Circumstance = Circumstance.HARD) -> int:
    """From −20 for a very hard task to +20 for a very easy one."""
    return _BONUSES[circumstance]


@rule(headline="success", example={"active": 14, "passive": 18}, rulings=[BLANK_CELLS])
def resistance(active: Score, passive: Score, modifier: Edge = 0) -> Chance[Resisted]:
    """Equal characteristics give an even chance, and each point of difference moves it by 5 %."""
    target = reason(
        "With {active} against {passive}, the roll needs {total} or less",
        ("", 50),
        (phrase("{n} for the difference"), 5 * (active - passive)),
        (phrase("modifier"), modifier),
        active=active,
        passive=passive,
    )
    return die(100).bands((target, Resisted(True)), otherwise=Resisted(False))


@rule(rulings=[BLANK_CELLS])
def resistance_table(lowest: Score = 3) -> Report:
    """The chance of success, in per cent, with the active characteristic across and the passive
    one down."""
    scores = range(lowest, min(lowest + 16, 101))
    rows = [
        (passive, *(Percent(resistance(a, passive).odds("success").of(True)) for a in scores))
        for passive in scores
    ]
    columns = translate("Passive \\ active"), *map(str, scores)
    return Report(translate("Resistance table"), columns, rows, heat=True)


def _fifth(skill: int) -> int:
    score = skill // SKILL_TO_CHARACTERISTIC
    reason("A skill of {skill} counts as {score}.", skill=skill, score=score, rests_on=FIFTHS)
    return score


@rule(title="Skill against skill", headline="success", rulings=[FIFTHS, BLANK_CELLS, ADVANTAGE])
def skill_contest(skill: Skill, opponent_skill: Skill, modifier: Edge = 0) -> Chance[Resisted]:
    """Divide both skills by five, and let the active side roll on the resistance table."""
    return resistance(_fifth(skill), _fifth(opponent_skill), modifier)


class Victory(NamedTuple):
    won: bool


@rule(headline="won", steps="Exchanges", rulings=[FIFTHS, BLANK_CELLS, ADVANTAGE])
def long_contest(skill: Skill, opponent_skill: Skill, modifier: Edge = 0) -> Chance[Victory]:
    """Both sides roll on the resistance table, again and again, until only one succeeds."""
    first = skill_contest(skill, opponent_skill, modifier)
    reply = skill_contest(opponent_skill, skill, -modifier).thrown_by(translate("Opponent"))
    both = together(first, reply)
    exchange = both.map(lambda pair: None if pair[0] == pair[1] else pair[0].success)
    haggle = repeat(None, lambda _: exchange, until=lambda won: won is not None)
    return haggle.map(lambda won: Victory(bool(won)))


@rule
def support_bonus(degree: Degree = Degree.SUCCESS) -> int:
    """A supporting roll gives +10 on a success, +25 on a critical and −25 on a fumble."""
    return {Degree.FUMBLE: -25, Degree.FAILURE: 0, Degree.SUCCESS: 10, Degree.CRITICAL: 25}[degree]


@rule(
    headline="success",
    chart="degree",
    rulings=[CRITICALS],
    summary_of=["skill_roll", "support_bonus"],
)
def supported_roll(
    skill: Skill,
    support: Annotated[Skill, Label("Supporting skill")],
    modifier: Modifier = 0,
    critical_on_01: CriticalOn01 = True,
) -> Chance[Result]:
    """Roll a supporting skill first, such as a lore or a craft. It changes the main roll."""
    return skill_roll(support, 0, critical_on_01).then(
        lambda first: skill_roll(skill, modifier + support_bonus(first.degree), critical_on_01)
    )
