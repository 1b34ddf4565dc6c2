"""Psi: three disciplines of six levels."""

from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, sure, together
from rpgkit.rules import (
    Between,
    Label,
    Report,
    RpgkitError,
    Ruling,
    reason,
    rule,
    translate,
)
from rpgkit.systems.galactique.combat.close import Winner
from rpgkit.systems.galactique.resolution import (
    Grade,
    Result,
    Score,
    evasion_roll,
    judged,
    roll_under,
)
from rpgkit.systems.galactique.terms import HIGHEST, Discipline

PsiLevel = Annotated[int, Between(1, HIGHEST, usual=(1, HIGHEST)), Label("Skill level")]
Power = Annotated[PsiLevel, Label("Level of the power")]


class Assault(NamedTuple):
    winner: Winner


def dice_of(level: int) -> int:
    return (level + 5) // 2


def telepathy_metres(power: int) -> int:
    return 5 * power


def _effects(discipline: Discipline, strength: int, will: int) -> list[str]:
    if discipline is Discipline.TELEKINESIS:
        loads = ["10 g", "100 g", "1 kg", "10 kg", "100 kg", translate("Oneself")]
        return [f"{load}, {minutes} min" for minutes, load in enumerate(loads, 1)]
    if discipline is Discipline.TELEPATHY:
        powers = [
            translate("Empathy"),
            translate("Mind reading"),
            translate("Mind probe"),
            translate("Mind control"),
            translate("Mental assault"),
        ]
        screen = translate("Mind screen, against levels up to 4")
        ranged = (f"{name}, {telepathy_metres(power)} m" for power, name in enumerate(powers, 2))
        return [screen, *ranged]
    return [
        translate("Bear −50 °C to 50 °C for {count} min", count=strength),
        translate("Shock heals in quarters of an hour, not hours"),
        translate("Suspended animation for {count} days", count=strength),
        translate("Two hours heal like a day, and two days like a week"),
        translate("Endurance +{count}", count=will),
        translate("Strength +{count}", count=will),
    ]


@rule(title="Psi powers")
def psi_powers(
    discipline: Discipline = Discipline.TELEPATHY, strength: Score = 8, will: Score = 10
) -> Report:
    """Each level of a discipline: its dice, and what it does for a priest of this Strength and
    Will."""
    effects = enumerate(_effects(discipline, strength, will), 1)
    columns = translate("Level"), translate("Dice"), translate("Effect")
    return Report(discipline.label, columns, [(n, dice_of(n), effect) for n, effect in effects])


@rule(
    title="Psi test",
    headline="success",
    rulings=[
        Ruling(
            "The power is chosen first, since it sets the dice; its form can wait for the roll. "
            "The whole skill level adds to the threshold."
        )
    ],
)
def psi_test(characteristic: Score, level: PsiLevel = 3, power: Power = 1) -> Chance[Result]:
    """Use any power up to your level: three dice for powers 1 and 2, four for 3 and 4, and five
    for 5 and 6."""
    if power > level:
        raise RpgkitError("Power {power} is beyond level {level}.", power=power, level=level)
    reason(
        "A power of level {power} takes {dice:die|dice}.", power=power, dice=dice_of(power), of=()
    )
    return roll_under(dice_of(power), characteristic + level)


@rule(title="Minutes of concentration")
def concentration(grade: Grade, level: PsiLevel) -> int:
    """Telekinesis and telepathy last at most the priest's grade plus the level, in minutes. Each
    minute costs a point of Will, until a night's sleep."""
    return grade + level


@rule(title="Resist psi", headline="success")
def resist_psi(
    evasion: Annotated[Score, Label("Mental evasion")], will: Score = 10, priest_will: Score = 9
) -> Chance[Result]:
    """A victim with more Will than the priest may try a mental evasion."""
    return evasion_roll(evasion) if will > priest_will else sure(Result(False))


@rule(
    headline=("winner", Winner.FIRST),
    rulings=[Ruling("Both roll five dice. A failed roll counts as 0, and a tie controls nobody.")],
)
def mental_assault(
    characteristic: Score = 10, their_characteristic: Score = 10, their_level: PsiLevel = 4
) -> Chance[Assault]:
    """When a telepath of level 6 assaults another, both roll. The lower result falls under the
    other's control."""

    def result(threshold: int) -> Chance[int]:
        dice = judged(dice_of(HIGHEST), threshold)
        return dice.bands((threshold, lambda total: total), otherwise=0)

    reason("Both telepaths throw five dice, and the higher success takes control.", of=())
    both = together(result(characteristic + HIGHEST), result(their_characteristic + their_level))
    return both.map(lambda got: Assault(Winner.leading(got[0] - got[1])))


@rule(title="Psi training", headline="success")
def psi_training(
    characteristic: Score, level: Annotated[PsiLevel, Between(1, 5, usual=(1, 5))] = 1
) -> Chance[Result]:
    """A stay of {retreat_days} days in a monastery gives one try in each discipline. Roll the dice
    of the next level, under the best characteristic plus the present one."""
    reason("Level {level} takes {dice:die|dice}.", level=level + 1, dice=dice_of(level + 1), of=())
    return roll_under(dice_of(level + 1), characteristic + level)
