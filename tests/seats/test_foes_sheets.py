"""Of a foe, the players see the card: no score, and no odds that rest on one."""

import pytest

from rpgkit import Game
from rpgkit.play.secrets.players import players_journal
from rpgkit.systems import dune, fucube, galactique, holobar, variations
from rpgkit.views import luck, recap
from tests.seats.phones import table_of
from tests.showing import Page, text
from tests.systems.galactique.test_every_path import person


def screens(game, name):
    seat = Page(game.seat(name))
    seat.send({"do": ["root", "tab", "scene"]})
    return seat, Page(game.players_view())


def test_a_foes_card_gives_no_score():
    game, heroes = table_of("variations")
    for screen in screens(game, heroes[0]):
        assert screen.text().count(", dodge ") == len(heroes)
    assert Page(game).text().count(", dodge ") >= len(heroes) + 1


def test_only_the_game_master_is_asked_to_chart_a_sector():
    game, heroes = table_of("galactique")
    assert all("Chart one" not in screen.text() for screen in screens(game, heroes[0]))
    assert "Chart one" in text(game) and "Chart one" not in text(game.players_view())


@pytest.mark.parametrize(
    "move",
    [dune.strike, fucube.strike, galactique.strike, holobar.oppose, variations.strike],
    ids=lambda move: move.id,
)
def test_the_odds_of_a_past_roll_are_told_only_within_the_party(move, tmp_path):
    for against_a_foe in (True, False):
        game, heroes = table_of(move.system.id, tmp_path / f"{against_a_foe}.jsonl")
        target = game.scene.characters[-1].name if against_a_foe else heroes[1]
        given = move.starting(game.scene, {"who": heroes[0], "target": target})
        entry = game.play(move, seed=1, **given)
        told = players_journal(Game.open(game.path).history)[-1]
        assert entry.odds is not None and told.succeeded == entry.succeeded
        assert told.odds == (None if against_a_foe else entry.odds)
        for shown in (Page(game.seat(heroes[0])).text(), recap(game)):
            assert ("Odds: " in shown) != against_a_foe


def test_nor_are_those_against_a_foe_whom_the_move_does_not_name():
    game, heroes = table_of("galactique")
    game.edit(heroes[0], "held_by", game.scene.characters[-1].name)
    assert game.play(galactique.struggle, who=heroes[0], seed=1).odds is not None
    assert players_journal(game.history)[-1].odds is None


def test_the_players_luck_says_nothing_that_rests_on_a_foes_sheet():
    """Combat 8 hits a dodge of 2 with 15 in 36, or with 3 at -3."""
    theirs, mine = [], []
    for modifier in (0, -3):
        party = [variations.Character(name=name) for name in ("Ada", "Cy")]
        game = Game(variations, [*party, variations.Character(name="Bo", hostile=True)])
        for _ in range(6):
            game.play(variations.strike, who="Ada", target="Bo", modifier=modifier, faces=[6, 5])
        mine.append(luck(game, secrets=True).rows[0][2])
        game.play(variations.strike, who="Ada", target="Cy", faces=[6, 5])
        theirs.append(list(luck(game).rows))
    blind = "Ada", 6, "–", 0, "Only the game master knows the odds"
    assert theirs == [[("Ada", 1, "0.4", 0, "As expected"), blind]] * 2
    assert mine == ["2.5", "0.5"]


def test_the_players_luck_does_not_tell_that_a_roll_was_lost_in_advance():
    theirs, odds = [], []
    for modifier in (0, -8):
        game = Game(galactique, [person("A"), person("B", hostile=True)])
        entry = game.play(galactique.grab, who="A", target="B", modifier=modifier, faces=[6] * 4)
        odds.append(entry.line["odds"][0])
        theirs.append(text(luck(game)))
    assert odds[0] > odds[1] == 0 and theirs[0] == theirs[1]
