"""Real JupyterLab, started by `rpgkit lab`."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    assert_private,
    click,
    run_notebook,
    serving,
)


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    cells = [
        "from rpgkit import Game, dice, guess_odds\nfrom rpgkit.systems import fucube",
        "fucube.action(modifier=2)",
        'game = Game(fucube)\ngame.sheet("Maëlle")',
        'guess_odds("A 5 or a 6?", dice("d6 >= 5"))',
        "game",
        "game.players_view()",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "play.ipynb")
    with serving(folder, "lab", ".") as server:
        yield server


def test_it_listens_on_loopback_and_needs_its_token(lab):
    assert_private(lab, "api/contents")


def test_panels_sheets_exercises_and_the_table_are_live_in_a_notebook(page, lab):
    page.set_viewport_size({"width": 1600, "height": 3200})
    run_notebook(page, lab, "play.ipynb")
    panel, sheet, exercise, table, players = (page.locator(".rpg").nth(n) for n in range(5))
    expect(panel).to_contain_text("77.3 %")
    expect(panel.locator("math").first).to_be_visible()
    panel.get_by_role("slider").press("ArrowRight")
    expect(panel).to_contain_text("85.5 %")

    click(sheet, "Quick hands 1")
    expect(sheet).to_contain_text("The modifier is 2")
    page.keyboard.press("Enter")
    for view in (sheet, table, players):
        expect(view.locator(".latest .die")).to_have_count(7)
    click(table, "Undo")
    expect(players.locator(".die")).to_have_count(0)

    hostile = "<img src=x onerror=alert(1)> $5 & $6"
    click(sheet, "Edit")
    sheet.get_by_label("Name", exact=True).last.fill(hostile)
    page.keyboard.press("Enter")
    expect(table.locator(".cast")).to_contain_text(hostile)
    assert "alert" not in page.dialogs

    for reply, verdict in (("maybe?", "Hint:"), ("9 in 10", "Not quite."), ("a third", "Right.")):
        exercise.get_by_label("Your answer").fill(reply)
        page.keyboard.press("Enter")
        expect(exercise).to_contain_text(verdict)
