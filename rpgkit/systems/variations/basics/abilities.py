"""Power levels, the price of characteristics, and the abilities that follow from them."""

from fractions import Fraction
from typing import Annotated, NamedTuple

from rpgkit.rules import Between, Default, Erratum, Label, Report, Ruling, Term, rule, translate
from rpgkit.systems.variations.basics.resolution import Score, nearest
from rpgkit.systems.variations.basics.terms import Characteristic, Period, PowerLevel
from rpgkit.systems.variations.settings import (
    BASE_FIVE,
    CONSCIENCE_FACTOR,
    HUMAN_LIMIT,
    RESISTANCE_DIVISOR,
    WOUNDS_HINDER,
)

FREE_SCORE = 2
HUMAN_MAXIMUM = 4
FULL_TRACK = 10
DAZED_DOWN_TO = -3
MULTIPLIERS = dict(zip(Characteristic, (1, 3, 2, 3, 2, 2, 1, 1), strict=True))

TURN, DAY = 10, 86_400
TURNS_A_MINUTE = 6
# The table of time, in seconds. An action is that of Celerity 2.
SECONDS = dict(
    zip(
        Period,
        (1, 5, TURN, 60, 3600, *(days * DAY for days in (1, 7, 30, 90, 365, 3650, 36_500))),
        strict=True,
    )
)

# For each Celerity from 1, the ranks on which it acts.
_ACTION_RANKS = (
    (6,),
    (5, 10),
    (4, 8, 10),
    (3, 5, 8, 10),
    (2, 4, 6, 8, 10),
    (2, 4, 5, 6, 8, 10),
    (2, 3, 4, 6, 7, 8, 10),
    (2, 3, 4, 5, 6, 7, 8, 10),
    (2, 3, 4, 5, 6, 7, 8, 9, 10),
    (1, 2, 3, 4, 5, 6, 7, 8, 9, 10),
)

Boxes = Annotated[int, Between(0, 10_000, usual=(0, 12)), Label("Wound boxes")]
Conscience = Annotated[int, Between(-100_000, 10_000, usual=(-10, 8)), Label("Conscience")]
HumanMaximum = Annotated[bool, Label("Human maximum"), Default(lambda: HUMAN_LIMIT.value)]
BaseFive = Annotated[bool, Label("Rolls start from 5"), Default(lambda: BASE_FIVE.value)]
Hinder = Annotated[bool, Label("Wounds hinder"), Default(lambda: WOUNDS_HINDER.value)]

CELERITY_THREE = Erratum(
    "The table and the text give Celerity 3 different ranks. The table is followed.",
    printed="3, 8, 10",
    exact="4, 8, 10",
)
RECOVERY_BANDS = Erratum(
    "Conscience −6 stands in two bands of recovery. The first is taken.",
    printed="each turn, and each minute",
    exact="each turn",
)


class Allowance(NamedTuple):
    base: int
    handicaps: int
    total: int


@rule(title="Power levels")
def allowance(power_level: PowerLevel = PowerLevel.HEROIC) -> Allowance:
    """A power level gives a base of creation points, and caps those that handicaps add."""
    base = (0, 5, 10, 15, 30, 45)[power_level.rank]
    handicaps = base or 10
    return Allowance(base, handicaps, base + handicaps)


@rule(title="Price of a characteristic", example={"score": 5})
def characteristic_price(
    characteristic: Characteristic, score: Score, human_maximum: HumanMaximum = False
) -> int:
    """Each characteristic starts at 2. A step up costs its multiplier, and a step down gives it
    back. With the optional human maximum, steps above 4 cost double."""
    beyond = max(score - HUMAN_MAXIMUM, 0) if human_maximum else 0
    return (score - FREE_SCORE + beyond) * MULTIPLIERS[characteristic]


@rule(title="Characteristic and Perception rolls", example={"score": 2})
def roll_value(score: Score, base_five: BaseFive = False) -> int:
    """A characteristic rolls under 4 plus its score, or 5 plus its score as an option. Perception
    is the roll of Discernment."""
    return 4 + base_five + score


def doubled(times: int) -> int:
    """A power of two, as the rulebook's tables round it: 64, 125, 250, 500, 1000."""
    thousands, rest = divmod(times, 10)
    return int((1, 2, 4, 8, 16, 32, 64, 125, 250, 500)[rest] * 1000**thousands)


