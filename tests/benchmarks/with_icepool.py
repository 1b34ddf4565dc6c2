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


def paired(count):
    return _read(d(6).pool(count).sort_pair(">", d(6).pool(count)).size())


def highest_left(count):
    return _read((d(6).pool(count) - d(6).pool(count)).highest(1).sum())


def how_many_left():
    side = Pool([d(sides) for sides in w.MIXED_SIDES])
    return _read((side - side).size())


def none_lower():
    scores = d(6).highest(4, 3).pool(6)
    return _read(scores.sort_pair("<", scores).size() == 0)


class _Lead(icepool.MultisetEvaluator):
    def next_state(self, state, order, card, hands):
        return (state or 0) + card * (hands[0] - hands[1])


def higher_hand():
    return _read(_Lead().evaluate(Deck(w.CARDS).deal((5, 5))) > 0)


class _Walk(icepool.MultisetEvaluator):
    def __init__(self, start, step):
        self.start, self.step = start, step

    def initial_state(self, order, outcomes, *sizes):
        if order > 0:
            raise icepool.UnsupportedOrder
        return self.start

    def next_state(self, state, order, face, count):
        return self.step(state, face, count)


class _FlushOrThree(_Walk):
    def final_outcome(self, state, *_):
        return w.is_flush_or_three(state)


def flush_or_three():
    hand = Deck([(rank, suit) for rank in range(1, 14) for suit in "SHDC"]).deal(5)
    return _read(_FlushOrThree((None, 0, 0), w.flush_or_three).evaluate(hand))


def rerolled():
    return _read(d(10).reroll_to_pool(10, [1, 2, 3, 4], max_rerolls=3, mode="low").sum())


def set_or_straight():
    return _read(_Walk((0, 0), w.best_of_set_or_straight).evaluate(d(10).pool(12)).marginals[0])


def span():
    return _read(d(6).highest(4, 3).pool(6)[-1, ..., 1].sum())


def span_variant():
    return _read(_Walk((0, 0), w.span_of).evaluate(d(6).highest(4, 3).pool(6)).marginals[1])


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
