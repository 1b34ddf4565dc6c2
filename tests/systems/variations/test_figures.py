"""The rulebook's tables and unpriced examples."""

from fractions import Fraction

import pytest

from rpgkit.systems import variations as v


def column(kind, field, levels):
    return [getattr(v.alteration(kind, level), field) for level in range(1, levels + 1)]


def test_power_levels():
    levels = ["incapable", "moyen", "capable", "héroïque", "superhéroïque", "stellaire"]
    assert [tuple(v.allowance(level)) for level in levels] == [
        (0, 10, 10),
        *((n, n, 2 * n) for n in (5, 10, 15, 30, 45)),
    ]


def test_lifting():
    light = [1.5, 3, 6, 12, 25, 50, 100, 200, 400, 800, 1600, 3200, 6400]
    tonnes = [12.5, 25, 50, 100, 200, 400, 800, 1600, 3200, 6400, 12_500, 25_000, 50_000]
    assert [v.lifting(n) for n in range(-4, 22)] == light + [1000 * t for t in tonnes]


def test_action_ranks():
    assert [v.action_ranks(n) for n in (0, 1, 2, 3, 7)] == [
        (),
        (6,),
        (5, 10),
        (4, 8, 10),
        (2, 3, 4, 6, 7, 8, 10),
    ]
    assert [len(v.action_ranks(n)) for n in range(1, 13)] == [*range(1, 11), 10, 10]


def test_vitality():
    assert [v.natural_resistance(n) for n in range(1, 9)] == [0, 1, 1, 1, 2, 2, 2, 3]
    assert v.full_consciousness(3) == 12
    penalties = [0, 0, 0, -1, -1, -1, -2, -2, -2, -3, -4, -4]
    assert [v.wound_state(n).penalty for n in range(12)] == penalties
    assert [v.wound_state(n, 3).state for n in (12, 13)] == ["critical", "dead"]


def test_recovery():
    paces = ["action", "turn", "turn", "minute", "minute", None]
    assert [v.recovery_pace(n) for n in (-3, -4, -6, -7, -8, -9)] == paces
    states = ["slight", "worrying", "serious", "very_serious", "critical"]
    assert [v.healing_pace(s) for s in states] == ["day", "week", "month", "month", None]
    assert [v.healing_pace(s, resting=False) for s in states] == ["week", "month", None, None, None]
    assert [v.healing_pace(s, cared_for=False) for s in states[2:4]] == ["quarter", None]


def test_regeneration():
    paces = [
        [v.healing_pace(state, False, False, level) for level in (1, 2, 3)]
        for state in ("slight", "very_serious")
    ]
    assert paces == [["hour", "minute", "turn"], ["week", "day", "hour"]]


def test_density():
    assert column("density", "mass", 8) == [4, 16, 64, 250, 1000, 4000, 16_000, 64_000]
    assert column("density", "strength", 8) == [1, 2, 3, 4, 5, 6, 7, 8]
    assert column("density", "fortified", 8) == [1, 1, 2, 2, 3, 3, 4, 4]
    assert column("density", "reinforced", 8) == [0, 1, 1, 2, 2, 3, 3, 4]
    assert column("density", "kinetic_defence", 8) == [1, 1, 1, 2, 3, 3, 3, 4]


def test_growth():
    masses = [3, 9, 27, 80, 240, 720, 2200, 6500, 20_000, 60_000, 180_000]
    assert column("growth", "mass", 11) == masses
    assert column("growth", "size", 11) == [1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48]
    assert column("growth", "kinetic_defence", 11) == [1, 1, 1, 2, 3, 3, 3, 4, 5, 5, 5]
    six = v.alteration("growth", 6)
    assert (six.strength, six.extra_conscience, six.extra_boxes, six.dodge) == (6, 12, 6, -6)


def test_shrinking():
    masses = [8, 64, 500, 4000, 32_000, 250_000, 2_000_000, 16_000_000]
    assert column("shrinking", "mass", 8) == [Fraction(1, n) for n in masses]
    sizes = [2, 4, 8, 16, 32, 64, 125, 250]
    assert column("shrinking", "size", 8) == [Fraction(1, n) for n in sizes]
    assert column("shrinking", "kinetic_defence", 3) == [-2, -4, -6]


