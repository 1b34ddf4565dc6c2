"""What the players may see. The shipped contract also hides marked words under random play."""

import pytest

from rpgkit import Game, die, rule
from rpgkit.rules import Turn
from rpgkit.systems import dune, fucube
from rpgkit.views import journal_csv, luck, recap
from tests.outside import BRAWL, Brawler, Tavern, punch
from tests.showing import Page, text


def told(game):
    """All that reaches the players: exports, and every message to their screen."""
    exports = recap(game), recap(game, html=True), journal_csv(game), text(luck(game))
    return " ".join([*exports, text(game.players_view()), str(Page(game.players_view()).replies)])


@pytest.fixture
def game():
    return Game(BRAWL)


def test_someone_hidden_is_nowhere_until_revealed(game):
    screen = Page(game.players_view())
    game.add(Brawler(name="Lurker"), secret=True)
    game.edit("Ox", "rival", "Lurker")
    game.play(punch, who="Lurker", target="Ox", faces=[6])
    game.note("Lurker waits.")
    assert game.hidden == ("Lurker",) and "Lurker" not in told(game) + str(screen.replies)
    game.reveal("Lurker")
    assert game.hidden == () and "Lurker" in screen.text()
    game.undo()
    assert "Lurker" not in told(game) + screen.text()


def test_secrets_survive_a_renaming_and_a_reopening(game, tmp_path):
    game.add(Brawler(name="Lurker"), secret=True)
    game.edit("Lurker", "name", "Prowler")
    game.copy("Prowler")
    game.save(tmp_path / "game.jsonl")
    reopened = Game.open(game.path)
    assert reopened.hidden == ("Prowler", "Prowler 2")
    assert "Lurker" not in told(reopened) and "Prowler" not in told(reopened)


def test_a_private_field_and_a_sheets_notes_are_the_game_masters(game):
    game.edit("Ox", "plan", "poison")
    game.add(Brawler(name="Sot", plan="poison"))
    other = Game(dune)
    other.edit("Captain Orsk", "notes", "poison")
    for table in (game, other):
        assert "poison" not in told(table) and "poison" in recap(table, secrets=True)


def test_what_stems_from_a_secret_roll_is_secret():
    game = Game(fucube)
    game.play(fucube.attempt, who="Maëlle", faces=[1, 1, 1, 2, 2, 3], secret=True)
    assert game.play(fucube.pay_reroll, dice=[1], faces=[6]).secret
    assert not game.play(fucube.attempt, who="Maëlle", faces=[1, 1, 1, 2, 2, 3]).secret
    assert not game.play(fucube.pay_reroll, dice=[1], faces=[6]).secret


def test_a_secret_complication_is_not_told_when_its_scene_ends():
    game = Game(dune)
    game.play(dune.attempt, who="Lio Tessaly", faces=[20, 19], secret=True)
    game.play(dune.end_scene)
    twin = Game(dune)
    twin.play(dune.end_scene)
    assert "Lio" not in recap(game) and told(game) == told(twin)


def test_the_players_screen_takes_no_move(game):
    screen = Page(game.players_view())
    assert not screen.part().select("[data-once], input, textarea")
    screen.send({"do": ["panel", "roll"]})
    assert not game.journal


def test_a_move_is_secret_if_someone_hidden_throws_its_dice(game):
    @rule
    def toast(scene: Tavern) -> Turn[Tavern]:
        return Turn(die(6).thrown_by(scene.characters[-1].name), lambda roll: scene)

    assert not game.play(toast).secret
    game.add(Brawler(name="Lurker"), secret=True)
    assert game.play(toast).secret and "Lurker" not in told(game)
