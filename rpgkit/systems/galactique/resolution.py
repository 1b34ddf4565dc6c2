"""The quick rule, characteristic rolls, skill tests, evasion and loyalty."""

from collections.abc import Callable
from typing import Annotated, NamedTuple, TypeVar

from rpgkit.chance import Chance, die, pool, remembered, sure, together
from rpgkit.rules import (
    Addend,
    Between,
    Label,
    Ruling,
    Term,
    is_heard,
    phrase,
    reason,
    rule,
)
from rpgkit.systems.galactique.settings import EVASION_DICE, QUALITY_BONUS
from rpgkit.systems.galactique.terms import Attitude, Height

T = TypeVar("T")

ON_THE_DIE, FOR_THE_GRADE = phrase("{n} on the die"), phrase("{n} for the grade")

Score = Annotated[int, Between(0, 60, usual=(2, 14))]
Level = Annotated[int, Between(-10, 20, usual=(-2, 6)), Label("Skill level")]
Grade = Annotated[int, Between(0, 20, usual=(0, 6))]
Modifier = Annotated[int, Between(-30, 30, usual=(-5, 5))]
TechLevel = Annotated[int, Between(1, 6, usual=(1, 6))]
ExtraDice = Annotated[int, Between(-4, 4, usual=(-1, 2))]
Count = Annotated[int, Between(0, 10_000)]

AVERAGES = Ruling("An average rounds down.")
ODD_MARGINS = Ruling(
    "An odd margin lies between two adjectives, and both are shown. Past ±10 the last one stands."
)
INEXPERIENCE = Ruling(
    "The penalty for lacking a skill is in the players' book. Short of a house rule it is −2, "
    "like the two rolls that a merchant loses without Valuation. To avoid it, write the skill down "
    "at level 0."
)


class Characteristic(Term):
    STRENGTH = "strength", "Force"
    DEXTERITY = "dexterity", "Habileté"
    ENDURANCE = "endurance", "Endurance"
    INTELLIGENCE = "intelligence", "Intelligence"
    CHARM = "charm", "Charme"
    WILL = "will", "Volonté"


class Difficulty(Term):
    EASY = "easy", "Facile"
    MEDIUM = "medium", "Moyen"
    HARD = "hard", "Difficile"


class Precision(Term):
    VAGUE = "vague", "Vague"
    NORMAL = "normal", "Normal"
    PRECISE = "precise", "Précis"


class Estimate(Term):
    """In steps of 2, from -10."""

    IMPOSSIBLE = "impossible", "Impossible"
    NEARLY_IMPOSSIBLE = "nearly_impossible", "Presque impossible"
    VERY_HARD = "very_hard", "Très difficile"
    HARD = "hard", "Difficile"
    AWKWARD = "awkward", "Malaisé"
    MEDIUM = "medium", "Moyen"
    SIMPLE = "simple", "Aisé"
    EASY = "easy", "Facile"
    VERY_EASY = "very_easy", "Très facile"
    NEARLY_SURE = "nearly_sure", "Presque immanquable"
    SURE = "sure", "Immanquable"


class Adjective(Term):
    DIABOLICAL = "diabolical", "Diabolique"
    NIGHTMARISH = "nightmarish", "Cauchemardesque"
    CATASTROPHIC = "catastrophic", "Catastrophique"
    VERY_BAD = "very_bad", "Très mauvais"
    BAD = "bad", "Mauvais"
    RATHER_BAD = "rather_bad", "Assez mauvais"
    UNFAVOURABLE = "unfavourable", "Défavorable"
    BARELY_UNFAVOURABLE = "barely_unfavourable", "À peine défavorable"
    SHABBY = "shabby", "Minable"
    MEDIOCRE = "mediocre", "Médiocre"
    BARELY_FAVOURABLE = "barely_favourable", "À peine favorable"
    FAVOURABLE = "favourable", "Favorable"
    RATHER_GOOD = "rather_good", "Assez bon"
    GOOD = "good", "Bon"
    VERY_GOOD = "very_good", "Très bon"
    EXCELLENT = "excellent", "Excellent"
    FANTASTIC = "fantastic", "Fantastique"
    MIRACULOUS = "miraculous", "Miraculeux"


def _ladder(ids: str) -> tuple[Adjective, ...]:
    return tuple(map(Adjective, ids.split()))


QUICK_LADDER = _ladder(
    "nightmarish catastrophic very_bad bad unfavourable mediocre "
    "favourable good very_good excellent fantastic"
)
# A row for each difficulty, and in it a word for each precision.
SUCCESSES = {
    Difficulty.EASY: _ladder("mediocre rather_good excellent"),
    Difficulty.MEDIUM: _ladder("barely_favourable good fantastic"),
    Difficulty.HARD: _ladder("favourable very_good miraculous"),
}
FAILURES = {
    Difficulty.EASY: _ladder("catastrophic rather_bad shabby"),
    Difficulty.MEDIUM: _ladder("nightmarish bad barely_unfavourable"),
    Difficulty.HARD: _ladder("diabolical very_bad unfavourable"),
}


class Result(NamedTuple):
    success: bool


