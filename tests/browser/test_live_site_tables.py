"""Every table that we ship keeps its game, on the live site and in JupyterLab."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.driving import open_notebook, run_notebook, serving
from tests.browser.live_site import (
    card_of,
    come_alive,
    has_run,
    hosting,
    open_table,
    settled,
    visiting,
    write_note,
)
from tests.browser.shipped_tables import TABLES, roll, table_of

OWN_PAGE = {
    "nbformat": 4,
    "nbformat_minor": 4,
    "metadata": {"kernelspec": {"name": "python", "display_name": "Python"}},
    "cells": [
        {
            "cell_type": "code",
            "source": 'import rpgkit\ngame = rpgkit.Game.open("mine.jsonl", "fucube")\n'
            'game.note("Once")\ngame',
            "metadata": {},
            "outputs": [],
            "execution_count": None,
        }
    ],
}


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("reader"), "lab", ".") as server:
        yield server


@pytest.fixture(scope="module")
def site():
    with hosting() as server:
        yield server


def test_there_are_eleven():
    assert len(TABLES) == 11


def assert_holds(table, result):
    expect(table.locator(".thread.latest .result")).to_have_text(result, use_inner_text=True)


@pytest.mark.parametrize("path", TABLES)
def test_a_table_resumes_in_jupyterlab(page, lab, path):
    run_notebook(page, lab, path)
    result = roll(table_of(page))
    page.evaluate("""async () => {
        const { context } = jupyterapp.shell.currentWidget;
        await context.save();
        await context.sessionContext.shutdown();
    }""")
    open_notebook(page, lab, path)
    page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells'); }")
    assert_holds(table_of(page), result)
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")


def in_place(page, site, path):
    page.goto(site.url + path.removeprefix("book/").replace(".ipynb", ".html"))
    return card_of(come_alive(page), ".keep(").locator(".rpg.table")


def as_a_notebook(page, site, path):
    page.goto(f"{site.url}live/notebooks/index.html?path={path}")
    page.locator("body[data-live=ready]").wait_for(state="attached")
    return table_of(page)


@pytest.mark.parametrize("path", TABLES)
def test_a_table_resumes_on_the_site(browser, site, path):
    opened = in_place if path.startswith("book/") else as_a_notebook
    # A page and its notebook keep one game.
    reopened = as_a_notebook if path.startswith("book/fucube/") else opened
    with visiting(browser, site) as page:
        result = roll(opened(page, site, path))
        assert_holds(reopened(page, site, path), result)


def test_opening_ones_own_notebook_makes_no_move(browser, site):
    with visiting(browser, site) as page:
        page.goto(f"{site.url}live/notebooks/index.html?path=notebooks/dice-lab.ipynb")
        has_run(page).evaluate(
            """text => jupyterapp.serviceManager.contents.save("mine.ipynb",
                {type: "notebook", format: "json", content: JSON.parse(text)})""",
            json.dumps(OWN_PAGE),
        )
        page.goto(f"{site.url}live/notebooks/index.html?path=mine.ipynb")
        page.get_by_role("button", name="Run the cells").wait_for()
        page.reload()
        page.get_by_role("button", name="Run the cells").click()
        expect(has_run(page).locator(".journal .thread")).to_have_count(1)


def test_a_browser_that_will_not_promise_to_keep_the_game_says_so(browser, site):
    with visiting(browser, site) as page:
        page.add_init_script("navigator.storage.persist = async () => false")
        write_note(open_table(page, site, "fucube"), "Worth keeping")
        expect(page.locator(".notices")).to_contain_text("may erase")
        with page.expect_download():
            page.get_by_role("button", name="Download the game").click()
        expect(settled(page).locator(".notices")).not_to_contain_text("may erase")
