"""Each setting away from the rulebook's value, beside a stock game. Lines are the rulebook's."""

from rpgkit import Game
from rpgkit.systems import holobar
from rpgkit.systems.holobar.resolution import Degree
from tests.systems.holobar.tables import table


def ours(ana=None, **settings):
    game = table(**ana or {})
    for name, value in settings.items():
        game.house_rule(name, value)
    return game


def degree(game, *faces, **given):
    given = {"who": "Ana", "skill": "Herbs"} | given
    return game.play(holobar.use_skill, faces=faces, **given).outcome.degree


def test_at_a_tenth_05_against_60_is_a_critical_as_a_check_from_the_sheet_and_reopened(tmp_path):
    """[61]: 60 / 10 = 6, where 60 / 20 = 3."""
    tenth = holobar.SYSTEM.variant("ours", settings={"critical_share": 10})
    assert tenth.rules["skill_roll"](60).roll(faces=[5]).outcome.degree is Degree.CRITICAL
    assert holobar.skill_roll(60).roll(faces=[5]).outcome.degree is Degree.SUCCESS
    game = ours(critical_share=10)
    game.save(tmp_path / "game.jsonl")
    assert [degree(each, 5) for each in (game, table())] == ["critical", "success"]
    assert degree(Game.open(tmp_path / "game.jsonl"), 5) is Degree.CRITICAL


def test_the_share_of_criticals_reaches_a_helper_and_the_roll_that_follows():
    """[75]: Bo's 05 gives +25, and 85 / 10 = 8. By the book it gives +10, and 70 / 20 = 3."""
    games = ours(critical_share=10), table()
    assert [degree(game, 5, 8, helper="Bo") for game in games] == ["critical", "success"]
    assert [degree(game, 5, 85, helper="Bo") for game in games] == ["success", "failure"]
