"""The table says truly whether the game is safe, and loses nothing that was typed."""

import pytest

from rpgkit import Game
from rpgkit.systems import fucube, galactique
from tests.outside import BRAWL, Brawler, punch
from tests.showing import Page


def brawl(game, times=1):
    for _ in range(times):
        game.play(punch, who="Ox", target="Weasel", faces=[6])


@pytest.fixture
def game(tmp_path):
    game = Game(BRAWL, path=tmp_path / "game.jsonl")
    brawl(game)
    return game


@pytest.mark.parametrize("shown", [lambda game: game, lambda game: game.sheet("Ox")])
def test_a_game_with_no_file_is_saved_in_one_click_and_replaces_none(shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "brawl-game.jsonl").write_text("Another")
    game = Game(BRAWL)
    page = Page(shown(game))
    assert "Save this game" not in page.text()
    brawl(game)
    page.press("Save this game")
    brawl(game)
    assert 'Game.open("brawl-game-1.jsonl")' in "".join(
        reply["html"] for reply in page.replies
    ).replace("&#34;", '"')
    assert Game.open("brawl-game-1.jsonl").scene.noise == 2
    assert (tmp_path / "brawl-game.jsonl").read_text() == "Another"


def test_an_emptied_file_is_said_unasked_and_the_game_still_downloads(game):
    page, home = Page(game), game.path
    home.write_bytes(b"")
    page.send({"ping": True})
    assert "two versions" in page.text(".notices")
    page.press("✓ Saved")
    assert page.download("Download the game")[1] == game.path.read_bytes()
    page.press("Go on with this one")
    assert Game.open(home).scene.noise == 1 and "two versions" not in page.text()


def test_a_deleted_file_is_not_called_saved(game):
    page = Page(game)
    game.path.unlink()
    page.send({"ping": True})
    assert page.text(".saved") == "Not saved"
    page.press("Save it again")
    assert (page.text(".saved"), Game.open(game.path).scene.noise) == ("✓ Saved", 1)


def test_a_slip_after_starting_over_is_mended_in_one_click(game):
    brawl(game, 5)
    page = Page(game)
    game.start_over()
    game.edit("Ox", "aim", 1)
    page.press("Get them back")
    assert (game.scene.noise, game["Ox"].aim) == (6, 3)


def test_a_character_whose_arrival_was_undone_waits_off_the_table(game):
    game.add(Brawler(name="Ada", aim=5))
    game.undo()
    brawl(game)
    page = Page(game)
    page.press("+ Add characters")
    page.press("+ Ada")
    assert game["Ada"].aim == 5


def test_a_draft_goes_to_the_page_and_comes_back():
    game = Game(fucube)
    page = Page(game)
    page.press("Scenes")
    page.press("Prepare a scene")
    page.type("Title", "The ford")
    assert "Saved" not in page.text(".saved")
    reloaded = Page(game)
    reloaded.send({"do": ["root", "resume", page.reply["desk"]["holds"]]})
    reloaded.press("Keep the scene")
    assert list(game.prepared) == ["The ford"]


def test_a_scene_that_was_written_over_has_its_earlier_version(game):
    game.prepare(BRAWL.prepare("The bar", notes="An hour of writing"))
    game.prepare(BRAWL.prepare("The bar"))
    page = Page(game)
    page.press("Earlier version")
    assert game.prepared["The bar"].notes == "An hour of writing"


def test_a_browser_that_may_erase_the_game_offers_it_again_with_the_recap(game):
    page = Page(game)
    page.send({"do": ["safety", "durable", False]})
    page.press("Later")
    assert "may erase" not in page.text()
    page.press("Recap")
    page.download("Download the game")
    assert "may erase" not in page.text()
    brawl(game)
    assert "may erase" in page.text()


def test_one_worlds_notes_are_not_written_over_anothers():
    game = Game(galactique)
    game.play(galactique.chart_sector, number=1)
    first, second = (world.name for world in game.scene.sector.worlds[:2])
    game.play(galactique.describe_world, world=second, notes="Its own")
    page = Page(game.panel(galactique.describe_world, world=first))
    page.type("Notes", "Pirates")
    page.send({"do": ["panel", "roll"]})
    page.send({"do": ["panel", "change", "set", ["world"]], "value": second})
    page.type("Name", "Anvil")
    page.send({"do": ["panel", "roll"]})
    assert [game.scene.sector[name].notes for name in (first, "Anvil")] == ["Pirates", "Its own"]