@rule(title="Lifting, in kilograms", example={"strength": 2})
def lifting(strength: Score) -> Fraction:
    """Strength 2 can just hold up 100 kg, and each point doubles that."""
    if strength < 0:
        return Fraction(24, 2**-strength)
    return Fraction(100 * doubled(strength + 8), 1000)


@rule(example={"celerity": 3}, rulings=[CELERITY_THREE])
def action_ranks(celerity: Score) -> tuple[int, ...]:
    """A turn has ten ranks of a second each. A character acts on as many as their Celerity."""
    return _ACTION_RANKS[min(celerity, 10) - 1] if celerity > 0 else ()


@rule(example={"vitality": 2})
def natural_resistance(vitality: Score) -> int:
    """Vitality divided by {resistance_divisor}, rounded, comes off all normal damage."""
    return max(nearest(vitality, RESISTANCE_DIVISOR.value), 0)


@rule(title="Conscience", example={"vitality": 2})
def full_consciousness(vitality: Score) -> int:
    """Conscience is {conscience_factor} times Vitality. From 0 to −3 a character is down but aware,
    and below that they are out cold."""
    return CONSCIENCE_FACTOR.value * vitality


class Wound(Term):
    UNHURT = "unhurt", "Indemne"
    SLIGHT = "slight", "Peu préoccupant"
    WORRYING = "worrying", "Préoccupant"
    SERIOUS = "serious", "Grave"
    VERY_SERIOUS = "very_serious", "Très grave"
    CRITICAL = "critical", "Critique"
    DEAD = "dead", "Mort"


class Wounded(NamedTuple):
    state: Wound
    penalty: int


@rule(title="The wound track", example={"boxes": 4})
def wound_state(boxes: Boxes, vitality: Score = 2, wounds_hinder: Hinder = True) -> Wounded:
    """Rolls take −1 from 3 boxes, −2 from 6, −3 at 9 and −4 from 10, where coma threatens. At 10
    plus Vitality the character dies."""
    steps = sum(boxes >= start for start in (1, 3, 6, 9, FULL_TRACK))
    dead = boxes >= FULL_TRACK + max(vitality, 0)
    penalty = -max(steps - 1, 0) if wounds_hinder else 0
    return Wounded(Wound.DEAD if dead else list(Wound)[steps], penalty)


@rule(title="Pace of recovery", example={"consciousness": -5}, rulings=[RECOVERY_BANDS])
def recovery_pace(consciousness: Conscience) -> Period | None:
    """Conscience comes back by Vitality on each action spent on it down to −3, once a turn down to
    −6 and once a minute down to −8. Below that the game master decides."""
    paces = (DAZED_DOWN_TO, Period.ACTION), (-6, Period.TURN), (-8, Period.MINUTE)
    return next((pace for lowest, pace in paces if consciousness >= lowest), None)


@rule(
    title="Pace of healing",
    rulings=[Ruling("Regeneration shortens the period of a resting character who has care.")],
)
def healing_pace(
    state: Wound = Wound.SLIGHT,
    resting: bool = True,
    cared_for: bool = True,
    regeneration: Score = 0,
) -> Period | None:
    """How long it takes to clear as many boxes as Vitality, if they can heal at all. Each level of
    Regeneration goes one period quicker, and needs neither rest nor care."""
    if regeneration > 0:
        resting = cared_for = True
    period = {
        Wound.SLIGHT: Period.DAY if resting else Period.WEEK,
        Wound.WORRYING: Period.WEEK if resting else Period.MONTH if cared_for else None,
        Wound.SERIOUS: (Period.MONTH if cared_for else Period.QUARTER) if resting else None,
        Wound.VERY_SERIOUS: Period.MONTH if resting and cared_for else None,
    }.get(state)
    return period and quicker(period, regeneration)


def quicker(period: Period, steps: int) -> Period:
    """A period, some lines higher in the table of time."""
    return list(Period)[max(period.rank - max(steps, 0), 0)]


@rule(title="Action ranks, by Celerity", rulings=[CELERITY_THREE])
def rank_table() -> Report:
    """Who acts on which rank. A fight starts on rank 10."""
    ranks = range(1, 11)
    rows = [(c, *("●" if rank in action_ranks(c) else "" for rank in ranks)) for c in range(1, 11)]
    return Report(
        translate("Action ranks"), (Characteristic.CELERITY.label, *map(str, ranks)), rows
    )
