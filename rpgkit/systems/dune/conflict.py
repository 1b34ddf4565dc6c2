"""Attacks, defeat, and acting on assets."""

from typing import Annotated, Any

from rpgkit.chance import remembered
from rpgkit.rules import (
    GAME_MASTER,
    Among,
    ChosenBy,
    Default,
    EvenIfOut,
    Label,
    RpgkitError,
    Ruling,
    Turn,
    Unless,
    named,
    names,
    replacing,
    rule,
    translate,
)
from rpgkit.systems.dune.actions import advancing, open_tasks
from rpgkit.systems.dune.character import Character, Skill, Stature
from rpgkit.systems.dune.defeat import FULL_TRACK, REQUIREMENT, defeat_requirement
from rpgkit.systems.dune.economy import Amount
from rpgkit.systems.dune.resolution import TIES, task_points
from rpgkit.systems.dune.rolling import (
    NO_CIRCUMSTANCES,
    PLAIN_EFFORT,
    Added,
    Around,
    BattleEffort,
    BestEffort,
    Defence,
    Effort,
    Hardness,
    TiesWin,
    noting,
    rolling,
)
from rpgkit.systems.dune.scene import AT_ONCE, Defeat, InThreat, LastTest, Scene, zone_of
from rpgkit.systems.dune.turns import (
    Actor,
    Ally,
    Helpers,
    Opponent,
    no_ally,
    out_of_reach,
    taking_turn,
    too_far,
)

ASSET_DIFFICULTY = 2
SURVIVAL_PRICE = 1

OwnAsset = Annotated[str | None, Among(lambda who: names(who.usable_assets))]


def best_weapon(who: Character) -> str | None:
    """Their asset of highest quality, and of those one that is made for striking."""
    best = max(
        who.usable_assets, key=lambda a: (a.quality, a.tangible and not a.defensive), default=None
    )
    return best.name if best else None


def _weapon_in_reach(scene: Scene, who: Character, target: str) -> str | None:
    """What an attack's panel starts with: the best asset that can strike this target."""
    zone = scene[target].zone
    near = [a for a in who.usable_assets if not a.defensive and not too_far(who, a, zone)]
    if not too_far(who, None, zone):
        near = [asset for asset in near if asset.tangible]
    return max(near, key=lambda asset: asset.quality).name if near else None


def _in_hand(scene: Scene, target: str, asset: str) -> bool:
    """Whether an asset seems to be held, as a blade or a half shield is and armour is not."""
    foe: Character = scene[target]
    aimed = named(foe.assets, asset)
    held = aimed.tangible and (aimed.mobile or not aimed.defensive)
    return held and not foe.defeated and zone_of(foe, aimed) == foe.zone


def _parrying_assets(scene: Scene, target: str) -> list[str]:
    foe: Character = scene[target]
    at_hand = [asset for asset in foe.usable_assets if zone_of(foe, asset) == foe.zone]
    return [asset.name for asset in at_hand if asset.tangible and not asset.defensive]


def _defences(scene: Scene, target: str) -> list[str]:
    return list(dict.fromkeys(names(scene.covering(scene[target]))))


def _useless_defences(scene: Scene, target: str, effort: Effort) -> list[str]:
    """What a panel starts by leaving out: a shield stops a blade, and not a threat."""
    if effort.skill in (Skill.BATTLE, Skill.MOVE):
        return []
    return list(dict.fromkeys(a.name for a in scene.covering(scene[target]) if a.tangible))


Bypassed = Annotated[
    tuple[str, ...],
    Among(_defences),
    Default(_useless_defences),
    Label("Defences left out"),
    ChosenBy(GAME_MASTER),
]


def _harming(scene: Scene, name: str, points: int, requirement: int) -> Scene:
    """The scene with points scored against someone, who is defeated at the requirement."""
    victim: Character = scene[name]
    harm = victim.harm + points
    scene = scene.having(victim.changed(harm=harm, defeated=harm >= requirement))
    return Defeat(who=name).opened_in(scene) if harm >= requirement else scene


def _require_reach(who: Character, asset: str | None, zone: str) -> None:
    if zone and (reason := too_far(who, named(who.assets, asset) if asset else None, zone)):
        raise RpgkitError("{reason}", reason=reason)


