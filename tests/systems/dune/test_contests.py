"""The opponent rolls first, and the active character then decides what to buy."""

from fractions import Fraction
from itertools import product

import pytest

from rpgkit import RpgkitError
from rpgkit.rules import step
from rpgkit.systems import dune
from tests.systems.dune.tables import NONE, ONE, THREE, TWO, pools, table
from tests.systems.playing import refused

PAIR = {"who": "Ana", "target": "Xan"}
each_contest = pytest.mark.parametrize("move", [dune.oppose, dune.strike, dune.target_asset])
each_attack = pytest.mark.parametrize("move", [dune.strike, dune.target_asset])


def reaches(difficulty, dice):
    """The chance of so many successes at a target of 12, face by face."""
    worth = [2] + [1] * 11 + [0] * 8
    return Fraction(sum(sum(f) >= difficulty for f in product(worth, repeat=dice)), 20**dice)


@each_contest
@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"effort": {"extra_dice": 2, "in_threat": 3, "focus": True}, "modifier": -2},
        {"defence": {"extra_dice": 1, "determination": True}, "ties_win": False, "raised": 1},
        {"helpers": ["Yul", "Bo"], "effort": {"determination": True}, "helped_by": ["Noble"]},
    ],
)
def test_the_odds_before_their_roll_are_the_average_of_the_odds_after(move, choices):
    turn = step(table(threat=3).scene, move, **PAIR, **choices).turn

    def result(test):
        return test.success, test.successes, test.momentum, test.complications

    after = turn.theirs.then(lambda theirs: turn.once_seen(theirs).chance)
    assert after.map(result).odds() == turn.chance.map(result).odds()


@each_contest
def test_a_player_sees_the_difficulty_and_then_buys(move):
    game = table(momentum=1)
    asked = game.seat("Ana").propose(move, target="Xan", effort={"focus": False})
    assert asked.waiting_for == ["Xan"]
    theirs = asked.throw_theirs(faces=THREE).outcome
    game.seat("Xan").answer(asked)
    assert asked.waiting_for == ["Ana"] and pools(game) == (0, 1, 0)
    seen = asked.step().turn.once_seen(theirs)
    assert seen.chance.odds("success")[True] == reaches(3, dice=2)
    assert seen.advice().column("Success")[1] == reaches(3, dice=3)

    with pytest.raises(RpgkitError, match="too late"):
        game.seat("Ana").answer(asked, effort={"drive": "truth"})
    game.seat("Ana").answer(asked, effort={"extra_dice": 2, "in_threat": 2})
    assert asked.step().turn.once_seen(theirs).chance.odds("success")[True] == reaches(3, dice=4)
    entry = asked.approve(faces=TWO + TWO)
    assert (entry.faces[:2], entry.outcome[:4]) == (tuple(THREE), (True, 4, 3, 1))
    assert pools(game) == (1, 0, 2)


def test_the_advice_before_their_roll_is_that_of_the_whole_contest():
    rows = step(table().scene, dune.oppose, **PAIR).turn.advice().column("Success")
    worth = [2] + [1] * 11 + [0] * 8
    chance = {successes: reaches(successes, dice=3) for successes in range(5)}
    assert rows[1] == sum(chance[a + b] for a, b in product(worth, worth)) / 400


@pytest.mark.parametrize(
    "others", [{"parried_with": "Sabre"}, {"defence": {"extra_dice": 1}}, {"modifier": -1}]
)
def test_an_attacker_makes_nobody_elses_choices(others):
    with pytest.raises(RpgkitError, match="not for Ana to choose"):
        table(threat=1).seat("Ana").propose(dune.strike, target="Xan", **others)


@each_contest
def test_a_defender_is_helped_at_the_cost_of_a_turn_and_shares_complications(move):
    game = table(conflict={})
    helped = PAIR | {"helpers": ["Bo", "Yul"]}
    assert game.play(move, **helped, faces=[*NONE, 1, *NONE, 19]).outcome.difficulty == 0
    game.undo()
    entry = game.play(move, **helped, faces=[12, 20, 5, *ONE, 5])
    assert entry.outcome[:3] == (True, 2, 2)
    assert entry.line["throwers"] == ["Xan", "Xan", "Yul", "Ana", "Ana", "Bo"]
    assert set(game.scene.conflict.acted) == {"Ana", "Bo", "Yul"}
    game.play(dune.suffer_complication, who="Xan", name="Cornered")
    assert [who.name for who in game.scene.characters if who.complications] == ["Xan", "Yul"]


def test_a_helper_may_decline_and_the_target_cannot_help():
    game = table()
    refused(game, "is the target", dune.strike, **PAIR, helpers=["Xan"])
    refused(game, "other side", dune.attempt, who="Ana", helpers=["Yul"])
    asked = game.seat("Ana").propose(dune.attempt, helpers=["Bo"])
    asked.set_terms(ways_of_helping=[{"name": "Bo", "skill": "move"}])
    game.seat("Bo").answer(asked, helps=False)
    assert len(asked.approve(seed=1).faces) == 2


@each_attack
def test_a_parry_adds_one_to_any_attack(move):
    game = table()
    refused(game, "cannot parry with Blade", move, **PAIR, parried_with="Blade")
    assert game.play(move, **PAIR, parried_with="Sabre", faces=ONE + ONE).outcome.difficulty == 2


@pytest.mark.parametrize("defence", [{"parried_with": "Sabre"}, {"helpers": ["Yul"]}])
def test_nobody_defends_an_asset_that_is_not_wielded(defence):
    refused(table(), "not wielded", dune.target_asset, **PAIR, wielded=False, **defence)
