"""A forecast is the table's own moves."""

from fractions import Fraction
from itertools import pairwise

import pytest

from rpgkit import Game
from rpgkit.play.forecasting.figures import Referee
from rpgkit.rules import names
from rpgkit.systems import fucube
from tests.systems.playing import first_figures, forecast_agrees

PARTY = names(fucube.SYSTEM.ready_made)


def test_between_minions_with_no_aura_the_first_roll_decides():
    game = Game(fucube, [])
    game.play(fucube.add_minion, name="Guard", dice=4)
    game.play(fucube.add_minion, name="Thief", dice=2)
    # Two bonus dice: three or more successes among seven dice.
    assert game.forecast(["Guard"], ["Thief"], 1, "plain", "plain").wins == Fraction(
        128 - 1 - 7 - 21, 128
    )


@pytest.mark.parametrize("tactic", ["plain", "stubborn", "all_out"])
def test_a_small_forecast_agrees_with_its_estimate_and_with_play(tactic):
    game = Game(fucube)
    game.add(fucube.SYSTEM.opponents[2])
    game.edit("Maëlle", "aura", 2)
    game.play(fucube.attempt, who="Maëlle", seed=1)
    forecast_agrees(
        game, ["Maëlle"], ["Guild enforcer"], fights=80, tactic=tactic, foes_tactic="plain"
    )


def test_the_opponents_go_from_a_nuisance_to_a_deadly_one():
    chances = []
    for opponent in fucube.SYSTEM.opponents:
        game = Game(fucube)
        game.add(opponent, count=2)
        chances.append(first_figures(game.forecast(PARTY, names(game.scene.characters[3:]))))
    assert chances[0].low > 0.8 and chances[-1].high < 0.3
    assert all(easier.high >= harder.low for easier, harder in pairwise(chances))


def moves_in(party, foes, plays=5):
    game = Game(fucube, party)
    for foe in foes:
        game.add(fucube.SYSTEM.opponents[foe], count=1)
    forecast = game.forecast(names(party), names(game.scene.characters[len(party) :]))
    return [entry.line for seed in range(plays) for entry in forecast.play(seed).game.journal]


def test_the_usual_tactic_helps_rerolls_and_takes_a_condition_on_a_but():
    lines = moves_in(fucube.SYSTEM.ready_made, [4, 4], plays=12)
    strikes = [line["arguments"] for line in lines if line["move"] == "fucube.strike"]
    assert any("Ysoline" in strike.get("helped_by", ()) for strike in strikes)
    assert any(line["move"] == "fucube.pay_reroll" for line in lines)
    assert any("Battered" in str(line["changes"]) for line in lines)


def test_a_helper_gives_up_their_attack():  # 412
    game = Game(fucube)
    game.add(fucube.SYSTEM.opponents[5])
    fight, busy = game.forecast(PARTY, ["Brass sentinel"]).question.fight(), []
    for now, *_ in Referee(fight).moves(1):
        busy = [] if now.opens else busy
        if now.move and now.move.rule is fucube.strike:
            busy += [now.move.arguments["who"], *now.move.arguments.get("helped_by", ())]
            assert len(busy) == len(set(busy))
    assert busy


def test_a_mage_and_an_archer_use_what_they_have():
    mage = fucube.SYSTEM.ready_made[2].changed(magic={"negative": 3})
    archer = fucube.SYSTEM.ready_made[0].changed(weapons=[("Crossbow", 2)])
    assert "fucube.cast_spell" in {line["move"] for line in moves_in([mage], [2])}
    assert "fucube.shoot" in {line["move"] for line in moves_in([archer], [2])}


def test_no_blow_is_advised_with_a_school_of_magic_or_a_weakness_for_its_asset():
    game = Game(fucube, fucube.SYSTEM.ready_made[2:])
    game.add(fucube.SYSTEM.opponents[1])
    now = game.forecast(["Ysoline"], ["Town watchman"]).question.fight().start
    usual = fucube.strike.invite(who="Ysoline", target="Town watchman", assets=["Well read"])
    moves = now.seen_by(0).moves(game["Ysoline"], [usual])
    assert moves[1:] and {tuple(move.arguments["assets"]) for move in moves} == {("Well read",)}
