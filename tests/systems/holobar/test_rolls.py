"""Skill rolls, the resistance table, retries and study, against the rulebook and brute force."""

from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from rpgkit.systems import holobar
from tests.systems.holobar.twins import degrees, passes

# Active 3 to 18 across, and passive 3 to 18 down. + and - are the blank cells.
RESISTANCE = """
50 55 60 65 70 75 80 85 90 95  +  +  +  +  +  +
45 50 55 60 65 70 75 80 85 90 95  +  +  +  +  +
40 45 50 55 60 65 70 75 80 85 90 95  +  +  +  +
35 40 45 50 55 60 65 70 75 80 85 90 95  +  +  +
30 35 40 45 50 55 60 65 70 75 80 85 90 95  +  +
25 30 35 40 45 50 55 60 65 70 75 80 85 90 95  +
20 25 30 35 40 45 50 55 60 65 70 75 80 85 90 95
15 20 25 30 35 40 45 50 55 60 65 70 75 80 85 90
10 15 20 25 30 35 40 45 50 55 60 65 70 75 80 85
05 10 15 20 25 30 35 40 45 50 55 60 65 70 75 80
 - 05 10 15 20 25 30 35 40 45 50 55 60 65 70 75
 -  - 05 10 15 20 25 30 35 40 45 50 55 60 65 70
 -  -  - 05 10 15 20 25 30 35 40 45 50 55 60 65
 -  -  -  - 05 10 15 20 25 30 35 40 45 50 55 60
 -  -  -  -  - 05 10 15 20 25 30 35 40 45 50 55
 -  -  -  -  -  - 05 10 15 20 25 30 35 40 45 50
"""


def test_every_cell_of_the_resistance_table():
    printed = [
        [F({"+": 100, "-": 0}.get(cell, cell)) / 100 for cell in line.split()]
        for line in RESISTANCE.strip().splitlines()
    ]
    scores = range(3, 19)
    assert [
        [holobar.resistance(a, p).odds("success").of(True) for a in scores] for p in scores
    ] == printed
    assert [[cell.value for cell in row[1:]] for row in holobar.resistance_table().rows] == printed


def test_the_riddle_and_a_table_with_no_fumbles():
    assert holobar.resistance(14, 18).odds("success")[True] == F(3, 10)
    assert holobar.resistance(16, 5).roll(faces=[100]).outcome.success
    assert not holobar.resistance(3, 13).roll(faces=[1]).outcome.success


def test_the_resistance_formula_over_its_whole_domain():
    formula = holobar.resistance.formula("success")
    assert formula.domain == {"active": range(101), "passive": range(101)}
    in_percent = sympy.lambdify(sympy.symbols("active passive"), 100 * formula.expr, "math")
    for active, passive in product(range(101), repeat=2):
        assert in_percent(active, passive) == min(max(50 + 5 * (active - passive), 0), 100)


@pytest.mark.parametrize("modifier", [-20, 0, 25])
def test_the_skill_formula_over_its_whole_domain(modifier):
    formula = holobar.skill_roll.formula("success", modifier=modifier)
    assert formula.domain == {"skill": range(501)}
    for skill in range(501):
        assert formula.at(skill=skill) == passes(skill + modifier)


def test_the_degrees_of_every_skill():
    for target in range(-5, 230):
        assert holobar.skill_roll(50, target - 50).odds("degree") == degrees(target)


@pytest.mark.parametrize(
    ("skill", "modifier", "percents"),
    [(65, 0, (3, 62, 30, 5)), (15, 0, (1, 14, 80, 5)), (90, 20, (5, 90, 0, 5))],
)
def test_known_odds(skill, modifier, percents):
    odds = holobar.skill_roll(skill, modifier).odds("degree")
    assert tuple(100 * odds.of(d) for d in ("critical", "success", "failure", "fumble")) == percents


def test_real_faces():
    assert holobar.skill_roll(110).roll(faces=[97]).outcome.degree == "fumble"
    assert holobar.skill_roll(110).roll(faces="00").faces == (100,)
    assert holobar.skill_roll(15, critical_on_01=False).roll(faces=[1]).outcome.degree == "success"
    assert holobar.characteristic_roll(12).odds("success")[True] == F(36, 100)


