"""What happens to a game when its file is tampered with, its page run again, or its play undone."""

import os
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import Game, RpgkitError, host, load, save
from rpgkit.rules import names
from rpgkit.systems import dune, fucube
from tests.messages import SYSTEMS
from tests.outside import BRAWL, Brawler, punch
from tests.showing import text

each_system = pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
MISHAPS = {
    "older": lambda old, new: old,
    "emptied": lambda old, new: b"",
    "merged": lambda old, new: old + b"<<<<<<< ours\n" + new[len(old) :] + b">>>>>>> theirs\n",
    "cut short": lambda old, new: new[:-9],
    "another evening": lambda old, new: new.replace(b"evening", b"morning"),
    "another game": lambda old, new: Game(dune).to_bytes(),
}


def notes(game):
    return [entry.arguments["text"] for entry in game.journal if entry.move == "note"]


def brawl(game, times=1):
    for _ in range(times):
        game.play(punch, who="Ox", target="Weasel", faces=[6])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.jsonl"


def after(mishap, path):
    game = Game(BRAWL, path=path)
    old = path.read_bytes()
    game.note("The whole evening")
    path.write_bytes(MISHAPS[mishap](old, path.read_bytes()))
    os.utime(path, ns=(0, 0))
    return game, path.read_bytes()


@pytest.mark.parametrize("mishap", MISHAPS)
def test_both_versions_are_kept_until_the_user_chooses(path, mishap):
    game, theirs = after(mishap, path)
    assert not game.is_saved
    with pytest.raises(RpgkitError, match="no longer holds this game"):
        game.note("Later")
    game.note("Later")
    assert (game.is_saved, game.other_version, path.read_bytes()) == (True, path, theirs)
    assert notes(Game.open(game.path)) == ["The whole evening", "Later"]
    assert Game.open(path).other_version

    game.choose_version(other=False)
    assert notes(Game.open(path)) == ["The whole evening", "Later"]
    assert path.with_name("game-1.jsonl").read_bytes() == theirs
    assert (game.path, game.other_version, Game.open(path).other_version) == (path, None, None)


@pytest.mark.parametrize("deleted", [False, True])
def test_the_next_day_opens_the_evening_and_still_offers_the_choice(path, deleted):
    after("older", path)[0].save(path)
    path.unlink() if deleted else None
    for game in (Game(BRAWL).keep(path), Game.open(path, BRAWL)):
        assert (notes(game), game.other_version) == (["The whole evening"], path)
        assert game.other_versions_moves == (None if deleted else 0)
    game.choose_version(other=False)
    assert notes(Game.open(path)) == ["The whole evening"] and game.other_version is None


def test_a_window_follows_a_game_that_another_has_uploaded(path):
    first, uploaded = Game(BRAWL, path=path), Game(BRAWL)
    first.note("Old")
    uploaded.note("New")
    second = Game.open(path)
    first.replace_with(uploaded.to_bytes())
    second.catch_up()
    assert (notes(second), second.other_version) == (["New"], None)


def test_choosing_the_file_keeps_the_evening_beside_it(path):
    game, _ = after("older", path)
    game.choose_version(other=True)
    assert notes(game) == []
    assert notes(Game.open(path.with_name("game-1.jsonl"))) == ["The whole evening"]


def test_a_spoilt_version_cannot_be_chosen(path):
    game, _ = after("emptied", path)
    with pytest.raises(RpgkitError, match="not a game"):
        game.choose_version(other=True)
    assert notes(Game.open(path)) == ["The whole evening"]


def test_two_windows_share_one_rescue_and_one_choice(path):
    first = Game(BRAWL, path=path)
    first.note("One")
    second = Game.open(path)
    path.write_bytes(b"")
    first.catch_up()
    first.note("Two")
    second.catch_up()
    assert (second.path, notes(second)) == (first.path, ["One", "Two"])
    first.choose_version(other=False)
    second.note("Three")
    assert notes(Game.open(path)) == ["One", "Two", "Three"]
    assert second.other_version is None


