"""A notebook that was run and saved in JupyterLab, opened again with no kernel behind it."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect

from rpgkit.systems import fucube
from tests.browser.driving import new_page, open_notebook, run_notebook, serving

pytestmark = pytest.mark.thorough

PAGE = "book/fucube/1-start.ipynb"
VIEW = "application/vnd.jupyter.widget-view+json"
HINT = "To make them live"
FORMULA = ".jp-OutputArea-output :is(mjx-container, math)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reader")


@pytest.fixture(scope="module")
def lab(browser, folder):
    with serving(folder, "lab", ".") as server:
        yield server


def assert_reads_well(page):
    expect(page.locator(".jp-OutputArea-output", has_text="77.3 %").first).to_be_visible()
    expect(page.locator(FORMULA).first).to_be_visible()
    expect(page.get_by_text(HINT)).to_have_count(1)
    expect(page.get_by_text("Error displaying widget")).to_have_count(0)
    expect(page.get_by_text("Loading widget")).to_have_count(0)


def test_a_page_of_the_book_reads_well_the_next_day(browser, page, lab, folder):
    run_notebook(page, lab, PAGE)
    assert VIEW in page.evaluate("jupyterapp.shell.currentWidget.model.toString()")
    expect(page.get_by_text(HINT)).to_have_count(0)
    expect(page.get_by_text("Jupyter news")).to_have_count(0)
    page.evaluate("""async () => {
        const { context } = jupyterapp.shell.currentWidget;
        await context.save();
        await context.sessionContext.shutdown();
    }""")
    saved = (folder / PAGE).read_text(encoding="utf-8")
    assert "nbconvert_exporter" in saved, "JupyterLab did not save the page"
    assert VIEW not in saved
    page.close()

    tomorrow = new_page(browser, height=4000)
    open_notebook(tomorrow, lab, PAGE)
    assert_reads_well(tomorrow)
    tomorrow.context.close()


def test_a_notebook_saved_with_its_widgets_is_healed(page, lab, folder):
    output = new_output("display_data", fucube.action(modifier=2)._repr_mimebundle_())
    assert VIEW in output.data
    notebook = new_notebook(cells=[new_code_cell("fucube.action(modifier=2)", outputs=[output])])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "old.ipynb")
    open_notebook(page, lab, "old.ipynb")
    assert_reads_well(page)
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.context.save(); }")
    saved = (folder / "old.ipynb").read_text(encoding="utf-8")
    assert (VIEW in saved, HINT in saved) == (False, False)
