"""Duels and forecasts are the table's own moves."""

from itertools import pairwise
from random import Random

import pytest

from rpgkit import Game
from rpgkit.rules import Fight, names
from rpgkit.systems import galactique as g
from rpgkit.systems.galactique.combat.bouts import Policy
from rpgkit.systems.galactique.tactics import COMBAT, Style, duel_scene, tactic_of
from tests.systems.playing import (
    first_figures,
    forecast_agrees,
    wins_at_the_table,
    within_sampling_error,
)

BRANN, ORIANE, MAELIS, PIM, GUARD = g.SYSTEM.ready_made
HUNTER, OFFICER, RAIDER = g.SYSTEM.opponents[2:5]


@pytest.mark.parametrize(
    ("first", "second", "policies", "fights"),
    [
        (BRANN.changed(damage=16), GUARD.changed(damage=18), ("equilibrium", "random"), 1200),
        (BRANN.changed(damage=10), HUNTER.changed(damage=12), ("aggressive", "strongest"), 400),
        (OFFICER.changed(armour="clothes"), HUNTER, ("equilibrium", "equilibrium"), 400),
    ],
    ids=["swords", "a sword against a bow", "two shooters"],
)
def test_fights_at_the_table_agree_with_the_duel(first, second, policies, fights):
    exact = g.duel(first, second, *policies).odds("winner")["first"]
    tactics = tuple(tactic_of(Style(Policy(policy))) for policy in policies)
    fight = Fight(COMBAT, duel_scene(first, second), [first.name], [second.name], tactics)
    assert 0.05 < exact < 0.95
    assert within_sampling_error(wins_at_the_table(g.SYSTEM, fight, fights), fights, exact)


def test_a_duel_equals_its_moves_played_from_every_pair_of_sheets():
    first, second = BRANN.changed(damage=17), HUNTER.changed(damage=15)
    tactics = (tactic_of(Style(Policy.EQUILIBRIUM)),) * 2
    fight = Fight(COMBAT, duel_scene(first, second), [first.name], [second.name], tactics)
    won = fight.chance().map(lambda end: end.winner == 0).odds()[True]
    assert g.duel(first, second).odds("winner")["first"] == won


def test_arguments_at_the_table_agree_with_the_verbal_duel():
    first, second = ORIANE.changed(influence_lost=23), PIM.changed(influence_needed=3)
    aims = {"precision": "vague", "second_precision": "vague"}
    exact = g.verbal_duel(first, second, **aims).odds("winner")["first"]
    random, won = Random(1), 0
    for _ in range(2000):
        game = Game(g, [first, second])
        while game[first].influence_lost < 26 and game[second].influence_lost < 3:
            seed = random.getrandbits(32)
            game.play(g.argue, who=first.name, target=second.name, policy="equilibrium", seed=seed)
        won += game[first].influence_lost < 26
    assert 0.05 < exact < 0.95 and within_sampling_error(won, 2000, exact)


def test_a_duel_counts_a_ranged_skill():
    def chance(level, **more):
        rifleman = GUARD.changed(weapon="rifle", skills=[("ranged_combat", level)])
        return g.duel(rifleman, BRANN, **more).odds("winner")["first"]

    assert chance(5) > chance(0) > chance(5, metres=0) == chance(0, metres=0)


def test_a_small_forecast_agrees_with_its_estimate_and_with_play():
    game = Game(g, [BRANN.changed(damage=23), PIM.changed(damage=21), GUARD.changed(damage=22)])
    forecast_agrees(game, [BRANN.name, PIM.name], [GUARD.name], fights=100)


def test_the_opponents_go_from_a_nuisance_to_a_deadly_one():
    party, chances = [BRANN, ORIANE, MAELIS, PIM], []
    for opponent in g.SYSTEM.opponents:
        game = Game(g, party)
        game.add(opponent, count=2)
        chances.append(first_figures(game.forecast(names(party), names(game.scene.characters[4:]))))
    assert chances[0].low > 0.8 and chances[-1].high < 0.3
    assert all(easier.high >= harder.low for easier, harder in pairwise(chances))


def test_renaming_the_fighters_changes_no_fight():
    cast = [BRANN, ORIANE, MAELIS, PIM, GUARD, HUNTER, OFFICER]

    def damages(called, seed):
        game = Game(g, [who.changed(name=name) for who, name in zip(cast, called, strict=True)])
        ended = game.forecast([*called[:4]], [*called[4:]], exact=False).play(seed=seed).game
        return [ended[name].damage for name in called]

    for seed in range(3):
        assert damages("ABCDEFG", seed) == damages("GFEDCBA", seed) == damages("CGAEFBD", seed)


def test_a_melee_that_has_begun_is_forecast_as_a_melee():
    game = Game(g, [BRANN, RAIDER])

    def opening():
        return game.forecast([BRANN.name], [RAIDER.name]).play(seed=1).game.journal[0].move

    assert opening() == g.exchange_fire.id
    game.play(g.fight, who=BRANN, target=RAIDER, seed=1)
    assert opening() == g.fight.id
    game.play(g.end_scene)
    assert opening() == g.exchange_fire.id
    game.play(g.stand_apart, metres=0)
    assert opening() == g.fight.id
