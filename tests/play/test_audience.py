"""What the players see is the true scene, less what is hidden, withheld or private."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpgkit import Game, RpgkitError
from rpgkit.play.secrets.players import players_scene
from rpgkit.rules import names
from rpgkit.views import journal_csv, luck, recap
from tests.outside_table import ADA, BANDIT, CHIEF, EVE, RAID, climb, sneak, strike, try_again
from tests.showing import Page, text

MISS, HIT = [6, 1], [1, 6]


def seen(game):
    return players_scene(game.history)


def told(game):
    return recap(game) + journal_csv(game) + str(Page(game.players_view()).replies)


@pytest.fixture
def game():
    return Game(RAID, [ADA, EVE, BANDIT])


def test_a_blow_from_hiding_shows_on_its_victim_and_a_miss_not_at_all(game):
    game.add(CHIEF, secret=True)
    assert game.play(strike, who="Chief", target="Ada", faces=MISS).secret
    game.play(strike, who="Chief", target="Ada", faces=HIT)
    assert "Someone unseen strikes Ada. Ada › Health: 3 → 2." in recap(game)
    assert seen(game)["Ada"].health == 2 and "Chief" not in told(game) + str(seen(game))


def test_a_note_is_the_game_masters_and_a_shared_one_is_shared_whatever_its_words(game):
    game.add(CHIEF, secret=True)
    game.note("the chief is on the roof")
    game.note("Chief concern: water", secret=False)
    assert "roof" not in told(game) and "Chief concern" in recap(game)


def test_a_foe_is_seen_by_their_card_and_the_party_by_their_sheets(game):
    for who in ("Ada", "Bandit"):
        game.edit(who, "tricks", [f"Feint of {who}"])
        game.edit(who, "health", 1)
    assert "Feint of Ada" in told(game) and "Feint of Bandit" not in told(game)
    assert "Bandit › Health: 3 → 1" in recap(game)


def test_a_secret_change_is_released_as_a_line_of_its_own_and_the_panel_says_so(game):
    game.edit("Ada", "health", 2, secret=True)
    assert seen(game)["Ada"].health == 3
    panel = Page(game.panel(strike, who="Bandit", target="Ada"))
    assert "may show the players: Ada › Health: 3 → 2" in panel.text()
    game.play(strike, who="Bandit", target="Ada", faces=HIT)
    lines = [line for line in recap(game).splitlines() if "Health" in line]
    assert ["3 → 2" in lines[0], "2 → 1" in lines[1], game.withheld] == [True, True, []]


def test_one_entry_of_a_list_stays_withheld_while_others_come_and_go(game):
    game.edit("Ada", "tricks", ["Spy"], secret=True)
    game.edit("Ada", "tricks", ["Spy", "Juggler"])
    assert seen(game)["Ada"].tricks == ("Juggler",) and "Spy" not in told(game)


def test_the_game_master_reveals_each_part_by_itself(game):
    game.play(sneak, who="Ada", faces=[1])
    game.edit("Eve", "luck", 0, secret=True)
    page = Page(game)
    page.press("Withheld (2)")
    assert "Alarm: 0 → 1" in page.text(".view") and "Eve › Luck: 3 → 0" in page.text(".view")
    page.press("Reveal", ".view")
    assert (len(game.withheld), seen(game).alarm, seen(game)["Eve"].luck) == (1, 0, 0)


def test_a_roll_that_its_rulebook_keeps_secret_is_so_unless_one_says_otherwise(game):
    assert game.play(sneak, who="Ada").secret
    page = Page(game.panel(sneak, who="Ada"))
    page.press("Secret")
    page.press("Roll")
    page.press("Roll")
    assert [entry.secret for entry in game.journal] == [True, False, True]


def test_only_what_follows_the_secret_roll_is_secret(game):
    game.play(climb, who="Ada", faces=[1], secret=True)
    game.play(climb, who="Eve", faces=[1])
    assert not game.play(try_again, fall="Eve", faces=[1]).secret
    assert game.play(try_again, fall="Ada", faces=[1]).secret


def test_someone_renamed_in_secret_goes_by_their_old_name(game):
    game.edit("Bandit", "name", "Prince", secret=True)
    game.play(strike, who="Prince", target="Ada", faces=HIT)
    game.play(strike, who="Ada", faces=HIT)
    assert "Prince" not in told(game) and "Bandit › Health: 3 → 2" in recap(game)
    game.reveal()
    assert "Prince" in names(seen(game).characters)


def test_the_hidden_hold_no_name_against_the_visible(game):
    game.add(CHIEF, secret=True)
    game.add(CHIEF, secret=True, count=2)
    game.add(CHIEF, count=2)
    game.edit("Bandit", "name", game.hidden[0])
    assert names(seen(game).characters)[-2:] == ["Chief 1", "Chief 2"] and len(game.hidden) == 3


def test_the_audience_is_stored_so_no_later_rule_changes_it(game):
    game.note("For all", secret=False)
    game.note("For me")
    lines = [json.loads(line) for line in game.to_bytes().splitlines()[1:]]
    assert ["players" in line for line in lines] == [True, False]


def test_at_the_table_a_stranger_comes_in_hidden_and_leaves_no_trace(game):
    page, before = Page(game), told(game)
    page.press("+ Add characters")
    page.press("New character")
    page.type("Name", "Lurker", ".sheet")
    page.press("Bandit", ".sheet")
    page.press("Bandit", ".cast")
    page.press("Edit", ".sheet")
    page.press("Add a copy")
    assert game.hidden == ("Lurker", "Bandit 2") and told(game) == before


def test_secret_covers_the_edits_of_a_sheet_and_of_the_scene(game):
    page, before = Page(game), text(game.players_view())
    page.press("Secret")
    page.press("Health 1", ".sheet")
    page.press("Edit the scene")
    page.type("Alarm", "4")
    assert (game["Ada"].health, game.scene.alarm, text(game.players_view())) == (1, 4, before)


EDITS = st.tuples(
    st.sampled_from(["Ada", "Eve"]),
    st.sampled_from(["luck", "health"]),
    st.integers(1, 4),
    st.booleans(),
)


@given(st.lists(EDITS, max_size=12))
def test_the_players_know_the_last_value_that_was_set_openly(edits):
    game = Game(RAID)
    known = {(who, field): 3 for who in ("Ada", "Eve") for field in ("luck", "health")}
    for who, field, value, secret in edits:
        if not secret and getattr(game[who], field) != value:
            known[who, field] = value
        game.edit(who, field, value, secret)
        assert {(w, f): getattr(seen(game)[w], f) for w, f in known} == known
    game.reveal()
    assert seen(game) == game.scene


@pytest.mark.parametrize("secret", [True, False])
def test_no_trace_is_left_of_someone_hidden_who_is_renamed_or_removed(game, secret):
    before = seen(game)
    game.add(CHIEF, secret=True)
    game.play(climb, who="Chief", faces=[1], secret=secret)
    game.edit("Chief", "name", "King", secret=True)
    assert (seen(game), game.withheld) == (before, [])
    game.remove("King", secret=True)
    assert (seen(game), game.withheld) == (before, [])


def test_a_secret_name_comes_out_by_no_open_move(game):
    game.edit("Ada", "name", "Princess", secret=True)
    game.edit("Princess", "health", 1)
    game.play(climb, who="Princess", faces=[1])
    game.bench("Princess")
    game.unbench("Princess")
    assert "Princess" not in told(game) + str(seen(game))
    game.hide("Princess")
    assert names(seen(game).characters) == ["Eve", "Bandit"]


def test_what_is_withheld_goes_to_the_bench_and_comes_back(game):
    game.edit("Ada", "tricks", ["Spy"], secret=True)
    game.bench("Ada")
    game.unbench("Ada")
    assert seen(game)["Ada"].tricks == () and len(game.withheld) == 1


def test_what_goes_in_secret_keeps_its_place(game):
    game.edit("Eve", "tricks", ["a", "b", "c"])
    before = seen(game)
    game.edit("Eve", "tricks", ["c"], secret=True)
    game.remove("Eve", secret=True)
    game.remove("Ada", secret=True)
    assert seen(game) == before


def test_nobody_takes_a_name_that_the_players_still_give_to_another(game):
    game.edit("Bandit", "name", "Prince", secret=True)
    game.remove("Eve", secret=True)
    for who, secret in [(BANDIT, True), (BANDIT, False), (EVE, True)]:
        with pytest.raises(RpgkitError, match=f"still know someone else as {who.name}"):
            game.add(who, secret)


def test_a_traitors_sheet_stays_the_players_own(game):
    game.edit("Eve", "bandit", True, secret=True)
    game.edit("Eve", "luck", 1)
    assert "Eve › Luck: 3 → 1" in recap(game)


def test_luck_follows_a_name_that_is_revealed(game):
    game.play(climb, who="Ada", faces=[6])
    game.edit("Ada", "name", "Zed", secret=True)
    game.reveal()
    game.play(climb, who="Zed", faces=[6])
    assert [row[:2] for row in luck(game).rows] == [("Zed", 2)]


@pytest.mark.parametrize("seed", range(12))
def test_a_twin_game_without_the_secrets_tells_the_players_the_same(seed, tmp_path):
    """The open moves read none of the values that the secret ones change."""
    random = Random(seed)
    game, twin = (
        Game(RAID, [ADA, EVE, BANDIT], tmp_path / "game.jsonl"),
        Game(RAID, [ADA, EVE, BANDIT]),
    )
    true = {name: name for name in ("Ada", "Eve", "Bandit")}
    for turn in range(30):
        who, other = random.sample(sorted(true), 2)
        hidden, face = game.hidden[:1], random.randint(1, 6)
        match random.randrange(10):
            case 0:
                game.edit(true[who], "name", f"Alias {turn}", secret=True)
                true[who] = f"Alias {turn}"
            case 1:
                game.edit(true[who], "tricks", random.sample("abc", 2), secret=True)
            case 2:
                game.add(CHIEF, secret=True, count=1)
                game.play(climb, who=game.hidden[-1], faces=[1], secret=face > 3)
            case 3 if hidden:
                game.edit(hidden[0], "name", f"Lurker {turn}", secret=face > 3)
            case 4 if hidden:
                game.remove(hidden[0], secret=face > 3)
            case 5:
                game.play(sneak, who=true[who], faces=[1])
                game.undo()
                game.redo()
                game = Game.open(game.path)
            case 6:
                for one, name in ((game, true[who]), (twin, who)):
                    one.bench(name)
                    one.unbench(name)
            case 7:
                game.edit(true[who], "health", face)
                twin.edit(who, "health", face)
            case 8:
                game.play(strike, who=true[who], target=true[other], faces=MISS)
                twin.play(strike, who=who, target=other, faces=MISS)
            case _:
                game.play(climb, who=true[who], faces=[face])
                twin.play(climb, who=who, faces=[face])
        assert seen(game) == twin.scene
    assert journal_csv(game) == journal_csv(twin) and recap(game) == recap(twin)
