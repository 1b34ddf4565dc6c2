"""Evenings, handouts, notes, going back, and copies."""

import datetime
from base64 import b64decode
from collections import Counter
from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import Game, RpgkitError, die, rule
from rpgkit.rules import Turn
from rpgkit.views import journal_csv, luck, recap
from rpgkit.views.story.luck import at_most
from tests.outside_table import RAID, Camp, Raider, climb, raid
from tests.showing import Page

PNG = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


@pytest.fixture
def game(tmp_path):
    return Game(RAID, path=tmp_path / "game.jsonl")


def two_evenings(game):
    game.edit("Ada", "luck", 5)
    game.start_evening("The wall", datetime.date(2026, 1, 9))
    game.play(climb, who="Ada", faces=[6])
    game.start_evening("The roof", "2026-01-16")
    game.play(climb, who="Eve", faces=[1])
    game.play(climb, who="Eve", faces=[2])
    return game


@pytest.mark.parametrize("secrets", [False, True])
def test_a_recap_and_luck_are_of_one_evening_or_of_all(game, secrets):
    game = Game.open(two_evenings(game).path)
    assert [e[:2] for e in game.evenings] == [
        ("The wall", "2026-01-09"),
        ("The roof", "2026-01-16"),
    ]
    for evening, rolls in ((1, [("Ada", 1)]), (-1, [("Eve", 2)]), (None, [("Ada", 1), ("Eve", 2)])):
        assert [row[:2] for row in luck(game, secrets=secrets, evening=evening).rows] == rolls
        told = recap(game, secrets=secrets, evening=evening)
        assert ("# The wall · 2026-01-09" in told, "# The roof" in told) == (
            evening != -1,
            evening != 1,
        )
    assert "Ada" not in journal_csv(game, secrets=secrets, evening=2)


@pytest.mark.parametrize("evening", [0, 3, -3, "last", True])
def test_an_evening_that_there_was_not_is_refused(game, evening):
    with pytest.raises(RpgkitError, match="from 1 to 2, or -1"):
        recap(two_evenings(game), evening=evening)


def test_play_before_the_first_evening_was_started_is_an_evening(game):
    game.play(climb, who="Ada", faces=[6])
    game.start_evening("Second")
    assert [e.title for e in game.evenings] == ["", "Second"]
    assert game.evenings[-1].date == str(datetime.date.today())


def test_an_evening_begins_with_the_games_own_start_of_session():
    game = Game("dune")
    page = Page(game)
    page.search("evening")
    page.type("Title", "The water count")
    page.press("Start the evening")
    assert (game.evenings[-1].title, game.scene.threat) == ("The water count", 2 * 3)


def test_the_table_tells_the_last_evening_until_another_is_chosen(game):
    page = Page(two_evenings(game))
    page.press("Recap")
    assert "Ada" not in page.text(".story")
    page.type("Evening", "1. The wall · 2026-01-09")
    assert "Eve" not in page.text(".story") and b"Eve" not in page.download("↓ Markdown")[1]


@given(
    st.dictionaries(st.fractions(0, 1, max_denominator=20), st.integers(1, 40), max_size=4),
    st.data(),
)
def test_the_odds_of_so_few_successes_are_those_of_counting_them_all(tries, data):
    spread = Counter({0: 1.0})
    for share in Counter(tries).elements():
        spread = Counter(
            {
                k: spread[k] * float(1 - share) + spread[k - 1] * float(share)
                for k in range(len(spread) + 1)
            }
        )
    most = data.draw(st.integers(-1, len(spread)))
    found = at_most(most, {float(share): count for share, count in tries.items()})
    assert found == pytest.approx(sum(spread[k] for k in range(most + 1)), abs=1e-10)


def test_the_odds_of_a_long_campaign_are_those_of_the_binomial():
    exact = Fraction(sum(comb(4000, k) for k in range(1901)), 2**4000)
    assert at_most(1900, {0.5: 4000}) == pytest.approx(float(exact), rel=1e-8)


def test_a_mishap_is_no_part_of_luck_and_is_not_shown_as_a_success():
    @rule(mishap=True)
    def jam(scene: Camp, who: Raider) -> Turn[Camp]:
        """It may jam."""
        return Turn(die(6) <= 2, lambda _: scene)

    game = Game(raid("jamming", [jam]))
    game.play(jam, who="Ada", faces=[1])
    assert not luck(game).rows and Page(game).part(".latest .verdict.lost")


