"""A journal with its scene, its file and its observers: the part of a Game that is kept."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any, Self

from rpgkit import host
from rpgkit.errors import RpgkitError, read_language
from rpgkit.language import translate
from rpgkit.play.history import setting_up
from rpgkit.play.history.entries import Entry
from rpgkit.play.history.journal import READY, Journal
from rpgkit.play.keeping.editions import require_code
from rpgkit.play.keeping.game_files import Reading, read_journal, write_journal
from rpgkit.play.keeping.saving import ChangedElsewhere, GameFile
from rpgkit.play.moves import edits
from rpgkit.play.moves.lines import Line
from rpgkit.play.storage import files
from rpgkit.rules import Scene, System
from rpgkit.rules.values.records import plain


class KeptGame:
    """Every line is on the disk before it counts. `notices` are what the user should be told."""

    def _begin(self, journal: Journal, scene: Scene, file: GameFile | None) -> None:
        self.history, self._file, self.lock = journal, file, RLock()
        self._scene, self._stored = scene, plain(scene)
        self._observers: list[Callable[[], None]] = []
        self._at_once: list[Callable[[], None]] = []
        # While `one_change` lasts, whether the observers have yet to be told of something.
        self._is_news: bool | None = None
        self._language = journal.language
        journal.speaks = lambda: self._language
        self._page: tuple[Scene, tuple[Entry, ...]] | None = None
        self.notices: tuple[str, ...] = ()

    @property
    def system(self) -> System:
        return self.history.system

    @property
    def scene(self) -> Scene:
        """The present state: a frozen Scene of the system's own kind."""
        return self._scene

    @property
    def path(self) -> Path | None:
        """The file that its moves go to."""
        return self._file.path if self._file else None

    @property
    def is_saved(self) -> bool:
        """Whether its file holds it as it stands."""
        return bool(self._file and self._file.is_current)

    @property
    def other_version(self) -> Path | None:
        """A file that holds another version of this game, until `choose_version` settles it."""
        return self._file.rival if self._file else None

    @property
    def other_versions_moves(self) -> int | None:
        """How many moves the other version holds, or None if it cannot be read."""
        return self._file.rivals_moves() if self._file else None

    def save(self, path: files.AnyPath) -> None:
        """Write the game to a new file, and keep every later move there."""
        file = GameFile(path)
        with self.lock, self.speaking():
            if self._file and file.home == self._file.home and file.exists():
                self.catch_up()
            else:
                file.create(self.history)
                self._file = file
                self.notify()

    def backup(self, path: files.AnyPath) -> None:
        """Write a copy to a new file. The game goes on in its own."""
        with self.lock, self.speaking():
            with suppress(RpgkitError):  # A copy is most wanted when the game's own file is amiss.
                self.catch_up()
            GameFile(path).create(self.history)

    def keep_language(self, code: str) -> None:
        """Speak "en" or "fr" from now on, and when the game is next opened."""
        with self.lock:
            language = read_language(code)
            with suppress(RpgkitError):
                self.catch_up()
            self._language = language
            with suppress(RpgkitError):  # A file that cannot be written must still be readable.
                self._record({"language": self._language}, self._scene, self._stored)

    def keep(self, path: files.AnyPath) -> Self:
        """Keep the game in a file or, if it was played there already, resume it from there.

        What was done so far is its setting up, which Undo leaves alone. So a notebook can make a
        table ready, end on `game.keep(…)`, and be run again and again. While a notebook is being
        checked, this does nothing.
        """
        with self.lock, self.speaking():
            self._page = self._page or (self._scene, tuple(self.history.done))
            if host.CHECKING:
                return self
            try:
                self._keep(GameFile(path, wanted=self.system))
            except RpgkitError as problem:
                warning = translate("Your moves here are not saved. Download the game to keep it.")
                self.notices = (f"{problem} {warning}" if self._file is None else str(problem),)
            return self

    def _keep(self, file: GameFile) -> None:
        if self._file and self._file.home == file.home:
            return
        ours = self.history.copy()
        if ours.done and self._file is None:
            ours.take(READY)
        if not file.exists():
            try:
                file.create(ours)
            except RpgkitError:
                if not file.exists():  # Or else another window has just made it.
                    raise
            else:
                self.history, self._file = ours, file
                return
        self._resume(file, ours)

    def _resume(self, file: GameFile, ours: Journal) -> None:
        reading, notices = file.open()
        saved = reading.journal
        with files.about(file.home.name):
            self._require_same_system(saved)
            if _was_played(ours) and not (saved.extends(ours) or READY in saved.log):
                raise RpgkitError("this file holds another game. Choose another name.")
        is_plain = not ours.log and self._scene.characters == tuple(self.system.ready_made)
        if not (is_plain or _began_as(saved, ours)):
            if _on_any_day(saved)[-1:] in ([], [READY]) and not _was_played(saved):
                if saved.language:
                    ours.take({"language": saved.language})
                file.replace(saved, ours)  # The page has changed, and nobody has played it yet.
                self.history, self._file = ours, file
                self._language = ours.language or self._language
                return
            changed = translate(
                "This page has changed since the game in {name} began. That game goes on as it "
                "was. To begin from the page, rename the file and run the page again.",
                name=file.home.name,
            )
            notices.append(changed)
        self._file, wanted = file, self.system
        self._adopt(reading, notices)
        self._resumed(reading, wanted)

    def _resumed(self, reading: Reading, wanted: System | None) -> None:
        """What to do once a saved game has been opened under the system that was `wanted`."""

    @property
    def as_the_page_made_it(self) -> tuple[Scene, tuple[Entry, ...]] | None:
        """Its scene and its moves when `keep` was called, if it was."""
        return self._page

    def choose_version(self, other: bool) -> None:
        """Go on with this version of the game, or with the `other`. The one left is kept."""
        with self.lock, self.speaking():
            if self._file is None:
                raise RpgkitError("There is only one version of this game.")
            self.catch_up()
            theirs, kept = self._file.settle(self.history, other)
            notices = [translate("The other version is kept in {name}.", name=kept.name)]
            self._adopt(theirs, notices) if theirs else self._become(self._scene, notices)

    def catch_up(self) -> None:
        """Take in the moves that another program has added to the file, if any."""
        with self.lock:
            if self._file:
                path = self._file.path
                if reading := self._file.follow(self.history):
                    self._adopt(reading, ())
                elif self._file.path != path:
                    self.notify()

    def to_bytes(self) -> bytes:
        """The game, as its file holds it."""
        return write_journal(self.history)

    def replace_with(self, data: bytes) -> None:
        """Go on from an uploaded game. A game that had a file keeps its old moves beside it."""
        reading, notices = read_journal(data, self.system), []
        self._require_same_system(reading.journal)
        if reading.torn.strip():
            notices.append(translate("The last move was only half written, so it does not count."))
        with self.lock:
            if self._file:
                self.catch_up()
                kept = self._file.replace(self.history, reading.journal)
                notices.append(
                    translate("The game that was open is kept in {name}.", name=kept.name)
                )
            elif any("move" in line for line in self.history.log):
                raise RpgkitError(
                    "opening it would lose the moves of this game, which has no file. "
                    "Save this one first."
                )
            self._adopt(reading, notices)

    def subscribe(self, observer: Callable[[], None], at_once: bool = False) -> Callable[[], None]:
        """Call `observer` after each change. The result undoes the subscription.

        One that is called `at_once` comes before the others, and does not wait for `one_change`.
        """
        listed = self._at_once if at_once else self._observers
        listed.append(observer)
        return lambda: listed.remove(observer) if observer in listed else None

    @contextmanager
    def one_change(self) -> Iterator[None]:
        """A click may write several lines, and each page is drawn only after the last."""
        was, self._is_news = self._is_news, False
        try:
            yield
        finally:
            is_news, self._is_news = self._is_news, was
            if is_news:
                self.notify()

    def speaking(self) -> AbstractContextManager[None]:
        return self.system.speaking(lambda: self._scene, self._language)

    def _require_same_system(self, journal: Journal) -> None:
        other = journal.system
        if other.stock.id != self.system.stock.id or other.has_code != self.system.has_code:
            raise RpgkitError("this is a game of {game}.", game=journal.system.title)

    def _record(self, line: Line, scene: Scene, stored: Any = None) -> None:
        if "language" not in line:
            require_code(self.system)
        self.history.take(line, lambda: self._append(line))
        self._become(scene, (), stored)

    def _append(self, line: Line) -> None:
        if self._file is None:
            return
        try:
            self._file.append(self.history, line)
            return
        except ChangedElsewhere:
            journal, path = self.history, self._file.path
        self.catch_up()
        if self.history is not journal:
            raise RpgkitError(
                "This game was changed in another window, and has now caught up. "
                "Your move was not made: look at the table, and make it again."
            )
        if self._file.path not in (path, self._file.home):
            raise RpgkitError(
                "{name} no longer holds this game, which is now saved in {rescued}. Your move was "
                "not made: choose a version at the table, or make it again.",
                name=path.name,
                rescued=self._file.path.name,
            )
        self._append(line)  # The file was only touched.

    def _adopt(self, reading: Reading, notices: Sequence[str]) -> None:
        self.history = reading.journal
        self._language = reading.journal.language or self._language
        self._become(reading.scene, notices)

    def _become(self, scene: Scene, notices: Sequence[str], stored: Any = None) -> None:
        self._scene, self._stored, self.notices = scene, stored or plain(scene), tuple(notices)
        self.history.speaks = lambda: self._language
        self.notify()

    def notify(self) -> None:
        """Tell whoever follows the game that something has changed."""
        for observer in self._at_once:
            observer()
        if self._is_news is not None:
            self._is_news = True
            return
        for observer in list(self._observers):
            if observer in self._observers:
                observer()


def _began_as(saved: Journal, page: Journal) -> bool:
    lines = _on_any_day(page)
    return saved.start == page.start and _on_any_day(saved)[: len(lines)] == lines


def _on_any_day(journal: Journal) -> list[Line]:
    """The log, less what does not come from a page: the table's language, and an evening's date."""
    return [
        {"title": line["arguments"]["title"], "changes": line["changes"]}
        if line.get("move") == edits.start_evening.id
        else line
        for line in journal.log
        if "language" not in line
    ]


def _was_played(journal: Journal) -> bool:
    return any(setting_up.is_play(line) for line in journal.log if "move" in line)
