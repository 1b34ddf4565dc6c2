"""Tests that are gathered from several seats. Numbers are the rulebook's lines."""

import pytest

from rpgkit import RpgkitError
from rpgkit.systems import dune
from tests.systems.dune.tables import NONE, ONE, THREE, TWO, pools, table


def test_each_helper_chooses_their_own_skill():
    """333: Bo helps at 8 + 6, and Yul at 4 + 6."""
    game = table()
    game.edit("Bo", "skills", [6, 6, 6, 8, 6])
    game.edit("Yul", "skills", [6, 4, 6, 6, 6])
    asked = game.seat("Ana").propose(dune.strike, target="Xan", helpers=["Bo", "Yul"])
    for name, way in ("Xan", {"name": "Yul"}), ("Bo", [{"name": "Yul"}]):
        with pytest.raises(RpgkitError, match=f"not for {name} to choose"):
            game.seat(name).answer(asked, ways_of_helping=way)
    game.seat("Bo").answer(asked, ways_of_helping={"skill": "move"})
    game.seat("Yul").answer(asked, ways_of_helping={"skill": "communicate"})
    asked.throw_theirs(faces=[*ONE, 11])
    assert asked.approve(faces=[*ONE, 14]).outcome[:3] == (True, 2, 1)


def test_a_player_who_bought_nothing_may_buy_once_the_difficulty_is_announced():
    """330, 339."""
    game = table(momentum=1)
    asked = game.seat("Ana").propose(dune.attempt)
    asked.set_terms(difficulty=4)
    game.seat("Ana").answer(asked, extra_dice=1)
    assert asked.approve(faces=[*THREE, 12]).outcome.success and pools(game) == (0, 0, 0)


@pytest.mark.parametrize("bought", [{"extra_dice": 1}, {"determination": True}])
def test_a_defender_buys_nothing_after_seeing_their_dice(bought):
    """332, 339."""
    game = table(threat=1)
    asked = game.seat("Ana").propose(dune.strike, target="Xan")
    asked.throw_theirs(faces=NONE)
    with pytest.raises(RpgkitError, match="too late to buy"):
        game.seat("Xan").answer(asked, defence=bought)


@pytest.mark.parametrize(
    "change", [{"skill": "move"}, {"drive": "truth"}, {"determination": True, "extra_dice": 1}]
)
def test_a_defender_who_has_seen_their_dice_cannot_choose_what_they_are_worth(change):
    game = table(threat=1)
    game.edit("Xan", "skills", [6, 6, 6, 8, 6])
    game.edit("Xan", "drives", [7, 6, 6, 6, 4])
    asked = game.seat("Ana").propose(dune.strike, target="Xan")
    asked.throw_theirs(faces=[14, 14])
    with pytest.raises(RpgkitError, match="too late"):
        game.seat("Xan").answer(asked, defence=change)
    game.seat("Xan").answer(asked, defence={"skill": "battle"})
    assert asked.approve(faces=ONE).outcome.difficulty == 0


def test_a_defence_stands_with_its_dice_when_the_attack_is_proposed_again():
    game = table()
    game.edit("Xan", "skills", [6, 6, 6, 8, 6])
    asked = game.seat("Ana").propose(dune.strike, target="Xan")
    asked.set_terms(defence={"skill": "move"})
    asked.throw_theirs(faces=[14, 14])
    asked.refuse()
    again = game.seat("Ana").propose(dune.strike, target="Xan")
    game.seat("Xan").answer(again, defence={"skill": "move"})
    assert again.approve(faces=ONE).outcome.difficulty == 2


def test_a_difficulty_bought_with_threat_outlasts_a_change_of_terms():
    game = table(threat=2)
    asked = game.seat("Ana").propose(dune.attempt)
    asked.set_terms(raised=1)
    assert not asked.approve(difficulty=2, faces=TWO).outcome.success
    assert pools(game) == (0, 0, 0)
