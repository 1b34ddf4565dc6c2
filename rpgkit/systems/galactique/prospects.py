"""What each blow and each shot is worth, by the rules' own odds.

A blow's worth is the share of its victim that it takes: 1 if it fells them. A forecast asks for the
same few again and again, so each sheet is read once, as a `Profile`, and like sheets share one.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from copy import copy
from fractions import Fraction
from functools import lru_cache
from math import log2
from operator import add
from typing import Any, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules import edition_key
from rpgkit.systems.galactique.character import (
    ARMS_LENGTH,
    CLOSE_METRES,
    Character,
    can_reach,
    formec_of,
    in_hand,
    is_shielded,
)
from rpgkit.systems.galactique.combat.efforts import absorbed, fighting, strongest
from rpgkit.systems.galactique.combat.equilibrium import solve
from rpgkit.systems.galactique.combat.firing import is_steady, shot_by
from rpgkit.systems.galactique.combat.ranges import reach_of
from rpgkit.systems.galactique.combat.shooting import formec_damage, is_far
from rpgkit.systems.galactique.combat.stances import Clash, Effort, Stance, clash_of
from rpgkit.systems.galactique.house_tables import ARMOUR, DAMAGE, TOTALS, WEAPONS
from rpgkit.systems.galactique.resolution import Difficulty, Precision, dice_for
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.settings import STANDOFF
from rpgkit.systems.galactique.terms import Condition, Height, Skill, Weapon
from rpgkit.systems.galactique.wounds import wounding

Spread = tuple[tuple[Any, float], ...]
Aim = tuple[Height, Precision]

# The last points take a whole blow, however few they are.
_LAST_BLOW = 2
# A stun gives a free blow, and ruined armour lets the next ones in. Both count as more points.
_STUN, _RUIN = 0.5, 0.6
_MOST_SHORT_OF_FELLING = 0.85
# The odds of a duel go as this power of what a fighter has left.
_STEEPNESS = 1.5
# Dice that deal less than this share of the best are not weighed, unless they are fewer.
_WORTH_WEIGHING = 0.3
_HEIGHTS = Height.MIDDLE, Height.LOW, Height.HIGH
_AIMS = {
    dice: [(h, p) for h in _HEIGHTS for p in Precision if dice_for(h, p) == dice] for dice in TOTALS
}
_KEPT = 4096


def spread_of(chance: Chance[Any]) -> Spread:
    counts, total = chance.odds().weights
    return tuple((outcome, count / total) for outcome, count in counts.items())


@lru_cache(maxsize=_KEPT)
def _totals(effort: Effort) -> Spread:
    return spread_of(effort.roll())


@lru_cache(maxsize=4 * _KEPT)
def _beating(effort: Effort, other: int, clash: Clash) -> Spread:
    return tuple((effort.beating(total, other, clash), p) for total, p in _totals(effort))


def unopposed(effort: Effort) -> Spread:
    return _beating(effort, 0, Clash.BOTH)


@lru_cache(maxsize=4 * _KEPT)
def landed(effort: Effort, answer: Effort, standoff: bool) -> Spread:
    """The points that one effort deals against another."""
    clash, found = clash_of(effort.stance, answer.stance), defaultdict[int, float](float)
    for other, share in () if standoff and clash is Clash.NOTHING else _totals(answer):
        for points, p in _beating(effort, other, clash):
            found[points] += share * p
    return tuple(pair for pair in found.items() if pair[0])


def mean(spread: Spread) -> float:
    return float(sum(points * p for points, p in spread))


class Guard:
    """What someone can try at one distance: each stance, with each useful number of dice."""

    def __init__(self, efforts: Sequence[Effort]) -> None:
        best = strongest(efforts)
        means = {dice: mean(unopposed(best._replace(dice=dice))) for dice in TOTALS}
        usual = max(means, key=means.__getitem__)
        self.punch = means[usual]
        counts = [n for n in means if n <= usual or means[n] > _WORTH_WEIGHING * self.punch]
        self.efforts = [e._replace(dice=n) for n in counts if n >= usual - 1 for e in efforts]
        self.places = {effort.dice: n - n % len(efforts) for n, effort in enumerate(self.efforts)}
        self.usual = self.places[usual]
        self.misses = [dict(_totals(effort)).get(0, 0.0) for effort in self.efforts]
        self.best, self.weapon = best, best.harm.weapon or Weapon.FISTS


_guard = lru_cache(maxsize=_KEPT)(Guard)


class Arms:
    """What someone can do to others, whatever their own wounds."""

    def __init__(self, scene: Scene, who: Character) -> None:
        self.weapon, self.reach = in_hand(who), reach_of(scene, who)
        self.near = _guard(fighting(scene, who, 1, 0))
        self.apart = _guard(fighting(scene, who, 1, ARMS_LENGTH))
        self._reaches, self._steady = can_reach(who, ARMS_LENGTH), is_steady(who)
        self._shots = {
            self._is_far(metres): {p: self._shot(scene, who, metres, p) for p in Precision}
            for metres in (self.reach, CLOSE_METRES + 1)
            if self.reach > CLOSE_METRES
        }
        shots = self.shots(CLOSE_METRES + 1).values()
        self.threat = max(self.near.punch, self.apart.punch, *map(mean, shots), 0.01)

    def _is_far(self, metres: int) -> bool:
        return is_far(metres, self.reach, self._steady)

    def _shot(self, scene: Scene, who: Character, metres: int, precision: Precision) -> Spread:
        fired = shot_by(scene, who, self.weapon, metres, Difficulty.MEDIUM, precision)
        return spread_of(fired.map(lambda got: got.damage))

    def shots(self, metres: int) -> dict[Precision, Spread]:
        return self._shots[self._is_far(metres)] if CLOSE_METRES < metres <= self.reach else {}

    def guard(self, metres: int) -> Guard | None:
        """None if they cannot strike from there."""
        if metres < ARMS_LENGTH:
            return self.near
        return self.apart if self._reaches and metres <= CLOSE_METRES else None


class Body:
    """What someone has left to lose."""

    def __init__(self, who: Character, damage: int) -> None:
        self._resistance, self._damage, self._hide = who.resistance, damage, who.natural_armour
        self._absorbs = {height: absorbed(who, height) for height in Height}
        self._formec = formec_of(who) if is_shielded(who) else None
        self._suffer, self._known = wounding(), dict[Hashable, Shares]()
        self._odds = 0.0

    def at_odds(self, odds: float) -> "Body":
        """In a duel. A scratch costs the favourite little, and the outsider much."""
        body = copy(self)
        body._odds, body._known = odds, {}
        return body

    def shares(self, height: Height, weapon: Weapon) -> "Shares":
        key = self._absorbs[height], self._formec and weapon
        return self._known.get(key) or self._known.setdefault(key, Shares(self, key[0], weapon))

    def share(self, points: int, absorbs: int, weapon: Weapon) -> float:
        share, odds = self._lost(points, absorbs, weapon), self._odds
        left = (1 - share) ** _STEEPNESS
        return 1 - left * (1 + odds) / (1 + odds * left) if odds else share

    def _lost(self, points: int, absorbs: int, weapon: Weapon) -> float:
        left = max(self._resistance - self._damage, 0)
        if formec := self._formec:
            dent = formec_damage(points, formec.quality, weapon, formec.damage).damage
            return min((dent - formec.damage) / (formec.quality - formec.damage + 1), 1) / 2
        wound = self._suffer(points, self._resistance, self._damage, absorbs)
        if wound.condition not in (Condition.FIT, Condition.STUNNED):
            return 1
        lost = wound.damage - self._damage
        more = _STUN * (wound.condition is Condition.STUNNED) * max(lost, points - self._hide)
        more += _RUIN * wound.armour_ruined * (absorbs - self._hide)
        if absorbs >= points:  # A stun leads to nothing if no blow gets through.
            more /= 4
        return min(
            (lost + more * (1 - lost / (left or 1))) / (left + _LAST_BLOW), _MOST_SHORT_OF_FELLING
        )


_at_odds = lru_cache(maxsize=_KEPT)(Body.at_odds)


class Shares(dict[int, float]):
    """The worth of each number of points, on one part of a body."""

    def __init__(self, body: Body, absorbs: int, weapon: Weapon) -> None:
        super().__init__({0: 0.0})
        self._blow = body, absorbs, weapon

    def __missing__(self, points: int) -> float:
        body, absorbs, weapon = self._blow
        return self.setdefault(points, body.share(points, absorbs, weapon))

    def of(self, spread: Spread) -> float:
        return sum([self[points] * p for points, p in spread])


def _roughly(who: Character) -> int:
    """Their damage. Far from a coma, a few points change no choice."""
    left = who.resistance - who.damage
    return who.damage - (who.damage % 4 if left > 14 else who.damage % 2 if left > 8 else 0)


class Profile(NamedTuple):
    arms: Arms
    body: Body


class Profiles:
    """Those of one edition, one set of tables and one gravity."""

    def __init__(self, *conditions: Hashable) -> None:
        self._by_sheet: dict[int, tuple[Character, Profile]] = {}
        self._arms: dict[Hashable, Arms] = {}
        self._bodies: dict[Hashable, Body] = {}

    def of(self, scene: Scene, who: Character) -> Profile:
        if known := self._by_sheet.get(id(who)):
            return known[1]
        for kept in (self._by_sheet, self._arms, self._bodies):
            if len(kept) > _KEPT:
                kept.clear()
        formec = is_shielded(who) and formec_of(who)
        covered = (absorbed(who, height) for height in _HEIGHTS)
        damage = _roughly(who)
        key = who.resistance, damage, who.natural_armour, formec, *covered
        body = self._bodies.get(key) or self._bodies.setdefault(key, Body(who, damage))
        profile = Profile(self.arms(scene, who, in_hand(who)), body)
        self._by_sheet[id(who)] = who, profile  # Holding the sheet keeps its id its own.
        return profile

    def arms(self, scene: Scene, who: Character, weapon: Weapon) -> Arms:
        """With this weapon in hand."""
        power = who.weapon_power if weapon is who.weapon else None
        own = who.characteristics.strength, who.native, is_shielded(who)
        key = weapon, power, who.body, *own, *map(who.levels.get, _SKILLS)
        if not (arms := self._arms.get(key)):
            arms = self._arms[key] = Arms(scene, who.changed(weapon=weapon, weapon_power=power))
        return arms


_SKILLS = Skill.CLOSE_COMBAT, Skill.UNARMED_COMBAT, Skill.RANGED_COMBAT, Skill.WEAPON_PROSTHESIS
_profiles = lru_cache(maxsize=16)(Profiles)


def profiles_in(scene: Scene) -> Profiles:
    world, tables = scene.world, (DAMAGE.current(), WEAPONS.current(), ARMOUR.current())
    return _profiles(edition_key(), world and world.size, *tables)


class Plan(NamedTuple):
    """A blow or a shot, and its worth. No one stance will do if it `mixes`."""

    worth: float
    aim: Aim = Height.MIDDLE, Precision.VAGUE
    stance: Any = Stance.ATTACK
    mixes: bool = False


@lru_cache(maxsize=4 * _KEPT)
def _best_aim(guard: Guard, dice: int, body: Body) -> tuple[float, Aim]:
    blow = unopposed(guard.best._replace(dice=dice))
    worths = ((body.shares(aim[0], guard.weapon).of(blow), aim) for aim in _AIMS[dice])
    # Armour is best ruined where their usual blow will fall.
    usual = _AIMS[guard.efforts[guard.usual].dice][0][0]
    return max(worths, key=lambda pair: (pair[0], pair[1][0] is usual))


@lru_cache(maxsize=4 * _KEPT)
def free_blow(guard: Guard, body: Body) -> Plan:
    """The best blow at someone who cannot answer."""
    best = max((_best_aim(guard, dice, body) for dice in TOTALS), key=lambda pair: pair[0])
    return Plan(*best, guard.best.stance)


@lru_cache(maxsize=4 * _KEPT)
def best_shot(arms: Arms, metres: int, body: Body, anywhere: bool = False) -> Plan:
    """At the body or, if it may land `anywhere`, where the armour is thinnest."""
    plans = (
        Plan(body.shares(height, arms.weapon).of(spread), (height, precision))
        for height in (_HEIGHTS if anywhere else _HEIGHTS[:1])
        for precision, spread in arms.shots(metres).items()
    )
    return max(plans, key=lambda plan: plan.worth, default=Plan(0))


@lru_cache(maxsize=_KEPT)
def _clashes(guard: Guard, other: Guard, standoff: bool) -> list[list[Spread]]:
    return [[landed(mine, theirs, standoff) for theirs in other.efforts] for mine in guard.efforts]


@lru_cache(maxsize=2 * _KEPT)
def _blows(guard: Guard, other: Guard, body: Body) -> list[list[float]]:
    """The worth of each effort, against each of the other's."""
    rows = []
    for effort, row in zip(guard.efforts, _clashes(guard, other, STANDOFF.value), strict=True):
        shares = body.shares(_best_aim(guard, effort.dice, body)[1][0], guard.weapon)
        rows.append(list(map(shares.of, row)))
    return rows


