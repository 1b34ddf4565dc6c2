"""What one move leaves for the next. Numbers are the rulebook's lines."""

import pytest

from rpgkit.systems import dune
from tests.systems.dune.tables import FOUR, THREE, TWO, palace, pools, table
from tests.systems.playing import offers, refused


@pytest.mark.parametrize(
    ("move", "choices"), [(dune.pass_turn, {}), (dune.recover_asset, {"asset": "Sabre"})]
)
def test_momentum_past_the_cap_does_not_outlast_a_turn_with_no_test(move, choices):
    """337."""
    game = table(momentum=5, conflict={})
    game.edit("Xan", "assets", [{"name": "Sabre", "set_aside": True}])
    game.play(dune.attempt, who="Ana", faces=FOUR)
    game.play(move, who="Xan", **choices)
    assert pools(game) == (0, 6, 0)


def test_a_question_paid_with_fresh_momentum_is_refunded_beside_a_full_pool():
    """342."""
    game = table(momentum=6)
    game.play(dune.attempt, who="Ana", faces=THREE)
    (reminder,) = dune.ask(game.scene).reminders
    game.play(dune.ask)
    game.play(reminder.offer.rule, **reminder.offer.arguments)
    assert pools(game) == (2, 6, 0)


def test_a_late_refund_leaves_the_enemy_their_surplus():
    """342, 361."""
    game = table()
    game.play(dune.attempt, who="Xan", faces=THREE)
    game.play(dune.gain_momentum, fresh=True)
    assert pools(game) == (1, 0, 2)


def test_an_enemys_question_is_not_refunded_to_the_players():
    """342."""
    assert not dune.ask(table(threat=1).scene, by="Xan").reminders


def test_an_asset_is_improvised_only_for_an_ally_in_reach():
    """282, 286."""
    game = palace()
    game.play(dune.place, who="Bo", zone="Vault")
    refused(game, "Move first", dune.improvise, who="Ana", name="Wall", ally="Bo")
    game.play(dune.place, who="Ana", zone="Vault", asset="Blade")
    game.play(dune.improvise, who="Ana", name="Wall", ally="Bo", faces=TWO)
    assert [asset.name for asset in game["Bo"].assets] == ["Wall"]


@pytest.mark.parametrize("tangible", [True, False])
def test_a_lost_asset_moves_no_further(tangible):
    """275, 301."""
    game = palace(momentum=6)
    game.edit("Ana", "assets", [{"name": "Scout", "tangible": tangible}])
    game.play(dune.move_asset, who="Ana", asset="Scout", faces=[1, 20])
    game.play(dune.suffer_complication, asset="Scout")
    assert "move_further" not in offers(game)
    refused(game, "follows a", dune.move_further)


def test_a_harder_test_costs_one_step_unless_told():
    """368."""
    game = table(threat=3)
    game.play(dune.spend_threat, reason="difficulty")
    assert game.scene.threat == 1
