from datetime import UTC, datetime

import ipywidgets as w
import pytest
from ipywidgets.widgets.widget import _instances

from rpgkit import Game, dice, dice_lab, guess_odds
from rpgkit.play.characters import read_character
from rpgkit.systems import dune, fucube, holobar
from rpgkit.widgets.bundles import WIDGET_VIEW, live
from rpgkit.widgets.parts import Part
from tests.showing import find, visible_text, walk


def displayed(shown):
    part = Part()
    part.widget = _instances[shown._repr_mimebundle_()[WIDGET_VIEW]["model_id"]]
    return part


def send(upload, name, data):
    file = {"name": name, "type": "", "size": len(data), "content": memoryview(data)}
    upload.value = (file | {"last_modified": datetime.now(UTC)},)


def test_one_bundle_holds_the_figure_three_times():
    chance = fucube.action(modifier=2)
    bundle = chance._repr_mimebundle_()
    assert "77.3 %" in bundle["text/plain"]
    assert "77.3 %" in bundle["text/html"]
    assert "77.3 %" in visible_text(displayed(chance))
    assert bundle["text/html"] == chance._repr_mimebundle_()["text/html"]
    assert not any(tag in bundle["text/html"] for tag in ("<style", "<svg", "<script"))


def test_the_odds_follow_a_control():
    panel = live(fucube.action)
    find(panel, "Modifier").value = 1
    assert "65.6 %" in visible_text(panel)


def test_a_slider_keeps_a_legal_value_past_its_end():
    assert find(live(holobar.skill_roll(skill=130)), "Skill").value == 130


def test_real_dice_and_the_last_rolls():
    panel = live(dice("2d6"))
    for faces in ("6 6", "1, 2"):
        panel.faces.value = faces
        find(panel, "Roll").click()
    assert 'alt="2"' in panel.latest.widget.value
    assert 'alt="6"' in panel.earlier.widget.value


def test_bad_notation_shows_in_place():
    panel = live(dice_lab)
    find(panel, "Notation").value = "2d6 +"
    assert "at character 6" in visible_text(panel)
    find(panel, "Notation").value = "2d6 + 1"
    assert "from 3 to 13" in visible_text(panel)


def test_displaying_never_rolls_and_one_click_pays_once():
    game = Game(fucube)
    shown = game.panel(fucube.attempt, who="Maëlle", aura=1)
    first, second = displayed(shown), displayed(shown)
    assert game.journal == ()
    find(first, "Roll").click()
    assert (len(game.journal), game["Maëlle"].aura) == (1, 3)
    assert "4 → 3" in visible_text(first)
    assert "4 → 3" in visible_text(second)


@pytest.mark.parametrize(
    ("aura", "faces", "message"), [(9, "", "costs 9 Aura"), (1, "7", "cannot show")]
)
def test_an_error_shows_in_place_and_changes_nothing(aura, faces, message):
    game = Game(fucube)
    panel = live(game.panel(fucube.attempt, aura=aura))
    panel.faces.value = faces
    find(panel, "Roll").click()
    assert message in panel.error.widget.value
    assert (game.journal, game["Maëlle"].aura) == ((), 4)


def test_a_trait_opens_its_roll_and_a_prompt_picks_the_dice_to_reroll():
    game = Game(fucube)
    sheet = live(game.sheet("Maëlle"))
    find(sheet, "Use", 1).click()
    assert "77.3 %" in visible_text(sheet.panel)
    sheet.panel.faces.value = "1 6 2 5 3 3 1"
    find(sheet, "Roll").click()
    find(sheet, "Pay for a reroll").click()
    assert sheet.panel.form.editors["dice"].get() == [1, 3, 5, 6, 7]
    find(sheet, "Advice").value = True
    assert "For at least" in visible_text(sheet.panel)


def test_a_counter_is_never_clamped():
    game = Game(holobar)
    sheet = live(game.sheet("Nasira"))
    counter = find(sheet, "Hit points (of 13)")
    for value in (18, -3):
        game.edit("Nasira", "hit_points", value)
        assert counter.value == value
    find(sheet, "Undo").click()
    assert counter.value == 18


def test_a_refused_edit_is_explained_and_put_back():
    game = Game(dune)
    table = live(game)
    counter = find(table, "Determination (of 3)")
    counter.value = 7
    assert "from 0 to 3" in visible_text(table)
    assert (counter.value, game.journal) == (1, ())


def test_lists_grow_and_shrink_and_a_renamed_sheet_follows():
    game = Game(fucube)
    table = live(game)
    find(table, "New character").click()
    find(table, "Name").value = "Ada"
    find(table, "+ Assets").click()
    find(table, "+ Assets").click()
    find(table, "Assets", 1).value = "Brave"
    find(table, "✕").click()
    assert [asset.name for asset in game["Ada"].assets] == ["Brave"]
    assert [who.name for who in game.scene.characters][-1] == "Ada"


def test_sheets_download_and_upload():
    table, game = live(Game(fucube)), Game(fucube, [])
    name, data = table.characters.download.make()
    assert (name, read_character(data)) == ("Maëlle.toml", fucube.SYSTEM.ready_made[0])
    other = live(game)
    send(other.characters.upload, "bad.toml", data.replace(b"concept =", b"koncept ="))
    assert "bad.toml: &#39;koncept&#39; is not known" in other.characters.error.widget.value
    send(other.characters.upload, name, data)
    assert game["Maëlle"] == fucube.SYSTEM.ready_made[0]


def test_an_uploaded_game_keeps_the_old_one_beside_it(tmp_path):
    away, home = Game(fucube), Game(fucube, path=tmp_path / "home.jsonl")
    away.play(fucube.lose_aura, who="Brannoc")
    home.note("mine")
    table = live(home)
    send(table.files.upload, *live(away).files.download.make())
    assert Game.open(home.path)["Brannoc"].aura == 3
    assert "kept in home-1.jsonl" in visible_text(table)
    assert Game.open(tmp_path / "home-1.jsonl").journal[0].arguments["text"] == "mine"


def test_the_language_switch_rebuilds_the_table_and_leaks_nothing():
    table = live(Game(dune))
    before = len(_instances)
    find(table, "Français").click()
    assert "Impulsion" in visible_text(table)
    find(table, "English").click()
    assert len(_instances) == before


def test_an_exercise_marks_and_hints():
    quiz = live(guess_odds("?", fucube.action(modifier=2), why="Because."))
    reply = next(found for found in walk(quiz.widget) if isinstance(found, w.Text))
    for answer, verdict in (("dunno", "Hint"), ("1/10", "Not quite."), ("3 in 4", "Right.")):
        reply.value = answer
        find(quiz, "Check").click()
        assert verdict in visible_text(quiz)
        assert ("Because." in visible_text(quiz)) == (verdict != "Hint")
