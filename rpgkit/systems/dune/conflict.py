"""Attacks, defeat, and acting on assets."""

from typing import Annotated, Any

from rpgkit.rules import Among, Label, RpgkitError, Ruling, Turn, named, names, replacing, rule
from rpgkit.systems.dune.actions import (
    PLAIN_EFFORT,
    Added,
    Effort,
    Helpers,
    Other,
    advancing,
    allies,
    noting,
    open_tasks,
    rolling,
)
from rpgkit.systems.dune.character import Character, Stature
from rpgkit.systems.dune.defeat import FULL_TRACK, REQUIREMENT, defeat_requirement
from rpgkit.systems.dune.economy import Amount
from rpgkit.systems.dune.resolution import TIES, Difficulty, task_points
from rpgkit.systems.dune.scene import InThreat, LastTest, Scene, zone_of
from rpgkit.systems.dune.turns import taking_turn

ASSET_DIFFICULTY = 2
SURVIVAL_PRICE = 1

OwnAsset = Annotated[str | None, Among(lambda who: names(who.usable_assets))]


def _foes(scene: Scene, who: Character) -> list[str]:
    standing = [c for c in scene.characters if not c.defeated and c.name != who.name]
    return names(sorted(standing, key=lambda other: other.side is who.side))


def _harming(scene: Scene, name: str, points: int, requirement: int) -> Scene:
    victim: Character = scene[name]
    harm = victim.harm + points
    scene = scene.changed(fallen_earlier=[other for other in scene.fallen_earlier if other != name])
    return scene.having(victim.changed(harm=harm, defeated=harm >= requirement))


def _require_reach(who: Character, asset: str | None, zone: str) -> None:
    here = zone_of(who, named(who.assets, asset) if asset else None)
    if here and zone and here != zone:
        raise RpgkitError(
            "{name} is in {here}, and the target is in {there}. Move first.",
            name=asset or who.name,
            here=here,
            there=zone,
        )


DEFENCES = Ruling(
    "Only the defensive assets of the target's side count or, with no map, only the target's own."
)


@rule(title="Attack", rulings=[TIES, REQUIREMENT, DEFENCES])
def strike(
    scene: Scene,
    who: Character,
    target: Annotated[str, Among(_foes)],
    asset: OwnAsset = None,
    effort: Effort = PLAIN_EFFORT,
    defence: Effort = PLAIN_EFFORT,
    modifier: Added = 0,
    ties_win: bool = True,
    helpers: Helpers = (),
) -> Turn[Scene]:
    """A contest, harder by one for each defensive asset in the target's zone. A hit defeats a
    minor foe. Against others it scores two points plus the asset's quality, towards their skill."""
    foe: Character = scene[target]
    _require_reach(who, asset, foe.zone)
    requirement = defeat_requirement(foe.rating(defence.skill), foe.stature)
    points = task_points(named(who.assets, asset).quality if asset else 0)

    def hit(scene: Scene, outcome: Any) -> Scene:
        if not outcome.success:
            return scene
        harmed = _harming(scene, target, points, requirement)
        return noting(harmed, victim=target, victim_limit=requirement)

    added = modifier + scene.defences_of(foe)
    return rolling(
        scene, who, effort, added, hit, helpers=helpers, against=(foe, defence), ties_win=ties_win
    )


def can_press(scene: Scene, last: LastTest) -> bool:
    standing = [who.name for who in scene.characters if not who.defeated]
    return last.task in open_tasks(scene) or last.victim in standing


@rule(title="Press the advantage")
def press(scene: Scene, points: Amount = 1) -> Scene:
    """After scoring on a task or on a foe, each Momentum adds a point."""
    last = scene.require_last_test()
    if not last.task and not last.victim:
        raise RpgkitError("The last test scored on no task and no foe.")
    if not can_press(scene, last):
        raise RpgkitError("{name} needs no more points.", name=last.task or last.victim)
    paid = scene.paying(scene[last.who].side, points)
    if last.task:
        return advancing(paid, last.task, points)
    return _harming(paid, last.victim, points, last.victim_limit)


