"""Handouts, evenings and prepared scenes, through undoing, other windows and pages run again."""

import datetime

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.play.history.evenings import handout_on_show, scene_in_play
from rpgkit.play.moves import edits
from rpgkit.play.storage import pictures
from rpgkit.views import recap
from tests.outside_table import ADA, BANDIT, RAID, climb, strike
from tests.showing import Page

PNG = b"\x89PNG\r\n\x1a\n" + b"map" * 1_000


@pytest.fixture
def game(tmp_path):
    return Game(RAID, [ADA, BANDIT], tmp_path / "game.jsonl")


def test_a_secret_move_takes_nothing_off_the_players_screen(game):
    opening, handout = game.start_scene(RAID.prepare("Yard")), game.hand_out("Map", "North")
    game.play(edits.hand_out, title="Plot", text="South", picture="", secret=True)
    game.play(edits.close_scene, secret=True)
    assert handout_on_show(game.history) is handout
    assert scene_in_play(game.history, secrets=False) is opening
    assert scene_in_play(game.history) is None


def test_a_picture_is_stored_once_however_often_it_is_shown(game):
    address = pictures.address_of(PNG)
    game.hand_out("Map", picture=PNG)
    game.undo()
    for picture in (PNG + b"other", PNG, PNG):
        game.hand_out("Map", picture=picture)
    assert game.path.read_text().count(address + '"') == 1
    assert recap(Game.open(game.path)).count(f"({address})") == 2


def test_pictures_leave_room_for_the_moves(game, monkeypatch):
    monkeypatch.setattr(pictures, "ALL_PICTURES", 2 * len(PNG))
    game.hand_out("Map", picture=PNG)
    with pytest.raises(RpgkitError, match="no room"):
        game.hand_out("Plan", picture=PNG + b"other")
    game.hand_out("The map again", picture=PNG)
    assert len(game.journal) == 2


def test_a_blank_handout_is_refused(game):
    with pytest.raises(RpgkitError, match="needs a text"):
        game.hand_out("Map", " \n")


def test_an_evening_has_a_day_and_no_hour(game):
    game.start_evening("One", datetime.datetime(2026, 1, 2, 20, 30))
    game.start_evening("", "")
    assert game.evenings[0].date == "2026-01-02" and game.evenings[1].date


def test_redoing_a_removal_takes_no_later_version_of_a_scene(game):
    game.play(climb, who="Ada", faces=[6])
    game.prepare(RAID.prepare("Yard"))
    game.play(edits.prepare_scene, title="Yard", prepared=None, secret=True)
    game.prepare(second := RAID.prepare("Yard", notes="Better"))
    game.undo(2)
    game.redo()
    game.redo()
    assert game.prepared == Game.open(game.path).prepared == {"Yard": second}


def test_starting_over_drops_what_was_proposed_and_its_dice(game):
    game.seat("Ada").propose(strike).throw_theirs(faces=[6])
    game.start_over()
    again = Game.open(game.path)
    assert again.proposals == () and again.seat("Ada").propose(strike).their_roll() is None


def test_a_backup_and_a_language_follow_the_other_window(game, tmp_path):
    other = Game.open(game.path)
    game.note("One")
    other.backup(tmp_path / "copy.jsonl")
    assert len(Game.open(tmp_path / "copy.jsonl").journal) == 1
    game.note("Two")
    other.keep_language("fr")
    assert Game.open(game.path).language == "fr"


def test_a_page_that_nobody_played_is_renewed_in_the_language_chosen(tmp_path):
    for text in ("First", "Second"):
        game = Game(RAID)
        game.note(text)
        game.keep(tmp_path / "game.jsonl")
        if text == "First":
            game.keep_language("fr")
    for kept in (game, Game.open(game.path)):
        assert (kept.journal[0].arguments["text"], kept.language, kept.notices) == (text, "fr", ())


def test_a_page_that_starts_an_evening_has_not_changed_by_the_next_day(tmp_path):
    for day in ("2026-01-01", "2026-01-02"):
        game = Game(RAID)
        game.start_evening("One", day)
        game.keep(tmp_path / "game.jsonl")
    assert (game.notices, game.evenings[0].date) == ((), "2026-01-01")


def test_a_scene_that_ends_in_secret_stays_on_the_players_screen(game):
    game.start_scene(RAID.prepare("Yard", read_aloud="Dust"))
    before = Page(game.players_view()).text()
    game.play(edits.close_scene, secret=True)
    assert Page(game.players_view()).text() == before


@pytest.mark.parametrize(
    ("view", "label"), [("evening", "Start the evening"), ("handouts", "Put it away")]
)
def test_a_click_that_another_window_has_overtaken_does_nothing(game, view, label):
    game.hand_out("Map", "North")
    page = Page(game)
    page.send({"do": ["root", "view", view]})
    button = page.find(label)
    game.start_evening("One")
    game.hand_out("Plan", "South")
    page._act(button)
    assert len(game.journal) == 3 and "has changed since you saw it" in page.text()


def test_two_pictures_of_one_size_are_two_handouts(game):
    game.hand_out("", picture=PNG + b"one")
    game.hand_out("", picture=PNG + b"two")
    page = Page(game)
    page.send({"do": ["root", "view", "handouts"]})
    page.press("Show it again")
    assert game.journal[-1].arguments["picture"] == pictures.address_of(PNG + b"one")
