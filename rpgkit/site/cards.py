"""Runs a page of the book with no notebook around it, and answers for its live cards."""

import ast
import json
import linecache
from collections.abc import Callable
from typing import Any

from rpgkit import display
from rpgkit.language import current_language, speaking
from rpgkit.widgets.bundles import live
from rpgkit.widgets.live.markup import error_text
from rpgkit.widgets.live.surface import Surface


class Cards:
    """The page has its stored outputs already, so nothing is drawn but the views that it asks for.

    `send(card, reply)` takes each answer of a view, as JSON.
    """

    def __init__(self, send: Callable[[int, str], None], names: dict[str, Any]) -> None:
        self._send, self._names = send, names
        self._makers: list[tuple[Callable[[], Surface], str]] = []
        self._views: dict[int, Surface] = {}
        self._shown: list[int | None] = []
        self._cells = 0

    def run(self, source: str) -> str:
        """Run a cell. The result has the card of each rpgkit object that it showed, or null for
        one with no live view, and why the cell failed if it did."""
        self._shown, failure = [], ""
        try:
            self.show(self._value_of(source))
        except Exception as error:
            failure = error_text(error)
        return json.dumps({"cards": self._shown, "failure": failure})

    def _value_of(self, source: str) -> object:
        self._cells += 1
        name = f"<cell {self._cells}>"
        linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
        cell = ast.parse(source, name)
        last = cell.body[-1] if cell.body and not source.rstrip().endswith(";") else None
        if isinstance(last, ast.Expr):
            cell.body.pop()
        exec(compile(cell, name, "exec"), self._names)
        if isinstance(last, ast.Expr):
            return eval(compile(ast.Expression(last.value), name, "eval"), self._names)
        return None

    def show(self, *things: object, **_: object) -> None:
        """IPython's `display`. An object of rpgkit's comes back through `take`."""
        for thing in things:
            if hasattr(type(thing), "_repr_mimebundle_"):
                thing._repr_mimebundle_()  # type: ignore[attr-defined]

    def take(self, shown: object) -> display.Bundle:
        if make := live(shown):
            self._makers.append((make, current_language()))
        self._shown.append(len(self._makers) - 1 if make else None)
        return {}

    def receive(self, card: int, message: str) -> None:
        if card not in self._views:
            make, language = self._makers[card]
            with speaking(language):
                self._views[card] = make()
            self._views[card].connect(lambda reply: self._send(card, json.dumps(reply)))
        self._views[card].receive(json.loads(message))
