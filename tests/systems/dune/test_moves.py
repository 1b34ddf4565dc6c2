"""What each move does to the table."""

import pytest

from rpgkit import RpgkitError
from rpgkit.systems import dune
from tests.systems.dune.tables import NONE, ONE, pools, table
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
    game.play(dune.attack, who="Ana", target="Yul", faces=NONE + NONE)
    refused(game, "Yul needs no more", dune.press)


def test_a_defeat_cannot_be_survived_in_a_later_scene():
    game = table(threat=5)
    game.edit("Xan", "defeated", True)
    assert "survive_defeat" in offers(game)
    game.play(dune.end_scene)
    assert offers(game) == {}
    refused(game, "earlier scene", dune.survive_defeat, who="Xan")
    game.edit("Xan", "defeated", False)
    for _ in range(2):
        game.play(dune.attack, who="Ana", target="Xan", asset="Blade", faces=NONE + NONE)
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
    refused(game, "needs 1 Threat", dune.attack, who="Ana", target="Xan", **dice)
    game.override("threat", 1)
    game.play(dune.attack, who="Ana", target="Xan", faces=[15] * 6, **dice)
    assert pools(game) == (0, 0, 1)


def test_a_task_that_can_never_score_says_why():
    with pytest.raises(RpgkitError, match="never reach difficulty 5"):
        dune.extended_task(6, 6, difficulty=5).odds()
    assert dune.extended_task(6, 6, difficulty=5, attempts=3).odds("done") == {False: 1}


def test_a_task_needs_a_name():
    refused(table(), "Give it a name", dune.start_task, name=" ")
