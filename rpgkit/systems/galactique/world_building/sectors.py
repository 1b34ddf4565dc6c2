"""A sector: ten squares by ten of suns and worlds, and the routes between them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations, product
from string import ascii_uppercase
from typing import Annotated

from rpgkit.chance import die, together
from rpgkit.rules import (
    Diagram,
    Document,
    Invitation,
    Label,
    Place,
    Report,
    RpgkitError,
    Ruling,
    Token,
    named,
    rule,
    translate,
)
from rpgkit.systems.galactique.house_tables import ATTITUDE, CULTURE, RESOURCES
from rpgkit.systems.galactique.world_building import cards
from rpgkit.systems.galactique.world_building.civilisations import IMPERIAL, OUTPOST
from rpgkit.systems.galactique.world_building.planets import LIFE, Density, Life, star
from rpgkit.systems.galactique.world_building.resources import Seed
from rpgkit.systems.galactique.world_building.worlds import SIDE, Square, World, roll_world

_BLUE, _RED, _GREEN, _PURPLE, _, _GREY = range(6)
_SYLLABLES = (
    ("Al", "Bre", "Cy", "Dra", "Es", "Fo", "Ghe", "Hy", "Is", "Ju", "Ka", "Lo", "Mi", "Ne", "Or"),
    ("", "da", "le", "mo", "na", "pi", "ra", "si", "to", "ve"),
    ("n", "ris", "th", "x", "lia", "mar", "nos", "que", "s", "dor"),
)

MAP = Ruling(
    "Every main planet gets a letter and a made-up name, even a lifeless one. An outpost that is "
    "equally near two imperial worlds is linked to the first by letter."
)
SECTOR_RULINGS = [MAP, LIFE, CULTURE.stand_in, ATTITUDE.stand_in, RESOURCES.stand_in]


class Sector(Document):
    """A map of the galaxy. It displays as that map, and `sector["name"]` is one of its worlds.

    >>> Sector(name="Rim", worlds=[{"name": "Tor", "column": 2, "row": 3}])["tor"].row
    3
    """

    suns: Annotated[tuple[Square, ...], Label("Suns without planets")] = ()
    worlds: tuple[World, ...] = ()

    def check(self) -> None:
        if not self.name:
            raise RpgkitError("A sector needs a name.")
        taken: dict[tuple[int, int], str] = {}
        for world in self.worlds:
            if (other := taken.setdefault((world.column, world.row), world.name)) != world.name:
                raise RpgkitError("{one} and {other} share a square.", one=world.name, other=other)

    def __getitem__(self, name: str) -> World:
        return named(self.worlds, name)

    @property
    def house_table(self) -> bool:
        return any(world.house_table for world in self.worlds)

    @property
    def lettered(self) -> dict[str, World]:
        """The worlds from top to bottom and left to right, as A to Z, then AA and on."""
        order = sorted(self.worlds, key=lambda world: (world.row, world.column))
        letters = map("".join, product(["", *ascii_uppercase], ascii_uppercase))
        return dict(zip(letters, order, strict=False))

    @property
    def routes(self) -> list[tuple[World, World]]:
        """Imperial worlds are all linked, and each outpost to the nearest of them."""
        worlds = self.lettered.values()
        hubs = [world for world in worlds if world.civilised == IMPERIAL]
        outposts = [world for world in worlds if world.civilised == OUTPOST and hubs]
        return [*combinations(hubs, 2), *((world, _nearest(world, hubs)) for world in outposts)]

    def card(self, name: str) -> Report:
        """All that is known of one world."""
        world = self[name]
        letter = next(letter for letter, other in self.lettered.items() if other is world)
        ends = [[end.name for end in route] for route in self.routes]
        linked = [end for pair in ends if world.name in pair for end in pair if end != world.name]
        return cards.world_card(world, letter, linked)

    def chart(self, opens: Callable[[World], Invitation] | None = None) -> Diagram:
        """The map. `opens(world)` is what a click on a world opens."""
        places = [
            Place(
                world.name,
                world.column - 1,
                world.row - 1,
                [Token(letter)],
                _tone(world),
                opens(world) if opens else None,
                f"{world.size}·{world.oceans}" + (f"·{world.civilised}" if world.civilised else ""),
            )
            for letter, world in self.lettered.items()
        ]
        order = [place.label for place in places]
        links = [(order.index(one.name), order.index(other.name)) for one, other in self.routes]
        suns = [Place("", sun.column - 1, sun.row - 1) for sun in self.suns]
        note = translate(
            "Red: tech level 6, and main routes. Blue: level 5, and minor routes. Purple: aliens. "
            "Green: animals. Grey: no life. The figures are size, oceans and tech level."
        )
        if self.house_table:
            note += " " + translate("Cultures, attitudes and resources come from a house table.")
        tones = [_tone(start) for start, _ in self.routes]
        return Diagram(self.name, [*places, *suns], links, note, tones, (SIDE, SIDE))

    def overview(self) -> list[Report | Diagram]:
        return [replace(self.chart(), title=translate("Map"))]

    def page(self) -> list[Report | Diagram]:
        return [*self.overview(), *(self.card(world.name) for world in self.lettered.values())]


def _nearest(world: World, hubs: list[World]) -> World:
    return min(hubs, key=lambda hub: (hub.column - world.column) ** 2 + (hub.row - world.row) ** 2)


def _tone(world: World) -> int:
    if world.civilised:
        return {IMPERIAL: _RED, OUTPOST: _BLUE}.get(world.civilised, _PURPLE)
    return _GREY if world.life is Life.NONE else _GREEN


def _name(seed: str, taken: set[str]) -> str:
    faces = together(*(die(len(part)) for part in _SYLLABLES)).roll(seed=seed).outcome
    name = "".join(part[face - 1] for part, face in zip(_SYLLABLES, faces, strict=True))
    return _name(f"{seed}+", taken) if name in taken else name


@rule(rulings=SECTOR_RULINGS)
def sector(seed: Seed = 1, density: Density = Density.AVERAGE, name: str = "") -> Sector:
    """Roll all hundred squares of a sector: its suns, worlds, animals, peoples and routes. The
    same seed always gives the same sector."""
    suns, worlds, taken = [], [], set[str]()
    stars = star(density)
    for row, column in product(range(1, SIDE + 1), repeat=2):
        here = f"{seed}/{column}/{row}"
        sun, planets = stars.roll(seed=here).outcome
        if planets:
            taken.add(called := _name(f"{here}/name", taken))
            worlds.append(roll_world(here, name=called, column=column, row=row, planets=planets))
        elif sun:
            suns.append(Square(column=column, row=row))
    title = name or translate("Sector {seed}", seed=seed)
    return Sector(name=title, suns=tuple(suns), worlds=tuple(worlds))
