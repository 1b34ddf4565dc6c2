"""The workloads through rpgkit's public API. Each gives every probability."""

import ast
import json
from functools import partial, reduce
from operator import or_
from pathlib import Path

import rpgkit.chance.results.rationals  # noqa: F401  (sympy is imported before the clock starts)
from rpgkit import best_play, deck, dice, die, pool, repeat, sure, together, walk
from tests.benchmarks import workloads as w


def total(count, sides):
    return dict(dice(f"{count}d{sides}").odds())


def highest(count, sides, kept):
    return dict(dice(f"{count}d{sides}kh{kept}").odds())


def largest_set(count, sides):
    return dict(pool(count, sides).largest_set().odds())


def longest_run(count, sides):
    return dict(pool(count, sides).longest_run().odds())


def middle(count, sides):
    return dict(dice(f"{count}d{sides}dh1dl1").odds())


def hand(count):
    return dict(deck(w.CARDS).deal(count).sum().odds())


def mixed(count, kept):
    pools = [pool(count, sides) for sides in w.MIXED_SIDES]
    return dict(reduce(or_, pools).highest(kept).sum().odds())


def paired(count):
    return dict(pool(count, 6).versus(pool(count, 6)).odds("wins"))


def highest_left(count):
    return dict(pool(count, 6).without(pool(count, 6)).highest().sum().odds())


def how_many_left():
    side = reduce(or_, [pool(1, sides) for sides in w.MIXED_SIDES])
    return dict(side.without(side).map(len).odds())


def none_lower():
    scores = pool(6, dice("4d6kh3"))
    return dict(scores.versus(scores).map(lambda pairs: not pairs.losses).odds())


def higher_hand():
    hands = deck(w.CARDS).deal(5, 5)
    lead = walk(hands, start=0, step=lambda lead, card, ours, theirs: lead + card * (ours - theirs))
    return dict((lead > 0).odds())


def flush_or_three():
    hand = deck(range(1, 14), suits="SHDC").deal(5)
    return dict(
        walk(hand, start=(None, 0, 0), step=w.flush_or_three).map(w.is_flush_or_three).odds()
    )


def rerolled():
    return dict(pool(10, 10).reroll({1, 2, 3, 4}, most=3).sum().odds())


def set_or_straight():
    best = walk(pool(12, 10), start=(0, 0), step=w.best_of_set_or_straight)
    return dict(best.map(lambda state: state[0]).odds())


def span():
    scores = pool(6, dice("4d6kh3"))
    return dict(walk(scores, start=(0, 0), step=w.span_of).map(lambda state: state[1]).odds())


def _chapter():
    """What the book's recipes define. A cell's last line only displays, and is left out."""
    page = json.loads((Path(__file__).parents[2] / "book/recipes.ipynb").read_text("utf-8"))
    names = {}
    for cell in page["cells"]:
        if cell["cell_type"] == "code":
            code = ast.parse("".join(cell["source"]))
            code.body = [line for line in code.body if not isinstance(line, ast.Expr)]
            exec(compile(code, "recipes", "exec"), names)
    return names


CHAPTER = _chapter()


def recipe(name, arguments=None):
    odds = CHAPTER[name](*arguments or w.RECIPES[name][1]).odds()
    return {tuple(o) if isinstance(o, tuple) else o: share for o, share in odds.items()}


def _blow(skill):
    return dice("3d6").then(lambda roll: die(6) if roll <= skill else sure(0))


def _odds(start, step, until=w.is_over):
    return dict(repeat(start, step, until).odds())


def duel(points):
    blows = together(_blow(11), _blow(10))
    return _odds((points, points), lambda now: blows.map(lambda both: w.wounded(now, *both)))


def duel_with_then(points):
    first, second = _blow(11), _blow(10)

    def exchange(now):
        return first.then(lambda a: second.map(lambda b: w.wounded(now, a, b)))

    return _odds((points, points), exchange)


def duel_built_each_round(points):
    def exchange(now):
        return together(_blow(11), _blow(10)).map(lambda both: w.wounded(now, *both))

    return _odds((points, points), exchange)


def duel_in_notation(points):
    def exchange(now):
        first, second = dice("(3d6 <= 11) * 1d6"), dice("(3d6 <= 10) * 1d6")
        return first.then(lambda a: second.then(lambda b: sure(w.wounded(now, a, b))))

    return _odds((points, points), exchange)


def wild_duel_solved(points):
    """The first fighter may strike wildly: on 3d6 ≤ 8, for 2d6."""
    wild = dice("3d6").then(lambda total: dice("2d6") if total <= 8 else sure(0))
    blows = {"careful": together(_blow(11), _blow(10)), "wild": together(wild, _blow(10))}

    def options(now):
        return {name: both.map(lambda b: w.wounded(now, *b)) for name, both in blows.items()}

    return best_play((points, points), options, w.is_over, lambda end: end[0] > 0)


def wild_duel(points):
    return {True: wild_duel_solved(points).value}


def rally(most):
    blows = together(_blow(11), _blow(10))
    return _odds((most, most + 1), lambda now: blows.map(lambda b: w.rallied(now, *b, most)))


def illness(health):
    return _odds((1, health), lambda case: die(20).map(partial(w.sickened, case)), w.is_settled)


def tug(length):
    def pull(mark):
        return dice("2d6 - 7").map(lambda gain: min(max(mark + gain, 0), length))

    return _odds(length // 3, pull, lambda mark: mark in (0, length))


def dune_tests():
    found = {}
    for test in w.DUNE_TESTS:
        count, target, critical = test
        one = die(20).bands((critical, (2, 0)), (target, (1, 0)), (19, (0, 0)), otherwise=(0, 1))
        for score, share in pool(count, one).sum().odds().items():
            found[test, score] = share
    return found


def rolls(times):
    for _ in range(times):
        roll = dice("4d6kh3+2").roll()
        assert 5 <= roll.outcome <= 20 and len(roll.dice) == 4
    return "rolled"
