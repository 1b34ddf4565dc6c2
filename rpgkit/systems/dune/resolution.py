"""Skill tests, contests and extended tasks."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, die, pool, remembered, repeat, smallest, together
from rpgkit.rules import (
    Addend,
    Between,
    Default,
    Label,
    Record,
    RpgkitError,
    Ruling,
    phrase,
    reason,
    rule,
    translate,
    unexplained,
)
from rpgkit.systems.dune.settings import (
    ANY_SUCCESS_SCORES,
    COMPLICATIONS_FROM,
    POINTS_A_PASS,
    TIES_WIN,
)

BASE_DICE = 2
MOST_BOUGHT_DICE = 3

# A target stays under 20, so a 20 is never a success.
Rating = Annotated[int, Between(1, 9, usual=(4, 8))]
Difficulty = Annotated[int, Between(0, 30, usual=(0, 5))]
ExtraDice = Annotated[int, Between(0, MOST_BOUGHT_DICE, usual=(0, MOST_BOUGHT_DICE))]
Quality = Annotated[int, Between(0, 10)]
Requirement = Annotated[int, Between(1, 100, usual=(4, 16))]
TiesWin = Annotated[bool, Default(lambda: TIES_WIN.value)]
AnySuccessScores = Annotated[bool, Default(lambda: ANY_SUCCESS_SCORES.value)]

DETERMINATION = Ruling(
    "Determination is spent before the roll. It turns one die of the pool into a 1, "
    "and that die is not thrown."
)
HELPERS = Ruling(
    "Helpers' successes count only if the leader has one. Their complications always count. "
    "Faces are asked for in order: the leader's, then each helper's."
)
TWENTIES = Ruling(
    "Complications add up, and cancel no success. Difficulty 0 always succeeds, "
    "and difficulty may pass 5."
)
TIES = Ruling(
    "The opponent's successes, plus one for each defensive asset, are the difficulty. "
    "So a tie goes to the active character.",
    switch="ties_win",
)
SCORING = Ruling(
    "An extended task scores when the test is passed, not on any single success.",
    switch="any_success_scores",
)


class Helper(Record):
    """A helper's one die. With a focus, `focus_skill` is the skill that makes it critical."""

    target: Annotated[int, Between(1, 19, usual=(8, 16)), Label("Target number")] = 12
    focus_skill: Annotated[int, Between(0, 9), Label("Skill, if a focus applies")] = 0


Assists = tuple[Helper, ...]


class Tally(NamedTuple):
    successes: int
    complications: int


CRITICAL, HIT, MISS, COMPLICATION = Tally(2, 0), Tally(1, 0), Tally(0, 0), Tally(0, 1)
COSTLY_HIT = Tally(1, 1)


class Outcome(NamedTuple):
    success: bool
    successes: int
    momentum: int
    complications: int


class ContestOutcome(NamedTuple):
    success: bool
    successes: int
    difficulty: int
    momentum: int
    complications: int
    opponent_complications: int


@remembered
def d20(target: int, critical: int) -> Chance[Tally]:
    """What one die is worth."""
    safe = COMPLICATIONS_FROM.value - 1
    hits = [(target, HIT)]
    if safe < 19:  # A high target then reaches the complications, and such a die is both.
        hits = [(smallest(target, safe), HIT), (target, COSTLY_HIT)]
    return die(20).bands((critical, CRITICAL), *hits, (safe, MISS), otherwise=COMPLICATION)


def _target(skill: int, drive: int, resisting: bool = False) -> int:
    whose = phrase("The opponent") if resisting else phrase("The character")
    terms = (phrase("skill {n}"), skill), (phrase("drive {n}"), drive)
    return reason("{name} needs {total} or less", *terms, name=whose, of=())


def _with_help(own: Chance[Tally], assists: Assists, resisting: bool = False) -> Chance[Tally]:
    """The leader's pool, then a die for each helper."""
    first, *others = (
        d20(helper.target, max(helper.focus_skill, 1)).thrown_by(helper_role(number, resisting))
        for number, helper in enumerate(assists, 1)
    )
    return together(own, sum(others, first)).map(lambda both: helped(*both))


