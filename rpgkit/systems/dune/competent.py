"""How players who know the game fight. Each choice is the one that is worth most on average."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from rpgkit.rules import Habit, Invitation, Situation, Tactic, names
from rpgkit.systems.dune.aftermath import SURVIVAL_PRICE, cannot_survive, press, survive_defeat
from rpgkit.systems.dune.character import Camp, Character
from rpgkit.systems.dune.conflict import recover_asset, strike, target_asset
from rpgkit.systems.dune.defences import blades, is_held
from rpgkit.systems.dune.prospects import (
    MOST_COUNTED,
    Fighter,
    Helpers,
    Mark,
    Purchase,
    Purses,
    attacking,
    best_attack,
    best_defence,
    best_strip,
    can_survive,
    fighters,
    kept,
    marks,
    prices,
    strength,
    worth_of_an_asset,
    worth_pressing,
)
from rpgkit.systems.dune.resolution import MOST_BOUGHT_DICE
from rpgkit.systems.dune.scene import LastTest, Scene
from rpgkit.systems.dune.showdown import exchange, is_showdown
from rpgkit.systems.dune.turns import added_difficulty, keep_initiative, next_to_act

# What winning is worth, in points of harm.
_A_FIGHT = 40
# In a showdown, a defence is stripped only if no purchase gives a better chance to hit than this.
_OUT_OF_REACH = 0.25
_MOST_HELPERS = 5
# Outside a duel, a large pool of Threat is counted in fours, so that scenes share their plans.
_ROUGHLY = 4
# Until this round, a run of misses is not suspected to be a stalemate, which is slow to rule out.
_PATIENCE = 30


class Habits(NamedTuple):
    buys_dice: bool = True
    helps: bool = True
    parries: bool = True
    follows_up: bool = True
    strips: bool = True


class Option(NamedTuple):
    """An attack on the enemy at a `place`, or on their `asset`."""

    worth: float
    purchase: Purchase
    place: int
    asset: str = ""


def in_threat(scene: Scene, side: Camp, price: int) -> dict[str, Any]:
    """The players add Threat only for what their Momentum does not cover."""
    lacking = scene.shortfall(side, price) if side is Camp.PLAYERS else 0
    return {"in_threat": lacking} if lacking else {}


def _buying(banked: Scene, side: Camp, purchase: Purchase) -> dict[str, Any]:
    bought = {name: value for name, value in purchase._asdict().items() if value}
    return bought | in_threat(banked, side, prices()[purchase.extra_dice])


def _purses(seen: Situation, banked: Scene, side: Camp, habits: Habits) -> Purses:
    opposition = seen.friends if side is Camp.OPPOSITION else seen.enemies
    duel, threat = len(seen.friends) == len(seen.enemies) == 1, min(banked.threat, MOST_COUNTED)
    return Purses(
        side,
        banked.momentum,
        threat if duel or threat < 2 * _ROUGHLY else threat - threat % _ROUGHLY,
        reserve=SURVIVAL_PRICE * any(map(can_survive, opposition)),
        most_dice=MOST_BOUGHT_DICE if habits.buys_dice else 0,
        duel=duel,
    )


def _mark(side: Sequence[Character], name: str) -> Mark:
    return marks(fighters(side))[names(side).index(name)]


def _free(seen: Situation) -> list[Character]:
    """Those who still have a turn to give, the weakest first."""
    now = next_to_act(seen.scene)
    free = [who for who in seen.friends if not now or who.name not in now[0].acted]
    ranks = zip(map(strength, fighters(free)), names(free), free, strict=True)
    return [who for *_, who in sorted(ranks)]


def _showdown(seen: Situation, purses: Purses) -> tuple[Fighter, Fighter] | None:
    """Our last fighter and theirs, if it has come to that."""
    if not purses.duel:
        return None
    ours, theirs = fighters([*seen.friends, *seen.enemies])
    return (ours, theirs) if is_showdown(ours, theirs) else None


@kept
def _attack(
    who: Fighter, helpers: Helpers, harder: int, targets: tuple[Mark, ...], purses: Purses
) -> Option:
    plans = {mark: best_attack(who, helpers, harder, mark, purses) for mark in set(targets)}
    best = max(targets, key=plans.__getitem__)
    return Option(*plans[best], targets.index(best))


def _loose_defences(seen: Situation, targets: Sequence[Mark]) -> Iterator[tuple[float, int, str]]:
    """Each defence that nobody wields: its worth, its owner's place and its name."""
    for place, foe in enumerate(seen.enemies):
        for asset in foe.assets:
            if asset.defensive and not (asset.set_aside or is_held(asset)):
                yield worth_of_an_asset(targets[place]), place, asset.name


