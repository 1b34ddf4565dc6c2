"""Questions about several pools, against icepool, plain Python and every possible roll."""

from collections import Counter
from enum import Enum
from fractions import Fraction
from functools import reduce
from itertools import permutations, product
from math import prod
from operator import or_

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import RpgkitError, deck, die, limits, pool, repeat, rule, together, walk
from tests.benchmarks import with_icepool, with_rpgkit
from tests.chance.twins import every_roll, fraction, fractions, from_icepool, loaded, quick, tally

faces = st.lists(st.integers(-1, 4), min_size=1, max_size=3)
few_dice = st.lists(faces, max_size=3)
cuts = st.lists(st.tuples(st.booleans(), st.integers(0, 3)), max_size=2)


def pool_of(all_faces):
    return reduce(or_, (pool(1, loaded(each)) for each in all_faces), pool(0, loaded([0])))


def cut(dice, cuts):
    return reduce(lambda d, c: d.highest(c[1]) if c[0] else d.lowest(c[1]), cuts, dice)


def kept(throw, cuts=()):
    hand = sorted(throw, reverse=True)
    for high, count in cuts:
        hand = hand[:count] if high else hand[max(len(hand) - count, 0) :]
    return tuple(hand)


def is_right(chance, expected):
    """Its odds, all its rolls, and a roll that is played again from its faces."""
    assert fractions(chance.odds()) == expected == every_roll(chance)
    roll = chance.roll(seed=1)
    assert chance.roll(faces=roll.faces) == roll
    return True


def reads_right(dice, hands):
    def odds_of(read):
        shares = Counter()
        for hand, share in hands.items():
            shares[read(hand)] += share
        return dict(shares)

    assert is_right(dice, hands)
    assert fractions(dice.sum().odds()) == odds_of(sum)
    assert fractions(dice.map(len).odds()) == odds_of(len)
    assert fractions(dice.nth(2).odds()) == odds_of(lambda h: h[1] if h[1:] else None)
    assert fractions(dice.nth(-1).odds()) == odds_of(lambda h: h[-1] if h else None)
    assert fractions(dice.each(abs).odds()) == odds_of(lambda h: kept(map(abs, h)))
    listing = walk(dice, start=(), step=lambda hand, face, count: hand + (face,) * count)
    return is_right(listing, hands)


@quick
@given(few_dice, cuts, few_dice, cuts)
def test_versus_pairs_the_kept_dice_from_the_highest(ours, our_cuts, theirs, their_cuts):
    def paired(a, b):
        pairs = list(zip(kept(a, our_cuts), kept(b, their_cuts), strict=False))
        return tuple(sum((x > y) - (x < y) == sign for x, y in pairs) for sign in (1, 0, -1))

    expected = tally(paired(a, b) for a in product(*ours) for b in product(*theirs))
    assert is_right(cut(pool_of(ours), our_cuts).versus(cut(pool_of(theirs), their_cuts)), expected)


@quick
@given(few_dice, few_dice, cuts, faces)
def test_without_leaves_a_pool_like_any_other(ours, theirs, cuts, more):
    def left(a, b):
        return kept((Counter(a) - Counter(b)).elements(), cuts)

    throws = list(product(product(*ours), product(*theirs)))
    remaining = cut(pool_of(ours).without(pool_of(theirs)), cuts)
    assert reads_right(remaining, tally(left(*throw) for throw in throws))
    joined = tally(kept((*left(*throw), face))[:2] for throw in throws for face in more)
    assert is_right((remaining | loaded(more)).highest(2), joined)
    duel = remaining.versus(loaded(more))
    assert fractions(duel.odds()) == every_roll(duel)


@quick
@given(
    st.lists(st.tuples(st.integers(0, 2), faces), min_size=1, max_size=2),
    st.sets(st.integers(-1, 4)),
    st.integers(0, 3),
    cuts,
)
def test_at_most_so_many_are_thrown_again_the_lowest_first(kinds, which, most, cuts):
    all_faces = [each for count, each in kinds for _ in range(count)]
    expected = Counter()
    for throw in (throws := list(product(*all_faces))):
        low = sorted((face, at) for at, face in enumerate(throw) if face in which)[:most]
        again = [all_faces[at] if (f, at) in low else [f] for at, f in enumerate(throw)]
        for hand, share in tally(kept(new, cuts) for new in product(*again)).items():
            expected[hand] += share / len(throws)
    dice = reduce(or_, (pool(count, loaded(each)) for count, each in kinds))
    assert reads_right(cut(dice.reroll(which, most=most), cuts), dict(expected))


