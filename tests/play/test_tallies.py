"""Taking the luck out of an estimate must leave it true, and its interval honest."""

from math import comb
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import Matrix

from rpgkit import dice, die
from rpgkit.play.tallies import LUCKS, Tally, add_luck, interval


def race(seed, fights):
    """Each side throws ten dice, and the party needs as many faces of 4 or more as the foes."""
    random, tally, rows = Random(seed), Tally(2), []
    for _ in range(fights):
        luck, hits = [0] * LUCKS, []
        for side in (0, 1):
            thrown = [(6, random.randint(1, 6), False, 1) for _ in range(10)]
            add_luck(luck, side, thrown)
            hits.append(sum(face >= 4 for _, face, _, _ in thrown))
        rows.append((luck, [hits[0] >= hits[1], hits[0] < hits[1]]))
        tally.add(*rows[-1])
    return tally.averages(), rows


@pytest.mark.parametrize(
    ("chance", "faces"),
    [(die(6), range(1, 7)), (dice("dF"), (-1, 0, 1)), (die([1, 1, 9]), (1, 1, 9))],
)
def test_a_dies_luck_averages_nothing(chance, faces):
    luck = [0] * LUCKS
    for face in faces:
        add_luck(luck, 1, chance.roll(faces=[face]).dice)
    assert luck == [0] * LUCKS


@given(st.integers(0, 10**6))
def test_the_estimate_is_where_the_least_squares_line_meets_average_luck(seed):
    found, rows = race(seed, 150)
    lucks, wins = Matrix([[1, *luck] for luck, _ in rows]), Matrix([int(r[0]) for _, r in rows])
    line = (lucks.T * lucks).solve(lucks.T * wins)
    assert found.means == pytest.approx([float(line[0]), 1 - float(line[0])])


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
