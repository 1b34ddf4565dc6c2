"""Using machines, wearing them out and mending them."""

from fractions import Fraction
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, die
from rpgkit.rules import (
    GAME_MASTER,
    Between,
    Label,
    RpgkitError,
    Ruling,
    Term,
    phrase,
    reason,
    rule,
)
from rpgkit.systems.galactique.gear import Credits, Quality
from rpgkit.systems.galactique.resolution import (
    FOR_THE_GRADE,
    ON_THE_DIE,
    Count,
    Difficulty,
    Grade,
    Level,
    Precision,
    Score,
    TechLevel,
    Tested,
    skill_test,
    then_a_die,
)
from rpgkit.systems.galactique.settings import MACHINE_AID
from rpgkit.systems.galactique.wounds import Unit

Logimec = Annotated[bool, Label("A logimec helps: +3")]


class Workplace(Term):
    WORKSHOP = "workshop", "Atelier"
    TOOLKIT = "toolkit", "Trousse à outils"
    BARE_HANDS = "bare_hands", "Sans outils", "No tools"


class Trip(NamedTuple):
    safe: bool
    hours: int


class Answers(NamedTuple):
    success: bool
    questions: int


class Worn(NamedTuple):
    worn: bool


class Spares(NamedTuple):
    credits: Fraction
    grams: Fraction


class Repaired(NamedTuple):
    success: bool
    points: int
    unit: Unit | None


class Converted(NamedTuple):
    success: bool
    quality: int


@rule(
    headline="safe",
    chart="hours",
    secret=True,
    rulings=[
        Ruling(
            "A navymec drives with no test. A navyborg who couples to one tests Driving as usual."
        )
    ],
)
def drive(
    characteristic: Score,
    level: Level,
    tech_level: TechLevel = 4,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Trip]:
    """A secret test, then a die plus the vehicle's tech level in hours. After those hours, a
    success calls for a new test, and a failure brings an accident."""
    test = skill_test(characteristic, level, difficulty, precision)

    def trip(safe: bool, face: int) -> Trip:
        hours = reason(
            "The next test is in {total:hour|hours}"
            if safe
            else "The accident is in {total:hour|hours}",
            (ON_THE_DIE, face),
            (phrase("tech level {n}"), tech_level),
            of=GAME_MASTER,
        )
        return Trip(safe, hours)

    return test.then(lambda got: die(6).map(lambda face: trip(got.success, face)))


@rule(title="Ask a computer", headline="success", chart="questions", secret=True)
def ask_computer(
    characteristic: Score,
    level: Level,
    grade: Grade = 0,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Answers]:
    """On a success, half an hour on a data bank answers a die of questions, plus the tekno's
    grade. The number stays secret."""
    test = skill_test(characteristic, level, difficulty, precision)

    def answers(face: int) -> Answers:
        terms = (ON_THE_DIE, face), (FOR_THE_GRADE, grade)
        return Answers(
            True, reason("It answers {total:question|questions}", *terms, of=GAME_MASTER)
        )

    return then_a_die(test, answers, Answers(False, 0))


@rule(
    headline="success",
    chart="adjective",
    rulings=[
        Ruling(
            "With a logimec, lacking the skill costs nothing. The repairer's points go to the "
            "test, since the time of a repair uses no Intelligence."
        )
    ],
)
def logimec_test(
    characteristic: Score,
    robotics: Annotated[int | None, Between(0, 20), Label("Robotics, for an added program")] = None,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
    level: Level = 0,
) -> Chance[Tested]:
    """A logimec adds {machine_aid} to its owner's test for the program that it came with, and
    their own Robotics level for one that they added."""
    aid = MACHINE_AID.value if robotics is None else robotics
    return skill_test(characteristic, level, difficulty, precision, aid)


@rule(headline="success", chart="adjective", summary_of=["use_skill", "use_characteristic"])
def formec_test(
    quality: Quality,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Tested]:
    """A formec does physical work with its mechanical quality in place of any characteristic."""
    return skill_test(quality, 0, difficulty, precision)


@rule(headline="worn", mishap=True)
def wear(
    characteristic: Score,
    level: Level,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Worn]:
    """A machine that is misused, or used more times than its quality, gets a check-up: a test of
    the repair skill of its tech level. A failure costs it a point."""
    test = skill_test(characteristic, level, difficulty, precision)
    return test.map(lambda result: Worn(not result.success))


@rule
def spare_parts(price: Credits = 2000, grams: Credits = 5000, points: Count = 1) -> Spares:
    """The part that mends one point costs a hundredth of the machine, and weighs a thousandth."""
    return Spares(Fraction(price * points, 100), Fraction(grams * points, 1000))


@rule
def workshop_price(
    price: Credits = 2000,
    points: Count = 3,
    skilled: Annotated[bool, Label("Someone has the repair skill")] = True,
) -> Fraction:
    """A workshop asks a hundredth of the machine's price for each point, and twice that of
    customers who know nothing about it."""
    return spare_parts(price, 0, points).credits * (1 if skilled else 2)


@rule(
    headline="success",
    chart="points",
    rulings=[Ruling("A successful repair mends a point at least.")],
    upfront=["tech_level", "workplace"],
)
def repair(
    characteristic: Score,
    level: Level,
    grade: Grade = 0,
    tech_level: TechLevel = 3,
    workplace: Workplace = Workplace.TOOLKIT,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Repaired]:
    """A success mends a die of points, plus the tekno's grade, less the tech level. That takes a
    week without tools, a day of eight hours with a toolkit, and an hour in a workshop."""
    test = skill_test(characteristic, level, difficulty, precision)

    def mended(face: int) -> Repaired:
        terms = (ON_THE_DIE, face), (FOR_THE_GRADE, grade), (phrase("tech level {n}"), -tech_level)
        points = reason("The work is worth {total:point|points}", *terms, at_least=1, of=())
        return Repaired(True, points, list(Unit)[workplace.rank])

    return then_a_die(test, mended, Repaired(False, 0, None))


@rule(headline="success", chart="quality", upfront=["tech_level", "source_tech_level"])
def conversion(
    characteristic: Score,
    level: Level,
    grade: Grade = 0,
    tech_level: Annotated[TechLevel, Label("Tech level wanted")] = 3,
    source_tech_level: Annotated[TechLevel, Label("Tech level of the parts")] = 4,
    difficulty: Difficulty = Difficulty.MEDIUM,
    precision: Precision = Precision.NORMAL,
) -> Chance[Converted]:
    """A success turns one machine into another of no higher tech level. Its quality is a die plus
    the tekno's grade."""
    if tech_level > source_tech_level:
        raise RpgkitError(
            "Parts of tech level {level} make nothing higher.", level=source_tech_level
        )
    test = skill_test(characteristic, level, difficulty, precision)

    def made(face: int) -> Converted:
        terms = (ON_THE_DIE, face), (FOR_THE_GRADE, grade)
        return Converted(True, reason("Its mechanical quality is {total}", *terms, of=()))

    return then_a_die(test, made, Converted(False, 0))
