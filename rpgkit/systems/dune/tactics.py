"""How each side fights when no one is at the table: for a forecast, and for a duel."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules import (
    Combat,
    Fight,
    Invitation,
    Moment,
    RpgkitError,
    Ruling,
    Situation,
    Tactic,
    Term,
    named,
    rule,
    step,
)
from rpgkit.systems.dune.aftermath import (
    SURVIVAL_PRICE,
    can_press,
    cannot_survive,
    press,
    survive_defeat,
)
from rpgkit.systems.dune.character import Asset, Camp, Character, Stature
from rpgkit.systems.dune.competent import COMPETENT, in_threat
from rpgkit.systems.dune.conflict import recover_asset, strike, target_asset, weapon_for
from rpgkit.systems.dune.defeat import FULL_TRACK, REQUIREMENT, harm_limit
from rpgkit.systems.dune.defences import PLAIN_ATTACK, is_held
from rpgkit.systems.dune.efforts import Effort, best_effort
from rpgkit.systems.dune.prospects import can_survive, points_left
from rpgkit.systems.dune.resolution import TIES, ContestOutcome, TiesWin, dice_price
from rpgkit.systems.dune.scene import Scene
from rpgkit.systems.dune.settings import TIES_WIN
from rpgkit.systems.dune.turns import keep_initiative, next_to_act, start_conflict

_PLENTY_OF_THREAT = 500
_TIES_LOSE = PLAIN_ATTACK.changed(ties_win=False)


def _points_left(who: Character) -> int:
    return harm_limit(who) - who.harm


def _purse(scene: Scene, side: Camp) -> int:
    """What a side has to spend, fresh Momentum included."""
    banked = scene.banked()
    return banked.momentum if side is Camp.PLAYERS else banked.threat


def _attack(
    seen: Situation, who: Character, spends: bool = False, ties_win: bool | None = None
) -> Invitation:
    """Strike whoever is nearest to defeat."""
    foe, effort = min(seen.enemies, key=_points_left), best_effort(Effort, who)
    if ties_win is None:
        ties_win = TIES_WIN.value
    if spends:
        can_pay = _purse(seen.scene, who.side) > 0
        effort = effort.changed(
            determination=who.determination > 0,
            extra_dice=1 if can_pay or who.side is Camp.PLAYERS else 0,
            in_threat=0 if can_pay or who.side is Camp.OPPOSITION else 1,
        )
    return strike.invite(
        who=who.name,
        target=foe.name,
        asset=weapon_for(who, effort.skill),
        effort=effort,
        circumstances=PLAIN_ATTACK if ties_win else _TIES_LOSE,
    )


def _survive(seen: Situation) -> Invitation | None:
    """The players pay for it in Threat, and the opposition if there is Threat to spend."""
    for who in seen.fallen:
        if cannot_survive(seen.scene, who):
            continue
        if who.side is Camp.PLAYERS:
            return survive_defeat.invite(who=who.name, in_threat=1)
        if _purse(seen.scene, who.side):
            return survive_defeat.invite(who=who.name)
    return None


def _press_or_survive(seen: Situation) -> Invitation | None:
    """Put a hit's fresh Momentum into the blow, as far as it is needed."""
    scene, last = seen.scene, seen.scene.last_test
    ours = last and last.victim and any(last.who == friend.name for friend in seen.friends)
    if ours and scene.fresh_momentum and can_press(scene, last):
        needed = max(_points_left(scene[last.victim]), 1)
        return press.invite(points=min(scene.fresh_momentum, needed))
    return _survive(seen)


def _threat_lacking(scene: Scene) -> int:
    """How much more Threat the opposition could use to survive defeats. More changes nothing."""
    enemies = (who for who in scene.characters if who.side is Camp.OPPOSITION)
    could_survive = sum(who.stature is not Stature.MINOR and not who.survived for who in enemies)
    return max(could_survive - _purse(scene, Camp.OPPOSITION), 0)


def _determination(scene: Scene) -> Hashable:
    return tuple(who.determination for who in scene.characters)


def _pools(scene: Scene) -> Hashable:
    fresh = scene.fresh_momentum and (scene.fresh_momentum, scene.fresh_side, scene.last_test)
    return scene.momentum, scene.threat, fresh, _determination(scene)


_LEFT_OUT = (
    "It leaves out the map, traits and complications, parries, helping, and keeping the initiative."
)
STUBBORN = Tactic(
    "stubborn",
    "Each attacks whoever is nearest to defeat, with their best asset and drive, and survives "
    "one defeat if they can.",
    _attack,
    _LEFT_OUT,
    react=_survive,
    key=_threat_lacking,
    matters=lambda scene, test: test and min(test.momentum, _threat_lacking(scene)),
)
PLAIN = Tactic(
    "plain",
    "Each attacks whoever is nearest to defeat, with their best asset and drive, and spends "
    "nothing.",
    _attack,
    _LEFT_OUT,
    title="Spending nothing",
)
ALL_OUT = Tactic(
    "all_out",
    "Each also buys a die, spends Determination, and puts a hit's Momentum into the blow.",
    partial(_attack, spends=True),
    _LEFT_OUT,
    react=_press_or_survive,
    key=_pools,
    matters=lambda scene, test: test and test.momentum,
)


def _enlist(scene: Scene, party: Sequence[str], foes: Sequence[str]) -> Scene:
    """The party is the players' side, and everyone is within reach."""
    fighters = [
        who.changed(
            side=Camp.PLAYERS if who.name in party else Camp.OPPOSITION,
            zone="",
            assets=[asset.changed(zone="") for asset in who.assets],
        )
        for who in scene.characters
    ]
    return scene.changed(characters=fighters, zones=())


