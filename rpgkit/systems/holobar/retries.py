"""Trying again after a failure: slowly, or at a penalty."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, repeat
from rpgkit.rules import Between, Percent, Report, Ruling, Term, rule, translate
from rpgkit.systems.holobar.resolution import (
    CRITICALS,
    CriticalOn01,
    Degree,
    Result,
    Skill,
    skill_roll,
)

MOST_RETRIES = 20

Failures = Annotated[int, Between(0, MOST_RETRIES, usual=(0, 4))]
Attempts = Annotated[int, Between(1, 20, usual=(1, 6))]

PENALTIES = Ruling("After −10, −25, −50 and −75, each further retry costs 25 more.")
LAST_RETRY = Ruling(
    "A task has 20 retries at each pace. The last takes a million times as long, or costs 475 %."
)


class Pace(Term):
    SLOW = "slow", "En doublant le temps", "Twice as slow each time"
    HASTY = "hasty", "Avec un malus", "At a penalty"


class Retry(NamedTuple):
    modifier: int
    time: int


@rule(title="Price of a retry", rulings=[PENALTIES])
def retry_price(failures: Failures = 1, pace: Pace = Pace.HASTY) -> Retry:
    """Each retry takes twice as long as the last attempt, or takes a growing penalty. There is no
    retry after a fumble."""
    if pace is Pace.SLOW:
        return Retry(0, 2**failures)
    if failures == 0:
        return Retry(0, 1)
    return Retry(-10 if failures == 1 else -25 * (failures - 1), 1)


class Persistence(NamedTuple):
    degree: Degree
    success: bool
    attempts: int
    time: int


@rule(
    title="Keep trying",
    headline="success",
    chart="degree",
    steps="Attempts",
    rulings=[PENALTIES, CRITICALS],
    summary_of=["skill_roll", "retry_price", "retry"],
)
def keep_trying(
    skill: Skill,
    attempts: Attempts = 3,
    pace: Pace = Pace.SLOW,
    critical_on_01: CriticalOn01 = True,
) -> Chance[Persistence]:
    """Try until a success, a fumble or the last attempt. Time is counted in first attempts."""

    def again(so_far: Persistence) -> Chance[Persistence]:
        modifier, time = retry_price(so_far.attempts, pace)

        def record(result: Result) -> Persistence:
            return Persistence(
                result.degree, result.success, so_far.attempts + 1, so_far.time + time
            )

        return skill_roll(skill, modifier, critical_on_01).map(record)

    return repeat(
        Persistence(Degree.FAILURE, False, 0, 0),
        again,
        until=lambda so_far: so_far.degree is not Degree.FAILURE or so_far.attempts == attempts,
    )


@rule(title="Slowly, or at a penalty?", rulings=[PENALTIES])
def retry_advice(skill: Skill, time: Annotated[int, Between(1, 100, usual=(1, 15))] = 7) -> Report:
    """The best chance that each pace gives in the time available, counted in first attempts. The
    hasty one stops once the penalty leaves no chance."""
    rows = []
    for pace in Pace:
        prices = [retry_price(failures, pace) for failures in range(20)]
        useful = [
            count
            for count in range(1, len(prices) + 1)
            if sum(p.time for p in prices[:count]) <= time
            and skill + prices[count - 1].modifier > 0
        ]
        attempts = max(useful, default=1)
        tried = keep_trying(skill, attempts, pace)
        success, fumble = tried.odds("success").of(True), tried.odds("degree").of(Degree.FUMBLE)
        rows.append((pace, attempts, Percent(success), Percent(fumble), tried.odds("time").mean()))
    columns = (
        "",
        translate("Attempts"),
        translate("Success"),
        translate("Fumble"),
        translate("Time, on average"),
    )
    best = max((0, 1), key=lambda row: (rows[row][2].value, -rows[row][4]))
    return Report("", columns, rows, best=best)
