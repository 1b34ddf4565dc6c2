"""A game's file: one line of JSON for its start, then one for each move, undo and redo."""

import json
import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from rpgkit.errors import RpgkitError, within
from rpgkit.language import translate
from rpgkit.play import files
from rpgkit.play.journal import UNDO, Journal
from rpgkit.rules import find_system

FORMAT = 1
LARGEST_FILE = 100_000_000
_SECONDS_TO_WAIT = 5


class ChangedElsewhere(Exception):
    """Another kernel or tab has written to the file since this one read it."""


def encode(line: dict[str, Any]) -> bytes:
    return json.dumps(line, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def write_journal(journal: Journal) -> bytes:
    header = {"format": FORMAT, "system": journal.system.id, "start": journal.start}
    moves = [entry._line for entry in (*journal.done, *reversed(journal.undone))]
    return b"".join(map(encode, [header, *moves, *[UNDO] * len(journal.undone)]))


def read_journal(data: bytes) -> tuple[Journal, bytes]:
    """The journal, and the half-written last line if there is one."""
    first, *lines = files.within_size(data, LARGEST_FILE).removeprefix(BOM_UTF8).split(b"\n")
    header = _parse(first) or {}
    if "format" in header:
        files.require_format(header["format"], FORMAT)
    if header.keys() != {"format", "system", "start"} or not isinstance(header["start"], dict):
        raise RpgkitError("this is not a game saved by rpgkit.")
    journal = Journal(find_system(header["system"]), header["start"])
    torn = lines.pop() if lines and _parse(lines[-1]) is None else b""
    for number, line in enumerate(lines, 2):
        if line.strip():
            try:
                journal.take(_parse(line) or {})
            except RpgkitError as error:
                raise within(translate("line {number}", number=number), error) from None
    return journal, torn


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        parsed = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return parsed if isinstance(parsed, dict) else None


class GameFile:
    """Appends each move to the disk before the move counts."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._seen: tuple[int, ...] = ()
        self._torn = b""
        self._ends_line = True

    def create(self, journal: Journal) -> None:
        with self._locked():
            if self.path.exists():
                raise RpgkitError("this file already exists. Use Game.open to resume it.")
            files.write_whole(self.path, write_journal(journal))
            self._seen = self._fingerprint()

    def replace(self, journal: Journal) -> Path:
        """Hold another game from now on. The result is where the old one was copied."""
        with self._locked():
            names = (self.path.with_stem(f"{self.path.stem}-{number}") for number in count(1))
            kept = next(name for name in names if not name.exists())
            files.write_whole(kept, self.path.read_bytes())
            files.write_whole(self.path, write_journal(journal))
            self._seen, self._torn, self._ends_line = self._fingerprint(), b"", True
        return kept

    def read(self) -> tuple[Journal, list[str]]:
        """The journal, and what the reader should be told. Reading changes nothing on disk."""
        with files.about(self.path.name):
            # Taken first, so that a write during the reading shows as a change.
            seen = self._fingerprint()
            data = files.read_bytes(self.path, LARGEST_FILE)
            journal, torn = read_journal(data)
        self._seen, self._torn = seen, torn
        self._ends_line = data.removesuffix(torn).endswith(b"\n")
        notice = translate(
            "The last move was only half written, so it does not count. "
            "The next move sets it aside in {name}.",
            name=self._aside.name,
        )
        return journal, [notice] if torn.strip() else []

    def append(self, line: dict[str, Any]) -> None:
        with self._locked():
            if self._fingerprint() != self._seen:
                raise ChangedElsewhere
            data = (b"" if self._ends_line else b"\n") + encode(line)
            end = self._seen[0] - len(self._torn)
            if end + len(data) > LARGEST_FILE:
                raise RpgkitError("this game is full. Start a new one with the same characters.")
            if self._torn.strip():
                with self._aside.open("ab") as aside:
                    aside.write(self._torn + b"\n")
            with self.path.open("r+b") as file:
                try:
                    self._write_at(file.fileno(), end, data)
                finally:
                    self._seen, self._torn = self._fingerprint(), b""
            self._ends_line = True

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
                with FileLock(self.path.with_name(f".{self.path.name}.lock"), _SECONDS_TO_WAIT):
                    yield
            except Timeout:
                raise RpgkitError("another program is writing this game. Try again.") from None
