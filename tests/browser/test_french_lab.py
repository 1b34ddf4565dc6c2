"""`rpgkit lab --lang fr`, in real JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import open_notebook, serving

pytestmark = pytest.mark.thorough

LESSON = "book/dune/01-start.ipynb"


def test_a_lesson_opens_and_runs_in_french(page, tmp_path):
    page.set_viewport_size({"width": 1400, "height": 4000})
    with serving(tmp_path, "lab", "mine", "--lang", "fr") as lab:
        open_notebook(page, lab, LESSON)
        expect(page.get_by_role("heading", name="Le premier jet")).to_be_visible()
        expect(page.locator(".rpgkit").first).to_contain_text("Bouclier personnel")
        page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells'); }")
        sheet, exercise = page.locator(".rpg").nth(0), page.locator(".rpg").nth(1)
        expect(sheet).to_contain_text("Bouclier personnel", timeout=60_000)
        expect(exercise).to_contain_text("Qui choisit quoi")
    assert (tmp_path / "mine/fr" / LESSON).exists()
