"""A live view behind a web socket. Its work is done off the event loop, one message at a time."""

import asyncio
import json
from concurrent.futures import Executor
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any

from tornado import web, websocket

from rpgkit.widgets.live.surface import Message, Surface

STATIC = Path(__file__).parents[1] / "static"
_ONLY_ITS_OWN = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'"
)
_MALFORMED = 1007


def write_page(handler: web.RequestHandler, title: str, language: str, socket: str) -> None:
    handler.set_header("Content-Security-Policy", _ONLY_ITS_OWN)
    page = (STATIC / "page.html").read_text(encoding="utf-8")
    handler.write(page.format(language=language, title=escape(title), socket=socket))


class SurfaceSocket(websocket.WebSocketHandler):
    """Its application's settings hold the `worker` that does the work."""

    # A page that leaves this many bytes unread is cut off. It catches up when it comes back.
    most_unread = float("inf")
    _surface: Surface | None = None

    def make_surface(self) -> Surface:
        raise NotImplementedError

    async def _off_the_loop(self, work: Any, *arguments: Any) -> Any:
        worker: Executor = self.settings["worker"]
        return await self._loop.run_in_executor(worker, work, *arguments)

    async def open(self, *_: str, **__: str) -> None:
        self._loop, self._unread = asyncio.get_running_loop(), 0
        self.set_nodelay(True)
        await self._off_the_loop(self._connect)

    def _connect(self) -> None:
        with self.settings["game"].lock:
            self._surface = self.make_surface()
            self._surface.connect(self._send)

    def _send(self, message: Message) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(self._write, json.dumps(message), "revoked" in message)

    def _write(self, text: str, is_last: bool) -> None:
        def read(written: Any) -> None:
            self._unread -= len(text)
            written.cancelled() or written.exception()

        if self._unread > self.most_unread:
            self.drop()
            return
        with suppress(websocket.WebSocketClosedError):
            self._unread += len(text)
            self.write_message(text).add_done_callback(read)
        if is_last:
            self.close()

    def drop(self) -> None:
        if stream := getattr(self.ws_connection, "stream", None):
            stream.close()

    async def on_message(self, message: str | bytes) -> None:
        try:
            read = json.loads(message)
        except (ValueError, RecursionError):
            read = None
        if self._surface and isinstance(read, dict) and isinstance(read.get("id", ""), str):
            await self._off_the_loop(self._surface.receive, read)
        else:
            self.close(_MALFORMED)

    def on_close(self) -> None:
        with suppress(RuntimeError):
            self.settings["worker"].submit(self._disconnect)

    def _disconnect(self) -> None:
        if self._surface:
            self._surface.close()
