"""An author's own site, in two languages, and what a notebook can do on it."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from rpgkit.site.lite import _mark_as_shipped
from tests.browser.live_site import (
    BUILT,
    card_of,
    come_alive,
    has_run,
    hosting,
    open_table,
    press,
    settled,
    visiting,
    write_note,
)

PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "lantern"
version = "1.0"
[project.entry-points."rpgkit.systems"]
lantern = "lantern:SYSTEM"
"""
LANTERN = '''
from rpgkit import Chance, System, die, rule
from rpgkit.rules import Chapter, Character, Section

@rule
def brave(nerve: int) -> Chance[bool]:
    """Roll a d12, at or under your nerve."""
    return die(12).bands((nerve, True), otherwise=False)

SYSTEM = System(
    id="lantern",
    title="Lantern",
    chapters=[Chapter("The dark", Section("Nerve", brave))],
    ready_made=[Character(name="Wren")],
)
'''
PAGES = {
    "index": ["from lantern import brave\nbrave(nerve=3)"],
    "first": ["from rpgkit import dice\ndice('d4')"],
    "second": ["from rpgkit import dice\ndice('d4')"],
    "failing": [
        "from lantern import brave\nbrave(nerve=3)",
        "import time\ntime.sleep(5)\nraise ValueError('on purpose')",
    ],
    "files": [
        "from IPython.display import Markdown, display\nfrom rpgkit import dice\nimport beside",
        "display(Markdown('Two rolls'), dice(open('roll.txt').read()), dice(beside.ROLL))",
        "raise ValueError('</script> on purpose')",
    ],
    "tools": [
        "import rpgkit\nfrom rpgkit import Game, dice, guess_odds\nfrom lantern import brave",
        "game = Game.open('../lantern-game.jsonl', 'lantern')\ngame",
        "guess_odds('Is Wren brave?', brave(nerve=3))",
        "brave.formula()",
        "dune = Game('dune')\nfirst, *_, last = (who.name for who in dune.scene.characters)\n"
        "dune.forecast(party=[first], foes=[last])",
        "from rpgkit.systems import galactique\ntable = galactique.SYSTEM.tables[0]\n"
        "for name in ('mine.csv', 'mine.xlsx'):\n"
        "    rpgkit.export_table(table, name)\n"
        "    Game(galactique).use_table(table, name)\n"
        "rpgkit.save(dune[first], 'hero.toml')\n"
        "print('Files came back:', rpgkit.load('hero.toml') == dune[first])",
    ],
}


def write_page(path, title, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = new_notebook(cells=[new_markdown_cell(f"# {title}"), *map(new_code_cell, cells)])
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)