def test_a_file_that_was_only_touched_or_saved_again_is_no_other_version(path, monkeypatch):
    game, opened = Game(BRAWL, path=path), Path.open

    @contextmanager
    def as_on_windows(file):
        with opened(file, "r+b") as handle:
            yield handle
        os.utime(file, ns=(later := file.stat().st_mtime_ns + 10**6, later))

    def opening(file, mode="r", **options):
        return as_on_windows(file) if mode == "r+b" else opened(file, mode, **options)

    monkeypatch.setattr(Path, "open", opening)
    game.note("one")
    assert game.is_saved
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    game.note("two")
    assert (notes(Game.open(path)), game.other_version) == (["one", "two"], None)


def test_an_upload_after_a_deletion_keeps_the_game_that_was_open(path):
    game, uploaded = Game(BRAWL, path=path), Game(BRAWL)
    game.note("Old")
    uploaded.note("New")
    path.unlink()
    game.replace_with(uploaded.to_bytes())
    assert notes(Game.open(path)) == ["New"]
    assert notes(Game.open(path.with_name("game-1.jsonl"))) == ["Old"]


def page(path, title="The bar"):
    game = Game(BRAWL)
    game.override("noise", 2)
    game.prepare(BRAWL.prepare(title))
    return game.keep(path)


def test_a_page_that_is_run_again_resumes_its_game(path):
    brawl(page(path), 2)
    game = page(path)
    assert (game.scene.noise, len(game.journal), game.notices) == (4, 4, ())
    while game.can_undo:
        game.undo()
    assert (game.scene.noise, list(game.prepared)) == (2, ["The bar"])


def test_a_changed_page_counts_only_until_it_is_played(path):
    page(path)
    brawl(page(path, "The cellar"))
    game = page(path, "The roof")
    assert (list(game.prepared), game.scene.noise) == (["The cellar"], 3)
    assert "page has changed" in game.notices[0]


def test_keep_never_drops_moves_for_another_game(path):
    Game(BRAWL, path=path).note("Another evening")
    game = Game(BRAWL)
    brawl(game)
    assert "holds another game" in game.keep(path).notices[0]
    assert (game.path, game.scene.noise, game.can_undo) == (None, 1, True)


def test_keep_follows_a_changed_cast_until_the_game_is_played(path):
    Game(BRAWL, [Brawler(name="Ada")]).keep(path)
    assert names(Game(BRAWL, [Brawler(name="Eve")]).keep(path).scene.characters) == ["Eve"]


def test_a_notebook_stores_none_of_a_saved_games_secrets(path):
    fresh, game = text(page(path)), page(path)
    game.add(Brawler(name="Lurker"), secret=True)
    game.note("The landlord lies")
    assert text(page(path)) == fresh
    assert not {"Lurker", "landlord"} & set(text(Game.open(path)).replace(",", " ").split())


def test_a_check_never_touches_a_readers_game(path, monkeypatch):
    brawl(page(path))
    data = path.read_bytes()
    monkeypatch.setattr(host, "CHECKING", True)
    assert page(path).scene.noise == 2
    brawl(Game.open(path, BRAWL))
    assert (Game.open(path).scene.noise, path.read_bytes()) == (4, data)
    brawl(Game.open(path.with_name("new.jsonl"), BRAWL))
    assert not path.with_name("new.jsonl").exists()


@each_system
def test_starting_over_keeps_the_scenes_and_the_party(system, path):
    game = Game(system, path=path)
    game.add(system.new_character("New"))
    game.edit("New", "name", "Ada")
    game.prepare(system.prepare("One", cast=[system.opponents[0].name]))
    game.start_scene("One")
    game.prepare(system.prepare("Two", notes="An hour of writing"))
    game.add(system.new_character("Late"))
    game.edit("Late", "name", "Eve")
    game.start_over()
    for now in (game, Game.open(path)):
        assert names(now.scene.characters) == [*names(system.ready_made), "Ada", "Eve"]
        assert list(now.prepared) == ["One", "Two"]


def test_starting_over_keeps_the_party_however_it_was_made():
    game = Game(BRAWL)
    game.edit("Weasel", "name", "Ferret")
    game.add(Brawler(name="Spy"), secret=True)
    game.add(Brawler(name="Twin"), count=2)
    game.remove("Ox")
    game.play(punch, who="Ferret", target="Twin 1", faces=[1])
    game.start_over()
    assert names(game.scene.characters) == ["Ferret", "Spy", "Twin 1", "Twin 2"]
    assert (game.hidden, game["Twin 1"].health) == (("Spy",), 1)


