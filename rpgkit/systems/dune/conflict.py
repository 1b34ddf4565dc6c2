"""Attacks, on people and on their assets."""

from typing import Annotated, Any

from rpgkit.rules import (
    Among,
    Default,
    EvenIfOut,
    Report,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    event,
    is_heard,
    named,
    names,
    quietly,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.dune.character import Asset, Character, Skill
from rpgkit.systems.dune.circumstances import step_for
from rpgkit.systems.dune.defeat import (
    ONE_TRACK,
    REQUIREMENT,
    harm_limit,
    harming,
)
from rpgkit.systems.dune.defences import (
    BODILY,
    DEFENCES,
    FITTING,
    PLAIN_AIM,
    PLAIN_ATTACK,
    PLAIN_DEFENCE,
    BestDefence,
    UsualAim,
    UsualAttack,
    protection,
)
from rpgkit.systems.dune.efforts import (
    EVERYDAY,
    PLAIN_EFFORT,
    BattleEffort,
    Effort,
)
from rpgkit.systems.dune.resolution import TIES, points_for, scoring
from rpgkit.systems.dune.rolling import BOTH_HELPED, Against, noting, rolling
from rpgkit.systems.dune.scene import Scene, zone_of
from rpgkit.systems.dune.turns import (
    Actor,
    HelpersOfBoth,
    Opponent,
    out_of_reach,
    taking_turn,
    too_far,
)

ASSET_DIFFICULTY = 2

OwnAsset = Annotated[str | None, Among(lambda who: names(who.usable_assets))]


def _reaching(who: Character, zone: str) -> list[str | None]:
    """What can act on a zone: first the character, as None, and then their assets."""
    pieces = (None, *(asset for asset in who.usable_assets if not asset.defensive))
    return [piece.name if piece else None for piece in pieces if not too_far(who, piece, zone)]


def _asset_in_reach(scene: Scene, who: Character, target: str) -> str | None:
    """If none is in reach, any will do: the move then says how far it is."""
    foe: Character = scene[target]
    near = [asset for asset in foe.usable_assets if _reaching(who, zone_of(foe, asset))]
    return next(iter(names(near or foe.usable_assets)), None)


def _means(scene: Scene, who: Character, target: str, asset: str) -> str | None:
    foe: Character = scene[target]
    return next(iter(_reaching(who, zone_of(foe, named(foe.assets, asset)))), None)


TheirAsset = Annotated[
    str, Among(lambda scene, target: names(scene[target].usable_assets)), Default(_asset_in_reach)
]


def best_weapon(who: Character, skill: Skill, zone: str = "") -> Asset | None:
    """Their best asset that reaches a zone and suits an attack: no blade in an argument, and no
    informer in a brawl."""
    fitting = [
        asset
        for asset in who.usable_assets
        if not asset.defensive and asset.tangible == (skill in BODILY)
        if not too_far(who, asset, zone)
    ]
    return max(fitting, key=lambda asset: asset.quality, default=None)


def weapon_for(who: Character, skill: Skill, zone: str = "") -> str | None:
    weapon = best_weapon(who, skill, zone)
    return weapon.name if weapon else None


def _usual_weapon(
    scene: Scene, who: Character, effort: Effort, target: str | None = None
) -> str | None:
    """A panel shows it before a target is chosen, too."""
    return weapon_for(who, effort.skill, scene[target].zone if target else "")


Weapon = Annotated[OwnAsset, Default(_usual_weapon)]
WEAPON = Ruling(
    "Unless you choose another, an attack with Battle or Move uses the best tangible asset in "
    "reach, and any other attack the best intangible one."
)


def _require_reach(who: Character, asset: str | None, zone: str) -> None:
    if zone and (reason := too_far(who, named(who.assets, asset) if asset else None, zone)):
        raise RpgkitError("{reason}", reason=reason)


def _risks(who: Character, foe: Character, points: int) -> Report:
    with quietly():
        harm, limit = foe.harm + points, harm_limit(foe)
    hit = translate("If hit, at {harm} of {limit}", harm=harm, limit=limit)
    row = translate("No blow in return"), translate("If hit, defeated") if harm >= limit else hit
    return Report("", (who.name, foe.name), [row])


@rule(
    title="Attack",
    account="{who} attacks {target}",
    rulings=[TIES, REQUIREMENT, ONE_TRACK, WEAPON, DEFENCES, FITTING, BOTH_HELPED],
    upfront=["target", "asset", "defence.parried_with", *EVERYDAY],
)
def strike(
    scene: Scene,
    who: Actor,
    target: Annotated[Opponent, Unless(out_of_reach)],
    effort: BattleEffort = PLAIN_EFFORT,
    asset: Weapon = None,
    defence: BestDefence = PLAIN_DEFENCE,
    helpers: HelpersOfBoth = (),
    circumstances: UsualAttack = PLAIN_ATTACK,
) -> Turn[Scene]:
    """A contest, harder by one for each defensive asset in the target's zone, and by one if they
    parry with a blade. A hit defeats a minor foe. Against others it scores {points_a_pass} plus
    the asset's quality, towards their skill."""
    foe: Character = scene[target]
    _require_reach(who, asset, foe.zone)
    quality = step_for(asset or ""), named(who.assets, asset).quality if asset else 0, who
    skill, points = foe.resisting_with(defence.skill), points_for(quality[1])

    def hit(scene: Scene, outcome: Any) -> Scene:
        if not outcome.success:
            event("{name} holds off the attack.", name=foe)
            return scene
        event("The attack lands.")
        if skill is not foe.defends_with:
            scene = scene.having(scene[target].changed(defends_with=skill))
        return noting(harming(scene, target, scoring(points, quality)), victim=target)

    covers = protection(scene, foe, defence, circumstances)
    risks = _risks(who, foe.changed(defends_with=skill), points) if is_heard() else None
    against = Against(foe, defence, circumstances.ties_win, covers, risks)
    return rolling(scene, who, effort, circumstances.modifier, circumstances, helpers, hit, against)


@rule(
    title="Target an asset",
    account="{who} targets {target}'s {asset}",
    rulings=[
        Ruling(
            "Against a wielded asset, the contest replaces the difficulty of 2, and defensive "
            "assets and a parry count."
        ),
        TIES,
        FITTING,
        BOTH_HELPED,
    ],
    upfront=["target", "asset", "defence.parried_with", "circumstances.wielded", *EVERYDAY],
)
def target_asset(
    scene: Scene,
    who: Actor,
    target: Annotated[Opponent, EvenIfOut()],
    asset: TheirAsset,
    effort: BattleEffort = PLAIN_EFFORT,
    using: Annotated[OwnAsset, Default(_means)] = None,
    defence: BestDefence = PLAIN_DEFENCE,
    helpers: HelpersOfBoth = (),
    circumstances: UsualAim = PLAIN_AIM,
) -> Turn[Scene]:
    """A test of difficulty 2, or a contest if the asset is wielded. An intangible asset is
    destroyed, and a tangible one is set aside."""
    foe: Character = scene[target]
    aimed = named(foe.assets, asset)
    _require_reach(who, using, zone_of(foe, aimed))

    def hit(scene: Scene, outcome: Any) -> Scene:
        if not outcome.success:
            return scene
        event("{name} loses the use of {asset}.", name=foe, asset=asset)
        return scene.having(scene[target].losing(aimed))

    if not circumstances.wielded:
        if defence.parried_with or any(scene[name].side is not who.side for name in helpers):
            raise RpgkitError("{name} is not wielded, so nobody defends it.", name=asset)
        difficulty = ASSET_DIFFICULTY + circumstances.modifier
        return rolling(scene, who, effort, difficulty, circumstances, helpers, hit)
    if reason := scene.why_out(foe):
        raise RpgkitError("{reason} Their assets are not wielded.", reason=reason)
    covers = protection(scene, foe, defence, circumstances)
    against = Against(foe, defence, circumstances.ties_win, covers)
    return rolling(scene, who, effort, circumstances.modifier, circumstances, helpers, hit, against)


@rule(title="Recover an asset", account="{who} recovers {asset}")
def recover_asset(
    scene: Scene,
    who: Actor,
    asset: Annotated[str, Among(lambda who: [a.name for a in who.assets if a.set_aside])],
) -> Scene:
    """Picking up an asset that was set aside takes an action."""
    assets = replacing(who.assets, asset, named(who.assets, asset).changed(set_aside=False))
    scene = taking_turn(scene, who)
    event("{name} can use {asset} again.", name=who, asset=asset, of=who)
    return scene.having(who.changed(assets=assets))