def can_survive(scene: Scene, who: Character) -> bool:
    fell_here = who.defeated and who.name not in scene.fallen_earlier
    return fell_here and not who.survived and who.stature is not Stature.MINOR


@rule(
    title="Survive a defeat",
    rulings=[FULL_TRACK, Ruling("Its complication can be bought off, like one that was rolled.")],
)
def survive_defeat(scene: Scene, who: Character, in_threat: InThreat = 0) -> Scene:
    """Once a scene, anyone but a minor character can stay in the fight, for 1 Momentum or Threat
    and a complication."""
    if who.defeated and who.name in scene.fallen_earlier:
        raise RpgkitError("{name} was defeated in an earlier scene.", name=who.name)
    if not can_survive(scene, who):
        raise RpgkitError(
            "{name} must be defeated, more than a minor character, and not have survived "
            "already in this scene.",
            name=who.name,
        )
    paid = scene.paying(who.side, SURVIVAL_PRICE, in_threat).with_setbacks(who.name, 1)
    if paid.last_test:
        # The blow that was survived cannot be pressed into a second defeat.
        paid = paid.changed(last_test=paid.last_test.changed(victim=""))
    return paid.having(who.changed(defeated=False, survived=True))


@rule(
    title="Target an asset",
    rulings=[
        Ruling(
            "Against a wielded asset, the contest replaces the difficulty of 2, and defensive "
            "assets count."
        )
    ],
)
def target_asset(
    scene: Scene,
    who: Character,
    target: Other,
    asset: Annotated[str, Among(lambda scene, target: names(scene[target].usable_assets))],
    wielded: bool = False,
    effort: Effort = PLAIN_EFFORT,
    defence: Effort = PLAIN_EFFORT,
    using: OwnAsset = None,
    modifier: Added = 0,
) -> Turn[Scene]:
    """A test of difficulty 2, or a contest if the asset is wielded. An intangible asset is
    destroyed, and a tangible one is set aside."""
    foe: Character = scene[target]
    aimed = named(foe.assets, asset)
    _require_reach(who, using, zone_of(foe, aimed))

    def strike(scene: Scene, outcome: Any) -> Scene:
        left = aimed.changed(set_aside=True) if aimed.tangible else None
        disarmed = scene[target].changed(assets=replacing(foe.assets, asset, left))
        return scene.having(disarmed) if outcome.success else scene

    if wielded:
        added = modifier + scene.defences_of(foe)
        return rolling(scene, who, effort, added, strike, against=(foe, defence))
    return rolling(scene, who, effort, ASSET_DIFFICULTY + modifier, strike)


@rule(title="Recover an asset")
def recover_asset(
    scene: Scene,
    who: Character,
    asset: Annotated[str, Among(lambda who: [a.name for a in who.assets if a.set_aside])],
) -> Scene:
    """Picking up an asset that was set aside takes an action."""
    assets = replacing(who.assets, asset, named(who.assets, asset).changed(set_aside=False))
    return taking_turn(scene, who).having(who.changed(assets=assets)).changed(last_test=None)


@rule(
    title="Aid an ally",
    rulings=[Ruling("A defeated ally who is aided can act again, and their harm stays.")],
)
def aid_ally(
    scene: Scene,
    who: Character,
    ally: Annotated[str, Among(allies)],
    complication: Annotated[
        str | None,
        Among(lambda scene, ally: scene[ally].complications),
        Label("Complication to lift"),
    ] = None,
    effort: Effort = PLAIN_EFFORT,
    difficulty: Difficulty = 2,
) -> Turn[Scene]:
    """A test that lifts an ally's complication, or else gets a defeated ally back on their feet."""
    friend: Character = scene[ally]
    if complication:
        aided = friend.changed(complications=[c for c in friend.complications if c != complication])
    elif friend.defeated:
        aided = friend.changed(defeated=False)
    else:
        raise RpgkitError("{name} is not defeated. Choose a complication to lift.", name=ally)
    return rolling(
        scene,
        who,
        effort,
        difficulty,
        lambda after, test: after.having(aided) if test.success else after,
    )