class Stakes(NamedTuple):
    """What our own fighter is worth, and what a miss costs them, if the foe is worth 1.

    Whoever `presses` takes no stance that the foe could wait out for ever.
    """

    price: float = 1
    miss: float = 0
    presses: bool = False
    is_duel: bool = False


EVEN = Stakes()
# How much the foe's best guess counts, beside the stances that they are likely to take.
_CAUTION = 0.15
# A mix must do better than a plain stance by this much.
_PLAIN = 0.002
_STANCES = len(Stance)


@lru_cache(maxsize=_KEPT)
def _mixes(
    guard: Guard, first: int, other: Guard, second: int, standoff: bool
) -> list[list[float]]:
    """The table's mix of stances for each side, from these places among their efforts."""
    dealt, taken = _clashes(guard, other, standoff), _clashes(other, guard, standoff)
    gains = [
        [
            Fraction(round(10_000 * (mean(dealt[one][two]) - mean(taken[two][one]))))
            for two in range(second, second + _STANCES)
        ]
        for one in range(first, first + _STANCES)
    ]
    return [list(map(float, mix)) for mix in solve(gains)[:2]]


def _proportion(won: float, lost: float) -> float:
    """In a duel, a sequence with no blow costs nothing, so only the proportion counts."""
    return won / (won + lost) if won or lost else 0.5