def test_undo_stops_short_of_the_party_once_it_has_played():
    game = Game(BRAWL)
    game.add(Brawler(name="Mistake"))
    game.undo()
    game.add(Brawler(name="Ada"))
    game.edit("Ada", "aim", 5)
    brawl(game)
    game.undo()
    assert (game.can_undo, game["Ada"].aim, game.scene.noise) == (False, 5, 0)


def test_undo_passes_over_a_prepared_scene_and_brings_back_a_removed_one():
    game = Game(BRAWL)
    brawl(game)
    game.prepare(BRAWL.prepare("Later"))
    game.play("prepare_scene", title="Later", prepared=None)
    game.undo()
    game.undo()
    assert (game.scene.noise, list(game.prepared), game.can_undo) == (0, ["Later"], False)
    game.prepare(BRAWL.prepare("Sooner"))
    game.redo()
    assert game.scene.noise == 1


def test_moves_that_a_new_one_ended_can_be_got_back_another_day(path):
    game = Game(BRAWL, path=path)
    brawl(game, 4)
    game.start_over()
    game.note("A slip")
    game.prepare(BRAWL.prepare("Since"))
    game = Game.open(path)
    assert game.set_aside == (4,)
    game.get_back()
    assert (game.scene.noise, notes(game), list(game.prepared)) == (4, [], ["Since"])
    game.get_back()
    assert (game.scene.noise, notes(game), game.set_aside) == (0, ["A slip"], (4,))


@given(st.lists(st.sampled_from("pppnuuurbsSa"), max_size=40))
def test_whatever_is_done_the_file_tells_the_same_game_and_keeps_every_scene(acts):
    game, titles = Game(BRAWL), set()
    for number, act in enumerate(acts):
        with suppress(RpgkitError):
            {
                "p": lambda: brawl(game),
                "n": lambda: game.note("A note"),
                "u": game.undo,
                "r": game.redo,
                "b": game.get_back,
                "s": lambda n=number: game.prepare(BRAWL.prepare(f"Scene {n}")),
                "S": game.start_over,
                "a": lambda n=number: game.add(Brawler(name=f"Hero {n}")),
            }[act]()
        titles |= {f"Scene {number}"} if act == "s" else set()
        assert game.prepared.keys() == titles
        assert game.scene.noise == sum(entry.move == punch.id for entry in game.journal)
    again = Game(BRAWL)
    again.replace_with(game.to_bytes())
    assert (again.scene, again.set_aside, again.can_undo) == (
        game.scene,
        game.set_aside,
        game.can_undo,
    )


def test_a_game_refuses_a_sheet_that_it_could_not_reopen(path):
    class Talented(dune.Character):
        talents: tuple[str, ...] = ()

    game, hero = Game(dune, path=path), Talented(name="Tal", talents=("Bold",))
    attempts = [
        lambda: game.add(hero),
        lambda: game.add(hero, count=2),
        lambda: game.prepare(dune.SYSTEM.prepare("Yard", cast=[hero])),
        lambda: Game(dune, [hero]),
    ]
    for attempt in attempts:
        with pytest.raises(RpgkitError, match="talents"):
            attempt()
    assert not Game.open(path).journal


def test_a_game_refuses_a_value_that_was_never_checked():
    hero = fucube.SYSTEM.ready_made[0].model_copy(update={"name": "Ada", "aura": "lots"})
    with pytest.raises(RpgkitError, match="aura"):
        Game(fucube).add(hero)


def test_a_character_from_another_game_names_nothing_that_stayed_there(tmp_path):
    first = Game(dune)
    first.play(dune.add_zone, name="Gate")
    first.play(dune.place, who="Idris Varn", zone="Gate")
    save(first["Idris Varn"], tmp_path / "idris.toml")
    idris = load(tmp_path / "idris.toml")
    added, copied, replaced = Game(dune, []), Game(dune, []), Game(dune)
    added.add(idris)
    copied.add(idris, count=1)
    replaced.play("replace_character", who="Idris Varn", character=idris)
    for game in (added, copied, replaced, Game(dune, [idris])):
        assert not game.scene.characters[0].zone
