"""Designing backwards: solving for a value, comparing a game's moves, and a game as one page."""

from fractions import Fraction
from typing import Annotated

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import Chance, Game, RpgkitError, compare, die, rule, save_page
from rpgkit.rules import Between
from rpgkit.systems import dune, holobar
from tests.messages import SYSTEMS
from tests.outside_table import ADA, BANDIT, RAID, climb, strike
from tests.rules.test_variants import STOCK, scramble
from tests.showing import text, without_tags


@pytest.mark.parametrize("wanted", ["65 %", 0.65, Fraction(13, 20), "13 in 20", 65])
def test_solve_gives_the_value_that_comes_nearest(wanted):
    assert holobar.skill_roll.solve("skill", wanted) == 65


def test_solve_takes_a_setting_a_switch_and_other_arguments():
    assert scramble.solve("target", "1 in 3", skill=1) == 6
    assert scramble.solve("sharp", "2 in 3", skill=0) is True
    assert (
        STOCK.variant("ours", settings={"target": 6}).rules["scramble"].solve("skill", "1 in 2")
        == 2
    )
    assert scramble(skill=1).odds()[True] == Fraction(2, 3)


def test_solve_aims_at_any_outcome_of_a_check():
    # 60 // 10 = 6 faces of the d100 are criticals. 60 // 9 is 6 too, but further from 20.
    assert holobar.skill_roll.solve("critical_share", "6 %", "degree", "critical", skill=60) == 10


def test_of_several_values_that_are_as_near_solve_gives_the_least_unusual():
    assert scramble.solve("target", "100 %", skill=3) == 4


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: scramble.solve("skil", "1 in 2"), "Did you mean skill"),
        (lambda: holobar.skill_roll.solve("critical_share", "6 %", skill=60), "the same for every"),
        (lambda: scramble.solve("skill", "often"), "does not read as a chance"),
        (lambda: scramble.solve("target", "1 in 2"), "skill is missing"),
        (lambda: holobar.skill_price.solve("gain", "1 in 2"), "is a calculation"),
        (lambda: dune.skill_test.solve("assists", "1 in 2", skill=5, drive=5), "no list of values"),
    ],
)
def test_what_cannot_be_solved_says_why(ask, cause):
    with pytest.raises(RpgkitError, match=cause):
        ask()


def test_a_games_move_is_compared_plotted_and_solved_and_nothing_is_played():
    game = Game(RAID, [ADA, BANDIT])
    table = game.compare(strike, who="Ada", luck=[0, 1])
    # Of 36 pairs of dice, a d6 + 2 beats a d6 in 26, and a d6 + 3 in 30.
    assert table.column("Chance") == [Fraction(n, 36) for n in (26, 30)]
    assert table.column("Health of Bandit, average change") == [Fraction(-n, 36) for n in (26, 30)]
    assert "Luck" in text(game.plot(strike, who="Ada", luck=range(4)))
    assert game.solve(strike, "luck", "5 in 6", who="Ada") == 1
    assert game.solve(climb, "target", "1 in 6", who="Ada") == 6
    assert not game.journal and not game.scene.house_rules


def test_which_weapon_is_best_against_this_foe():
    game = Game(dune)
    table = game.compare(
        dune.strike, who="Idris Varn", target="Captain Orsk", asset=[None, "Kindjal"]
    )
    hit = table.column("Chance")[0]
    assert table.column("Harm of Captain Orsk, average change") == [2 * hit, 3 * hit]


@given(*[st.lists(st.integers(0, 6), min_size=1, max_size=5)] * 2)
def test_never_worse_is_at_least_as_likely_to_reach_every_total(ours, theirs):
    first, second = icepool.Die(ours), icepool.Die(theirs)
    expected = all(first.probability(">=", n) >= second.probability(">=", n) for n in range(8))
    assert compare({"a": die(ours), "b": die(theirs)}).is_never_worse("a", "b") == expected


def test_a_comparison_says_when_one_roll_is_never_worse():
    assert "2d6 is never worse than d6." in text(compare("2d6", "d6", "d12"))
    assert "never worse" not in text(compare("2d6", "d12")) + text(compare("2d6", "d6+d6"))


def test_a_parameter_with_a_default_stays_a_symbol_when_asked():
    @rule
    def leap(bonus: Annotated[int, Between(0, 5)] = 2, wet: bool = False) -> Chance[bool]:
        return die(10) <= 3 + bonus

    assert leap.formula().expr == Fraction(1, 2)
    assert leap.formula(bonus=...).at(bonus=4) == Fraction(7, 10)
    with pytest.raises(RpgkitError, match="wet is not a whole number"):
        leap.formula(wet=...)


@pytest.mark.parametrize(
    "system", [STOCK.variant("ours", settings={"target": 6}), *SYSTEMS], ids=repr
)
def test_a_games_rules_save_as_one_page_with_their_odds(system, tmp_path):
    save_page(system, tmp_path / "rules.html")
    page = without_tags((tmp_path / "rules.html").read_text(encoding="utf-8"))
    assert all(rule.title in page for rule in system.rules.values()) and " %" in page
    assert ("must reach 6" in page) == ("House rule" in page) == (system.id == "ours")


def test_a_move_lists_no_fixed_default_for_what_the_game_decides():
    rows = {line.split()[0]: line for line in text(dune.attempt).splitlines() if line}
    assert rows["skill"].endswith("from the game") and rows["focus"].endswith("no")
