"""The moves that chart a sector and change its worlds."""

from typing import Annotated, Any, NamedTuple
from zlib import crc32

from rpgkit.chance import sure
from rpgkit.rules import (
    Among,
    Label,
    Prose,
    RpgkitError,
    Ruling,
    Turn,
    event,
    phrase,
    reason,
    rule,
    translate,
)
from rpgkit.systems.galactique.house_tables import ATMOSPHERE, PHYSIQUE
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.world_building.planets import Density
from rpgkit.systems.galactique.world_building.resources import Seed
from rpgkit.systems.galactique.world_building.sectors import SECTOR_RULINGS, Sector, sector
from rpgkit.systems.galactique.world_building.worlds import Value, World, put, values_of


def _checksum(charted: Sector) -> str:
    return f"{crc32(charted.model_dump_json().encode()):08x}"


def _charted(scene: Scene) -> Sector:
    if not scene.sector:
        raise RpgkitError("Chart a sector first.")
    return scene.sector


def _worlds(scene: Scene) -> dict[str, str]:
    worlds = scene.sector.lettered if scene.sector else {}
    return {world.name: f"{letter} · {world.name}" for letter, world in worlds.items()}


def _destinations(scene: Scene) -> dict[str, str]:
    """The party's own world comes last, so that a panel does not open on it."""
    here = scene.visit and scene.visit.world
    return dict(sorted(_worlds(scene).items(), key=lambda world: world[0] == here))


def _values(scene: Scene, world: str) -> dict[str, Value]:
    found = values_of(_charted(scene)[world].model_dump(mode="json"))
    return {path: value for path, value in found if value.shown}


def _with(scene: Scene, old: str, new: World) -> Scene:
    worlds = [new if world.name == old else world for world in _charted(scene).worlds]
    visit = scene.visit
    if visit and visit.world == old:
        visit = visit.changed(world=new.name)
    return scene.changed(sector=_charted(scene).changed(worlds=worlds), visit=visit)


AnyWorld = Annotated[str, Among(_worlds)]
Destination = Annotated[str, Among(_destinations)]
AnyTrait = Annotated[
    str, Among(lambda scene, world: {path: v.label for path, v in _values(scene, world).items()})
]
AnyValue = Annotated[
    str | None, Among(lambda scene, world, trait: _values(scene, world)[trait].choices)
]


class Charted(NamedTuple):
    worlds: int
    routes: int
    house_table: bool = False


class Found(NamedTuple):
    value: Any
    house_table: bool = False


@rule(
    title="Chart a sector",
    account="A sector is charted",
    rulings=SECTOR_RULINGS,
    example={"number": 7},
)
def chart_sector(
    scene: Scene,
    number: Annotated[Seed, Label("Seed")],
    density: Density = Density.AVERAGE,
    name: str = "",
) -> Turn[Scene]:
    """Roll a whole sector from a seed, in place of the one on the table. A click on a world of
    its map opens that world's card."""
    rolled = sector(number, density, name)
    found = Charted(len(rolled.worlds), len(rolled.routes), rolled.house_table)
    after = scene.changed(
        sector=rolled, as_charted=_checksum(rolled), visit=None, deals=(), quotes=()
    )
    reason("Each of the hundred squares is rolled from seed {seed}.", seed=number, of=())
    event(
        "Its map shows {worlds:world|worlds} and {routes:route|routes}.",
        worlds=found.worlds,
        routes=found.routes,
    )
    question = ""
    if scene.sector and _checksum(scene.sector) != scene.as_charted:
        question = translate(
            "{name} has been edited, or came from a file. Replace it?", name=scene.sector.name
        )
    return Turn(sure(found), lambda _: after, confirm=question)


@rule(
    title="Reroll or set a value",
    account="The card of {world} changes",
    rulings=[
        Ruling("Only the chosen value changes. Those that were rolled after it stay as they are."),
        ATMOSPHERE.stand_in,
        PHYSIQUE.stand_in,
    ],
)
def change_world(
    scene: Scene,
    world: AnyWorld,
    trait: AnyTrait = "size",
    value: Annotated[AnyValue, Label("Set it to")] = None,
) -> Turn[Scene]:
    """Read a world's card. Choose any value on it, and roll it again or set it."""
    known = _values(scene, world)[trait]
    rolled = known.chance.map(lambda outcome: Found(outcome, known.house_table))

    def apply(found: Found) -> Scene:
        fields = _charted(scene)[world].model_dump(mode="json")
        put(fields, trait, found.value)
        fields["house_table"] |= found.house_table
        now = phrase(found.value) if trait.startswith("resources") else found.value
        event("{what} is now {value}.", what=known.label, value=now)
        return _with(scene, world, World.model_validate(fields))

    reason(
        "It is rolled again, on the same dice as at first."
        if value is None
        else "The game master sets it, with no roll.",
        of=(),
    )
    chance = rolled if value is None else sure(Found(value, False))
    return Turn(chance, lambda roll: apply(roll.outcome), shows=_charted(scene).card(world))


@rule(title="Name or annotate a world", account="The card of {world} changes")
def describe_world(
    scene: Scene, world: AnyWorld, name: str = "", notes: Annotated[str, Prose()] = ""
) -> Scene:
    """Give a world another name, or notes for its card. What is left blank stays as it is."""
    old = _charted(scene)[world]
    if name and name != old.name:
        event("It is now called {name}.", name=name)
    if notes and notes != old.notes:
        event("It has new notes.")
    return _with(scene, world, old.changed(name=name or old.name, notes=notes or old.notes))
