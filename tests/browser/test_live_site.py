"""The built site in Chromium. `make test-site` builds it first."""

import json
import re
from pathlib import Path
from secrets import token_hex

import pytest
from playwright.sync_api import expect

from rpgkit import Game
from rpgkit.language import speaking
from rpgkit.rules import find_system
from tests.browser.live_site import (
    BUILT,
    card_of,
    come_alive,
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
MOST_BYTES = 25_000_000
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


def test_every_page_with_code_can_come_alive_or_open_as_a_notebook():
    for folder in editions().values():
        book = BUILT / "live/files" / folder / "book"
        notebooks = list(book.rglob("*.ipynb"))
        assert len(notebooks) > 40
        for notebook in notebooks:
            page = BUILT / folder / notebook.relative_to(book).with_suffix(".html")
            text = page.read_text("utf-8")
            cells = json.loads(notebook.read_bytes())["cells"]
            has_code = any(cell["cell_type"] == "code" for cell in cells)
            assert ('class="go-live"' in text) == has_code, page
            if has_code:
                found = re.search(r'class="as-notebook" href="(.*?)\?path=(.*?)"', text)
                assert (page.parent / found[1]).is_file(), page
                assert BUILT / "live/files" / found[2] == notebook, page


@pytest.mark.parametrize(("language", "width"), [("en", 1366), ("fr", 400)])
def test_a_lesson_comes_alive_where_it_stands(browser, site, language, width):
    with visiting(browser, site, viewport={"width": width, "height": 800}) as page:
        page.goto(address := f"{site.url}{editions()[language]}fucube/1-start.html")
        assert [path for path, _ in site.sent if path.endswith(".bin")] == []
        page.locator(".go-live").click()
        page.locator(".live-status progress").wait_for()
        panel = card_of(come_alive(page), "fucube.action(")
        assert sum(size for _, size in site.sent) <= MOST_BYTES
        expect(panel.locator("> .rpgkit")).to_be_hidden()
        panel.get_by_role("button", name=WORDS[language]["roll"], exact=True).click()
        expect(panel.locator(".thread")).to_have_count(1)

        quiz = card_of(page, "what_now(")
        quiz.locator(".answers button").first.click()
        expect(quiz.locator(".odds [role=status]")).to_be_visible()
        assert (page.url, page.context.pages) == (address, [page])
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_next_page_comes_alive_by_itself_until_that_is_turned_off(page, site):
    page.goto(f"{site.url}fucube/1-start.html")
    come_alive(page).locator(".right-next").click()
    page.wait_for_url("**/1b-setting.html")  # It has no card, and the choice must outlast it.
    page.locator(".right-next").click()
    page.wait_for_url("**/2-characters.html")
    page.locator("body[data-live=ready]").wait_for(state="attached")
    with page.expect_navigation():
        page.get_by_role("button", name="Turn live cards off").click()
    expect(page.get_by_role("button", name="Bring this page to life")).to_be_enabled()
    expect(page.locator("body[data-live]")).to_have_count(0)


def search(page, site, query, language="en"):
    page.goto(f"{site.url}{editions()[language]}search.html?q={query}")
    page.locator("#search-results [role=status]").wait_for()
    return page.locator(".sections-found a")


@pytest.mark.parametrize("language", ["en", "fr"])
def test_search_puts_a_rule_first_and_names_its_game(page, site, language):
    system = find_system("holobar")
    with speaking(language):
        title = system.rules["first_aid"].title
    first = search(page, site, f"holobar {title}", language).first
    expect(first.locator("b")).to_have_text(title)
    expect(first.locator("small")).to_contain_text(system.title)
    expect(first).to_have_attribute("href", re.compile("rules-holobar.html#."))


def test_search_ignores_accents_and_says_when_it_finds_nothing(page, site):
    found = search(page, site, "difficulté", "fr").all_inner_texts()
    assert found
    assert search(page, site, "DIFFICULTE", "fr").all_inner_texts() == found
    expect(search(page, site, "xyzzy", "fr")).to_have_count(0)
    expect(page.locator("#search-results")).to_contain_text("Aucun résultat")


def test_the_front_page_opens_each_table_and_the_lab(page, site):
    for system in SYSTEMS:
        page.goto(site.url)
        page.locator(".live-tables").get_by_role("link", name=system.title).click()
        expect(settled(page).locator(".member")).to_have_count(len(system.ready_made))
        page.get_by_role("link", name="This game's lessons").click()
        expect(page).to_have_url(re.compile(rf"/{system.id}/0?1-start.html$"))
    page.goto(site.url)
    page.locator(".live-tables").get_by_role("link", name="Dice lab").click()
    settled(page).get_by_label("Dice", exact=True).fill("3d6<=10")
    expect(page.locator(".lab")).to_contain_text(re.compile(r"50(\.0)?\s%"))
    page.reload()
    expect(settled(page).get_by_label("Dice", exact=True)).to_have_value("3d6<=10")
    page.get_by_role("link", name="Back to the book").click()
    expect(page).to_have_url(f"{site.url}index.html")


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
        page.goto(f"{site.url}fucube/1-start.html")
        page.locator(".go-live").click()
        expect(page.locator(".live-status.bad")).to_contain_text("could not start")
        expect(page.locator(".cell_output .rpgkit").first).to_be_visible()


def test_long_work_shows_its_progress_and_stops(page, site):
    open_table(page, site, "").get_by_label("Dice", exact=True).fill("200d100kh100")
    page.locator(".progress").get_by_role("button", name="Stop").click()
    expect(page.locator("main")).to_contain_text("Stopped.")


EVERY_CELL = """
import json, os, pathlib, tempfile
from rpgkit import display
from rpgkit.site.cards import Cards
from rpgkit.widgets.bundles import bundle
pages, faults = sorted(pathlib.Path("/drive/book").rglob("*.ipynb")), []
for path in pages:
    cards = Cards(print, {"__name__": "__main__"})
    display.render_with(lambda shown: cards.take(shown) | {"text/plain": str(len(bundle(shown)))})
    os.chdir(tempfile.mkdtemp())
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["cell_type"] == "code" and "raises-exception" not in str(cell["metadata"]):
            ran = json.loads(cards.run("".join(cell["source"])))
            stored = ["".join(out.get("data", {}).get("text/html", "")) for out in cell["outputs"]]
            places = sum(html.startswith('<div class="rpgkit"') for html in stored)
            if ran["failure"] or len(ran["cards"]) != places:
                faults.append(f"{path} {cell.get('id')}: {ran}, for {places} stored")
print(json.dumps([len(pages), faults]))
"""


def test_every_cell_of_the_book_runs_in_the_browser(page, site):
    """Python there has 32 bits, no threads and few libraries. Each card must find its place."""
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