def _weighed(values: Sequence[float], mix: Sequence[float]) -> float:
    return values[0] * mix[0] + values[1] * mix[1] + values[2] * mix[2]


class Way(NamedTuple):
    """A number of dice, as the place of its `first` effort, with a stance or a `drawn` one.

    `likely` is the foe's mix of stances against it, for each number of dice that they may throw.
    """

    first: int
    stance: int
    drawn: list[list[float]] | None
    likely: dict[int, list[float]]
    misses: float

    def among(self, rows: Sequence[Sequence[float]]) -> Sequence[float]:
        """Its worth against each of the foe's efforts, from a row for each of our own."""
        if not self.drawn:
            return rows[self.first + self.stance]
        columns = zip(*rows[self.first : self.first + _STANCES], strict=True)
        return list(map(_weighed, columns, self.drawn))


@lru_cache(maxsize=_KEPT)
def _ways(guard: Guard, other: Guard) -> list[Way]:
    """Each stance with each number of dice, and then the table's mix with as many."""
    ways = []
    for first in guard.places.values():
        mixes = {n: _mixes(guard, first, other, n, STANDOFF.value) for n in other.places.values()}
        likely = {second: mix[1] for second, mix in mixes.items()}
        misses = guard.misses[first : first + _STANCES]
        ways += [Way(first, stance, None, likely, misses[stance]) for stance in range(_STANCES)]
        # The table draws a stance by the dice that both have named.
        drawn = [mix[0] for mix in mixes.values() for _ in Stance]
        ways.append(Way(first, 0, drawn, likely, _weighed(misses, drawn[other.usual])))
    return ways


