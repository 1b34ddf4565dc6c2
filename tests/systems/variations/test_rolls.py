"""Odds against icepool and the rulebook's tables."""

from fractions import Fraction

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st
from icepool import d

from rpgkit import RpgkitError
from rpgkit.systems import variations as v

# The table of damage levels, as printed.
PRINTED = [icepool.Die([1]), d(2), d(3), d(3) + 1]
PRINTED += [n @ d(6) + extra for n in (1, 2, 3) for extra in (0, 1, d(3), d(3) + 1)] + [4 @ d(6)]


def exact(odds):
    return {outcome: Fraction(int(p.p), int(p.q)) for outcome, p in odds.items()}


def oracle(die):
    return {o: Fraction(n, die.denominator()) for o, n in die.items() if n}


def to_odd(top, bottom):
    candidates = range(top // bottom - 1, top // bottom + 2)
    return min(candidates, key=lambda n: (abs(n * bottom - top), n % 2 == 0))


def margin(target):
    naturals = {2: max(target - 2, 0), 12: min(target - 12, -1)}
    return (2 @ d(6)).map(lambda total: naturals.get(total, target - total))


def test_halves_go_to_the_odd_number():
    assert [v.rounded(n) for n in (-3, -1, 1, 3, 5, 7, 9)] == [-1, -1, 1, 1, 3, 3, 5]


@given(st.integers(-500, 500), st.integers(1, 12))
def test_rounding(top, bottom):
    assert v.rounded(top, bottom) == to_odd(top, bottom)


@pytest.mark.parametrize("target", range(-2, 16))
def test_a_standard_roll(target):
    assert exact(v.check(target).odds("margin")) == oracle(margin(target))
    assert exact(v.check(target).odds("success")) == oracle(margin(target) >= 0)


def test_six_on_two_dice_is_not_half():
    assert v.check(6).odds("success")[True] * 12 == 5
    assert "about 50 %" in v.SYSTEM.errata().column("Printed")


@given(st.integers(0, 14), st.integers(0, 14))
def test_a_tie_goes_to_the_defender(first, second):
    assert exact(v.opposed(first, second).odds("won")) == oracle(margin(first) > margin(second))


@pytest.mark.parametrize("level", range(1, 18))
def test_the_damage_table(level):
    assert exact(v.damage(level).odds()) == oracle(PRINTED[level - 1])


def test_damage_has_no_ceiling():
    assert exact(v.damage(120).odds()) == oracle(29 @ d(6) + d(3) + 1)
    assert v.damage_table(9).column("Dice") == [
        "1",
        "1D2",
        "½D",
        "½D+1",
        "1D",
        "1D+1",
        "1D½",
        "1D½+1",
        "2D",
    ]


@given(
    st.integers(2, 12),
    st.integers(1, 17),
    st.integers(1, 6),
    st.integers(0, 5),
    st.booleans(),
    st.sampled_from([0, 0, 3, 7]),
    st.booleans(),
)
def test_an_attack(to_hit, level, vitality, defence, aggravated, barrier, piercing):
    def harm(lands, rolled):
        protection = defence + barrier + (0 if aggravated else to_odd(vitality, 3))
        lost = max(rolled - (to_odd(protection, 2) if piercing else protection), 0)
        lost *= lands and rolled > barrier
        return lost, lost if aggravated else to_odd(lost, vitality)

    wanted = icepool.map(harm, margin(to_hit) >= 0, PRINTED[level - 1])
    blow = v.attack(to_hit + 2, 2, level, vitality, defence, aggravated, barrier, piercing)
    assert exact(blow.map(lambda a: (a.consciousness_lost, a.boxes)).odds()) == oracle(wanted)


def test_autofire_lands_a_shot_for_each_point_of_margin():
    shot = (d(6) - 1).clip(0, None)
    wanted = margin(8).map(lambda m: min(m + 1, 5) @ shot if m >= 0 else 0)
    assert exact(v.attack(10, 2, 5, 2, shots=5).odds("consciousness_lost")) == oracle(wanted)


def test_a_barrier_broken_by_one_shot_does_not_stop_the_next():
    blow = v.attack(10, 2, 5, 1, barrier=3, shots=5).roll(faces=[3, 3, 3, 4, 2]).outcome
    assert (blow.consciousness_lost, blow.barrier_broken) == (0 + 1 + 2, True)


def test_relentless_attacks_always_do_something():
    normal = v.attack(9, 2, 9, 2, defence=20, relentless=True).roll(faces=[1, 2, 6, 6]).outcome
    sharp = v.attack(9, 2, 9, 2, 20, True, relentless=True).roll(faces=[1, 2, 6, 6]).outcome
    assert (normal[1:3], sharp[1:3]) == ((3, 0), (0, 3))


def test_an_unreliable_power_multiplies_the_odds():
    assert exact(v.attack(9, 2, 5, 2, works_on=8).odds("hit"))[True] == Fraction(21 * 26, 36 * 36)
    assert v.blindness(9, 2, 5, works_on=3).roll(faces=[2, 2]).outcome.misfired


def landing(effect):
    return (margin(7) >= 0).if_else(effect, 0)


def test_the_powers_that_leave_an_amount():
    assert exact(v.blindness(9, 2, 9, 4).odds("amount")) == oracle(landing((2 @ d(6) - 4).clip(0)))
    assert exact(v.paralysis(9, 2, 5).odds("amount")) == oracle(landing(d(6)))
    assert set(v.paralysis(9, 2, 9, brittle=True).odds("amount")) == {0, 1}
    # Adjustment 5 never moves more than 6 points in all.
    again = v.adjustment(9, 2, 5, so_far=4, willing=True)
    assert exact(again.odds("amount")) == oracle(d(6).clip(None, 2))
    assert max(v.adjustment(9, 2, 5, so_far=4, raised=5).odds("amount")) == 6


@pytest.mark.parametrize(("depth", "needed"), [("surface", 3), ("deep", 5), ("subconscious", 9)])
def test_psychic_thresholds(depth, needed):
    wanted = oracle(landing(2 @ d(6) - 1 >= needed + 2) == 1)
    assert exact(v.psychic_force(9, 2, 9, 3, depth, 2, defence=1).odds("success")) == wanted


def test_a_psychic_hold_weakens_unless_it_is_maintained():
    fading, kept = (exact(v.psychic_hold(2, 1, held).odds("after")) for held in (False, True))
    assert fading["second"] == kept["second"] == Fraction(10, 36)
    assert fading["action"] == Fraction(26 * 15, 36**2)
    assert kept["action"] == Fraction(26 * 10, 36**2)
    assert kept[None] == Fraction(26, 36) ** 12


@pytest.mark.parametrize(("change", "needed"), [("cosmetic", 4), ("minor", 6), ("major", 12)])
def test_transformation_thresholds(change, needed):
    wanted = oracle(landing(3 @ d(6) >= needed) == 1)
    assert exact(v.transformation(9, 2, 13, 2, change).odds("success")) == wanted


def test_breaking_bonds():
    # A d6 against a defence of 4 and one box: a 5 fills it, and a 6 fills it twice.
    struggle = v.escape(5, 1, 4)
    assert struggle.mean_steps() == 3
    assert exact(struggle.odds("effort")) == dict.fromkeys(["half_action", "no_time"], 0.5)
    with pytest.raises(RpgkitError, match="never gets past"):
        v.escape(5, 1, 6)


def test_other_rolls():
    assert exact(v.mirage(6, "interacting", 2).odds("margin")) == oracle(margin(7))
    assert exact(v.strength_contest(6, 4).odds("won")) == oracle(d(6) + 1 > d(3) + 1)
    assert exact(v.knockback(12, 4, 2, 1).odds()) == oracle((9 - d(6)).clip(0, 8))
    assert exact(v.control_roll(10, 7).odds("margin")) == oracle(margin(8))
    assert exact(v.control_roll(10, 7, reshaping=True).odds("margin")) == oracle(margin(7))


def test_a_leap_lands_a_metre_off_for_each_point_of_failure():
    assert exact(v.leap_error(9).odds()) == {
        n: Fraction(w, 36) for n, w in enumerate((30, 3, 2, 1))
    }


@pytest.mark.parametrize(("trained", "ways"), [(False, 10), (True, 21)])
def test_the_teleporting_skill_spares_the_penalty_of_two(trained, ways):
    assert exact(v.blind_teleport(8, 1, trained).odds("success"))[True] == Fraction(ways, 36)
