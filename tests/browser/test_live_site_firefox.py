"""The built site in Firefox, which is driven by WebDriver BiDi: JSON over a web socket."""

import json
import shutil
import subprocess
import time
from itertools import count

import pytest
from websocket import create_connection

from tests.browser.driving import skip_outside_ci
from tests.browser.live_site import PATIENCE, hosting


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids, self.requests = socket, count(1), []
        self.ask("session.new", capabilities={})
        self.tab = self.ask("browsingContext.create", type="tab")["context"]
        self.ask("session.subscribe", events=["network.beforeRequestSent"], contexts=[self.tab])

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (message := json.loads(self.socket.recv()))["type"] == "event":
            self.requests.append(message["params"]["request"]["url"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self.ask("browsingContext.navigate", context=self.tab, url=url, wait="interactive")

    def value(self, expression):
        target = {"context": self.tab}
        done = self.ask("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"].get("value")

    def find(self, selector, then=""):
        """Wait for an element, and give the value of what `then` does with it."""
        found = f"document.querySelector({json.dumps(selector)})"
        deadline = time.monotonic() + PATIENCE / 1000
        while not self.value(f"Boolean({found})"):
            assert time.monotonic() < deadline, self.value("document.body.innerText")
            time.sleep(0.2)
        return self.value(found + then)


@pytest.fixture(scope="module")
def site():
    with hosting() as server:
        yield server


@pytest.fixture(scope="module")
def firefox(site, tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        skip_outside_ci("Firefox is not on PATH.")
    profile = tmp_path_factory.mktemp("firefox")
    # The site's server refuses whatever is meant for another host.
    settings = {"type": 1, "failover_direct": False, "allow_bypass": False}
    for scheme in ("http", "ssl"):
        settings |= {scheme: "127.0.0.1", f"{scheme}_port": site.server_port}
    lines = [f'user_pref("network.proxy.{key}", {json.dumps(v)});' for key, v in settings.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--remote-debugging-port=0"], **quiet) as process:
        try:
            note, deadline = profile / "WebDriverBiDiServer.json", time.monotonic() + 120
            while not (note.exists() and note.read_text().strip().endswith("}")):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            address = f"ws://127.0.0.1:{json.loads(note.read_text())['ws_port']}/session"
            direct = {"suppress_origin": True, "http_no_proxy": ["127.0.0.1"]}
            browser = Firefox(create_connection(address, PATIENCE / 1000, **direct))
            yield browser
        finally:
            process.terminate()
    asked = [url for url in browser.requests if url.startswith(("http", "ws"))]
    assert asked
    assert [url for url in asked if not url.startswith(site.origin)] == []


def test_a_game_survives_a_reload(firefox, site):
    firefox.open(site.url)
    table = firefox.find(".live-tables a[href$='game=dune']", ".href")
    firefox.open(table)
    assert "Saved in this browser" in firefox.find(".saved", ".innerText")
    firefox.find(".roll", ".click()")
    told = firefox.find(".journal .thread", ".innerText")
    firefox.open(table)
    assert firefox.find(".journal .thread", ".innerText") == told


def test_a_page_comes_alive_and_keeps_its_game(firefox, site):
    def open_at_the_table():
        firefox.find("body[data-live=ready]")
        firefox.value("[...document.querySelectorAll('.live-card')].at(-1).scrollIntoView()")
        return firefox.find(".rpg.table .saved", ".innerText")

    firefox.open(address := f"{site.url}fucube/6-adventure.html")
    firefox.find(".go-live:enabled", ".click()")
    assert "Saved in this browser" in open_at_the_table()
    firefox.find(".rpg.table [data-mark=roll]", ".click()")
    thrown = ".rpg.table .thread.latest .result:has(.die)"
    told = firefox.find(thrown, ".textContent")
    firefox.open(address)
    open_at_the_table()
    assert firefox.find(thrown, ".textContent") == told
