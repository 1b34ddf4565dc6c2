"""A reload ends no game, and loses nothing that was being typed."""

import nbformat
import pytest
from playwright.sync_api import expect

from rpgkit import Game
from tests.browser.driving import click, open_notebook, open_table, run_notebook, serving, settle

pytestmark = pytest.mark.thorough


def test_a_reloaded_notebook_has_its_live_table_while_the_kernel_lives(page, tmp_path):
    source = "import rpgkit\nprint('Welcome')\nrpgkit.Game('fucube')"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    with serving(tmp_path, "lab", ".") as lab:
        run_notebook(page, lab, "mine.ipynb")
        click(page.locator(".rpg"), "Roll")
        expect(page.locator(".thread")).to_have_count(1)
        page.keyboard.press("ControlOrMeta+s")
        page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")
        assert nbformat.read(tmp_path / "mine.ipynb", 4).cells[0].outputs

        open_notebook(page, lab, "mine.ipynb")
        expect(page.locator(".thread")).to_have_count(1)
        expect(page.locator(".jp-OutputArea-output").first).to_have_text("Welcome")
        expect(page.get_by_text("To make them live")).to_have_count(0)
        click(page.locator(".rpg"), "Save this game")
        expect(page.locator(".saved")).to_have_text("✓ Saved")
        assert len(Game.open(tmp_path / "fucube-game.jsonl").journal) == 1

        page.evaluate(
            "() => jupyterapp.shell.currentWidget.sessionContext.session.kernel.restart()"
        )
        open_notebook(page, lab, "mine.ipynb")
        expect(page.get_by_text("To make them live")).to_have_count(1)


def test_a_scene_that_is_being_typed_survives_a_reload(page, tmp_path):
    with serving(tmp_path, "play", "fucube") as server:
        open_table(page, server)
        click(page, "Scenes")
        click(page, "Prepare a scene")
        page.get_by_label("Title").fill("The ford")
        page.get_by_label("Read aloud").click()
        settle(page)
        page.keyboard.type("The water is high")
        page.reload()
        expect(page.get_by_label("Read aloud")).to_have_value("The water is high")
        click(page, "Keep the scene")
        expect(page.locator(".prepared")).to_have_count(1)
    scene = Game.open(tmp_path / "fucube-game.jsonl").prepared["The ford"]
    assert scene.read_aloud == "The water is high"


def test_the_table_does_not_show_through_its_notices(page, tmp_path):
    with serving(tmp_path, "play", "fucube") as server:
        open_table(page, server)
        (tmp_path / "fucube-game.jsonl").write_bytes(b"")
        click(page, "Go on with this one")
        note = page.locator(".notices .note")
        expect(note).to_contain_text("The other version is kept")
        assert note.bounding_box() == page.locator(".notices").bounding_box()
