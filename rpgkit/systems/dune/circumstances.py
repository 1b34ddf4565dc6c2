"""The game master's terms for a test. They are settled before anything is bought."""

from collections.abc import Iterable
from typing import Annotated, Any

from rpgkit.rules import (
    GAME_MASTER,
    Addend,
    Between,
    Bought,
    ChosenBy,
    Default,
    Guide,
    Label,
    Record,
    Refers,
    RpgkitError,
    Ruling,
    names,
    phrase,
)
from rpgkit.systems.dune.character import Character, Drive, Skill
from rpgkit.systems.dune.resolution import Difficulty
from rpgkit.systems.dune.scene import Scene

SAME_SKILL = Ruling(
    "A helper uses the skill of whoever they help, and their own best drive, unless they "
    "choose otherwise."
)
OWN_COMPLICATIONS = Ruling(
    "A character's own complications hinder each of their tests, unless you leave them out. "
    "An enemy's ease a test only if you choose them."
)

SetDifficulty = Annotated[Difficulty, ChosenBy(GAME_MASTER)]
AddedDifficulty = Annotated[
    int, Between(-10, 10, usual=(-2, 3)), Label("Added difficulty"), ChosenBy(GAME_MASTER)
]


def helpful_traits(scene: Scene, who: Character) -> list[str]:
    """The traits that may ease a test: one's own, the scene's, and an enemy's complications."""
    weaknesses = [
        c for enemy in scene.characters if enemy.side is not who.side for c in enemy.complications
    ]
    return [*who.traits, *names(who.usable_assets), *scene.traits, *weaknesses]


def hindering_traits(scene: Scene, who: Character) -> list[str]:
    """The traits that may hinder a test: one's own, the scene's, and what an enemy is or has."""
    enemies = [c for c in scene.characters if c.side is not who.side and not c.defeated]
    strengths = [t for enemy in enemies for t in (*enemy.traits, *names(enemy.usable_assets))]
    return list(dict.fromkeys([*who.complications, *scene.traits, *who.traits, *strengths]))


def menu_of(choices: Iterable[str]) -> dict[str, str]:
    return {choice: choice for choice in choices}


def step_for(trait: str) -> Any:
    return phrase("{n} for {trait}", trait=trait)


def _holders(scene: Scene, trait: str) -> list[Character]:
    """Whose sheet an asset is on. Anyone can see the other traits."""
    return [who for who in scene.characters if trait in names(who.assets)]


class WayOfHelping(Record):
    """The skill, drive and focus that someone uses, if they are among the helpers."""

    name: Annotated[str, Refers("characters"), Guide(choices=lambda helpers: menu_of(helpers))]
    skill: Skill | None = None
    drive: Drive | None = None
    focus: bool = False


class Circumstances(Record):
    """What bears on one test, besides the character's own effort."""

    helped_by: Annotated[
        tuple[str, ...], Guide(choices=lambda scene, who: menu_of(helpful_traits(scene, who)))
    ] = ()
    hindered_by: Annotated[
        tuple[str, ...], Guide(choices=lambda scene, who: menu_of(hindering_traits(scene, who)))
    ] = ()
    raised: Annotated[
        int, Between(0, 10, usual=(0, 3)), Label("Difficulty bought with Threat"), Bought()
    ] = 0
    ways_of_helping: Annotated[
        tuple[WayOfHelping, ...],
        Label("How a helper would help"),
        ChosenBy("helpers"),
        Guide(label=lambda helpers: bool(helpers)),
    ] = ()

    def steps(self, scene: Scene, who: Character) -> list[Addend]:
        """What they add to the difficulty. A trait that is nowhere on the table is refused."""
        for chosen, known in (self.helped_by, helpful_traits), (self.hindered_by, hindering_traits):
            for trait in chosen:
                if trait not in known(scene, who):
                    raise RpgkitError("No such trait bears on this test: {name}.", name=trait)
        traits = [(self.hindered_by, 1), (self.helped_by, -1)]
        return [
            *(
                (step_for(trait), sign, _holders(scene, trait))
                for listed, sign in traits
                for trait in dict.fromkeys(listed)
            ),
            (phrase("{n} bought with Threat"), self.raised),
        ]


NO_CIRCUMSTANCES = Circumstances()
UsualCircumstances = Annotated[
    Circumstances,
    ChosenBy(GAME_MASTER),
    Default(
        lambda who: Circumstances(hindered_by=who.complications) if who.complications else None
    ),
]
