"""Duels and forecasts are the table's own moves."""

from itertools import pairwise
from random import Random

import pytest

from rpgkit import Game
from rpgkit.play.forecasting.figures import Referee
from rpgkit.rules import Fight, named, names, step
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
PARTY = [BRANN, ORIANE, MAELIS, PIM]
BRUISER, HUNTER, OFFICER, RAIDER, MARINE = (
    named(g.SYSTEM.opponents, name)
    for name in (
        "Dock bruiser",
        "Tribal hunter",
        "Customs officer",
        "Pirate raider",
        "Imperial marine",
    )
)


@pytest.mark.parametrize(
    ("first", "second", "policies", "fights"),
    [
        (BRANN.changed(damage=16), GUARD.changed(damage=18), ("equilibrium", "random"), 200),
        (BRANN.changed(damage=10), HUNTER.changed(damage=12), ("aggressive", "strongest"), 100),
        (OFFICER.changed(armour="clothes"), HUNTER, ("equilibrium", "equilibrium"), 100),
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
    for _ in range(400):
        game = Game(g, [first, second])
        while game[first].influence_lost < 26 and game[second].influence_lost < 3:
            seed = random.getrandbits(32)
            game.play(g.argue, who=first.name, target=second.name, policy="equilibrium", seed=seed)
        won += game[first].influence_lost < 26
    assert 0.05 < exact < 0.95 and within_sampling_error(won, 400, exact)


def test_a_duel_counts_a_ranged_skill():
    def chance(level, **more):
        rifleman = GUARD.changed(weapon="rifle", skills=[("ranged_combat", level)])
        return g.duel(rifleman, BRANN, **more).odds("winner")["first"]

    assert chance(5) > chance(0) > chance(5, metres=0) == chance(0, metres=0)


def test_a_small_forecast_agrees_with_its_estimate_and_with_play():
    game = Game(g, [BRANN.changed(damage=23), PIM.changed(damage=21), GUARD.changed(damage=22)])
    forecast_agrees(
        game, [BRANN.name, PIM.name], [GUARD.name], fights=60, tactic="wary", foes_tactic="wary"
    )


def test_the_opponents_go_from_a_nuisance_to_a_deadly_one():
    """The first two are left out: they take longest to beat, and are always beaten."""
    party, chances = PARTY, []
    for opponent in g.SYSTEM.opponents[2:]:
        game = Game(g, party)
        game.add(opponent, count=1)
        chances.append(first_figures(game.forecast(names(party), names(game.scene.characters[4:]))))
    assert chances[0].low > 0.8 and chances[-1].high < 0.3
    assert sum(0.2 < chance.wins < 0.9 for chance in chances) >= 2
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
        return (
            game.forecast([BRANN.name], [RAIDER.name], tactic="wary", foes_tactic="wary")
            .play(seed=1)
            .game.journal[0]
            .move
        )

    assert opening() == g.exchange_fire.id
    game.play(g.fight, who=BRANN, target=RAIDER, seed=1)
    assert opening() == g.fight.id
    game.play(g.end_scene)
    assert opening() == g.exchange_fire.id
    game.play(g.stand_apart, metres=0)
    assert opening() == g.fight.id


def moves_of(game, seed=1, **orders):
    """Each move of one fight between the sheets' sides, with the scene before it."""
    cast = game.scene.characters
    sides = ([who.name for who in cast if who.hostile is hostile] for hostile in (False, True))
    played = Referee(game.forecast(*sides, **orders).question.fight()).moves(seed)
    return [(now.move.rule, now.move.arguments, now.scene) for now, _, _ in played]


def made_by(who, moves):
    return [(rule, given) for rule, given, _ in moves if given.get("who") == who.name]


def test_the_soldier_draws_his_pistol_and_the_priest_no_weapon():
    priest = MAELIS.changed(items=BRANN.items)
    moves = moves_of(Game(g, [BRANN, priest, HUNTER]))
    assert made_by(BRANN, moves)[0] == (g.draw_weapon, {"who": BRANN.name, "weapon": "pistol"})
    assert {given.get("weapon") for _, given in made_by(priest, moves)} <= {None, "feet"}


def test_a_marksman_shoots_the_archer_before_a_swordsman_who_is_kept_busy():
    marksman, archer = BRANN.changed(weapon="pistol"), HUNTER.changed(position=20)
    game = Game(g, [marksman, MAELIS.changed(position=10), GUARD.changed(position=10), archer])
    game.play(g.shoot, who=archer, target=marksman, faces=[6] * 3)
    game.play(g.fight, who=GUARD.name, target=MAELIS.name, their_stance="parry", faces=[6] * 4)
    assert made_by(marksman, moves_of(game))[0][1]["target"] == archer.name


def test_nobody_punches_from_five_metres():
    boxer = ORIANE.changed(skills=[("unarmed_combat", 5)], weapon="feet")
    moves = moves_of(Game(g, [boxer, BRUISER.changed(position=5)]))
    assert made_by(boxer, moves)[0][0] is g.close_in


def test_a_blow_and_a_shot_go_round_a_vest():
    for fighter, metres in ((BRUISER, 0), (HUNTER, 20)):
        game = Game(g, [PIM.changed(armour="vest"), fighter])
        game.play(g.stand_apart, metres=metres)
        first = next(given for rule, given, _ in moves_of(game) if rule in (g.fight, g.shoot))
        theirs = first["height"] if first["who"] == fighter.name else first["answer"].their_height
        assert theirs != "middle"


def test_whoever_cannot_pierce_the_armour_wrestles_or_yields():
    knight = BRUISER.changed(armour="antigrav_suit", skills=[], weapon="feet")
    wrestler = BRANN.changed(weapon="feet", items=[], skills=[("unarmed_combat", 2)])
    assert made_by(wrestler, moves_of(Game(g, [wrestler, knight])))[0][0] is g.grab
    meek = ORIANE.changed(weapon="feet")
    assert [
        rule
        for rule, _ in made_by(
            meek, moves_of(Game(g, [meek, MARINE.changed(weapon="sword", position=30)]))
        )
    ] == [g.give_up]


def test_the_merchant_charges_no_archer_and_yields_before_a_coma():
    moves = moves_of(Game(g, [BRANN, ORIANE, HUNTER]))
    covered = [move for move in moves if move[2][BRANN.name].condition == "fit"]
    assert {rule for rule, _ in made_by(ORIANE, covered)} == {g.draw_weapon, g.pass_turn}
    moves = moves_of(Game(g, [BRANN, ORIANE.changed(damage=15), GUARD]))
    assert made_by(ORIANE, moves)[-1][0] is g.give_up


def test_a_priest_uses_the_powers_that_serve_in_a_fight():
    for discipline in ("telepathy", "awareness"):
        adept = MAELIS.changed(skills=[(discipline, 6)])
        for tactic in ("competent", "wary"):
            moves = moves_of(
                Game(g, [adept, PIM, BRUISER.changed(position=15)]), foes_tactic=tactic
            )
            rule, given = made_by(adept, moves)[0]
            assert rule is g.use_psi and given["discipline"] == discipline


@pytest.mark.parametrize("tactic", ["competent", "wary"])
def test_a_forecast_goes_on_from_a_hold(tactic):
    game = Game(g, [BRANN.changed(held_by=GUARD.name), GUARD])
    assert moves_of(game, tactic=tactic)[0][0] is g.struggle


def test_the_aim_follows_the_games_own_armour_table():
    game = Game(g, [BRUISER.changed(hostile=False), PIM.changed(armour="vest", hostile=True)])
    table = named(g.SYSTEM.tables, "armour")
    rows = [[str(cell) for _, cell in row] for row in table.rows]
    rows[2][2:] = "True", "False", "True"  # A vest for the head and the legs.
    game = Game.at(g.SYSTEM, game.scene.changed(tables=[{"name": "armour", "rows": rows}]))
    assert moves_of(game)[0][1]["height"] == "middle"


def test_each_foe_has_their_own_tactic_and_nerve():
    game = Game(g, [BRANN, PIM, GUARD, BRUISER])
    moves = moves_of(game, foes_tactic={GUARD.name: "reckless"}, yields={BRUISER.name: "hurt"})
    answers = [
        given for rule, given, _ in moves if rule is g.fight and given["target"] == GUARD.name
    ]
    blows = [given for rule, given in made_by(GUARD, moves) if rule is g.fight]
    policies = [a["answer"].their_policy for a in answers] + [b["manner"].policy for b in blows]
    assert set(policies) == {"aggressive"}
    assert made_by(BRUISER, moves)[-1][0].name == "leave_the_fight"


@pytest.mark.parametrize("metres", [None, 0, 12])
def test_advice_can_be_played_wherever_the_sides_stand(metres):
    game = Game(g, [PIM, HUNTER.changed(damage=15)])
    if metres is not None:
        game.play(g.stand_apart, metres=metres)
    for who in (PIM, HUNTER):
        advice = game.advise(who.name)
        advice.advance()
        assert advice.latest[1:]
        for option in advice.latest:
            game.play(option.invitation, seed=1)
            game.undo()


def test_with_nobody_placed_a_run_starts_where_the_forecast_does():
    scene = Game(g, [PIM, HUNTER]).scene
    for move, metres in ((g.close_in, 15), (g.back_off, 25), (g.exchange_fire, 15)):
        after = step(scene, move, who=PIM.name, target=HUNTER.name).roll(seed=1).outcome
        assert after[HUNTER.name].position - after[PIM.name].position == metres
