"""Every price in Momentum, Threat and Determination."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit.systems import dune
from tests.systems.dune.tables import FOUR, NONE, ONE, THREE, pools, table
from tests.systems.playing import refused


def test_three_momentum_buy_two_dice_and_a_third_costs_threat():
    game = table(momentum=3)
    refused(game, "needs 6 Momentum, and the players have 3", dune.attempt, who="Ana", extra_dice=3)
    game.play(dune.attempt, who="Ana", extra_dice=2, faces=[15] * 4)
    assert pools(game) == (0, 0, 0)
    game.undo()
    game.play(dune.attempt, who="Ana", extra_dice=3, in_threat=3, faces=[15] * 5)
    assert pools(game) == (0, 0, 3)


@given(st.integers(0, 6), st.integers(0, 3), st.integers(0, 7))
def test_dice_are_paid_in_any_mix_or_refused(momentum, dice, threat):
    game, price = table(momentum=momentum), [0, 1, 3, 6][dice]
    arguments = {"who": "Ana", "extra_dice": dice, "in_threat": threat}
    if threat <= price <= momentum + threat:
        game.play(dune.attempt, faces=[15] * (2 + dice), **arguments)
        assert pools(game) == (0, momentum + threat - price, threat)
    else:
        refused(
            game,
            "cannot be paid in Threat" if threat > price else "Momentum",
            dune.attempt,
            **arguments,
        )


def test_the_pool_holds_six_and_fresh_momentum_is_spent_first():
    game = table(momentum=5)
    refused(game, "no fresh Momentum", dune.bank_momentum)
    game.play(dune.attempt, who="Ana", faces=FOUR)
    game.play(dune.bank_momentum)
    assert pools(game) == (0, 6, 0)
    game.undo()
    game.play(dune.ask, questions=4)
    assert pools(game) == (0, 4, 0)
    game.play(dune.gain_momentum, amount=3)
    assert pools(game) == (0, 6, 0)


def test_an_enemy_pays_in_threat_and_banks_threat():
    game = table(momentum=4, threat=3)
    refused(game, "needs 6 Threat", dune.attempt, who="Xan", extra_dice=3)
    game.play(dune.attempt, who="Xan", extra_dice=2, faces=THREE + NONE)
    assert pools(game) == (2, 4, 0)
    refused(game, "players have 4", dune.ask, questions=5)
    game.play(dune.bank_momentum)
    assert pools(game) == (0, 4, 2)


def test_traits_and_threat_move_the_difficulty():
    game = table(threat=3, traits=["Dark"])
    refused(game, "needs 4 Threat", dune.attempt, who="Ana", raised=2)
    refused(game, "players' tests only", dune.attempt, who="Xan", raised=1)
    game.play(dune.attempt, who="Ana", raised=1, hindered_by=["Dark"], faces=FOUR)
    assert pools(game) == (1, 0, 1)
    game.play(dune.attempt, who="Ana", helped_by=["Noble", "Blade"], faces=ONE)
    assert pools(game) == (1, 1, 1)


def test_determination_and_focus():
    game = table()
    assert (
        game.play(
            dune.attempt, who="Ana", determination=True, focus=True, faces=[6]
        ).outcome.successes
        == 4
    )
    refused(game, "no Determination", dune.attempt, who="Ana", determination=True)
    refused(game, "no focus", dune.attempt, who="Bo", focus=True)
    for _ in range(2):
        game.play(dune.gain_determination, who="Bo")
    refused(game, "already holds 3", dune.gain_determination, who="Bo")
    game.play(dune.start_session)
    assert (pools(game), game["Ana"].determination, game["Bo"].determination) == ((0, 0, 4), 1, 3)


@pytest.mark.parametrize(
    ("move", "arguments", "pool", "price"),
    [
        (dune.ask, {"questions": 3}, "momentum", 3),
        (dune.create_asset, {"who": "Bo", "name": "Rope"}, "momentum", 2),
        (dune.create_asset, {"who": "Bo", "name": "Rope", "permanent": True}, "momentum", 4),
        (dune.create_asset, {"who": "Xan", "name": "Rope"}, "threat", 2),
        (dune.change_trait, {"side": "opposition", "new": "Alarm"}, "threat", 2),
        (dune.spend_threat, {"reason": "rival_house"}, "threat", 1),
        (dune.spend_threat, {"amount": 5}, "threat", 5),
    ],
)
def test_a_price_is_paid_exactly(move, arguments, pool, price):
    game = table(**{pool: price - 1})
    refused(game, f"needs {price} {pool.title()}", move, **arguments)
    game.override(pool, price)
    game.play(move, **arguments)
    assert pools(game) == (0, 0, 0)


def test_threat_has_its_limits():
    game = table()
    refused(game, "1 Threat at most", dune.add_threat, amount=2)
    refused(game, "2 Threat at most", dune.add_threat, reason="circumstances", amount=3)
    game.play(dune.add_threat, reason="circumstances", amount=2)
    refused(game, "exactly 1", dune.spend_threat, reason="rival_house", amount=2)
    assert pools(game) == (0, 0, 2)


def test_complications_are_bought_off_or_lengthen_a_task():
    game = table(tasks=[("Vault", 8)])
    game.play(dune.oppose, who="Ana", target="Xan", faces=[20, 15, 20, 20])
    refused(game, "needs 2 Threat", dune.buy_off, who="Xan")
    game.play(dune.buy_off, who="Ana")
    assert game.scene.threat == 2
    game.play(dune.buy_off, who="Xan")
    refused(game, "Give it a name", dune.suffer_complication, who="Ana")
    game.play(dune.suffer_complication, who="Ana", task="Vault")
    assert (game.scene.threat, game.scene.setbacks, game.scene.tasks[0].requirement) == (0, (), 9)


def test_a_task_scores_two_a_pass_and_one_a_momentum():
    game = table()
    game.play(dune.start_task, name="Vault")
    game.play(dune.work_on_task, who="Ana", task="Vault", difficulty=2, faces=ONE)
    refused(game, "scored on no task", dune.press)
    game.play(dune.work_on_task, who="Ana", task="Vault", faces=THREE)
    refused(game, "needs 3 Momentum", dune.press, points=3)
    game.play(dune.press, points=2)
    assert (game.scene.tasks[0].points, pools(game)) == (4, (0, 0, 0))


def test_the_end_of_a_scene():
    game = table(momentum=6, conflict={}, zones=["Hall"])
    for name in ("Rope", "Lamp"):
        game.play(dune.create_asset, who="Bo", name=name)
    game.play(dune.keep_asset, who="Bo", asset="Lamp")
    assert pools(game) == (0, 0, 0)
    game.edit("Xan", "harm", 3)
    game.play(dune.target_asset, who="Ana", target="Xan", asset="Sabre", wielded=False, faces=FOUR)
    game.play(dune.end_scene)
    assert (pools(game), game.scene.conflict, game.scene.zones) == ((0, 1, 0), None, ())
    assert ([asset.name for asset in game["Bo"].assets], game["Xan"]) == (["Lamp"], table()["Xan"])


def test_any_test_is_made_harder_for_two_threat_a_step():
    game = table(threat=5)
    refused(game, "costs 2 Threat", dune.spend_threat, reason="difficulty", amount=3)
    game.play(dune.spend_threat, reason="difficulty", amount=4)
    assert pools(game) == (0, 0, 1)
