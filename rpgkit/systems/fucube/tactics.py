"""How each side fights when no one is at the table, for a forecast."""

from collections.abc import Hashable, Sequence
from functools import partial

from rpgkit.rules import Combat, Invitation, Situation, Tactic, names, step
from rpgkit.systems.fucube.aftermath import Loss, pay_reroll, spend_combat_point
from rpgkit.systems.fucube.attacks import strike
from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.combat import Blow, initiative
from rpgkit.systems.fucube.competent import BATTERED, COMPETENT, WORST_CONDITION, guard
from rpgkit.systems.fucube.effort import get_ready
from rpgkit.systems.fucube.prospects import best_assets
from rpgkit.systems.fucube.scene import Scene


def _best_asset(who: Character) -> str | None:
    return next(iter(names(best_assets(who))), None)


def _attack(seen: Situation, who: Character, spends: bool = False) -> Invitation:
    """Strike whoever has the least Aura."""
    foe, asset = min(seen.enemies, key=lambda enemy: enemy.aura), _best_asset(who)
    return strike.invite(
        who=who.name,
        target=foe.name,
        defence=guard(_best_asset(foe)),
        assets=[asset] if asset else [],
        aura=1 if spends and who.aura > 1 else 0,
    )


def _owed(scene: Scene) -> tuple[str, int, bool] | None:
    """Who still has combat points to take, how many, and whether the loss is theirs to choose."""
    if not scene.rolls or (last := scene.rolls[-1]).points_left < 1:
        return None
    loser = last.losers[0]
    return None if scene[loser].aura < 0 else (loser, last.points_left, last.loser_chooses)


def _take_points(seen: Situation, stubborn: bool = False) -> Invitation | None:
    """The side that lost an exchange takes its combat points, one at a time."""
    owed = _owed(seen.scene)
    if not owed or owed[0] not in names(seen.friends):
        return None
    name, _, chooses = owed
    who: Character = seen.scene[name]
    point = {"roll": seen.scene.rolls[-1].who, "who": name}
    if stubborn and chooses and who.aura == 0 and who.handicap < WORST_CONDITION:
        return spend_combat_point.invite(**point, loss=Loss.CONDITION, condition=BATTERED)
    return spend_combat_point.invite(**point)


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
    while owed := [
        roll
        for roll in scene.rolls
        if scene.points_at_stake(roll) and roll.losers and scene.standing_losers(roll)
    ]:
        loser = scene.standing_losers(owed[0])[0]
        scene = step(scene, spend_combat_point, roll=owed[0].who, who=loser).roll().outcome
    # What the tactics would make ready themselves stays, or advice would ask for it for ever.
    ready = [r for r in scene.ready if not r.aura and r.assets == (_best_asset(scene[r.who]),)]
    return scene.changed(rolls=(), ready=ready)


def _is_sensible(seen: Situation, move: Invitation) -> bool:
    """A blow takes the best asset, and perhaps the next. Whether a school of magic or a weakness
    helps is the game master's call."""
    if move.rule.name != strike.name:
        return True
    best = names(best_assets(seen.scene[move.arguments["who"]]))
    return list(move.arguments.get("assets", ())) in (best[:1], best[:2])


def _key(scene: Scene) -> Hashable:
    return _owed(scene), tuple((who.aura, who.handicap) for who in scene.characters)


COMBAT = Combat(
    tactics=(COMPETENT, PLAIN, STUBBORN, ALL_OUT),
    careless=PLAIN.name,
    moves={
        strike: ["assets", "aura", "helped_by", "defence.target_aura"],
        pay_reroll: ["dice"],
        spend_combat_point: ["loss"],
    },
    is_sensible=_is_sensible,
    free=[get_ready],
    health=lambda who: who.aura + 1,
    is_down=lambda who: who.aura < 0,
    key=_key,
    matters=lambda scene, blow: blow and (blow.answer, blow.combat_points),
    order=_by_initiative,
    enlist=_enlist,
    luck=lambda got: (got.yes, got.answer.rank) if isinstance(got, Blow) else (),
)
