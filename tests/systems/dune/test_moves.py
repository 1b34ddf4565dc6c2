"""What each move does to the table."""

import pytest

from rpgkit import RpgkitError
from rpgkit.systems import dune
from tests.systems.dune.tables import FOUR, NONE, ONE, THREE, TWO, palace, pools, table
from tests.systems.playing import offers, refused


def test_a_trait_costs_two_and_two_more_to_outlast_the_scene():
    game = table(momentum=6, threat=2)
    game.play(dune.change_trait, new="Smoke")
    refused(game, "already has this trait", dune.change_trait, new="Smoke")
    refused(game, "Give it a name", dune.change_trait, old="Smoke", permanent=True)
    game.play(dune.change_trait, new="Breach", permanent=True)
    assert pools(game) == (0, 0, 2)
    refused(game, "needs 2 Momentum", dune.change_trait, old="Smoke")
    game.play(dune.end_scene)
    assert game.scene.traits == ("Breach",)
    game.play(dune.change_trait, side="opposition", old="Breach", new="Rubble")
    assert (game.scene.traits, pools(game)) == (("Rubble",), (0, 0, 0))
    game.play(dune.end_scene)
    assert game.scene.traits == ()


def test_a_complication_falls_on_everyone_in_the_test():
    game = table()
    game.play(dune.attempt, who="Ana", helpers=["Bo"], faces=[2, 20, 20])
    game.edit("Bo", "name", "Bea")
    game.play(dune.buy_off, who="Ana")
    game.play(dune.suffer_complication, who="Ana", name="Seen")
    assert [who.complications for who in game.scene.characters] == [("Seen",), ("Seen",), (), ()]
    assert (game.scene.setbacks, game.scene.threat) == ((), 2)


def test_no_momentum_is_taken_for_a_finished_task_or_a_fallen_foe():
    game = table(momentum=6, tasks=[("Vault", 2)])
    game.play(dune.work_on_task, who="Ana", task="Vault", faces=ONE)
    refused(game, "Vault needs no more", dune.press)
    game.play(dune.strike, who="Ana", target="Yul", faces=NONE + NONE)
    refused(game, "Yul needs no more", dune.press)


def test_a_defeat_cannot_be_survived_once_someone_has_acted():
    game = table(threat=1)
    game.edit("Xan", "harm", 5)
    game.play(dune.strike, who="Ana", target="Xan", faces=NONE + ONE)
    assert "survive_defeat" in offers(game)
    game.play(dune.attempt, who="Bo", faces=NONE)
    refused(game, "too late", dune.survive_defeat, who="Xan")


def test_a_plain_test_is_hindered_by_ones_complications():
    game = table()
    game.edit("Ana", "complications", ["Lame"])
    assert not game.play(dune.attempt, who="Ana", faces=ONE).outcome.success
    assert game.play(dune.attempt, who="Ana", hindered_by=[], faces=ONE).outcome.success


def test_a_defeat_cannot_be_survived_in_a_later_scene():
    game = table(threat=5)
    game.edit("Xan", "defeated", True)
    assert "survive_defeat" in offers(game)
    game.play(dune.end_scene)
    assert offers(game) == {}
    refused(game, "too late", dune.survive_defeat, who="Xan")
    game.edit("Xan", "defeated", False)
    for _ in range(2):
        game.play(dune.strike, who="Ana", target="Xan", asset="Blade", faces=NONE + NONE)
    game.play(dune.survive_defeat, who="Xan")
    assert not game["Xan"].defeated


@pytest.mark.parametrize(
    "leave", [lambda g: g.remove("Ana"), lambda g: g.edit("Ana", "defeated", True)]
)
def test_a_conflict_goes_on_without_the_one_who_kept_the_initiative(leave):
    game = table(momentum=2, conflict={})
    game.play(dune.attempt, who="Ana", faces=ONE)
    game.play(dune.keep_initiative)
    leave(game)
    game.play(dune.pass_turn, who="Bo")
    assert game.scene.conflict.turn == "opposition"


def test_a_defender_cannot_spend_the_threat_that_the_attacker_is_about_to_pay():
    game = table()
    dice = {"effort": {"extra_dice": 1, "in_threat": 1}, "defence": {"extra_dice": 1}}
    refused(game, "needs 1 Threat", dune.strike, who="Ana", target="Xan", **dice)
    game.override("threat", 1)
    game.play(dune.strike, who="Ana", target="Xan", faces=[15] * 6, **dice)
    assert pools(game) == (0, 0, 1)


