from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import RpgkitError, die, pool, sure, together
from tests.chance.twins import every_roll, fractions, from_icepool, loaded, quick, tally

close = st.lists(st.integers(-4, 8), min_size=1, max_size=5)
strided = close.map(lambda faces: [7 * face + 3 for face in faces])
scattered = st.lists(st.sampled_from([-(10**30), 0, 1, 5, 1000, 2**61]), min_size=1, max_size=4)
any_faces = close | strided | scattered
cuts = st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=3)


class Tally(NamedTuple):
    hits: int
    slips: int


@quick
@given(any_faces, st.integers(0, 4), cuts)
def test_hands_sums_and_counts_match_a_listing_of_all_throws(faces, count, cuts):
    hand = pool(count, loaded(faces))
    hands = [tuple(sorted(throw, reverse=True)) for throw in product(faces, repeat=count)]
    for high, kept in cuts:
        hand = hand.highest(kept) if high else hand.lowest(kept)
        hands = [h[:kept] if high else h[max(len(h) - kept, 0) :] for h in hands]
    assert fractions(hand.odds()) == every_roll(hand) == tally(hands)
    assert fractions(hand.sum().odds()) == tally(map(sum, hands))
    for test in (lambda face: face > 2), (lambda face: face < 2), (lambda face: face % 2):
        assert fractions(hand.count(test).odds()) == tally(sum(map(test, h)) for h in hands)


@quick
@given(st.integers(1, 14), st.integers(1, 12), st.integers(1, 14), st.booleans())
def test_fair_dice_kept_match_icepool(count, sides, kept, high):
    kept, side = min(kept, count), "highest" if high else "lowest"
    ours = getattr(pool(count, sides), side)(kept).sum()
    assert fractions(ours.odds()) == from_icepool(getattr(icepool.d(sides), side)(count, kept))


@quick
@given(close | strided, st.integers(1, 12), st.integers(1, 12))
def test_loaded_dice_kept_match_icepool(faces, count, kept):
    kept = min(kept, count)
    ours = pool(count, loaded(faces)).highest(kept).sum()
    assert fractions(ours.odds()) == from_icepool(icepool.Die(faces).highest(count, kept))


@pytest.mark.parametrize("faces", [[1, 2, 3], [1, 2, 3, 4, 5, 6], [0, 0, 1, 4], [-2, 2, 2, 8]])
@pytest.mark.parametrize("count", [2, 39, 90])
def test_long_sums_match_icepool(faces, count):
    ours = pool(count, loaded(faces)).sum()
    assert fractions(ours.odds()) == from_icepool(count @ icepool.Die(faces))


def test_keeping_over_a_hundred_dice_matches_icepool():
    ours = pool(110, 3).highest(105).sum()
    assert fractions(ours.odds()) == from_icepool(icepool.d(3).highest(110, 105))


@quick
@given(st.lists(st.builds(Tally, st.integers(-2, 3), st.integers(-1, 90)), min_size=1, max_size=4))
def test_tuples_add_field_by_field_and_keep_their_names(faces):
    odds = pool(3, loaded(faces)).sum().odds()
    throws = product(faces, repeat=3)
    assert fractions(odds) == tally(tuple(map(sum, zip(*t, strict=True))) for t in throws)
    assert {type(outcome) for outcome in odds} == {Tally}


def test_no_dice_and_pythons_sum_add_to_tuples():
    one = loaded([Tally(1, 0), Tally(0, 1)])
    nothing = pool(0, one).sum()
    assert (nothing + one).odds() == (one + nothing).odds() == sum([one]).odds() == one.odds()


@quick
@given(any_faces, any_faces, st.integers(1, 6), st.integers(1, 30))
def test_unlike_sums_match_a_plain_convolution(first, second, count, sides):
    parts = [first] * count + [second] * count + [range(1, sides + 1)]
    expected = Counter({0: Fraction(1)})
    for faces in parts:
        before, expected = expected, Counter()
        for (total, share), face in product(before.items(), faces):
            expected[total + face] += share / len(faces)
    ours = pool(count, loaded(first)).sum() + pool(count, loaded(second)).sum() + die(sides)
    assert fractions(ours.odds()) == expected


def test_a_sum_of_many_terms_is_not_too_deep():
    total = sum(die(2) for _ in range(1100))
    assert total.odds()[1100] == Fraction(1, 2**1100)
    assert total.roll(faces=[2] * 1100).outcome == 2200


def test_together_and_then_match_their_rolls():
    chance = together(die(3), sure("a"), die(4).then(lambda n: die(n) if n % 2 else sure(1)))
    assert fractions(chance.odds()) == every_roll(chance)


def test_numbered_enums_rank_by_value():
    Grade = IntEnum("Grade", {"GOOD": 9, "POOR": 1})
    best = pool(2, loaded(list(Grade))).highest()
    assert best.odds()[(Grade.GOOD,)] == best.sum().odds()[9] == Fraction(3, 4)


def test_outcomes_with_no_order_cannot_be_pooled():
    @dataclass(frozen=True)
    class Card:
        name: int

    hand = pool(2, die(2).map(Card))
    for ask in hand.odds, lambda: hand.roll(faces=[1, 2]):
        with pytest.raises(RpgkitError, match="cannot be compared"):
            ask()


@quick
@given(
    st.lists(st.tuples(st.integers(-2, 3), st.integers(0, 2)), min_size=1, max_size=9),
    st.integers(2, 24),
)
def test_sums_of_tuples_match_icepool_whatever_their_size(faces, count):
    count = count if len(set(faces)) < 4 else count // 4 + 1
    peer = (count @ icepool.Die([icepool.Vector(face) for face in faces])).map(tuple, star=False)
    assert list(fractions(pool(count, die(faces)).sum().odds()).items()) == list(
        from_icepool(peer).items()
    )


@quick
@given(st.lists(st.tuples(st.integers(-2, 9), st.integers(0, 2)), max_size=4), st.integers(1, 8))
def test_a_die_on_a_table_of_bands_takes_the_first_row_that_fits(rows, sides):
    right = tally(next((o for top, o in rows if face <= top), 1) for face in range(1, sides + 1))
    assert fractions(die(sides).bands(*rows, otherwise=1).odds()) == right
