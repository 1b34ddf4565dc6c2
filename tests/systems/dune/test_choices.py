"""Whose choice is whose, and what is chosen if nobody says. Numbers are the rulebook's lines."""

import pytest

from rpgkit import RpgkitError
from rpgkit.systems import dune
from tests.systems.dune.tables import FOUR, NONE, ONE, TWO, palace, pools, table
from tests.systems.playing import offers, refused


@pytest.mark.parametrize(
    ("move", "choices", "price"),
    [
        (dune.ask, {}, 1),
        (dune.change_trait, {"new": "Smoke"}, 2),
        (dune.keep_trait, {"trait": "Fog"}, 2),
        (dune.change_complication, {"who": "Bo", "new": "Lame"}, 2),
    ],
)
def test_each_seat_spends_its_own_sides_pool_and_loses_no_follow_up(move, choices, price):
    """305, 340, 342, 371."""
    game = table(momentum=6, threat=6, traits=["Fog"], conflict={})
    game.play(dune.attempt, who="Ana", faces=ONE)
    game.seat("Ana").propose(move, **choices).approve()
    assert pools(game) == (0, 6 - price, 6)
    game.seat("Xan").propose(dune.change_trait, new="Alarm").approve()
    assert pools(game) == (0, 6 - price, 4) and "keep_initiative" in offers(game)
    with pytest.raises(RpgkitError, match="not for Ana to choose"):
        game.seat("Ana").propose(dune.change_trait, new="Rain", side="opposition")


def test_whoever_shares_a_complication_may_buy_it_off():
    """333, 355."""
    game = table(threat=2)
    game.play(dune.oppose, who="Xan", target="Ana", helpers=["Bo"], faces=[*ONE, 20, 20, 19])
    with pytest.raises(RpgkitError, match="Yul does not share"):
        game.seat("Yul").propose(dune.buy_off)
    game.seat("Bo").propose(dune.buy_off).approve()
    assert ([owed.who for owed in game.scene.setbacks], game.scene.threat) == (["Xan"], 4)


def test_only_the_game_master_lengthens_a_task_and_then_names_nothing():
    """195."""
    game = table(tasks=[("Vault", 4)])
    game.play(dune.work_on_task, who="Ana", task="Vault", faces=[5, 20])
    with pytest.raises(RpgkitError, match="not for Ana to choose"):
        game.seat("Ana").propose(dune.suffer_complication, task="Vault")
    refused(game, "does one thing", dune.suffer_complication, name="Lame", task="Vault")


def test_an_enemys_fresh_momentum_is_threat_to_spend():
    """361, 373."""
    game = table()
    game.play(dune.attempt, who="Xan", faces=FOUR)
    game.play(dune.spend_threat, reason="rival_house")
    assert pools(game) == (2, 0, 0)


def test_after_a_bold_move_the_mover_chooses_what_moves():
    """278."""
    game = palace()
    game.play(dune.move_asset, who="Ana", manner="bold", faces=TWO)
    for other in "Xan", "Bo":
        with pytest.raises(RpgkitError, match=f"not for {other} to choose"):
            game.seat(other).propose(dune.shift_asset, who="Xan")
    game.seat("Ana").propose(dune.shift_asset, who="Xan", zone="Vault").approve()
    assert game["Xan"].zone == "Vault" and "shift_asset" not in offers(game)


def test_after_a_failed_move_an_enemy_moves_what_is_their_own():
    """278."""
    game = palace()
    game.play(dune.move_asset, who="Xan", zone="Yard", faces=NONE)
    with pytest.raises(RpgkitError, match="not for Xan to choose"):
        game.seat("Xan").propose(dune.shift_asset, who="Ana")
    with pytest.raises(RpgkitError, match="only what is their own"):
        game.seat("Bo").propose(dune.shift_asset, who="Ana")
    game.seat("Ana").propose(dune.shift_asset).approve()
    assert game["Ana"].zone == "Yard"


def test_an_asset_moves_on_from_its_own_zone():
    """275, 278."""
    game = palace()
    game.play(dune.place, who="Ana", asset="Blade", zone="Vault")
    game.play(dune.place, who="Xan", asset="Sabre", zone="Vault")
    game.play(dune.move_asset, who="Ana", asset="Blade", manner="bold", faces=TWO)
    game.play(dune.shift_asset, who="Xan", asset="Sabre")
    assert game["Ana"].assets[0].zone == game["Xan"].assets[0].zone == "Hall"


def test_an_asset_in_reach_is_targeted_with_whatever_reaches_it():
    """282, 285, 301."""
    game = palace()
    game.edit("Xan", "assets", ["Sabre", {"name": "Spy", "tangible": False, "zone": "Gate"}])
    game.play(dune.target_asset, who="Ana", target="Xan", faces=TWO)
    refused(game, "Move first", dune.target_asset, who="Ana", target="Xan")
    game.play(dune.place, who="Ana", asset="Blade", zone="Hall")
    game.play(dune.target_asset, who="Ana", target="Xan", faces=NONE + ONE)
    assert [(asset.name, asset.set_aside) for asset in game["Xan"].assets] == [("Sabre", True)]


@pytest.mark.parametrize(("face", "successes"), [(16, 2), (17, 1)])
def test_a_helper_who_names_only_a_skill_keeps_their_best_drive(face, successes):
    """333: Move 8 and Truth 8."""
    game = table()
    game.edit("Bo", "skills", [4, 4, 4, 8, 4])
    game.edit("Bo", "drives", [4, 4, 4, 4, 8])
    help_ = {"helpers": ["Bo"], "ways_of_helping": [{"name": "Bo", "skill": "move"}]}
    test = game.play(dune.attempt, who="Ana", faces=[*ONE, face], **help_)
    assert test.outcome.successes == successes
