"""The journal: every move that stands, and those undone that can be redone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from rpgkit.chance.rolls import Throw
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.play.patches import patched
from rpgkit.play.stored import restore
from rpgkit.rules import System

UNDO, REDO = {"undo": True}, {"redo": True}


@dataclass(frozen=True, slots=True, repr=False)
class Entry(Displayed):
    """One move as it was played: its rule's id, arguments, dice and outcome."""

    system: System
    _line: dict[str, Any]
    _before: dict[str, Any]
    _after: dict[str, Any]

    @property
    def move(self) -> str:
        return str(self._line["move"])

    @property
    def arguments(self) -> dict[str, Any]:
        return {name: self._restore(value) for name, value in self._line["arguments"].items()}

    @property
    def dice(self) -> tuple[Throw, ...]:
        return tuple(Throw(*die) for die in self._line["dice"])

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(die.face for die in self.dice)

    @property
    def outcome(self) -> Any:
        return self._restore(self._line["outcome"])

    @property
    def secret(self) -> bool:
        return bool(self._line["secret"])

    def _restore(self, data: Any) -> Any:
        return restore(data, self.system._package)

    def __repr__(self) -> str:
        return f"<Entry {self.move}: {self.outcome!r}>"


class Journal:
    """Replays stored lines. It runs no rule, so correcting one never changes a past game."""

    _SHAPE = (("move", str), ("arguments", dict), ("dice", list), ("secret", bool))

    def __init__(self, system: System, start: dict[str, Any]) -> None:
        self.system, self.start = system, start
        self.done: list[Entry] = []
        self.undone: list[Entry] = []

    @property
    def state(self) -> dict[str, Any]:
        return self.done[-1]._after if self.done else self.start

    def take(self, line: dict[str, Any]) -> None:
        try:
            if line == UNDO:
                self.undone.append(self.done.pop())
            elif line == REDO:
                self.done.append(self.undone.pop())
            else:
                if "outcome" not in line or any(type(line[k]) is not t for k, t in self._SHAPE):
                    raise TypeError
                after = patched(self.state, line["changes"])
                self.done.append(Entry(self.system, line, self.state, after))
                self.undone.clear()
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
            raise RpgkitError("this is not a move that follows from the lines before it.") from None
