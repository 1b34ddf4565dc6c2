"""How far each weapon carries, and how far apart a fight opens."""

from typing import Annotated

from rpgkit.chance import remembered
from rpgkit.rules import Ruling, Unless
from rpgkit.systems.galactique.character import CLOSE_METRES, Character, in_hand
from rpgkit.systems.galactique.combat.shooting import METRES, METRES_A_STRENGTH, reach
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Skill, Weapon
from rpgkit.systems.galactique.turns import Target, Victim, at_close_quarters, at_hand

OPENING_METRES = 20
OPENING = Ruling(
    "If nobody has been placed or come to blows, and a trained shooter has a weapon in hand, "
    "running or exchanging fire starts from 20 metres, or from that weapon's reach."
)


@remembered
def carries(weapon: Weapon, strength: int) -> int:
    return reach(weapon, strength)


def is_ranged(weapon: Weapon) -> bool:
    return weapon in METRES or weapon in METRES_A_STRENGTH


def reach_of(scene: Scene, who: Character) -> int:
    """How far the weapon in hand carries: 0 if it is not a ranged one."""
    weapon = in_hand(who)
    return carries(weapon, scene.score(who, "strength")) if is_ranged(weapon) else 0


def opening_metres(scene: Scene) -> int:
    """How far apart the sides start, if nobody says."""
    marksmen = (who for who in scene.characters if who.knows(Skill.RANGED_COMBAT))
    return min(max((reach_of(scene, who) for who in marksmen), default=0), OPENING_METRES)


def opens_apart(scene: Scene) -> bool:
    return not scene.has_positions and opening_metres(scene) > CLOSE_METRES


def _too_near_to_run(scene: Scene, who: Character, person: Character) -> str:
    return "" if opens_apart(scene) else at_hand(who, person)


def _too_near_to_fire(scene: Scene, who: Character, person: Character) -> str:
    return "" if opens_apart(scene) else at_close_quarters(who, person)


Away = Annotated[Target, Unless(_too_near_to_run)]
Distant = Annotated[Victim, Unless(_too_near_to_fire)]
