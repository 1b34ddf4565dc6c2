"""Writing a file so that nothing is lost, and explaining what the system refuses."""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from rpgkit import host
from rpgkit.errors import RpgkitError, within

AnyPath = str | os.PathLike[str]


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


def write_whole(path: AnyPath, data: bytes, private: bool = False) -> None:
    """Replace a file in one step, so that a failure leaves the old one standing."""
    target = located(path).resolve()
    # Replacing a file needs no right to write to it, so its own mark is heeded here.
    if target.exists() and not (
        target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)
    ):
        raise RpgkitError("this file is read-only. Nothing was changed.")
    draft = target.with_name(f".{target.name}.{token_hex(4)}.tmp")
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
