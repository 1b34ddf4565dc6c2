"""Best play, against a search over every policy, and against Storm's answers."""

from fractions import Fraction
from itertools import product
from typing import NamedTuple

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import RpgkitError, best_play, die, limits, sure
from tests.benchmarks.with_rpgkit import wild_duel_solved
from tests.showing import text

GOING, ENDS = range(4), range(4, 7)
faces = st.lists(st.integers(0, 6), min_size=1, max_size=3)
problems = st.lists(st.lists(faces, min_size=1, max_size=2), min_size=4, max_size=4)
scores = st.lists(st.fractions(-3, 3, max_denominator=4), min_size=3, max_size=3)


def reached(starts, ways):
    found = list(starts)
    for state in found:
        found += [s for s in dict.fromkeys(ways(state)) if s not in found] if state in GOING else []
    return found


def worth_of(policy, score):
    """By linear algebra, or None if this way of playing may never end."""
    live = [state for state in reached([0], policy.__getitem__) if state in GOING]
    if not all(set(reached([state], policy.__getitem__)) & set(ENDS) for state in live):
        return None
    share = lambda a, b: sympy.Rational(policy[a].count(b), len(policy[a]))  # noqa: E731
    among = sympy.eye(len(live)) - sympy.Matrix([[share(a, b) for b in live] for a in live])
    gains = sympy.Matrix(
        [sum(share(a, end) * sympy.Rational(score[end - 4]) for end in ENDS) for a in live]
    )
    return among.LUsolve(gains)[0]


@given(problems, scores)
def test_it_equals_the_best_of_all_policies_and_its_odds_bear_it_out(problem, score):
    best = best_play(
        0,
        lambda state: {place: die(ways) for place, ways in enumerate(problem[state])},
        until=ENDS.__contains__,
        score=lambda end: score[end - 4],
    )
    any_way = lambda state: [face for ways in problem[state] for face in ways]  # noqa: E731
    if not all(set(reached([state], any_way)) & set(ENDS) for state in reached([0], any_way)):
        with pytest.raises(RpgkitError, match="may never end"):
            best.odds()
        return
    worths = [worth_of(policy, score) for policy in product(*problem)]
    assert best.value == max(worth for worth in worths if worth is not None)
    assert (
        sum(share * sympy.Rational(score[end - 4]) for end, share in best.odds().items())
        == best.value
    )
    roll = best.roll(seed=1)
    assert roll.outcome in best.odds() and best.roll(faces=roll.faces) == roll


@pytest.mark.parametrize(("points", "storm"), [(24, 0.663960), (40, 0.722063)])
def test_the_wild_duel_has_storms_answer(points, storm):
    assert round(float(wild_duel_solved(points).value), 6) == storm


def test_stalling_for_ever_is_never_the_best():
    def options(state):
        return {"wait": sure(1 - state), "stay": sure(state), "jump": die([2, 3])}

    best = best_play(0, options, until=lambda state: state > 1, score=lambda end: -end)
    assert best.value == Fraction(-5, 2) and set(best.odds()) == {2, 3}


def test_a_play_with_no_bound_is_refused_under_the_usual_limits():
    def options(state):
        return {"on": sure(state + 1), "stop": sure(-1)}

    with pytest.raises(RpgkitError, match="'depth'"):
        best_play(0, options, lambda state: state < 0, abs).odds()
    with limits(states=100), pytest.raises(RpgkitError, match="'states'"):
        wild_duel_solved(24).odds()


@pytest.mark.parametrize(
    ("options", "score", "cause"),
    [
        (lambda _: [die(6)], abs, "dictionary of Chances"),
        (lambda _: {}, abs, "dictionary of Chances"),
        (lambda _: {"go": 3}, abs, "Chance"),
        (lambda _: {"go": die(6)}, str, "must be a number"),
        (lambda _: {"go": die(6)}, lambda _: float("nan"), "must be a number"),
    ],
)
def test_a_bad_question_says_what_is_wrong(options, score, cause):
    with pytest.raises(RpgkitError, match=cause):
        best_play(0, options, bool, score).odds()


class Hand(NamedTuple):
    throws_left: int
    face: int


def test_its_display_shows_where_the_best_choice_changes():
    def options(hand):
        again = die(6).map(lambda face: Hand(hand.throws_left - 1, face))
        return {"keep": sure(Hand(0, hand.face)), "again": again}

    best = best_play(Hand(2, 1), options, lambda hand: not hand.throws_left, lambda hand: hand.face)
    rows = [" ".join(line.split()) for line in text(best).splitlines()]
    assert "4.25" in rows[0] and rows[-3:] == ["1 1 … 3 again", "1 4 … 6 keep", "2 1 again"]
    assert (best.choice(Hand(2, 4)), best.worth(Hand(2, 5))) == ("again", 5)
    with pytest.raises(RpgkitError, match="The play is over"):
        best.choice(Hand(0, 3))
