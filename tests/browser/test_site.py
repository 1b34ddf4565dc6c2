"""The built book, and the pages that print."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import expect

from rpgkit import set_language
from rpgkit.rules.calling.signatures import Nature
from rpgkit.views.describe import describe
from rpgkit.views.drawing.html import to_page
from tests.browser.driving import skip_outside_ci
from tests.messages import SYSTEMS

BOOK = Path(__file__).parents[2] / "book"
BAR = 0xC4, 0x66, 0x2A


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


def page_of(game, ending):
    """The site's path of a game's page, whatever its number."""
    return f"{game}/{next((BOOK / game).glob(f'*-{ending}.ipynb')).stem}.html"


def poppler(program, pdf, *options):
    if not shutil.which(program):
        skip_outside_ci(f"Reading a PDF needs {program}, from poppler-utils.")
    return subprocess.run([program, *options], input=pdf, capture_output=True, check=True).stdout


def printed_text(pdf):
    """One text for each sheet."""
    return poppler("pdftotext", pdf, "-layout", "-", "-").decode().split("\f")[:-1]


def lost_rows(page, pdf, within=".rpgkit"):
    """The rows of figures that the page holds, and that no line of the PDF holds whole."""
    rows = page.locator(f"{within} tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"
    )
    assert rows
    text = "".join(printed_text(pdf))
    lost = []
    for row in rows:
        # A cell of several words may wrap, so it is enough to find each of them.
        words = [word for cell in row for word in re.findall(r"\w+", cell)]
        figures = [rf"(?<!\d){re.escape(c)}(?!\d)" for c in row if re.fullmatch(r"[+−]?\d+", c)]
        if not (all(word in text for word in words) and re.search(".*".join(figures), text)):
            lost.append(row)
    return lost


@pytest.fixture
def plain(page):
    """A page with no MathJax, which takes most of the time that a page needs to load."""
    page.route("**/tex-svg-full.js*", lambda route: route.abort())
    return page


def use_theme(page, theme):
    page.emulate_media(color_scheme=theme)
    expect(page.locator("html")).to_have_attribute("data-theme", theme)


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_a_reference_entry_has_its_lesson_its_odds_and_its_formula(built, system):
    page = (built / f"reference/generated/rules-{system.id}.html").read_text(encoding="utf-8")
    parts = page.split("<h3>")
    for rule in system.rules.values():
        entry = next(part for part in parts if f">{rule.id}<" in part)
        assert f'href="../../{system.id}/' in entry, rule.id
        assert "Example" in entry, rule.id
        if rule.nature is Nature.CHECK:
            assert "%" in entry and re.search('class="math"|No short formula', entry), rule.id


def test_every_page_leads_on_and_none_has_the_notes_for_the_lab(built):
    pages = [page for page in built.rglob("*.html") if "_static" not in page.parts]
    for page in pages:
        text = page.read_text(encoding="utf-8")
        if page.stem not in ("search", "genindex"):
            assert 'class="right-next"' in text, page
        assert not re.search("To bring this page|To run this page|<strong>Next:", text), page


def test_code_is_folded_but_for_authors_and_the_first_scene_shows_its_sheets(plain, address):
    page = plain
    page.goto(f"{address}/course/5-first-scene.html")
    expect(page.locator(".cell_input:visible")).to_have_count(0)
    for asset in ("Quick hands", "Immovable", "Well read"):
        expect(page.get_by_role("cell", name=asset)).to_be_visible()
    page.get_by_text("Show the code").first.click()
    expect(page.locator(".cell_input:visible")).to_contain_text("import fucube")
    page.goto(f"{address}/authors/1-house-rule.html")
    expect(page.locator(".cell_input").first).to_be_visible()


# The pages share their styles, so one tab measures them all, with each page's body in turn.
MEASURE = """async path => {
  history.replaceState(null, "", path);
  const page = new DOMParser().parseFromString(await (await fetch(path)).text(), "text/html");
  const loaded = [...page.querySelectorAll("[src], link[href]")].map(part => part.src || part.href);
  document.body.replaceWith(page.body);
  await Promise.allSettled([...document.images].map(image => image.decode()));
  return [document.documentElement.scrollWidth, loaded];
}"""


def test_no_page_asks_outside_or_overflows_a_phone(plain, built, address):
    plain.set_viewport_size({"width": 400, "height": 800})
    plain.goto(f"{address}/index.html")
    pages = [p.relative_to(built) for p in built.rglob("*.html") if "_static" not in p.parts]
    assert len(pages) > 40
    too_wide = []
    for path in pages:
        width, loaded = plain.evaluate(MEASURE, f"/{path.as_posix()}")
        assert [url for url in loaded if not url.startswith((address, "data:"))] == [], path
        if width > 400:
            too_wide.append(path)
    assert (plain.outside, too_wide) == ([], [])


def test_formulas_are_typeset(page, address):
    page.goto(f"{address}/index.html")
    expect(page.locator(".rpgkit mjx-container svg").first).to_be_visible()
    assert page.outside == []


def test_search_finds_a_rule_and_a_french_word(plain, address):
    page = plain
    page.goto(f"{address}/search.html?q=papyrus")
    expect(page.locator("#search-results")).to_contain_text("Rules of Holobar")
    page.goto(f"{address}/search.html?q=Maladresse")
    page.locator("#search-results").get_by_role("link", name="Glossary").first.click()
    expect(page.get_by_role("row").filter(has_text="Maladresse").first).to_contain_text("Fumble")


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_a_screen_prints_from_the_site_whole_on_one_sheet(plain, address, system):
    plain.goto(f"{address}/{page_of(system.id, 'screen')}")
    expect(plain.get_by_role("button", name="Print this screen")).to_be_visible()
    for theme, paper in product(("light", "dark"), ("A4", "Letter")):
        use_theme(plain, theme)
        pdf = plain.pdf(format=paper)
        (sheet,) = printed_text(pdf)
        assert [part.title for part in system.screen().parts if part.title not in sheet] == []
        assert lost_rows(plain, pdf, ".tag_screen") == [], (theme, paper)


def test_the_dark_theme_prints_black_on_white_with_its_bars(plain, address):
    plain.goto(f"{address}/course/2-difficulty.html")
    use_theme(plain, "dark")
    for backgrounds in (False, True):
        pdf = plain.pdf(format="A4", print_background=backgrounds)
        pixels = Counter()
        for sheet in re.split(rb"P6\n\d+ \d+\n255\n", poppler("pdftoppm", pdf, "-r", "40", "-")):
            pixels.update(zip(sheet[::3], sheet[1::3], sheet[2::3], strict=True))
        assert pixels[255, 255, 255] > 0.7 * pixels.total()
        assert pixels[BAR] > 500
    plain.emulate_media(media="print")
    inks = plain.locator("article :visible").evaluate_all(
        "all => all.map(element => getComputedStyle(element).color)"
    )
    assert set(inks) == {"rgb(0, 0, 0)"}


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_the_screen_and_the_sheets_print_on_a4(page, system, language):
    set_language(language)
    for shown, most_pages in ((system.screen(), 1), *((who, 2) for who in system.ready_made)):
        page.set_content(to_page(describe(shown), system.title))
        pdf = page.pdf(prefer_css_page_size=True)
        assert re.search(rb"/MediaBox \[0 0 59[45]\S* 84[12]", pdf)
        assert 1 <= len(re.findall(rb"/Type /Page\b", pdf)) <= most_pages, shown
        assert most_pages > 1 or lost_rows(page, pdf) == []
