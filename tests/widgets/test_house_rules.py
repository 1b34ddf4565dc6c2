"""House rules at the table."""

from rpgkit import Game
from rpgkit.play.storage.house_rules import write_house_rules
from rpgkit.rules import find_system
from tests.outside_table import raid
from tests.rules.test_variants import STOCK, veterans
from tests.showing import Page


def opened(game):
    page = Page(game)
    page.press("More")
    page.press("House rules", ".popup")
    return page


def test_a_change_is_shown_before_it_is_made_and_is_then_a_move():
    page = opened(game := Game(STOCK))
    assert "gets one up a wall. From 2 to 6. The rulebook has 4." in page.text(".view")
    page.press("6", ".view")
    page.press("Sharp", ".view")
    # Ada's 2 and a d6 reach 4 five times in six. With a sharp blade, they reach 6 four times.
    assert "Ada · Dash · Success 83.3 % 66.7 %" in page.text(".pending")
    assert not game.journal and "House rules" not in page.text(".bar")
    page.press("Apply")
    assert game.edition.house_rules == {"target": 6, "sharp": True} and len(game.journal) == 2
    assert "House rules (2)" in page.text(".bar") and "has 4. House rule" in page.text(".view")
    page.press("Undo")
    assert "House rules (1)" in page.text(".bar") and not page.part(".pending")


def test_back_to_the_rulebook_waits_for_apply_and_can_be_cancelled():
    page = opened(game := Game(STOCK.with_settings({"target": 6})))
    page.press("Back to the rulebook")
    assert "Target 6 → 4" in page.text(".pending")
    page.press("Cancel", ".pending")
    assert not page.part(".pending") and not game.journal
    page.press("Back to the rulebook")
    page.press("Apply")
    assert not game.edition.house_rules and "House rules" not in page.text(".bar")


def test_a_saved_file_becomes_pending_at_a_friends_table_and_bad_input_is_refused():
    dune = find_system("dune")
    name, data = opened(Game(dune.with_settings({"complications_from": 19}))).download("Save")
    page = opened(game := Game(dune))
    page.upload("Open", name, write_house_rules(find_system("holobar")))
    assert "these are house rules for Holobar" in page.text(".view [role=alert]")
    page.send({"do": ["house_rules", "change", "set", ["complications_from"]], "value": "99"})
    assert "expected a whole number" in page.text(".view [role=alert]")
    assert not page.part(".pending")
    page.upload("Open", name, data)
    assert "20 → 19" in page.text(".pending") and not game.journal
    page.press("Apply")
    assert game.edition.house_rules == {"complications_from": 19}


def test_the_search_finds_it_and_it_lists_a_variants_rules():
    for query in ("règles maison", "sharp"):
        page = Page(Game(veterans()))
        page.search(query)
        assert "Replaced rules Scramble Two tries. Added rules Ambush" in page.text(".view")


def test_a_game_with_nothing_to_change_has_no_such_entry():
    page = Page(Game(raid("fixed", adjustable=[])))
    page.press("More")
    page.send({"do": ["search", "find"], "value": "house"})
    assert "House rules" not in page.text()
