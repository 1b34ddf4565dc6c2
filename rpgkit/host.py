"""What differs when rpgkit runs in a browser: no threads, no file locks, and no disk.

There, a game is played on a working copy in memory. It is refreshed from the browser's storage
before each look, and a change counts only once that storage has taken it. `site/store.js` is the
other end.
"""

import csv
import json
import os
import shutil
import sys
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from types import SimpleNamespace
from typing import Any

IN_BROWSER = sys.platform == "emscripten"
HAS_THREADS = not IN_BROWSER
# Where JupyterLite shows the files that the browser keeps.
DRIVE = Path("/drive")
# `rpgkit check` sets the first, and pytest the second for the kernels that nbval starts.
CHECKING = "RPGKIT_CHECKING" in os.environ or ".ipynb::" in os.environ.get(
    "PYTEST_CURRENT_TEST", ""
)

_COPIES = Path("/browser")
_STORE = os.environ.get("RPGKIT_STORE") if IN_BROWSER else None
# The stored version of each working copy.
_seen: dict[str, str] = {}
# Where each game is played, while a notebook is being checked.
_checked: dict[Path, Path] = {}


class StorageFull(OSError):
    """The browser has no more room for this site."""


class StorageRefused(OSError):
    """The browser stores nothing for this site."""


def working_copy(path: Path, resumes: bool = False) -> Path:
    """Where to read and write a game's file: in its own place, except on a site's drive, or
    while a notebook is being checked."""
    if CHECKING:
        return _copy_to_check(path, resumes)
    if _STORE and path.is_relative_to(DRIVE):
        copy = _COPIES / path.relative_to(DRIVE)
        if path.parent == DRIVE or path.parent.is_dir():
            copy.parent.mkdir(parents=True, exist_ok=True)
        refresh(copy)
        # A game that came with the site is not in the storage until its first move.
        if _name(copy) not in _seen and path.is_file():
            copy.write_bytes(path.read_bytes())
        return copy
    return path


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="rpgkit-check-")


def _copy_to_check(path: Path, resumes: bool) -> Path:
    """A game that was there before the check is the reader's, so the check plays on a copy."""
    if path not in _checked:
        _checked[path] = path
        if resumes or path.is_file():
            copy = Path(mkdtemp(dir=_scratch().name), path.name).resolve()
            _checked[path] = _checked[copy] = copy
            if path.is_file():
                shutil.copyfile(path, copy)
    return _checked[path]


def is_in_storage(path: Path) -> bool:
    return bool(_STORE) and path.is_relative_to(_COPIES)


def refresh(path: Path) -> None:
    """Bring a working copy up to date, with the files that are named after it."""
    if not is_in_storage(path):
        return
    start = _name(path.with_suffix(""))
    stored = {file["path"]: file for file in _ask("read", start=start, seen=_seen)}
    for name in map(_name, _family(path)):
        if name in _seen and name not in stored:
            _forget(name)
    for name, file in stored.items():
        if "content" in file:
            (_COPIES / name).write_bytes(_bytes_of(file["format"], file["content"]))
            _seen[name] = file["version"]


@contextmanager
def writing(path: Path, seconds_to_wait: float) -> Iterator[None]:
    """Be the only one to write to a file, or raise TimeoutError."""
    if not IN_BROWSER:
        from filelock import FileLock

        with FileLock(path.with_name(f".{path.name}.lock"), seconds_to_wait):
            yield
    elif is_in_storage(path):
        refresh(path)
        before = _family(path)
        try:
            yield
            _store(_changes(before, _family(path)))
        except BaseException:
            for file, data in _changes(_family(path), before).items():
                file.unlink() if data is None else file.write_bytes(data)
            raise
    else:
        yield


def _changes(before: dict[Path, bytes], after: dict[Path, bytes]) -> dict[Path, bytes | None]:
    """The files that differ. None stands for one that is gone."""
    return {file: after.get(file) for file in before | after if after.get(file) != before.get(file)}


def _store(changed: dict[Path, bytes | None]) -> None:
    files = [
        {"path": _name(path)}
        | ({} if data is None else {"content": b64encode(data).decode(), "size": len(data)})
        for path, data in changed.items()
    ]
    if not (version := _ask("write", files=files, seen=_seen)):
        raise TimeoutError("another tab wrote first")
    for path, data in changed.items():
        if data is None:
            _seen.pop(_name(path), None)
        else:
            _seen[_name(path)] = version


def _ask(action: str, **details: object) -> Any:
    request = import_module("js").XMLHttpRequest.new()
    try:
        request.open("POST", f"{_STORE}{action}", False)
        request.send(json.dumps(details))
        answer = json.loads(request.responseText)
        if "error" not in answer:
            return answer["result"]
    except Exception as error:  # With no service worker, the web host answers, in its own way.
        raise StorageRefused from error
    raise StorageFull if answer["error"] == "QuotaExceededError" else StorageRefused


def _family(path: Path) -> dict[Path, bytes]:
    beside = path.parent.iterdir() if path.parent.is_dir() else ()
    return {p: p.read_bytes() for p in beside if p.name.startswith(path.stem) and p.is_file()}


def _name(copy: Path) -> str:
    return copy.relative_to(_COPIES).as_posix()


def _forget(name: str) -> None:
    del _seen[name]
    (_COPIES / name).unlink()


def _bytes_of(format: str, content: Any) -> bytes:
    if format == "base64":
        return b64decode(content)
    return (json.dumps(content) if format == "json" else str(content)).encode()


class _Sniffer:
    """In place of clevercsv's, which is compiled: the delimiter that gives the evenest rows."""

    def sniff(self, text: str, delimiters: str) -> Any:
        def evenness(delimiter: str) -> tuple[int, int]:
            widths = Counter(map(len, csv.reader(text.splitlines(), delimiter=delimiter)))
            return max(((n, width) for width, n in widths.items() if width > 1), default=(0, 0))

        return SimpleNamespace(delimiter=max(delimiters, key=evenness))


if IN_BROWSER:
    _clevercsv: Any = SimpleNamespace(Sniffer=_Sniffer, Error=csv.Error)
    sys.modules.setdefault("clevercsv", _clevercsv)
