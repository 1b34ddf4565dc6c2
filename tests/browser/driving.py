"""Starting rpgkit's own servers on loopback, and driving their pages as a person would."""

import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from playwright.sync_api import expect

PATIENCE = 120
expect.set_options(timeout=30_000)


def skip_outside_ci(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


class Server:
    def __init__(self, port, token):
        self.port, self.token, self.process = port, token, None

    def url(self, path=""):
        return f"http://127.0.0.1:{self.port}/{path}{'&' if '?' in path else '?'}token={self.token}"


@contextmanager
def serving(folder, *arguments, python=sys.executable, port=None, token=None):
    """Run `rpgkit ARGUMENTS` in a folder until the block ends."""
    server = Server(port or _two_free_ports(), token or secrets.token_hex(12))
    settings = folder / ".jupyter"
    settings.mkdir(exist_ok=True)
    (settings / "jupyter_lab_config.py").write_text("c.LabApp.expose_app_in_browser = True\n")
    environment = os.environ | {
        "JUPYTER_TOKEN": server.token,
        "JUPYTER_CONFIG_DIR": str(settings),
        "JUPYTER_DATA_DIR": str(settings / "data"),
    }
    command = [python, "-m", "rpgkit", *arguments, "--no-browser", "--port", str(server.port)]
    log = settings / "server.log"
    with log.open("w") as out:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=out
        )
    server.process = process
    try:
        _wait_for(server.port, process, log)
        yield server
    finally:
        process.terminate()
        process.wait(PATIENCE)


def _two_free_ports():
    """The first of them. The seats take the next."""
    while True:
        with socket.socket() as first, socket.socket() as second, suppress(OSError, OverflowError):
            first.bind(("127.0.0.1", 0))
            second.bind(("127.0.0.1", first.getsockname()[1] + 1))
            return first.getsockname()[1]


def _wait_for(port, process, log):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise AssertionError(f"The server did not start:\n{log.read_text()}")


def new_page(browser, width=1400, height=1000, **options):
    """A page that reaches loopback only. `page.outside` and `page.dialogs` record the rest."""
    page = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
    page.set_default_timeout(PATIENCE * 1000 / 2)
    page.outside, page.dialogs = [], []

    def refuse(route):
        page.outside.append(route.request.url)
        route.abort()

    def dismiss(dialog):
        page.dialogs.append(dialog.type)
        dialog.accept()

    page.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), refuse)
    page.on("dialog", dismiss)
    return page


def open_table(page, server):
    page.goto(server.url())
    page.locator(".rpg").wait_for(timeout=PATIENCE * 1000)


def open_notebook(page, server, path):
    page.goto(server.url(f"lab/tree/{path}?reset"))
    page.wait_for_function(
        """path => {
            const notebook = window.jupyterapp?.shell.currentWidget;
            return notebook?.context?.path === path
                && notebook.sessionContext.session?.kernel?.status === 'idle';
        }""",
        arg=path,
        timeout=PATIENCE * 1000,
    )


def run_notebook(page, server, path):
    open_notebook(page, server, path)
    page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells'); }")


def settle(page):
    """Wait until every live view has had its answer."""
    page.locator(".rpg-host[aria-busy=true]").first.wait_for(state="detached")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True).first


def click(scope, name):
    button(scope, name).click()


class Mouse:
    """Counts the clicks that something takes."""

    def __init__(self, page):
        self.page, self.presses = page, 0

    def press(self, target):
        self.presses += 1
        self._press(target)
        settle(self.page)

    def type(self, target, text, then="Tab"):
        self._reach(target)
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(str(text))
        self.page.keyboard.press(then)
        settle(self.page)

    def _press(self, target):
        target.click()

    _reach = _press


class Keyboard(Mouse):
    """Reaches everything with Tab and the arrows."""

    _STEPS = """target => {
        const controls = '.rpg :is(button, input, select, textarea, summary, [tabindex])';
        const stops = [...document.querySelectorAll(controls)]
            .filter(e => e.tabIndex >= 0 && !e.disabled && e.checkVisibility());
        const here = document.activeElement;
        if (here === target) return [];
        if (target.type === 'radio' && here.name === target.name) return ['ArrowRight'];
        const ahead = here.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING;
        const between = stops.filter(e => e.type !== 'radio'
            && Boolean(here.compareDocumentPosition(e) & 4) === Boolean(ahead) && e !== here
            && Boolean(e.compareDocumentPosition(target) & 4) === Boolean(ahead) && e !== target);
        return Array(Math.max(between.length, 1)).fill(ahead ? 'Tab' : 'Shift+Tab');
    }"""

    def _reach(self, target):
        for _ in range(40):
            keys = target.evaluate(self._STEPS)
            if not keys:
                return
            for key in keys:
                self.page.keyboard.press(key)
            settle(self.page)
        raise AssertionError("The keyboard cannot reach it.")

    def _press(self, target):
        self._reach(target)
        self.page.keyboard.press("Space")


def assert_private(server, path=""):
    """The server answers on 127.0.0.1 alone, and only with its token."""
    bare = build_opener(ProxyHandler({}))
    assert bare.open(server.url(path), timeout=PATIENCE).status == 200
    try:
        landed = bare.open(f"http://127.0.0.1:{server.port}/{path}", timeout=PATIENCE).url
    except HTTPError as refusal:
        landed = "login" if refusal.code in (401, 403) else refusal.url
    assert "login" in landed
    listening = [c.laddr for c in psutil.net_connections("tcp") if c.status == psutil.CONN_LISTEN]
    assert {address.ip for address in listening if address.port == server.port} == {"127.0.0.1"}