def test_a_note_keeps_its_paragraphs_and_can_be_shared_later(game):
    page = Page(game)
    page.press("Search or note")
    page.type("Write a note", "He lies.\n\nAsk his sister.")
    page.press("Note it")
    assert "- He lies.\n\n  Ask his sister." in recap(game, secrets=True) and "lies" not in recap(
        game
    )
    page.press("More", ".journal")
    page.press("Share with the players")
    assert "- He lies.\n\n  Ask his sister." in recap(game)


def test_a_handout_is_shown_until_it_is_put_away_and_the_recap_keeps_it(game):
    page, screen = Page(game), Page(game.players_view())
    page.search("handouts")
    page.type("Title", "<b>The map</b>")
    page.upload("Choose a picture", "map.png", PNG)
    page.press("Show the players")
    assert screen.text(".handout") == "<b>The map</b>"
    mark = screen.part(".handout img")["data-picture"]
    game.play(climb, who="Ada", faces=[6])
    sent = [reply["pictures"] for reply in screen.replies if "pictures" in reply]
    assert [b64decode(pictures[mark].partition(",")[2]) for pictures in sent] == [PNG]
    page.press("Put it away")
    assert not screen.part(".handout")
    game = Game.open(game.path)
    assert all("data:image/png;base64," in recap(game, html=html) for html in (False, True))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<svg onload='x()'/>", "not a PNG"),
        (b"", "not a PNG"),
        (PNG + bytes(5_000_000), "larger|large"),
    ],
    ids=["svg", "empty", "huge"],
)
def test_a_picture_that_cannot_be_shown_is_refused_by_name(game, tmp_path, data, cause):
    (tmp_path / "map.png").write_bytes(data)
    with pytest.raises(RpgkitError, match=f"map.png.*({cause})"):
        game.hand_out("Map", picture=tmp_path / "map.png")
    assert not game.journal


def test_a_games_file_cannot_make_a_page_fetch_anything(game):
    game.hand_out("Map", picture=PNG)
    again = Game(RAID)
    again.replace_with(game.to_bytes().replace(b"data:image/png;base64,", b"//example.invalid/"))
    shown = (
        recap(again, html=True)
        + recap(again)
        + str(Page(again).replies + Page(again.players_view()).replies)
    )
    assert "example.invalid" not in shown


def test_the_journal_undoes_back_to_any_move_and_keeps_prepared_scenes(game):
    for face in range(1, 7):
        game.play(climb, who="Ada", faces=[face])
        game.prepare(RAID.prepare(f"Scene {face}"))
    page = Page(game)
    page.press("Why?", ".journal", position=4)
    page.press("↶ Undo back to here")
    page.press("Undo them")
    game = Game.open(game.path)
    assert [e.faces for e in game.journal if e.dice] == [(1,), (2,)] and len(game.prepared) == 6
    game.redo()
    assert game.journal[-1].faces == (3,)


def test_a_backup_is_a_copy_and_replaces_nothing(game, tmp_path):
    game.play(climb, who="Ada", faces=[6])
    game.backup(tmp_path / "copy.jsonl")
    game.play(climb, who="Eve", faces=[6])
    assert [len(Game.open(path).journal) for path in (tmp_path / "copy.jsonl", game.path)] == [1, 2]
    with pytest.raises(RpgkitError, match="already exists"):
        game.backup(tmp_path / "copy.jsonl")


def test_the_language_chosen_at_the_table_survives_a_restart(game):
    page = Page(game)
    page.press("More")
    page.press("Français")
    assert Page(Game.open(game.path)).find("Scènes")


@pytest.mark.parametrize("system", [RAID, "dune"], ids=["no closing move", "a closing move"])
def test_an_ended_scenes_title_and_text_come_down(system):
    game = Game(system)
    game.start_scene(game.system.prepare("The yard", read_aloud="Dust hangs."))
    page, screen = Page(game), Page(game.players_view())
    assert "Dust hangs." in screen.text()
    page.press("End the scene", ".board")
    assert "Dust hangs." not in screen.text() and "The yard" not in page.text(".bar")


@pytest.mark.parametrize(
    ("query", "found"),
    [("orsk", 1), ("attacks idris", 1), ("justice", 1), ("succes", 2), ("threat", 1), ("zzz", 0)],
)
def test_a_search_finds_a_move_by_the_words_that_tell_it(query, found):
    game = Game("dune")
    game.play("attempt", who="Lio Tessaly", drive="justice", faces=[2, 2])
    game.play("strike", who="Idris Varn", target="Captain Orsk", faces=[19, 19, 2, 2])
    game.play("add_threat")
    page = Page(game)
    page.press("Search or note")
    page.type("Search the journal", query)
    assert len(page.part(".journal").select(".rolled")) == found
