"""What stands between an attack and its target: their defences, and a parry."""

from typing import Annotated, Any

from rpgkit.rules import (
    GAME_MASTER,
    Addend,
    ChosenBy,
    Default,
    Guide,
    Label,
    RpgkitError,
    Ruling,
    named,
    names,
    phrase,
)
from rpgkit.systems.dune.character import Asset, Character, Skill
from rpgkit.systems.dune.circumstances import AddedDifficulty, Circumstances, menu_of, step_for
from rpgkit.systems.dune.efforts import Effort, best_effort, skill_in
from rpgkit.systems.dune.scene import Scene, zone_of
from rpgkit.systems.dune.settings import TIES_WIN

BODILY = Skill.BATTLE, Skill.MOVE

DEFENCES = Ruling(
    "Only the defensive assets of the target's side count or, with no map, only the target's own."
)
FITTING = Ruling(
    "A defence counts against any attack, unless it is left out. Tangible ones, such as shields, "
    "are left out to begin with when the attack uses neither Battle nor Move."
)


def blades(foe: Character) -> list[str]:
    """What someone can parry with."""
    at_hand = [asset for asset in foe.usable_assets if zone_of(foe, asset) == foe.zone]
    return [asset.name for asset in at_hand if asset.tangible and not asset.defensive]


def _parries(scene: Scene, target: str = "") -> dict[str | None, str]:
    at_hand = blades(scene[target]) if target else []
    return {None: "–"} | {blade: blade for blade in at_hand}


def _covers(scene: Scene, target: str = "") -> dict[str, str]:
    return menu_of(names(scene.covering(scene[target]))) if target else {}


class Defence(Effort):
    """What a target brings against an attack."""

    parried_with: Annotated[str | None, Guide(choices=_parries)] = None


class AttackCircumstances(Circumstances):
    modifier: AddedDifficulty = 0
    ties_win: bool = True
    bypassed: Annotated[tuple[str, ...], Label("Defences left out"), Guide(choices=_covers)] = ()


class AimCircumstances(AttackCircumstances):
    """Those of an attack on an asset."""

    wielded: bool = False


def protection(
    scene: Scene, foe: Character, defence: Defence, circumstances: AttackCircumstances
) -> list[Addend]:
    """What defences and a parry add to the difficulty of any attack."""
    if defence.parried_with and defence.parried_with not in blades(foe):
        raise RpgkitError(
            "{name} cannot parry with {asset}.", name=foe.name, asset=defence.parried_with
        )
    for asset in circumstances.bypassed:
        if asset not in _covers(scene, foe.name):
            raise RpgkitError("{asset} is no defence of {name}.", name=foe.name, asset=asset)
    covers = (name for name in names(scene.covering(foe)) if name not in circumstances.bypassed)
    parry = [(phrase("{n} for the parry"), 1)] if defence.parried_with else []
    return [*((step_for(name), 1, foe) for name in covers), *parry]


def _usual(scene: Scene, who: Character, target: str, effort: Effort) -> dict[str, Any]:
    """One's complications hinder. A shield stops a blade, and not a threat."""
    covering = [] if effort.skill in BODILY else scene.covering(scene[target])
    useless = sorted({asset.name for asset in covering if asset.tangible})
    return {"hindered_by": who.complications, "bypassed": useless, "ties_win": TIES_WIN.value}


def _usual_attack(scene: Scene, who: Character, target: str, effort: Effort) -> AttackCircumstances:
    return AttackCircumstances(**_usual(scene, who, target, effort))


def is_held(asset: Asset) -> bool:
    """As a blade or a half shield is, and armour is not."""
    return asset.tangible and (asset.mobile or not asset.defensive)


def _usual_aim(
    scene: Scene, who: Character, target: str, asset: str, effort: Effort
) -> AimCircumstances:
    """An asset seems to be wielded if it is held."""
    foe: Character = scene[target]
    aimed = named(foe.assets, asset)
    wielded = is_held(aimed) and not foe.defeated and zone_of(foe, aimed) == foe.zone
    return AimCircumstances(**_usual(scene, who, target, effort), wielded=wielded)


def _best_defence(scene: Scene, target: str, effort: Effort, given: Any) -> Defence:
    return best_effort(Defence, scene[target], skill_in(given, effort.skill))


PLAIN_DEFENCE, PLAIN_ATTACK, PLAIN_AIM = Defence(), AttackCircumstances(), AimCircumstances()
BestDefence = Annotated[Defence, ChosenBy("target"), Default(_best_defence)]
UsualAttack = Annotated[AttackCircumstances, ChosenBy(GAME_MASTER), Default(_usual_attack)]
UsualAim = Annotated[AimCircumstances, ChosenBy(GAME_MASTER), Default(_usual_aim)]
