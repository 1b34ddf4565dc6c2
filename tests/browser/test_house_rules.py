"""A game master changes a rule on a phone, with no Python."""

from playwright.sync_api import expect

from rpgkit import Game
from tests.browser.driving import button, click, new_page, open_table, serving


def test_a_house_rule_is_previewed_applied_and_saved(browser, tmp_path):
    path = Game("holobar", path=tmp_path / "game.jsonl").path
    page = new_page(browser, width=400, height=800)
    with serving(tmp_path, "play", "holobar", path.name) as server:
        open_table(page, server)
        click(page, "More")
        click(page, "House rules")
        figure = page.locator(".setting input.number[data-do*=critical_share]")
        figure.fill("10")
        figure.press("Enter")
        expect(page.locator(".pending")).to_contain_text("Skill roll")
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        click(page, "Apply")
        expect(button(page, "House rules (1)")).to_be_visible()
    page.context.close()
    assert Game.open(path).edition.house_rules == {"critical_share": 10}
