"""A game's file: one line of JSON for its start, then one for each move, undo and redo."""

import json
import os
from bisect import bisect_left
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from rpgkit import host
from rpgkit.errors import RpgkitError, within
from rpgkit.language import translate
from rpgkit.play import files
from rpgkit.play.journal import UNDO, Journal
from rpgkit.play.migrations import GAME_FORMAT, upgraded
from rpgkit.rules import find_system

LARGEST_FILE = 100_000_000
_SECONDS_TO_WAIT = 5


class ChangedElsewhere(Exception):
    """Another kernel or tab has written to the file since this one read it."""


def encode(line: dict[str, Any]) -> bytes:
    return json.dumps(line, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def write_journal(journal: Journal) -> bytes:
    header = {"format": GAME_FORMAT, "system": journal.system.id, "start": journal.start}
    moves = [entry._line for entry in (*journal.done, *reversed(journal.undone))]
    return b"".join(map(encode, [header, *moves, *[UNDO] * len(journal.undone)]))


class Reading(NamedTuple):
    """`torn` is the half-written last line, if there is one."""

    journal: Journal
    scene: Any
    torn: bytes
    format: int


def read_journal(data: bytes) -> Reading:
    first, *lines = files.within_size(data, LARGEST_FILE).removeprefix(BOM_UTF8).split(b"\n")
    header = _parse(first) or {}
    found = files.require_format(header.get("format", GAME_FORMAT), GAME_FORMAT)
    if header.keys() != {"format", "system", "start"} or not isinstance(header["start"], dict):
        raise RpgkitError("this is not a game saved by rpgkit.")
    journal = Journal(find_system(header["system"]), header["start"])
    torn = lines.pop() if lines and _parse(lines[-1]) is None else b""
    states = {1: journal.start}
    for number, line in enumerate(lines, 2):
        if line.strip():
            try:
                journal.take(upgraded(_parse(line) or {}, found, journal.system))
            except (RpgkitError, RecursionError) as error:
                raise within(translate("line {number}", number=number), error) from None
            states[number] = journal.state
    return Reading(journal, _last_scene(journal, states), torn, found)


def _last_scene(journal: Journal, states: dict[int, Any]) -> Any:
    """The scene that the game has reached. If it is refused, the line that spoilt it is named."""

    def is_spoilt(number: int) -> bool:
        with suppress(RpgkitError):
            return not journal.system.scene.model_validate(states[number])
        return True

    try:
        return journal.system.scene.model_validate(journal.state)
    except RpgkitError as error:
        numbers = list(states)
        first = numbers[bisect_left(numbers, True, key=is_spoilt)]
        raise within(translate("line {number}", number=first), error) from None


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        parsed = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return parsed if isinstance(parsed, dict) else None


class GameFile:
    """Appends each move to the disk before the move counts."""

    def __init__(self, path: files.AnyPath) -> None:
        with files.about(files.located(path).name):
            self.path = host.working_copy(files.located(path).resolve())
        self._format = GAME_FORMAT
        self._seen: tuple[int, ...] = ()
        self._torn = b""
        self._ends_line = True

    def create(self, journal: Journal) -> None:
        with self._locked():
            if self.path.exists():
                raise RpgkitError("this file already exists. Use Game.open to resume it.")
            files.write_whole(self.path, write_journal(journal))
            self._written()

    def _written(self) -> None:
        self._seen, self._torn, self._ends_line = self._fingerprint(), b"", True
        self._format = GAME_FORMAT

    def is_stale(self) -> bool:
        """Whether another program has written to it since."""
        with files.about(self.path.name):
            host.refresh(self.path)
        return self._differs()

    def _differs(self) -> bool:
        return self.path.exists() and self._fingerprint() != self._seen

    def replace(self, journal: Journal) -> Path:
        """Hold another game from now on. The result is where the old one was copied."""
        with self._locked():
            names = (self.path.with_stem(f"{self.path.stem}-{number}") for number in count(1))
            kept = next(name for name in names if not name.exists())
            files.write_whole(kept, self.path.read_bytes())
            files.write_whole(self.path, write_journal(journal))
            self._written()
        return kept

    def read(self) -> tuple[Reading, list[str]]:
        """The journal, and what the reader should be told. Reading changes nothing on disk."""
        with files.about(self.path.name):
            # Taken first, so that a write during the reading shows as a change.
            seen = self._fingerprint()
            data = files.read_bytes(self.path, LARGEST_FILE)
            reading = read_journal(data)
        self._seen, self._format = seen, reading.format
        self._torn = torn = reading.torn
        self._ends_line = data.removesuffix(torn).endswith(b"\n")
        notice = translate(
            "The last move was only half written, so it does not count. "
            "The next move sets it aside in {name}.",
            name=self._aside.name,
        )
        return reading, [notice] if torn.strip() else []

    def append(self, journal: Journal, line: dict[str, Any]) -> None:
        """Add the line that follows a journal. A file that is gone, or old, is written anew."""
        with self._locked():
            if self._differs():
                raise ChangedElsewhere
            if self._torn.strip():
                with self._aside.open("ab") as aside:
                    aside.write(self._torn + b"\n")
            if self._format != GAME_FORMAT or not self.path.exists():
                self._rewrite(journal)
            data = (b"" if self._ends_line else b"\n") + encode(line)
            end = self._seen[0] - len(self._torn)
            if end + len(data) > LARGEST_FILE:
                raise RpgkitError("this game is full. Start a new one with the same characters.")
            with self.path.open("r+b") as file:
                try:
                    self._write_at(file.fileno(), end, data)
                finally:
                    self._seen, self._torn = self._fingerprint(), b""
            self._ends_line = True

    def _rewrite(self, journal: Journal) -> None:
        older = self.path.with_name(f"{self.path.name}.format-{self._format}")
        if self.path.exists() and not older.exists():
            files.write_whole(older, self.path.read_bytes())
        files.write_whole(self.path, write_journal(journal))
        self._written()

    @staticmethod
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

    @property
    def _aside(self) -> Path:
        return self.path.with_name(f"{self.path.name}.torn")

    def _fingerprint(self) -> tuple[int, ...]:
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with files.about(self.path.name):
            try:
                with host.writing(self.path, _SECONDS_TO_WAIT):
                    yield
            except TimeoutError:
                raise RpgkitError("another program is writing this game. Try again.") from None
