"""Every lasting state, against every move that passes time."""

import pytest

from rpgkit import Game
from rpgkit.rules import DAY, WEEK
from rpgkit.systems import holobar
from tests.systems.holobar.tables import table
from tests.systems.playing import offers, refused

BO = {"who": "Bo"}
HERBS = {"who": "Bo", "patient": "Ana"}
# Each takes a week of Bo's.
WEEKS = {
    "pass_time": {"count": 1, "unit": "weeks"},
    "rest": BO | {"days": 7},
    "endure": BO | {"faces": [50]},
    "spend_week": BO | {"skill": "Fire", "faces": [90]},
    "read_papyrus": BO | {"skill": "Fire", "faces": [90]},
    "study_papyrus": BO | {"scroll": "Scroll", "faces": [90]},
}
# Ana's state, and her health and hit points a week later.
STATES = {
    "dying": ({"hit_points": -1}, "dead", -10),
    "stabilised": ({"hit_points": -9, "stabilised": True}, "coma", -2),
    "unconscious": ({"hit_points": 0}, "wounded", 2),
    "fainted": ({"hit_points": 1, "collapsed": True}, "wounded", 2),
    "collapsed": ({"hit_points": 4, "collapsed": True, "tried_this_round": True}, "wounded", 4),
    "dead": ({"hit_points": -12}, "dead", -12),
}


def a_week_later(move, **ana):
    game = table(**ana)
    game.edit("Bo", "magic_skills", [("Fire", 40)])
    game.edit("Bo", "papyri", [("Scroll", "Fire")])
    game.edit("Bo", "illnesses", ["leprosy"])
    game.play(move, **WEEKS[move])
    assert game.scene.clock.now == WEEK
    return game


def test_no_move_that_passes_time_is_left_out():
    downtime = {name for name, rule in holobar.SYSTEM.rules.items() if rule.downtime}
    assert downtime | {"pass_time"} == set(WEEKS)


@pytest.mark.parametrize("move", WEEKS)
@pytest.mark.parametrize("state", STATES)
def test_a_week_does_the_same_to_a_wound_whatever_passes_it(state, move):
    sheet, *later = STATES[state]
    ana = a_week_later(move, **sheet).scene.caught_up()["Ana"]
    assert [ana.health, ana.hit_points] == later and not ana.tried_this_round


@pytest.mark.parametrize("move", WEEKS)
def test_a_week_brings_seven_daily_rolls_due_whatever_passes_it(move):
    game = a_week_later(move, illnesses=[("tetanus", 10)])
    for _ in range(7):
        assert "Due: Tetanus, for Ana" in [o.label for o in game.system.prompts(game.scene)]
        game.play(holobar.endure, who="Ana", faces=[50])
    assert game.scene.clock.now == WEEK
    game.play(holobar.endure, who="Ana", faces=[50])
    assert game.scene.clock.now == WEEK + DAY


@pytest.mark.parametrize("state", STATES)
def test_a_round_changes_only_the_dying(state):
    sheet = STATES[state][0]
    game = table(**sheet)
    game.play(holobar.end_round)
    assert game["Ana"].hit_points == sheet["hit_points"] - (state == "dying")


def test_three_who_rest_three_days_pass_three_days():
    game = Game(holobar)
    for who in game.scene.characters:
        game.play(holobar.wound, who=who, damage=4)
    for who in game.scene.characters:
        game.play(holobar.rest, who=who, days=3)
        assert game[who.name].hit_points == who.full_hit_points - 1
    assert game.system.moment(game.scene) == "Day 4"


def test_time_asks_before_it_lets_someone_bleed_to_death():
    game = table(hit_points=-1, illnesses=["plague"])
    assert not holobar.pass_time(game.scene, 8, "rounds").confirm
    assert "end for Ana" in holobar.pass_time(game.scene, 9, "rounds").confirm
    refused(game, "will not live that long", holobar.endure, who="Ana")
    assert "end for Ana" in holobar.rest(game.scene, "Bo").confirm
    game.play(holobar.rest, who="Bo")
    assert game["Ana"].health == "dead"


def test_one_try_to_get_up_in_each_later_round():
    game = table()
    game.play(holobar.wound, who="Ana", damage=5, faces=[26])
    game.edit("Bo", "hit_points", -1)
    assert list(offers(game)) == ["end_round"]
    game.play(holobar.get_up, who="Ana", faces=[26])
    assert game["Bo"].hit_points == -2, "the round of the fall ended first"
    refused(game, "no try left", holobar.get_up, who="Ana")
    game.play(holobar.end_round)
    game.play(holobar.get_up, **offers(game)["get_up"], faces=[25])
    assert game["Bo"].hit_points == -3
    assert game["Ana"].health == "wounded"


def test_one_try_at_saving_the_dying_in_each_round():
    game = table(hit_points=-1)
    aid = {"who": "Bo", "skill": "Herbs"}
    game.play(holobar.give_first_aid, **aid, faces=[56])
    refused(game, "no try left", holobar.give_first_aid, **aid)
    game.play(holobar.end_round)
    game.play(holobar.give_first_aid, **aid, faces=[50])
    assert game["Ana"].stabilised


def test_rolls_come_in_their_order_and_before_herbs():
    game = table(illnesses=["leprosy", ("tetanus", 10)])
    refused(game, "Tetanus comes first", holobar.endure, who="Ana", disease="leprosy")
    game.play(holobar.pass_time, unit="days")
    refused(game, "roll that is due", holobar.treat, **HERBS, disease="tetanus")
    assert game.play(holobar.endure, who="Ana", faces=[50]).arguments["disease"] == "tetanus"
    game.play(holobar.treat, **HERBS, disease="tetanus", faces=[60])
    assert game["Ana"].illnesses[1].virulence == 5


def test_a_healers_fumble_brings_no_past_rolls_due():
    game = table(illnesses=["leprosy"])
    game.play(holobar.pass_time, count=3, unit="days")
    game.play(holobar.treat, **HERBS, faces=[96])
    assert game["Ana"].illnesses[0].time_left == DAY


@pytest.mark.parametrize(
    ("move", "given"),
    [
        ("pass_time", {"count": 3, "unit": "weeks"}),
        ("rest", {"who": "Ana", "days": 21}),
        ("rest", {"who": "Bo", "days": 21}),
    ],
)
def test_each_interval_that_went_by_has_its_herbs(move, given):
    # [238, 293] Three weeks are three intervals.
    game = table()
    game.play(holobar.expose, who="Ana", faces=[45])
    game.play(move, **given)
    for herbs in 61, 61, 60:
        game.play(holobar.endure, who="Ana", faces=[50])
        assert "treat" in offers(game)
        game.play(holobar.treat, **HERBS, faces=[herbs])
        assert "treat" not in offers(game)
    assert not game["Ana"].illnesses
    assert game.scene.clock.now == 3 * WEEK


def test_a_late_fumble_of_herbs_wipes_out_no_roll():
    # [239, 293] From the first week's end it strikes daily: the first of 7 rolls is 6 days old.
    game = table(illnesses=["leprosy"])
    game.play(holobar.pass_time, count=2, unit="weeks")
    game.play(holobar.endure, who="Ana", faces=[50])
    game.play(holobar.treat, **HERBS, faces=[96])
    assert game["Ana"].illnesses[0].time_left == -6 * DAY


def test_rest_adds_up_when_someone_dies_meanwhile():
    parts, whole = table(hit_points=-1), table(hit_points=-1)
    for game, days in (parts, 1), (parts, 2), (whole, 3):
        game.play(holobar.rest, **BO, days=days)
    assert parts.scene == whole.scene
