"""Tactical movement, load and journeys."""

from fractions import Fraction
from typing import Annotated, NamedTuple

from rpgkit.rules import Between, Erratum, Label, Record, Ruling, Term, rule
from rpgkit.systems.holobar.resolution import Score
from rpgkit.systems.holobar.settings import FORCED_MARCH

HUMAN_METRES = 8
COINS_A_POINT = 300
HEAVY_WEAPON_STRENGTH = 10

Quantity = Annotated[int, Between(0, 1_000_000)]
# Every purse of a sheet is weighed together.
Total = Annotated[int, Between(0, 10**12)]


class Cargo(Term):
    ARMOUR = "armour", "Armure (protection)", "Armour (protection)"
    WEAPON = "weapon", "Arme (FOR minimale)", "Weapon (least STR)"
    KIT = "kit", "Équipement standard", "Adventurer's kit"
    CREATURE = "creature", "Être vivant (TAI)", "Creature (SIZ)"
    COINS = "coins", "Monnaie (pièces)", "Coins"
    OTHER = "other", "Autre (POI)", "Other (weight)"


@rule(rulings=[Ruling("Only each full 300 coins weigh a point, counting every purse together.")])
def weight(cargo: Cargo = Cargo.ARMOUR, amount: Total = 1) -> int:
    """A point for each point of armour or of a creature's size, for a kit, and for 300 coins.
    A weapon weighs 1, or 2 if it needs a strength of 10 or more."""
    if cargo is Cargo.WEAPON:
        return 2 if amount >= HEAVY_WEAPON_STRENGTH else 1
    return amount // COINS_A_POINT if cargo is Cargo.COINS else amount


class Stride(NamedTuple):
    metres_a_round: int
    sprinting: int
    rounds_of_sprint: int
    encumbered: bool


@rule(
    rulings=[
        Ruling("The rulebook gives no figure for being overloaded. It only bars sprinting here.")
    ]
)
def tactical_movement(
    strength: Score,
    constitution: Score,
    load: Quantity = 0,
    metres: Annotated[int, Between(0, 1000)] = HUMAN_METRES,
) -> Stride:
    """A human covers 8 metres a round, or twice that for CON × 2 rounds, and moves freely with a
    load up to their strength."""
    if load > strength:
        return Stride(metres, metres, 0, True)
    return Stride(metres, 2 * metres, 2 * constitution, False)


class Travel(Term):
    MARCH = "march", "Marche"
    FORCED_MARCH = "forced_march", "Marche forcée"
    CARAVAN = "caravan", "Caravane"
    MOUNTED = "mounted", "Monté"


class Terrain(Term):
    ROAD = "road", "Route"
    SAVANNAH = "savannah", "Savane"
    FOREST = "forest", "Forêt"
    JUNGLE = "jungle", "Jungle"
    HILLS = "hills", "Colline"
    MOUNTAINS = "mountains", "Montagne"


_KILOMETRES_A_DAY = {
    Travel.MARCH: 50,
    Travel.CARAVAN: 30,
    Travel.MOUNTED: 50,
}
_SLOWING = {
    Terrain.ROAD: 0,
    Terrain.SAVANNAH: 15,
    Terrain.FOREST: 30,
    Terrain.JUNGLE: 50,
    Terrain.HILLS: 30,
    Terrain.MOUNTAINS: 70,
}


@rule(title="Kilometres in a day", example={"travel": Travel.FORCED_MARCH})
def daily_distance(travel: Travel = Travel.MARCH) -> int:
    """On a road: 50 on foot or mounted, 30 with baggage, and {forced_march} on a forced march."""
    return FORCED_MARCH.value if travel is Travel.FORCED_MARCH else _KILOMETRES_A_DAY[travel]


class Leg(Record):
    kilometres: Quantity = 50
    terrain: Terrain = Terrain.ROAD
    also: Annotated[Terrain | None, Label("And also")] = None


class Journey(NamedTuple):
    days: Fraction
    kilometres: int


@rule(
    example={"legs": [(100, "road"), (35, "forest"), (30, "mountains")]},
    rulings=[
        Erratum(
            "A forced march is slower than a march. It is kept as printed: "
            "the troops arrive ready to fight.",
            printed="30 km a day",
            exact="probably more than 50 km",
        ),
        Ruling("Two terrains at once, such as wooded hills, each slow what the other leaves."),
    ],
)
def journey(
    legs: tuple[Leg, ...],
    travel: Travel = Travel.MARCH,
    river_metres: Annotated[Quantity, Label("Metres of river with no bridge or ford")] = 0,
) -> Journey:
    """A day covers 50 km on foot or mounted, 30 km with baggage, and {forced_march} km on a forced
    march. Rough ground slows that, and each kilometre of river to cross adds a day."""
    days = Fraction(river_metres, 1000)
    for leg in legs:
        speed = Fraction(daily_distance(travel))
        for terrain in {leg.terrain, leg.also or leg.terrain}:
            speed *= 1 - Fraction(_SLOWING[terrain], 100)
        days += leg.kilometres / speed
    return Journey(days, sum(leg.kilometres for leg in legs))
