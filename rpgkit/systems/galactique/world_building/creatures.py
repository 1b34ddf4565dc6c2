"""Animals, encounters with them, and alien species."""

from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance, die, together
from rpgkit.rules import (
    GAME_MASTER,
    Between,
    Label,
    Ruling,
    Term,
    phrase,
    reason,
    rule,
)
from rpgkit.systems.galactique.house_tables import ENCOUNTERS, PHYSIQUE
from rpgkit.systems.galactique.resolution import AVERAGES, Count, Modifier, average, total_of
from rpgkit.systems.galactique.terms import Appearance, Behaviour, Diet
from rpgkit.systems.galactique.world_building.planets import Oceans

LARGE_PARTY = 5
HIGHEST_ALIEN_TECH = 4

Build = Annotated[int, Between(2, 12, usual=(2, 12))]
Mind = Annotated[int, Between(5, 6), Label("Intelligence die")]
AlienTech = Annotated[int, Between(1, HIGHEST_ALIEN_TECH, usual=(1, HIGHEST_ALIEN_TECH))]

APPEARANCES = Ruling(
    "The eleven appearances are rows 2 to 12. An animal's single die reads a 1 as row 2."
)
SEAS = Ruling("An ocean world can push the movement die past 6. Such an animal swims.")


class Movement(Term):
    LAND = "land", "Terrestre"
    SEA = "sea", "Marin"
    AIR = "air", "Aérien"


class Terrain(Term):
    """In order of their penalty, from 0."""

    OPEN = "open", "Ordinaire", "Ordinary"
    MOUNTAIN = "mountain", "Montagne"
    DESERT = "desert", "Désert"


class Beast(NamedTuple):
    diet: Diet
    movement: Movement
    strength: int
    build: int
    appearance: Appearance
    armour: int


class Physique(NamedTuple):
    length: str
    weight: str
    endurance: str
    house_table: bool = False


class Stamina(NamedTuple):
    endurance: int
    house_table: bool = False


class Encounter(NamedTuple):
    behaviour: Behaviour
    diet: Diet
    house_table: bool = False


class Alien(NamedTuple):
    intelligence: int
    strength: int
    dexterity: int
    charm: int
    will: int


class Species(NamedTuple):
    appearance: Appearance
    intelligence: int
    strength: int
    dexterity: int
    charm: int
    will: int


def _appearance(total: int) -> Appearance:
    return list(Appearance)[max(total - 2, 0)]


DIET_DIE = die(6)
# Intelligent life has rolled a 5 or a 6, each as likely as the other.
SPECIES_TRAITS: dict[str, Chance[Any]] = {
    "mind": die(6).bands((3, 5), otherwise=6),
    "build": total_of(2),
    "appearance": total_of(2).map(_appearance),
}


def animal_traits(diet_die: int, oceans: int) -> dict[str, Chance[Any]]:
    wet = (oceans > 7) + (oceans == 10)
    rows = (2 - wet, Movement.LAND), (4 - wet, Movement.SEA), (6 - wet, Movement.AIR)
    return {
        "movement": die(6).bands(*rows, otherwise=Movement.SEA),
        "strength": total_of(2) + diet_die,
        "build": die(6) + diet_die,
        "appearance": die(6).map(_appearance),
    }


def beast(diet_die: int, movement: Movement, strength: int, build: int, looks: Appearance) -> Beast:
    diet = Diet.OMNIVORE if diet_die == 1 else Diet.CARNIVORE if diet_die <= 3 else Diet.HERBIVORE
    return Beast(diet, movement, strength, build, looks, 2 * diet_die)


@rule(chart="diet", rulings=[APPEARANCES, SEAS], summary_of=["add_animal", "describe_world"])
def animal(oceans: Oceans = 5) -> Chance[Beast]:
    """A die gives the diet, and twice that is the armour. Then roll for movement, Strength (two
    dice plus the diet die), build (one die plus the diet die) and appearance."""
    return DIET_DIE.then(
        lambda diet: together(*animal_traits(diet, oceans).values()).map(lambda t: beast(diet, *t))
    )


@rule(rulings=[PHYSIQUE.stand_in])
def physique(build: Build) -> Physique:
    """A creature's build gives its size, its weight and the dice of its Endurance."""
    table = PHYSIQUE.current()
    row = table.read(build)
    bonus = f"{row.endurance_bonus:+}" if row.endurance_bonus else ""
    return Physique(row.length, row.weight, f"{row.endurance_dice}d6{bonus}")


@rule(
    title="A creature's Endurance",
    rulings=[PHYSIQUE.stand_in, Ruling("Each creature rolls its own Endurance, of 1 at least.")],
)
def creature_endurance(build: Build = 7) -> Chance[Stamina]:
    """Roll the Endurance dice of a creature's build. It defends with that."""
    table = PHYSIQUE.current()
    row = table.read(build)
    reason(
        "A build of {build} gives {dice:die|dice} of Endurance.",
        build=build,
        dice=row.endurance_dice,
        of=GAME_MASTER,
    )

    def stamina(total: int) -> Stamina:
        terms = (phrase("{n} rolled"), total), (phrase("{n} for the build"), row.endurance_bonus)
        return Stamina(reason("Its Endurance is {total}", *terms, at_least=1, of=GAME_MASTER))

    return total_of(row.endurance_dice).map(stamina)


@rule(title="Encounters in a day")
def encounter_count(
    terrain: Terrain = Terrain.OPEN,
    ground_vehicle: bool = False,
    party: Annotated[Count, Label("Party size")] = 4,
    modifier: Modifier = 0,
) -> Chance[int]:
    """Roll a die each morning: −1 in the mountains, −2 in a desert, −2 in a ground vehicle, and
    −1 for a party of more than five."""
    change = modifier - terrain.rank - 2 * ground_vehicle - (party > LARGE_PARTY)
    return die(6).map(lambda face: max(face + change, 0))


@rule(chart="behaviour", rulings=[ENCOUNTERS.stand_in])
def encounter(
    separately: Annotated[bool, Label("Roll the behaviour separately")] = False,
) -> Chance[Encounter]:
    """Two dice give the kind of animal that is met, and what it does."""
    table = ENCOUNTERS.current()
    row = total_of(2).map(table.read)
    rows = together(row, row) if separately else row.map(lambda one: (one, one))
    return rows.map(lambda pair: Encounter(pair[1].behaviour, pair[0].diet))


@rule(title="Territory, in centimetres")
def territory(centimetres: Count = 150) -> int:
    """An animal is provoked by whoever comes within ten times its own size."""
    return 10 * centimetres


@rule(rulings=[AVERAGES])
def alien_characteristics(tech_level: AlienTech, mind: Mind = 5, build: Build = 7) -> Alien:
    """Intelligence is the tech level plus the intelligence die, and Strength is the build.
    Dexterity is their average; Charm averages it with Intelligence, and Will with Strength."""
    intelligence = tech_level + mind
    dexterity = average(build, intelligence)
    charm, will = average(intelligence, dexterity), average(build, dexterity)
    return Alien(intelligence, build, dexterity, charm, will)


@rule(
    chart="appearance", rulings=[APPEARANCES, AVERAGES], summary_of=["add_alien", "describe_world"]
)
def species(tech_level: AlienTech = 3) -> Chance[Species]:
    """An intelligent species rolls its intelligence die, then two dice for build and two for
    appearance. Aliens stop at tech level 4: beyond it, a world is a human colony."""
    return together(*SPECIES_TRAITS.values()).map(
        lambda rolled: Species(rolled[2], *alien_characteristics(tech_level, *rolled[:2]))
    )
