"""How players who know the game fight. Each choice is the one that leaves the best prospects."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any, NamedTuple

from rpgkit.rules import Habit, Invitation, Situation, Tactic, names, step
from rpgkit.systems.fucube.advice import answers_after, turned_over
from rpgkit.systems.fucube.aftermath import Loss, pay_reroll, spend_combat_point, why_no_reroll
from rpgkit.systems.fucube.attacks import Defence, edge_of_numbers, shoot, strike
from rpgkit.systems.fucube.character import Character
from rpgkit.systems.fucube.combat import Blow, read_blow
from rpgkit.systems.fucube.effort import get_ready
from rpgkit.systems.fucube.magic import cast_spell, release_spell
from rpgkit.systems.fucube.prospects import (
    Band,
    band_of,
    best_assets,
    changed,
    help_of,
    points_at,
    prospects,
)
from rpgkit.systems.fucube.resolution import FACES, Result
from rpgkit.systems.fucube.scene import LastRoll, Purpose, Scene
from rpgkit.systems.fucube.spells import School

WORST_CONDITION = 3
BATTERED = "Battered"


class Habits(NamedTuple):
    helps: bool = True
    rerolls: bool = True
    claims_numbers: bool = True
    chooses_losses: bool = True


class Stakes(NamedTuple):
    """What a combat point is worth to us: one that we win, and one that we lose."""

    prize: float
    price: float

    def at(self, modifier: int) -> float:
        return sum(p * n * (self.prize if n > 0 else self.price) for n, p in points_at(modifier))


def _stakes(ours: Band, me: int, theirs: Band, foe: int, whole: bool = False) -> Stakes:
    """Those of the next point or, for a `whole` fighter, of each point until they are out."""
    now = prospects(ours, theirs)
    won, lost = (theirs[foe].life, ours[me].life) if whole else (1, 1)
    prize = (prospects(ours, changed(theirs, foe, -won)) - now) / won
    price = (now - prospects(changed(ours, me, -lost), theirs)) / lost
    # A foregone fight must still be fought.
    return Stakes(max(prize, 1e-12), max(price, 1e-12))


def _aim(seen: Situation, ours: Band, me: int, theirs: Band, bonus: int) -> int:
    """The place of the enemy who is best worth attacking."""

    def worth(foe: int) -> tuple[float, str]:
        net = ours[me].dice + bonus - theirs[foe].dice
        return round(_stakes(ours, me, theirs, foe, whole=True).at(net), 12), seen.enemies[foe].name

    return max(range(len(theirs)), key=worth)


def _act(seen: Situation, who: Character, habits: Habits) -> Invitation | None:
    """The strongest who can act now attacks, helped by those who would do less alone."""
    ours, theirs, side = band_of(seen.friends), band_of(seen.enemies), names(seen.friends)
    edge = edge_of_numbers(len(ours), len(theirs)) if habits.claims_numbers else 0
    own = side.index(who.name)
    free = [own, *(side.index(name) for name in seen.waiting if name in side and habits.helps)]
    at_once = [own, *map(side.index, takewhile(side.__contains__, seen.waiting))]
    lead = max(at_once if habits.helps else [own], key=lambda place: ours[place].dice)
    others = sorted((place for place in free if place != lead), key=lambda p: ours[p].dice)
    foe = _aim(seen, ours, lead, theirs, edge + sum(help_of(ours[p].dice) for p in others))
    stakes, against = _stakes(ours, lead, theirs, foe), theirs[foe].dice - edge
    net, helpers = ours[lead].dice - against, []
    for place in others:
        alone = _stakes(ours, place, theirs, foe).at(ours[place].dice - against)
        if stakes.at(net + help_of(ours[place].dice)) - stakes.at(net) > max(alone, 0):
            net += help_of(ours[place].dice)
            helpers.append(seen.friends[place])
    if lead != own and who not in helpers:
        lead, helpers = own, []
        foe = _aim(seen, ours, own, theirs, edge)
        stakes, net = _stakes(ours, own, theirs, foe), ours[own].dice + edge - theirs[foe].dice
    for helper in helpers:
        if ready := _getting_ready(seen.scene, helper, ours[side.index(helper.name)].dice):
            return ready
    attacker, target = seen.friends[lead], seen.enemies[foe]
    special = [(_worth(seen.scene, way, stakes), way) for way in _other_ways(attacker, target)]
    worth, way = max(special, key=lambda pair: pair[0], default=(-1.0, None))
    if way and worth > stakes.at(net):
        return way if lead == own else _act(seen, who, habits._replace(helps=False))
    is_outclassed = ours[lead].dice < max(fighter.dice for fighter in ours)
    if is_outclassed and net < 0 and stakes.at(net) < 0:
        return None  # A failed attack hurts the attacker.
    return strike.invite(
        who=attacker.name,
        target=target.name,
        modifier=edge,
        helped_by=names(helpers),
        **_effort(attacker, stakes, net),
    )


def _getting_ready(scene: Scene, helper: Character, dice: int) -> Invitation | None:
    asset = next(iter(best_assets(helper)), None)
    is_ready = any(ready.who == helper.name for ready in scene.ready)
    if is_ready or not asset or help_of(dice) == help_of(dice - asset.value):
        return None
    return get_ready.invite(who=helper.name, assets=[asset.name])


def _effort(who: Character, stakes: Stakes, net: int) -> dict[str, Any]:
    """The best asset, and a second if it is worth its Aura. For a lone die, a reroll does more."""
    assets = best_assets(who)[:2]
    pays = assets[1:] and who.aura > 0 and assets[1].value > 1
    pays = pays and stakes.at(net + assets[1].value) - stakes.at(net) > stakes.price
    return {"assets": names(assets[: 1 + bool(pays)])}


def _other_ways(who: Character, foe: Character) -> Iterator[Invitation]:
    """A shot, a weapon that is not yet drawn, and the spells that hurt and take no time."""
    asset = names(best_assets(who)[:1])
    if any(weapon.ranged for weapon in who.weapons):
        yield shoot.invite(who=who.name, target=foe.name, assets=asset)
    for weapon in who.weapons:
        if not (weapon.drawn or weapon.ranged):
            melee = {"weapon": weapon.name}
            yield strike.invite(who=who.name, target=foe.name, assets=asset, melee=melee)
    if who.magic.negative:
        yield cast_spell.invite(who=who.name, targets=[foe.name], spell={"school": "negative"})
    for spell in who.prepared_spells:
        if spell.school is School.NEGATIVE:
            yield release_spell.invite(who=who.name, targets=[foe.name], spell=spell.name)


def _worth(scene: Scene, way: Invitation, stakes: Stakes) -> float:
    counts, total = step(scene, way.rule, **way.arguments).turn.chance.odds().weights
    worth = 0.0
    for got, count in counts.items():
        is_blow = isinstance(got, Blow)
        points = got.combat_points if is_blow else got.points_inflicted + got.points_suffered
        worth += count / total * points * (stakes.prize if got.yes else -stakes.price)
    return worth


@lru_cache(maxsize=64)
def guard(asset: str | None) -> Defence:
    return Defence(target_asset=asset)


def _defend(seen: Situation, attack: Invitation, habits: Habits) -> dict[str, Any]:
    if attack.rule is spend_combat_point:
        roll = seen.scene.rolls[-1]
        is_ours = habits.chooses_losses and not roll.loser_chooses
        return _best_loss(seen, roll) if is_ours else {}
    if attack.rule is not strike:
        return {}
    asset = next(iter(names(best_assets(seen.scene[attack.arguments["target"]]))), None)
    edge = edge_of_numbers(len(seen.enemies), len(seen.friends))
    claimed = {"modifier": edge} if habits.claims_numbers and edge < 0 else {}
    return {"defence": guard(asset), **claimed}


def _best_loss(seen: Situation, roll: LastRoll) -> dict[str, Any]:
    """What a combat point should do, for the side that chooses."""
    cast = names([*seen.friends, *seen.enemies])
    both = band_of([*seen.friends, *seen.enemies])
    loser = seen.scene[roll.losers[0]]
    ways = [(changed(both, cast.index(loser.name), life=-1), Loss.AURA, BATTERED)]
    if loser.handicap < WORST_CONDITION:
        ways.append((changed(both, cast.index(loser.name), dice=-1), Loss.CONDITION, BATTERED))
    for name in roll.winners[:1]:
        if name in cast and (conditions := seen.scene[name].conditions):
            ways.append((changed(both, cast.index(name), dice=1), Loss.RELIEF, conditions[0].name))
    ours = len(seen.friends)
    _, loss, condition = max(ways, key=lambda way: prospects(way[0][:ours], way[0][ours:]))
    return {} if loss is Loss.AURA else {"loss": loss, "condition": condition}


def _reroll(seen: Situation, roll: LastRoll) -> Invitation | None:
    """Whoever has most Aura pays to throw the bad dice again, if that is worth a point."""
    side, enemies = names(seen.friends), names(seen.enemies)
    payers = [who for who in seen.friends if who.name in roll.people and who.aura > 0]
    foe = next((name for name in roll.winners if name in enemies), None)
    if not (payers and foe) or roll.purpose is not Purpose.ATTACK:
        return None
    if why_no_reroll(seen.scene, roll):
        return None
    payer = max(payers, key=lambda who: (who.aura, who.name))
    ours, theirs = band_of(seen.friends), band_of(seen.enemies)
    me, them = side.index(roll.losers[0]), enemies.index(foe)
    way = -1 if roll.result.yes else 1
    thrown = roll.thrown if way > 0 else turned_over(roll.thrown)
    bad = [place for place, face in enumerate(thrown, 1) if not FACES[face].success]
    paid, worth = changed(ours, side.index(payer.name), -1), 0.0
    bonus = way * roll.modifier >= 0
    answers = answers_after(len(thrown) - len(bad), len(thrown), bonus, way * roll.scale)
    for answer, share in answers.items():
        blow = read_blow(Result(answer, answer.rank, 0))
        lost, won = (0, blow.combat_points) if blow.yes else (blow.combat_points, 0)
        worth += share * prospects(changed(paid, me, -lost), changed(theirs, them, -won))
    if not bad or worth <= prospects(changed(ours, me, -roll.points_left), theirs):
        return None
    return pay_reroll.invite(roll=roll.who, dice=bad, paid_by=payer.name)


def _react(seen: Situation, habits: Habits) -> Invitation | None:
    """The side that lost an exchange rerolls it, or takes its combat points one at a time."""
    roll = seen.scene.rolls[-1] if seen.scene.rolls else None
    if not roll or roll.points_left < 1 or roll.losers[0] not in names(seen.friends):
        return None
    if habits.rerolls and not roll.points_spent and (reroll := _reroll(seen, roll)):
        return reroll
    loss = _best_loss(seen, roll) if habits.chooses_losses and roll.loser_chooses else {}
    return spend_combat_point.invite(roll=roll.who, who=roll.losers[0], **loss)


def _with(habits: Habits) -> Tactic:
    return Tactic(
        "competent",
        "The weak help the strong, numbers give their die, and a bad roll is thrown again when "
        "that is worth its Aura. Each combat point does what suits the side that chooses.",
        partial(_act, habits=habits),
        "It takes each fighter's best asset to fit the fight, and stops at three points of "
        "conditions. It leaves out distance, spells that do no harm, and acting at once on a tie.",
        react=partial(_react, habits=habits),
        defend=partial(_defend, habits=habits),
        solvable=False,
    )


COMPETENT = replace(
    _with(Habits()),
    habits=(
        Habit("Helping each other", _with(Habits(helps=False))),
        Habit("Rerolling at the right time", _with(Habits(rerolls=False))),
        Habit("Claiming the edge of numbers", _with(Habits(claims_numbers=False))),
        Habit("Choosing what each combat point does", _with(Habits(chooses_losses=False))),
    ),
)
