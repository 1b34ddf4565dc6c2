"""`rpgkit play`: the table as a web page. The table listens on loopback only, behind a token."""

import asyncio
import os
import secrets
import signal
import sys
import webbrowser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import quote

from tornado import httpserver, web

from rpgkit import pace
from rpgkit.cli.games import Games
from rpgkit.language import current_language, translate
from rpgkit.play import Game
from rpgkit.play.keeping.game_files import LARGEST_FILE
from rpgkit.views.drawing.text import harmless
from rpgkit.widgets.live.sockets import STATIC, SurfaceSocket, write_page
from rpgkit.widgets.seats.server import LOOPBACK, listen, open_seats
from rpgkit.widgets.table import GameTable

_USUAL_PORT = 8866
_LEADS_ON = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0;url={address}">
<title>rpgkit</title>
<a href="{address}">rpgkit</a>
"""


class _Private(web.RequestHandler):
    def prepare(self) -> None:
        # As bytes: get_query_argument would trim the token, and blank some of its characters.
        given = self.request.query_arguments.get("token", [b""])[-1]
        if not secrets.compare_digest(given, self.settings["token"]):
            raise web.HTTPError(403)


class _Page(_Private):
    def get(self) -> None:
        write_page(self, self.settings["game"].system.title, current_language(), "table")


class _Window(_Private, SurfaceSocket):
    """Each window has a table of its own, on the one game."""

    def make_surface(self) -> GameTable:
        return GameTable(self.settings["game"], may_open_seats=False)


def play(
    system_id: str, game_file: Path | None, port: int | None, browser: bool, lan: bool, proxy: str
) -> None:
    system = Games().system(system_id)
    game = Game.open(game_file or Path(f"{system.id}-game.jsonl"), system)
    if current_language() != "en":  # It was asked for, and so comes before the game's own.
        game.language = current_language()
    for notice in game.notices:
        print(harmless(notice), file=sys.stderr)
    if lan or proxy:
        seats = open_seats(game, lan, proxy, port and port + 1)
        said = translate(
            "The seats are on port {port}. Their links are under Seats.", port=seats.port
        )
        print(said, flush=True)
    with suppress(KeyboardInterrupt), pace.serving():
        asyncio.run(_serve(game, port, browser))


async def _serve(game: Game, port: int | None, browser: bool) -> None:
    token = os.fsencode(os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24))
    application = web.Application(
        [("/", _Page), ("/table", _Window)],
        game=game,
        token=token,
        worker=ThreadPoolExecutor(1),
        static_path=STATIC,
        websocket_max_message_size=2 * LARGEST_FILE,
    )
    sockets = listen(LOOPBACK, port, _USUAL_PORT)
    httpserver.HTTPServer(application).add_sockets(sockets)
    # A terminal would take a final dot for the end of the sentence.
    quoted = quote(token, safe="").replace(".", "%2E")
    address = f"http://{LOOPBACK}:{sockets[0].getsockname()[1]}/?token={quoted}"
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stop.set))
    print(translate("Ctrl-C stops the table, which is at {address}", address=address), flush=True)
    with _in_a_browser(address) if browser else nullcontext():
        await stop.wait()


@contextmanager
def _in_a_browser(address: str) -> Iterator[None]:
    """Other users can read a command line, so the browser is given a private page that leads on."""
    with TemporaryDirectory(prefix="rpgkit-") as folder:
        page = Path(folder, "open.html")
        page.touch(0o600)
        page.write_text(_LEADS_ON.format(address=escape(address)), encoding="utf-8")
        # Some browsers return only once they are closed.
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
