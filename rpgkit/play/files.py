"""Reading and writing users' files, so that nothing is lost and every failure is explained."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import Any

from bs4.dammit import UnicodeDammit

from rpgkit import host
from rpgkit.errors import RpgkitError, shown, within
from rpgkit.rules import Between
from rpgkit.rules.kinds import WholeNumber

AnyPath = str | os.PathLike[str]

_ENCODINGS = ["utf-8", "cp1252"]


@contextmanager
def about(name: object) -> Iterator[None]:
    """Name the file in every refusal, and make refusals of the system's errors."""
    try:
        yield
    except OSError as error:
        raise within(name, _explain(error)) from None
    except RpgkitError as error:
        raise within(name, error) from None


def _explain(error: OSError) -> RpgkitError:
    if isinstance(error, host.StorageFull):
        return RpgkitError(
            "this browser's storage is full. Nothing was changed. Download your game to keep it."
        )
    if isinstance(error, host.StorageRefused):
        return RpgkitError("this browser refuses to store anything for this site.")
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return RpgkitError("there is no such file or folder.")
    if isinstance(error, IsADirectoryError):
        return RpgkitError("this is a folder, not a file.")
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return RpgkitError("permission is denied, or the folder is read-only. Nothing was changed.")
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return RpgkitError("the disk is full. Nothing was changed.")
    return RpgkitError("the system refused: {problem}.", problem=error.strerror or error)


def located(path: AnyPath) -> Path:
    """A path as a person types it, where ~ is their home folder."""
    return Path(os.path.expanduser(path))  # noqa: PTH111  (Path.expanduser raises on ~nobody)


def read_bytes(path: AnyPath, most: int) -> bytes:
    with located(path).open("rb") as file:
        return within_size(file.read(most + 1), most)


def within_size(data: bytes, most: int) -> bytes:
    if len(data) > most:
        raise RpgkitError("this file is too large: the limit is {most} kB.", most=most // 1000)
    return data


def decode(data: bytes) -> str:
    """The text of a file, as editors and spreadsheets save it."""
    if not data:
        return ""
    # A byte-order mark decides, then the first encoding that fits. A guess could garble a name.
    text = UnicodeDammit(data, user_encodings=_ENCODINGS)
    if (
        not (text.original_encoding or "").startswith(("utf-", "cp1252"))
        or text.contains_replacement_characters
    ):
        raise RpgkitError("this is not a text file. Save it as UTF-8.")
    return text.unicode_markup or ""


def write_whole(path: AnyPath, data: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one standing."""
    target = located(path).resolve()
    # Replacing a file needs no right to write to it, so its own mark is heeded here.
    if target.exists() and not (
        target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)
    ):
        raise RpgkitError("this file is read-only. Nothing was changed.")
    draft = target.with_name(f".{target.name}.{token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def require_format(found: Any, newest: int) -> int:
    try:
        found = WholeNumber(Between(1, 10**9)).parse(found)
    except RpgkitError:
        raise RpgkitError(
            "format must be a version number such as {newest}, not {value}.",
            newest=newest,
            value=shown(found),
        ) from None
    if found > newest:
        raise RpgkitError(
            "this file has format {found}, and this rpgkit reads up to {newest}. "
            "Upgrade rpgkit. The file is untouched.",
            found=shown(found),
            newest=newest,
        )
    return int(found)
