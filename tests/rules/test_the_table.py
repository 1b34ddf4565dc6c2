"""Sides, defaults, follow-ups, the clock, settings, events and reasons, on a small outside game."""

from fractions import Fraction

import pytest

import rpgkit
from rpgkit import Game, RpgkitError
from rpgkit.rules import HOUR, step
from tests.outside_table import (
    ADA,
    BANDIT,
    CHIEF,
    EVE,
    RAID,
    climb,
    drug,
    raid,
    rest,
    strike,
    try_again,
)
from tests.showing import Page, text

MISS, HIT = [6, 1], [1, 6]


@pytest.fixture
def game():
    return Game(RAID, [ADA, EVE, BANDIT, CHIEF])


def test_a_person_is_never_guessed(game):
    with pytest.raises(RpgkitError, match="Target: choose among Bandit, Chief, Eve"):
        game.play(strike, who="Ada")
    page = Page(game.panel(strike, who="Ada"))
    page.press("Roll")
    assert "choose among" in page.text() and not game.journal


def test_the_target_is_the_only_foe_or_the_standing_opponent(game):
    game.play(strike, who="Ada", target="Chief", faces=MISS)
    assert game.play(strike, who="Ada", faces=MISS).arguments["target"] == "Chief"
    assert game.play(strike, who="Chief", faces=MISS).arguments["target"] == "Ada"
    game.play(drug, who="Chief")
    assert game.play(strike, who="Ada", faces=MISS).arguments["target"] == "Bandit"


def test_an_ally_is_never_the_default_even_after_a_blow(game):
    game.play(strike, who="Ada", target="Eve", faces=MISS)
    with pytest.raises(RpgkitError, match="choose among"):
        game.play(strike, who="Ada")


def test_a_call_works_its_defaults_out_from_the_sheet(game):
    assert game.play(strike, who="Ada", target="Chief", faces=[3, 2]).outcome.success


def test_who_is_out_has_no_part_unless_the_move_says_so(game):
    game.play(drug, who="Eve")
    for parts in ({"who": "Eve"}, {"target": "Eve"}, {"helpers": ["Eve"]}):
        with pytest.raises(RpgkitError, match="Eve is out"):
            game.play(strike, **{"who": "Ada", "target": "Chief"} | parts)
    game.play(drug, who="Eve")
    game.edit("Eve", "luck", 1)


def test_a_follow_up_is_its_owners_until_they_do_something_else(game):
    game.play(climb, who="Ada", faces=[1])
    game.play(climb, who="Eve", faces=[1])
    game.play(climb, who="Chief", faces=[6])
    assert game.play(try_again, faces=[6]).arguments["fall"] == "Eve"
    game.play(try_again, fall="Ada", faces=[1])
    game.edit("Ada", "luck", 1)
    assert [(fall.who, fall.tries) for fall in game.scene.falls] == [("Ada", 2)]
    game.play(strike, who="Ada", target="Chief", faces=MISS)
    with pytest.raises(RpgkitError, match="no roll to follow up"):
        game.play(try_again)


def test_four_who_rest_three_hours_pass_three_hours(game):
    game.play(drug, who="Chief")
    for who in ("Ada", "Eve", "Bandit", "Chief"):
        game.play(rest, who=who, hours=3)
    assert (game.scene.clock.now, game.scene.clock.behind) == (3 * HOUR, ())


def test_the_next_move_finds_that_the_time_has_passed_for_everyone(game):
    game.play(drug, who="Chief")
    game.play(rest, who="Ada", hours=3)
    assert game["Chief"].asleep_for == 2 * HOUR
    game.play(climb, who="Chief", faces=[6])
    assert (game["Chief"].asleep_for, game.scene.clock.now) == (0, 3 * HOUR)


def test_someone_on_the_bench_counts_for_no_rule(game):
    game.edit("Chief", "health", 2)
    game.bench("Chief")
    assert game.play(strike, who="Ada", faces=MISS).arguments["target"] == "Bandit"
    with pytest.raises(RpgkitError, match="on the bench"):
        game.add(CHIEF)
    again = Game(RAID)
    again.replace_with(game.to_bytes())
    again.unbench("chief")
    assert (again.scene["Chief"].health, again.benched, game["Chief"].health) == (2, (), 2)


def test_a_setting_is_one_games_own_through_every_cache(game):
    other = Game(RAID)
    game.house_rule("target", 6)
    odds = [table.play(climb, who="Ada").odds for table in (game, other, game)]
    assert odds == [Fraction(1, 6), Fraction(1, 2), Fraction(1, 6)]
    assert RAID.settings == {"target": 4}
    with pytest.raises(RpgkitError, match="target: expected a whole number from 2 to 6"):
        game.house_rule("target", 7)


def test_a_move_keeps_its_events_and_its_reasons(game):
    game.edit("Bandit", "health", 1)
    game.play(strike, who="Ada", target="Bandit", luck=1, faces=HIT)
    again = Game(RAID)
    again.replace_with(game.to_bytes())
    told = text(again.journal[-1].why())
    assert "Bandit goes down." in told and "Ada's edge is 3: Skill 2 + Luck 1." in told


def test_the_other_sides_dice_and_then_ours_are_the_moves_odds(game):
    turn = step(game.scene, strike, who="Ada", target="Chief").turn
    assert turn.theirs.then(turn.knowing).odds() == turn.chance.odds()


def test_another_system_borrows_a_rule_and_changes_nothing():
    borrower = raid("borrower")
    assert (strike.system, strike.id) == (RAID, "raid.strike")
    assert Game(borrower).play(climb, who="Ada", faces=[6]).outcome


def test_an_error_is_translated_when_it_is_shown(game):
    with pytest.raises(RpgkitError) as refusal:
        game.edit("Ada", "skill", 9)
    assert "expected a whole number from 0 to 3" in str(refusal.value)
    rpgkit.set_language("fr")
    assert "entier de 0 à 3" in str(refusal.value)
