"""The moves that make a sheet from a few figures: an animal, an alien, or two qualities."""

from typing import Annotated, Any

from rpgkit.rules import Label, RpgkitError, Ruling, Turn, names, rule
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.house_tables import PHYSIQUE
from rpgkit.systems.galactique.resolution import Count, Score
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Skill, Weapon
from rpgkit.systems.galactique.world_building.creatures import (
    AlienTech,
    Build,
    Mind,
    alien_characteristics,
    creature_endurance,
)


def _with(scene: Scene, **sheet: Any) -> Scene:
    if sheet["name"] in names(scene.characters):
        raise RpgkitError("Someone is already called {name}.", name=sheet["name"])
    return scene.changed(characters=(*scene.characters, Character.model_validate(sheet)))


def _creature(scene: Scene, build: int, scores: dict[str, int], **sheet: Any) -> Turn[Scene]:
    def born(endurance: int) -> Scene:
        characteristics = scores | {"endurance": min(endurance, 60)}
        return _with(scene, characteristics=characteristics, native=True, **sheet)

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
)
def add_animal(
    scene: Scene,
    name: str,
    strength: Score = 10,
    build: Build = 7,
    natural_armour: Count = 6,
    weapon: Annotated[Weapon, Label("It hurts like")] = Weapon.STAFF,
) -> Turn[Scene]:
    """Make a foe of an animal that was rolled. Its build gives the dice of its Endurance."""
    scores = dict.fromkeys(("strength", "dexterity", "intelligence", "charm", "will"), strength)
    skills = [(s, 0) for s in (Skill.UNARMED_COMBAT, Skill.CLOSE_COMBAT, Skill.RANGED_COMBAT)]
    gear = {"weapon": weapon, "natural_armour": natural_armour}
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
    tech_level: AlienTech = 3,
    mind: Mind = 5,
    build: Build = 7,
    hostile: Annotated[bool, Label("On the opposing side")] = False,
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
    return _with(scene, name=name, characteristics=(physical,) * 3 + (mental,) * 3)
