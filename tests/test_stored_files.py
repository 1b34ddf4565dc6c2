"""Files stored by each released format. They must open in every later version: never edit them."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from rpgkit import Game, load
from rpgkit.rules.records import plain
from rpgkit.views import recap
from tests.messages import SYSTEMS
from tests.showing import text

FIXTURES = Path(__file__).parent / "fixtures"
FORMAT_1, FORMAT_2 = FIXTURES / "format-1", FIXTURES / "format-2"

each_system = pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)


def holds(opened, stored):
    """Whether all that was stored is still there. Later versions may add fields."""
    if isinstance(stored, dict):
        return all(holds(opened[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


@each_system
def test_a_character_opens_whole(system):
    path = FORMAT_1 / f"{system.id}-character.toml"
    stored = tomllib.loads(path.read_text(encoding="utf-8"))
    assert (stored.pop("format"), stored.pop("system")) == (1, system.id)
    assert holds(plain(load(path)), stored)


@each_system
def test_a_prepared_scene_opens_whole(system):
    path = FORMAT_2 / f"{system.id}-scene.toml"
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
        assert holds(plain(game.scene), game._journal.state)
        game.undo()
    assert holds(plain(game.scene), json.loads(data.splitlines()[0])["start"])


@each_system
def test_a_game_of_format_1_is_migrated_by_its_next_move_and_kept(system, tmp_path):
    data, path = (FORMAT_1 / f"{system.id}-game.jsonl").read_bytes(), tmp_path / "game.jsonl"
    path.write_bytes(data)
    game = Game.open(path)
    story = [text(entry) for entry in game.journal]
    assert path.read_bytes() == data
    game.note("A new evening.")
    assert (tmp_path / "game.jsonl.format-1").read_bytes() == data
    assert json.loads(path.read_bytes().splitlines()[0])["format"] == 2
    assert not re.search(rb'"@": ?"[A-Z]\w+\.', path.read_bytes())
    assert [text(entry) for entry in Game.open(path).journal[:-1]] == story
