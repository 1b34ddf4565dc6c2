"""The action roll and races, against the rulebook, brute force and icepool."""

from collections import Counter
from fractions import Fraction as F
from functools import cache
from itertools import combinations, product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import RpgkitError
from rpgkit.rules import Erratum
from rpgkit.systems import fucube
from tests.systems.fucube.tables import NO, NO_AND, NO_BUT, YES, YES_AND, YES_BUT

LADDER = ["no_and", "no", "no_but", "yes_but", "yes", "yes_and"]
BY_SUCCESSES = [NO_AND, NO, NO_BUT, YES_BUT, YES, YES_AND]


def read(faces, modifier):
    """Successes and extra "and"s."""
    kept = sorted(faces)[-5:] if modifier >= 0 else sorted(faces)[:5]
    successes = sum(face >= 4 for face in kept)
    alike = max(Counter(kept).values())
    return successes, max(alike - 2, 0) if successes in (0, 5) else 0


@pytest.mark.parametrize("modifier", range(-5, 6))
def test_an_action_agrees_with_icepool(modifier):
    hands = icepool.d6.pool(5 + abs(modifier)).expand()
    twin = hands.map(lambda hand: read(hand, modifier), star=False)
    odds = fucube.action(modifier).map(lambda result: (result.successes, result.extra_ands)).odds()
    assert odds == {tuple(key): twin.probability(key) for key in twin}


def test_known_odds():
    assert fucube.action(0).odds("extra_ands") == {
        0: F(415, 432),
        1: F(5, 162),
        2: F(5, 648),
        3: F(1, 1296),
    }
    assert fucube.action(2).odds("successes") == {
        n: F(w, 128) for n, w in enumerate([1, 7, 21, 35, 35, 29])
    }
    assert fucube.action(-7).odds("yes")[True] == F(7, 128)
    assert fucube.action(-7).odds("extra_ands")[3] == F(450107, 20155392)


def test_the_printed_chances_and_their_erratum():
    printed = [50, 66, 78, 86, 91, 95]
    exact = [fucube.action(bonus).odds("yes")[True] for bonus in range(6)]
    assert [n for n in range(6) if round(100 * float(exact[n])) != printed[n]] == [2]
    assert exact[2] == F(99, 128)
    [erratum] = (ruling for ruling in fucube.action.rulings if isinstance(ruling, Erratum))
    assert (erratum.printed, erratum.exact) == ("78 %", f"{100 * 99 / 128:.1f} %")


@pytest.mark.parametrize(
    ("modifier", "faces", "expected"),
    [
        (0, [4, 3, 2, 4, 5], ("yes_but", 3, 0)),  # the waitress
        (1, [6, 4, 2, 1, 2, 4], ("yes_but", 3, 0)),  # the guard in the rain
        (-2, [4, 5, 6, 3, 4, 2, 1], ("no_but", 2, 0)),  # the Xéol
        (0, [6, 6, 5, 3, 2], ("yes_but", 3, 0)),  # the bookcase
        (2, [4, 5, 5, 6, 4, 1, 2], ("yes_and", 5, 0)),  # the critical, before its reroll
        (0, [2, 2, 2, 2, 2], ("no_and", 0, 3)),
    ],
)
def test_the_rulebooks_rolls(modifier, faces, expected):
    assert fucube.action(modifier).roll(faces=faces).outcome == expected


def test_a_reroll_makes_the_rulebooks_critical():
    assert fucube.reroll([4, 5, 5, 6, 4, 1, 2], [6], 2).roll(faces=[5]).outcome == ("yes_and", 5, 1)
    with pytest.raises(RpgkitError, match="no 6 left"):
        fucube.reroll([1, 2, 2, 5, 6], [6, 6])
    with pytest.raises(RpgkitError, match="throws 7 dice, not 5"):
        fucube.reroll([1, 2, 2, 5, 6], [6], 2)


@pytest.mark.parametrize("successes", range(6))
def test_the_three_result_tables_and_scale(successes):
    faces = BY_SUCCESSES[successes]
    blows = [
        (2, "opponent", "opponent"),
        (1, "opponent", "opponent"),
        (1, "opponent", "roller"),
        (1, "roller", "opponent"),
        (1, "roller", "roller"),
        (2, "roller", "roller"),
    ]
    spells = [
        ("backlash", 0, 2),
        (None, 0, 1),
        (None, 0, 0),
        ("flawed", 0, 0),
        (None, 1, 0),
        ("improved", 2, 0),
    ]
    answer = LADDER[successes], successes >= 3
    assert fucube.attack(3, 3).roll(faces=faces).outcome == answer + blows[successes]
    assert fucube.casting(0).roll(faces=faces).outcome == answer + spells[successes]
    assert fucube.action(0, -1).roll(faces=faces).outcome.answer == ["no_and", *LADDER][successes]
    assert (
        fucube.action(0, 1).roll(faces=faces).outcome.answer == [*LADDER, "yes_and"][successes + 1]
    )


def test_scale_makes_no_extra_and():
    assert fucube.action(0, 1).roll(faces=[6, 6, 6, 6, 1]).outcome == ("yes_and", 4, 0)
    assert fucube.action(0, -1).roll(faces=[6] * 5).outcome == ("yes", 5, 0)


