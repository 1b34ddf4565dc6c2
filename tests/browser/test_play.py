"""The table under `rpgkit play`, in all five games, with the mouse and with the keyboard alone."""

from pathlib import Path
from typing import NamedTuple

import psutil
import pytest
from playwright.sync_api import expect

from rpgkit import Game, save
from rpgkit.rules import find_system
from rpgkit.systems import dune
from tests.browser.driving import (
    Keyboard,
    Mouse,
    assert_private,
    button,
    new_page,
    open_table,
    serving,
    settle,
    skip_outside_ci,
)

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


class Script(NamedTuple):
    """What differs between the games: a number to type in a rule, and a rule with an empty menu."""

    rule: str
    number: str
    legal: int
    empty: str


SCRIPTS = {
    "fucube": Script("action", "Modifier", -6, "release_spell"),
    "dune": Script("skill_test", "Difficulty", 14, "work_on_task"),
    "holobar": Script("skill_roll", "Skill", 123, "study_papyrus"),
    "galactique": Script("skill_test", "Characteristic", 14, "travel"),
    "variations": Script("check", "Roll under", 23, "move_mass"),
}
each_game = pytest.mark.parametrize("system", SCRIPTS)


class Sitting:
    """One game master at one window."""

    def __init__(self, page, hands, path):
        self.page, self.hands, self.path = page, hands(page), path
        self.panel, self.sheet = page.locator(".panel"), page.locator(".sheet")
        self.roll = self.panel.locator(".roll")

    @property
    def game(self):
        return Game.open(self.path)

    def press(self, name, scope=None):
        self.hands.press(button(scope or self.page, name))

    def choose(self, name):
        self.hands.press(self.page.locator(f'[data-who="{name}"]'))

    def search(self, query):
        self.hands.type(self.page.locator("[data-mark=search]"), query, then="Enter")

    def clicks_for(self, *steps):
        """How many presses some steps take. They must make one move."""
        presses, moves = self.hands.presses, len(self.game.journal)
        for step in steps:
            step() if callable(step) else self.hands.press(step)
        assert len(self.game.journal) == moves + 1, self.panel.inner_text()
        return self.hands.presses - presses


# The labels of which some one word stands on two lines.
BROKEN_LABELS = """() => [...document.querySelectorAll('.panel .control > span')].filter(label => {
    const text = label.firstChild, range = document.createRange();
    return text && [...text.data.matchAll(/\\p{L}+/gu)].some(word => {
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length > 1;
    });
}).map(label => label.textContent)"""


def in_view(page, selector):
    box = page.locator(selector).first.bounding_box()
    size = page.viewport_size
    return (
        box["y"] >= 0
        and box["y"] + box["height"] <= size["height"] + 1
        and box["x"] + box["width"] <= size["width"] + 1
    )


