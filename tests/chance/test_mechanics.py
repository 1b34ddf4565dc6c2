"""Faces, rerolls, explosions, mixed pools and cards, beside icepool and a listing of all throws."""

import operator
from collections import Counter
from enum import StrEnum
from fractions import Fraction
from itertools import combinations, product

import icepool
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rpgkit import Chance, RpgkitError, deck, dice, die, pool, rule, together
from rpgkit.testing.dice import enumerated
from tests.chance.twins import fractions, from_icepool, tally

FACES = st.lists(st.integers(-2, 5), min_size=1, max_size=4)
CHOSEN = st.sets(st.integers(-2, 5), max_size=4)
CUTS = st.lists(st.tuples(st.booleans(), st.integers(0, 4)), max_size=2)
TESTS = st.sampled_from([operator.lt, operator.le, operator.gt, operator.ge])


def longest_run(hand):
    runs = (range(low, low + size) for low in hand for size in range(1, len(hand) + 1))
    return max((len(run) for run in runs if set(run) <= set(hand)), default=0)


READINGS = [
    (lambda p: p, tuple),
    (lambda p: p.sum(), sum),
    (lambda p: p.count(lambda face: face > 1), lambda hand: sum(face > 1 for face in hand)),
    (lambda p: p.sets(), lambda hand: tuple(sorted(Counter(hand).values(), reverse=True))),
    (lambda p: p.largest_set(), lambda hand: max(Counter(hand).values(), default=0)),
    (lambda p: p.longest_run(), longest_run),
]


def agrees(chance, right):
    """Its odds, every sequence of its faces, and a roll typed in again."""
    assert fractions(chance.odds()) == right
    assert enumerated(chance) == right
    replays(chance, right)


def replays(chance, right):
    for seed in range(3):
        roll = chance.roll(seed=seed)
        assert roll.outcome in right
        assert chance.roll(faces=roll.faces) == roll
        assert chance.roll(faces=" ".join(map(str, roll.faces))) == roll


def cut(hands, chance, cuts):
    hands = [sorted(hand, reverse=True) for hand in hands]
    for high, kept in cuts:
        chance = chance.highest(kept) if high else chance.lowest(kept)
        hands = [hand[:kept] if high else hand[::-1][:kept][::-1] for hand in hands]
    return hands, chance


def reads_as(hands, chance):
    for ask, twin in READINGS:
        assert fractions(ask(chance).odds()) == tally(map(twin, hands))
    assert enumerated(chance) == tally(map(tuple, hands))
    roll = chance.roll(seed=1)
    assert sorted(die.face for die in roll.dice if not die.dropped) == sorted(roll.outcome)
    for ask, twin in READINGS:
        assert ask(chance).roll(faces=roll.faces).outcome == twin(roll.outcome)


@given(FACES)
def test_a_die_has_any_faces(faces):
    agrees(die(faces), tally(faces))
    agrees(die(Counter(faces)), from_icepool(icepool.Die(faces)))


@given(FACES, CHOSEN, st.integers(0, 3))
def test_rerolls(faces, again, times):
    throws = product(faces, repeat=times + 1)
    right = tally(next((face for face in each if face not in again), each[-1]) for each in throws)
    if set(faces) - again:  # icepool fails when every face is thrown again.
        assert right == from_icepool(icepool.Die(faces).reroll(again, depth=times))
    agrees(die(faces).reroll(again, times), right)
    agrees(die(faces).reroll(again.__contains__, times), right)


@given(FACES, CHOSEN)
def test_rerolling_without_end_is_conditioning(faces, again):
    stands = [face for face in faces if face not in again]
    for chance in die(faces).reroll(again, None), die(faces).given(lambda face: face in stands):
        if not stands:
            for ask in chance.odds, chance.roll:
                with pytest.raises(RpgkitError, match="never end"):
                    ask()
            continue
        peer = icepool.Die(faces).reroll(again, depth="inf")
        assert fractions(chance.odds()) == tally(stands) == from_icepool(peer)
        replays(chance, stands)
        *lost, last = chance.roll(seed=2).dice
        assert all(die.dropped and die.face in again for die in lost) and not last.dropped


