"""The tables that the text refers to and does not hold. These stand-ins are not the author's."""

import tomllib
from pathlib import Path
from typing import Annotated, Any

from rpgkit.rules import Between, Label, Record, Table, translate
from rpgkit.systems.galactique.terms import (
    Armour,
    Attitude,
    Behaviour,
    Culture,
    Diet,
    Weapon,
    WeaponClass,
)

Points = Annotated[int, Between(0, 1000)]
Low = Annotated[int, Between(0, 100), Label("From")]
High = Annotated[int, Between(0, 100), Label("To")]

TOTALS = {dice: range(dice, 6 * dice + 1) for dice in range(1, 6)}
TWO_DICE = range(2, 13)

_ROWS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


class DamageRow(Record):
    dice: Annotated[int, Between(1, 5)]
    low: Low
    high: High
    a: Points
    b: Points
    c: Points
    d: Points
    e: Points
    f: Points
    g: Points
    h: Points


class WeaponRow(Record):
    weapon: Weapon
    weapon_class: WeaponClass


class ArmourRow(Record):
    armour: Armour
    absorbs: Points
    head: bool
    body: bool
    legs: bool


class Span(Record):
    low: Low
    high: High


class AtmosphereRow(Span):
    air: str
    precaution: str


class PhysiqueRow(Span):
    length: str
    weight: str
    endurance_dice: Annotated[int, Between(1, 10)]
    endurance_bonus: Annotated[int, Between(-30, 30)]


class EncounterRow(Span):
    diet: Diet
    behaviour: Behaviour


class CultureRow(Span):
    culture: Culture


class AttitudeRow(Span):
    attitude: Attitude


class ResourceRow(Span):
    goods: str
    base_price: Annotated[int, Between(0, 10_000_000)]
    taxed: bool


DAMAGE = Table(
    "damage",
    "Damage",
    DamageRow,
    [
        (dice, total, total, *(-(-(total + dice) * (kind.rank + 2) // 8) for kind in WeaponClass))
        for dice, totals in TOTALS.items()
        for total in totals
    ],
    covers=TOTALS,
    note="The damage tables of page 51 are missing. Ours grow with the weapon's class, the number "
    "of dice and their total.",
)
WEAPONS = Table(
    "weapons",
    "Weapon classes",
    WeaponRow,
    _ROWS["weapons"],
    covers=Weapon,
    note="The text gives classes A and B to bare hands and feet. The other classes are ours.",
)
ARMOUR = Table(
    "armour",
    "Armour",
    ArmourRow,
    _ROWS["armour"],
    covers=Armour,
    note="What armour absorbs is in the players' book. These figures are ours.",
)
ATMOSPHERE = Table(
    "atmosphere",
    "Atmosphere",
    AtmosphereRow,
    _ROWS["atmosphere"],
    covers=range(101),
    note="The atmosphere table of page 74 is missing. Ours has no air at 0, and poison past 80.",
)
PHYSIQUE = Table(
    "physique",
    "Size, weight and Endurance",
    PhysiqueRow,
    _ROWS["physique"],
    covers=TWO_DICE,
    note="The table of size, weight and Endurance of page 74 is missing. Ours spans the text's "
    "extremes, and has no “variable” row.",
)
ENCOUNTERS = Table(
    "encounters",
    "Animal encounters",
    EncounterRow,
    _ROWS["encounters"],
    covers=TWO_DICE,
    note="The table of animal encounters of page 74 is missing. Ours uses the text's five "
    "behaviours.",
)
CULTURE = Table(
    "culture",
    "Culture",
    CultureRow,
    _ROWS["culture"],
    covers=TWO_DICE,
    note="The culture table of page 74 is missing. Ours takes the text's cultures in order.",
)
ATTITUDE = Table(
    "attitude",
    "Attitude",
    AttitudeRow,
    _ROWS["attitude"],
    covers=TWO_DICE,
    note="The attitude table of page 74 is missing. Ours allows all three at every tech level.",
)
RESOURCES = Table(
    "resources",
    "Resources and prices",
    ResourceRow,
    _ROWS["resources"],
    covers=range(3, 19),
    note="The table of resources and prices of page 74 is missing. These goods and prices are "
    "ours.",
)

TABLES = DAMAGE, WEAPONS, ARMOUR, ATMOSPHERE, PHYSIQUE, ENCOUNTERS, CULTURE, ATTITUDE, RESOURCES


def house_note(*tables: Table[Any]) -> str:
    """The note under a report that rests on these tables, while any is still ours."""
    return translate("House table") if any(table.current().house for table in tables) else ""
