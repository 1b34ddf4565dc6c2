"""The journal: every move that stands, and those undone that can be redone."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar, cast

from rpgkit.errors import RpgkitError
from rpgkit.language import LANGUAGES
from rpgkit.pace import giving_way
from rpgkit.play.history import pending, setting_up
from rpgkit.play.history.backstage import Backstage
from rpgkit.play.history.entries import Entry
from rpgkit.play.history.projection import Projector
from rpgkit.play.moves import edits
from rpgkit.play.moves.changes import State, changes_between, new_names
from rpgkit.play.moves.lines import Line, MoveLine, ProposalLine
from rpgkit.play.moves.patches import patched
from rpgkit.play.moves.soundness import DAMAGE, require_sound, require_sound_proposal
from rpgkit.rules import System

T = TypeVar("T")
UNDO: Line = {"undo": True}
REDO: Line = {"redo": True}
READY: Line = {"ready": True}
# A new move ends the undone ones. More than this many are set aside. Files depend on the figure.
FEW = 3


class SetAside(NamedTuple):
    """The game as it stood before line `ended_by` of the log ended so many `moves`."""

    entries: tuple[Entry, ...]
    moves: int
    ended_by: int


class Journal:
    """Replays stored lines. It runs no rule, so correcting one never changes a past game.

    `log` holds every line that it took, as its file does. The first `set_up` moves made the game
    ready, and are not undone. `cut_short` are the few ended moves that had brought someone in.
    `preparations` and `pictures` are all that the log has held, in its order.
    """

    def __init__(self, system: System, start: State) -> None:
        self.system, self.start = system, start
        self.log: list[Line] = []
        self.done: list[Entry] = []
        self.undone: list[Entry] = []
        self.set_aside: list[SetAside] = []
        self.cut_short: list[list[Entry]] = []
        self.preparations: list[Line] = []
        self.pictures: list[str] = []
        self.set_up = 0
        self.language: str | None = None
        self.speaks: Callable[[], str | None] = lambda: self.language
        self.proposals: pending.Proposals = {}
        self.projector = Projector(system)
        self._totals: dict[Hashable, tuple[int, Any]] = {}

    @property
    def state(self) -> State:
        return self.done[-1].after if self.done else self.start

    @property
    def backstage(self) -> Backstage:
        return self.done[-1].backstage if self.done else Backstage()

    def spoken(self) -> str | None:
        """The language of whichever game holds it."""
        return self.speaks()

    def copy(self) -> Journal:
        other = Journal(self.system, self.start)
        for line in self.log:
            other.take(line)
        return other

    def as_it_stands(self) -> Journal:
        """A copy to read in another thread."""
        other = copy(self)
        vars(other).update({k: copy(v) for k, v in vars(self).items() if type(v) in (list, dict)})
        other.start, other.projector, other._totals = self.start, Projector(self.system), {}
        return other

    def total(
        self,
        blank: Callable[[], T],
        add: Callable[[T, int, Entry], None],
        places: range | None = None,
    ) -> T:
        """What `add` gathers from each move and its place. Pages ask after every move, so it goes
        on from where it stopped, unless the past has changed."""
        places = range(len(self.done)) if places is None else places
        # It is taken out meanwhile, so no other thread and no later call finds it half done.
        totals = self._totals
        stop, total = totals.pop((add, places.start), (0, None))
        if total is None or stop > places.stop:
            stop, total = places.start, blank()
        for place in giving_way(range(stop, places.stop)):
            add(total, place, self.done[place])
        totals[add, places.start] = places.stop, total
        return cast("T", total)

    def places_of(self, *moves: str) -> list[int]:
        """Where these moves were made, in order."""
        by_move: dict[str, list[int]] = self.total(dict, _note_place)
        return sorted(place for move in moves for place in by_move.get(move, ()))

    def extends(self, other: Journal) -> bool:
        """Whether it is the same game, at the same point or further on."""
        same = (self.system.id, self.start) == (other.system.id, other.start)
        return same and self.log[: len(other.log)] == other.log

    def undoing(self, starting_over: bool = False) -> Line | None:
        """The line that takes the last move back, if one can be. It reaches past preparation."""
        for past, place in enumerate(reversed(range(self.set_up, len(self.done)))):
            line = self.done[place].line
            # Undo brings back a scene that was just removed.
            if not setting_up.prepares(line) or not (
                starting_over or line["arguments"]["prepared"]
            ):
                return {**UNDO, "past": past} if past else UNDO
        return None

    def take(self, line: Line, save: Callable[[], None] = lambda: None) -> None:
        """Add a line. `save` is called once it is known to be sound, and may refuse it."""
        try:
            change = self._change(line)
        except DAMAGE:
            raise RpgkitError("this is not a move that follows from the lines before it.") from None
        save()
        before, system = self.state, self.system
        rewrites = not line.keys() & {"move", "proposal"}
        # Only undo and its like call for a search of the past.
        since, lapsing = 0 if rewrites else len(self.done), pending.for_all(self.proposals, system)
        last = pending.last_for_all(self.done[since:], system) if lapsing else None
        change()
        if lapsing and pending.last_for_all(self.done[since:], system) is not last:
            self.proposals = {n: asked for n, asked in self.proposals.items() if n not in lapsing}
        if rewrites:
            self._totals = {}
        if self.proposals and not ("move" in line and setting_up.is_play(line)):
            new = new_names(changes_between(before, self.state, renaming=True))
            self.proposals = pending.renamed(self.proposals, new, system)
        self.log.append(line)

    def _change(self, line: Line) -> Callable[[], None]:
        """What a line does. It raises if the line does not fit."""
        if line == REDO and self.undone:
            return lambda: self.done.append(self.undone.pop())
        if line == READY:
            return lambda: setattr(self, "set_up", len(self.done))
        if line.keys() - {"past"} == UNDO.keys() and line["undo"] is True:
            place = range(len(self.done))[::-1][line.get("past", 0)]
            if all(setting_up.prepares(later.line) for later in self.done[place + 1 :]):
                return lambda: self._undo(place)
        if line.keys() == {"undo", "to"} and line["undo"] is True:
            first = range(len(self.done))[line["to"]]
            return lambda: self._undo_from(first)
        if line.keys() == {"language"} and line["language"] in LANGUAGES:
            return lambda: setattr(self, "language", line["language"])
        if line.keys() == {"back"}:
            wanted = range(len(self.set_aside))[line["back"]]
            return lambda: self._get_back(wanted)
        if line.keys() == {"proposal"}:
            require_sound_proposal(asked := line["proposal"])
            return lambda: self._propose(asked)
        require_sound(line, self.system)
        after = patched(self.state, line["changes"])
        backstage = self.backstage
        if "backstage" in line:
            backstage = backstage._replace(**line["backstage"])
        if type(number := picture_in(line)) is int:
            picture = self.pictures[range(len(self.pictures)).index(number)]
            line = with_picture(line, picture)
        entry = Entry(
            self.system, cast("MoveLine", line), self.state, after, backstage, self.spoken
        )
        return lambda: self._add(entry)

    def _add(self, entry: Entry) -> None:
        if type(picture := picture_in(entry.line)) is str and picture not in ("", *self.pictures):
            self.pictures.append(picture)
        if setting_up.prepares(entry.line):
            self.preparations.append(entry.line)
        else:
            if len(self.undone) > FEW:
                self._put_aside(len(self.undone))
            elif any(setting_up.newcomers(self.system, e) for e in self.undone):
                self.cut_short.append(self.undone[::-1])
            self.undone.clear()
        if setting_up.is_play(entry.line):
            self.set_up = max(self.set_up, setting_up.length(self.system, self.done))
        self.done.append(entry)
        if self.proposals:
            self.proposals = pending.left_by(self.proposals, entry.line)

    def _propose(self, asked: ProposalLine) -> None:
        self.proposals = pending.adding(self.proposals, asked, self.system)

    def _undo(self, place: int) -> None:
        entry, *preparations = self.done[place:]
        del self.done[place:]
        self.undone.append(entry)
        self.set_up = min(self.set_up, place)
        self._carry(preparations)

    def _undo_from(self, first: int) -> None:
        later = self.done[first:]
        del self.done[first:]
        self.undone += [e for e in reversed(later) if not setting_up.keeps_a_scene(e.line)]
        self.set_up = min(self.set_up, first)
        self._carry([entry for entry in later if setting_up.keeps_a_scene(entry.line)])

    def undoable(self) -> list[int]:
        """The places of the moves that Undo can take back, oldest first."""
        places = range(self.set_up, len(self.done))
        return [place for place in places if not setting_up.keeps_a_scene(self.done[place].line)]

    def _carry(self, preparations: list[Entry]) -> None:
        """Put preparations on top of another state. They change nothing in any."""
        now = {"before": self.state, "after": self.state, "backstage": self.backstage}
        self.done += [replace(entry, **now) for entry in preparations]  # type: ignore[arg-type]

    def _put_aside(self, count: int) -> None:
        entries = (*self.done, *reversed(self.undone))
        self.set_aside.append(SetAside(entries, count, len(self.log)))

    def _get_back(self, place: int) -> None:
        entries = self.set_aside.pop(place).entries
        held = {id(entry.line) for entry in entries}
        others = [e for e in (*self.done, *reversed(self.undone)) if id(e.line) not in held]
        preparations = [e for e in others if setting_up.prepares(e.line)]
        if len(others) > len(preparations):
            self._put_aside(len(others) - len(preparations))
        shared = (a is b for a, b in zip(self.done[: self.set_up], entries, strict=False))
        self.set_up = sum(shared)
        self.done, self.undone = list(entries), []
        self._carry([e for e in preparations if e.line["arguments"]["prepared"]])


def _note_place(by_move: dict[str, list[int]], place: int, entry: Entry) -> None:
    by_move.setdefault(entry.line["move"], []).append(place)


def picture_in(line: Line) -> object:
    """A handout's picture. In the log, one that is shown again is its place among `pictures`."""
    return line["arguments"].get("picture") if line["move"] == edits.hand_out.id else None


def with_picture(line: Line, picture: str | int) -> Line:
    return {**line, "arguments": {**line["arguments"], "picture": picture}}