@each_game
@pytest.mark.parametrize(
    "hands", [Mouse, pytest.param(Keyboard, marks=pytest.mark.thorough)], ids=["mouse", "keyboard"]
)
def test_an_evening(browser, tmp_path, system, hands):
    page, script = new_page(browser, 1366, 768), SCRIPTS[system]
    first, second, third = (who.name for who in find_system(system).ready_made[:3])
    with serving(tmp_path, "play", system, "game.jsonl") as server:
        open_table(page, server)
        at = Sitting(page, hands, tmp_path / "game.jsonl")
        other = new_page(browser)
        open_table(other, server)
        expect(at.sheet.locator("input, select, textarea")).to_have_count(0)

        # A test takes three clicks, an attack four, and a wound two.
        tap = at.sheet.locator(".scroll button[aria-pressed]").first
        assert at.clicks_for(lambda: at.choose(second), tap, at.roll) <= 3
        expect(other.locator(".latest")).to_contain_text(second)
        attack, target = (
            at.sheet.locator(".actions button").nth(1),
            at.panel.get_by_role("radio", name=third).first,
        )
        rolls = [at.roll] * (2 if system == "dune" else 1)  # There, the opponent rolls first.
        assert at.clicks_for(lambda: at.choose(first), attack, target, *rolls) <= 3 + len(rolls)
        assert third in at.game.journal[-1].arguments.values()
        assert all(in_view(page, part) for part in (".cast", ".sheet", ".roll", ".latest .result"))
        assert page.evaluate("document.documentElement.scrollHeight") <= 768
        at.press("Undo")
        pip = at.sheet.locator(".pinned .pips button:not([tabindex])").last
        assert at.clicks_for(lambda: at.choose(first), pip) <= 2
        at.press("Undo")

        # A double click, or Enter held down, is one move.
        at.choose(first)
        twice = (
            at.roll.dblclick
            if hands is Mouse
            else lambda: [
                at.roll.focus(),
                *map(page.keyboard.down, ["Enter"] * 3),
                page.keyboard.up("Enter"),
            ]
        )
        at.clicks_for(twice, lambda: settle(page))
        at.press("Undo")

        # The panel follows a renaming, keeps Secret in another language, and asks after a removal.
        at.hands.press(attack)
        at.hands.press(target)
        at.hands.press(at.panel.get_by_role("checkbox", name="Secret"))
        at.game.edit(third, "name", "Renamed")
        expect(at.panel.get_by_role("radio", name="Renamed").first).to_be_checked()
        for menu, language in (("More", "Français"), ("Plus", "English")):
            at.press(menu)
            at.press(language)
            expect(at.panel.get_by_role("checkbox", name="Secret")).to_be_checked()
            expect(at.panel.get_by_role("radio", name="Renamed").first).to_be_checked()
        at.game.remove("Renamed")
        expect(at.panel).to_contain_text("Choose again")

        # A typed number is taken, or refused by its range. An empty menu says what to do.
        at.search(script.rule)
        box = at.panel.get_by_role("textbox", name=script.number, exact=True)
        at.hands.type(box, script.legal)
        expect(box).to_have_value(str(script.legal))
        expect(at.panel.locator(".headline")).to_be_visible()
        at.hands.type(box, 99999)
        expect(at.panel).to_contain_text("a whole number from")
        at.search(script.empty)
        at.hands.press(at.roll)
        expect(at.panel).to_contain_text("First add one")

        # A namesake, from a file or in lower case, is offered as a replacement or a copy.
        save(find_system(system).ready_made[0], tmp_path / "first.toml")
        at.press("+ Add characters")
        with page.expect_file_chooser() as chooser:
            at.hands.press(page.locator("input[type=file]"))
        chooser.value.set_files(tmp_path / "first.toml")
        at.press("Replace them")
        at.press("+ Add characters")
        at.hands.type(page.get_by_role("textbox", name="Name"), first.lower(), then="Enter")
        at.press("Add a copy", page.get_by_role("alertdialog"))
        assert at.game.scene.characters[-1].name == f"{first.lower()} 2"

        # Reloading starts nothing, and a stopped server is noticed.
        for _ in range(10 if hands is Mouse else 1):
            open_table(other, server)
        assert psutil.Process(server.process.pid).children() == []
        expect(other.locator(".cast")).to_contain_text(f"{first.lower()} 2")
    expect(page.get_by_role("alert").first).to_have_text(
        "Not connected: your moves are not being saved"
    )
    assert (page.outside, page.dialogs) == ([], [])
    for window in (page, other):
        window.context.close()


@each_game
def test_it_fits_a_phone_and_passes_axe_in_both_themes(browser, tmp_path, system):
    if not AXE.exists():
        skip_outside_ci("This needs axe-core: run npm install.")
    game = Game(system, path=tmp_path / "game.jsonl")
    game.add(game.system.opponents[2], secret=True, count=2)
    page = new_page(browser, 400, 800, bypass_csp=True)
    with serving(tmp_path, "play", system, "game.jsonl") as server:
        open_table(page, server)
        at = Sitting(page, Mouse, game.path)
        at.hands.press(at.sheet.locator(".scroll button[aria-pressed]").first)
        assert in_view(page, ".roll") and in_view(page, ".headline")
        page.keyboard.press("Enter")
        expect(page.locator(".latest .die").first).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        page.set_viewport_size({"width": 1366, "height": 768})
        page.add_script_tag(path=AXE)
        found = []
        for theme, control in (
            ("light", "Formula"),
            ("dark", "Formula"),
            ("light", "Edit"),
            ("dark", "+ Add characters"),
        ):
            page.emulate_media(color_scheme=theme)
            at.press(control)
            results = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            found += [
                (theme, r["id"], r["nodes"][0]["html"])
                for r in results
                if r["impact"] in ("serious", "critical")
            ]
        assert found == []
    page.context.close()