def helper_role(number: int, resisting: bool = False) -> str:
    if resisting:
        return translate("Opponent's helper {number}", number=number)
    return translate("Helper {number}", number=number)


def helped(own: Tally, helpers: Tally) -> Tally:
    """Helpers add their successes only if the leader has one."""
    successes = own.successes + helpers.successes if own.successes else 0
    return Tally(successes, own.complications + helpers.complications)


def judge(tally: Tally, difficulty: int) -> Outcome:
    """Successes past the difficulty become Momentum."""
    surplus = tally.successes - difficulty
    return Outcome(surplus >= 0, tally.successes, max(surplus, 0), tally.complications)


@rule(
    headline="success",
    chart="successes",
    example={"difficulty": 2},
    rulings=[DETERMINATION, HELPERS, TWENTIES],
    upfront=["skill", "drive", "difficulty", "focus", "extra_dice"],
)
def skill_test(
    skill: Rating,
    drive: Rating,
    difficulty: Difficulty = 1,
    focus: bool = False,
    extra_dice: ExtraDice = 0,
    determination: bool = False,
    assists: Assists = (),
) -> Chance[Outcome]:
    """Throw two d20. Each at or under skill + drive is a success, and a 1 counts twice, as does
    any die at or under the skill if a focus applies. Successes past the difficulty become
    Momentum, and each die that reaches {complications_from} is a complication."""
    one_die = d20(_target(skill, drive), skill if focus else 1)
    dice = pool(BASE_DICE + extra_dice - determination, one_die).sum()
    if determination:
        dice = dice.map(lambda own: own._replace(successes=own.successes + CRITICAL.successes))
    if assists:
        dice = _with_help(dice, assists)
    reason("It takes {count:success|successes} to pass.", count=difficulty, of=())
    return dice.map(lambda tally: judge(tally, difficulty))


def throw(
    skill: int,
    drive: int,
    focus: bool,
    extra_dice: int,
    determination: bool,
    assists: Assists,
    resisting: bool = False,
) -> Chance[Tally]:
    """One side of a contest: a skill test whose difficulty is not known yet."""
    drive = _target(skill, drive, resisting) - skill
    with unexplained():
        test = skill_test(skill, drive, 0, focus, extra_dice, determination)
    own = test.map(lambda got: Tally(got.successes, got.complications))
    return _with_help(own, assists, resisting) if assists else own


@rule(
    headline="success",
    chart="success",
    rulings=[TIES],
    upfront=["skill", "drive", "opponent_skill", "opponent_drive"],
)
def contest(
    skill: Rating,
    drive: Rating,
    opponent_skill: Rating,
    opponent_drive: Rating,
    focus: bool = False,
    opponent_focus: bool = False,
    determination: bool = False,
    opponent_determination: bool = False,
    extra_dice: ExtraDice = 0,
    opponent_extra_dice: ExtraDice = 0,
    defensive_assets: Annotated[int, Between(0, 30)] = 0,
    modifier: Annotated[int, Between(-30, 30), Label("Added difficulty")] = 0,
    ties_win: TiesWin = True,
    assists: Assists = (),
    opponent_assists: Assists = (),
) -> Chance[ContestOutcome]:
    """The opponent rolls first, and their successes are the difficulty of the active character's
    test."""
    theirs = throw(
        opponent_skill,
        opponent_drive,
        opponent_focus,
        opponent_extra_dice,
        opponent_determination,
        opponent_assists,
        resisting=True,
    )
    mine = throw(skill, drive, focus, extra_dice, determination, assists)
    return together(theirs.thrown_by(translate("Opponent")), mine).map(
        lambda both: judge_contest(both[0], both[1], defensive_assets, modifier, ties_win)
    )


_THEIRS, _DEFENCES = phrase("the opponent's {n:success|successes}"), phrase("{n} for defences")
_HARDER, _A_TIE = phrase("{n} for the circumstances"), phrase("{n} since a tie loses")


def difficulty_set_by(opposing: Tally, defences: int, modifier: int, ties_win: bool) -> int:
    terms = (
        (_THEIRS, opposing.successes),
        (_DEFENCES, defences),
        (_HARDER, modifier),
        (_A_TIE, 0 if ties_win else 1),
    )
    return reason("The difficulty is {total}", *terms, at_least=0, of=(), rests_on=TIES)


