from fractions import Fraction

import pytest

from rpgkit import RpgkitError
from rpgkit.systems import dune, fucube, galactique, holobar
from tests.showing import Page


def test_a_calculation_has_a_row_for_each_combination():
    prices = holobar.skill_price.compare(gain=["5", "10", "15"], ticked=[True, False])
    assert prices.column("Result") == [1, 2, 3, 6, 6, 12]
    assert prices.column(1) == [True, False] * 3


def test_a_check_shows_the_chance_of_its_headline():
    chances = holobar.skill_roll.compare(skill=range(40, 101, 30)).column("Chance")
    assert chances == [Fraction(40, 100), Fraction(70, 100), Fraction(95, 100)]


def test_each_field_of_a_result_has_a_column():
    retries = holobar.retry_price.compare(failures=2, pace=["slow", "hasty"])
    assert (retries.column("Modifier"), retries.column("Time")) == ([0, -25], [4, 1])


def test_a_parameter_that_takes_a_list_varies_through_a_list_of_lists():
    assert fucube.help_bonus.compare(helpers=[4, 6]).column("Result") == [5]
    assert fucube.help_bonus.compare(helpers=[[4], [6]]).column("Result") == [2, 3]


@pytest.mark.parametrize(
    ("rule", "arguments", "reason"),
    [
        (holobar.skill_roll, {"skill": range(10**30)}, "from 1 to 200 rows"),
        (holobar.skill_roll, {"skill": []}, "from 1 to 200 rows"),
        (holobar.skill_roll, {"skil": [1, 2]}, "Did you mean"),
        (holobar.skill_roll, {"skill": [1, 9000]}, "from 0 to 500"),
        (fucube.attempt, {}, "is a move"),
        (dune.options, {"skill": [4, 5], "drive": 6}, "already gives a table"),
    ],
)
def test_a_comparison_that_cannot_be_made_says_why(rule, arguments, reason):
    with pytest.raises(RpgkitError, match=reason):
        rule.compare(**arguments)


def test_a_panel_starts_from_its_arguments():
    shown = galactique.blast_radius.panel(tech_level=5)
    assert "Result: 25" in shown._repr_mimebundle_()["text/plain"]
    assert "25 Result" in Page(shown).text()


def test_a_panel_refuses_a_misspelt_argument():
    with pytest.raises(RpgkitError, match="tech_level"):
        galactique.blast_radius.panel(tek_level=5)
