import errno
import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from rpgkit import Game, RpgkitError, load, save
from rpgkit.systems import dune, fucube
from tests.outside import BRAWL


@pytest.fixture
def path(tmp_path):
    game = Game(fucube, path=tmp_path / "game.jsonl")
    game.play(fucube.lose_aura, who="Maëlle")
    return game.path


def notes(game):
    return [entry.arguments["text"] for entry in game.journal if entry.move == "note"]


def test_undo_and_redo_survive_reopening(path):
    Game.open(path).undo()
    game = Game.open(path)
    assert game["Maëlle"].aura == 4
    game.redo()
    assert Game.open(path)["Maëlle"].aura == 3


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Starting 200 players quickly needs fork.")
def test_every_acknowledged_move_survives_200_kills(tmp_path):
    killer = Path(__file__).with_name("killer.py")
    run = subprocess.run([sys.executable, killer, tmp_path], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    kills, acknowledged = map(int, run.stdout.split())
    assert kills == 200
    assert acknowledged > 200


def test_a_last_line_cut_anywhere_is_reported_and_set_aside(path):
    whole = path.read_bytes()
    Game.open(path).note("é" * 5)
    line = path.read_bytes()[len(whole) :]
    for cut in range(1, len(line) - 1, 7):
        path.write_bytes(whole + line[:cut])
        game = Game.open(path)
        assert "half written" in game.notices[0]
        assert (game["Maëlle"].aura, notes(game)) == (3, [])
        game.note("next")
        assert path.with_name("game.jsonl.torn").read_bytes().endswith(line[:cut] + b"\n")
        assert notes(Game.open(path)) == ["next"]


def test_a_game_saved_again_by_an_editor_still_plays(path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())
    Game.open(path).note("next")
    game = Game.open(path)
    assert (game["Maëlle"].aura, notes(game), game.notices) == (3, ["next"], ())


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.replace(b'"format":3', b'"format":4'), "format 4.*Upgrade"),
        (lambda data: data + b"{oops\n" + data.splitlines(True)[1], "line 3"),
        (lambda data: data + b'{"redo":true}\n', "line 3"),
        (lambda data: data.replace(b'"aura"],3', b'"aura"],"x"'), "aura"),
        (lambda data: b"", "not a game"),
        (lambda data: b"[" * 100_000, "not a game"),
    ],
)
def test_a_bad_file_is_refused_and_left_untouched(path, damage, message):
    data = damage(path.read_bytes())
    path.write_bytes(data)
    with pytest.raises(RpgkitError, match=rf"game\.jsonl.*{message}"):
        Game.open(path, fucube)
    assert path.read_bytes() == data


def test_a_new_game_never_replaces_a_file(path):
    with pytest.raises(RpgkitError, match="already exists"):
        Game(fucube, path=path)
    with pytest.raises(RpgkitError, match="a game of FuCube"):
        Game.open(path, dune)


def test_a_second_window_cannot_overwrite_the_first(path):
    first, second = Game.open(path), Game.open(path)
    first.note("first")
    with pytest.raises(RpgkitError, match="another window"):
        second.note("lost")
    assert notes(second) == ["first"]
    second.note("second")
    assert notes(Game.open(path)) == ["first", "second"]


def test_a_full_disk_refuses_the_move_and_the_file_stands(path):
    resource = pytest.importorskip("resource")
    game, data = Game.open(path), path.read_bytes()
    # The system itself cuts the write short, a few bytes in.
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    allowed = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(data) + 10, allowed[1]))
    try:
        with pytest.raises(RpgkitError, match="disk is full"):
            game.play(fucube.lose_aura, who="Maëlle")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, allowed)
        signal.signal(signal.SIGXFSZ, handler)
    assert (path.read_bytes(), game["Maëlle"].aura) == (data, 3)
    game.note("room again")
    assert notes(Game.open(path)) == ["room again"]


def test_a_read_only_folder_opens_and_refuses_moves(path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    data = path.read_bytes()
    # Permissions do not bind root, under which CI runs.
    monkeypatch.setattr(os, "open", refuse)
    game = Game.open(path)
    with pytest.raises(RpgkitError, match="read-only"):
        game.note("no")
    assert (path.read_bytes(), notes(game)) == (data, [])


def test_a_deleted_file_is_written_again(path):
    game = Game.open(path)
    for write in (lambda: game.save(path), lambda: game.note("next")):
        path.unlink()
        write()
        assert Game.open(path).scene == game.scene and len(Game.open(path).journal) == len(
            game.journal
        )


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    Game.open("~/game.jsonl", dune).note("here")
    save(dune.SYSTEM.ready_made[0], "~/idris.toml")
    assert notes(Game.open(tmp_path / "game.jsonl")) == ["here"]
    assert load("~/idris.toml") == load(tmp_path / "idris.toml")


@pytest.mark.parametrize("key", ["move", "arguments", "dice", "changes", "players"])
@pytest.mark.parametrize("damage", [[6, 5], 7, None])
def test_a_damaged_line_is_refused_by_its_number(path, key, damage):
    Game.open(path).play(fucube.attempt, who="Maëlle", seed=1)
    *lines, last = path.read_text(encoding="utf-8").splitlines()
    path.write_text("\n".join([*lines, json.dumps(json.loads(last) | {key: damage}), ""]), "utf-8")
    with pytest.raises(RpgkitError, match="line 3"):
        Game.open(path)


def test_no_override_makes_a_game_that_cannot_be_shown():
    game = Game(replace(BRAWL, moment=lambda scene: str(1 / (3 - scene.noise))))
    with pytest.raises(RpgkitError, match="could not show"):
        game.override("noise", 3)
    assert not game.journal
