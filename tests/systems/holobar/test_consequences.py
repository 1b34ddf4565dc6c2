"""Results that must reach the sheet, and the settings that must reach the roll."""

import pytest

from rpgkit import Game
from rpgkit.systems import holobar
from tests.systems.holobar.tables import foretold, table
from tests.systems.playing import offers, refused

CLIMB = {"who": "Ana", "skill": "Climb"}


def percent(chance, field="success", value=True):
    return 100 * chance.odds(field).of(value)


def test_retries_cost_time_or_skill_and_end_with_a_fumble():
    game = table()
    refused(game, "has just failed", holobar.retry)
    game.play(holobar.use_skill, **CLIMB, circumstance="easy", faces=[61])
    for pace, chance, note in (
        ("slow", 60, "2 times"),
        ("slow", 60, "4 times"),
        ("hasty", 50, "10 for haste"),
        ("hasty", 35, "25 for haste"),
    ):
        turn = holobar.retry(game.scene, pace)
        assert percent(turn.chance) == chance and note in foretold(
            game.scene, holobar.retry, pace=pace
        )
        game.play(holobar.retry, pace=pace, faces=[95])
    game.play(holobar.retry, faces=[96])
    assert offers(game) == {} and "fumbled" in game.system.reminders(game.scene)[0].text
    refused(game, "fumbled", holobar.retry)
    refused(game, "fumbled", holobar.use_skill, **CLIMB, failures=1)
    assert game.play(holobar.use_skill, **CLIMB, faces=[50]).outcome.success


def test_a_retry_follows_its_roll_through_secrecy_renaming_and_removal():
    game = table()
    game.play(holobar.use_skill, who="Ana", skill="Fire", secret=True, faces=[90])
    assert game.play(holobar.retry, faces=[90]).secret
    game.edit("Ana", "name", "Anna")
    assert percent(holobar.retry(game.scene).chance) == 70
    game.edit("Anna", "magic_skills", [])
    assert not game.scene.attempts


def test_circumstances_reach_the_resistance_table():
    scene = table().scene
    assert percent(holobar.overcome(scene, "Ana", circumstance="very_hard").chance) == 30
    contest = scene, "Ana", "Climb", "Bo", "Climb"
    assert percent(holobar.oppose(*contest, circumstance="easy").chance) == 60
    # 60 % against 40 %: 36 exchanges won for 16 lost.
    long = holobar.oppose(*contest, long=True, circumstance="easy")
    assert percent(long.chance, "won") * 52 == 3600


@pytest.mark.parametrize(
    ("move", "arguments"),
    [
        (holobar.use_skill, {"skill": "Swim"}),
        (holobar.use_characteristic, {"multiplier": 1}),
        (holobar.give_first_aid, {"skill": "Swim", "patient": "Bo"}),
        (holobar.treat, {"skill": "Swim", "patient": "Ana", "disease": "plague"}),
    ],
)
def test_the_switch_on_01_reaches_each_roll(move, arguments):
    scene = table(illnesses=["plague"]).scene
    for switch, criticals in (True, 1), (False, 0):
        turn = move(scene, who="Ana", **arguments, critical_on_01=switch)
        assert percent(turn.chance, "degree", "critical") == criticals


def test_a_papyrus_teaches_until_it_is_ruined():
    game = table(papyri=[("Red scroll", "Fire", 4)])
    game.play(holobar.study_papyrus, who="Ana", scroll="Red scroll", faces=[40])
    game.play(holobar.study_papyrus, who="Ana", scroll="Red scroll", faces=[41])
    assert game["Ana"].skill("Fire") == 75 and game["Ana"].papyri[0].ruined
    refused(game, "is ruined", holobar.study_papyrus, who="Ana", scroll="Red scroll")


def test_each_characteristic_has_its_maximum():
    game = table(maxima={"strength": 10}, free_points=4)
    refused(game, "maximum is 10", holobar.raise_characteristic, who="Ana")
    game.play(holobar.raise_characteristic, who="Ana", characteristic="constitution")
    assert (game["Ana"].hit_points, game["Ana"].health) == (11, "unhurt")


def test_only_full_points_follow_their_maximum():
    game = table()
    game.edit("Ana", "characteristics", {"constitution": 14, "power": 12})
    assert (game["Ana"].hit_points, game["Ana"].magic_points) == (12, 12)
    game.edit("Ana", "hit_points", 9)
    game.edit("Ana", "characteristics", {"constitution": 18})
    assert game["Ana"].hit_points == 9


def test_a_major_wound_to_one_hit_point_leaves_them_on_the_ground():
    game = table()
    game.play(holobar.wound, who="Ana", damage=9)
    game.play(holobar.heal, who="Ana")
    assert game["Ana"].health == "down"


def test_the_outlook_counts_poor_hygiene():
    scene = table(illnesses=["pneumonia"]).scene
    shown = holobar.endure(scene, "Ana", "pneumonia", 5, -40).advice().rows[0][1].value
    assert shown == holobar.illness("pneumonia", 10, modifier=-40).odds("cured")[True]


def test_a_skill_does_not_support_itself():
    refused(table(), "support", holobar.use_skill, **CLIMB, support="Climb")


def test_coins_add_up_and_too_heavy_a_load_is_the_game_masters_call():
    game = table(items=[("Purse", "coins", 299), ("Pouch", "coins", 299), ("Goat", "creature", 10)])
    assert game["Ana"].load == 11
    (reminder,) = holobar.use_skill(game.scene, **CLIMB).reminders
    assert percent(reminder.offer.rule(game.scene, **reminder.offer.arguments).chance) == 40


def test_a_spirit_is_driven_out_in_one_click():
    game = Game(holobar)
    game.play(holobar.possess, who="Nasira")
    (reminder,) = game.system.reminders(game.scene)
    game.play(holobar.drive_out, **reminder.offer.arguments)
    assert not game["Nasira"].illnesses


def test_panels_start_from_the_right_skill_and_the_other_side():
    scene = Game(holobar, [*holobar.SYSTEM.ready_made, holobar.SYSTEM.opponents[2]]).scene
    assert holobar.give_first_aid.starting(scene, {"who": "Nasira"})["skill"] == "First aid"
    contest = holobar.oppose.starting(scene, {"who": "Nasira", "skill": "Spear"})
    assert (contest["target"], contest["target_skill"]) == ("Savannah tracker", "Spear")


def test_the_rulebooks_own_figures():
    degrees = "fumble", "failure", "success", "critical"
    assert [holobar.support_bonus(degree) for degree in degrees] == [-25, 0, 10, 25]
    assert [holobar.characteristic_price("strength", value) for value in (9, 10)] == [1, 2]
    assert percent(holobar.study_week(12, 40, "laboratory", 2), "learned") == 12 * 3 + 20
    assert percent(holobar.contagion("rabies"), "caught") == 60
    assert 100 * holobar.illness_roll(12).odds()["eases"] == 12
    assert percent(holobar.treatment(75, 15, penalty="by_virulence")) == 75 - 25
    assert percent(holobar.dream_roll(45)) == 45
    assert holobar.pick_difficulty("Nasira", "Track", "55 %").title == "Hard (−10)"
