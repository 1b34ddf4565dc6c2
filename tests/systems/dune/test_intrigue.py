"""Attacks with words: which defences count, and which skill the harm is measured against."""

import pytest

from rpgkit.systems import dune
from tests.systems.dune.tables import TWO, table
from tests.systems.dune.test_table import starts
from tests.systems.playing import refused

# No success and one, for every target number from 10 to 13.
NONE, ONE = [18, 19], [9, 19]
WORDS = {"who": "Ana", "target": "Xan", "effort": {"skill": "communicate"}}
NERVE = {"defence": {"skill": "discipline"}}


def court():
    """Xan has Battle 7 and Discipline 4, a shield and a good name."""
    game = table()
    name = {"name": "Good name", "defensive": True, "tangible": False}
    game.edit("Xan", "assets", ["Sabre", {"name": "Shield", "defensive": True}, name])
    game.edit("Xan", "skills", [7, 6, 4, 6, 6])
    return game


def card(game):
    glance = dune.SYSTEM.glance(game.scene, game["Xan"])
    return glance.gauges[0].value, glance.gauges[0].most, [tag.text for tag in glance.tags]


@pytest.mark.parametrize(
    ("skill", "left_out"),
    [("battle", []), ("move", []), ("communicate", ["Shield"]), ("discipline", ["Shield"])],
)
def test_a_panel_leaves_a_shield_out_unless_the_attack_is_bodily(skill, left_out):
    given = WORDS | {"effort": {"skill": skill}}
    assert list(starts(court(), dune.strike, **given)["bypassed"]) == left_out


@pytest.mark.parametrize(
    ("bypassed", "defences"), [([], 2), (["Shield"], 1), (["Shield", "Good name"], 0)]
)
@pytest.mark.parametrize(
    ("move", "more"), [(dune.strike, {}), (dune.target_asset, {"asset": "Sabre", "wielded": True})]
)
def test_each_defence_that_is_not_left_out_adds_one(move, more, bypassed, defences):
    entry = court().play(move, **WORDS, **more, bypassed=bypassed, faces=ONE + TWO)
    assert entry.outcome.difficulty == 1 + defences


def test_only_a_defence_of_the_target_can_be_left_out():
    refused(court(), "Sabre", dune.strike, **WORDS, bypassed=["Sabre"])


def test_the_gauge_fills_exactly_at_the_skill_that_is_attacked():
    game = court()
    assert card(game) == (0, 7, [])
    game.play(dune.strike, **WORDS, **NERVE, faces=NONE + TWO)
    assert card(game) == (2, 4, ["Resists with Discipline"])
    game.play(dune.strike, who="Ana", target="Xan", faces=NONE + NONE)
    assert card(game)[:2] == (2, 4), "a miss changes nothing"
    game.play(dune.strike, **WORDS, **NERVE, faces=NONE + TWO)
    assert card(game) == (4, 4, ["Defeated"])


def test_the_gauge_returns_to_battle_with_a_blow_or_a_new_scene():
    game = court()
    game.play(dune.strike, **WORDS, **NERVE, faces=NONE + TWO)
    game.play(dune.strike, who="Ana", target="Xan", faces=NONE + TWO)
    assert card(game) == (4, 7, [])
    game.undo()
    game.play(dune.end_scene)
    assert card(game) == (0, 7, [])
