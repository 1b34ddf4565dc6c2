"""The builder's widgets, without a browser."""

import pytest

from rpgkit.widgets.table import PlayedSheet
from tests.showing import find, visible_text, walk
from tests.systems.variations.tables import armed, power, table


@pytest.fixture
def sheet():
    game = table(armed(power("flight", 6), power("paralysis", 3), frameworks=["Air"]))
    shown = PlayedSheet(game, "Ada")
    yield shown
    shown.close()


def labels(sheet):
    return {getattr(widget, "description", "") for widget in walk(sheet.characters.widget)}


def test_only_the_open_entry_has_controls_and_only_those_that_fit(sheet):
    assert "Power" not in labels(sheet)
    find(sheet, "Edit…", 1).click()
    assert "Steps of 5 m" in labels(sheet) and "Reinforced (DR)" not in labels(sheet)
    find(sheet, "Power").value = "defence"
    assert {"Fortified (DF)", "Reinforced (DR)"} <= labels(sheet)
    assert sheet.game["Ada"].powers[0].kind == "defence"


def test_the_menu_of_modifiers_follows_the_power_and_keeps_a_misfit(sheet):
    find(sheet, "Edit…", 2).click()
    find(sheet, "+ Modifiers").click()
    offered = dict(find(sheet, "Modifiers").options)
    assert offered["Ricochet (+3)"] == "ricochet" and "resilient" not in offered.values()
    find(sheet, "Modifiers").value = "ricochet"
    assert "3 × 2 + 3 = 9" in visible_text(sheet)
    find(sheet, "Power").value = "defence"
    assert find(sheet, "Modifiers").value == "ricochet"
    assert "Ricochet belongs to other powers." in visible_text(sheet)


def test_a_refused_edit_is_shown_and_changes_nothing(sheet):
    find(sheet, "Edit…", 1).click()
    find(sheet, "Steps of 5 m").value = -3
    assert "from 0 to 1000" in visible_text(sheet)
    assert find(sheet, "Steps of 5 m").value == 6 and not sheet.game.journal


def test_removing_an_entry_can_be_undone(sheet):
    find(sheet, "Edit…", 2).click()
    find(sheet, "✕", 1).click()
    assert [p.kind for p in sheet.game["Ada"].powers] == ["paralysis"]
    sheet.game.undo()
    assert "Flight (30 m)" in visible_text(sheet) and "Power" not in labels(sheet)


def test_a_line_follows_a_change_to_another_list(sheet):
    find(sheet, "Edit…", 1).click()
    find(sheet, "Framework").value = "Air"
    assert "6 / 3 = 2" in visible_text(sheet)
    find(sheet, "Edit…", 0).click()
    find(sheet, "Kind").value = "alternative"
    assert "6 / 10 → 1" in visible_text(sheet)


def test_renaming_a_framework_keeps_its_powers(sheet):
    find(sheet, "Edit…", 1).click()
    find(sheet, "Framework").value = "Air"
    find(sheet, "Edit…", 0).click()
    find(sheet, "Framework name").value = "Wind"
    assert (sheet.game["Ada"].powers[0].framework, sheet.game["Ada"].advice()) == ("Wind", [])


def test_renaming_a_weapon_keeps_its_art_and_its_bonus():
    who = armed(
        power("melee_attack", 5, name="Stick"),
        skills=[("combat", 1, "", "Stick")],
        martial_arts=[("Fencing", ["strike"], "Stick")],
    )
    renamed = who.changed(powers=[power("melee_attack", 5, name="Cane")])
    assert (renamed.skills[0].group, renamed.martial_arts[0].weapon) == ("Cane", "Cane")
