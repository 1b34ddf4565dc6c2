"""Creating a trait or an asset as an action, with a test."""

from typing import Annotated, Any

from rpgkit.rules import (
    Label,
    RpgkitError,
    Ruling,
    Term,
    Turn,
    event,
    rule,
)
from rpgkit.systems.dune.character import Asset, Character
from rpgkit.systems.dune.circumstances import (
    NO_CIRCUMSTANCES,
    SetDifficulty,
    UsualCircumstances,
)
from rpgkit.systems.dune.economy import FIXED_DEFENCE
from rpgkit.systems.dune.efforts import (
    EVERYDAY,
    PLAIN_EFFORT,
    BestEffort,
)
from rpgkit.systems.dune.rolling import rolling
from rpgkit.systems.dune.scene import Scene, require_name
from rpgkit.systems.dune.turns import REACH, Actor, Ally, Helpers


class Creation(Term):
    TANGIBLE = "tangible", "Atout tangible", "A tangible asset"
    INTANGIBLE = "intangible", "Atout intangible", "An intangible asset"
    DEFENSIVE = "defensive", "Atout défensif", "A defensive asset"
    TRAIT = "trait", "Trait de la scène", "A trait of the scene"


@rule(
    title="Improvise an asset",
    account="{who} improvises “{name}”",
    rulings=[
        Ruling(
            "A trait or an asset comes either from a test, which takes a turn, or from "
            "spending 2, which does not. The test has difficulty 2 unless you say otherwise."
        ),
        FIXED_DEFENCE,
        REACH,
    ],
    example={"name": "Overturned table"},
    upfront=["name", "creation", "effort.skill", *EVERYDAY],
)
def improvise(
    scene: Scene,
    who: Actor,
    name: str,
    creation: Annotated[Creation, Label("What it is")] = Creation.TANGIBLE,
    ally: Annotated[Ally | None, Label("For an ally")] = None,
    effort: BestEffort = PLAIN_EFFORT,
    difficulty: SetDifficulty = 2,
    helpers: Helpers = (),
    circumstances: UsualCircumstances = NO_CIRCUMSTANCES,
) -> Turn[Scene]:
    """A test that creates a trait of the scene, or an asset for the character or an ally. It
    lasts until the scene ends."""
    require_name(name)

    def created(scene: Scene) -> Scene:
        if creation is Creation.TRAIT:
            if name in scene.traits:
                raise RpgkitError("The scene already has this trait: {name}.", name=name)
            return scene.changed(traits=(*scene.traits, name))
        owner: Character = scene[ally or who.name]
        asset = Asset(
            name=name,
            tangible=creation is not Creation.INTANGIBLE,
            defensive=creation is Creation.DEFENSIVE,
            temporary=True,
        )
        return scene.having(owner.gaining(asset))

    def create(after: Scene, test: Any) -> Scene:
        if not test.success:
            return after
        if creation is Creation.TRAIT:
            event("The scene gains the trait “{trait}”.", trait=name)
        else:
            owner = ally or who.name
            event("{name} has {asset} for this scene.", name=owner, asset=name, of=owner)
        return created(after)

    created(scene)  # A name that is taken is refused before any die is thrown.
    return rolling(scene, who, effort, difficulty, circumstances, helpers, create)
