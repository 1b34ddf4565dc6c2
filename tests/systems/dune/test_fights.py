"""Duels and forecasts are the table's own moves."""

from dataclasses import replace
from statistics import fmean

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.play.forecasting.figures import Referee
from rpgkit.rules import named, names, step
from rpgkit.systems import dune
from rpgkit.systems.dune.competent import COMPETENT
from rpgkit.systems.dune.tactics import Policy, duel_fight
from tests.searching import wins, wins_under_orders
from tests.systems.playing import (
    forecast_agrees,
    wins_at_the_table,
    within_sampling_error,
)

IDRIS, SABETH, LIO, ORSK, BLADE = dune.SYSTEM.ready_made
OPPONENTS = dune.SYSTEM.opponents
MASTER = named(OPPONENTS, "Imperial swordmaster")


@pytest.mark.parametrize(
    ("second", "policies", "fights"),
    [(BLADE, (Policy.PLAIN, Policy.PLAIN), 400), (ORSK, (Policy.ALL_OUT, Policy.STUBBORN), 80)],
)
def test_fights_at_the_table_agree_with_the_duel(second, policies, fights):
    first = LIO.changed(harm=3)
    exact = dune.duel(first, second, *policies).odds("winner")["first"]
    won = wins_at_the_table(dune.SYSTEM, duel_fight(first, second, policies), fights)
    assert within_sampling_error(won, fights, exact)


def test_a_forecast_does_not_stab_with_an_informer():
    def chance(quality):
        informer = {"name": "Informer", "tangible": False, "quality": quality}
        game = Game(dune, [SABETH.changed(assets=["Knife", informer]), ORSK])
        return game.forecast(
            [SABETH.name], [ORSK.name], tactic="plain", foes_tactic="plain", exact=True
        ).wins

    assert chance(2) == chance(0)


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
        fights=40,
    )


def test_the_opponents_go_from_a_nuisance_to_a_deadly_one():
    def chances(hero, foes):
        asked = (forecast_of([hero], [foe]).question for foe in foes)
        return [fmean(wins(question, COMPETENT, range(16))) for question in asked]

    # The weaker are told apart by a weak hero, and the stronger by a strong one.
    lesser, greater = chances(SABETH, OPPONENTS[:3]), chances(IDRIS, OPPONENTS[2:5])
    assert lesser[0] > 0.8 and greater[-1] < 0.6
    assert all(ranked == sorted(ranked, reverse=True) for ranked in (lesser, greater))
    masters = [MASTER, MASTER.changed(name="Second swordmaster")]
    assert sum(wins(forecast_of([IDRIS, SABETH, LIO], masters).question, COMPETENT, range(8))) < 3


def forecast_of(party, foes, orders=None, **scene):
    game = Game(dune, [*party, *foes])
    for field, value in scene.items():
        game.override(field, value)
    return game.forecast(names(party), names(foes), **orders or {})


def moves_of(forecast, seeds=(1, 2, 3)):
    """Each move of a few fights, as a step from its scene."""
    referee = Referee(forecast.question.fight())
    moments = [now for seed in seeds for now, *_ in referee.moves(seed) if now.move]
    return [step(now.scene, now.move.rule, **now.move.arguments) for now in moments]


@pytest.fixture(scope="module")
def moves():
    return moves_of(forecast_of([IDRIS, SABETH, LIO], [MASTER, BLADE], momentum=6, threat=6))


def test_a_competent_table_uses_what_it_has(moves):
    attacks = [move.arguments for move in moves if move.rule is dune.strike]
    assert any(attack["helpers"] for attack in attacks)
    for side in "effort", "defence":
        assert any(attack[side].extra_dice for attack in attacks)
        assert any(attack[side].determination for attack in attacks)
    used = {move.rule for move in moves}
    assert {dune.target_asset, dune.press, dune.keep_initiative, dune.survive_defeat} <= used


def test_whoever_has_a_blade_parries(moves):
    for attack in (move.arguments for move in moves if move.rule is dune.strike):
        assert bool(attack["defence"].parried_with) == (attack["target"] != SABETH.name)


def test_threat_is_added_only_once_momentum_is_spent(moves):
    attacks = [move for move in moves if move.rule is dune.strike]
    paid = [(move.scene.banked().momentum, move.arguments["effort"]) for move in attacks]
    owing = [(held, effort) for held, effort in paid if effort.in_threat]
    assert owing
    assert all(held + e.in_threat == (0, 1, 3, 6)[e.extra_dice] for held, e in owing)  # [339]


