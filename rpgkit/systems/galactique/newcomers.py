"""The moves that make a sheet from a few figures: an animal, an alien, or two qualities."""

from typing import Annotated, Any

from rpgkit.rules import (
    Among,
    Default,
    Label,
    RpgkitError,
    Ruling,
    Turn,
    event,
    names,
    quietly,
    reason,
    rule,
)
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.house_tables import PHYSIQUE
from rpgkit.systems.galactique.resolution import Count, Score
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Attitude, Skill, Weapon
from rpgkit.systems.galactique.world_building.creatures import (
    AlienTech,
    Beast,
    Build,
    Mind,
    alien_characteristics,
    beast,
    creature_endurance,
)
from rpgkit.systems.galactique.world_building.planets import Life
from rpgkit.systems.galactique.world_building.worlds import Animal, World


def _fauna(scene: Scene) -> dict[int, Beast]:
    """The animals on the card of the party's world."""
    world = scene.world
    found = world.animals if world and world.life is not Life.NONE else ()
    return {number: _beast(animal) for number, animal in enumerate(found, 1)}


def _beast(animal: Animal) -> Beast:
    return beast(animal.diet_die, animal.movement, animal.strength, animal.build, animal.appearance)


def _kinds(scene: Scene) -> dict[int, str]:
    return {
        number: f"{number} · {found.diet.label}, {found.appearance.label.lower()}"
        for number, found in _fauna(scene).items()
    }


def _of_its_kind(trait: str) -> Default:
    usual = _beast(Animal())
    return Default(lambda scene, kind: getattr(_fauna(scene).get(kind, usual), trait))


def _locals(scene: Scene) -> World:
    """The card that an alien is read from: that of the party's world, if it has aliens."""
    return scene.world if scene.world and scene.world.has_aliens else _ANY_WORLD


_ANY_WORLD = World(name="?", column=1, row=1, tech_level=3)
Kind = Annotated[
    int | None,
    Among(_kinds),
    Default(lambda scene: min(_fauna(scene), default=None)),
    Label("Animal of this world"),
]


def _with(scene: Scene, **sheet: Any) -> Scene:
    if sheet["name"] in names(scene.characters):
        raise RpgkitError("Someone is already called {name}.", name=sheet["name"])
    event("{name} enters the story.", name=sheet["name"])
    return scene.changed(characters=(*scene.characters, Character.model_validate(sheet)))


def _creature(scene: Scene, build: int, scores: dict[str, int], **sheet: Any) -> Turn[Scene]:
    def born(endurance: int) -> Scene:
        characteristics = scores | {"endurance": min(endurance, 60)}
        return _with(scene, characteristics=characteristics, native=True, **sheet)

    with quietly():
        born(1)  # A bad name is refused before any die is thrown.
    return Turn(creature_endurance(build), lambda roll: born(roll.outcome.endurance))


@rule(
    title="Bring in an animal",
    account="An animal gets a sheet",
    secret=True,
    rulings=[
        PHYSIQUE.stand_in,
        Ruling(
            "An animal's Strength stands for all its characteristics but Endurance, and it fights "
            "with no penalty."
        ),
    ],
    upfront=["kind", "weapon"],
)
def add_animal(
    scene: Scene,
    name: str,
    kind: Kind = None,
    strength: Annotated[Score, _of_its_kind("strength")] = 7,
    build: Annotated[Build, _of_its_kind("build")] = 7,
    natural_armour: Annotated[Count, _of_its_kind("armour")] = 8,
    weapon: Annotated[Weapon, Label("It hurts like")] = Weapon.STAFF,
) -> Turn[Scene]:
    """Make a foe of an animal that was rolled. Its build gives the dice of its Endurance."""
    scores = dict.fromkeys(("strength", "dexterity", "intelligence", "charm", "will"), strength)
    skills = [(s, 0) for s in (Skill.UNARMED_COMBAT, Skill.CLOSE_COMBAT, Skill.RANGED_COMBAT)]
    gear = {"weapon": weapon, "natural_armour": natural_armour, "animal": True}
    return _creature(scene, build, scores, name=name, hostile=True, skills=skills, **gear)


@rule(
    title="Bring in an alien",
    account="An alien gets a sheet",
    secret=True,
    rulings=[PHYSIQUE.stand_in],
)
def add_alien(
    scene: Scene,
    name: str,
    tech_level: Annotated[AlienTech, Default(lambda scene: _locals(scene).tech_level)] = 3,
    mind: Annotated[Mind, Default(lambda scene: _locals(scene).mind)] = 5,
    build: Annotated[Build, Default(lambda scene: _locals(scene).build)] = 7,
    hostile: Annotated[
        bool,
        Default(lambda scene: _locals(scene).attitude is Attitude.HOSTILE),
        Label("On the opposing side"),
    ] = False,
) -> Turn[Scene]:
    """Make a sheet for one of a species that was rolled. Its build gives the dice of its
    Endurance."""
    scores = alien_characteristics(tech_level, mind, build)._asdict()
    return _creature(scene, build, scores, name=name, hostile=hostile, neutral=not hostile)


@rule(
    title="Add a quick character",
    account="A traveller joins the party",
    rulings=[Ruling("Each quality fills the three characteristics of its kind.")],
)
def add_quick_character(scene: Scene, name: str, mental: Score = 8, physical: Score = 8) -> Scene:
    """Make a sheet from the two qualities of the quick rule. A roll under a characteristic is
    then that rule."""
    reason("Each quality fills the three characteristics of its kind.", of=())
    return _with(scene, name=name, characteristics=(physical,) * 3 + (mental,) * 3)
