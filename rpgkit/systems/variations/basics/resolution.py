"""Rounding, the standard roll, opposed rolls and damage levels."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, die, largest, pool, remembered, smallest, sure, together
from rpgkit.rules import (
    GAME_MASTER,
    Between,
    ChosenBy,
    Erratum,
    Label,
    Report,
    RpgkitError,
    Ruling,
    Term,
    is_heard,
    phrase,
    quietly,
    reason,
    rule,
    translate,
)

TWO_DICE = pool(2, 6).sum()
HIGHEST_LEVEL = 40_000

MODIFIER = phrase("modifier")

Target = Annotated[int, Between(-1000, 1000, usual=(2, 12)), Label("Roll under")]
Combat = Annotated[int, Between(-1000, 1000, usual=(4, 16))]
Dodge = Annotated[int, Between(-1000, 1000, usual=(0, 10))]
Adjustment = Annotated[int, Between(-100, 100, usual=(-4, 3))]
MastersModifier = Annotated[Adjustment, ChosenBy(GAME_MASTER)]
Level = Annotated[int, Between(0, HIGHEST_LEVEL, usual=(1, 17)), Label("Damage level")]
Score = Annotated[int, Between(-20, 1000, usual=(0, 6))]
Amount = Annotated[int, Between(0, 10_000, usual=(0, 10))]

NATURAL_MARGINS = Ruling(
    "A natural 2 has a margin of at least 0, and a natural 12 of at most −1. "
    "Opposed rolls compare those margins."
)
EVEN_FIGHT = Erratum(
    "Between equals, a blow lands on 6 or less with two dice.",
    printed="about 50 %",
    exact="5/12, or 41.7 %",
)


def nearest(numerator: int, denominator: int) -> int:
    """The nearest whole number, or for a half the nearest odd one."""
    below, rest = divmod(numerator, denominator)
    if 2 * rest == denominator:
        return below if below % 2 else below + 1
    return below + 1 if 2 * rest > denominator else below


@rule(
    title="Rounding",
    example={"number": 5},
    summary_of=["natural_resistance", "power_price", "strike"],
)
def rounded(
    number: Annotated[int, Between(-(10**9), 10**9, usual=(0, 20))],
    divided_by: Annotated[int, Between(1, 10**9, usual=(1, 10))] = 2,
) -> int:
    """Round to the nearest whole number. A half goes to the nearest odd one."""
    return nearest(number, divided_by)


class Result(NamedTuple):
    success: bool
    margin: int


def _success(target: int, dice: int) -> Result:
    if is_heard():
        if dice == 2:
            reason("The dice come to 2, which always succeeds.", of=(), each_time=True)
        else:
            reason("The dice come to {dice}: a success.", dice=dice, of=(), each_time=True)
    return Result(True, largest(target - dice, 0))


def _failure(target: int, dice: int) -> Result:
    if is_heard():
        if dice == 12:
            reason("The dice come to 12, which always fails.", of=(), each_time=True)
        else:
            reason("The dice come to {dice}: too high.", dice=dice, of=(), each_time=True)
    return Result(False, smallest(target - dice, -1))


@remembered
def _two_dice_under(target: int) -> Chance[Result]:
    return TWO_DICE.bands(
        (largest(2, smallest(target, 11)), lambda total: _success(target, total)),
        otherwise=lambda total: _failure(target, total),
    )


@rule(title="Standard roll", headline="success", chart="margin", rulings=[NATURAL_MARGINS])
def check(target: Target, modifier: Adjustment = 0) -> Chance[Result]:
    """Roll two dice at or under a value. The margin is the value less the roll. A 2 always
    succeeds and a 12 always fails."""
    return _two_dice_under(target + modifier)


def roll_under(target: int) -> Chance[Result]:
    """The standard roll inside another rule, or what a variant has in its place."""
    if check.current() is check:
        return _two_dice_under(target)
    return check(largest(-1000, smallest(target, 1000)))


class Opposed(NamedTuple):
    won: bool
    lead: int


@rule(title="Opposed roll", headline="won", chart="lead", rulings=[NATURAL_MARGINS])
def opposed(
    target: Target, opponent_target: Annotated[Target, Label("Opponent rolls under")]
) -> Chance[Opposed]:
    """Both sides roll, and the greater margin wins. A tie goes to the defender, or changes nothing
    if no one is defending."""
    both = together(
        roll_under(target), roll_under(opponent_target).thrown_by(translate("Opponent"))
    )

    def lead_of(pair: tuple[Result, ...]) -> int:
        ours, theirs = pair[0].margin, pair[1].margin
        reason(
            "The margins are {ours} against {theirs}, and only a greater one wins.",
            ours=ours,
            theirs=theirs,
            of=(),
            rests_on=NATURAL_MARGINS,
        )
        return ours - theirs

    return both.map(lead_of).map(lambda lead: Opposed(lead > 0, lead))


def _dice_of(level: int) -> tuple[int, int, int]:
    """Whole dice, half dice and pips."""
    dice, rest = divmod(level - 1, 4)
    return dice, *divmod(rest, 2)


def _has_other_dice(level: int) -> bool:
    return damage.current() is not damage and level > 0


def effect_dice(level: int) -> Chance[int]:
    """The damage roll inside another rule, or what a variant has in its place."""
    return damage(min(level, HIGHEST_LEVEL)) if _has_other_dice(level) else _printed_dice(level)


@remembered
def _printed_dice(level: int) -> Chance[int]:
    if level <= 2:
        return die(2) if level == 2 else sure(max(level, 0))
    dice, half, pip = _dice_of(level)
    whole = pool(dice, 6).sum()
    return (whole + die(3) if half else whole) + pip


def last_rolled(level: int, faces: Sequence[int]) -> int:
    """The total of the effect dice that end a roll."""
    if _has_other_dice(level):
        for count in range(len(faces) + 1):
            with quietly(), suppress(RpgkitError):
                return effect_dice(level).roll(faces=faces[len(faces) - count :]).outcome
        return 0
    if level <= 2:
        return faces[-1] if level == 2 else max(level, 0)
    dice, half, pip = _dice_of(level)
    return sum(faces[-(dice + half) :]) + pip


def best_roll(level: int) -> int:
    if _has_other_dice(level):
        return _extremes(level)[1]
    dice, half, pip = _dice_of(level)
    return 6 * dice + 3 * half + pip if level > 2 else max(level, 0)


def _extremes(level: int) -> tuple[int, int]:
    with quietly():
        totals = list(effect_dice(level).odds())
    return min(totals), max(totals)


@remembered
def dice_text(level: int) -> str:
    if _has_other_dice(level):
        return "–".join(map(str, dict.fromkeys(_extremes(level))))
    if level <= 2:
        return "1D2" if level == 2 else str(max(level, 0))
    dice, half, pip = _dice_of(level)
    return (f"{dice}D{'½' * half}" if dice else "½D") + "+1" * pip


@rule(title="Damage roll")
def damage(level: Level) -> Chance[int]:
    """Level 1 does 1 and level 2 a d2. From there the dice go half a die, +1, a whole die, +1, and
    so on without end: four levels add one die."""
    return _printed_dice(level)


@rule(title="Damage levels")
def damage_table(up_to: Annotated[int, Between(1, 200, usual=(1, 40))] = 17) -> Report:
    """The dice of each damage level. Half a die is a d3."""
    rows = [(n, dice_text(n), effect_dice(n).odds().mean()) for n in range(1, up_to + 1)]
    columns = translate("Damage level"), translate("Dice"), translate("Average")
    return Report("", columns, rows)


class Circumstance(Term):
    ROUTINE = "routine", "Routinière", "Routine (+3)"
    VERY_FAVOURABLE = "very_favourable", "Très avantageuse", "Very favourable (+2)"
    FAVOURABLE = "favourable", "Avantageuse", "Favourable (+1)"
    NORMAL = "normal", "Normale"
    TRICKY = "tricky", "Délicate", "Tricky (−1)"
    VERY_TRICKY = "very_tricky", "Très délicate", "Very tricky (−2)"
    EXTREME = "extreme", "Extrêmement délicate", "Extreme (−3)"
    NEARLY_IMPOSSIBLE = "nearly_impossible", "Presque impossible", "Nearly impossible (−4)"
    IMPOSSIBLE = "impossible", "Impossible", "Impossible (−8)"


@rule(title="Circumstances")
def circumstance_bonus(circumstance: Circumstance = Circumstance.TRICKY) -> int:
    """From +3 for routine to −4 for the nearly impossible, and −8 beyond. Time or good tools add
    up to 3 each, and poor tools or a strange subject take up to 4."""
    if circumstance is Circumstance.IMPOSSIBLE:
        return -8
    return Circumstance.NORMAL.rank - circumstance.rank


class Effect(NamedTuple):
    success: bool
    amount: int = 0
    misfired: bool = False
