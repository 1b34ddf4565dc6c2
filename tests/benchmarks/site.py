"""What a first visit to the live site costs, up to its first panel. Run `make site` first.

It is time on the clock, in Chromium, from a server on loopback that compresses nothing.
"""

import shutil
from time import monotonic

from playwright.sync_api import sync_playwright

from tests.benchmarks.measuring import print_table
from tests.browser.live_site import BUILT, hosting, settled, visiting

MOST_MEGABYTES, MOST_SECONDS = 35, 19
RUNS = 3
PAGES = {
    "A lesson, in JupyterLite": "live/notebooks/index.html?path=book/fucube/1-start.ipynb",
    "Dune's table": "live/rpgkit/play.html?game=dune",
    "The dice lab": "live/rpgkit/play.html",
}


def first_panel(browser, address):
    with hosting() as site, visiting(browser, site) as page:
        started = monotonic()
        page.goto(site.url + address)
        settled(page)
        return monotonic() - started, sum(size for _, size in site.sent) / 1e6


def main():
    if not (BUILT / "live").is_dir():
        return "Build the site first: make site"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        best = {
            name: min(first_panel(browser, address) for _ in range(RUNS))
            for name, address in PAGES.items()
        }
    print_table(
        ["First panel of", f"MB (at most {MOST_MEGABYTES})", f"Seconds (at most {MOST_SECONDS})"],
        [[name, f"{size:.1f}", f"{seconds:.1f}"] for name, (seconds, size) in best.items()],
    )
    return any(seconds > MOST_SECONDS or size > MOST_MEGABYTES for seconds, size in best.values())
