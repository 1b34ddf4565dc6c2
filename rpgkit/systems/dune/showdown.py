"""One against one, when any hit is a defeat. No rule of thumb is good enough for that.

A die that is bought now is a die that the other side can buy next, so each looks some turns ahead.
It is a rough picture: every hit brings its usual Momentum, and no Determination is left later.
"""

from functools import cache
from typing import NamedTuple

from rpgkit.systems.dune.aftermath import SURVIVAL_PRICE
from rpgkit.systems.dune.character import Camp
from rpgkit.systems.dune.prospects import Fighter, Purchase, Purses, kept, margins_of, prices
from rpgkit.systems.dune.settings import KEEP_PRICE, MOST_MOMENTUM

_TURNS_AHEAD = 8
# A hit is taken for a defeat if it lacks this many points at most, since it can be pressed.
_PRESSED = 2
# The chance to win that a point of Determination is worth keeping for.
_DETERMINATION = 0.06
# More Threat than this is taken to make no difference.
_ENOUGH_THREAT = 18
# After those turns, a defeat to spare is taken to add this much to one's chance.
_A_SPARE = 0.2

# Whether the attacker has a defeat to spare, and whether the target has.
Spares = tuple[bool, bool]
# Momentum and Threat.
Pools = tuple[int, int]
# By the dice that the target buys, then the attacker: the chance to hit, and a hit's Momentum.
Table = list[list[tuple[float, int]]]


class Exchange(NamedTuple):
    """The attacker's chance to win the fight, their `reach` or chance to hit if they bought every
    die, and what each does best to buy."""

    wins: float
    reach: float
    attack: Purchase
    defence: Purchase


def is_showdown(who: Fighter, other: Fighter) -> bool:
    return max(who.left - other.points, other.left - who.points) <= _PRESSED


@kept
def _hits(who: Fighter, target: Fighter, harder: int, determined: tuple[bool, bool]) -> Table:
    def hit(ours: int, theirs: int) -> tuple[float, int]:
        bought, answer = map(Purchase, (ours, theirs), determined)
        chances, momentum = margins_of(who, bought, target, answer, harder)
        return chances[0], round(momentum / chances[0]) if chances[0] else 0

    counts = range(len(prices()))
    return [[hit(ours, theirs) for ours in counts] for theirs in counts]


class Lookahead:
    """Each chance is that of whoever attacks: the `hero`, or else the foe."""

    def __init__(self, hero: Fighter, foe: Fighter) -> None:
        self._hits = {
            (is_hero, again): _hits(*(hero, foe) if is_hero else (foe, hero), again, (False, False))
            for is_hero in (True, False)
            for again in (True, False)
        }
        self._prices, self._keep, self._most = prices(), KEEP_PRICE.value, MOST_MOMENTUM.value
        self._wins, self._after_hit = cache(self._turn), cache(self._hit)
        self._choices = cache(self._affordable)

    def _paying(self, hero: bool, price: int, pools: Pools) -> Pools:
        """A price below 0 is a gain."""
        momentum, threat = pools
        if not hero:
            return momentum, min(threat - price, _ENOUGH_THREAT)
        if price <= momentum:
            return min(momentum - price, self._most), threat
        return 0, min(threat + price - momentum, _ENOUGH_THREAT)

    def _affordable(self, hero: bool, pools: Pools) -> list[list[Pools]]:
        """What is left after each purchase of the target's, and then of the attacker's."""

        def after(is_hero: bool, left: Pools) -> list[Pools]:
            within_means = (price for price in self._prices if is_hero or price <= pools[1])
            return [self._paying(is_hero, price, left) for price in within_means]

        return [after(hero, left) for left in after(not hero, pools)]

    def _turn(self, hero: bool, again: bool, spares: Spares, pools: Pools, turns: int) -> float:
        if not turns:
            return 0.5 + _A_SPARE * (spares[0] - spares[1])
        return self.best(hero, again, spares, pools, turns, self._hits[hero, again])[0]

    def _hit(
        self, hero: bool, again: bool, spare: bool, pools: Pools, fresh: int, turns: int
    ) -> float:
        """The target survives if they can pay, and then the attacker may keep the initiative."""
        if hero and pools[1] < SURVIVAL_PRICE:
            return 1.0
        pools = self._paying(not hero, SURVIVAL_PRICE, self._paying(hero, -fresh, pools))
        wins = 1 - self._wins(not hero, False, (False, spare), pools, turns - 1)
        if again or not (hero or pools[1] >= self._keep):
            return wins
        paid = self._paying(hero, self._keep, pools)
        return max(wins, self._wins(hero, True, (spare, False), paid, turns))

    def best(
        self, hero: bool, again: bool, spares: Spares, pools: Pools, turns: int, hits: Table
    ) -> tuple[float, int, int]:
        """The chance, the target's dice and the attacker's. The target buys first."""
        best, (ours, theirs) = (2.0, 0, 0), spares
        for answer, (row, lefts) in enumerate(zip(hits, self._choices(hero, pools), strict=False)):
            most, dice = -1.0, 0
            for count, ((hit, fresh), left) in enumerate(zip(row, lefts, strict=False)):
                lost = self._wins(not hero, False, (theirs, ours), left, turns - 1)
                won = self._after_hit(hero, again, ours, left, fresh, turns) if theirs else 1
                if (wins := hit * won + (1 - hit) * (1 - lost)) > most:
                    most, dice = wins, count
                    if most >= best[0]:  # The target has a better answer already.
                        break
            else:
                best = most, answer, dice
        return best


@kept
def _lookahead(hero: Fighter, foe: Fighter) -> Lookahead:
    return Lookahead(hero, foe)


@kept
def exchange(who: Fighter, target: Fighter, harder: int, purses: Purses) -> Exchange:
    """An attack by the side of these purses."""
    hero, pools = purses.side is Camp.PLAYERS, (purses.momentum, purses.threat)
    later = [one._replace(left=1, spare=False, determined=False) for one in (who, target)]
    ahead, spares = _lookahead(*later if hero else later[::-1]), (who.spare, target.spare)
    resists = target.determined and not target.spare

    def buying(determined: bool) -> Exchange:
        table = _hits(who, target, harder, (determined, resists))
        hits = [row[: purses.most_dice + 1] for row in table]
        wins, theirs, ours = ahead.best(hero, harder > 0, spares, pools, _TURNS_AHEAD, hits)
        reach = hits[theirs][-1][0]
        return Exchange(wins, reach, Purchase(ours, determined), Purchase(theirs, resists))

    plain = buying(False)
    if who.determined and (dug := buying(True)).wins > plain.wins + _DETERMINATION:
        return dug._replace(wins=dug.wins - _DETERMINATION)
    return plain
