"""One move as it was played, for the game master or for the players."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from rpgkit.chance.results.rolls import Throw
from rpgkit.display import Displayed
from rpgkit.play.history.backstage import Backstage
from rpgkit.play.moves.changes import Change, State, changes_between
from rpgkit.play.moves.edits import EDITS, RENAMING
from rpgkit.play.moves.lines import MoveLine
from rpgkit.play.moves.stored import restore
from rpgkit.rules import Rule, Scene, System


@dataclass(frozen=True, slots=True, repr=False)
class Entry(Displayed):
    """One move as it was played: its rule's id, arguments, dice and outcome.

    `before` and `after` are the stored scenes around it, and `backstage` is as it left it.
    `language()` is its game's own, if that has one.
    """

    system: System
    line: MoveLine
    before: State
    after: State
    backstage: Backstage
    language: Callable[[], str | None] = field(compare=False)

    @property
    def move(self) -> str:
        return self.line["move"]

    @property
    def rule(self) -> Rule[..., Any] | None:
        """The rule of that id today, if there still is one."""
        return EDITS.get(self.move) or self.system.rules.get(self.move.rpartition(".")[2])

    @property
    def arguments(self) -> dict[str, Any]:
        return {name: self._restore(value) for name, value in self.line["arguments"].items()}

    @property
    def dice(self) -> tuple[Throw, ...]:
        return tuple(Throw(*die) for die in self.line["dice"])

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(die.face for die in self.dice)

    @property
    def outcome(self) -> Any:
        return self._restore(self.line["outcome"])

    @property
    def secret(self) -> bool:
        """Whether the players were told nothing of it."""
        return "players" not in self.line

    @property
    def seat(self) -> str:
        """The character whose player made it from their seat, or "" for the game master."""
        return self.line.get("actor", "") if self.line.get("seat") else ""

    @property
    def odds(self) -> Fraction | None:
        """The chance of success that it was rolled at, if it had one."""
        return Fraction(*self.line["odds"]) if "odds" in self.line else None

    @property
    def succeeded(self) -> bool | None:
        """Whether the roll gave what those odds were of."""
        return self.line.get("succeeded")

    @property
    def changes(self) -> list[Change]:
        return changes_between(self.before, self.after, renaming=self.move in RENAMING)

    @property
    def identity(self) -> int:
        """The same for each reading of one stored move, for as long as this one is held."""
        return id(self.line)

    def scene_before(self) -> Scene:
        return self.system.scene.model_validate(self.before)

    def why(self) -> "Why":
        """How it came about, as its rule told it at the time. It displays."""
        return Why(self)

    def _restore(self, data: Any) -> Any:
        return restore(data, self.system.package)

    def __repr__(self) -> str:
        return f"<Entry {self.move}: {self.outcome!r}>"


@dataclass(frozen=True, slots=True, repr=False)
class PlayersEntry(Entry):
    """The players' copy of a move. It holds no state but the scene that they `knew` before it."""

    knew: Callable[[], Scene]

    @property
    def changes(self) -> list[Change]:
        return self.line["players"]["changes"]

    @property
    def identity(self) -> int:
        return id(self.changes)

    def scene_before(self) -> Scene:
        return self.knew()


@dataclass(frozen=True)
class Why(Displayed):
    entry: Entry
