"""Real JupyterLab, started by `rpgkit lab`."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    assert_private,
    click,
    control,
    fill,
    open_notebook,
    run_notebook,
    serving,
    slide,
)


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    cells = [
        "from rpgkit import Game\nfrom rpgkit.systems import fucube",
        "fucube.action(modifier=2)",
        'game = Game(fucube)\ngame.sheet("Maëlle")',
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "play.ipynb")
    with serving(folder, "lab", ".") as server:
        yield server


def test_it_listens_on_loopback_and_needs_its_token(lab):
    assert_private(lab, "api/contents")


def test_a_slider_moves_the_odds_and_a_roll_costs_aura(page, lab):
    page.set_viewport_size({"width": 1600, "height": 2400})
    run_notebook(page, lab, "play.ipynb")
    panel, sheet = page.locator(".rpg-root").nth(0), page.locator(".rpg-root").nth(1)
    expect(panel).to_contain_text("77.3 %")
    expect(panel.locator("mjx-container").first).to_be_visible()
    slide(panel, "Modifier", 1)
    expect(panel).to_contain_text("85.5 %")

    sheet.get_by_role("button", name="Use", exact=True).nth(1).click()
    expect(sheet).to_contain_text("Net modifier +2")
    slide(sheet, "Aura for dice", 1)
    expect(sheet).to_contain_text("Aura spent: 1")
    click(sheet, "Roll")
    expect(control(sheet, "Aura (of 4)")).to_have_value("3")
    expect(sheet.locator(".rpg-card img")).to_have_count(8)
    click(sheet, "Undo")
    expect(control(sheet, "Aura (of 4)")).to_have_value("4")

    hostile = "<img src=x onerror=alert(1)> $5 & $6"
    fill(sheet, "Name", hostile)
    expect(sheet.locator(".rpg-view").first).to_contain_text(hostile)
    assert "alert" not in page.dialogs


def test_a_saved_page_reads_with_no_kernel_output(page, lab):
    page.set_viewport_size({"width": 1400, "height": 2400})
    open_notebook(page, lab, "book/fucube/1-start.ipynb")
    outputs = page.locator(".jp-OutputArea-output")
    expect(outputs.nth(0)).to_contain_text("77.3 %")
    expect(outputs.nth(0).locator("mjx-container").first).to_be_visible()
    expect(outputs.nth(1)).to_contain_text("Quick hands")
    expect(page.get_by_text("model not found")).to_have_count(0)


def test_an_exercise_marks_answers_and_gives_hints(page, lab):
    page.set_viewport_size({"width": 1400, "height": 2400})
    run_notebook(page, lab, "book/dune/6-exercises.ipynb")
    exercise = page.locator(".rpg-root", has_text="no help of any kind")
    for reply, verdict in (("maybe?", "Hint:"), ("9 in 10", "Not quite."), ("2 in 5", "Right.")):
        control(exercise, "Your answer").fill(reply)
        click(exercise, "Check")
        expect(exercise).to_contain_text(verdict)
    expect(page.get_by_text("Traceback")).to_have_count(0)