DEFENCES = Ruling(
    "Only the defensive assets of the target's side count or, with no map, only the target's own."
)
FITTING = Ruling(
    "A defence counts against any attack, unless it is left out. The panel starts by leaving out "
    "tangible ones, such as shields, when the attack uses neither Battle nor Move."
)


@rule(
    title="Attack",
    account="{who} attacks {target}",
    rulings=[TIES, REQUIREMENT, DEFENCES, FITTING],
    upfront=["target", "asset", "effort.extra_dice", "parried_with"],
)
def strike(
    scene: Scene,
    who: Actor,
    target: Annotated[Opponent, Unless(out_of_reach)],
    asset: Annotated[OwnAsset, Default(_weapon_in_reach)] = None,
    effort: BattleEffort = PLAIN_EFFORT,
    defence: Defence = PLAIN_EFFORT,
    modifier: Added = 0,
    ties_win: TiesWin = True,
    helpers: Helpers = (),
    around: Around = NO_CIRCUMSTANCES,
    parried_with: Annotated[str | None, Among(_parrying_assets), ChosenBy("target")] = None,
    bypassed: Bypassed = (),
) -> Turn[Scene]:
    """A contest, harder by one for each defensive asset in the target's zone, and by one if they
    parry with a blade. A hit defeats a minor foe. Against others it scores two points plus the
    asset's quality, towards their skill."""
    foe: Character = scene[target]
    _require_reach(who, asset, foe.zone)
    quality = named(who.assets, asset).quality if asset else 0
    points, requirement = _stakes(quality, foe.rating(defence.skill), foe.stature)

    def hit(scene: Scene, outcome: Any) -> Scene:
        if not outcome.success:
            return scene
        if foe.defends_with is not defence.skill:
            scene = scene.having(scene[target].changed(defends_with=defence.skill))
        harmed = _harming(scene, target, points, requirement)
        return noting(harmed, victim=target, victim_limit=requirement)

    added = modifier + scene.defences_of(foe, bypassed) + (1 if parried_with else 0)
    return rolling(
        scene, who, effort, added, around, helpers, hit, against=(foe, defence), ties_win=ties_win
    )


@remembered
def _stakes(quality: int, skill: int, stature: Stature) -> tuple[int, int]:
    """The points that a hit scores, and those that defeat its target."""
    return task_points(quality), defeat_requirement(skill, stature)


def can_press(scene: Scene, last: LastTest) -> bool:
    """Whether the last test scored on a task or a foe that still needs points."""
    standing = [who.name for who in scene.characters if not who.defeated]
    return last.task in open_tasks(scene) or last.victim in standing


@rule(title="Press the advantage")
def press(scene: Scene, last: LastTest, points: Amount = 1) -> Scene:
    """After scoring on a task or on a foe, each Momentum adds a point."""
    if not last.task and not last.victim:
        raise RpgkitError("The last test scored on no task and no foe.")
    if not can_press(scene, last):
        raise RpgkitError("{name} needs no more points.", name=last.task or last.victim)
    paid = scene.paying(scene[last.who].side, points)
    if last.task:
        return advancing(paid, last.task, points)
    return _harming(paid, last.victim, points, last.victim_limit)


def cannot_survive(scene: Scene, person: Character) -> str:
    if person.defeated and Defeat(who=person.name) not in scene.defeats:
        return translate("It is too late for {name} to survive that defeat.", name=person.name)
    if person.defeated and not person.survived and person.stature is not Stature.MINOR:
        return ""
    return translate(
        "{name} must be defeated, more than a minor character, and not have survived "
        "already in this scene.",
        name=person.name,
    )


@rule(
    title="Survive a defeat",
    account="{who} stays in the fight",
    rulings=[
        FULL_TRACK,
        AT_ONCE,
        Ruling("Its complication can be bought off, like one that was rolled."),
    ],
    upfront=["in_threat"],
)
def survive_defeat(
    scene: Scene,
    who: Annotated[Character, EvenIfOut(), Unless(cannot_survive)],
    in_threat: InThreat = 0,
) -> Scene:
    """Once a scene, anyone but a minor character can stay in the fight, for 1 Momentum or Threat
    and a complication."""
    paid = scene.paying(who.side, SURVIVAL_PRICE, in_threat).with_setbacks(who.name, 1)
    if paid.last_test:
        # The blow that was survived cannot be pressed into a second defeat.
        paid = noting(paid, victim="")
    return Defeat(who=who.name).closed_in(paid).having(who.changed(defeated=False, survived=True))