@given(FACES, st.none() | CHOSEN, st.integers(0, 3))
def test_explosions(faces, which, depth):
    again = {max(faces)} if which is None else which

    def total(first, *rest):
        return first + total(*rest) if rest and first in again else first

    right = tally(total(*each) for each in product(faces, repeat=depth + 1))
    if set(faces) - again:
        assert right == from_icepool(icepool.Die(faces).explode(again, depth=depth))
    agrees(die(faces).explode(which, depth), right)


@given(FACES, FACES, TESTS, st.integers(-3, 3), st.fractions(-3, 6, max_denominator=2))
def test_comparisons_and_division(left, right, test, bonus, number):
    pairs = list(product(left, right))
    agrees(test(die(left), die(right)), tally(test(a, b) for a, b in pairs))
    agrees(test(die(left) + bonus, number), tally(test(a + bonus, number) for a in left))
    agrees(test(2, bonus - die(left)), tally(test(2, bonus - a) for a in left))
    agrees(test(die(left) - bonus + 1, 2), from_icepool(test(icepool.Die(left) - bonus + 1, 2)))
    if 0 not in right:
        agrees(die(left) // die(right), tally(a // b for a, b in pairs))


@given(st.lists(st.tuples(st.integers(0, 2), FACES), min_size=2, max_size=3), CUTS)
def test_pools_of_unlike_dice(groups, cuts):
    each = [faces for count, faces in groups for _ in range(count)]
    assume(len(each) <= 4)
    mixed = pool(0, 6)
    for count, faces in groups:
        mixed |= pool(count, die(faces))
    reads_as(*cut(product(*each), mixed, cuts))


@given(st.lists(st.integers(0, 4), min_size=1, max_size=6), st.integers(0, 3), CUTS)
def test_hands_of_cards(cards, count, cuts):
    count = min(count, len(cards))
    reads_as(*cut(combinations(cards, count), deck(cards).deal(count), cuts))


@given(FACES, CUTS, CUTS)
def test_a_pool_joins_what_another_has_kept_and_cards(faces, first, second):
    hands, kept = cut(product(faces, repeat=2), pool(2, die(faces)), first)
    hands = [(*hand, *cards) for hand in hands for cards in combinations([1, 2, 2], 2)]
    reads_as(*cut(hands, kept | deck([1, 2, 2]).deal(2), second))


@given(st.integers(1, 9), st.integers(1, 8))
def test_sets_runs_and_middles_of_fair_dice_match_icepool(count, sides):
    ours, theirs = pool(count, sides), icepool.d(sides).pool(count)
    assert fractions(ours.largest_set().odds()) == from_icepool(theirs.largest_count())
    assert fractions(ours.longest_run().odds()) == from_icepool(theirs.largest_straight())
    if count > 2:
        assert fractions(dice(f"{count}d{sides}dh1dl1").odds()) == from_icepool(theirs[1:-1].sum())
        middle = icepool.Die([-1, 0, 1]).pool(count)[1:-1].sum()
        assert fractions(dice(f"{count}dFdl1dh1").odds()) == from_icepool(middle)


@given(st.lists(st.integers(2, 10), min_size=2, max_size=6), st.integers(1, 3))
def test_larger_pools_and_hands_match_icepool(numbers, kept):
    mixed = pool(0, 6)
    for sides in numbers:
        mixed |= die(sides)
    cards = dict(enumerate(numbers))
    for ours, theirs in (
        (mixed, icepool.Pool([icepool.d(sides) for sides in numbers])),
        (deck(cards).deal(4), icepool.Deck(cards).deal(4)),
    ):
        assert fractions(ours.highest(kept).sum().odds()) == from_icepool(
            theirs.highest(kept).sum()
        )
        assert fractions(ours.largest_set().odds()) == from_icepool(theirs.largest_count())
        assert fractions(ours.longest_run().odds()) == from_icepool(theirs.largest_straight())


def test_named_faces_are_typed_in_as_players_write_them():
    chance = pool(2, die({"hit": 2, "échec": 4})).count(lambda face: face == "hit")
    assert chance.roll(faces="HIT, echec").outcome == 1
    with pytest.raises(RpgkitError, match="one of 'hit', 'échec'"):
        chance.roll(faces="hit crit")


def test_a_card_cannot_be_drawn_twice():
    with pytest.raises(RpgkitError, match="Die 2 shows one of 'king'"):
        deck(["ace", "king"]).deal(2).roll(faces="ace ace")


def test_named_outcomes_compare_by_their_place():
    Wound = StrEnum("Wound", "scratch grave fatal")
    assert (die(list(Wound)) >= Wound.grave).odds()[True] == Fraction(2, 3)
    assert (die(list(Wound)) > "scratch").roll(faces=["fatal"]).outcome is True


@pytest.mark.parametrize(
    ("build", "peer"),
    [
        (lambda: die([1, 1, 2, 3]), icepool.Die([1, 1, 2, 3])),
        (lambda: die(6).reroll({1, 2}), icepool.d6.reroll({1, 2}, depth=1)),
        (lambda: die(4).explode({3, 4}, depth=2), icepool.d4.explode({3, 4}, depth=2)),
        (lambda: die(6).given(lambda face: face > 2), icepool.Die([3, 4, 5, 6])),
        (lambda: die(12) // 2 + 1, icepool.d12 // 2 + 1),
        (
            lambda: (pool(1, 4) | pool(2, 3)).highest(2).sum(),
            icepool.Pool([icepool.d4, icepool.d3, icepool.d3]).highest(2).sum(),
        ),
        (lambda: pool(4, 3).largest_set(), icepool.d3.pool(4).largest_count()),
        (lambda: pool(4, 4).longest_run(), icepool.d4.pool(4).largest_straight()),
        (
            lambda: deck({1: 2, 2: 2, 3: 1}).deal(2).sum(),
            icepool.Deck([1, 1, 2, 2, 3]).deal(2).sum(),
        ),
        (
            lambda: dice("{d4ro1, d3}kh1"),
            icepool.highest(icepool.d4.reroll([1], depth=1), icepool.d3),
        ),
    ],
)
def test_each_mechanic_works_in_a_rule(build, peer):
    @rule
    def attempt(target: int) -> Chance[bool]:
        return build() >= target

    for target in range(1, 6):
        right = from_icepool(peer >= target)
        assert fractions(attempt(target).odds()) == right
        assert attempt.formula(target=target).expr == right.get(True, 0)
        replays(attempt(target), right)
    assert "Formula" in attempt(3)._repr_mimebundle_()["text/html"]


@pytest.mark.parametrize(
    ("slip", "fix"),
    [
        (lambda: (pool(2, 6) + 1).odds(), r"\.sum\(\)"),
        (lambda: (pool(2, 6) + 1).roll(), r"\.sum\(\)"),
        (lambda: (pool(2, 6) + die(6)).odds(), r"\.sum\(\)"),
        (lambda: (pool(2, 6) >= 7).odds(), r"\.sum\(\)"),
        (lambda: (pool(2, 6) // 2).odds(), r"\.sum\(\)"),
        (lambda: pool(2, 6) * 2, r"\.sum\(\)"),
        (lambda: die(2).map(lambda _: die(6)).odds(), r"\.then\(\)"),
        (lambda: die(2).map(lambda _: die(6)).roll(), r"\.then\(\)"),
        (lambda: die(2).then(lambda face: face).odds(), r"sure\(\)"),
        (lambda: (die(["hit", "miss"]) + 1).odds(), r"\.map\(\)"),
        (lambda: (die(["hit", "miss"]) >= 1).odds(), r"\.map\(\)"),
        (lambda: die(["hit", "miss"]).explode({"hit"}).odds(), r"\.map\(\)"),
        (lambda: die(["hit", "miss"]).explode({"hit"}).roll(faces="hit miss"), r"\.map\(\)"),
        (lambda: pool(2, die(["hit", "miss"])).sum().odds(), r"\.map\(\)"),
        (lambda: deck(["ace", "king"]).deal(2).sum().odds(), r"\.map\(\)"),
        (lambda: pool(2, die(["hit", "miss"])).longest_run().odds(), "whole numbers"),
        (lambda: 1 < die(6) < 5, r"\.odds\(\)"),
        (lambda: die(6).reroll(None), "a set such as"),
        (lambda: die(6).reroll(die(6) < 3), "a set such as"),
        (lambda: die(6).given(die(6) > 3), "a set such as"),
        (lambda: die(6).reroll(range(1, 7), None), "never end"),
        (lambda: die(6) / 2, "//"),
        (lambda: die(6) | die(8), r"pool\("),
        (lambda: pool(2, 6) | 3, "another pool or a die"),
        (lambda: die([]), "from 1 to"),
        (lambda: die({"hit": 0.5}), "whole number"),
        (lambda: die([[1], [2]]), "tuple"),
        (lambda: deck(52), "list of cards"),
        (lambda: deck([1, 2]).deal(3), "has 2 cards"),
    ],
)
def test_a_slip_gets_an_error_that_names_the_fix(slip, fix):
    with pytest.raises(RpgkitError, match=fix):
        slip()


def test_a_die_joins_a_pool_on_either_side():
    assert (die(8) | pool(1, 6)).roll(faces=[8, 3]).outcome == (8, 3)
    assert (pool(1, 6) | die(8)).roll(faces=[3, 8]).outcome == (8, 3)


@given(st.lists(st.integers(0, 3), min_size=8, max_size=14), st.integers(1, 3), st.integers(1, 3))
def test_the_few_highest_of_uneven_dice_match_icepool(weights, kept, dropped):
    faces = {face: weight for face, weight in enumerate([1, *weights, 2]) if weight}
    ours = pool(kept + dropped, die(faces)).highest(kept).sum()
    assert fractions(ours.odds()) == from_icepool(icepool.Die(faces).highest(kept + dropped, kept))


def test_a_pool_counts_a_face_or_a_set_of_faces():
    assert pool(3, 6).count(6).odds()[3] == Fraction(1, 216)
    assert pool(3, 6).count({5, 6}).odds()[0] == Fraction(8, 27)


def test_the_size_of_a_difference():
    assert abs(die(6) - die(6)).odds()[1] == Fraction(10, 36)


@pytest.mark.parametrize("typed", ["big hit miss hit", "Big hit, miss, hit"])
def test_a_typed_face_may_be_several_words(typed):
    roll = together(*[die(["hit", "big hit", "miss"])] * 3).roll(faces=typed)
    assert roll.outcome == ("big hit", "miss", "hit")


def test_a_pool_rerolls_and_explodes_each_of_its_dice():
    mixed = pool(2, 4) | pool(1, 6)
    low = icepool.d4.reroll([1], depth=1), icepool.d6.reroll([1], depth=1)
    assert fractions(mixed.reroll({1}).sum().odds()) == from_icepool(2 @ low[0] + low[1])
    high = icepool.d4.explode(depth=2), icepool.d6.explode(depth=2)
    best = icepool.highest(high[0], high[0], high[1])
    assert fractions(mixed.explode(depth=2).highest().sum().odds()) == from_icepool(best)
    assert mixed.explode().roll(faces=[4, 1, 2, 3]).outcome == (5, 3, 2)
    for settled in mixed.highest(2), deck([1, 2, 3]).deal(2):
        with pytest.raises(RpgkitError, match="before you keep"):
            settled.reroll({1})
