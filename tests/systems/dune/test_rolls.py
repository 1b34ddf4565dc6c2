"""Tests, contests, tasks and duels, against brute force and icepool."""

from collections import Counter
from fractions import Fraction as F
from functools import cache
from itertools import product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import RpgkitError
from rpgkit.systems import dune
from tests.systems.dune.tables import person

ratings = st.integers(1, 9)


def worth(face, skill, drive, focus):
    return 2 if face == 1 or (focus and face <= skill) else int(face <= skill + drive)


def successes(skill, drive, focus=False, dice=2):
    return dice @ icepool.d20.map(lambda face: worth(face, skill, drive, focus))


@pytest.mark.parametrize(
    ("arguments", "success", "field", "expected"),
    [
        (
            {"difficulty": 2},
            "2/5",
            "successes",
            {0: "4/25", 1: "11/25", 2: "137/400", 3: "11/200", 4: "1/400"},
        ),
        (
            {"difficulty": 2, "focus": True, "extra_dice": 1},
            "99/125",
            "momentum",
            {0: "23/50", 1: "243/1000", 2: "189/1000", 3: "81/1000", 4: "27/1000"},
        ),
        (
            {"difficulty": 3, "determination": True},
            "3/5",
            "successes",
            {2: "2/5", 3: "11/20", 4: "1/20"},
        ),
        (
            {"assists": [10]},
            "21/25",
            "complications",
            {0: "6859/8000", 1: "1083/8000", 2: "57/8000", 3: "1/8000"},
        ),
        ({"difficulty": 0}, "1", "complications", {0: "361/400", 1: "19/200", 2: "1/400"}),
    ],
)
def test_known_odds(arguments, success, field, expected):
    test = dune.skill_test(6, 6, **arguments)
    assert test.odds("success")[True] == F(success)
    assert test.odds(field) == {outcome: F(share) for outcome, share in expected.items()}


def test_known_contests_and_tasks():
    assert dune.contest(7, 6, 6, 5).odds("success")[True] == F(4707, 6400)
    assert dune.extended_task(6, 6, 1, 8).mean_steps() == F(100, 21)
    assert dune.extended_task(6, 6, 1, 8, spend_momentum=True).mean_steps() == F(
        205800425, 49787136
    )
    assert dune.extended_task(6, 6, 4, 8, any_success_scores=True).mean_steps() == F(100, 21)
    assert (
        dune.extended_task(6, 6, 1, 8, quality=2, attempts=2).odds("done")[True] == F(21, 25) ** 2
    )


def test_real_faces():
    assert dune.skill_test(6, 6).roll(faces=[2, 20]).outcome == (True, 1, 0, 1)
    assert dune.skill_test(6, 6, 2, focus=True).roll(faces=[5, 20]).outcome == (True, 2, 0, 1)
    assert dune.skill_test(6, 6, assists=[10]).roll(faces=[13, 14, 1]).outcome == (False, 0, 0, 0)
    with pytest.raises(RpgkitError, match="from 0 to 3"):
        dune.skill_test(6, 6, extra_dice=4)


@pytest.mark.parametrize(("focus", "determination"), list(product([False, True], repeat=2)))
def test_every_throw_with_a_helper(focus, determination):
    found = Counter()
    for *own, helper in product([1] if determination else range(1, 21), range(1, 21), range(1, 21)):
        mine = sum(worth(face, 7, 4, focus) for face in own)
        total = mine + worth(helper, 5, 8, True) if mine else 0
        found[total >= 2, total, max(total - 2, 0), [*own, helper].count(20)] += 1
    test = dune.skill_test(7, 4, 2, focus, determination=determination, assists=[(13, 5)])
    assert test.odds() == {outcome: F(ways, found.total()) for outcome, ways in found.items()}


@pytest.mark.parametrize(("focus", "extra_dice"), list(product([False, True], [0, 3])))
@pytest.mark.parametrize("difficulty", range(7))
def test_the_formula_over_its_whole_domain(difficulty, focus, extra_dice):
    formula = dune.skill_test.formula(
        "success", difficulty=difficulty, focus=focus, extra_dice=extra_dice
    )
    assert formula.domain == {"skill": range(1, 10), "drive": range(1, 10)}
    for skill, drive in product(range(1, 10), repeat=2):
        expected = successes(skill, drive, focus, 2 + extra_dice).probability(">=", difficulty)
        assert formula.at(skill=skill, drive=drive) == expected


