"""TOML as people type it, and as rpgkit spells it."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from rpgkit.errors import RpgkitError
from rpgkit.language import fold
from rpgkit.play.storage import files

LARGEST_FILE = 200_000
STRING = (
    r'"{3}(?:\\.?|[^\\])*?(?:"{3,5}|\Z)|"(?:\\.|[^"\\\n])*"?'
    r"|'{3}.*?(?:'{3,5}|\Z)|'[^'\n]*'?"
)
INDENT = "    "

_HEADER = {"format": "format", "system": "system", "systeme": "system", "document": "document"}
_MOST_DOTTED_KEYS, _DEEPEST_KEY = 1_000, 20
# Strings and comments come first, so that nothing inside them is touched.
_TYPED = re.compile(rf"{STRING}|#[^\n]*|(?P<space>[\xa0\u202f])|(?P<word>[\w-]+)", re.DOTALL)


def _as_toml(text: str) -> str:
    """What a French keyboard types and TOML forbids: no-break spaces, and accents in bare keys."""

    def mend(found: re.Match[str]) -> str:
        if found["space"]:
            return " "
        return f'"{found[0]}"' if found["word"] and not found[0].isascii() else found[0]

    return _TYPED.sub(mend, re.sub("\r\n?", "\n", text))


def text_in(data: bytes) -> str:
    """The file as TOML, with plain line ends."""
    text = _as_toml(files.decode(files.within_size(data, LARGEST_FILE)))
    bare = _TYPED.sub(lambda found: found["word"] or "_", text)
    keys = [
        line.partition("=")[0].count(".")
        for line in re.split("[\n,{]", bare)
        if "=" in line or line.lstrip().startswith("[")
    ]
    # The parser's time grows with the square of either.
    if sum(map(bool, keys)) > _MOST_DOTTED_KEYS or max(keys, default=0) > _DEEPEST_KEY:
        raise RpgkitError(
            "this file has too many dotted keys: the limit is {most}.", most=_MOST_DOTTED_KEYS
        )
    return text


def values_in(data: bytes) -> dict[str, Any]:
    text = text_in(data)
    try:
        return tomlkit.parse(text).unwrap()
    except (TOMLKitError, ValueError, RecursionError) as error:
        raise RpgkitError("this is not valid TOML: {problem}", problem=error) from None


def split_header(data: bytes) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keys that say what a file is, in either language, and all the others."""
    values = values_in(data)
    keys = [key for key in values if fold(key) in _HEADER]
    meant = [_HEADER[fold(key)] for key in keys]
    if twice := [key for key, name in zip(keys, meant, strict=True) if meant.count(name) > 1]:
        raise RpgkitError("{names} are one key. Keep only one of them.", names=", ".join(twice))
    return {_HEADER[fold(key)]: values.pop(key) for key in keys}, values


class Sections(list[Any]):
    """A list of tables so wide that each is easier to edit as a section than as one line."""


def dotted(path: Iterable[str | int]) -> str:
    """A path as a key. Positions in lists are not written."""
    return ".".join(tomlkit.key(key).as_string() for key in path if isinstance(key, str))


def spelt(value: Any, *, tall: bool = False) -> str:
    """A value on one line. If `tall`, a list has a line for each entry."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{dotted([k])} = {spelt(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list) and value and tall:
        return "[\n" + "".join(f"{INDENT}{spelt(entry)},\n" for entry in value) + "]"
    if isinstance(value, list):
        return f"[{', '.join(map(spelt, value))}]"
    # JSON's escapes are those that every version of TOML has.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def section(values: Mapping[str, Any], path: tuple[str | int, ...] = ()) -> str:
    """The lines of a table, then its own sections."""
    lines, below = [], []
    for key, value in values.items():
        inner = (*path, key)
        if isinstance(value, Mapping):
            below.append(f"\n[{dotted(inner)}]\n{section(value, inner)}")
        elif isinstance(value, Sections):
            below += [listed_section(entry, inner) for entry in value]
        else:
            lines.append(f"{dotted([key])} = {spelt(value, tall=True)}\n")
    return "".join(lines + below)


def listed_section(values: Mapping[str, Any], path: tuple[str | int, ...]) -> str:
    return f"\n[[{dotted(path)}]]\n{section(values, path)}"
