"""Magic's tables: difficulty, preparation, resistance and results."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, die, sure
from rpgkit.rules import Between, Label, Record, RpgkitError, Ruling, Term, phrase, reason, rule
from rpgkit.systems.fucube.resolution import Answer, Dice, Modifier, Result, Scale, action

Difficulty = Annotated[int, Between(-50, 80, usual=(-2, 15))]
Slower = Annotated[int, Between(-30, 30, usual=(-5, 5)), Label("Steps slower")]


class School(Term):
    POSITIVE = "positive", "Positive"
    NEGATIVE = "negative", "Négative"
    NEUTRAL = "neutral", "Neutre"


class Effect(Term):
    """In order of difficulty, from -2."""

    TRICK = "trick", "Effet simple", "Simple trick"
    SENSE = "sense", "Illusion, analyse, déplacement", "Illusion, analysis, motion"
    ALTER = "alter", "Protéger, détruire, soigner", "Protect, destroy, heal"
    CONTROL = "control", "Contrôler un esprit", "Control a mind"
    MATTER = "matter", "Créer de la matière inerte", "Create inert matter"
    TELEPORT = "teleport", "Téléporter, créer une intelligence", "Teleport, create a mind"
    LIFE = "life", "Créer de la matière vivante", "Create living matter"


EASIEST_EFFECT = -2
LEAST_RESISTANCE = 1
AND_POINTS = 2


class Duration(Term):
    ROUNDS = "rounds", "Rounds"
    MINUTES = "minutes", "Minutes"
    HOURS = "hours", "Heures"
    DAYS = "days", "Jours"
    MONTHS = "months", "Mois"
    YEARS = "years", "Ans"
    DECADES = "decades", "Décennies"
    CENTURIES = "centuries", "Siècles"


class Reach(Term):
    TOUCH = "touch", "Toucher"
    POINT_BLANK = "point_blank", "Bout portant"
    THROW = "throw", "Arme lancée"
    BOWSHOT = "bowshot", "Portée de flèche"
    SIGHT = "sight", "Portée de vue"
    CITY = "city", "Ville"
    REGION = "region", "Région"
    COUNTRY = "country", "Pays"


class Area(Term):
    PERSON = "person", "Un humain"
    ROOM = "room", "Une pièce"
    HOUSE = "house", "Une petite maison"
    BUILDING = "building", "Un bâtiment"
    VILLAGE = "village", "Un village"
    CITY = "city", "Une ville"
    REGION = "region", "Une région"
    COUNTRY = "country", "Un pays"


class Unit(Term):
    ROUNDS = "rounds", "Rounds"
    MINUTES = "minutes", "Minutes"
    HOURS = "hours", "Heures"
    DAYS = "days", "Jours"
    WEEKS = "weeks", "Semaines"
    MONTHS = "months", "Mois"
    YEARS = "years", "Ans"
    LIFETIMES = "lifetimes", "Vies"
    CENTURIES = "centuries", "Siècles"


class Spell(Record):
    name: str = ""
    school: School = School.NEUTRAL
    effect: Effect = Effect.ALTER
    duration: Duration = Duration.ROUNDS
    reach: Reach = Reach.TOUCH
    area: Area = Area.PERSON

    def works_like(self, cast: "Spell") -> bool:
        """Whether a spell that is cast is this one: the same design, under no other name."""
        if cast.name and cast.name.casefold() != self.name.casefold():
            return False
        design = (name for name in Spell.model_fields if name != "name")
        return all(getattr(self, name) == getattr(cast, name) for name in design)


class Time(NamedTuple):
    amount: int
    unit: Unit | Duration


class Row(NamedTuple):
    amount: int
    unit: Unit
    times_a_die: bool = False


# One row for each final difficulty, from 0 to 30.
PREPARATION = (
    *(Row(0, Unit.ROUNDS), Row(1, Unit.ROUNDS), Row(1, Unit.ROUNDS, True)),
    *(Row(10, Unit.ROUNDS), Row(5, Unit.ROUNDS, True)),
    *(Row(2, Unit.MINUTES), Row(1, Unit.MINUTES, True), Row(10, Unit.MINUTES)),
    *(Row(5, Unit.MINUTES, True), Row(30, Unit.MINUTES)),
    *(Row(1, Unit.HOURS), Row(1, Unit.HOURS, True), Row(10, Unit.HOURS), Row(5, Unit.HOURS, True)),
    *(Row(1, Unit.DAYS), Row(1, Unit.DAYS, True), Row(10, Unit.DAYS), Row(5, Unit.DAYS, True)),
    *(Row(1, Unit.WEEKS, True), Row(1, Unit.MONTHS), Row(5, Unit.WEEKS, True)),
    *(Row(1, Unit.MONTHS, True), Row(10, Unit.MONTHS)),
    *(Row(1, Unit.YEARS), Row(1, Unit.YEARS, True), Row(10, Unit.YEARS), Row(5, Unit.YEARS, True)),
    Row(1, Unit.LIFETIMES),
    *(Row(1, Unit.CENTURIES), Row(1, Unit.CENTURIES, True), Row(10, Unit.CENTURIES)),
)


@rule
def spell_difficulty(
    effect: Effect = Effect.ALTER,
    duration: Duration = Duration.ROUNDS,
    reach: Reach = Reach.TOUCH,
    area: Area = Area.PERSON,
    components: Dice = 0,
) -> int:
    """A spell's penalty dice: its effect, plus a die for each step of duration, reach and area,
    less what its components save."""
    return reason(
        "The spell's difficulty is {total}",
        (phrase("{n} for its effect"), EASIEST_EFFECT + effect.rank),
        (phrase("{n} for its duration"), duration.rank),
        (phrase("{n} for its reach"), reach.rank),
        (phrase("{n} for its area"), area.rank),
        (phrase("{n} for components"), -components),
    )


class Preparation(NamedTuple):
    amount: int
    unit: Unit
    difficulty: int


@rule(
    chart="amount",
    example={"difficulty": 4},
    rulings=[
        Ruling("Every difficulty of 0 or less starts on the first row, and 30 or more on the last.")
    ],
)
def preparation(difficulty: Difficulty, slower: Slower = 0) -> Chance[Preparation]:
    """The difficulty sets the time that a spell takes. Each step slower takes a die off the
    difficulty, and each step faster adds one."""
    last = len(PREPARATION) - 1
    start = min(max(difficulty, 0), last)
    if not 0 <= start + slower <= last:
        raise RpgkitError(
            "From difficulty {difficulty}, the steps go from {fastest} to {slowest}, not {value}.",
            difficulty=difficulty,
            fastest=-start,
            slowest=last - start,
            value=slower,
        )
    row = PREPARATION[start + slower]
    if slower:
        pace = phrase("{n:step|steps} slower") if slower > 0 else phrase("{n:step|steps} faster")
        difficulty = reason(
            "At that pace, the difficulty is {total}", ("", difficulty), (pace, -slower)
        )
    if row.amount:
        amount = phrase("one die × {amount}", amount=row.amount) if row.times_a_die else row.amount
        reason("For weaving, the table gives {amount} ({unit}).", amount=amount, unit=row.unit)
    else:
        reason("It takes no time to weave.")
    times = die(6) if row.times_a_die else sure(1)
    return times.map(lambda n: Preparation(n * row.amount, row.unit, difficulty))


@rule(chart="amount")
def spell_duration(duration: Duration = Duration.ROUNDS) -> Chance[Time]:
    """A spell lasts one die of its unit of time."""
    reason("One die says how long it lasts ({unit}).", unit=duration, of=())
    return die(6).map(lambda amount: Time(amount, duration))


Victims = Annotated[tuple[Dice, ...], Label("Each unwilling victim's dice")]


@rule(example={"victims": (1, 1, 1, 1)})
def spell_resistance(victims: Victims = ()) -> int:
    """Each unwilling victim adds the dice of what protects them, and one die at least."""
    return sum(max(dice, LEAST_RESISTANCE) for dice in victims)


class Twist(Term):
    IMPROVED = "improved", "Un cran de mieux, ou les points", "One step better, or the points"
    BETTER = "better", "Un cran de mieux", "One step better"
    FLAWED = "flawed", "Un cran de moins, ou une Condition", "One step worse, or a condition"
    BACKLASH = "backlash", "Contrecoup"


class Casting(NamedTuple):
    answer: Answer
    yes: bool
    twist: Twist | None
    points_inflicted: int
    points_suffered: int

    @property
    def extra_ands(self) -> int:
        return max(self.points_inflicted - AND_POINTS, self.points_suffered - AND_POINTS, 0)


def read_casting(result: Result) -> Casting:
    twist, inflicted, suffered = {
        Answer.YES_AND: (Twist.IMPROVED, AND_POINTS + result.extra_ands, 0),
        Answer.YES: (None, 1, 0),
        Answer.YES_BUT: (Twist.FLAWED, 0, 0),
        Answer.NO_BUT: (None, 0, 0),
        Answer.NO: (None, 0, 1),
        Answer.NO_AND: (Twist.BACKLASH, 0, AND_POINTS + result.extra_ands),
    }[result.answer]
    return Casting(result.answer, result.yes, twist, inflicted, suffered)


POINT_AN_AND = Ruling("Each extra “and” is worth one more combat point.")


@rule(headline="yes", chart="answer", example={"difficulty": 3, "bonus": 3}, rulings=[POINT_AN_AND])
def casting(
    difficulty: Difficulty, bonus: Modifier = 0, victims: Victims = (), scale: Scale = 0
) -> Chance[Casting]:
    """Roll the mage's dice against the spell's difficulty and its victims' resistance. A plain no,
    or worse, hurts the mage."""
    against = (
        (phrase("difficulty"), -difficulty),
        (phrase("resistance"), -spell_resistance(victims)),
    )
    net = reason("The modifier is {total}", ("", bonus), *against, of=())
    return action(net, scale).map(read_casting)
