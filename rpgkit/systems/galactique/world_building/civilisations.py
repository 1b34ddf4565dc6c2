"""Societies: their people, ways, goods, arms, laws and ports."""

from collections.abc import Callable
from typing import Any, NamedTuple

from rpgkit.chance import Chance, die, together
from rpgkit.rules import Erratum, Ruling, Term, rule
from rpgkit.systems.galactique.house_tables import ATTITUDE, CULTURE
from rpgkit.systems.galactique.resolution import Characteristic, TechLevel
from rpgkit.systems.galactique.terms import Attitude, Culture, Regime
from rpgkit.systems.galactique.world_building.planets import Size

OUTPOST = 5
IMPERIAL = 6

REGIMES = Erratum(
    "The eleven regimes are rows 2 to 12 of a die plus the tech level, so anarchy counts as 2. "
    "The rule for bribes numbers it otherwise.",
    printed="anarchy is 1",
    exact="anarchy is 2",
)
POLICE = Erratum(
    "Between soldiers at the world's tech level and civilians two below it, the police have lost "
    "a minus sign.",
    printed="tech level 1",
    exact="tech level −1",
)


class Age(Term):
    """In order of tech level, from 1."""

    PREHISTORIC = "prehistoric", "Préhistorique"
    PREINDUSTRIAL = "preindustrial", "Préindustriel"
    INDUSTRIAL = "industrial", "Industriel"
    INTERPLANETARY = "interplanetary", "Interplanétaire"
    INTERSTELLAR = "interstellar", "Interstellaire"
    INTERGALACTIC = "intergalactic", "Intergalactique"


class Port(Term):
    NONE = "none", "Aucun", "No port"
    BY_PERMIT = "by_permit", "Spatiodrome, sur autorisation", "Spacefield, by permit"
    SPACEFIELD = "spacefield", "Spatiodrome"
    STARPORT = "starport", "Astroport"


class Punishment(Term):
    FINE = "fine", "Amende"
    PRISON = "prison", "Prison"
    DEATH = "death", "Supplice ou mort", "Torture or death"


class Technology(NamedTuple):
    age: Age
    tech_level: int
    human_colony: bool


class Civilisation(NamedTuple):
    regime: Regime
    culture: Culture
    attitude: Attitude
    house_table: bool = False


class Population(NamedTuple):
    people: int
    power: int


class Armament(NamedTuple):
    soldiers: int
    police: int
    civilians: int
    soldiers_armour: int


def technology_of(tech_level: int) -> Technology:
    return Technology(list(Age)[tech_level - 1], tech_level, tech_level >= OUTPOST)


def society_dice(trait: str) -> Callable[[int], Chance[Any]]:
    """The roll of a culture, an attitude or a regime at each tech level: a die plus that level."""
    if trait == "regime":
        return lambda level: (die(6) + level).map(lambda total: list(Regime)[total - 2])
    table = CULTURE.current() if trait == "culture" else ATTITUDE.current()
    return lambda level: (die(6) + level).map(lambda total: getattr(table.read(total), trait))


def society_traits(tech_level: int) -> dict[str, Chance[Any]]:
    return {trait: society_dice(trait)(tech_level) for trait in ("culture", "attitude", "regime")}


@rule(chart="age")
def technology() -> Chance[Technology]:
    """A die gives the tech level. At 5 or 6, the world is a human colony."""
    return die(6).map(technology_of)


@rule(
    chart="regime",
    rulings=[CULTURE.stand_in, ATTITUDE.stand_in, REGIMES],
    summary_of=["describe_world", "chart_sector"],
)
def civilisation(tech_level: TechLevel = 3) -> Chance[Civilisation]:
    """Roll a die plus the tech level three times: for culture, for the attitude to strangers and
    for the regime."""
    return together(*society_traits(tech_level).values()).map(
        lambda rolled: Civilisation(rolled[2], rolled[0], rolled[1])
    )


@rule(example={"size": 6, "tech_level": 3})
def population(size: Size, tech_level: TechLevel) -> Population:
    """Size plus tech level is the number of zeros. An outpost of level 5 counts as level 1."""
    power = size + (1 if tech_level == OUTPOST else tech_level)
    return Population(10**power, power)


@rule
def favoured_characteristic(culture: Culture = Culture.MYSTIC) -> Characteristic | None:
    """Each culture meets trouble with one characteristic. For a diverse one, the game master
    chooses."""
    return {
        Culture.MYSTIC: Characteristic.WILL,
        Culture.WARRIOR: Characteristic.STRENGTH,
        Culture.MERCHANT: Characteristic.CHARM,
        Culture.TEKNO: Characteristic.INTELLIGENCE,
        Culture.NAVYBORG: Characteristic.DEXTERITY,
    }.get(culture)


@rule(rulings=[POLICE, Ruling("Weapons stay within tech levels 1 to 6.")])
def armament(tech_level: TechLevel, attitude: Attitude = Attitude.FRIENDLY) -> Armament:
    """Soldiers carry arms of the world's tech level, the police one lower and civilians two. On
    a neutral or hostile world, soldiers and police go up one, and civilians down one."""
    steps = (0, -1, -2) if attitude is Attitude.FRIENDLY else (1, 0, -3)
    soldiers, police, civilians = (min(max(tech_level + step, 1), IMPERIAL) for step in steps)
    return Armament(soldiers, police, civilians, tech_level)


@rule
def local_law(attitude: Attitude = Attitude.NEUTRAL) -> Punishment:
    """Smuggling and forbidden weapons earn a fine on a friendly world, prison on a neutral one,
    and worse on a hostile one."""
    return list(Punishment)[attitude.rank]


@rule
def port(tech_level: TechLevel) -> Port:
    """Level 4 has spacefields for those with a permit, level 5 for any shuttle, and level 6 a
    starport for every ship."""
    return {4: Port.BY_PERMIT, 5: Port.SPACEFIELD, 6: Port.STARPORT}.get(tech_level, Port.NONE)