def test_fundamental_alterations_and_shapes():
    assert column("intangibility", "dodge", 4) == [1, 1, 1, 0]
    assert column("intangibility", "mind_dodge", 4) == [0, 1, 1, 0]
    assert column("intangibility", "reinforced", 4) == [0, 0, 1, 0]
    assert column("intangibility", "weaknesses", 8)[3:] == [4, 3, 2, 1, 0]
    assert column("invisibility", "hidden_from_groups", 8) == [0, 0, 0, 1, 2, 3, 4, 5]
    assert column("shapeshifting", "size", 6) == [1, 1, 2, 3, 4, 5]
    assert column("shapeshifting", "points_for_the_shape", 6) == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("situation", "wanted"),
    [
        ({}, (5, 3)),
        ({"noticed": False}, (3, 1)),
        ({"ranged": True}, (3, 2)),
        ({"ranged": True, "aware": False}, (3, 0)),
        ({"ranged": True, "noticed": False}, (0, 1)),
        ({"betrayed": True}, (7, 5)),
    ],
)
def test_fighting_the_invisible(situation, wanted):
    assert v.against_the_unseen(9, 5, **situation) == wanted


def test_movement():
    swimming = [4, 9, 19, 24, 34, 39, 49, 54, 64, 69, 79]
    assert [v.speed("swimming", n).metres for n in range(11)] == swimming
    assert v.speed("running", 2) == (20, 40)
    assert v.speed("flight", 2, doublings=3).flat_out == 160
    assert v.speed("leaping", 1, strength=4).metres == 14
    assert [v.tunnelling_speed(4, defence) for defence in (8, 9, 10, 12)] == [20, 15, 10, 0]
    assert [v.telekinesis_speed(3, needed) for needed in (3, 2, 1)] == [0, 5, 10]
    assert v.disorientation(35) == -3


def test_contact_damage_at_most_doubles():
    assert (v.melee_level(5, 4), v.melee_level(5, 8)) == (9, 10)


def test_the_figures_of_modifiers():
    assert v.fatigue(16) == 2 and v.fatigue(2) == 1 and v.fatigue(9, 3) == 3
    assert v.focus_toughness(12) == 6
    assert v.area_size(10, 1) == (10, 40, 24)
    assert [v.explosion_level(4, metres) for metres in (0, 3, 9)] == [4, 1, 0]
    assert [v.ablative_roll(n) for n in range(1, 9)] == [10, 8, 7, 6, 5, 4, 3, 0]
    assert [v.backlash_points(18, grade) for grade in (1, 2, 3)] == [6, 12, 18]
    assert v.backlash_points(18, 2, on_failure=False) == 8
    assert [v.inquisition_modifier(10**n) for n in (0, 1, 10)] == [0, -1, -10]
    assert [v.range_penalty(metres) for metres in (19, 20, 45)] == [0, -1, -2]


def test_the_small_calculations_follow_the_rulebook():
    assert [v.circumstance_bonus(c) for c in ("routine", "very_tricky", "impossible")] == [
        3,
        -2,
        -8,
    ]
    assert (v.characteristic_price("celerity", 6), v.characteristic_price("strength", 6, True)) == (
        12,
        6,
    )
    assert (v.skill_price("stealth", 3), v.skill_price("ranks", 2), v.usage_price(6)) == (3, 4, 2)
    assert (v.martial_art_price(3, 1, 4), v.potential_price(10)) == (5, 12)
    assert v.handicap_value("strong", "constant") == 4
    assert (v.roll_value(4), v.overload(4, 2)) == (8, 2)
    # An Ego roll of 6, less 2 to spare, plus 1 for a step of time: 10 of 36.
    assert v.shake_off(6, 2, 1).odds("success")[True] * 36 == 10


def test_the_lists_follow_the_rulebook():
    assert [rank for rank, mark in enumerate(v.rank_table().rows[1]) if mark == "●"] == [5, 10]
    assert v.alteration_table("growth", 4).column("Mass") == ["× 3", "× 9", "× 27", "× 80"]
    assert v.list_powers().column("Price")[2] == "3 for 2"
    skills = v.list_skills()
    assert skills.column("Price")[skills.column("Skill").index("general_ranks")] == 4
    # Cinder's Dexterity rolls under 7 in normal circumstances: 21 of 36.
    assert v.pick_difficulty("Cinder", "dexterity").column(1)[3] * 36 == 21
