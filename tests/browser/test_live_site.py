"""The built site in Chromium. `make test-site` builds it first."""

import json
import re
from pathlib import Path
from secrets import token_hex

import pytest
from playwright.sync_api import expect

from rpgkit import Game
from tests.browser.live_site import (
    BUILT,
    download_game,
    draft_note,
    has_run,
    hosting,
    open_table,
    settled,
    visiting,
    write_note,
)
from tests.messages import SYSTEMS

RELEASED_GAME = Path(__file__).parents[1] / "fixtures" / "format-1" / "dune-game.jsonl"
MOST_BYTES = 35_000_000
WORDS = {
    "en": {"roll": "Roll", "kept": "Saved in this browser"},
    "fr": {"roll": "Lancer", "kept": "dans ce navigateur"},
}


@pytest.fixture
def site():
    with hosting() as server:
        yield server


@pytest.fixture
def page(browser, site):
    with visiting(browser, site) as page:
        yield page


def editions():
    return json.loads((BUILT / "live/rpgkit/site.json").read_bytes())["editions"]


def test_every_page_has_a_button_to_a_notebook_that_is_there():
    pages = [
        page
        for page in BUILT.rglob("*.html")
        if not {"live", "_static"} & {*page.relative_to(BUILT).parts}
        and page.stem not in ("search", "genindex")
    ]
    assert len(pages) > 40
    for page in pages:
        found = re.search(r'class="go-live" href="(.*?)\?path=(.*?)"', page.read_text("utf-8"))
        assert found, page
        assert (page.parent / found[1]).is_file(), page
        assert (BUILT / "live/files" / found[2]).is_file(), page


def test_a_lesson_goes_live_and_its_panel_rolls(browser, site):
    for language, folder in editions().items():
        with visiting(browser, site) as page:
            page.goto(f"{site.url}{folder}fucube/1-start.html")
            site.sent.clear()
            page.locator(".go-live").click()
            page.locator(".live-status progress").wait_for()
            settled(page)
            assert sum(size for _, size in site.sent) <= MOST_BYTES
            panel = has_run(page).locator(".rpg-host", has=page.locator(".roll")).first
            thrown = panel.locator(".thread").count()
            panel.get_by_role("button", name=WORDS[language]["roll"], exact=True).click()
            expect(panel.locator(".thread")).to_have_count(thrown + 1)


def test_the_front_page_opens_each_table_and_the_lab(page, site):
    for system in SYSTEMS:
        page.goto(site.url)
        page.locator(".live-tables").get_by_role("link", name=system.title).click()
        expect(settled(page).locator(".member")).to_have_count(len(system.ready_made))
    page.goto(site.url)
    page.locator(".live-tables").get_by_role("link", name="Dice lab").click()
    settled(page).get_by_label("Dice", exact=True).fill("3d6<=10")
    expect(page.locator(".lab")).to_contain_text(re.compile(r"50(\.0)?\s%"))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_dune_game_is_played_reloaded_downloaded_and_opened_here(page, site, language):
    open_table(page, site, "dune", language)
    expect(page.locator(".saved")).to_contain_text(WORDS[language]["kept"])
    page.get_by_role("button", name=WORDS[language]["roll"], exact=True).click()
    expect(page.locator(".journal .thread")).to_have_count(1)
    write_note(page, "L'épice a disparu")
    told = page.locator(".journal .threads").inner_text()

    page.reload()
    expect(settled(page).locator(".journal .threads")).to_have_text(told, use_inner_text=True)

    game = Game.open(download_game(page), "dune")
    assert len(game.journal) == 2
    assert game.journal[-1].arguments["text"] == "L'épice a disparu"


def test_a_game_from_the_installed_rpgkit_opens_and_the_old_one_is_kept(page, site):
    write_note(open_table(page, site, "dune"), "The first game")
    page.locator(".saved").click()
    page.get_by_label("Open a game").set_input_files(RELEASED_GAME)
    expect(page.locator(".notices")).to_contain_text("dune-game-1.jsonl")
    page.reload()
    there, here = Game.open(download_game(settled(page))), Game.open(RELEASED_GAME)
    assert (there.scene, len(there.journal)) == (here.scene, len(here.journal))

    page.goto(site.url)
    page.get_by_role("link", name="Your files").click()
    page.locator(".jp-DirListing-item", has_text="dune-game-1.jsonl").click(button="right")
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Download").first.click()
    assert Game.open(download.value.path()).journal[0].arguments["text"] == "The first game"


