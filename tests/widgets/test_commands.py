"""A click names what it acts on, and is refused if that is no longer as it was seen."""

import pytest

from rpgkit import Game
from rpgkit.systems import dune
from tests.outside_table import ADA, BANDIT, CHIEF, RAID, climb, drug, strike
from tests.showing import Page

STALE = "changed since you saw it"


def press_late(page, label, meanwhile, within=None, **more):
    """Press what the page showed, after something else has happened."""
    control = page.find(label, within)
    meanwhile()
    page._act(control, **more)
    return page.text()


def test_two_windows_that_both_start_a_conflict_start_one():
    game = Game(dune)
    first, second = Page(game), Page(game)
    told = press_late(second, "Start a conflict", lambda: game.play(dune.start_conflict))
    assert STALE in told and game.scene.conflict and "End the conflict" in first.text()


def test_two_windows_that_both_undo_take_back_one_move():
    game = Game(RAID)
    game.note("One")
    game.note("Two")
    first, second = Page(game), Page(game)
    assert STALE in press_late(second, "Undo", lambda: first.press("Undo"))
    assert len(game.journal) == 1


def test_a_roll_is_refused_if_its_target_has_changed_but_not_for_anything_else():
    game = Game(RAID, [ADA, BANDIT, CHIEF])
    game.play(strike, who="Ada", target="Bandit", faces=[6, 1])
    page = Page(game.panel(strike, who="Ada"))
    assert STALE in press_late(page, "Roll for Bandit", lambda: game.play(drug, who="Bandit"))
    assert not game.proposals
    press_late(page, "Roll for Chief", lambda: game.play(climb, who="Chief", secret=True))
    assert len(game.proposals) == 1


def test_removing_an_entry_never_removes_the_one_that_took_its_place():
    game = Game(RAID, [ADA.changed(tricks=["Feint", "Kick"])])
    page = Page(game.sheet("Ada"))
    page.press("Edit")
    assert STALE in press_late(page, "Remove", lambda: game.edit("Ada", "tricks", ["Kick"]))
    assert game["Ada"].tricks == ("Kick",)


def test_a_click_just_after_typing_in_the_same_list_is_not_stale():
    game = Game(RAID, [ADA.changed(tricks=["Feint", "Kick"])])
    page = Page(game.sheet("Ada"))
    page.press("Edit")
    press_late(page, "Remove", lambda: page.type("Tricks", "Trip"))
    assert game["Ada"].tricks == ("Trip",)


def test_a_box_of_a_gauge_is_not_counted_from_another_value():
    game = Game(RAID)
    page = Page(game)
    assert STALE in press_late(page, "Health 1", lambda: game.edit("Ada", "health", 5), ".sheet")
    assert game["Ada"].health == 5


@pytest.mark.parametrize("name", ["commit", "html", "__init__", "choose"])
def test_only_a_registered_command_is_taken(name):
    game = Game(RAID)
    page = Page(game)
    page.send({"do": ["sheet", name, "luck", 0]})
    assert "is not known" in page.text(".sheet") and not game.journal