def test_nobody_picks_up_a_shield_only_to_lose_it_again(moves):
    assert dune.recover_asset not in {move.rule for move in moves}


def disarmed_masters_move(party, threat):
    sword, *defences = MASTER.assets
    disarmed = MASTER.changed(assets=[sword.changed(set_aside=True), *defences])
    seen = forecast_of(party, [disarmed], threat=threat).question.fight().settled().seen_by(1)
    return COMPETENT.act(seen, seen.friends[0])


def test_a_lost_sword_is_picked_up():
    move = disarmed_masters_move([IDRIS, LIO], threat=0)
    assert (move.rule, move.arguments["asset"]) == (dune.recover_asset, MASTER.assets[0].name)


def test_nobody_stoops_for_a_sword_with_the_threat_to_win_without_it():
    assert disarmed_masters_move([IDRIS], threat=20).rule is not dune.recover_asset


def test_dice_are_bought_to_keep_hold_of_a_sword():
    seen = forecast_of([IDRIS], [MASTER], threat=20).question.fight().settled().seen_by(1)
    attack = dune.target_asset.invite(
        who=IDRIS.name, target=MASTER.name, asset=MASTER.assets[0].name
    )
    assert COMPETENT.defend(seen, attack)["defence"]["extra_dice"] > 0


def test_a_search_counts_a_refused_fight_as_lost():
    question = forecast_of([IDRIS], [MASTER], threat=1000).question
    overflowing = replace(
        COMPETENT,
        act=lambda seen, who: dune.strike.invite(
            who=who.name, target=MASTER.name, effort={"extra_dice": 3, "in_threat": 6}
        ),
    )
    with pytest.raises(RpgkitError, match="from 0 to 1000"):
        wins(question, overflowing, [1])
    assert wins_under_orders(question, overflowing, [1, 2]) == [False, False]


@pytest.mark.parametrize("harm", [0, 5])
def test_nobody_hammers_at_defences_that_they_cannot_pass(harm):
    walled = ORSK.changed(
        harm=6, assets=[{"name": f"Wall {n}", "defensive": True} for n in "ABCDE"]
    )
    assert (
        forecast_of([SABETH.changed(harm=harm)], [walled], threat=2)
        .question.fight()
        .settled()
        .move.rule
        is dune.target_asset
    )


def test_a_target_does_not_see_what_the_attacker_will_buy():
    seen = forecast_of([IDRIS], [ORSK, BLADE], threat=6).question.fight().settled().seen_by(1)
    attacks = (
        dune.strike.invite(who=IDRIS.name, target=ORSK.name, effort={"extra_dice": dice})
        for dice in (0, 3)
    )
    first, second = (COMPETENT.defend(seen, attack) for attack in attacks)
    assert first == second


def test_each_foe_fights_and_yields_as_told():
    orders = {"foes_tactic": {BLADE.name: "plain"}, "yields": {ORSK.name: "hurt"}}
    moves = moves_of(forecast_of([IDRIS, LIO], [ORSK, BLADE], orders, threat=6))
    attacks = [move.arguments for move in moves if move.rule is dune.strike]
    parried = {attack["target"] for attack in attacks if attack["defence"].parried_with}
    assert ORSK.name in parried and BLADE.name not in parried
    assert not any(
        move.scene[ORSK.name].harm
        for move in moves
        if move.actor == ORSK.name and move.rule is dune.strike
    )
    assert any(move.rule.name == "leave_the_fight" for move in moves)


def test_advice_buys_dice_with_threat_and_can_be_played():
    game = Game(dune, [IDRIS.changed(complications=["Dazed"]), SABETH, ORSK])
    advice = game.advise(IDRIS.name, party=[IDRIS.name, SABETH.name], foes=[ORSK.name])
    advice.advance()
    played = [step(game.scene, o.invitation.rule, **o.invitation.arguments) for o in advice.latest]
    assert len({move.arguments["effort"].in_threat for move in played}) > 1
    own = [move.arguments["circumstances"] for move in played if move.actor == IDRIS.name]
    assert {circumstances.hindered_by for circumstances in own} == {("Dazed",)}
