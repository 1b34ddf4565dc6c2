"""Serving the seats. Its port knows nothing of the game master's table, files or token."""

import asyncio
import socket
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from ipaddress import ip_address
from threading import Event, Thread
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

import ifaddr
from tornado import httpserver, netutil, web

from rpgkit import pace
from rpgkit.errors import RpgkitError, shown
from rpgkit.language import current_language
from rpgkit.play import Game
from rpgkit.play.table.seating import Chair
from rpgkit.widgets.live.sockets import STATIC, SurfaceSocket, write_page
from rpgkit.widgets.seats.page import SeatPage

LOOPBACK, USUAL_PORT = "127.0.0.1", 8867
# `book/reference/seats.md` states these.
LARGEST_MESSAGE = 64_000
MESSAGES_A_SECOND, MESSAGES_AT_ONCE = 20, 100
PAGES_A_SEAT, CONNECTIONS_A_HOST, MOST_CONNECTIONS = 3, 24, 128
_MOST_UNREAD, _SECONDS_IDLE, _SECONDS_TO_A_PING = 4_000_000, 10, 15
_REFUSED, _REVOKED, _REPLACED = 1008, 4403, 4409


class _ForOurHosts(web.RequestHandler):
    """Another site's name may lead here, and is refused."""

    def prepare(self) -> None:
        if self.request.host.lower() not in self.settings["seats"].hosts:
            raise web.HTTPError(403)

    def set_default_headers(self) -> None:
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")


class _Page(_ForOurHosts):
    def get(self) -> None:
        game = self.settings["game"]
        write_page(self, game.system.title, game.language or current_language(), "seat")


class _Static(_ForOurHosts, web.StaticFileHandler):
    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")


class _Seat(_ForOurHosts, SurfaceSocket):
    """A link's key is in its fragment and then in a header, so no log of addresses holds it."""

    most_unread = _MOST_UNREAD
    _chair: Chair | None = None

    def prepare(self) -> None:
        super().prepare()
        if not self.check_origin(self.request.headers.get("Origin", "")):
            raise web.HTTPError(403)

    def check_origin(self, origin: str) -> bool:
        return origin.lower() in self.settings["seats"].origins

    def select_subprotocol(self, subprotocols: list[str]) -> str | None:
        if len(subprotocols) == 2:
            self._chair = self.settings["game"].seating.find(subprotocols[1])
            self._key = subprotocols[1]
        return "seat" if "seat" in subprotocols else None

    async def open(self, *_: str, **__: str) -> None:
        if self._chair is None:
            self.close(_REVOKED)
            return
        # A phone that lost its network leaves a dead line, which must not lock its player out.
        lines = self.settings["seats"].lines.setdefault(self._chair, [])
        lines.append(self)
        while len(lines) > PAGES_A_SEAT:
            lines.pop(0).close(_REPLACED)
        await super().open()

    def make_surface(self) -> SeatPage:
        assert self._chair
        return SeatPage(self.settings["game"], self._chair, link=self._key)

    async def on_message(self, message: str | bytes) -> None:
        if self._chair and self.settings["seats"].may_send(self._chair):
            await super().on_message(message)
        else:
            self.close(_REFUSED)
            self.drop()

    def on_close(self) -> None:
        if self in (lines := self.settings["seats"].lines.get(self._chair, [])):
            lines.remove(self)
        super().on_close()


class _Counted(httpserver.HTTPServer):
    """It counts a connection for as long as it is open, as a web socket too."""

    streams: list[tuple[Any, str]]

    def handle_stream(self, stream: Any, address: Any) -> None:
        self.streams = [pair for pair in self.streams if not pair[0].closed()]
        same = Counter(host for _, host in self.streams)[address[0]]
        # Behind a proxy, everyone comes from this machine.
        is_greedy = same >= CONNECTIONS_A_HOST and address[0] != LOOPBACK
        if is_greedy or len(self.streams) >= MOST_CONNECTIONS:
            stream.close()
        else:
            self.streams.append((stream, address[0]))
            super().handle_stream(stream, address)