def _plan(
    seen: Situation, who: Character, habits: Habits, purses: Purses, harder: int
) -> tuple[Option, Character, Sequence[Character]]:
    """The best use of someone's turn, with who leads and who helps."""
    targets = marks(fighters(seen.enemies))
    loose = max(_loose_defences(seen, targets), default=None) if habits.strips else None
    if pair := _showdown(seen, purses):
        blow = exchange(*pair, harder, purses)
        if harder or not loose or blow.reach > _OUT_OF_REACH:
            return Option(_A_FIGHT * blow.wins, blow.attack, 0), who, ()

    def alone(fighter: Fighter, harder: int = 0) -> Option:
        attack = _attack(attacking(fighter), (), harder, targets, purses)
        strip = loose and Option(*best_strip(fighter, harder, loose[0], purses), *loose[1:])
        return strip if strip and strip.worth > attack.worth else attack

    free = _free(seen) if habits.helps and seen.friends[1:] else []
    lead = who if harder else max([who, *free[-1:]], key=lambda one: strength(*fighters([one])))
    # Whoever's turn it is must have a part in the move.
    others = [who] * (lead is not who) + [o for o in free if o is not lead and o is not who]
    leader, *crew = fighters([lead, *others[:_MOST_HELPERS]])
    best, count = alone(leader, harder), 0
    most, forgone = best.worth, 0.0
    for number, helper in enumerate(crew, 1):
        forgone += alone(helper).worth
        dice = tuple(one.dice for one in crew[:number])
        together = _attack(attacking(leader), dice, harder, targets, purses)
        if together.worth - forgone > most:
            best, count, most = together, number, together.worth - forgone
    if lead is not who and not count:
        return alone(crew[0]), who, ()
    return best, lead, others[:count]


def _can_finish(seen: Situation, who: Character, plan: Option, purses: Purses) -> bool:
    """Whether a hit can be pressed into a defeat. If so, no turn is spent stooping for a weapon."""
    ours, theirs = fighters([who, seen.enemies[plan.place]])
    to_press = max(purses.held - prices()[plan.purchase.extra_dice], 0)
    return ours.points + to_press >= theirs.left


def _act(seen: Situation, who: Character, habits: Habits) -> Invitation:
    banked, harder = seen.scene.banked(), added_difficulty(seen.scene, who)
    purses = _purses(seen, banked, who.side, habits)
    best, lead, helpers = _plan(seen, who, habits, purses, harder)
    # A defence that nobody wields would only be stripped again, so it is left where it lies.
    lost = [asset for asset in who.assets if asset.set_aside and is_held(asset)]
    if lost and lead is who and not _can_finish(seen, who, best, purses):
        asset = max(lost, key=lambda asset: asset.quality)
        if worth_of_an_asset(_mark(seen.friends, who.name), asset.quality) > best.worth:
            return recover_asset.invite(who=who.name, asset=asset.name)
    given: dict[str, Any] = {"who": lead.name, "target": seen.enemies[best.place].name}
    if effort := _buying(banked, who.side, best.purchase):
        given["effort"] = effort
    if best.asset:
        return target_asset.invite(**given, asset=best.asset)
    return strike.invite(**given, helpers=names(helpers)) if helpers else strike.invite(**given)


def _name(person: Any) -> Any:
    return getattr(person, "name", person)


def _defend(seen: Situation, attack: Invitation, habits: Habits) -> dict[str, Any]:
    """The target rolls first, so this never looks at what the attacker buys. They defend the
    weapon in their hand as they would defend themselves."""
    given, scene = attack.arguments, seen.scene
    name = _name(given.get("target"))
    if attack.rule not in (strike, target_asset) or name not in names(seen.friends):
        return {}
    who, target = scene[_name(given["who"])], scene[name]
    at_hand = blades(target) if habits.parries else []
    parry = {"parried_with": at_hand[0]} if at_hand else {}
    if attack.rule is target_asset:
        aimed = [asset for asset in target.assets if asset.name == given.get("asset")]
        if not any(map(is_held, aimed)):
            return {}
    banked, harder = scene.banked(), added_difficulty(scene, who)
    purses = _purses(seen, banked, target.side, habits)
    if pair := _showdown(seen, purses):
        bought = exchange(pair[1], pair[0], harder, purses.theirs).defence
        bought = bought._replace(extra_dice=min(bought.extra_dice, purses.most_dice))
        return {"defence": parry | _buying(banked, target.side, bought)}
    helping = [scene[_name(helper)] for helper in given.get("helpers", ())]
    attacker, *crew = fighters([who, *helping])
    dice = tuple(helper.dice for helper in crew)
    blow = attacking(attacker), dice, harder, _mark(seen.friends, name)
    plan, more = best_defence(*blow, (), purses), {}
    # The strongest of those who are free keeps their turn.
    spare = _free(seen)[:-1] if habits.helps and seen.friends[1:] else []
    if aide := next((one for one in spare if one is not target), None):
        (fighter,) = fighters([aide])
        helped = best_defence(*blow, (fighter.dice,), purses)
        turn = _attack(attacking(fighter), (), 0, marks(fighters(seen.enemies)), purses).worth
        if helped.worth - plan.worth > max(turn, 1):
            plan, more = helped, {"helpers": names([*helping, aide])}
    return {"defence": parry | _buying(banked, target.side, plan.purchase), **more}