def test_the_group_fight():
    blow = fucube.group_fight([3, 4, 2], [3, 3, 1]).roll(faces=[1, 3, 4, 4, 4, 5, 6]).outcome
    assert (blow.answer, blow.combat_points) == ("yes_and", 3)


def test_shots_hazards_and_the_oracle_count_their_dice():
    two_penalty_dice = F(29, 128)
    for chance in (
        fucube.ranged_attack(2, distance=1, speed=1, cover=1, target_armour=1),
        fucube.hazard("fall", 3, modifier=1),
        fucube.oracle(-2),
        fucube.casting(3, bonus=3, victims=[0, 1]),
    ):
        assert chance.odds("yes")[True] == two_penalty_dice
    with pytest.raises(RpgkitError, match="up to 3"):
        fucube.hazard("poison", 4)


def test_a_race_has_its_known_odds():
    race = fucube.contest(modifier=1, goal=3)
    assert race.odds("winner") == {
        "opponent": F(5997452, 40353607),
        "roller": F(207654425, 282475249),
        "tie": F(32838660, 282475249),
    }
    assert race.mean_steps() == F(1075120640, 282475249)


@given(st.integers(-30, 30))
def test_a_penalty_mirrors_a_bonus_and_both_stop_at_five(modifier):
    mirrored = fucube.action(-max(min(modifier, 5), -5)).odds("successes")
    assert fucube.action(modifier).odds("successes") == {5 - n: p for n, p in mirrored.items()}


@cache
def after_reroll(staying, count, modifier):
    """The odds of each step of the ladder, on which extra "and"s go past both ends."""
    steps = Counter()
    for fresh in product(range(1, 7), repeat=count):
        successes, extra = read(staying + fresh, modifier)
        steps[successes + (extra if successes else -extra)] += 1
    return {step: F(ways, 6**count) for step, ways in steps.items()}


def at_least(odds, goal):
    return sum(share for step, share in odds.items() if step >= goal)


def subsets(hand):
    return {kept for size in range(len(hand) + 1) for kept in combinations(sorted(hand), size)}


@pytest.mark.parametrize(
    ("hand", "modifier"),
    [
        ((1, 2, 2, 5, 6), 0),
        ((4, 4, 5, 5, 6), 0),
        ((1, 1, 1, 1, 3), 0),
        ((4, 4, 4, 5, 6), 0),
        ((1, 3, 4, 4, 6, 6), 1),
        ((1, 4, 4, 5, 5, 6), 1),
        ((2, 3, 4, 5, 5, 6), -1),
        ((4, 4, 5, 6, 6, 6), -1),
    ],
)
def test_reroll_advice_is_the_best_of_all_subsets(hand, modifier):
    options = {kept: after_reroll(kept, len(hand) - len(kept), modifier) for kept in subsets(hand)}
    [now] = options[hand]
    goals = range(max(now, 0) + 1, 6) or [now + 1]
    rows = fucube.reroll_advice(hand, modifier).rows
    for goal, (_, again, chance, risk) in zip(goals, rows, strict=True):
        best = max(at_least(odds, goal) for odds in options.values())
        kept = tuple(sorted((Counter(hand) - Counter(again)).elements()))
        assert chance.value == at_least(options[kept], goal) == best
        assert risk.value == 1 - at_least(options[kept], now)
        assert len(kept) == max(len(k) for k in options if at_least(options[k], goal) == best)


def test_five_sixes_cannot_be_bettered():
    assert fucube.reroll_advice([6] * 5).rows == []


@pytest.mark.parametrize("scale", [-1, 0, 1])
@pytest.mark.parametrize("modifier", [-2, -1, 0, 1, 2])
@pytest.mark.parametrize("goal", [3, 4, 5])
def test_aura_timing_against_every_hand_and_subset(modifier, goal, scale):
    @cache
    def chance(staying, modifier):
        if len(staying) == 5 + abs(modifier):
            return F(read(staying, modifier)[0] + scale >= goal)
        return sum(chance(tuple(sorted((*staying, face))), modifier) for face in (1, 6)) / 2

    hands = list(product((1, 6), repeat=5 + abs(modifier)))
    after = sum(max(chance(kept, modifier) for kept in subsets(hand)) for hand in hands) / len(
        hands
    )
    plain = chance((), modifier)
    report = fucube.aura_timing(modifier, LADDER[goal], scale)
    assert report.column("Chance") == [plain, chance((), modifier + 1), after]
    assert report.column(3) == [0, 1, 1 - plain]
    assert report.column("Chance")[report.best] == max(report.column("Chance"))


def test_a_reroll_marks_the_new_dice_that_do_not_count():
    bonus = fucube.reroll([1, 2, 3, 4, 5, 6], [1, 2], 1).roll(faces=[1, 6])
    penalty = fucube.reroll([1, 2, 3, 4, 5, 6], [1, 2], -1).roll(faces=[6, 1])
    assert [die.dropped for die in bonus.dice] == [True, False]
    assert [die.dropped for die in penalty.dice] == [True, False]