@quick
@given(st.lists(st.integers(1, 4), min_size=5, max_size=5), st.integers(0, 2), st.integers(0, 3))
def test_hands_from_one_deck_share_its_cards(cards, first, second):
    deals = list(permutations(cards, first + second))
    hands = deck(cards).deal(first, second)
    dealt = [(kept(deal[:first]), kept(deal[first:])) for deal in deals]
    assert [hands.roll(faces=deal).outcome for deal in deals] == dealt
    assert fractions(hands.odds()) == tally(dealt)
    lead = walk(hands, die(2), start=0, step=lambda n, face, a, b, c: n + face * (a - b + 10 * c))
    leads = [sum(a) - sum(b) + 10 * face for a, b in dealt for face in (1, 2)]
    assert [lead.roll(faces=[*deal, face]).outcome for deal in deals for face in (1, 2)] == leads
    assert fractions(lead.odds()) == tally(leads)


@quick
@given(st.integers(1, 6), st.integers(1, 6), st.integers(2, 6), st.integers(0, 4))
def test_larger_pools_agree_with_icepool(count, others, sides, most):
    ours, theirs = pool(count, sides), pool(others, 4)
    peer, rival = icepool.d(sides).pool(count), icepool.d4.pool(others)
    for field, sign in ("wins", ">"), ("ties", "=="), ("losses", "<"):
        pairs = min(count, others)  # icepool 2.1 pairs pools of unlike sizes from the wrong end.
        right = from_icepool(peer.highest(pairs).sort_pair(sign, rival.highest(pairs)).size())
        assert fractions(ours.versus(theirs).odds(field)) == right
    assert fractions(ours.without(theirs).sum().odds()) == from_icepool((peer - rival).sum())
    again = icepool.d(sides).reroll_to_pool(count, [1, 2], max_rerolls=most, mode="low")
    assert fractions(ours.reroll({1, 2}, most=most).sum().odds()) == from_icepool(again.sum())


@pytest.mark.parametrize(
    ("name", "arguments", "outcome", "right"),
    [
        ("paired", [10], 1, "43849659745505/304679870005248"),
        ("highest_left", [11], 1, "2522395308976020/131621703842267136"),
        ("how_many_left", [], 1, "60163/1843200"),
        ("higher_hand", [], True, "1639627631/3390005190"),
        ("flush_or_three", [], True, "59/2380"),
    ],
)
def test_known_values(name, arguments, outcome, right):
    assert fraction(getattr(with_rpgkit, name)(*arguments)[outcome]) == Fraction(right)


@pytest.mark.parametrize("name", ["none_lower", "rerolled", "set_or_straight", "span"])
def test_the_benchmarks_answers_are_icepools(name):
    right = {outcome: share for outcome, share in getattr(with_icepool, name)().items() if share}
    assert fractions(getattr(with_rpgkit, name)()) == right


def test_a_roll_meets_every_face_and_shows_what_cancelled_or_was_thrown_again():
    seen = walk(pool(2, 4).highest(), start=(), step=lambda s, face, n: (*s, (face, n)))
    assert seen.roll(faces=[3, 2]).outcome == ((4, 0), (3, 1), (2, 0), (1, 0))
    assert set(map(len, seen.odds())) == {4}
    assert pool(3, 6).without(pool(2, 6)).roll(faces=[5, 5, 2, 5, 1]).kept == (5, 2, 1)
    assert pool(3, 6).reroll({1, 2}, most=1).roll(faces=[2, 1, 5, 6]).kept == (2, 5, 6)


@quick
@given(few_dice, cuts)
def test_a_pool_that_is_someones_is_still_a_pool(all_faces, cuts):
    theirs = cut(pool_of(all_faces), cuts).thrown_by("Foe")
    assert reads_right(theirs, tally(kept(throw, cuts) for throw in product(*all_faces)))


def test_each_side_of_a_pairing_may_be_thrown_by_someone():
    battle = pool(3, 6).thrown_by("Red").versus(pool(2, 6).thrown_by("Blue"))
    assert fraction(battle.odds("wins")[2]) == Fraction(2890, 7776)
    roll = battle.roll(faces=[2, 6, 3, 5, 3])
    assert roll.outcome == (1, 1, 0)
    assert list(roll.roles) == ["Red"] * 3 + ["Blue"] * 2


def test_the_middle_die_of_a_large_pool_is_within_the_limits():
    # It is 50 or less just as often as it is 51 or more.
    assert fraction(pool(101, 100).nth(51).odds().at_most(50)) == Fraction(1, 2)
    assert pool(101, 100).highest(51).lowest().sum().odds().mean() * 2 == 101


