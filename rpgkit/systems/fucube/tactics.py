"""How each side fights when no one is at the table, for a forecast."""

from collections.abc import Hashable, Sequence
from functools import partial

from rpgkit.rules import Combat, Invitation, Situation, Tactic, names, step
from rpgkit.systems.fucube.attacks import strike
from rpgkit.systems.fucube.aura import Loss, spend_combat_point
from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.combat import initiative
from rpgkit.systems.fucube.resolution import Answer, Result
from rpgkit.systems.fucube.scene import Scene
from rpgkit.systems.fucube.turns import points_at_stake, standing_losers

WORST_CONDITION = 3
_BUTS = Answer.YES_BUT, Answer.NO_BUT


def _best_asset(who: Character) -> str | None:
    return max(who.assets, key=lambda asset: asset.value).name if who.assets else None


def _attack(seen: Situation, who: Character, spends: bool = False) -> Invitation:
    """Strike whoever has the least Aura."""
    foe, asset = min(seen.enemies, key=lambda enemy: enemy.aura), _best_asset(who)
    return strike.invite(
        who=who.name,
        target=foe.name,
        target_asset=_best_asset(foe),
        assets=[asset] if asset else [],
        aura=1 if spends and who.aura > 1 else 0,
    )


def _owed(scene: Scene) -> tuple[str, int, bool] | None:
    """Who still has combat points to take, how many, and whether the loss is theirs to choose."""
    last = scene.last_roll
    if not last or (points := last.points_left) < 1 or scene[last.losers[0]].aura < 0:
        return None
    return last.losers[0], points, last.result.answer in _BUTS


def _take_points(seen: Situation, stubborn: bool = False) -> Invitation | None:
    """The side that lost an exchange takes its combat points, one at a time."""
    owed = _owed(seen.scene)
    if not owed or owed[0] not in names(seen.friends):
        return None
    name, _, chooses = owed
    who: Character = seen.scene[name]
    if stubborn and chooses and who.aura == 0 and who.handicap < WORST_CONDITION:
        return spend_combat_point.invite(who=name, loss=Loss.CONDITION, condition="Battered")
    return spend_combat_point.invite(who=name)


_LEFT_OUT = (
    "It leaves out magic, shooting, rerolls, helping, the edge of numbers, and acting at once on "
    "a tie. It takes each fighter's best asset to fit the fight."
)
PLAIN = Tactic(
    "plain",
    "Each strikes whoever has the least Aura, and every combat point takes Aura.",
    _attack,
    _LEFT_OUT,
    title="Spending nothing",
    react=_take_points,
)
STUBBORN = Tactic(
    "stubborn",
    "On a “but”, a fighter who would fall takes a condition instead, up to three points.",
    _attack,
    _LEFT_OUT,
    react=partial(_take_points, stubborn=True),
)
ALL_OUT = Tactic(
    "all_out",
    "Each buys a die with Aura for every attack, but keeps their last point.",
    partial(_attack, spends=True),
    _LEFT_OUT,
    react=_take_points,
)


def _by_initiative(scene: Scene, fighters: Sequence[str]) -> list[str]:
    return sorted(fighters, key=lambda name: -initiative(scene[name].concept_value))


def _enlist(scene: Scene, party: Sequence[str], foes: Sequence[str]) -> Scene:
    """Combat points that were won before the forecast take their Aura first."""
    while points_at_stake(scene) and (last := scene.on_table) and last.losers:
        spending = step(scene, spend_combat_point, who=standing_losers(scene, last)[0])
        scene = spending.roll().outcome
    return scene.changed(last_roll=None)


def _key(scene: Scene) -> Hashable:
    return _owed(scene), tuple((who.aura, who.handicap) for who in scene.characters)


COMBAT = Combat(
    tactics=(PLAIN, STUBBORN, ALL_OUT),
    is_down=lambda who: who.aura < 0,
    key=_key,
    matters=lambda scene, result: result and (result.answer, result.extra_ands),
    order=_by_initiative,
    enlist=_enlist,
    luck=lambda got: (got.yes, got.answer.rank) if isinstance(got, Result) else (),
)