@pytest.mark.parametrize("hands", [Mouse, Keyboard], ids=["mouse", "keyboard"])
def test_credits_are_shown_whole(page, tmp_path, hands):
    with serving(tmp_path, "play", "galactique", "game.jsonl") as server:
        open_table(page, server)
        at = Sitting(page, hands, tmp_path / "game.jsonl")
        at.press("Edit")
        credits = at.sheet.get_by_role("textbox", name="Credits", exact=True)
        at.hands.type(credits, 250000)
        assert at.game.scene.characters[0].credits == 250000
        assert credits.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_tokens_and_the_players_screen(page, tmp_path):
    game = Game(dune, path=tmp_path / "game.jsonl")
    game.override("zones", [("Yard", 0, 0), ("Hall", 1, 0, ["Yard"]), ("Roof", 2, 0, ["Hall"])])
    game.add(game.system.opponents[3], secret=True)
    with serving(tmp_path, "play", "dune", "game.jsonl") as server:
        assert_private(server)
        open_table(page, server)
        at = Sitting(page, Keyboard, game.path)
        with page.expect_popup() as opened:
            at.press("Players' screen")
        players, board = opened.value, page.locator(".board")
        at.press("Idris Varn", board)
        at.press("Yard", board)
        button(board, "Idris Varn").drag_to(board.locator(".zone").nth(1))
        expect(players.locator(".zone").nth(1)).to_contain_text("Idris Varn")
        assert "assassin" not in players.content()
        open_table(page, server)
        at.press("Reveal")
        expect(players.locator(".cast")).to_contain_text("Veiled assassin")
        page.set_viewport_size({"width": 400, "height": 800})
        at.press("Scene", page.locator(".tabs"))
        assert board.locator(".map").evaluate("map => map.scrollWidth <= map.clientWidth")


@each_game
def test_one_enter_does_what_is_in_view_and_why_says_how(browser, tmp_path, system):
    game = Game(system, path=tmp_path / "game.jsonl")
    game.add(game.system.opponents[1], count=1)
    hero, page = game.scene.characters[1].name, new_page(browser, 1280, 720)
    with serving(tmp_path, "play", system, "game.jsonl") as server:
        open_table(page, server)
        at = Sitting(page, Keyboard, game.path)
        at.choose(hero)
        at.hands.press(at.sheet.locator(".scroll button[aria-pressed]").first)
        expect(page.locator(".aim")).to_contain_text(hero)
        expect(at.panel.locator(".reasons li").first).to_be_attached()
        assert in_view(page, ".aim") and in_view(page, ".roll") and in_view(page, ".folds")
        terms = at.panel.locator(".reasons li").first.inner_text()
        at.clicks_for(lambda: page.keyboard.press("Enter"), lambda: settle(page))
        assert at.game.journal[-1].line["actor"] == hero

        at.hands.press(page.locator(".latest .why").first)
        expect(page.locator(".because")).to_contain_text(terms)
        expect(page.locator(".because li").first).to_be_in_viewport()
        at.hands.press(page.locator(".because .cite").first)
        expect(page.locator(".view")).to_be_visible()

        # On a phone, each part is one tap away, and no word is broken.
        page.set_viewport_size({"width": 400, "height": 800})
        at.press("More", page.locator(".bar"))
        at.press("Français")
        for tab in page.locator(".tabs button").all():
            at.hands.press(tab)
            assert page.evaluate("document.documentElement.scrollWidth") <= 400
        assert at.panel.bounding_box()["y"] + page.evaluate("scrollY") < 600
        assert page.evaluate(BROKEN_LABELS) == []
    page.context.close()


def test_an_evening_with_a_handout_a_note_and_a_change_of_mind(page, tmp_path):
    game = Game(dune, path=tmp_path / "game.jsonl")
    with serving(tmp_path, "play", "dune", "game.jsonl") as server:
        open_table(page, server)
        at = Sitting(page, Mouse, game.path)
        with page.expect_popup() as opened:
            at.press("Players' screen")
        players = opened.value
        at.search("evening")
        at.hands.type(page.get_by_label("Title"), "The water count", then="Enter")
        assert at.game.evenings[-1].title == "The water count"

        page.screenshot(path=tmp_path / "map.png")
        at.search("handouts")
        page.locator(".view input[type=file]").set_input_files(tmp_path / "map.png")
        page.locator(".view .thumb").wait_for()
        at.press("Show the players")
        at.hands.press(at.roll)
        expect(players.locator(".last-roll .die").first).to_be_visible()
        assert players.locator(".handout img").evaluate("image => image.naturalWidth") > 1000

        at.press("Search or note")
        page.get_by_label("Write a note").fill("He lies.\n\nAsk his sister.")
        at.press("Note it")
        assert at.game.journal[-1].arguments["text"] == "He lies.\n\nAsk his sister."
        assert "lies" not in players.content()
        at.hands.press(page.locator(".journal .why").last)
        at.press("↶ Undo back to here")
        at.press("Undo them")
        assert len(at.game.journal) == 1
        expect(players.locator(".handout")).to_have_count(0)
        assert page.outside == []