class Margin(NamedTuple):
    success: bool
    margin: int

    @property
    def adjectives(self) -> tuple[Adjective, ...]:
        step = min(max(self.margin, -10), 10) + 10
        return QUICK_LADDER[step // 2 : (step + 1) // 2 + 1]


class Tested(NamedTuple):
    adjective: Adjective
    success: bool


class Qualities(NamedTuple):
    first: int
    second: int


@remembered
def total_of(count: int) -> Chance[int]:
    return pool(count, 6).sum()


def dice_for(hardship: Term, precision: Precision, extra: int = 0) -> int:
    """Difficulty, a blow's height and a listener's mood all read the same table of 1 to 5 dice."""
    return max(1 + hardship.rank + precision.rank + extra, 1)


def throwing(hardship: Term, precision: Precision, extra: Addend = ("", 0), name: str = "") -> int:
    """The dice of a test that is really made, which says where they come from."""
    count = dice_for(hardship, precision)
    if is_heard():
        setting = phrase("difficulty “{level}”", level=hardship)
        if isinstance(hardship, Height):
            setting = phrase("height “{level}”", level=hardship)
        elif isinstance(hardship, Attitude):
            setting = phrase("relation “{level}”", level=hardship)
        reason(
            "With {setting} and precision “{precision}”, {name} throws {count:die|dice}."
            if name
            else "With {setting} and precision “{precision}”, it takes {count:die|dice}.",
            setting=setting,
            precision=precision,
            name=name,
            count=count,
            of=(),
        )
    if not extra[1]:
        return count
    return reason("That makes {total:die|dice}", ("", count), extra, at_least=1, of=())


def judged(count: int, threshold: int, name: str = "") -> Chance[int]:
    """The total of a test's dice. A real throw says whether it is within the threshold."""

    def told(total: int) -> int:
        verdict = phrase("a success") if total <= threshold else phrase("too high, a failure")
        reason(
            "{name} rolls {total}: {verdict}." if name else "The roll is {total}: {verdict}.",
            name=name,
            total=total,
            verdict=verdict,
            of=(),
            each_time=True,
        )
        return total

    return total_of(count).map(told) if name or is_heard() else total_of(count)


def roll_under(count: int, threshold: int) -> Chance[Result]:
    return judged(count, threshold).bands((threshold, Result(True)), otherwise=Result(False))


def then_a_die(
    test: Chance[Result] | Chance[Tested], success: Callable[[int], T], failure: T
) -> Chance[T]:
    """Many procedures roll one more die after a success, to say how much it gives."""
    return test.then(lambda result: die(6).map(success) if result.success else sure(failure))


def average(*scores: int) -> int:
    return sum(scores) // len(scores)


@rule(title="Quick qualities")
def quick_qualities() -> Chance[Qualities]:
    """Roll a die plus {quality_bonus}, twice. The player makes one the mental quality, and the
    other the physical one."""
    bonus = QUALITY_BONUS.value
    return together(die(6) + bonus, die(6) + bonus).map(Qualities._make)


@rule(title="Quick difficulty")
def quick_difficulty(estimate: Estimate = Estimate.HARD) -> int:
    """From −10 for the impossible to +10 for what cannot fail, in steps of 2."""
    return 2 * (estimate.rank - Estimate.MEDIUM.rank)


@rule(rulings=[AVERAGES], example={"mental": 8, "physical": 10})
def mixed_quality(mental: Score, physical: Score) -> int:
    """An action of both mind and body uses the average of the two qualities."""
    return average(mental, physical)


@rule(headline="success", chart="margin", rulings=[ODD_MARGINS])
def quick_test(
    quality: Score, difficulty: Annotated[int, Between(-30, 30, usual=(-10, 10))] = 0
) -> Chance[Margin]:
    """Add the difficulty to the quality, and take off two dice. Zero or more succeeds, and the
    margin gives an adjective to narrate."""
    target = quality + difficulty
    return judged(2, target).bands(
        (target, lambda total: Margin(True, target - total)),
        otherwise=lambda total: Margin(False, target - total),
    )


@rule(headline="success", chart="margin", rulings=[ODD_MARGINS])
def characteristic_roll(characteristic: Score, modifier: Modifier = 0) -> Chance[Margin]:
    """When no skill fits, roll two dice at or under a characteristic."""
    return quick_test(characteristic, modifier)


@rule(
    headline="success", chart="adjective", example={"level": 2}, upfront=["difficulty", "precision"]
)
def skill_test(
    characteristic: Score,
    level: Level,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    modifier: Modifier = 0,
    extra_dice: ExtraDice = 0,
) -> Chance[Tested]:
    """Roll at or under a characteristic plus a skill level. The game master's difficulty and the
    player's precision, speed or durability give 1 to 5 dice. A bad wound adds one."""
    dice = throwing(difficulty, precision, (phrase("{n} by the game master's call"), extra_dice))
    threshold = characteristic + level + modifier
    return judged(dice, threshold).bands(
        (threshold, Tested(SUCCESSES[difficulty][precision.rank], True)),
        otherwise=Tested(FAILURES[difficulty][precision.rank], False),
    )


@rule(rulings=[AVERAGES])
def evasion_score(first: Score, second: Score, third: Score) -> int:
    """Evasion is the average of the three physical characteristics, or of the three mental ones."""
    return average(first, second, third)


@rule(headline="success", rulings=[AVERAGES])
def evasion_roll(evasion: Score, modifier: Modifier = 0) -> Chance[Result]:
    """A roll of {evasion_dice} dice at or under evasion escapes what was coming."""
    return roll_under(EVASION_DICE.value, evasion + modifier)


class Loyalty(NamedTuple):
    loyal: bool


@rule(headline="loyal", secret=True)
def loyalty(best_mental: Annotated[Score, Label("Best mental characteristic")]) -> Chance[Loyalty]:
    """An ally stays, and an informer tells the truth, on three dice at or under the best mental
    characteristic of whoever deals with them."""
    return roll_under(3, best_mental).map(lambda result: Loyalty(result.success))