def rpgkit_site(folder, *arguments):
    command = [sys.executable, "-m", "rpgkit", "site", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lantern")
    (folder / "pyproject.toml").write_text(PROJECT)
    (folder / "lantern.py").write_text(LANTERN)
    for edition in (folder, folder / "french"):
        for name, cells in PAGES.items():
            write_page(edition / "book" / f"{name}.ipynb", f"The {name} page", cells)
        (edition / "book/roll.txt").write_text("3d4")
        (edition / "book/beside.py").write_text("ROLL = '5d8'")
        (edition / "book/_build").mkdir()
        (edition / "book/_build/fetched").symlink_to(BUILT.parent / "fetched")
    done = rpgkit_site(folder, "--package", ".", "--translation", "fr=french")
    assert done.returncode == 0, done.stderr
    return folder / "book/_build/html"


@pytest.fixture
def site(built):
    with hosting(built) as server:
        yield server


@pytest.fixture
def page(browser, site):
    with visiting(browser, site) as page:
        yield page


def open_live(page, site, name):
    page.goto(f"{site.url}live/notebooks/index.html?path=book/{name}.ipynb")
    return has_run(page)


def test_the_front_page_offers_the_authors_game_and_goes_live_in_french(page, site):
    page.goto(site.url)
    expect(page.locator(".live-tables div a")).to_have_text(["Lantern", "Dice lab"])
    page.get_by_role("link", name="Français").click()
    expect(page.locator(".live-tables div a")).to_have_text(["Lantern", "Atelier de dés"])
    expect(card_of(come_alive(page), "brave(").locator(".odds")).to_contain_text("1 sur 4")
    page.locator(".as-notebook").click()
    expect(has_run(page).locator(".odds")).to_contain_text("1 sur 4")
    page.get_by_role("button", name="Lancer", exact=True).click()
    expect(page.locator(".thread")).to_have_count(1)


def test_a_notebook_shares_the_tables_game_and_its_tools_all_work(page, site):
    table = open_table(page.context.new_page(), site, "lantern")
    write_note(table, "At the table")
    open_live(page, site, "tools")
    expect(page.locator(".journal")).to_contain_text("At the table")
    write_note(page, "In the notebook")
    expect(table.locator(".journal")).to_contain_text("In the notebook")

    page.get_by_label("Your answer").fill("1 in 4")
    press(page.locator(".quiz"), "root", "check")
    expect(page.locator(".quiz")).to_contain_text("Right.")
    outputs = page.locator(".jp-CodeCell .jp-OutputArea")
    expect(outputs.nth(3).locator("mjx-container, math").first).to_be_attached()
    outputs.nth(4).locator(".rpg-host[aria-busy=false]").wait_for()
    expect(outputs.nth(4)).to_contain_text("%")
    expect(outputs.nth(5)).to_contain_text("Files came back: True")


def test_a_page_reads_the_files_beside_it_and_says_which_cell_fails(page, site):
    page.goto(f"{site.url}files.html")
    page.locator(".go-live").click()
    assert "</script> on purpose" in page.locator(".live-status.bad").inner_text()
    expect(page.locator(".live-card h2")).to_have_text(["3d4", "5d8"])


def test_a_cell_that_fails_leaves_the_panels_alive(page, site):
    page.goto(f"{site.url}live/notebooks/index.html?path=book/failing.ipynb")
    page.locator("body[data-live=ready]").wait_for(state="attached")
    expect(page.locator(".jp-OutputArea").last).to_contain_text("on purpose")
    expect(page.locator(".roll")).to_be_visible()


def test_a_newer_site_replaces_a_page_unless_it_was_edited(browser, built, tmp_path):
    folder = shutil.copytree(built, tmp_path / "site")
    with hosting(folder) as site, visiting(browser, site) as page:
        for name in ("first", "second"):
            open_live(page, site, name)
            if name == "second":
                page.locator(".jp-CodeCell .cm-content").fill("import rpgkit; rpgkit.dice('d8')")
            page.evaluate("jupyterapp.shell.currentWidget.context.save()")
            newer = folder / "live/files/book" / f"{name}.ipynb"
            write_page(newer, "A newer page", PAGES[name])
            _mark_as_shipped(newer, f"book/{name}.ipynb")

        expect(open_live(page, site, "first").locator("#main")).to_contain_text("A newer page")
        page.goto(f"{site.url}live/notebooks/index.html?path=book/second.ipynb")
        page.locator("body[data-live=waiting]").wait_for(state="attached")  # It is theirs to run.
        expect(page.locator(".jp-CodeCell")).to_contain_text("d8")
        page.on("dialog", lambda dialog: dialog.accept())
        with page.expect_navigation():
            page.get_by_role("button", name="Drop my edits").click()
        expect(settled(page).locator("#main")).to_contain_text("A newer page")


def test_a_build_that_cannot_go_on_says_why_and_removes_nothing(tmp_path):
    assert "has no book/index.ipynb" in rpgkit_site(tmp_path).stderr
    write_page(tmp_path / "book/index.ipynb", "A book", [])
    assert "fr=DIR" in rpgkit_site(tmp_path, "--translation", "fr").stderr
    theirs = tmp_path / "www/live/concert.html"
    theirs.parent.mkdir(parents=True)
    theirs.touch()
    assert "is not rpgkit's" in rpgkit_site(tmp_path, "--out", "www").stderr
    assert theirs.exists()
