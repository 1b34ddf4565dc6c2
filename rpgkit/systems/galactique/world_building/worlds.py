"""A world: what is written down for it, the dice behind each value, and how rare it is."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Annotated, Any, NamedTuple

from rpgkit.chance import Chance, sure, together
from rpgkit.rules import Between, Label, Percent, Prose, Record, RpgkitError, Term, rule, translate
from rpgkit.systems.galactique.house_tables import ATTITUDE, CULTURE, RESOURCES
from rpgkit.systems.galactique.resolution import Score, TechLevel
from rpgkit.systems.galactique.terms import Appearance, Attitude, Culture, Regime
from rpgkit.systems.galactique.world_building import civilisations, creatures, planets
from rpgkit.systems.galactique.world_building.creatures import Build, Mind, Movement
from rpgkit.systems.galactique.world_building.planets import Life, Oceans, Planet, Size
from rpgkit.systems.galactique.world_building.resources import goods_on_sale, supply_row

SIDE = 10
MOST_RESOURCES = 6

Line = Annotated[int, Between(1, SIDE)]


class Square(Record):
    column: Line
    row: Line


class Animal(Record):
    diet_die: Annotated[int, Between(1, 6)] = 4
    movement: Movement = Movement.LAND
    strength: Score = 7
    build: Build = 7
    appearance: Appearance = Appearance.ANIMAL


class World(Record):
    """A star's main planet. Its animals and people are rolled whether or not it has life, and
    show once it does. A world has as many resources as tech levels: the first of its six."""

    name: str
    column: Line
    row: Line
    planets: Annotated[int, Between(1, 100)] = 10
    size: Size = 6
    oceans: Oceans = 7
    life: Life = Life.NONE
    tech_level: TechLevel = 1
    mind: Mind = 5
    build: Build = 7
    appearance: Appearance = Appearance.HUMANOID
    culture: Culture = Culture.DIVERSE
    attitude: Attitude = Attitude.NEUTRAL
    regime: Regime = Regime.TRIBALISM
    resources: tuple[str, ...] = ()
    animals: tuple[Animal, ...] = ()
    notes: Annotated[str, Prose()] = ""
    house_table: bool = False

    def check(self) -> None:
        if not self.name:
            raise RpgkitError("A world needs a name.")

    @property
    def planet(self) -> Planet:
        return Planet(self.size, self.oceans)

    @property
    def civilised(self) -> int:
        """The tech level, or 0 where no intelligent life has one."""
        return self.tech_level if self.life is Life.INTELLIGENT else 0

    @property
    def has_aliens(self) -> bool:
        return 0 < self.civilised < civilisations.OUTPOST


class Value(NamedTuple):
    """One value of a world: its dice, all that it may be set to, and whether its card shows it."""

    label: str
    chance: Chance[Any]
    choices: Mapping[Any, str]
    shown: bool = True
    house_table: bool = False


def _among(options: range | type[Term]) -> dict[Any, str]:
    return {option: getattr(option, "label", str(option)) for option in options}


def values_of(world: Mapping[str, Any]) -> Iterator[tuple[str, Value]]:
    """Each value by its path, in the order of the rolls. A world that is being rolled may be
    filled in as this goes, since each value depends only on those before it."""
    tens = _among(range(11))
    yield "planets", Value(translate("Planets"), planets.PLANET_COUNT, _among(range(3, 19)))
    yield "size", Value(translate("Size"), planets.TWO_DICE_LESS_TWO, tens)
    yield "oceans", Value(translate("Oceans, in tenths"), planets.TWO_DICE_LESS_TWO, tens)
    atmosphere = Planet(world["size"], world["oceans"]).atmosphere
    yield "life", Value(translate("Life"), planets.life(atmosphere), _among(Life))
    yield from _people(world, world["life"] == Life.INTELLIGENT)
    for number, animal in enumerate(world["animals"], 1):
        for name, value in _animal(animal["diet_die"], world["oceans"]):
            label = translate("Animal {number}: {what}", number=number, what=value.label)
            shown = world["life"] != Life.NONE
            yield f"animals.{number}.{name}", value._replace(label=label, shown=shown)


def _people(world: Mapping[str, Any], shown: bool) -> Iterator[tuple[str, Value]]:
    level = civilisations.technology().map(lambda found: found.tech_level)
    yield "tech_level", Value(translate("Tech level"), level, _among(range(1, 7)), shown)
    tech_level = world["tech_level"]
    dice = creatures.SPECIES_TRAITS | civilisations.society_traits(tech_level)
    aliens = shown and tech_level < civilisations.OUTPOST
    for name, label, choices, told, house in (
        ("mind", translate("Intelligence die"), range(5, 7), aliens, False),
        ("build", translate("Build"), range(2, 13), aliens, False),
        ("appearance", translate("Appearance"), Appearance, aliens, False),
        ("culture", translate("Culture"), Culture, shown, CULTURE.current().house),
        ("attitude", translate("Attitude"), Attitude, shown, ATTITUDE.current().house),
        ("regime", translate("Regime"), Regime, shown, False),
    ):
        yield name, Value(label, dice[name], _among(choices), told, house)
    table, on_sale = RESOURCES.current(), goods_on_sale()
    goods = supply_row(tech_level).map(lambda total: table.read(total).goods)
    # A list that was typed short grows one resource at a time.
    for number in range(1, min(len(world["resources"]) + 1, MOST_RESOURCES) + 1):
        label, told = translate("Resource {number}", number=number), shown and number <= tech_level
        yield f"resources.{number}", Value(label, goods, on_sale, told, table.house)


def _animal(diet_die: int, oceans: int) -> Iterator[tuple[str, Value]]:
    dice = creatures.animal_traits(diet_die, oceans)
    yield "movement", Value(translate("Movement"), dice["movement"], _among(Movement))
    yield "strength", Value(translate("Strength"), dice["strength"], _among(range(3, 19)))
    yield "build", Value(translate("Build"), dice["build"], _among(range(2, 13)))
    yield "appearance", Value(translate("Appearance"), dice["appearance"], _among(Appearance))
    yield "diet_die", Value(translate("Diet die"), creatures.DIET_DIE, _among(range(1, 7)))


def put(world: dict[str, Any], path: str, value: Any) -> None:
    match path.split("."):
        case ["animals", number, name]:
            world["animals"][int(number) - 1][name] = value
        case ["resources", number]:
            world["resources"][int(number) - 1 : int(number)] = [value]
        case _:
            world[path] = value


def roll_world(seed: str, **known: Any) -> World:
    """Each value has a seed of its own, so that replacing one table changes nothing else."""
    # One animal for each face of the diet die makes the text's fauna: 3 herbivores, 2 carnivores
    # and an omnivore.
    world: dict[str, Any] = known | {"animals": [{"diet_die": face} for face in range(1, 7)]}
    world |= {"resources": [""] * MOST_RESOURCES, "house_table": False}
    for path, value in values_of(world):
        if path not in known and not path.endswith("diet_die"):
            put(world, path, value.chance.roll(seed=f"{seed}/{path}").outcome)
            world["house_table"] |= value.house_table
    return World.model_validate(world)


class Rarity(NamedTuple):
    one_in: int | None
    chance: Percent
    exactly: str
    house_table: bool = False


def _fits(rolled: object, wanted: object) -> bool:
    return wanted is None or rolled == wanted


@rule(
    title="How rare is this world?",
    rulings=[planets.LIFE, CULTURE.stand_in, ATTITUDE.stand_in],
    example={"size": 6, "oceans": 7, "tech_level": 4},
    upfront=["size", "life", "tech_level"],
)
def rarity(
    size: Size | None = None,
    oceans: Annotated[Oceans | None, Label("Oceans, in tenths")] = None,
    life: Life | None = None,
    tech_level: TechLevel | None = None,
    appearance: Appearance | None = None,
    culture: Culture | None = None,
    attitude: Attitude | None = None,
    regime: Regime | None = None,
) -> Rarity:
    """The exact chance that the dice give a main planet with all of these values. Those left
    blank may be anything."""
    society = {"culture": culture, "attitude": attitude, "regime": regime}
    peopled = any((tech_level, appearance, *society.values()))

    asked = {name: wanted for name, wanted in society.items() if wanted}
    dice = {name: civilisations.society_dice(name) for name in asked}

    def people_fit(found: civilisations.Technology) -> Chance[bool]:
        looks = creatures.SPECIES_TRAITS["appearance"]
        tests = [
            sure(_fits(found.tech_level, tech_level)),
            _test(sure(Appearance.HUMAN) if found.human_colony else looks, appearance),
            *(_test(dice[name](found.tech_level), wanted) for name, wanted in asked.items()),
        ]
        return together(*tests).map(all)

    people = civilisations.technology().then(people_fit)

    def life_fits(found: Life) -> Chance[bool]:
        if not _fits(found, life):
            return sure(False)
        return people if found is Life.INTELLIGENT else sure(not peopled)

    def world_fits(found: Planet) -> Chance[bool]:
        if _fits(found.size, size) and _fits(found.oceans, oceans):
            return planets.life(found.atmosphere).then(life_fits)
        return sure(False)

    chance = Percent(planets.planet().then(world_fits).odds().of(True))
    share: Fraction = chance.fraction
    return Rarity(round(1 / share) if share else None, chance, str(share))


def _test(chance: Chance[Any], wanted: object) -> Chance[bool]:
    return chance.map(lambda rolled: _fits(rolled, wanted))


def rarity_of(world: World) -> Rarity:
    if not world.civilised:
        return rarity(world.size, world.oceans, world.life)
    looks = world.appearance if world.has_aliens else None
    society = world.culture, world.attitude, world.regime
    return rarity(world.size, world.oceans, world.life, world.tech_level, looks, *society)
