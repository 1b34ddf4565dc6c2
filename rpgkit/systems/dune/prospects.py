"""What a blow, a die or a shield is roughly worth, so that a tactic can weigh one against another.

Worth is counted in points of harm, since a point of Momentum or Threat can buy one. The chances
come from the rules. The weights below are rules of thumb, which the audit puts to the test.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from itertools import accumulate
from math import log2, sqrt
from typing import Any, NamedTuple, TypeVar, cast

from rpgkit.rules import edition_key, quietly
from rpgkit.systems.dune.character import Camp, Character, Skill, Stature
from rpgkit.systems.dune.conflict import ASSET_DIFFICULTY, best_weapon
from rpgkit.systems.dune.defeat import harm_limit
from rpgkit.systems.dune.defences import blades
from rpgkit.systems.dune.resolution import (
    MOST_BOUGHT_DICE,
    Tally,
    d20,
    dice_price,
    difficulty_set_by,
    helped,
    judge,
    points_for,
    throw,
)
from rpgkit.systems.dune.settings import TIES_WIN

F = TypeVar("F", bound=Callable[..., Any])

# A blow that defeats someone is worth this much more than its points. It is worth more in a duel,
# and most if it ends the fight.
_A_DEFEAT, _A_DEFEAT_IN_A_DUEL, _THE_LAST_DEFEAT = 6, 10, 16
_DETERMINATION = 2
# The game master's first Threat costs the players this much more, if it lets a foe survive.
_FIRST_THREAT = 4
# A step of difficulty, on each defeat that someone has left in them.
_A_DEFENCE = 2
# A point is worth half as much once the game master holds this much Threat.
_PLENTY = 12
# More Threat than this changes no choice.
MOST_COUNTED = 24
_LONGEST_MARGIN, _SHEETS_KEPT = 32, 256


def kept(function: F) -> F:
    """A large cache, for each set of house rules."""

    @lru_cache(maxsize=32_768)
    def cached(edition: object, *values: Any) -> Any:
        with quietly():
            return function(*values)

    return cast(F, wraps(function)(lambda *values: cached(edition_key(), *values)))


class Dice(NamedTuple):
    skill: int
    drive: int
    focus: bool


class Fighter(NamedTuple):
    """What counts of a sheet. Their blow scores `points`, and `guard` makes them harder to hit.
    It takes `left` points to defeat them, and they may have a defeat to `spare`."""

    dice: Dice
    points: int
    guard: int
    hindrance: int
    left: int
    spare: bool
    determined: bool


class Purchase(NamedTuple):
    extra_dice: int = 0
    determination: bool = False


class Purses(NamedTuple):
    """The two pools, as `side` sees them. The opposition holds some Threat in `reserve`, to survive
    a defeat. In a `duel`, one fighter is left on each side."""

    side: Camp
    momentum: int
    threat: int
    reserve: int
    most_dice: int = MOST_BOUGHT_DICE
    duel: bool = False

    @property
    def held(self) -> int:
        return self.momentum if self.side is Camp.PLAYERS else max(self.threat - self.reserve, 0)

    @property
    def point(self) -> float:
        """What a point of either is worth. Momentum spares the players as much Threat."""
        return _PLENTY / (_PLENTY + self.threat)

    @property
    def theirs(self) -> "Purses":
        return self._replace(side=self.side.other, most_dice=MOST_BOUGHT_DICE)

    def denies_survival(self, price: int) -> bool:
        """Whether the players can pay this, and leave no Threat with which to survive a defeat."""
        return self.side is Camp.PLAYERS and price <= self.momentum and self.threat < self.reserve

    def cost(self, price: int) -> float:
        """What is lost by paying a price."""
        first_threat = self.denies_survival(0) and not self.denies_survival(price)
        return price * self.point + first_threat * _FIRST_THREAT

    def after(self, price: int) -> "Purses":
        """About what is left once a price is paid."""
        if self.side is Camp.OPPOSITION:
            return self._replace(threat=self.threat - price)
        threat = min(self.threat + max(price - self.momentum, 0), MOST_COUNTED)
        return self._replace(momentum=max(self.momentum - price, 0), threat=threat)

    def affords(self, price: int) -> bool:
        """The players can always add Threat."""
        return self.side is Camp.PLAYERS or price <= self.held


class Mark(NamedTuple):
    """A target, with the `weight` of a point against them, and whether they stand `alone`."""

    fighter: Fighter
    weight: float
    alone: bool


class Plan(NamedTuple):
    worth: float
    purchase: Purchase


Helpers = tuple[Dice, ...]
Chances = tuple[tuple[int, float], ...]


def can_survive(who: Character) -> bool:
    return who.stature is not Stature.MINOR and not who.survived


def points_left(who: Character) -> int:
    """How many more points of Battle defeat someone."""
    skill = who.resisting_with(Skill.BATTLE)
    limit = harm_limit(who if skill is who.defends_with else who.changed(defends_with=skill))
    return max(limit - who.harm, 1)


def _read(who: Character) -> Fighter:
    skill, weapon = Skill.BATTLE, best_weapon(who, Skill.BATTLE)
    return Fighter(
        Dice(who.rating(skill), who.rating(who.best_drive), who.has_focus_in(skill)),
        points_for(weapon.quality if weapon else 0),
        sum(asset.defensive for asset in who.usable_assets) + bool(blades(who)),
        len(who.complications),
        points_left(who),
        can_survive(who),
        who.determination > 0,
    )


@kept
def _sheets_read() -> dict[int, tuple[Character, Fighter]]:
    return {}


def fighters(side: Sequence[Character]) -> tuple[Fighter, ...]:
    """Most sheets outlast many moves, and comparing two takes longer than reading one."""
    read = _sheets_read()
    if len(read) > _SHEETS_KEPT:
        read.clear()
    return tuple(
        (read.get(id(who)) or read.setdefault(id(who), (who, _read(who))))[1] for who in side
    )


@kept
def _successes(dice: Dice, purchase: Purchase, helpers: Helpers) -> Chances:
    if not helpers:
        counts, total = throw(*dice, *purchase, ()).odds().weights
        tallies = [(tally, count / total) for tally, count in counts.items()]
    else:
        counts, total = d20(helpers[-1].skill + helpers[-1].drive, 1).odds().weights
        tallies = [
            (helped(Tally(own, 0), more), share * count / total)
            for own, share in _successes(dice, purchase, helpers[:-1])
            for more, count in counts.items()
        ]
    shares: dict[int, float] = {}
    for tally, share in tallies:
        shares[tally.successes] = shares.get(tally.successes, 0) + share
    return tuple(shares.items())


class Margins(NamedTuple):
    """The chance to pass with `at_least` each amount of Momentum, and the `momentum` on average."""

    at_least: tuple[float, ...]
    momentum: float


@kept
def _passes(successes: Chances, difficulty: int) -> Chances:
    tests = ((judge(Tally(count, 0), difficulty), share) for count, share in successes)
    return tuple((test.momentum, share) for test, share in tests if test.success)


@kept
def _difficulties(opposing: Chances, guard: int, harder: int) -> Chances:
    return tuple(
        (difficulty_set_by(Tally(count, 0), guard, harder, TIES_WIN.value), share)
        for count, share in opposing
    )


@kept
def _margins(dice: Dice, purchase: Purchase, helpers: Helpers, difficulties: Chances) -> Margins:
    shares, successes = [0.0] * (_LONGEST_MARGIN + 1), _successes(dice, purchase, helpers)
    for difficulty, chance in difficulties:
        for momentum, share in _passes(successes, difficulty):
            shares[min(momentum, _LONGEST_MARGIN)] += chance * share
    at_least = tuple(accumulate(shares[::-1]))[::-1]
    return Margins(at_least, sum(at_least[1:]))


@kept
def prices() -> list[int]:
    return [dice_price(count) for count in range(MOST_BOUGHT_DICE + 1)]


@kept
def _purchases(determined: bool, purses: Purses) -> list[tuple[Purchase, int, float]]:
    """What someone can buy, with its price and its cost."""
    purchases = []
    for count, price in enumerate(prices()[: purses.most_dice + 1]):
        if purses.affords(price):
            cost = purses.cost(price)
            purchases.append((Purchase(count), price, cost))
            if determined:
                purchases.append((Purchase(count, True), price, cost + _DETERMINATION))
    return purchases


def _toll(who: Fighter) -> float:
    """What it takes to put someone out for good."""
    return who.left + _A_DEFEAT * (1 + who.spare)


@kept
def strength(who: Fighter) -> float:
    """How dangerous someone is: their successes on average, and a little for their weapon."""
    mean = sum(count * share for count, share in _successes(who.dice, Purchase(), ()))
    return mean / (1 + who.hindrance) * sqrt(who.points + _A_DEFEAT)


@kept
def marks(side: tuple[Fighter, ...]) -> tuple[Mark, ...]:
    """A point counts for more against someone who is dangerous, and soon defeated."""
    mights = [strength(who) for who in side]
    usual = sum(mights) / sum(map(_toll, side))
    # Rounding lets many scenes share one plan.
    steps = (round(3 * log2(m / _toll(who) / usual)) for who, m in zip(side, mights, strict=True))
    return tuple(
        Mark(who, 2 ** (step / 3), not side[1:]) for who, step in zip(side, steps, strict=True)
    )


def worth_pressing(mark: Mark, points: int, purses: Purses) -> float:
    """What is gained by paying the points that a target still lacks to be defeated."""
    defeat = _A_DEFEAT_IN_A_DUEL if purses.duel else _A_DEFEAT
    if mark.alone and not mark.fighter.spare:
        defeat = _THE_LAST_DEFEAT
    return mark.weight * (points + defeat) - points * purses.point


def _blow(
    who: Fighter, mark: Mark, margins: Margins, purses: Purses, price: int, cost: float
) -> float:
    """What an attack is worth, less a `cost`. Nothing that is spent is missed once it is won."""
    foe, chances = mark.fighter, margins.at_least
    lacking = max(foe.left - who.points, 0)
    falls = chances[min(max(lacking - max(purses.held - price, 0), 0), _LONGEST_MARGIN)]
    if foe.spare and purses.denies_survival(price):
        foe = foe._replace(spare=False)
        defeat = worth_pressing(mark._replace(fighter=foe), lacking, purses) + _A_DEFEAT
    else:
        defeat = max(worth_pressing(mark, lacking, purses), 0)
    worth = chances[0] * mark.weight * min(who.points, foe.left) + falls * defeat
    if mark.alone and not foe.spare:
        return worth - cost * (1 - falls)
    return worth + margins.momentum * purses.point - cost


def margins_of(
    who: Fighter, bought: Purchase, target: Fighter, answer: Purchase, harder: int
) -> Margins:
    resisting = _successes(target.dice, answer, ())
    against = _difficulties(resisting, target.guard, who.hindrance + harder)
    return _margins(who.dice, bought, (), against)


@kept
def attacking(who: Fighter) -> Fighter:
    """Only what counts of someone who attacks, so that a plan outlasts their wounds."""
    return who._replace(guard=0, left=1, spare=False)


def _answered(
    who: Fighter,
    helpers: Helpers,
    harder: int,
    mark: Mark,
    aides: Helpers,
    purses: Purses,
    answer: Purchase,
    drawn: float,
) -> Plan:
    """What to buy against an answer. What that answer has `drawn` from its side is a gain too."""
    resisting = _successes(mark.fighter.dice, answer, aides)
    against = _difficulties(resisting, mark.fighter.guard, who.hindrance + harder)
    # The Threat that a player adds to defend is not counted on.
    if answer.extra_dice and purses.side is Camp.PLAYERS:
        purses = purses._replace(threat=purses.threat - prices()[answer.extra_dice])
    plans = []
    for bought, price, cost in _purchases(who.determined, purses):
        margins = _margins(who.dice, bought, helpers, against)
        plans.append((_blow(who, mark, margins, purses, price, cost - drawn), bought))
    return Plan(*max(plans))


@kept
def best_defence(
    who: Fighter, helpers: Helpers, harder: int, mark: Mark, aides: Helpers, purses: Purses
) -> Plan:
    """The target rolls first, so their answer is the one that leaves the best attack least."""
    theirs = purses.theirs
    if who.determined and not purses.duel:  # It seldom changes the answer.
        return best_defence(who._replace(determined=False), helpers, harder, mark, aides, purses)
    return max(
        Plan(-_answered(who, helpers, harder, mark, aides, theirs, answer, cost).worth, answer)
        for answer, _, cost in _purchases(mark.fighter.determined, purses)
    )


@kept
def best_attack(who: Fighter, helpers: Helpers, harder: int, mark: Mark, purses: Purses) -> Plan:
    """What to buy against a target who defends well."""
    answer = best_defence(who, helpers, harder, mark, (), purses.theirs).purchase
    drawn = purses.theirs.cost(prices()[answer.extra_dice]) + answer.determination * _DETERMINATION
    return _answered(who, helpers, harder, mark, (), purses, answer, drawn)


def worth_of_an_asset(mark: Mark, quality: int = 0) -> float:
    """What an asset is worth to its owner, for the rest of the fight."""
    blows = _toll(mark.fighter) / _A_DEFEAT
    return blows * (mark.weight * _A_DEFENCE + quality)


@kept
def best_strip(who: Fighter, harder: int, prize: float, purses: Purses) -> Plan:
    """What to buy for a test against an asset that nobody wields."""
    against, plans = ((ASSET_DIFFICULTY + who.hindrance + harder, 1.0),), []
    for purchase, _, cost in _purchases(who.determined, purses):
        margins = _margins(who.dice, purchase, (), against)
        worth = margins.at_least[0] * prize + margins.momentum * purses.point - cost
        plans.append(Plan(worth, purchase))
    return max(plans)