class SeatServer:
    """`open_seats` makes one. Its `links` are by character."""

    def __init__(self, game: Game, lan: bool, proxy: str, port: int | None) -> None:
        self._game, public = game, [_read_address(proxy)] if proxy else []
        game.seating.party_chairs()
        sockets = listen("0.0.0.0" if lan else LOOPBACK, port, USUAL_PORT)
        self.port: int = sockets[0].getsockname()[1]
        own = [f"http://{ip}:{self.port}/" for ip in (*(own_addresses() if lan else ()), LOOPBACK)]
        places = [urlsplit(address) for address in (*public, *own)]
        self.hosts = {place.netloc.lower() for place in places}
        self.origins = {f"{place.scheme}://{place.netloc}".lower() for place in places}
        self.lines: dict[Chair, list[_Seat]] = {}
        self._credit: dict[Chair, tuple[float, float]] = {}
        started = Event()
        serving = copy_context().run, asyncio.run, self._serve(sockets, started)
        self._thread = Thread(target=serving[0], args=serving[1:], daemon=True)
        self._thread.start()
        started.wait()
        with game.lock:
            game.seating.addresses = [*public, *own[:-1]] or own
            game.notify()

    @property
    def links(self) -> dict[str, str]:
        with self._game.lock:
            seating = self._game.seating
            chairs = seating.party_chairs()
            return {n: f"{seating.addresses[0]}#{c.key}" for c in chairs for n in c.names}

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        with self._game.lock:
            self._game.seating.empty()

    def __repr__(self) -> str:
        return f"<Seats on port {self.port}>"

    def may_send(self, chair: Chair) -> bool:
        credit, then = self._credit.get(chair, (MESSAGES_AT_ONCE, now := monotonic()))
        credit = min(credit + (now - then) * MESSAGES_A_SECOND, MESSAGES_AT_ONCE)
        self._credit[chair] = max(credit - 1, 0), now
        return credit >= 1

    async def _serve(self, sockets: list[socket.socket], started: Event) -> None:
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        with pace.serving(), ThreadPoolExecutor(1) as worker:
            application = web.Application(
                [
                    ("/", _Page),
                    ("/seat", _Seat),
                    (r"/static/(style\.css|view\.js|page\.js)", _Static, {"path": STATIC}),
                ],
                game=self._game,
                seats=self,
                worker=worker,
                log_function=lambda handler: None,
                websocket_max_message_size=LARGEST_MESSAGE,
                websocket_ping_interval=_SECONDS_TO_A_PING,
            )
            server = _Counted(
                application,
                max_body_size=1,
                max_header_size=LARGEST_MESSAGE // 4,
                idle_connection_timeout=_SECONDS_IDLE,
                body_timeout=_SECONDS_IDLE,
            )
            server.streams = []
            server.add_sockets(sockets)
            started.set()
            await self._stop.wait()
            server.stop()
            for stream, _ in server.streams:
                stream.close()
            await asyncio.sleep(0.05)  # Each page then leaves its seat.


def open_seats(
    game: Game, lan: bool = False, proxy: str = "", port: int | None = None
) -> SeatServer:
    """Serve a game's seats, until the result's `close()`.

    With `lan`, they listen on every network of this machine. Otherwise they listen on loopback,
    for a `proxy` of your own, whose public address this is.
    """
    if game.seating.addresses:
        raise RpgkitError("This game's seats are open already.")
    return SeatServer(game, lan, proxy, port)


def own_addresses() -> list[str]:
    """Those of a home network first."""
    found = (ip.ip for card in ifaddr.get_adapters() for ip in card.ips if isinstance(ip.ip, str))
    usable = (
        ip for ip in found if not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)
    )
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))


def listen(address: str, port: int | None, usual: int) -> list[socket.socket]:
    try:
        return netutil.bind_sockets(usual if port is None else port, address)
    except (OSError, OverflowError) as error:
        if port is None:
            return netutil.bind_sockets(0, address)
        problem = getattr(error, "strerror", error)
        raise RpgkitError(
            "Port {port} cannot be used: {problem}.", port=port, problem=problem
        ) from None


def _read_address(proxy: str) -> str:
    place = urlsplit(proxy)
    if place.scheme not in ("http", "https") or not place.hostname or place.query or place.fragment:
        raise RpgkitError(
            "Give the proxy's address, such as https://table.example.org, not {value}.",
            value=shown(proxy),
        )
    return proxy.removesuffix("/") + "/"
