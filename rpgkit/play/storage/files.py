"""Reading and writing users' files, so that nothing is lost and every failure is explained."""

import re
from typing import Any

from bs4.dammit import UnicodeDammit

from rpgkit.disk import AnyPath, about, located, write_whole
from rpgkit.errors import RpgkitError, shown
from rpgkit.rules import Between
from rpgkit.rules.values.kinds import WholeNumber

__all__ = [
    "AnyPath",
    "about",
    "decode",
    "located",
    "read_bytes",
    "require_format",
    "within_size",
    "write_whole",
]

_ENCODINGS = ["utf-8", "cp1252"]
# In Windows-1252, the end of « café » or of CAFÉ… happens to be valid UTF-8.
_FRENCH_ENDING = re.compile(rb"[\xc7-\xcb\xd4\xd9\xe0\xe7-\xeb][\x85\x92\x94\xa0\xbb]+")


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
    encoding, markup = text.original_encoding or "", text.unicode_markup or ""
    is_unicode = encoding.startswith("utf-") and not text.contains_replacement_characters
    if not is_unicode:
        _require_no_utf8(data)
    if "\0" in markup or not (is_unicode or encoding == "cp1252"):
        raise RpgkitError("this is not a text file. Save it as UTF-8.")
    return markup


def _require_no_utf8(data: bytes) -> None:
    """One bad byte must not turn every accent of a UTF-8 file into two other letters."""
    if b"\0" in data or _FRENCH_ENDING.sub(b" ", data).decode(errors="ignore").isascii():
        return
    try:
        data.decode()
    except UnicodeDecodeError as error:
        raise RpgkitError(
            "line {line} has a damaged character: the rest of the file is UTF-8. "
            "Type it again, and save the file as UTF-8.",
            line=len(data[: error.start + 1].splitlines()),
        ) from None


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
