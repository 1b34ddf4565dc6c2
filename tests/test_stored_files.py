"""Files stored by each released format. They must open in every later version: never edit them."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

from rpgkit import Game, load
from rpgkit.rules.values.records import plain
from rpgkit.testing import play_at_random
from rpgkit.views import journal_csv, recap
from tests.messages import SYSTEMS
from tests.showing import Page, text

FIXTURES = Path(__file__).parent / "fixtures"
FORMAT_1, FORMAT_2 = FIXTURES / "format-1", FIXTURES / "format-2"
# Long games of format 2. Beside each, `-expected.json` is what that release said of it.
PLAYED = FIXTURES / "c7acb40"
# Who is hidden from first to last in those games, and what only their game master wrote or read.
SECRETS = (
    *("Vesper Quill", "Lurker", "Mottled Jack", "the Heron", "The ferryman is a traitor"),
    *("watches from the roof", "The keeper takes bribes", "The drowned vault", "decoy"),
)

each_system = pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)


def holds(opened, stored):
    """Whether all that was stored is still there. Later versions may add fields."""
    if isinstance(stored, dict):
        return all(holds(opened[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


def start_of(game):
    """What made the party before play began is not undone."""
    return game.journal[0].before if game.journal else plain(game.scene)


@each_system
@pytest.mark.parametrize("folder", [FORMAT_1, PLAYED], ids=lambda folder: folder.name)
def test_a_character_opens_whole(system, folder):
    path = folder / f"{system.id}-character.toml"
    stored = tomllib.loads(path.read_text(encoding="utf-8"))
    assert (stored.pop("format"), stored.pop("system")) == (1, system.id)
    assert holds(plain(load(path)), stored)


@each_system
@pytest.mark.parametrize("folder", [FORMAT_2, PLAYED], ids=lambda folder: folder.name)
def test_a_prepared_scene_opens_whole(system, folder):
    path = folder / f"{system.id}-scene.toml"
    stored = tomllib.loads(path.read_text(encoding="utf-8"))
    assert [stored.pop(key) for key in ("format", "system", "document")] == [1, system.id, "scene"]
    assert holds(plain(load(path)), stored)


@each_system
def test_a_game_of_format_2_keeps_its_secrets_its_scenes_and_its_odds(system):
    game = Game.open(FORMAT_2 / f"{system.id}-game.jsonl")
    assert list(game.prepared) == ["The old gate"] and len(game.hidden) == 1
    assert any(entry.odds for entry in game.journal) and game.can_redo
    assert "A secret." not in recap(game) and "A secret." in recap(game, secrets=True)


@each_system
@pytest.mark.parametrize("folder", [FORMAT_1, FORMAT_2], ids=lambda folder: folder.name)
def test_a_game_opens_whole_and_undoes_to_its_start(system, folder, tmp_path):
    data = (folder / f"{system.id}-game.jsonl").read_bytes()
    (tmp_path / "game.jsonl").write_bytes(data)
    game = Game.open(tmp_path / "game.jsonl")
    assert any(entry.dice for entry in game.journal)
    assert all(map(text, game.journal))
    while game.can_undo:
        assert holds(plain(game.scene), game.history.state)
        game.undo()
    assert holds(start_of(game), system.upgrade(json.loads(data.splitlines()[0])["start"]))


@each_system
def test_a_game_of_format_1_is_migrated_by_its_next_move_and_kept(system, tmp_path):
    data, path = (FORMAT_1 / f"{system.id}-game.jsonl").read_bytes(), tmp_path / "game.jsonl"
    path.write_bytes(data)
    game = Game.open(path)
    story = [text(entry) for entry in game.journal]
    assert path.read_bytes() == data
    game.note("A new evening.")
    assert (tmp_path / "game.jsonl.format-1").read_bytes() == data
    assert json.loads(path.read_bytes().splitlines()[0])["format"] == 3
    assert not re.search(rb'"@": ?"[A-Z]\w+\.', path.read_bytes())
    assert [text(entry) for entry in Game.open(path).journal[:-1]] == story


@pytest.mark.parametrize("folder", [FORMAT_1, PLAYED], ids=lambda folder: folder.name)
def test_a_sector_opens_whole(folder):
    path = folder / "galactique-sector.toml"
    stored = tomllib.loads(path.read_text(encoding="utf-8"))
    heading = [stored.pop(key) for key in ("format", "system", "document")]
    assert heading == [1, "galactique", "sector"]
    assert holds(plain(load(path)), stored)


def test_a_table_opens_as_the_game_that_loaded_it_kept_it():
    game = Game("galactique")
    game.use_table("resources", PLAYED / "galactique-resources.csv")
    assert holds(plain(game.scene.tables), expected_of(game.system)["scene"]["tables"])
    assert "Ébène" in str(plain(game.scene.tables))


def expected_of(system):
    return json.loads((PLAYED / f"{system.id}-expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def played(system, tmp_path):
    return Game.open(shutil.copy(PLAYED / f"{system.id}-game.jsonl", tmp_path))


def players_view_of(scene, system, folder):
    """What the players are shown of a game that starts on this scene, with no move or secret."""
    heading = json.loads((PLAYED / f"{system.id}-game.jsonl").read_bytes().splitlines()[0])
    path = folder / "seen.jsonl"
    path.write_text(json.dumps(heading | {"start": scene}) + "\n", encoding="utf-8")
    return Game.open(path).players_view()


def without(hidden, stored):
    """That release left the hidden in the turn order."""
    if isinstance(stored, dict):
        return {key: without(hidden, part) for key, part in stored.items()}
    if isinstance(stored, list):
        return [without(hidden, part) for part in stored if part not in hidden]
    return stored


def assert_secrets_are_kept(game):
    expected = expected_of(game.system)
    old_moves = game.journal[: expected["moves"]]
    assert [n for n, entry in enumerate(old_moves) if entry.secret] == expected["secret"]
    assert list(game.hidden) == expected["hidden"]
    view = game.players_view()
    seen = players_view_of(
        without(expected["hidden"], expected["players_scene"]), game.system, game.path.parent
    )
    assert text(view).startswith(text(seen)) and "Zoé Marchetti" in text(seen)
    assert Page(view).text(".cast") == Page(seen).text(".cast")
    told = recap(game) + journal_csv(game) + text(view)
    assert [secret for secret in SECRETS if secret in told] == []
    assert "The party sets out at dawn" in recap(game)
    assert "The ferryman is a traitor" in recap(game, secrets=True)


@each_system
def test_a_long_game_opens_whole(system, played):
    expected = expected_of(system)
    assert len(played.journal) == expected["moves"]
    assert holds(plain(played.scene), system.upgrade(expected["scene"]))
    assert list(played.prepared) == expected["prepared"]
    assert played.prepared["The drowned vault"] == load(PLAYED / f"{system.id}-scene.toml")
    assert all(map(text, played.journal)) and text(played)


@each_system
def test_a_long_game_keeps_its_secrets_as_it_opens_and_once_it_is_saved_again(system, played):
    assert_secrets_are_kept(played)
    played.note("A new evening.")
    assert_secrets_are_kept(Game.open(played.path))


@each_system
def test_a_long_game_undoes_to_its_start_and_redoes_all_that_was_undone(system, played):
    expected, end = expected_of(system), played.scene
    start = json.loads(played.path.read_bytes().splitlines()[0])["start"]
    while played.can_undo:
        played.undo()
    assert all(not entry.dice for entry in played.journal) and not played.hidden
    assert holds(start_of(played), system.upgrade(start))

    game = Game.open(played.path)
    while len(game.journal) < expected["moves"]:
        game.redo()
    assert game.scene == end
    assert_secrets_are_kept(game)

    for _ in range(expected["undone"]):
        game.redo()
    assert not game.can_redo and "A horn sounds far away" in recap(game)
    assert set(expected["hidden"]) - set(game.hidden) == {"Vesper Quill"}


@each_system
def test_a_long_game_goes_on_with_the_follow_up_that_it_left_open(system, played):
    move = {
        "dune": "bank_momentum",
        "fucube": "spend_combat_point",
        "galactique": "catch_blast",
        "holobar": "retry",
        "variations": "knock_back",
    }[system.id]
    offers = [*system.prompts(played.scene), *(r.offer for r in system.reminders(played.scene))]
    offer = next(offer for offer in offers if offer and offer.rule.name == move)
    before = played.scene
    played.play(offer.rule, seed=1, **offer.arguments)
    assert Game.open(played.path).scene == played.scene != before


@each_system
def test_a_long_game_is_played_on_and_reopened(system, played):
    assert list(play_at_random(played, 40, system.id))
    played.start_scene("The drowned vault")
    reopened = Game.open(played.path)
    assert (reopened.scene, reopened.hidden) == (played.scene, played.hidden)
    assert recap(reopened) == recap(played)
    assert recap(reopened, secrets=True) == recap(played, secrets=True)


@pytest.mark.parametrize(
    "fixture",
    sorted(Path(__file__).parent.glob("fixtures/*/*-game.jsonl")),
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def test_the_fields_that_an_older_game_gains_are_no_secret(fixture, tmp_path):
    (path := tmp_path / fixture.name).write_bytes(fixture.read_bytes())
    game = Game.open(path)
    withheld = list(game.history.backstage.withheld)
    game.note("Unshared")
    assert list(Game.open(path).history.backstage.withheld) == withheld
