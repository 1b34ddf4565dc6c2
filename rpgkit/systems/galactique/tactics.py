"""Advice on one exchange: how many dice to throw, and which stance to take."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any

from rpgkit.chance import Chance
from rpgkit.rules import Between, Label, Percent, Report, Ruling, rule, translate
from rpgkit.systems.galactique.character import Character, Skill
from rpgkit.systems.galactique.combat import Standoff, Threshold, hitting
from rpgkit.systems.galactique.equilibrium import Equilibrium, solve
from rpgkit.systems.galactique.house_tables import ARMOUR, TOTALS
from rpgkit.systems.galactique.resolution import Precision, dice_for
from rpgkit.systems.galactique.stances import (
    BETTER,
    DIFFERENCE,
    LONE_SUCCESS,
    USES,
    Approach,
    Effort,
    Stance,
    trade,
)
from rpgkit.systems.galactique.terms import Attitude, Height, Weapon
from rpgkit.systems.galactique.verbal import ARGUMENT_RULINGS, Relation, speech
from rpgkit.systems.galactique.wounds import (
    COVER,
    THRESHOLDS,
    WEAPON_TABLES,
    Condition,
    Resistance,
    harm_of,
    protection,
    suffer,
)

ChosenDice = Annotated[int | None, Between(1, 5)]
PAIR = {"first": "Brann Kessad", "second": "Karia guard"}
SPEAKERS = {"first": "Oriane Velt", "second": "Pim Dorrance"}

MIX = Ruling(
    "The equilibrium is that of one exchange, in which each side wants the most points dealt less "
    "points taken, before armour. A d100 plays it, to the nearest hundredth."
)
FIGHT_RULINGS = [
    *WEAPON_TABLES,
    ARMOUR.stand_in,
    BETTER,
    LONE_SUCCESS,
    DIFFERENCE,
    THRESHOLDS,
    COVER,
]


def fighting(who: Character, dice: int, modifier: int = 0) -> list[Effort]:
    bare = who.weapon in (Weapon.FISTS, Weapon.FEET)
    level = who.level(Skill.UNARMED_COMBAT if bare else Skill.CLOSE_COMBAT) + modifier
    return [Effort(s, dice, who.score(USES[s]) + level, harm_of(who.weapon)) for s in Stance]


def talking(who: Character, dice: int) -> list[Effort]:
    return [speech(a, who.score(USES[a]) + who.level(a), dice) for a in Approach]


def strongest(efforts: Sequence[Effort]) -> Effort:
    return max(efforts, key=lambda effort: effort.threshold)


def absorbed(who: Character, height: Height) -> int:
    return 0 if height in who.pierced else protection(who.armour, height).absorbs


def _mean(chance: Chance[int]) -> Fraction:
    return Percent(chance.odds().mean()).fraction


def _best(efforts: Sequence[Effort], counts: Sequence[int]) -> list[Effort]:
    best = strongest(efforts)
    dice = max(counts, key=lambda count: _mean(best._replace(dice=count).unopposed()))
    return [effort._replace(dice=dice) for effort in efforts]


def best_fighting(who: Character, dice: int | None) -> list[Effort]:
    return _best(fighting(who, 1), [dice] if dice else list(TOTALS))


def best_talking(who: Character, relation: Attitude, precision: Precision | None) -> list[Effort]:
    precisions = [precision] if precision else list(Precision)
    return _best(talking(who, 1), [dice_for(relation, chosen) for chosen in precisions])


def _gains(
    first: Sequence[Effort], second: Sequence[Effort], standoff: bool
) -> list[list[Fraction]]:
    return [
        [_mean(trade(one, other, standoff).map(lambda got: got[0] - got[1])) for other in second]
        for one in first
    ]


def balance(first: Sequence[Effort], second: Sequence[Effort], standoff: bool) -> Equilibrium:
    return solve(_gains(first, second, standoff))


def mix_report(
    people: Sequence[Character], first: Sequence[Effort], second: Sequence[Effort], standoff: bool
) -> Report:
    gains = _gains(first, second, standoff)
    found = solve(gains)
    rows: list[Sequence[Any]] = [
        (effort.stance, Percent(mine), Percent(theirs), *gain)
        for effort, mine, theirs, gain in zip(first, found.first, found.second, gains, strict=True)
    ]
    against = [translate("Against {stance}", stance=e.stance.label.lower()) for e in second]
    note = translate(
        "How often each should take each stance, with {dice} dice against {other}. Then the points "
        "that {name} gains on average in each pairing. "
        "At the equilibrium, that is exactly {value}.",
        value=found.value,
        dice=first[0].dice,
        other=second[0].dice,
        name=people[0].name,
    )
    note += (" " + translate("House table") + ".") * first[0].harm.house_table
    return Report("", (translate("Stance"), *(who.name for who in people), *against), rows, note)


@rule(title="How many dice?", rulings=WEAPON_TABLES, example={"threshold": 12})
def best_dice(
    threshold: Threshold,
    weapon: Weapon = Weapon.SWORD,
    resistance: Annotated[Resistance, Label("Victim's resistance")] = 24,
) -> Report:
    """More dice hit harder and less often. The marked row does the most damage on average."""
    harm, rows = harm_of(weapon), []
    for dice in TOTALS:
        struck = hitting(dice, threshold, harm)
        after = struck.map(lambda blow: suffer(blow.damage, resistance, 0, 0).condition).odds()
        hit, mean = struck.odds("hit").of(True), struck.odds("damage").mean()
        down = after.at_least(Condition.KNOCKED_OUT)
        rows.append((dice, Percent(hit), mean, Percent(after.of(Condition.STUNNED)), Percent(down)))
    columns = (
        translate("Dice"),
        translate("Hit"),
        translate("Average damage"),
        translate("Stuns"),
        translate("Fells"),
    )
    best = max(range(len(rows)), key=lambda row: rows[row][2])
    return Report("", columns, rows, translate("House table") * harm.house_table, best)


@rule(title="Which stance?", rulings=[MIX, *WEAPON_TABLES, LONE_SUCCESS], example=PAIR)
def stance_mix(
    first: Character,
    second: Character,
    dice: ChosenDice = None,
    second_dice: ChosenDice = None,
    standoff: Standoff = False,
) -> Report:
    """The mix of attack, feint and parry that the other side cannot exploit, solved exactly."""
    efforts = best_fighting(first, dice), best_fighting(second, second_dice)
    return mix_report((first, second), *efforts, standoff)


@rule(title="Which approach?", rulings=[MIX, *ARGUMENT_RULINGS], example=SPEAKERS)
def approach_mix(
    first: Character,
    second: Character,
    relation: Relation = Attitude.NEUTRAL,
    precision: Precision | None = None,
    second_precision: Precision | None = None,
    standoff: Standoff = False,
) -> Report:
    """The mix of seduction, faith and logic that the other side cannot exploit, solved exactly."""
    efforts = (
        best_talking(first, relation, precision),
        best_talking(second, relation, second_precision),
    )
    return mix_report((first, second), *efforts, standoff)
