"""What a first visit to the live site costs, up to its first panel. Run `make site` first.

It is time on the clock, in Chromium, from a server on loopback that compresses nothing.
"""

import shutil
from time import monotonic

from playwright.sync_api import sync_playwright

from tests.benchmarks.measuring import print_table
from tests.browser.live_site import BUILT, hosting, settled, visiting

MOST_MEGABYTES, MOST_SECONDS = 35, 19
# A lesson in place: its megabytes, and its share of the notebook's time in the same run.
IN_PLACE_MEGABYTES, IN_PLACE_SHARE = 25, 2 / 3
RUNS = 3
IN_PLACE, NOTEBOOK = "A lesson, in place", "A lesson, as a notebook"
PAGES = {
    IN_PLACE: "fucube/1-start.html",
    NOTEBOOK: "live/notebooks/index.html?path=book/fucube/1-start.ipynb",
    "Dune's table": "live/rpgkit/play.html?game=dune",
    "The dice lab": "live/rpgkit/play.html",
}


def first_panel(browser, address):
    """Each is timed from the press that asks for it. A lesson's megabytes include its page."""
    with hosting() as site, visiting(browser, site) as page:
        started = monotonic()
        page.goto(site.url + address)
        if address == PAGES[IN_PLACE]:
            page.locator(".cell_output").first.scroll_into_view_if_needed()
            page.locator(".go-live.follows").wait_for()
            started = monotonic()
            page.locator(".go-live").click()
        settled(page)
        return monotonic() - started, sum(size for _, size in site.sent) / 1e6


def main():
    if not (BUILT / "live").is_dir():
        return "Build the site first: make site"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        # In turns, so that a busy moment of the machine's does not fall on one page alone.
        runs = [{name: first_panel(browser, at) for name, at in PAGES.items()} for _ in range(RUNS)]
    best = {name: min(run[name] for run in runs) for name in PAGES}
    marks = dict.fromkeys(PAGES, (MOST_SECONDS, MOST_MEGABYTES))
    marks[IN_PLACE] = IN_PLACE_SHARE * best[NOTEBOOK][0], IN_PLACE_MEGABYTES
    print_table(
        ["First panel of", "MB", "At most", "Seconds", "At most"],
        [
            [name, f"{size:.1f}", str(marks[name][1]), f"{seconds:.1f}", f"{marks[name][0]:.1f}"]
            for name, (seconds, size) in best.items()
        ],
    )
    return any(best[name][i] > marks[name][i] for name in PAGES for i in (0, 1))
