"""For each game, with the mouse alone: make a character, fight, stop the server, and resume."""

import pytest
from playwright.sync_api import expect

from rpgkit import Game
from tests.browser.driving import choose_rule, click, control, open_table, serving

# Each step is a chapter, a rule, its button, and the menus to set first.
FIGHTS = {
    "fucube": [("Combat", "Strike", "Roll", {"Target": "Brannoc"})],
    "dune": [
        ("Conflict", "Start a conflict", "Apply", {}),
        ("Conflict", "Attack", "Roll", {"Target": "Captain Orsk"}),
    ],
    "holobar": [
        ("Rolls", "Use a characteristic", "Roll", {}),
        ("Wounds", "Take a wound", "Apply", {"Who": "Nasira"}),
    ],
    "galactique": [("Combat", "Exchange blows", "Roll", {"Target": "Karia guard"})],
    "variations": [
        ("Combat", "Start a combat", "Apply", {}),
        ("Combat", "Attack someone", "Roll", {"Target": "Street tough"}),
    ],
}


@pytest.mark.parametrize("system", FIGHTS)
def test_a_campaign_outlives_its_server(page, tmp_path, system):
    card = page.locator(".rpg-card")
    with serving(tmp_path, "play", system, "campaign.jsonl") as server:
        open_table(page, server)
        click(page, "New character")
        expect(control(page, "Name")).to_have_value("New 1")
        for chapter, rule, button, menus in FIGHTS[system]:
            choose_rule(page, chapter, rule)
            for label, choice in menus.items():
                control(card, label).select_option(label=choice)
            click(card, button)
            expect(card.locator(".rpg-latest")).to_contain_text(rule)
        last = card.locator(".rpg-latest").inner_text()
    game = Game.open(tmp_path / "campaign.jsonl")
    assert len(game.journal) == 1 + len(FIGHTS[system])
    assert any(entry.dice and entry.arguments["who"] == "New 1" for entry in game.journal)
    with serving(tmp_path, "play", system, "campaign.jsonl") as server:
        open_table(page, server)
        expect(card.locator(".rpg-latest")).to_have_text(last, use_inner_text=True)