def _next_up(scene: Scene, first: Sequence[str]) -> str | Invitation:
    now = next_to_act(scene)
    return now[1][0] if now else start_conflict.invite(first=scene[first[0]].side)


def _round(scene: Scene) -> int:
    now = next_to_act(scene)
    return now[0].round if now else 0


def _key(scene: Scene) -> Hashable:
    now = next_to_act(scene)
    turns = now and (now[0].turn, frozenset(now[0].acted), now[0].again)
    return turns, tuple((who.harm, who.defeated, who.survived) for who in scene.characters)


def _paid_for(scene: Scene, move: Invitation) -> Invitation:
    """A move whose price is paid in Momentum as far as that goes, and then in Threat."""
    given, last = dict(move.arguments), scene.last_test
    for role, name in ("who", "effort"), ("target", "defence"):
        if name in given and role in given:
            effort = dict(given[name]) | {"in_threat": 0}
            price = dice_price(effort.get("extra_dice", 0))
            given[name] = effort | in_threat(scene.banked(), scene[given[role]].side, price)
    if move.rule is keep_initiative and last:
        given |= in_threat(scene, scene[last.who].side, last.price_to_keep)
    if move.rule is survive_defeat:
        given |= in_threat(scene, scene[given["who"]].side, SURVIVAL_PRICE)
    return Invitation(move.rule, given, move.label)


def _is_sensible(seen: Situation, move: Invitation) -> bool:
    """Nobody aims at an informer, or disarms a foe whom the same roll would defeat. Nor can they
    leave out their complications, as the simple tactics do."""
    given, scene = move.arguments, seen.scene
    if move.rule is target_asset:
        foe: Character = scene[given["target"]]
        aimed: Asset = named(foe.assets, step(scene, target_asset, **given).arguments["asset"])
        if is_held(aimed):
            return foe.stature is not Stature.MINOR
        return aimed.defensive
    return not ("circumstances" in given and scene[given["who"]].complications)


_BOUGHT = "effort.extra_dice", "effort.determination"
_ANSWERS = "defence.extra_dice", "defence.determination", "defence.parried_with"
COMBAT = Combat(
    tactics=(COMPETENT, STUBBORN, PLAIN, ALL_OUT),
    careless=STUBBORN.name,
    moves={
        strike: [*_BOUGHT, "helpers", *_ANSWERS],
        target_asset: ["asset", *_BOUGHT, "helpers", *_ANSWERS],
        recover_asset: [],
        press: ["points"],
        keep_initiative: ["again"],
        survive_defeat: [],
    },
    completed=_paid_for,
    is_sensible=_is_sensible,
    health=lambda who: 0 if who.defeated else points_left(who) + can_survive(who),
    is_down=lambda who: who.defeated,
    key=_key,
    matters=lambda scene, test: test and test.success,
    next_up=_next_up,
    round=_round,
    enlist=_enlist,
    luck=lambda test: (test.success, test.momentum) if isinstance(test, ContestOutcome) else (),
)


class Policy(Term):
    PLAIN = "plain", "Sans rien dépenser", "Plain: spend nothing"
    STUBBORN = "stubborn", "Survivre à la défaite", "Stubborn: survive a defeat"
    ALL_OUT = (
        "all_out",
        "Survivre, acheter un dé, se dépasser",
        "All out: also a die and Determination",
    )


class Duellist(Term):
    FIRST = "first", "Le premier"
    SECOND = "second", "Le second"


class DuelOutcome(NamedTuple):
    winner: Duellist
    harm_taken: int


DUEL = Ruling(
    "Duellists alternate attacks with Battle, their best drive, their best asset and any Battle "
    "focus. They press no advantage and ignore complications, and what they buy is paid in Threat."
)


def duel_fight(
    first: Character, second: Character, policies: Sequence[Policy], ties_win: bool | None = None
) -> Fight:
    """Two characters alone in a scene, where Threat never runs out."""

    def tactic(policy: Policy) -> Tactic:
        attack = partial(_attack, spends=policy is Policy.ALL_OUT, ties_win=ties_win)
        return replace(
            PLAIN,
            act=attack,
            react=None if policy is Policy.PLAIN else _survive,
            key=_determination,
        )

    if first.defeated and second.defeated:
        raise RpgkitError("Both are defeated already.")
    if first.name == second.name:
        second = second.changed(name=f"{second.name} 2")
    scene = Scene.here(characters=(first, second), threat=_PLENTY_OF_THREAT)
    return Fight(
        COMBAT, scene, [first.name], [second.name], (tactic(policies[0]), tactic(policies[1]))
    )


def _verdict(end: Moment) -> DuelOutcome:
    first, second = end.scene.characters
    if second.defeated:
        return DuelOutcome(Duellist.FIRST, first.harm)
    return DuelOutcome(Duellist.SECOND, second.harm)


@rule(
    headline=("winner", Duellist.FIRST),
    steps="Attacks",
    example={"first": "Idris Varn", "second": "Captain Orsk"},
    rulings=[DUEL, REQUIREMENT, FULL_TRACK, TIES],
)
def duel(
    first: Character,
    second: Character,
    policy: Policy = Policy.STUBBORN,
    second_policy: Policy = Policy.STUBBORN,
    ties_win: TiesWin = True,
) -> Chance[DuelOutcome]:
    """Two characters fight until one is defeated, each under a policy. The first strikes first."""
    return (
        duel_fight(first, second, (policy, second_policy), ties_win).chance("turns").map(_verdict)
    )
