"""Serving a built site as a plain web host would, under a path, with no way out to any other."""

import json
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import expect

BUILT = Path(__file__).parents[2] / "book" / "_build" / "html"
SUB_PATH = "/club/les-regles/"
PATIENCE = 180_000
# Chromium itself asks about any form that it sees. That is refused too, and is not our doing.
_CHROMIUMS_OWN = "content-autofill."


class _Host(SimpleHTTPRequestHandler):
    """It is the browser's proxy too, so a request for another host ends here, whoever makes it."""

    def do_GET(self):
        if self.path.startswith(SUB_PATH):
            self.path = "/" + self.path.removeprefix(SUB_PATH)
            super().do_GET()
        else:
            self.do_CONNECT()

    def do_CONNECT(self):
        if self.path != "/favicon.ico":
            self.server.refused.append(self.path)
        self.send_error(403)

    def do_POST(self):
        self.send_error(405) if self.path.startswith(SUB_PATH) else self.do_CONNECT()

    def copyfile(self, source, outputfile):
        self.server.sent.append((self.path, outputfile.write(source.read())))

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """A page that closes leaves its downloads unfinished."""


@contextmanager
def hosting(folder=BUILT):
    """The server has the site's `url`, the requests that it `refused`, and what it `sent`."""
    assert (folder / "live").is_dir(), "Build the site first: make site"
    with _Server(("127.0.0.1", 0), lambda *given: _Host(*given, directory=folder)) as server:
        server.origin = f"http://127.0.0.1:{server.server_port}"
        server.url, server.refused, server.sent = server.origin + SUB_PATH, [], []
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def visiting(browser, server, **options):
    """A first visit: nothing is cached and nothing is stored."""
    proxy = {"server": server.origin, "bypass": "127.0.0.1"}
    options = {"viewport": {"width": 1366, "height": 768}} | options
    context = browser.new_context(proxy=proxy, **options)
    context.set_default_timeout(PATIENCE)
    try:
        yield context.new_page()
    finally:
        context.close()
    assert [asked for asked in server.refused if not asked.startswith(_CHROMIUMS_OWN)] == []


def settled(page):
    page.locator(".rpg-host[aria-busy=false]").first.wait_for()
    return page


def open_table(page, server, game, language="en"):
    page.goto(f"{server.url}live/rpgkit/play.html?lang={language}&game={game}")
    return settled(page)


def has_run(page):
    page.locator("body[data-live=ready]").wait_for(state="attached")
    expect(page.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(0)
    return settled(page)


def come_alive(page):
    """Press a page's button, unless an earlier page was brought to life, and let it run."""
    page.locator(".go-live:enabled").wait_for()
    if not page.locator("body[data-live]").count():
        page.locator(".go-live").click()
    page.locator("body:is([data-live=ready], [data-live=failed])").wait_for(state="attached")
    assert page.locator(".live-status.bad").all_inner_texts() == []
    return page


def card_of(page, code):
    """The live card of the last cell that holds some code. It is drawn once it is in sight."""
    cells = json.loads(page.locator("#live-page").text_content())["cells"]
    number = max(number for number, cell in enumerate(cells) if code in cell["source"])
    card = page.locator(f".tag_cell-{number} .live-card").last
    card.evaluate("card => card.scrollIntoView()")
    card.locator(".rpg-host[aria-busy=false]").wait_for()
    return card


def press(scope, *action):
    """Press the button that sends an action, in whatever language it is labelled."""
    sent = "[" + ",".join(f'"{word}"' for word in action) + "]"
    scope.locator(f"[data-do='{sent}'], [data-once='{sent}']").first.click()


def draft_note(page, text):
    box = page.locator(".noting textarea")
    if not box.count():
        press(page, "journal", "tools")
    box.fill(text)
    box.press("Tab")
    return settled(page)


def write_note(page, text):
    press(draft_note(page, text), "journal", "note")
    settled(page)


def download_game(page):
    page.locator(".saved").click()
    with page.expect_download() as download:
        press(page, "safety", "download")
    return download.value.path()
