"""The journal: every move that stands, and those undone that can be redone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from rpgkit.chance.rolls import Throw
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.play import secrecy, setting_up
from rpgkit.play.patches import patched
from rpgkit.play.soundness import require_sound
from rpgkit.play.stored import restore
from rpgkit.rules import System

Line = dict[str, Any]
UNDO: Line = {"undo": True}
REDO: Line = {"redo": True}
READY: Line = {"ready": True}
# A new move ends the undone ones. More than this many are set aside. Files depend on the figure.
FEW = 3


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


class SetAside(NamedTuple):
    """The game as it stood before line `ended_by` of the log ended so many `moves`."""

    entries: tuple[Entry, ...]
    moves: int
    ended_by: int


class Journal:
    """Replays stored lines. It runs no rule, so correcting one never changes a past game.

    `log` holds every line that it took, as its file does. The first `set_up` moves made the game
    ready, and are not undone. `cut_short` are the few ended moves that had brought someone in.
    """

    def __init__(self, system: System, start: dict[str, Any]) -> None:
        self.system, self.start = system, start
        self.log: list[Line] = []
        self.done: list[Entry] = []
        self.undone: list[Entry] = []
        self.set_aside: list[SetAside] = []
        self.cut_short: list[list[Entry]] = []
        self.set_up = 0

    @property
    def state(self) -> dict[str, Any]:
        return self.done[-1]._after if self.done else self.start

    @property
    def seen(self) -> dict[str, Any]:
        """The state as the players know it."""
        return self.done[-1]._seen if self.done else self.start

    def extends(self, other: Journal) -> bool:
        """Whether it is the same game, at the same point or further on."""
        same = (self.system.id, self.start) == (other.system.id, other.start)
        return same and self.log[: len(other.log)] == other.log

    def undoing(self, starting_over: bool = False) -> Line | None:
        """The line that takes the last move back, if one can be. It reaches past preparation."""
        for past, place in enumerate(reversed(range(self.set_up, len(self.done)))):
            line = self.done[place]._line
            # Undo brings back a scene that was just removed.
            if not setting_up.prepares(line) or not (
                starting_over or line["arguments"]["prepared"]
            ):
                return UNDO | {"past": past} if past else UNDO
        return None

    def take(self, line: Line, save: Callable[[], None] = lambda: None) -> None:
        """Add a line. `save` is called once it is known to be sound, and may refuse it."""
        try:
            change = self._change(line)
        except (
            LookupError,
            TypeError,
            ValueError,
            AttributeError,
            RecursionError,
            ArithmeticError,
        ):
            raise RpgkitError("this is not a move that follows from the lines before it.") from None
        save()
        change()
        self.log.append(line)

    def _change(self, line: Line) -> Callable[[], None]:
        """What a line does. It raises if the line does not fit."""
        if line == REDO and self.undone:
            return lambda: self.done.append(self.undone.pop())
        if line == READY:
            return lambda: setattr(self, "set_up", len(self.done))
        if line.keys() - {"past"} == UNDO.keys() and line["undo"] is True:
            place = range(len(self.done))[::-1][line.get("past", 0)]
            if all(setting_up.prepares(later._line) for later in self.done[place + 1 :]):
                return lambda: self._undo(place)
        if line.keys() == {"back"}:
            wanted = range(len(self.set_aside))[line["back"]]
            return lambda: self._get_back(wanted)
        require_sound(line, self.system)
        before = self.state
        after = patched(before, line["changes"])
        secret, seen = secrecy.follow(self.system, line, before, after, self.seen)
        return lambda: self._add(Entry(self.system, line, before, after, secret, seen))

    def _add(self, entry: Entry) -> None:
        if not setting_up.prepares(entry._line):
            if len(self.undone) > FEW:
                self._put_aside(len(self.undone))
            elif any(setting_up.newcomer(self.system, e._line) for e in self.undone):
                self.cut_short.append(self.undone[::-1])
            self.undone.clear()
        if setting_up.is_play(entry._line):
            lines = (earlier._line for earlier in self.done)
            self.set_up = max(self.set_up, setting_up.length(self.system, lines))
        self.done.append(entry)

    def _undo(self, place: int) -> None:
        entry, *preparations = self.done[place:]
        del self.done[place:]
        self.undone.append(entry)
        self.set_up = min(self.set_up, place)
        self._carry(preparations)

    def _carry(self, preparations: list[Entry]) -> None:
        """Put preparations on top of another state. They change nothing in any."""
        state, seen = self.state, self.seen
        self.done += [replace(e, _before=state, _after=state, _seen=seen) for e in preparations]

    def _put_aside(self, count: int) -> None:
        entries = (*self.done, *reversed(self.undone))
        self.set_aside.append(SetAside(entries, count, len(self.log)))

    def _get_back(self, place: int) -> None:
        entries = self.set_aside.pop(place).entries
        held = {id(entry._line) for entry in entries}
        others = [e for e in (*self.done, *reversed(self.undone)) if id(e._line) not in held]
        preparations = [e for e in others if setting_up.prepares(e._line)]
        if len(others) > len(preparations):
            self._put_aside(len(others) - len(preparations))
        shared = (a is b for a, b in zip(self.done[: self.set_up], entries, strict=False))
        self.set_up = sum(shared)
        self.done, self.undone = list(entries), []
        self._carry([e for e in preparations if e._line["arguments"]["prepared"]])
