"""Each setting of the five games matters, stays in its own game, and leaves the game playable."""

from contextlib import suppress
from functools import cache

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.play.moves.lines import line_of
from rpgkit.rules import step
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.state.running import Running
from rpgkit.rules.state.settings import HouseRule
from rpgkit.rules.values.records import plain
from rpgkit.testing import play_at_random
from rpgkit.testing.playing import Sample, samples_of
from tests.messages import SYSTEMS
from tests.showing import Page, text

pytestmark = pytest.mark.slow
each_setting = pytest.mark.parametrize(
    ("system", "setting"),
    [(system, setting) for system in SYSTEMS for setting in system.adjustable],
    ids=lambda part: getattr(part, "id", None) or part.name,
)


def ends(setting):
    values = (setting.span.low, setting.span.high) if setting.span else (False, True)
    return [value for value in values if value != setting.by_the_book]


def rare_plays(system):
    """What a setting bears on, where random play seldom comes to it."""
    first = system.ready_made[0].name
    scene = system.scene(characters=system.ready_made)
    if system.id == "variations":
        yield Sample(scene, system.rules["wound"], {"who": first, "boxes": 10}, 1)
    if system.id == "dune":
        scene = step(scene, system.rules["start_task"], name="Dig").roll().outcome
        yield Sample(scene, system.rules["work_on_task"], {"who": first, "difficulty": 5}, 1)


def results(system, setting=None, value=None):
    """What each rule gives, one by one: the moves of random play, then the others' examples."""
    house = [HouseRule(name=setting.name, value=int(value))] if setting else []
    for sample in (*samples_of(system), *rare_plays(system)):
        try:
            move, roll, scene = sample._replace(
                scene=sample.scene.changed(house_rules=house)
            ).played()
            with Running(move.scene, system.package):
                odds = line_of(move, roll, []).get("odds")
            is_secret = move.turn.secret_if and move.turn.secret_if(roll.outcome)
            yield roll, odds, bool(is_secret), plain(scene.changed(house_rules=()))
        except RpgkitError as refusal:
            yield str(refusal)
    scene = system.scene(characters=system.ready_made, house_rules=house)
    for rule in system.rules.values():
        if rule.nature is not Nature.MOVE:
            with suppress(RpgkitError), Running(scene, system.package):
                result = step(scene, rule, **rule.starting(scene, {})).result
                yield result.roll(seed=1) if rule.nature is Nature.CHECK else text(result)


@cache
def stock_results(system):
    return list(results(system))


@pytest.mark.parametrize("system", SYSTEMS, ids=repr)
def test_a_game_has_settings_and_its_words_fill_them_in(system):
    assert system.adjustable
    assert [rule.name for rule in system.rules.values() if "{" in rule.words] == []


@each_setting
def test_at_an_end_of_its_range_it_changes_some_result(system, setting):
    stock = stock_results(system)
    for value in ends(setting):
        if any(a != b for a, b in zip(stock, results(system, setting, value), strict=False)):
            return
    pytest.fail("It changes nothing. If random play cannot reach it, add it to `rare_plays`.")


@pytest.mark.parametrize("system", SYSTEMS, ids=repr)
def test_at_the_rulebooks_values_nothing_changes_even_after_other_games(system):
    stock = stock_results(system)
    for setting in system.adjustable:
        game = Game(system.variant("ours", settings={setting.name: ends(setting)[0]}))
        list(play_at_random(game, 20, setting.name))
    first = system.adjustable[0]
    assert list(results(system, first, first.by_the_book)) == stock
    assert system.variant("ours", settings=system.settings).house_rules == {}


@each_setting
def test_at_each_end_of_its_range_the_game_still_plays_shows_and_reopens(system, setting):
    for value in ends(setting):
        game = Game(system)
        game.house_rule(setting.name, value)
        assert len(list(play_at_random(game, 60, setting.name))) > 5
        assert not Page(game).part("[role=alert]") and "House rule" in text(game.edition.screen())
        again = Game(system)
        again.replace_with(game.to_bytes())
        assert again.scene == game.scene
