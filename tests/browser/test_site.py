"""The built book, and the pages that print."""

import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect

from rpgkit import set_language
from rpgkit.views.describe import describe
from rpgkit.views.html import to_page
from tests.browser.driving import new_page, skip_outside_ci
from tests.messages import SYSTEMS

BOOK = Path(__file__).parents[2] / "book"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    if not shutil.which("npm"):
        skip_outside_ci("Building the site needs npm, to fetch MathJax.")
    site = tmp_path_factory.mktemp("site") / "html"
    command = [sys.executable, "-m", "sphinx", "-W", "--keep-going", "-q", BOOK, site]
    build = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert build.returncode == 0, build.stderr
    return site


@pytest.fixture(scope="module")
def address(built):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=built)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_every_rule_has_its_reference_entry(built):
    for system in SYSTEMS:
        page = (built / f"reference/generated/rules-{system.id}.html").read_text(encoding="utf-8")
        assert [rule.id for rule in system.rules.values() if f">{rule.id}<" not in page] == []


def test_no_page_asks_outside_or_overflows_a_phone(browser, built, address):
    page = new_page(browser, width=400, height=800)
    pages = [
        p.relative_to(built).as_posix() for p in built.rglob("*.html") if "_static" not in p.parts
    ]
    assert len(pages) > 40
    too_wide = []
    for path in pages:
        page.goto(f"{address}/{path}")
        if page.evaluate("document.documentElement.scrollWidth") > 400:
            too_wide.append(path)
    assert (page.outside, too_wide) == ([], [])
    page.context.close()


def test_formulas_are_typeset_and_search_finds_a_rule(page, address):
    page.goto(f"{address}/dune/1-start.html")
    expect(page.locator(".rpgkit mjx-container svg").first).to_be_visible()
    page.goto(f"{address}/search.html?q=papyrus")
    expect(page.locator("#search-results")).to_contain_text("Experience and study")


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_the_screen_and_the_sheets_print_on_a4(page, system, language):
    set_language(language)
    for shown, most_pages in ((system.screen(), 1), *((who, 2) for who in system.ready_made)):
        page.set_content(to_page(describe(shown), system.title))
        pdf = page.pdf(prefer_css_page_size=True)
        assert re.search(rb"/MediaBox \[0 0 59[45]\S* 84[12]", pdf)
        assert 1 <= len(re.findall(rb"/Type /Page\b", pdf)) <= most_pages, shown
