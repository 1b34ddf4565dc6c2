"""Valid TOML, cut into pieces that each know their comments.

tomlkit gives a comment to whatever comes before it, so its edits drop a neighbour's comments.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import tomlkit

from rpgkit.play.storage.toml_text import STRING

Place = tuple[str | int, ...]

_TOKEN = re.compile(rf"{STRING}|#[^\n]*|[ \t]+|[\w.+:-]+|.", re.DOTALL)
_KEY = re.compile(rf"(?>{STRING}|[^\"'=\[{{])+=[ \t]*", re.DOTALL)


@dataclass(eq=False)
class Piece:
    """A section's header, a key with its value, or an entry of an array."""

    place: Place = ()
    key: str = ""
    value: str = ""
    # How much of the place its section's header gives. For a header, that is all of it.
    depth: int = 0
    # The comments `above` and in the `tail` are its own. Those `apart` and `below` may not be.
    apart: str = ""
    above: str = ""
    tail: str = ""
    below: str = ""

    def __str__(self) -> str:
        return self.apart + self.above + self.key + self.value + self.tail + self.below

    def is_under(self, place: Place) -> bool:
        return bool(self.place) and self.place[: len(place)] == place

    def remains(self) -> "Piece":
        """What stays when it is removed."""
        return Piece(apart=self.apart, below=self.below)


def comments_in(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if token.startswith("#")]


def split(text: str) -> list[str]:
    """A gap, then each piece's text and the gap after it. A gap holds spaces, commas, comments."""
    parts: list[str] = []
    depth = start = end = 0
    for token in _TOKEN.finditer(text + "\n"):
        first = token[0][0]
        if not depth and first in ",#\n":
            if len(parts) % 2:
                parts.append(text[start:end])
                start = end
        elif first not in " \t":
            if not len(parts) % 2:
                parts.append(text[start : token.start()])
                start = token.start()
            depth += (first in "[{") - (first in "]}")
            end = token.end()
    return [*parts, text[start:]]


def pieces_of(parts: list[str]) -> list[Piece]:
    """Those of a `split`, between two empty ones that hold what stands before and after all."""
    pieces = [Piece(), *map(_piece, parts[1::2]), Piece()]
    for before, gap, after in zip(pieces, parts[::2], pieces[1:], strict=False):
        gap = re.sub("(#.*)|,", r"\1", gap)
        if "\n" in gap:
            before.tail, before.below, after.apart, after.above = _shared(gap)
        else:
            after.above = gap
    return pieces


def _shared(gap: str) -> tuple[str, str, str, str]:
    """The rest of a piece's line, then the comments that touch it, neither, and the next one."""
    tail, *lines = re.findall(".*\n|.+", gap)
    blank = [number for number, line in enumerate(lines) if line.isspace() and "\n" in line]
    first, last = (blank[0], blank[-1]) if blank else (0, 0)
    return tail, "".join(lines[:first]), "".join(lines[first:last]), "".join(lines[last:])


def _piece(text: str) -> Piece:
    key = found[0] if (found := _KEY.match(text)) else ""
    return Piece(_keys(key.rstrip()[:-1]) if key else (), key, text[len(key) :])


def lines_of(text: str) -> list[Piece]:
    """The pieces of a whole file, each with its place from the top."""
    pieces = pieces_of(split(f"\n{text}" if text.endswith("\n") or not text else f"\n{text}\n"))
    pieces[0].tail = ""
    section: Place = ()
    latest: dict[Place, int] = {}
    for piece in pieces[1:-1]:
        if not piece.key:
            piece.key, piece.value = piece.value, ""
            section = _section(piece.key, latest)
        piece.place, piece.depth = section + piece.place, len(section)
    return pieces


def _section(header: str, latest: dict[Place, int]) -> Place:
    """`latest` holds the position of the last entry so far of each list of sections."""
    keys = _keys(header.strip("[]"))
    place: Place = ()
    for count, key in enumerate(keys, 1):
        place += (key,)
        if count == len(keys) and header.startswith("[["):
            latest[place] = latest.get(place, -1) + 1
        if place in latest:
            place += (latest[place],)
    return place


@lru_cache(maxsize=1024)
def _keys(text: str) -> tuple[str, ...]:
    keys, table = [], tomlkit.parse(f"{text} = 0").unwrap()
    while table:
        [(key, table)] = table.items()
        keys.append(key)
    return tuple(keys)