@lru_cache(maxsize=2 * _KEPT)
def _gains(guard: Guard, other: Guard, foe: Body) -> list[Sequence[float]]:
    rows = _blows(guard, other, foe)
    return [way.among(rows) for way in _ways(guard, other)]


@lru_cache(maxsize=2 * _KEPT)
def _losses(guard: Guard, other: Guard, body: Body) -> list[Sequence[float]]:
    rows = list(zip(*_blows(other, guard, body), strict=True))
    return [way.among(rows) for way in _ways(guard, other)]


@lru_cache(maxsize=8 * _KEPT)
def best_exchange(
    guard: Guard, body: Body, other: Guard, foe: Body, stakes: Stakes = EVEN, their_dice: int = 0
) -> Plan:
    """The best stance and aim, against the foe's usual dice unless `their_dice` are known."""
    price, miss, presses, is_duel = stakes
    if is_duel:
        price = _duel_odds(guard, body, other, foe)
        body, foe = _at_odds(body, price), _at_odds(foe, 1 / price)
    second = other.places.get(their_dice, other.usual)
    likely = slice(second, second + _STANCES)
    possible = likely if their_dice in other.places else slice(None)
    gains, losses, judged = _gains(guard, other, foe), _losses(guard, other, body), []
    for place, way in enumerate(_ways(guard, other)):
        gain, loss, theirs = gains[place], losses[place], way.likely[second]
        if is_duel:
            gain = _if_we_stand(way, gains, losses, place)
        won, lost = _weighed(gain[likely], theirs), price * _weighed(loss[likely], theirs)
        pairs = zip(gain[possible], loss[possible], strict=True)
        if is_duel:
            usual, worst = (
                _proportion(won, lost),
                min([_proportion(g, price * n) for g, n in pairs]),
            )
        else:
            usual, worst = won - lost, min([g - price * n for g, n in pairs])
        exposed = miss * way.misses
        merit = usual + _CAUTION * (worst - usual) - exposed - _PLAIN * bool(way.drawn)
        could_stall = presses and not all(map(add, gain, loss))
        judged.append((not could_stall, merit, won - lost - exposed, -place))
    _, _, worth, place = max(judged)
    way = _ways(guard, other)[-place]
    effort = guard.efforts[way.first + way.stance]
    return Plan(worth, _best_aim(guard, effort.dice, foe)[1], effort.stance, bool(way.drawn))


