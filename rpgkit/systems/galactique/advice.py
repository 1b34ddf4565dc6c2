"""Advice on one exchange: how many dice to throw, and which stance to take."""

from typing import Annotated

from rpgkit.rules import Between, Label, Percent, Report, rule, translate
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.combat.close import Standoff, Threshold, hitting
from rpgkit.systems.galactique.combat.efforts import MIX, best_fighting, mix_report
from rpgkit.systems.galactique.combat.stances import LONE_SUCCESS
from rpgkit.systems.galactique.house_tables import DAMAGE, TOTALS, WEAPONS, house_note
from rpgkit.systems.galactique.resolution import Precision
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Attitude, Condition, Weapon
from rpgkit.systems.galactique.verbal.arguing import best_talking
from rpgkit.systems.galactique.verbal.arguments import ARGUMENT_RULINGS, Relation
from rpgkit.systems.galactique.wounds import WEAPON_TABLES, Resistance, harm_of, wounding

ChosenDice = Annotated[int | None, Between(1, 5)]
PAIR = {"first": "Brann Kessad", "second": "Karia guard"}
SPEAKERS = {"first": "Oriane Velt", "second": "Pim Dorrance"}


@rule(title="How many dice?", rulings=WEAPON_TABLES, example={"threshold": 12})
def best_dice(
    threshold: Threshold,
    weapon: Weapon = Weapon.SWORD,
    resistance: Annotated[Resistance, Label("Victim's resistance")] = 24,
) -> Report:
    """More dice hit harder and less often. The marked row does the most damage on average."""
    harm, suffer, rows = harm_of(weapon), wounding(), []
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
    return Report("", columns, rows, house_note(DAMAGE, WEAPONS), best)


@rule(title="Which stance?", rulings=[MIX, *WEAPON_TABLES, LONE_SUCCESS], example=PAIR)
def stance_mix(
    first: Character,
    second: Character,
    dice: ChosenDice = None,
    second_dice: ChosenDice = None,
    standoff: Standoff = False,
) -> Report:
    """The mix of attack, feint and parry that the other side cannot exploit, solved exactly."""
    scene = Scene.here()
    efforts = best_fighting(scene, first, dice), best_fighting(scene, second, second_dice)
    return mix_report((first, second), *efforts, standoff)


@rule(
    title="Which approach?",
    rulings=[MIX, *ARGUMENT_RULINGS],
    example=SPEAKERS,
    upfront=["relation", "precision"],
)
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