def test_circumstances_and_support():
    names = ["very_hard", "hard", "normal", "easy", "very_easy"]
    assert [holobar.circumstance_bonus(name) for name in names] == [-20, -10, 0, 10, 20]
    bonuses = {"critical": 25, "success": 10, "failure": 0, "fumble": -25}
    expected = sum(share * passes(80 + bonuses[degree]) for degree, share in degrees(40).items())
    assert holobar.supported_roll(80, 40).odds("success")[True] == expected


def test_a_known_long_contest():
    contest = holobar.long_contest(60, 45)
    assert (contest.odds("won")[True], contest.mean_steps()) == (F(169, 218), F(200, 109))


@given(st.integers(0, 150), st.integers(0, 150))
def test_a_long_contest_ends_when_only_one_succeeds(skill, rival):
    p = F(min(max(10 + skill // 5 - rival // 5, 0), 20), 20)
    assert holobar.skill_contest(skill, rival).odds("success").of(True) == p
    assert holobar.long_contest(skill, rival).odds("won").of(True) == p**2 / (p**2 + (1 - p) ** 2)


PRICES = {
    "slow": [(0, 1), (0, 2), (0, 4), (0, 8), (0, 16), (0, 32)],
    "hasty": [(0, 1), (-10, 1), (-25, 1), (-50, 1), (-75, 1), (-100, 1)],
}


def persist(skill, attempts, pace):
    """The chances of a success and of a fumble, and the mean time."""
    going, ends, time = F(1), Counter(), 0
    for modifier, length in PRICES[pace][:attempts]:
        odds = degrees(skill + modifier)
        time += going * length
        ends.update({degree: going * share for degree, share in odds.items()})
        going *= odds.get("failure", 0)
    return ends["success"] + ends["critical"], ends["fumble"], time


@given(st.integers(0, 130), st.integers(1, 6), st.sampled_from(list(PRICES)))
def test_retries(skill, attempts, pace):
    assert holobar.retry_price(attempts - 1, pace) == PRICES[pace][attempts - 1]
    tried = holobar.keep_trying(skill, attempts, pace)
    found = (
        tried.odds("success").of(True),
        tried.odds("degree").of("fumble"),
        tried.odds("time").mean(),
    )
    assert found == persist(skill, attempts, pace)


@pytest.mark.parametrize(
    ("skill", "time", "slow", "hasty", "best"),
    [(40, 7, 3, 3, 0), (40, 2, 1, 2, 1), (60, 6, 2, 4, 1)],
)
def test_retry_advice(skill, time, slow, hasty, best):
    report = holobar.retry_advice(skill, time)
    assert (report.column("Attempts"), report.best) == ([slow, hasty], best)
    assert report.column("Success") == [
        persist(skill, slow, "slow")[0],
        persist(skill, hasty, "hasty")[0],
    ]


def lesson(target, skill):
    return passes(target) if skill < 75 else degrees(target).get("critical", 0)


@pytest.mark.parametrize("skill", [74, 75])
@pytest.mark.parametrize(("method", "multiplier"), [("master", 5), ("laboratory", 3)])
def test_the_weeks_of_study(skill, method, multiplier):
    unlearned = [F(1)]
    for week in range(200):
        unlearned.append(unlearned[-1] * (1 - lesson(13 * multiplier + 10 * week, skill)))
    # By then, only a fumble teaches nothing.
    mean = sum(unlearned[:-1]) + unlearned[-1] / F(95, 100)
    assert holobar.study(13, skill, method).mean_steps() == mean
    assert holobar.study(13, skill, method, weeks=3).odds("learned")[False] == unlearned[3]


def test_a_papyrus():
    assert holobar.papyrus(15, 74, 4).odds() == {
        (True, False): F(60, 100),
        (False, True): F(40, 100),
    }
    assert holobar.papyrus(15, 75, 4).odds("learned")[True] == F(3, 100)
    assert holobar.papyrus(15, 75, 4).odds("papyrus_ruined")[True] == F(40, 100)


def test_any_d100_roll_has_the_criticals_of_a_skill():
    """Line 61: from 01 to a twentieth."""
    for target, criticals in (39, 1), (40, 2):
        assert 100 * holobar.percentile_roll(target).odds("degree")["critical"] == criticals