def test_two_tabs_on_one_game_lose_no_move(page, site):
    tabs = [open_table(tab, site, "dune") for tab in (page, page.context.new_page())]
    write_note(tabs[0], "From the first")
    expect(tabs[1].locator(".journal")).to_contain_text("From the first")
    write_note(tabs[1], "From the second")

    # Both write at the same instant. Each move is then either kept, or refused aloud.
    kept = ["From the first", "From the second"]
    for turn in range(6):
        for number, tab in enumerate(tabs):
            draft_note(tab, f"{turn} of {number}")
        instant = page.evaluate("Date.now()") + 500
        for tab in tabs:
            tab.locator(".noting button").evaluate(
                """(button, instant) => { window.written = new Promise(done => setTimeout(
                    () => done(button.click()), instant - Date.now())) }""",
                instant,
            )
        for number, tab in enumerate(tabs):
            tab.evaluate("window.written")
            if not settled(tab).locator(".journal [role=alert]").count():
                kept.append(f"{turn} of {number}")
    assert len(kept) >= 8
    page.reload()
    journal = Game.open(download_game(settled(page))).journal
    assert sorted(entry.arguments["text"] for entry in journal) == sorted(kept)


def test_a_full_storage_is_said_at_once_and_the_move_does_not_count(page, site, tmp_path):
    quota = {"origin": site.origin, "quotaSize": 300_000}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    write_note(open_table(page, site, "dune"), "There is room for this")
    large = Game("dune")
    for _ in range(400):
        large.note(token_hex(900))
    large.save(tmp_path / "large.jsonl")

    page.locator(".saved").click()
    page.get_by_label("Open a game").set_input_files(large.path)
    expect(page.get_by_role("alert")).to_contain_text("this browser's storage is full")
    # The browser may count the refused bytes for a while. A move is then refused aloud, too.
    write_note(page, "And for this")
    told = page.locator(".journal :is(.thread, [role=alert])")
    expect(told).to_have_count(2)
    refused = page.locator(".journal [role=alert]").count()
    page.reload()
    expect(settled(page).locator(".journal .thread")).to_have_count(2 - refused)
    expect(page.locator(".journal")).to_contain_text("There is room for this")


def test_a_refused_storage_is_said_at_once_and_the_game_still_downloads(browser, site):
    with visiting(browser, site, service_workers="block") as page:
        open_table(page, site, "dune")
        expect(page.locator(".notices")).to_contain_text("refuses to store")
        write_note(page, "In memory only")
        with page.expect_download() as download:
            page.get_by_role("button", name="Save this game").click()
        assert len(Game.open(download.value.path()).journal) == 1

        page.goto(f"{site.url}live/notebooks/index.html?path=notebooks/dice-lab.ipynb")
        expect(page.locator(".live-status.bad")).to_contain_text("refuses to store")


def test_a_download_that_fails_is_said(browser, site):
    with visiting(browser, site, service_workers="block") as page:
        page.context.route("**/libraries-*.bin", lambda route: route.fulfill(status=404))
        page.goto(f"{site.url}live/rpgkit/play.html")
        expect(page.locator(".live-status.bad")).to_contain_text("could not start")


def test_long_work_shows_its_progress_and_stops(page, site):
    open_table(page, site, "").get_by_label("Dice", exact=True).fill("200d100kh100")
    page.locator(".progress").get_by_role("button", name="Stop").click()
    expect(page.locator("main")).to_contain_text("Stopped.")


EVERY_CELL = """
import ast, json, os, pathlib, tempfile
pages, faults = sorted(pathlib.Path("/drive/book").rglob("*.ipynb")), []
for path in pages:
    names = {"__name__": "__main__"}
    os.chdir(tempfile.mkdtemp())
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["cell_type"] == "code" and "raises-exception" not in str(cell["metadata"]):
            try:
                *statements, last = ast.parse("".join(cell["source"])).body
                exec(compile(ast.Module(statements, []), path.name, "exec"), names)
                shown = (eval if isinstance(last, ast.Expr) else exec)(ast.unparse(last), names)
                getattr(shown, "_repr_mimebundle_", dict)()
            except Exception as error:
                faults.append(f"{path}: {error!r}")
print(json.dumps([len(pages), faults]))
"""


def test_every_cell_of_the_book_runs_in_the_browser(page, site):
    """Python there has 32 bits, no threads and few libraries."""
    page.goto(f"{site.url}live/notebooks/index.html?path=notebooks/dice-lab.ipynb")
    said = has_run(page).evaluate(
        """async code => {
            const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
            const run = kernel.requestExecute({code});
            let said = "";
            run.onIOPub = ({content}) => { said += content.text ?? content.evalue ?? "" };
            await run.done;
            return said;
        }""",
        EVERY_CELL,
    )
    pages = len(list((BUILT / "live/files/book").rglob("*.ipynb")))
    assert said.splitlines()[-1] == json.dumps([pages, []])