def _if_we_stand(
    way: Way,
    gains: Sequence[Sequence[float]],
    losses: Sequence[Sequence[float]],
    place: int,
) -> list[float]:
    """When two attacks land, ours counts only if we are still there."""
    attack, kept = place - place % (_STANCES + 1), list(gains[place])
    for n in range(0, len(kept), _STANCES):
        share = way.drawn[n][0] if way.drawn else not way.stance
        kept[n] -= share * gains[attack][n] * losses[attack][n]
    return kept


@lru_cache(maxsize=2 * _KEPT)
def _duel_odds(guard: Guard, body: Body, other: Guard, foe: Body) -> float:
    """The odds on us in a duel, roughly: the price at which an exchange gains nothing."""
    ours, theirs = guard.usual, other.usual
    mine, mix = _mixes(guard, ours, other, theirs, STANDOFF.value)

    def rate(rows: list[list[float]], first: int, second: int, *mixes: list[float]) -> float:
        each = [_weighed(row[second:], mixes[1]) for row in rows[first : first + _STANCES]]
        return _weighed(each, mixes[0]) + 1e-6

    dealt = rate(_blows(guard, other, foe), ours, theirs, mine, mix)
    taken = rate(_blows(other, guard, body), theirs, ours, mix, mine)
    return float(2 ** max(min(round(_STEEPNESS * log2(dealt / taken) * 2) / 2, 4), -4))
