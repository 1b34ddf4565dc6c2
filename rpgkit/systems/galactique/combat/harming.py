"""What a blow does to a sheet."""

from typing import Any, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules import Turn, translate
from rpgkit.systems.galactique.character import Character, metres_between
from rpgkit.systems.galactique.combat.close import Blow
from rpgkit.systems.galactique.combat.efforts import absorbed
from rpgkit.systems.galactique.combat.wounds import (
    COVER,
    THRESHOLDS,
    WEAPON_TABLES,
    location,
    suffer,
)
from rpgkit.systems.galactique.house_tables import ARMOUR
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Precision
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Condition, Height
from rpgkit.systems.galactique.turns import CLOSE_METRES, LIMBS

HURT_RULINGS = [*WEAPON_TABLES, ARMOUR.stand_in, THRESHOLDS, COVER, INEXPERIENCE, LIMBS]


def hurt(who: Character, blow: int, height: Height | None, precision: Precision) -> Character:
    """The character after a blow, which may be one of 0. A stun lasts for that one blow."""
    if not blow and who.condition is Condition.FIT and who.damage < who.resistance:
        return who
    wound = suffer(blow, who.resistance, who.damage, absorbed(who, height) if height else 0)
    lasting = Condition.FIT if who.condition is Condition.STUNNED else who.condition
    condition = max(wound.condition, lasting, key=lambda state: state.rank)
    changes: dict[str, Any] = {"damage": wound.damage, "condition": condition}
    if condition is Condition.KNOCKED_OUT:
        changes["sequences_out"] = max(wound.sequences_out, who.sequences_out)
    elif who.sequences_out:
        changes["sequences_out"] = 0
    if height and wound.part_disabled and (part := location(height, precision)) not in who.disabled:
        changes["disabled"] = (*who.disabled, part)
    if wound.armour_ruined and height not in who.pierced:
        changes["pierced"] = (*who.pierced, height)
    return who.changed(**changes)


def released(who: Character) -> Character:
    """Out of a hold, all that the strangling did fades."""
    return who.changed(held_by="", strangled_for=0, choked=0)


def after_blows(scene: Scene, *people: Character) -> Scene:
    """The scene with these sheets. Whoever is stunned or down loses their hold."""
    scene = scene.having(*people)
    shaken = [who.name for who in people if who.condition is not Condition.FIT]
    freed = [released(who) for who in scene.characters if who.held_by in shaken]
    return scene.having(*freed) if freed else scene


def after_moving(scene: Scene, *people: Character) -> Scene:
    """The scene with these sheets. No hold reaches beyond close quarters."""
    scene = scene.having(*people)
    places = {who.name: who for who in scene.characters}
    freed = [
        released(who)
        for who in scene.characters
        if who.held_by in places and metres_between(who, places[who.held_by]) > CLOSE_METRES
    ]
    return scene.having(*freed) if freed else scene


class Landed(NamedTuple):
    hit: bool
    damage: int
    house_table: bool = False

    @property
    def success(self) -> bool:
        return self.hit


def landing(
    scene: Scene, target: str, blow: Chance[Blow], height: Height, precision: Precision
) -> Turn[Scene]:
    """The turn of a blow or a shot that nobody answers."""
    foe: Character = scene[target]
    note = location(height, precision).label
    if absorbs := absorbed(foe, height):
        note += ". " + translate("Armour absorbs {points}.", points=absorbs)
    return Turn(
        blow.map(Landed._make),
        lambda roll: after_blows(scene, hurt(foe, roll.outcome.damage, height, precision)),
        note,
        tell=Blow._make,
    )
