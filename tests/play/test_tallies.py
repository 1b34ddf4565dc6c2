"""Taking the luck out of an estimate must leave it true, and its interval honest."""

from math import comb
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import lstsq

from rpgkit import die, pool
from rpgkit.play.forecasting.tallies import LUCKS, Luck, Tally, interval

TEN_DICE = pool(10, 6).sum()


def race(seed, fights):
    """Each side throws ten dice, and the party needs as many faces of 4 or more as the foes."""
    random, tally, rows = Random(seed), Tally(2), []
    dice = Luck(lambda total: (total, total >= 35, total * total))
    for _ in range(fights):
        luck, hits = [0.0] * LUCKS, []
        for side in (0, 1):
            faces = [1 + int(6 * random.random()) for _ in range(10)]
            dice.add(luck, side, TEN_DICE, sum(faces))
            hits.append(sum(face >= 4 for face in faces))
        rows.append((luck, [hits[0] >= hits[1], hits[0] < hits[1]]))
        tally.add(*rows[-1])
    return tally.averages(), rows


def test_luck_is_what_came_less_what_the_odds_promised():
    luck, dice = [0.0] * LUCKS, Luck(lambda face: (face, face == 9))
    dice.add(luck, 1, die([1, 2, 9]), 9)
    assert luck == pytest.approx([0, 0, 0, 9 - 4, 1 - 1 / 3, 0])


def test_a_roll_too_large_for_exact_odds_is_passed_over():
    luck = [0.0] * LUCKS
    Luck(lambda total: [total]).add(luck, 0, pool(10_000, 100).highest(5_000).sum(), 375_000)
    assert luck == [0] * LUCKS


@given(st.integers(0, 10**6))
def test_the_estimate_is_where_the_least_squares_line_meets_average_luck(seed):
    found, rows = race(seed, 150)
    lucks, wins = [[1, *luck] for luck, _ in rows], [float(results[0]) for _, results in rows]
    at_average_luck = lstsq(lucks, wins, rcond=None)[0][0]
    assert found.means == pytest.approx([at_average_luck, 1 - at_average_luck])


def test_its_interval_is_narrower_and_still_holds_the_truth_nineteen_times_in_twenty():
    truth = (1 + comb(20, 10) / 2**20) / 2
    found = [race(seed, 150)[0] for seed in range(400)]
    assert 368 <= sum(low <= truth <= high for _, low, high in found) <= 392
    assert sum(means[0] for means, _, _ in found) / 400 == pytest.approx(truth, abs=0.005)
    plain_low, plain_high = interval(150 * truth, 150)
    assert max(high - low for _, low, high in found) < plain_high - plain_low


def test_a_few_fights_are_only_counted():
    found, rows = race(1, 40)
    won = sum(results[0] for _, results in rows)
    assert found == ([won / 40, (40 - won) / 40], *map(pytest.approx, interval(won, 40)))