@given(
    ratings, ratings, ratings, st.booleans(), st.integers(0, 3), st.integers(0, 2), st.booleans()
)
def test_a_contest_agrees_with_icepool(skill, drive, rival, focus, extra, shields, ties_win):
    margin = successes(skill, drive, focus, 2 + extra) - successes(rival, 5, True) - shields
    contest = dune.contest(
        skill,
        drive,
        rival,
        5,
        focus,
        True,
        extra_dice=extra,
        defensive_assets=shields,
        ties_win=ties_win,
    )
    assert contest.odds("success").of(True) == margin.probability(">=" if ties_win else ">", 0)


def test_what_each_option_buys():
    plain = successes(7, 5)
    helper = successes(6, 6, dice=1)
    choices = [
        (plain, 2, 0),
        *((successes(7, 5, dice=n), n, price) for n, price in [(3, 1), (4, 3), (5, 6)]),
        (successes(7, 5, dice=1) + 2, 1, 0),
        (plain.map(lambda own: own + helper if own else 0), 3, 0),
    ]
    report = dune.options(7, 5, difficulty=2)
    assert report.column("Success") == [die.probability(">=", 2) for die, _, _ in choices]
    assert report.column("Complication") == [1 - F(19, 20) ** thrown for _, thrown, _ in choices]
    assert report.column("Net Momentum") == [
        die.map(lambda n: max(n - 2, 0)).mean() - price for die, _, price in choices
    ]


def race_of_hits(needed, chances, determined):
    """The first fighter's chance to land their hits first, and the mean number of attacks.

    `determined` is the chance of the first fighter's opening blow, if it is a special one.
    """
    p, q = chances

    @cache
    def solve(mine, theirs):
        if not mine or not theirs:
            return F(not mine), 0
        # A round in which both miss changes nothing, so it is divided out.
        return tuple(part / (1 - (1 - p) * (1 - q)) for part in one_round(mine, theirs, p, False))

    def one_round(mine, theirs, hit, with_misses):
        won = attacks = 0
        for lands, share in (1, hit), (0, 1 - hit):
            if mine == lands:
                won, attacks = won + share, attacks + share
                continue
            for answer, other in (1, q), (0, 1 - q):
                later = (
                    solve(mine - lands, theirs - answer)
                    if lands or answer or with_misses
                    else (0, 0)
                )
                won += share * other * later[0]
                attacks += share * other * (2 + later[1])
        return won, attacks

    return one_round(*needed, determined, True) if determined else solve(*needed)


@pytest.mark.parametrize(
    ("policy", "stature", "needed"),
    [
        # Ana scores 3 a hit against a skill of 7, and Xan 2 against 6. A survivor takes one more.
        ("plain", "notable", (3, 3)),
        ("stubborn", "notable", (4, 4)),
        ("stubborn", "minor", (1, 4)),
        ("all_out", "notable", (4, 4)),
    ],
)
def test_a_duel_is_a_race_of_hits(policy, stature, needed):
    ana = person("Ana", assets=[("Blade", 1)], focuses=["Lames courtes"], drives=[4, 8, 4, 4, 4])
    xan = person(
        "Xan",
        skills=[7] * 5,
        stature=stature,
        determination=0,
        assets=[{"name": "Shield", "defensive": True}],
    )
    dice = 2 + (policy == "all_out")

    def lands(attack):
        return (attack - successes(7, 6)).probability(">=", 1)

    chances = (
        lands(successes(6, 8, True, dice)),
        (successes(7, 6, dice=dice) - successes(6, 8, True)).probability(">=", 0),
    )
    opening = lands(successes(6, 8, True, dice - 1) + 2) if policy == "all_out" else None
    duel = dune.duel(ana, xan, policy, policy)
    assert (duel.odds("winner")["first"], duel.mean_steps()) == race_of_hits(
        needed, chances, opening
    )


def test_the_focus_lists_and_prices():
    counts = {"understand": 27, "battle": 15, "discipline": 7, "move": 14, "communicate": 20}
    assert {skill: len(dune.focuses(skill).rows) for skill in counts} == counts
    assert [dune.dice_price(count) for count in range(4)] == [0, 1, 3, 6]
    assert dune.task_points(quality=1, momentum=3) == 6


def test_a_foe_takes_their_skill_in_points_unless_they_are_minor():
    needed = [dune.defeat_requirement(7, stature) for stature in ("minor", "notable", "major")]
    assert needed == [1, 7, 7]