def judge_contest(
    opposing: Tally, own: Tally, defences: int, modifier: int, ties_win: bool
) -> ContestOutcome:
    difficulty = difficulty_set_by(opposing, defences, modifier, ties_win)
    success, successes, momentum, complications = judge(own, difficulty)
    return ContestOutcome(
        success, successes, difficulty, momentum, complications, opposing.complications
    )


_QUALITY, _MOMENTUM = phrase("{n} for the asset's quality"), phrase("{n} for Momentum")


@rule(rulings=[Ruling("The rulebook adds quality to attacks only. Here any task may use it.")])
def task_points(quality: Quality = 0, momentum: Annotated[int, Between(0, 100)] = 0) -> int:
    """A passed test scores {points_a_pass} towards a task or a foe's defeat, plus the quality of
    the asset used, plus one for each Momentum spent."""
    points = POINTS_A_PASS.value + quality + momentum
    return scoring(points, (_QUALITY, quality), (_MOMENTUM, momentum))


def scoring(points: int, *more: Addend) -> int:
    """Tell some points, of which these terms are a part."""
    base = points - sum(term[1] for term in more)
    return reason("It scores {total:point|points}", ("", base), *more, of=())


@remembered
def points_for(quality: int, momentum: int = 0) -> int:
    """`task_points`, for a move that tells the sum in its own words."""
    with unexplained():
        return task_points(quality, momentum)


def scores(outcome: Outcome, any_success_scores: bool) -> bool:
    """Whether a test earns points towards a task."""
    return outcome.successes > 0 if any_success_scores else outcome.success


class Progress(NamedTuple):
    done: bool
    points: int


@rule(
    headline="done",
    chart="points",
    steps="Tests",
    example={"attempts": 6},
    rulings=[SCORING],
    upfront=["skill", "drive", "difficulty", "requirement", "attempts"],
    summary_of=["skill_test", "task_points", "work_on_task"],
)
def extended_task(
    skill: Rating,
    drive: Rating,
    difficulty: Difficulty = 1,
    requirement: Requirement = 8,
    spend_momentum: bool = False,
    focus: bool = False,
    any_success_scores: AnySuccessScores = False,
    extra_dice: ExtraDice = 0,
    quality: Quality = 0,
    attempts: Annotated[int | None, Between(1, 100), Label("Tests allowed, if limited")] = None,
) -> Chance[Progress]:
    """Test again and again, scoring {points_a_pass} a pass, until the requirement is met."""
    test = skill_test(skill, drive, difficulty, focus, extra_dice)
    surpluses = test.odds("momentum") if spend_momentum else [0]
    worth = {surplus: points_for(quality, surplus) for surplus in surpluses}

    def points_of(got: Outcome) -> int:
        if not scores(got, any_success_scores):
            return 0
        spent = got.momentum if spend_momentum else 0
        return scoring(worth[spent], (_QUALITY, quality), (_MOMENTUM, spent))

    gain = test.map(points_of)
    if not attempts and not any(gain.odds()):
        raise RpgkitError(
            "These dice can never reach difficulty {difficulty}. Lower it, or buy more dice.",
            difficulty=difficulty,
        )

    def attempt(state: tuple[int, int]) -> Chance[tuple[int, int]]:
        points, made = state
        return gain.map(lambda more: (min(points + more, requirement), made + 1 if attempts else 0))

    work = repeat((0, 0), attempt, until=lambda s: s[0] == requirement or s[1] == attempts)
    return work.map(lambda state: Progress(state[0] == requirement, state[0]))


@rule(title="Price of extra dice")
def dice_price(extra_dice: ExtraDice = 1) -> int:
    """The first extra die costs 1, the second 2 more and the third 3 more, in Momentum, in
    Threat, or in any mix of the two."""
    if not extra_dice:
        return 0
    prices = (("", price) for price in range(1, extra_dice + 1))
    return reason(
        "The price of {count:extra die|extra dice} is {total}", *prices, count=extra_dice, of=()
    )
