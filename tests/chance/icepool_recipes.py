"""The book's recipes, written apart in icepool."""

import icepool
from icepool import Deck, Die, Pool, Vector, d, d6, d10


def cortex(*sizes):
    return Pool([d(sides).map({1: 0}) for sides in sizes]).highest(2).sum()


def one_roll(count):
    return d10.pool(count).largest_count()


def savage(trait):
    return icepool.highest(d(trait).explode(depth=9), d6.explode(depth=9))


def blades(count):
    def read(second, best):
        if best == 6:
            return "critical" if second == 6 else "success"
        return "partial" if best >= 4 else "failure"

    if count < 2:
        return (d6 if count else d6.lowest(2)).map(lambda best: read(0, best))
    return d6.pool(count).highest(2).expand().map(read, star=True)


def year_zero(base, skill, gear):
    def pushed(stands, worth):
        return d6.reroll(lambda face: face not in stands, depth=1).map(worth)

    return (
        base @ pushed((1, 6), lambda face: Vector((int(face == 6), int(face == 1), 0)))
        + skill @ pushed((6,), lambda face: Vector((int(face == 6), 0, 0)))
        + gear @ pushed((1, 6), lambda face: Vector((int(face == 6), 0, int(face == 1))))
    ).map(tuple, star=False)


def roll_and_keep(rolled, kept):
    return d10.explode(depth=9).highest(rolled, kept)


def symbols(good, bad):
    def faces(text, plus, minus):
        sign = 1 if plus == "S" else -1
        return Die([Vector((f.count(plus), f.count(minus))) * sign for f in text.split()])

    ability, difficulty = (
        faces("- S S SS A A SA AA", "S", "A"),
        faces("- F FF T T T TT FT", "F", "T"),
    )
    return (good @ ability + bad @ difficulty).map(tuple, star=False)


def ironsworn(bonus):
    def read(action, first, second):
        score = min(action + bonus, 10)
        return ("miss", "weak hit", "strong hit")[(score > first) + (score > second)]

    return icepool.map(read, d6, d10, d10)


def of_a_kind(count):
    return Deck(range(2, 15), times=4).deal(count).largest_count()


def poker():
    names = {
        (4, 1): "four of a kind",
        (3, 2): "full house",
        (3, 1, 1): "three of a kind",
        (2, 2, 1): "two pairs",
        (2, 1, 1, 1): "a pair",
        (1, 1, 1, 1, 1): "no pair",
    }
    return Deck(range(2, 15), times=4).deal(5).all_counts().map(names.__getitem__, star=False)
