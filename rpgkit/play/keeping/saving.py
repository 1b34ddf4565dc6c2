"""Keeping a game in its file, whatever else happens to that file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from glob import escape
from itertools import count
from pathlib import Path

from rpgkit import host
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play.history.journal import Journal
from rpgkit.play.keeping.editions import Variant, described
from rpgkit.play.keeping.game_files import (
    LARGEST_FILE,
    Reading,
    encode,
    read_journal,
    write_journal,
)
from rpgkit.play.keeping.migrations import GAME_FORMAT
from rpgkit.play.moves.lines import Line
from rpgkit.play.storage import files
from rpgkit.rules import System

_SECONDS_TO_WAIT = 5
_RESCUED = ".rescued-"


class ChangedElsewhere(Exception):
    """Another program has written to the file since this one read it."""


class GameFile:
    """Appends each move to the disk before the move counts.

    `home` is the file that the user named, and `path` is where the moves go. They differ once
    something else has taken `home`: the game is then rescued beside it, until the user chooses.
    """

    def __init__(
        self, path: files.AnyPath, resumes: bool = False, wanted: System | None = None
    ) -> None:
        """A file that `resumes` is a reader's game, even before it exists. It is read under the
        variant that is `wanted`, if any."""
        with files.about(files.located(path).name):
            self.home = self.path = host.working_copy(files.located(path).resolve(), resumes)
        self._format = GAME_FORMAT
        self.wanted = wanted
        self._variant: Variant | None = None
        self._seen: tuple[int, ...] = ()
        self._torn = b""
        self._ends_line = True

    @property
    def rival(self) -> Path | None:
        """Another version of this game, between which and ours the user has yet to choose."""
        if self.path != self.home:
            return self.home
        return next(iter(self._rescued()), None)

    def exists(self) -> bool:
        return self.home.exists() or bool(self._rescued())

    def rivals_moves(self) -> int | None:
        with suppress(OSError):
            if rival := self.rival:
                status = rival.stat()
                return _moves_in(rival, status.st_size, status.st_mtime_ns)
        return None

    @property
    def is_current(self) -> bool:
        """Whether the disk holds the game as it stands."""
        try:
            return self._fingerprint() == self._seen
        except OSError:
            return False

    def create(self, journal: Journal) -> None:
        with self._locked():
            if self.path.exists():
                raise RpgkitError("this file already exists. Use Game.open to resume it.")
            self._write(journal)

    def open(self) -> tuple[Reading, list[str]]:
        """The game, and what its reader should be told. Opening changes nothing on the disk."""
        readings: dict[Path, Reading] = {}
        for version in (versions := [self.home, *self._rescued()]):
            self.path = version
            try:
                readings[version] = self._read()
            except RpgkitError:
                if not readings and version == versions[-1]:
                    self.path = self.home
                    self._read()
        # A rescued game that goes further than the one at home is the one that was being played.
        first = next(iter(readings.values())).journal
        further = [path for path, read in readings.items() if read.journal.extends(first)]
        best = max(further, key=lambda path: len(readings[path].journal.log))
        self.path, is_read = best, best == self.path
        reading = readings[best] if is_read else self._read()
        notice = translate(
            "The last move was only half written, so it does not count. "
            "The next move sets it aside in {name}.",
            name=self._aside.name,
        )
        return reading, [notice] if reading.torn.strip() else []

    def follow(self, journal: Journal) -> Reading | None:
        """The moves that another program has added, if any. If it has done anything else to the
        file, the game is rescued."""
        with files.about(self.home.name):
            host.refresh(self.home)
        if self.path != self.home and not self.path.exists():
            self.path, self._seen = self.home, ()  # The choice was made in another window.
        if self.is_current or not self.path.exists():
            return None
        with self._locked():
            for version in dict.fromkeys([self.path, *self._rescued()]):
                self.path = version
                with suppress(RpgkitError):
                    if (reading := self._read()).journal.extends(journal):
                        return reading if len(reading.journal.log) > len(journal.log) else None
            self.path = self.home
            # Another window has put this very game aside, to go on with another.
            if self._is_kept_beside(journal):
                with suppress(RpgkitError):
                    if (reading := self._read()).journal.system.id == journal.system.id:
                        return reading
            self._seen = ()
            self._write(journal, free_name(self.home, _RESCUED))
        return None

    def settle(self, ours: Journal, take_theirs: bool) -> tuple[Reading | None, Path]:
        """Put one version at home, and give the name under which the other is kept."""
        with self._locked():
            if (rival := self.rival) is None:
                raise RpgkitError("There is only one version of this game.")
            data = files.read_bytes(rival, LARGEST_FILE) if rival.exists() else b""
            kept = free_name(self.home)
            theirs = read_journal(data, self.wanted) if take_theirs else None
            if theirs and theirs.journal.system.id != ours.system.id:
                raise RpgkitError("this is a game of {game}.", game=theirs.journal.system.title)
            rescued = rival if self.path == self.home else self.path
            files.write_whole(kept, write_journal(ours) if theirs else data)
            self._write(theirs.journal if theirs else ours, self.home)
            rescued.unlink(missing_ok=True)
        return theirs, kept

    def replace(self, old: Journal, new: Journal) -> Path:
        """Hold another game from now on. The result is where the old one is kept."""
        with self._locked():
            if self.path.exists() and not self.is_current:
                raise RpgkitError("another program is writing this game. Try again.")
            files.write_whole(kept := free_name(self.home), write_journal(old))
            self._write(new)
        return kept

    def append(self, journal: Journal, line: Line) -> None:
        """Add the line that follows a journal. A file that is gone, or old, is written anew."""
        with self._locked():
            current = self.is_current
            if not current and (self.path.exists() or self.path != self.home):
                raise ChangedElsewhere
            if self._torn.strip():
                with self._aside.open("ab") as aside:
                    aside.write(self._torn + b"\n")
            variant, was = described(journal.system), self._variant and self._variant["id"]
            if self._format != GAME_FORMAT or not current:
                self._rewrite(journal, f"format-{self._format}")
            elif variant and variant["code"] and variant["id"] != was:
                self._rewrite(journal, f"before-{variant['id']}")  # There is no way back from code.
            elif self._variant != variant:
                self._write(journal)
            data = (b"" if self._ends_line else b"\n") + encode(line)
            end = self._seen[0] - len(self._torn)
            if end + len(data) > LARGEST_FILE:
                raise RpgkitError("this game is full. Start a new one with the same characters.")
            try:
                with self.path.open("r+b") as file:
                    _write_at(file.fileno(), end, data)
            finally:
                # Only now: Windows sets a file's time as it is closed.
                self._seen, self._torn = self._fingerprint(), b""
            self._ends_line = True

    def _read(self) -> Reading:
        with files.about(self.path.name):
            # Taken first, so that a write during the reading shows as a change.
            seen = self._fingerprint()
            data = files.read_bytes(self.path, LARGEST_FILE)
            reading = read_journal(data, self.wanted)
        self._seen, self._format, self._torn = seen, reading.format, reading.torn
        self._variant = reading.variant
        self._ends_line = data.removesuffix(reading.torn).endswith(b"\n")
        return reading

    def _write(self, journal: Journal, path: Path | None = None) -> None:
        files.write_whole(path or self.path, write_journal(journal))
        self.path = path or self.path
        self._seen, self._torn, self._ends_line = self._fingerprint(), b"", True
        self._format, self._variant = GAME_FORMAT, described(journal.system)
        self.wanted = journal.system

    def _rewrite(self, journal: Journal, older_as: str) -> None:
        older = self.path.with_name(f"{self.path.name}.{older_as}")
        if self.path.exists():
            data = self.path.read_bytes()
            taken = older.exists() and older.read_bytes() != data
            files.write_whole(free_name(older) if taken else older, data)
        self._write(journal)

    def _is_kept_beside(self, journal: Journal) -> bool:
        data, stem, suffix = (
            write_journal(journal),
            escape(self.home.stem),
            escape(self.home.suffix),
        )
        kept = self.home.parent.glob(f"{stem}-[0-9]*{suffix}")
        return any(path.stat().st_size == len(data) and path.read_bytes() == data for path in kept)

    def _rescued(self) -> list[Path]:
        pattern = f"{escape(self.home.stem)}{_RESCUED}[0-9]*{escape(self.home.suffix)}"
        return sorted(self.home.parent.glob(pattern))

    @property
    def _aside(self) -> Path:
        return self.path.with_name(f"{self.path.name}.torn")

    def _fingerprint(self) -> tuple[int, ...]:
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns, status.st_ino

    @contextmanager
    def _locked(self) -> Iterator[None]:
        before, was_current = dict(vars(self)), False
        with files.about(self.home.name):
            try:
                with host.writing(self.home, _SECONDS_TO_WAIT):
                    was_current = self.is_current
                    yield
            except (host.StorageFull, host.StorageRefused):
                # The browser has put the files back as they were.
                vars(self).update(before)
                self._seen = self._fingerprint() if was_current else self._seen
                raise
            except TimeoutError:
                raise RpgkitError("another program is writing this game. Try again.") from None


@lru_cache(maxsize=8)
def _moves_in(path: Path, *version: int) -> int | None:
    try:
        return len(read_journal(files.read_bytes(path, LARGEST_FILE)).journal.done)
    except RpgkitError:
        return None


def free_name(path: Path, mark: str = "-") -> Path:
    names = (path.with_stem(f"{path.stem}{mark}{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def _write_at(descriptor: int, end: int, data: bytes) -> None:
    try:
        os.ftruncate(descriptor, end)
        os.lseek(descriptor, end, os.SEEK_SET)
        while data:
            data = data[os.write(descriptor, data) :]
        os.fsync(descriptor)
    except BaseException:
        with suppress(OSError):
            os.ftruncate(descriptor, end)
        raise