def test_a_task_that_can_never_score_says_why():
    with pytest.raises(RpgkitError, match="never reach difficulty 5"):
        dune.extended_task(6, 6, difficulty=5).odds()
    assert dune.extended_task(6, 6, difficulty=5, attempts=3).odds("done") == {False: 1}


def test_a_task_needs_a_name():
    refused(table(), "Give it a name", dune.start_task, name=" ")


def test_sides_alternate_and_each_acts_once_a_round():
    game = table()
    game.play(dune.start_conflict)
    refused(game, "not Xan's turn. Next to act: Ana, Bo", dune.pass_turn, who="Xan")
    game.play(dune.pass_turn, who="Ana")
    refused(game, "Next to act: Xan, Yul", dune.pass_turn, who="Bo")
    game.play(dune.pass_turn, who="Yul")
    refused(game, "not Ana's turn", dune.attempt, who="Bo", helpers=["Ana"])
    for name in ("Bo", "Xan", "Bo"):
        game.play(dune.pass_turn, who=name)
    assert (game.scene.conflict.round, game.scene.conflict.acted) == (2, ("Bo",))
    game.play(dune.end_conflict)
    refused(game, "no conflict", dune.end_conflict)


def test_helping_takes_a_turn_and_a_side_with_nobody_left_is_passed_over():
    game = table(conflict={})
    assert (
        game.play(dune.attempt, who="Ana", helpers=["Bo"], faces=[*ONE, 12]).outcome.successes == 2
    )
    game.play(dune.pass_turn, who="Xan")
    refused(game, "Next to act: Yul", dune.pass_turn, who="Bo")


def test_keeping_the_initiative():
    game = table(momentum=1, conflict={})
    game.play(dune.attempt, who="Ana", faces=NONE)
    refused(game, "Only a success", dune.keep_initiative, in_threat=2)
    game.undo()
    game.play(dune.attempt, who="Ana", faces=ONE)
    refused(game, "needs 2 Momentum", dune.keep_initiative)
    game.play(dune.keep_initiative, in_threat=1)
    assert pools(game) == (0, 0, 1)
    assert game.play(dune.attempt, who="Ana", faces=TWO).outcome.momentum == 0
    refused(game, "An enemy must act first", dune.keep_initiative, in_threat=2)
    game.play(dune.attempt, who="Xan", faces=TWO)
    game.play(dune.keep_initiative, again=False)
    assert pools(game) == (0, 0, 0)
    assert game.play(dune.attempt, who="Yul", faces=ONE).outcome.success
    game.play(dune.attempt, who="Bo", faces=ONE)
    refused(game, "Every ally has already acted", dune.keep_initiative, again=False, in_threat=2)


def test_a_foe_falls_at_their_skill_and_survives_once():
    game = table(momentum=1, threat=1)
    blow = {"who": "Ana", "target": "Xan", "asset": "Blade"}
    game.play(dune.strike, faces=TWO + ONE, **blow)
    game.play(dune.strike, faces=ONE + ONE, ties_win=False, **blow)
    assert game["Xan"].harm == 0
    game.play(dune.strike, faces=ONE + ONE, **blow)
    game.play(dune.strike, who="Bo", target="Xan", faces=ONE + ONE)
    assert (game["Xan"].harm, game["Xan"].defeated) == (5, False)
    game.play(dune.press)
    refused(game, "defeated, and cannot act", dune.attempt, who="Xan")
    game.play(dune.survive_defeat, who="Xan")
    assert (pools(game), game.scene.setbacks[0].who, game["Xan"].defeated) == (
        (0, 0, 0),
        "Xan",
        False,
    )
    refused(game, "no task and no foe", dune.press)
    game.play(dune.strike, faces=ONE + ONE, **blow)
    refused(game, "survived already", dune.survive_defeat, who="Xan")


def test_a_minor_foe_falls_at_once_and_only_an_ally_helps():
    game = table(threat=5)
    game.play(dune.strike, who="Bo", target="Yul", faces=ONE + ONE)
    refused(game, "more than a minor", dune.survive_defeat, who="Yul")
    game.play(dune.aid_ally, who="Xan", ally="Yul", faces=ONE)
    assert game["Yul"].defeated
    game.play(dune.aid_ally, who="Xan", ally="Yul", faces=TWO)
    refused(game, "not defeated", dune.aid_ally, who="Xan", ally="Yul")
    game.edit("Yul", "complications", ["Lame"])
    game.play(dune.aid_ally, who="Xan", ally="Yul", complication="Lame", faces=TWO)
    assert game["Yul"].complications == ()


