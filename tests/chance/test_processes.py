from collections import Counter
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpgkit import RpgkitError, die, repeat, sure
from tests.chance.twins import every_roll, fraction, fractions, from_icepool, loaded, quick


@st.composite
def chains(draw):
    """For each state that goes on, its equally likely successors. Other states are ends."""
    size = draw(st.integers(1, 12))
    back = draw(st.sampled_from([0, 1, 2, size]))
    return [
        draw(st.lists(st.integers(max(state - back, 0), size + 2), min_size=1, max_size=4))
        for state in range(size)
    ]


def process(chain):
    return repeat(0, lambda state: loaded(chain[state]), until=lambda state: state >= len(chain))


def reachable(chain, start):
    found = [start]
    for state in found:
        found += set(chain[state] if state < len(chain) else ()).difference(found)
    return found


def always_ends(chain):
    return all(max(reachable(chain, state)) >= len(chain) for state in reachable(chain, 0))


def visits(chain):
    """The mean visits to each state, by Gauss-Jordan elimination on fractions."""
    states = reachable(chain, 0)

    def flow(source, target):
        return Fraction(chain[source].count(target), len(chain[source])) if chain[source:] else 0

    rows = [[Fraction(s == t) - flow(s, t) for s in states] + [Fraction(t == 0)] for t in states]
    for k in range(len(rows)):
        pivot = [value / rows[k][k] for value in rows[k]]
        rows = [[a - row[k] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[k] = pivot
    return {state: row[-1] for state, row in zip(states, rows, strict=True)}


@settings(quick, max_examples=400)
@given(chains())
def test_generated_chains_match_linear_algebra(chain):
    ours = process(chain)
    if not always_ends(chain):
        with pytest.raises(RpgkitError, match="may never end"):
            ours.odds()
        return
    expected = visits(chain)
    going = {state: n for state, n in expected.items() if state < len(chain)}
    assert fractions(ours.odds()) == {s: n for s, n in expected.items() if s not in going}
    assert fraction(ours.mean_steps()) == sum(going.values())
    assert fraction(ours.mean_steps(lambda s: 3 * s)) == sum(3 * s * n for s, n in going.items())


@quick
@given(chains().filter(always_ends))
def test_generated_chains_match_icepool(chain):
    peer = icepool.Die([0]).map(lambda s: icepool.Die(chain[s]) if chain[s:] else s, repeat="inf")
    assert fractions(process(chain).odds()) == from_icepool(peer)


@quick
@given(chains(), st.integers(0, 6))
def test_ending_by_a_step_matches_stepping_by_hand(chain, steps):
    now = {0: Fraction(1)}
    for _ in range(steps):
        before, now = now, Counter()
        for state, share in before.items():
            successors = chain[state] if state < len(chain) else [state]
            for successor in successors:
                now[successor] += share / len(successors)
    expected = sum(share for state, share in now.items() if state >= len(chain))
    assert fraction(process(chain).ended_by(steps)) == expected


def test_the_gamblers_ruin_has_its_textbook_answer():
    walk = repeat(100, lambda n: loaded([n - 1, n + 1]), until=lambda n: n in (0, 700))
    assert (walk.odds()[700], walk.mean_steps()) == (Fraction(1, 7), 100 * 600)


def test_a_process_rolls_as_its_odds_say_even_inside_another():
    def climb(start):
        return repeat(start, lambda n: die(2) + n, until=lambda n: n >= start + 2)

    outer = repeat(0, climb, until=lambda n: n >= 5)
    assert every_roll(outer) == fractions(outer.odds())


def test_a_process_that_is_over_at_the_start():
    over = repeat("done", sure, until=bool)
    assert (dict(over.odds()), over.mean_steps(), over.ended_by(0)) == ({"done": 1}, 0, 1)
    assert over.roll().faces == ()


def test_a_start_that_can_change_is_refused():
    listed = repeat([], sure, until=bool)
    for ask in listed.odds, lambda: listed.ended_by(1):
        with pytest.raises(RpgkitError, match="cannot be an outcome"):
            ask()
