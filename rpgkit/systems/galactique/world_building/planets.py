"""Stars, and their main planets."""

from fractions import Fraction
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, die, sure, together
from rpgkit.rules import Between, Label, Ruling, Term, rule, translate
from rpgkit.systems.galactique.house_tables import ATMOSPHERE
from rpgkit.systems.galactique.resolution import Score, total_of

MOST_TOXIC = 80
SMALLEST_PLANET = 3

Size = Annotated[int, Between(0, 10, usual=(0, 10))]
Oceans = Annotated[int, Between(0, 10, usual=(0, 10)), Label("Oceans, in tenths")]
Atmosphere = Annotated[int, Between(0, 100, usual=(0, 100))]

TWO_DICE_LESS_TWO = total_of(2) - 2
PLANET_COUNT = total_of(3)

LIFE = Ruling(
    "Life is the game master's choice. Here it is wherever the atmosphere is 1 to 80, which is "
    "where the text finds it likely."
)


class Density(Term):
    RIM = "rim", "Périphérie"
    AVERAGE = "average", "Moyenne"
    CORE = "core", "Centre"


class Life(Term):
    NONE = "none", "Aucune", "Lifeless"
    ANIMAL = "animal", "Animale"
    INTELLIGENT = "intelligent", "Intelligente"


class Star(NamedTuple):
    sun: bool
    planets: int


class Planet(NamedTuple):
    size: int
    oceans: int

    @property
    def atmosphere(self) -> int:
        return self.size * self.oceans

    @property
    def kilometres(self) -> int:
        return 2000 * self.size

    @property
    def gravity(self) -> Fraction:
        return Fraction(self.size, 6)

    @property
    def moon(self) -> bool:
        return self.size < SMALLEST_PLANET


class Air(NamedTuple):
    air: str
    precaution: str
    house_table: bool = False


@rule(headline="sun", chart="planets")
def star(density: Density = Density.AVERAGE) -> Chance[Star]:
    """One square in two holds a sun: fewer at the rim, and more at the core. One sun in two has
    planets, as many as three dice show."""
    planets = die(6).then(lambda face: PLANET_COUNT if face <= 3 else sure(0))
    sun = planets.map(lambda count: Star(True, count))
    shines = die(6).bands((2 + density.rank, True), otherwise=False)
    return shines.then(lambda lit: sun if lit else sure(Star(False, 0)))


@rule(chart="size")
def planet() -> Chance[Planet]:
    """Size and oceans are each two dice less 2. A point of size is 2,000 km across and a sixth of
    a g, a point of oceans is a tenth of the surface, and their product is the atmosphere."""
    return together(TWO_DICE_LESS_TWO, TWO_DICE_LESS_TWO).map(Planet._make)


@rule(rulings=[ATMOSPHERE.stand_in], example={"atmosphere": 42})
def air(atmosphere: Atmosphere) -> Air:
    """What a planet's atmosphere is like, and what humans need to live in it."""
    table = ATMOSPHERE.current()
    row = table.read(atmosphere)
    return Air(translate(row.air), translate(row.precaution))


@rule(rulings=[Ruling("Strength rounds down, and a world of size 0 pulls like one of size 1.")])
def strength_under_gravity(strength: Score, size: Size = 6) -> int:
    """Divide Strength by the planet's gravity, for loads and for feats of Strength."""
    return strength // Planet(max(size, 1), 0).gravity


@rule(rulings=[LIFE])
def life(atmosphere: Atmosphere = 42) -> Chance[Life]:
    """Where there is life, it is animal on a die of 1 to 4, and intelligent on 5 or 6."""
    if not 0 < atmosphere <= MOST_TOXIC:
        return sure(Life.NONE)
    return die(6).bands((4, Life.ANIMAL), otherwise=Life.INTELLIGENT)