@rule(
    title="Target an asset",
    account="{who} targets {target}'s {asset}",
    rulings=[
        Ruling(
            "Against a wielded asset, the contest replaces the difficulty of 2, and defensive "
            "assets count."
        ),
        TIES,
        FITTING,
    ],
    upfront=["target", "asset", "wielded"],
)
def target_asset(
    scene: Scene,
    who: Actor,
    target: Annotated[Opponent, EvenIfOut()],
    asset: Annotated[str, Among(lambda scene, target: names(scene[target].usable_assets))],
    wielded: Annotated[bool, Default(_in_hand), ChosenBy(GAME_MASTER)] = False,
    effort: BattleEffort = PLAIN_EFFORT,
    defence: Defence = PLAIN_EFFORT,
    using: OwnAsset = None,
    modifier: Added = 0,
    ties_win: TiesWin = True,
    helpers: Helpers = (),
    around: Around = NO_CIRCUMSTANCES,
    bypassed: Bypassed = (),
) -> Turn[Scene]:
    """A test of difficulty 2, or a contest if the asset is wielded. An intangible asset is
    destroyed, and a tangible one is set aside."""
    foe: Character = scene[target]
    aimed = named(foe.assets, asset)
    _require_reach(who, using, zone_of(foe, aimed))

    def strike(scene: Scene, outcome: Any) -> Scene:
        return scene.having(scene[target].losing(aimed)) if outcome.success else scene

    if not wielded:
        return rolling(scene, who, effort, ASSET_DIFFICULTY + modifier, around, helpers, strike)
    if reason := scene.why_out(foe):
        raise RpgkitError("{reason} Their assets are not wielded.", reason=reason)
    added = modifier + scene.defences_of(foe, bypassed)
    return rolling(
        scene,
        who,
        effort,
        added,
        around,
        helpers,
        strike,
        against=(foe, defence),
        ties_win=ties_win,
    )


@rule(title="Recover an asset", account="{who} recovers {asset}")
def recover_asset(
    scene: Scene,
    who: Actor,
    asset: Annotated[str, Among(lambda who: [a.name for a in who.assets if a.set_aside])],
) -> Scene:
    """Picking up an asset that was set aside takes an action."""
    assets = replacing(who.assets, asset, named(who.assets, asset).changed(set_aside=False))
    return taking_turn(scene, who).having(who.changed(assets=assets))


def _beyond_aid(who: Character, person: Character) -> str:
    """On the map, aid reaches as far as an attack. From off the map, it reaches anywhere."""
    return out_of_reach(who, person) if who.zone else ""


def _ally_in_need(scene: Scene, who: Character) -> str | None:
    allies = [c for c in scene.characters if not no_ally(who, c) and not _beyond_aid(who, c)]
    in_need = [ally.name for ally in allies if ally.defeated or ally.complications]
    return in_need[0] if len(in_need) == 1 else None


@rule(
    title="Aid an ally",
    account="{who} comes to the aid of {ally}",
    rulings=[Ruling("A defeated ally who is aided can act again, and their harm stays.")],
    upfront=["ally", "complication", "difficulty"],
)
def aid_ally(
    scene: Scene,
    who: Actor,
    ally: Annotated[Ally, EvenIfOut(), Unless(_beyond_aid), Default(_ally_in_need)],
    complication: Annotated[
        str | None,
        Among(lambda scene, ally: scene[ally].complications),
        Label("Complication to lift"),
        Default(
            lambda scene, ally: (
                None if scene[ally].defeated else next(iter(scene[ally].complications), None)
            )
        ),
    ] = None,
    effort: BestEffort = PLAIN_EFFORT,
    difficulty: Hardness = 2,
    helpers: Helpers = (),
    around: Around = NO_CIRCUMSTANCES,
) -> Turn[Scene]:
    """A test that lifts an ally's complication, or else gets a defeated ally back on their feet."""
    friend: Character = scene[ally]
    if complication:
        aided = friend.changed(complications=[c for c in friend.complications if c != complication])
    elif friend.defeated:
        aided = friend.changed(defeated=False)
    else:
        raise RpgkitError("{name} is not defeated. Choose a complication to lift.", name=ally)

    def aid(after: Scene, test: Any) -> Scene:
        return after.having(aided) if test.success else after

    return rolling(scene, who, effort, difficulty, around, helpers, aid)
