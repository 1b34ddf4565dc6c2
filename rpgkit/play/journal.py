"""The journal: every move that stands, and those undone that can be redone."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from rpgkit.chance.rolls import Throw
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.play import secrecy
from rpgkit.play.patches import patched
from rpgkit.play.soundness import require_sound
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
    _secret: bool
    _seen: dict[str, Any]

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
        """Whether it was played in secret, or stems from something that was."""
        return self._secret

    @property
    def odds(self) -> Fraction | None:
        """The chance of success that it was rolled at, if it had one."""
        return Fraction(*self._line["odds"]) if "odds" in self._line else None

    @property
    def succeeded(self) -> bool | None:
        """Whether the roll gave what those odds were of."""
        return self._line.get("succeeded")

    def _restore(self, data: Any) -> Any:
        return restore(data, self.system._package)

    def __repr__(self) -> str:
        return f"<Entry {self.move}: {self.outcome!r}>"


class Journal:
    """Replays stored lines. It runs no rule, so correcting one never changes a past game."""

    def __init__(self, system: System, start: dict[str, Any]) -> None:
        self.system, self.start = system, start
        self.done: list[Entry] = []
        self.undone: list[Entry] = []

    @property
    def state(self) -> dict[str, Any]:
        return self.done[-1]._after if self.done else self.start

    @property
    def seen(self) -> dict[str, Any]:
        """The state as the players know it."""
        return self.done[-1]._seen if self.done else self.start

    def take(self, line: dict[str, Any]) -> None:
        try:
            if line == UNDO:
                self.undone.append(self.done.pop())
            elif line == REDO:
                self.done.append(self.undone.pop())
            else:
                before = self.state
                require_sound(line, self.system)
                after = patched(before, line["changes"])
                secret, seen = secrecy.follow(self.system, line, before, after, self.seen)
                self.done.append(Entry(self.system, line, before, after, secret, seen))
                self.undone.clear()
        except (
            LookupError,
            TypeError,
            ValueError,
            AttributeError,
            RecursionError,
            ArithmeticError,
        ):
            raise RpgkitError("this is not a move that follows from the lines before it.") from None
