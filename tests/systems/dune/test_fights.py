"""Duels and forecasts are the table's own moves."""

from itertools import pairwise

import pytest

from rpgkit import Game
from rpgkit.rules import names
from rpgkit.systems import dune
from rpgkit.systems.dune.tactics import Policy, duel_fight
from tests.systems.playing import (
    first_figures,
    forecast_agrees,
    wins_at_the_table,
    within_sampling_error,
)

IDRIS, SABETH, LIO, ORSK, BLADE = dune.SYSTEM.ready_made


@pytest.mark.parametrize(
    ("second", "policies", "fights"),
    [(BLADE, (Policy.PLAIN, Policy.PLAIN), 1700), (ORSK, (Policy.ALL_OUT, Policy.STUBBORN), 300)],
)
def test_fights_at_the_table_agree_with_the_duel(second, policies, fights):
    first = LIO.changed(harm=3)
    exact = dune.duel(first, second, *policies).odds("winner")["first"]
    won = wins_at_the_table(dune.SYSTEM, duel_fight(first, second, policies), fights)
    assert within_sampling_error(won, fights, exact)


def test_a_forecast_does_not_stab_with_an_informer():
    def wins(quality):
        informer = {"name": "Informer", "tangible": False, "quality": quality}
        game = Game(dune, [SABETH.changed(assets=["Knife", informer]), ORSK])
        return game.forecast(
            [SABETH.name], [ORSK.name], tactic="plain", foes_tactic="plain", exact=True
        ).wins

    assert wins(2) == wins(0)


def test_the_defeated_win_no_duel():
    assert dune.duel(IDRIS.changed(defeated=True), ORSK).odds("winner").of("first") == 0


def test_the_switch_on_ties_reaches_the_duel():
    # Two like minor characters: the first hit wins, so the first wins p / (1 - (1 - p)²).
    for ties_win in (True, False):
        hit = dune.contest(6, 5, 6, 5, ties_win=ties_win).odds("success")[True]
        duel = dune.duel(BLADE, BLADE, ties_win=ties_win)
        assert duel.odds("winner")["first"] == hit / (1 - (1 - hit) ** 2)


def test_a_small_forecast_agrees_with_its_estimate_and_with_play():
    forecast_agrees(
        Game(dune),
        ["Idris Varn"],
        ["Captain Orsk", "Hired blade"],
        tactic="plain",
        foes_tactic="plain",
        fights=100,
    )


def test_the_opponents_go_from_a_nuisance_to_a_deadly_one():
    party, chances = names([IDRIS, SABETH, LIO]), []
    for opponent in dune.SYSTEM.opponents:
        game = Game(dune, [IDRIS, SABETH, LIO])
        game.add(opponent, count=2)
        chances.append(first_figures(game.forecast(party, names(game.scene.characters[3:]))))
    assert chances[0].low > 0.8 and chances[-1].high < 0.3
    assert all(easier.high >= harder.low for easier, harder in pairwise(chances))
