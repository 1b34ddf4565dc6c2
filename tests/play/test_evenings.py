"""Preparing an evening, and telling it afterwards."""

import sys
from threading import Thread

import pytest

from rpgkit import Game, RpgkitError, load, save
from rpgkit.systems import dune
from rpgkit.views import luck, recap
from tests.outside import BRAWL, Brawler, punch
from tests.showing import text

GUARD = dune.Character(name="Guard")
YARD = dune.SYSTEM.prepare(
    "The yard",
    read_aloud="Dust hangs in the light.",
    notes="The guard is bribed.",
    cast=[GUARD],
    zones=[("Gate", 0, 0), ("Well", 1, 0, ["Gate"])],
)


def test_a_prepared_scene_starts_in_one_move_with_its_cast_hidden(tmp_path):
    Game(dune, path=tmp_path / "game.jsonl").prepare(YARD)
    game = Game.open(tmp_path / "game.jsonl")
    assert game.prepared == {"The yard": YARD} and "yard" not in recap(game)
    game.start_scene("the yard")
    assert [zone.name for zone in game.scene.zones] == ["Gate", "Well"]
    assert game.hidden == ("Guard",) and len(game.journal) == 2
    players = recap(game) + text(game.players_view())
    assert "Dust hangs" in players and "bribed" not in players and "Guard" not in players
    game.play(dune.add_threat, amount=1)
    game.start_over()
    assert game.scene == Game(dune).scene and list(game.prepared) == ["The yard"]


def test_a_prepared_scene_is_a_file_to_edit(tmp_path):
    save(YARD, path := tmp_path / "yard.toml")
    assert load(path) == YARD
    path.write_text("# Night one\n" + path.read_text().replace("Dust", "Smoke"))
    save(load(path).changed(title="The gate"), path)
    assert load(path).read_aloud.startswith("Smoke") and "# Night one" in path.read_text()
    path.write_text(path.read_text().replace("read_aloud", "read_alout"))
    with pytest.raises(RpgkitError, match=r"yard\.toml.*read_aloud"):
        load(path)


def test_a_scene_of_another_game_is_refused():
    with pytest.raises(RpgkitError, match="not a prepared scene of Brawl"):
        Game(BRAWL).start_scene(YARD)


def test_foes_come_numbered_in_one_move():
    game = Game(BRAWL, [])
    game.add(Brawler(name="Rat"), count=2)
    game.copy("Rat 1", 2)
    assert [who.name for who in game.scene.characters] == ["Rat 1", "Rat 2", "Rat 3", "Rat 4"]
    assert len(game.journal) == 2


def test_the_recap_tells_each_scene_with_its_odds_and_folds_the_rest():
    game = Game(BRAWL)
    game.start_scene(BRAWL.prepare("Closing time", read_aloud="A stool flies."))
    game.edit("Ox", "aim", 2)
    game.play(punch, who="Ox", target="Weasel", faces=[1])
    story, folded = recap(game).split("<details>")
    assert "## Closing time" in story and "> A stool flies." in story
    assert "Ox" in story and "1 in 3" in story and "Aim" in folded and "Aim" not in story
    assert "Closing time" in recap(game, html=True)


def test_luck_sets_what_was_promised_against_what_came():
    game = Game(BRAWL)
    for _ in range(6):
        game.play(punch, who="Ox", target="Weasel", faces=[6])
    game.play(punch, who="Weasel", target="Ox", faces=[1])
    ox, weasel = luck(game).rows
    assert ox[:4] == ("Ox", 6, "3.0", 0) and "Unlucky" in ox[4] and "64" in ox[4]
    assert weasel == ("Weasel", 1, "0.3", 1, "As expected")


def test_moves_from_several_threads_all_count():
    game, interval = Game(BRAWL), sys.getswitchinterval()

    def miss():
        for _ in range(200):
            game.play(punch, who="Ox", target="Weasel", faces=[6])

    threads = [Thread(target=miss) for _ in range(4)]
    sys.setswitchinterval(1e-5)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert game.scene.noise == len(game.journal) == 800
