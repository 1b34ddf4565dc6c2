"""What the table must remember between moves, and what it must tell the game master."""

import pytest

from rpgkit.systems import holobar
from tests.systems.holobar.tables import foretold, table, ticks
from tests.systems.playing import refused


def said(turn):
    return " ".join([turn.note, *(reminder.text for reminder in turn.reminders)])


def can_do(game):
    return [offer.rule for offer in game.system.actions(game.scene, game["Ana"])]


@pytest.mark.parametrize("skill", ["Climb", "Fire"])
def test_a_fumble_bars_a_retry_whatever_is_rolled_in_between(skill):
    game = table()
    game.play(holobar.use_skill, who="Ana", skill=skill, faces=[96])
    game.play(holobar.use_skill, who="Bo", skill="Climb", faces=[60])
    game.play(holobar.retry, faces=[10])
    game.play(holobar.use_skill, who="Ana", skill="Lore", faces=[10])
    refused(game, "fumbled", holobar.use_skill, who="Ana", skill=skill, failures=1)
    assert "another task" in said(holobar.use_skill(game.scene, "Ana", skill))
    game.play(holobar.use_skill, who="Ana", skill=skill, faces=[95])
    assert "another task" not in said(holobar.use_skill(game.scene, "Ana", skill))
    assert game.play(holobar.retry, faces=[50]).outcome.success


def test_a_supported_roll_is_not_called_hopeless():
    turn = holobar.use_skill(table().scene, "Ana", "Swim", "hard", support="Lore")
    assert turn.chance.odds("success")[True] > 0
    swim = {"who": "Ana", "skill": "Swim", "circumstance": "hard", "support": "Lore"}
    told = foretold(table().scene, holobar.use_skill, **swim)
    assert "cannot succeed" not in told and "First, Ana needs 75 or less in Lore" in told


def test_a_major_wound_calls_for_its_roll_even_above_the_full_hit_points():
    # A disease has taken CON from 18 to 2: 14 hit points are left, of a full 6.
    game = table(characteristics={"constitution": 2}, hit_points=14)
    assert game.play(holobar.wound, who="Ana", damage=3, faces=[55]).outcome.success
    assert not game["Ana"].collapsed


def test_a_supporting_critical_can_reach_first_aid_and_herbs():
    scene = table(hit_points=-2, illnesses=["plague"]).scene
    aid = holobar.give_first_aid(scene, "Bo", "Herbs", "Ana", modifier=25)
    herbs = holobar.treat(scene, "Bo", "Herbs", "Ana", "plague", modifier=25)
    assert [100 * turn.chance.odds("success")[True] for turn in (aid, herbs)] == [75, 85]


def test_an_award_ends_with_erasing_the_ticks_and_saved_points_do_not_hide_the_next():
    game = table()
    game.play(holobar.use_skill, who="Ana", skill="Climb", faces=[10])
    game.play(holobar.award_points, who="Ana")
    assert holobar.award_points not in can_do(game)
    (reminder,) = game.system.reminders(game.scene)
    game.play(reminder.offer.rule, **reminder.offer.arguments)
    assert not ticks(game["Ana"]) and not game.system.reminders(game.scene)
    assert {holobar.award_points, holobar.raise_skill} <= set(can_do(game))


def test_a_papyrus_on_no_sheet_warns_of_its_ruin():
    assert "ruins this papyrus" in said(holobar.read_papyrus(table().scene, "Ana", "Fire"))


def test_what_rests_on_a_stand_in_says_so():
    blow = {"who": "Ana", "damage": 5}
    assert "House table" in foretold(table().scene, holobar.wound, **blow)
    assert "House table" not in foretold(table(own_maximum=10).scene, holobar.wound, **blow)
    aid = {"who": "Bo", "skill": "Herbs", "patient": "Ana"}
    assert "House table" in foretold(table(hit_points=-1).scene, holobar.give_first_aid, **aid)
    shaman = {"calling": "shaman", "characteristics": {"power": 18}, "free_points": 3}
    more = {"who": "Ana", "characteristic": "power"}
    refused(table(**shaman), "18, a stand-in", holobar.raise_characteristic, **more)
    refused(table(**shaman, maxima={"power": 18}), r"18\.", holobar.raise_characteristic, **more)


def test_the_scene_offers_to_end_the_round_only_while_someone_is_dying():
    for hit_points, offered in (0, False), (-1, True):
        offers = holobar.SYSTEM.scene_actions(table(hit_points=hit_points).scene)
        assert (holobar.end_round in [offer.rule for offer in offers]) == offered
