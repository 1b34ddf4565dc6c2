"""What a blow does to a sheet. Every harm goes through `harmed`, whichever move began it."""

from typing import Any, NamedTuple

from rpgkit.chance import Chance, Roll
from rpgkit.rules import Turn, translate
from rpgkit.systems.galactique.character import CLOSE_METRES, Character, metres_between, released
from rpgkit.systems.galactique.combat.close import Blow
from rpgkit.systems.galactique.combat.efforts import absorbed
from rpgkit.systems.galactique.combat.order import NEW_SEQUENCE
from rpgkit.systems.galactique.house_tables import ARMOUR
from rpgkit.systems.galactique.resolution import INEXPERIENCE, Precision
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Condition, Height
from rpgkit.systems.galactique.turns import LIMBS
from rpgkit.systems.galactique.wounds import (
    COVER,
    THRESHOLDS,
    WEAPON_TABLES,
    location,
    suffer,
)

HURT_RULINGS = [
    *WEAPON_TABLES,
    ARMOUR.stand_in,
    THRESHOLDS,
    COVER,
    INEXPERIENCE,
    LIMBS,
    NEW_SEQUENCE,
]


class Stroke(NamedTuple):
    """What comes at someone, which may be 0 points. With no height, armour does not count."""

    on: str
    points: int
    height: Height | None = None
    precision: Precision = Precision.NORMAL
    missed_by: str = ""


def _hurt(who: Character, stroke: Stroke) -> Character:
    """A stun lasts for one blow. Strangling becomes real if the two take all their resistance."""
    blow, height = stroke.points, stroke.height
    if not blow and who.condition is Condition.FIT and who.damage < who.resistance:
        return who
    absorbs = absorbed(who, height) if height else 0
    wound = suffer(blow, who.resistance, who.damage, absorbs)
    if who.choked and wound.damage + who.choked >= who.resistance:
        wound = suffer(blow, who.resistance, min(who.damage + who.choked, who.resistance), absorbs)
        who = released(who)
    lasting = Condition.FIT if who.condition is Condition.STUNNED else who.condition
    condition = max(wound.condition, lasting, key=lambda state: state.rank)
    changes: dict[str, Any] = {"damage": wound.damage, "condition": condition}
    if condition is Condition.KNOCKED_OUT:
        changes["sequences_out"] = max(wound.sequences_out, who.sequences_out)
    elif who.sequences_out:
        changes["sequences_out"] = 0
    if height and wound.part_disabled:
        part = location(height, stroke.precision)
        changes["disabled"] = tuple(dict.fromkeys((*who.disabled, part)))
    if wound.armour_ruined and absorbs > who.natural_armour:
        changes["pierced"] = (*who.pierced, height)
    return who.changed(**changes)


def _is_newly_dazed(before: Character, after: Character) -> bool:
    worse = after.condition is not before.condition or after.sequences_out > before.sequences_out
    return after.condition is Condition.STUNNED or (worse and after.condition is not Condition.FIT)


def harmed(scene: Scene, *strokes: Stroke) -> Scene:
    """The scene after blows that land at once. Whoever is stunned or felled lets go of bodies and
    minds. Whoever misses lets go of bodies and, in close combat, cannot answer another foe."""
    sheets = {stroke.on: _hurt(scene[stroke.on], stroke) for stroke in strokes}
    dazed = [name for name, who in sheets.items() if _is_newly_dazed(scene[name], who)]
    letting_go = list(dazed)
    for stroke in strokes:
        if name := stroke.missed_by:
            letting_go.append(name)
            who = sheets.get(name) or scene[name]
            if metres_between(who, sheets[stroke.on]) <= CLOSE_METRES:
                sheets[name] = who.unchecked({"missed_against": stroke.on})
    scene = scene.having(*sheets.values()).without_holds_of(*letting_go)
    if not dazed:
        return scene
    if (now := scene.sequence).acted:
        struck = tuple(sorted({*now.dazed, *dazed}))
        scene = scene.unchecked({"sequence": now.unchecked({"dazed": struck})})
    return scene.unfocused(*dazed)


class Landed(NamedTuple):
    hit: bool
    damage: int
    house_table: bool = False

    @property
    def success(self) -> bool:
        return self.hit


def landing(
    scene: Scene, who: str, target: str, blow: Chance[Blow], height: Height, precision: Precision
) -> Turn[Scene]:
    """The turn of a blow or a shot that nobody answers."""
    note = location(height, precision).label
    if absorbs := absorbed(scene[target], height):
        note += ". " + translate("Armour absorbs {points}.", points=absorbs)

    def apply(roll: Roll[Landed]) -> Scene:
        missed_by = "" if roll.outcome.hit else who
        return harmed(scene, Stroke(target, roll.outcome.damage, height, precision, missed_by))

    return Turn(blow.map(Landed._make), apply, note, tell=Blow._make)
