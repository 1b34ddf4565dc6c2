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
    assert list(starts(court(), dune.strike, **given)["circumstances"].bypassed) == left_out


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


def test_a_plain_argument_takes_no_blade_and_is_not_resisted_with_battle():
    game = court()
    game.play(dune.strike, **WORDS, faces=NONE + TWO)
    assert (game["Xan"].harm, game["Xan"].defends_with) == (2, "communicate")
    game.edit("Ana", "assets", [("Blade", 3), {"name": "Letter", "tangible": False, "quality": 1}])
    assert game.play(dune.strike, **WORDS, faces=NONE + TWO).arguments["asset"] == "Letter"
    assert game["Xan"].harm == 5


@pytest.mark.parametrize("order", [1, -1])
def test_one_cut_and_one_insult_count_against_the_higher_skill(order):
    game = court()
    for hit in [WORDS | NERVE, {"who": "Ana", "target": "Xan"}][::order]:
        game.play(dune.strike, **hit, faces=NONE + TWO)
    assert card(game) == (5, 7, [])


def test_after_a_survived_defeat_any_hit_defeats_again():
    game = court()
    game.override("threat", 1)
    game.edit("Xan", "skills", [7, 6, 2, 6, 6])
    game.play(dune.strike, **WORDS, **NERVE, faces=NONE + TWO)
    game.play(dune.survive_defeat, who="Xan")
    game.play(dune.strike, who="Bo", target="Xan", faces=NONE + TWO)
    assert (game["Xan"].harm, game["Xan"].defeated) == (4, True)


def test_the_gauge_returns_to_battle_with_a_blow_or_a_new_scene():
    game = court()
    game.play(dune.strike, **WORDS, **NERVE, faces=NONE + TWO)
    game.play(dune.strike, who="Ana", target="Xan", faces=NONE + TWO)
    assert card(game) == (5, 7, [])
    game.undo()
    game.play(dune.end_scene)
    assert card(game) == (0, 7, [])