def _may_survive(scene: Scene, who: Character) -> bool:
    can_pay = who.side is Camp.PLAYERS or not scene.shortfall(who.side, SURVIVAL_PRICE)
    return who.defeated and can_survive(who) and can_pay and not cannot_survive(scene, who)


def _press(seen: Situation, last: LastTest, purses: Purses) -> Invitation | None:
    """Buy the points that defeat the target, and spend any Momentum that the pool cannot hold."""
    if last.victim not in names(seen.enemies):
        return None
    scene, mark = seen.scene, _mark(seen.enemies, last.victim)
    lacking = mark.fighter.left
    reserve = 0 if mark.alone or purses.side is Camp.PLAYERS else purses.reserve
    can_pay = not scene.shortfall(purses.side, lacking + reserve)
    if can_pay and worth_pressing(mark, lacking, purses) > 0:
        return press.invite(points=lacking)
    spilt = scene.fresh_momentum + scene.momentum - purses.momentum
    if purses.side is Camp.PLAYERS and spilt > 0:
        return press.invite(points=min(spilt, lacking))
    return None


def _keep(seen: Situation, last: LastTest, purses: Purses, habits: Habits) -> Invitation | None:
    """Act again if that is worth its price, once it is known whether the target stays down."""
    scene, side, price = seen.scene, purses.side, last.price_to_keep
    if not scene.conflict or scene.conflict.kept_by is side or not purses.affords(price):
        return None
    if last.victim and _may_survive(scene, scene[last.victim]):
        return None
    best, *_ = _plan(seen, scene[last.who], habits._replace(helps=False), purses.after(price), 1)
    otherwise = purses.cost(price)
    if pair := _showdown(seen, purses):
        otherwise = _A_FIGHT * (1 - exchange(pair[1], pair[0], 0, purses.theirs).wins)
    if best.worth <= otherwise:
        return None
    return keep_initiative.invite(**in_threat(scene, side, price))


def _react(seen: Situation, habits: Habits) -> Invitation | None:
    scene, last = seen.scene, seen.scene.last_test
    for who in seen.fallen if scene.defeats else ():
        if _may_survive(scene, who):
            return survive_defeat.invite(who=who.name, **in_threat(scene, who.side, SURVIVAL_PRICE))
    if not (habits.follows_up and last and last.passed and seen.enemies):
        return None
    if last.who not in names(seen.friends):
        return None
    purses = _purses(seen, scene.banked(), scene[last.who].side, habits)
    return _press(seen, last, purses) or _keep(seen, last, purses, habits)


def _key(scene: Scene) -> Hashable:
    held = tuple((who.determination, len(who.usable_assets)) for who in scene.characters)
    early = scene.conflict and min(scene.conflict.round, _PATIENCE)
    return scene.momentum, scene.threat, scene.fresh_momentum, scene.tests, held, early


def _with(habits: Habits) -> Tactic:
    return Tactic(
        "competent",
        "The weak help the strong or strip a defence, and all who can parry. Each buys dice, "
        "presses a hit and keeps the initiative when that is worth its price.",
        partial(_act, habits=habits),
        "It leaves out the map, traits, new complications, disarming and aiding the defeated. An "
        "attacker buys dice before seeing the target's roll.",
        react=partial(_react, habits=habits),
        defend=partial(_defend, habits=habits),
        key=_key,
        matters=lambda scene, test: test and test.momentum,
        solvable=False,
    )


COMPETENT = replace(
    _with(Habits()),
    habits=(
        Habit("Buying dice", _with(Habits(buys_dice=False))),
        Habit("Helping each other", _with(Habits(helps=False))),
        Habit("Parrying", _with(Habits(parries=False))),
        Habit("Following up a hit", _with(Habits(follows_up=False))),
        Habit("Stripping defences", _with(Habits(strips=False))),
    ),
)
