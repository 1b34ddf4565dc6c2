"""A live view as one notebook widget, however much it holds."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from rpgkit.language import current_language, speaking
from rpgkit.widgets.live.surface import Surface

STATIC = Path(__file__).parents[1] / "static"


class Live(anywidget.AnyWidget):
    """It shows `still` until its view answers, and makes that view only once a page asks."""

    _esm = (STATIC / "view.js").read_text(encoding="utf-8")
    _css = (STATIC / "style.css").read_text(encoding="utf-8")
    still = traitlets.Unicode().tag(sync=True)

    def __init__(self, make: Callable[[], Surface], still: str) -> None:
        super().__init__(still=still)
        self._make, self._language = make, current_language()
        self._surface: Surface | None = None
        self._pages = 0
        self.on_msg(lambda _, message, __: self.receive(message))

    def receive(self, message: dict[str, Any]) -> None:
        if self._surface is None:
            with speaking(self._language):
                self._surface = self._make()
        if message.get("bye"):
            self._pages -= 1
            if self._pages <= 0:
                self._surface.close()
            return
        if message.get("hello"):
            self._pages += 1
            self._surface.connect(self.send)
        self._surface.receive(message)
