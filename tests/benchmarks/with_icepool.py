"""The workloads in icepool. Where it has two ways, each `name_variant` is tried as well."""

import sys
from functools import partial

import icepool
from icepool import Deck, Die, Pool, Reroll, Vector, d

from tests.benchmarks import workloads as w
from tests.chance import icepool_recipes

# icepool recurses once for each die of a sum.
sys.setrecursionlimit(10_000)


def _read(die):
    return dict(zip(die.outcomes(), die.probabilities(), strict=True))


def total(count, sides):
    return _read(count @ d(sides))


def highest(count, sides, kept):
    return _read(d(sides).highest(count, kept))


def largest_set(count, sides):
    return _read(d(sides).pool(count).largest_count())


def longest_run(count, sides):
    return _read(d(sides).pool(count).largest_straight())


def middle(count, sides):
    return _read(d(sides).pool(count)[1:-1].sum())


def hand(count):
    return _read(Deck(w.CARDS).deal(count).sum())


def mixed(count, kept):
    return _read(Pool({d(sides): count for sides in w.MIXED_SIDES}).highest(kept).sum())


def recipe(name, arguments=None):
    return _read(getattr(icepool_recipes, name)(*arguments or w.RECIPES[name][1]))


def _blows():
    return [(3 @ d(6) <= skill).if_else(d(6), 0).simplify() for skill in (11, 10)]


def _absorbed(start, step, *dice, until=w.is_over, repeat="inf"):
    def advance(state, *faces):
        return state if until(state) else step(state, *faces)

    return _read(Die([start]).map(advance, *dice, star=False, repeat=repeat))


def duel(points):
    """Rerolling the rounds in which both miss bounds the fight, which is far quicker."""
    blows = icepool.map(lambda *both: both if any(both) else Reroll, *_blows()).simplify()
    start = points, points
    return _absorbed(start, lambda now, both: w.wounded(now, *both), blows, repeat=2 * points)


def rally(most):
    return _absorbed((most, most + 1), partial(w.rallied, most=most), *_blows())


def illness(health):
    return _absorbed((1, health), w.sickened, d(20), until=w.is_settled)


def tug(length):
    def pull(mark, gain):
        return min(max(mark + gain, 0), length)

    return _absorbed(length // 3, pull, 2 @ d(6) - 7, until=lambda mark: mark in (0, length))


def dune_tests():
    found = {}
    for test in w.DUNE_TESTS:
        one = Die([Vector(w.dune_score(face, *test[1:])) for face in range(1, 21)])
        found |= {(test, tuple(score)): share for score, share in _read(test[0] @ one).items()}
    return found


def dune_tests_variant():
    """Both counts packed into one number."""
    found = {}
    for test in w.DUNE_TESTS:
        count, target, critical = test
        one = Die({16: critical, 8: target - critical, 0: 19 - target, 1: 1})
        found |= {(test, divmod(score, 8)): share for score, share in _read(count @ one).items()}
    return found
