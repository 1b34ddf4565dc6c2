"""A forecast is the table's own moves."""

from fractions import Fraction
from itertools import pairwise

import pytest

from rpgkit import Game
from rpgkit.rules import names
from rpgkit.systems import fucube
from tests.systems.playing import first_figures, forecast_agrees

PARTY = names(fucube.SYSTEM.ready_made)


def test_between_minions_with_no_aura_the_first_roll_decides():
    game = Game(fucube, [])
    game.play(fucube.add_minion, name="Guard", dice=4)
    game.play(fucube.add_minion, name="Thief", dice=2)
    # Two bonus dice: three or more successes among seven dice.
    assert game.forecast(["Guard"], ["Thief"]).wins == Fraction(128 - 1 - 7 - 21, 128)


@pytest.mark.parametrize("tactic", ["plain", "stubborn", "all_out"])
def test_a_small_forecast_agrees_with_its_estimate_and_with_play(tactic):
    game = Game(fucube)
    game.add(fucube.SYSTEM.opponents[2])
    game.edit("Maëlle", "aura", 2)
    game.play(fucube.attempt, who="Maëlle", seed=1)
    forecast_agrees(game, ["Maëlle"], ["Guild enforcer"], fights=80, tactic=tactic)


def test_the_opponents_go_from_a_nuisance_to_a_deadly_one():
    chances = []
    for opponent in fucube.SYSTEM.opponents:
        game = Game(fucube)
        game.add(opponent, count=2)
        chances.append(first_figures(game.forecast(PARTY, names(game.scene.characters[3:]))))
    assert chances[0].low > 0.8 and chances[-1].high < 0.3
    assert all(easier.high >= harder.low for easier, harder in pairwise(chances))