def test_targeted_assets_are_set_aside_or_destroyed():
    game = table()
    game.edit("Xan", "assets", ["Sabre", {"name": "Spy", "tangible": False}])
    aim = {"who": "Ana", "target": "Xan"}
    game.play(dune.target_asset, asset="Spy", faces=ONE, **aim)
    game.play(dune.target_asset, asset="Spy", faces=TWO, **aim)
    game.play(dune.target_asset, asset="Sabre", wielded=True, faces=ONE + ONE, **aim)
    assert [(asset.name, asset.set_aside) for asset in game["Xan"].assets] == [("Sabre", True)]
    game.play(dune.start_conflict, first="opposition")
    game.play(dune.recover_asset, who="Xan", asset="Sabre")
    assert (game["Xan"].assets[0].set_aside, game.scene.conflict.acted) == (False, ("Xan",))


def test_a_subtle_move_keeps_the_initiative_for_free():
    game = palace(momentum=4, conflict={})
    refused(game, "Move first", dune.strike, who="Ana", target="Xan")
    refused(game, "Hall is not next to Gate", dune.move_asset, who="Ana", zone="Hall")
    game.play(dune.move_asset, who="Ana", zone="Yard", faces=TWO)
    assert offers(game).keys() == {"keep_initiative", "move_further"}
    refused(game, "not next to Yard", dune.move_further, zone="Vault")
    game.play(dune.move_further, zone="Hall")
    refused(game, "follows a successful move", dune.move_further, zone="Vault")
    game.play(dune.keep_initiative)
    assert (game["Ana"].zone, pools(game), offers(game)) == ("Hall", (0, 2, 0), {})


@pytest.mark.parametrize(("faces", "zone"), [(TWO, "Yard"), (ONE, "")])
def test_a_bold_or_failed_move_shifts_one_enemy_asset(faces, zone):
    game = palace(conflict={})
    game.play(dune.move_asset, who="Ana", asset="Blade", zone="Yard", manner="bold", faces=faces)
    assert (game["Ana"].zone, game["Ana"].assets[0].zone) == ("Gate", zone)
    refused(game, "needs 2 Momentum" if zone else "Only a success", dune.keep_initiative)
    refused(game, "does not let Ana", dune.shift_asset, who="Ana", zone="Yard")
    game.play(dune.shift_asset, who="Xan", asset="Sabre", zone="Vault")
    assert game["Xan"].assets[0].zone == "Vault"
    refused(game, "does not let Xan", dune.shift_asset, who="Xan", zone="Yard")


def test_defensive_assets_count_in_the_targets_zone():
    game = palace()
    zones = {"Wall": "Hall", "Guard": "Hall", "Moat": "Yard"}
    game.edit(
        "Yul", "assets", [{"name": n, "zone": z, "defensive": True} for n, z in zones.items()]
    )
    game.play(dune.place, who="Ana", asset="Blade", zone="Hall")
    blow = {"who": "Ana", "target": "Xan", "asset": "Blade"}
    assert game.play(dune.strike, faces=ONE + THREE, **blow).outcome[:4] == (True, 3, 3, 0)
    assert game.play(dune.strike, faces=THREE + FOUR, **blow).outcome[:4] == (False, 4, 5, 0)


def test_moving_and_targeting_can_be_made_harder_or_easier():
    game, aim = palace(), {"who": "Bo", "target": "Xan", "asset": "Sabre"}
    game.play(dune.move_asset, who="Ana", zone="Yard", modifier=1, faces=TWO)
    assert game["Ana"].zone == "Gate"
    game.play(dune.place, who="Bo", zone="Hall")
    assert not game.play(
        dune.target_asset, wielded=True, modifier=1, faces=ONE + ONE, **aim
    ).outcome.success
    assert game.play(
        dune.target_asset, wielded=False, modifier=-1, faces=ONE, **aim
    ).outcome.success


def test_a_conflict_cannot_be_started_again_to_give_turns_back():
    refused(table(conflict={}), "under way", dune.start_conflict)