def test_many_unlike_dice_are_within_the_limits():
    sizes = 4, 6, 8, 10, 12
    lowest = reduce(or_, (pool(5, sides) for sides in sizes)).lowest(10).sum()
    # At best, five d4 show 4 and the twenty others 6 or more.
    best = Fraction(1, 4) ** 5 * prod(Fraction(sides - 5, sides) ** 5 for sides in sizes[1:])
    assert fraction(lowest.odds()[50]) == best


def test_cards_of_any_suits_are_told_apart():
    assert list(map(repr, deck([1, 11], suits=[1]).faces)) == ["1-1", "11-1"]
    assert repr(deck([7], suits=Enum("Suit", "cups")).faces[0]) == "7-cups"


def test_real_cards_are_typed_as_they_are_shown():
    hand = deck(range(1, 14), suits=["spades", "♥"]).deal(3)
    roll = hand.each("rank").longest_run().roll(faces="12-spades 11♥ 10♥")
    assert (roll.outcome, repr(roll.faces)) == (3, "(12-spades, 11♥, 10♥)")
    with pytest.raises(RpgkitError, match="not '11♥'"):
        hand.roll(faces="11♥ 11♥ 10♥")


def test_they_work_in_a_rule_and_in_a_process():
    @rule
    def assault(attackers: int = 3, defenders: int = 2):
        """One throw of a war game."""
        return pool(attackers, 6).versus(pool(defenders, 6))

    assert fraction(assault().odds("wins")[2]) == Fraction(2890, 7776)
    assert "wins" in assault()._repr_mimebundle_()["text/plain"].lower()
    siege = repeat(2, lambda n: assault(1, 1).map(lambda p: n - p.wins), until=lambda n: not n)
    assert fraction(siege.mean_steps()) == 2 * Fraction(36, 15)


@pytest.mark.parametrize(
    ("start", "step"),
    [
        ((), lambda state, face, count: (*state, count)),
        ((), lambda state, face, count: (state, state, count)),
        (2, lambda state, face, count: state * state + count),
        ("x", lambda state, face, count: state * 2 + str(count)),
    ],
)
def test_a_state_that_never_stops_growing_is_refused(start, step):
    with limits(work=1_000_000), pytest.raises(RpgkitError, match="too large"):
        walk(pool(40, 100), start=start, step=step).odds()


def test_too_many_pools_at_once_are_refused_before_they_fill_the_memory():
    with pytest.raises(RpgkitError, match="megabytes"):
        walk(*[pool(6, 6)] * 8, start=0, step=lambda n, face, *counts: n + max(counts)).odds()


def test_a_roll_whose_state_doubles_is_refused():
    with pytest.raises(RpgkitError, match="too large"):
        walk(pool(2, 100), start=2, step=lambda state, face, count: state * state).roll()


@pytest.mark.parametrize(
    "too_large",
    [
        lambda: pool(30, 20).map(max),
        lambda: pool(30, 20).then(lambda hand: die(6)),
        lambda: together(pool(11, 6), pool(11, 6)).map(max),
        lambda: deck(range(52)).deal(5, 5).map(max),
    ],
)
def test_listing_too_many_hands_points_to_walk(too_large):
    with limits(work=200_000), pytest.raises(RpgkitError, match=r"too large.*walk") as refusal:
        too_large().odds()
    assert str(refusal.value).count("walk") == 1


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: walk(start=0, step=max), "needs a pool"),
        (lambda: walk(6, start=0, step=max), "not 6"),
        (lambda: walk(pool(2, 6), die(6), start=0, step=lambda s, face, n: s), "of 4 values"),
        (lambda: walk(pool(2, 6), start=[], step=lambda s, face, n: s).odds(), "can change"),
        (lambda: walk(pool(2, 6), start=0, step=lambda s, face, n: [n]).odds(), "can change"),
        (lambda: pool(2, 6).versus(die(2).then(lambda n: pool(n, 6))).odds(), "not a pool"),
        (lambda: pool(2, 6).without(pool(2, 6).given(lambda h: h[0] > 1)).roll(), "not a pool"),
        (lambda: (pool(2, 6) | die(2).then(lambda n: pool(n, 6))).roll(), "not a pool"),
        (lambda: pool(2, 6).each("suit").odds(), "has no field 'suit'"),
        (lambda: pool(2, 6).nth(0), "1 for the highest"),
        (lambda: pool(2, 6).reroll({1}, times=2, most=1), "once"),
        (lambda: deck([1, 2, 3]).deal(2, 2), "cannot deal 4"),
        (lambda: deck([1, 2], suits="ab").deal(2).each("colour").odds(), "colour"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    with pytest.raises(RpgkitError, match=words):
        mistake()
