"""Changes to the text of a TOML file, which leave all the rest as it was typed."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from rpgkit.play.storage.toml_pieces import Piece, Place, comments_in, lines_of, pieces_of, split
from rpgkit.play.storage.toml_text import INDENT, Sections, dotted, listed_section, section, spelt


@dataclass(frozen=True)
class Put:
    """A value written whole. None removes the key."""

    value: Any


@dataclass(frozen=True)
class Keys:
    """The changes to some keys of a table."""

    changes: "dict[str, Change]"


@dataclass(frozen=True)
class Entries:
    """A list's entries: the position that each had, or None if it is new, and its change."""

    changes: "list[tuple[int | None, Change | None]]"


Change = Put | Keys | Entries


def edited(text: str, change: Keys) -> str:
    lines = lines_of(text)
    _change(lines, (), change, None)
    return "".join(map(str, lines))


def _change(pieces: list[Piece], place: Place, change: Change, line: Piece | None) -> None:
    """`line` is the file's line that holds these pieces, if they are those of an inline table."""
    piece = next((piece for piece in pieces if piece.place == place and piece.value), None)
    if isinstance(change, Put) and (
        not piece or change.value is None or (isinstance(change.value, Sections) and not line)
    ):
        _put(pieces, place, change.value, line)
    elif piece:
        piece.value = _value(piece.value, change, line or piece, tall=not line)
    elif isinstance(change, Keys):
        for key, inner in change.changes.items():
            _change(pieces, (*place, key), inner, line)
    elif isinstance(change, Entries) and change.changes:
        _change_sections(pieces, place, change)
    else:
        _put(pieces, place, [], line)


def _put(pieces: list[Piece], place: Place, value: Any, line: Piece | None) -> None:
    old = {piece for piece in pieces if piece.is_under(place)}
    if value is not None:
        new = _add(pieces, place, value, line)
        for piece in (piece for piece in pieces if value and piece in old):
            _keep_comments(piece.above + piece.value + piece.tail, line or new)
    pieces[:] = [piece.remains() if piece in old else piece for piece in pieces]


def _add(pieces: list[Piece], place: Place, value: Any, line: Piece | None) -> Piece:
    table = place[:-1]
    if not (line or table) and isinstance(value, dict | Sections):
        new = lines_of(section({str(place[0]): value}))
        pieces[-1:-1] = new
        return new[1]
    beside = [p for p in pieces if p.is_under(table) and p.depth <= len(table)]
    if table and not beside:
        # Only the headers of its own sections have named this table so far.
        beside = [Piece(table, f"[{dotted(table)}]", depth=len(table), above="\n", tail="\n")]
        pieces.insert(next(n for n, p in enumerate(pieces) if p.is_under(table)), beside[0])
    last = beside[-1] if beside else pieces[0]
    piece = Piece(place, f"{dotted(place[last.depth :])} = ", spelt(value, tall=not line))
    piece.depth = last.depth
    if not line:
        piece.above, piece.tail = _indent(last), "\n"
    pieces.insert(pieces.index(last) + 1, piece)
    return piece


def _change_sections(pieces: list[Piece], place: Place, change: Entries) -> None:
    """A list whose entries are [[sections]]. Other sections may stand between them."""
    old: dict[str | int, list[Piece]] = defaultdict(list)
    for piece in pieces:
        if piece.is_under(place):
            old[piece.place[len(place)]].append(piece)
    headers = {entry[0]: position for position, entry in old.items()}
    others = [piece for piece in pieces if piece in headers or not piece.is_under(place)]
    # Each entry that stays leads the new ones after it, to the spot where an old one stood.
    runs: list[list[Piece]] = [[]]
    for position, inner in change.changes:
        if position is not None:
            entry = old.pop(position)
            if inner:
                _change(entry, (*place, position), inner, None)
            runs.append(entry)
        elif isinstance(inner, Put):
            text = listed_section(inner.value, place)
            runs[-1].append(Piece(place, text, depth=len(place)))
    spots = iter(runs[1:])
    pieces.clear()
    for piece in others:
        if piece not in headers:
            pieces.append(piece)
            continue
        gone = old.get(headers[piece])
        pieces += runs[0] + ([part.remains() for part in gone] if gone else next(spots))
        runs[0] = []


def _value(text: str, change: Change, line: Piece, *, tall: bool = False) -> str:
    if isinstance(change, Put):
        _keep_comments(text, line)
        return spelt(change.value, tall=tall)
    parts = split(text[1:-1])
    old = pieces_of(parts)
    new = list(old)
    if isinstance(change, Keys):
        _change(new, (), change, line)
    else:
        new[1:-1] = [_entry(old, *entry, line) for entry in change.changes]
    if new == old:
        parts[1::2] = [piece.key + piece.value for piece in new[1:-1]]
        return text[0] + "".join(parts) + text[-1]
    kept = [piece for piece in new if piece.value]
    if any("\n" in gap for gap in parts[::2]) and (kept or comments_in(text)):
        return text[0] + _rows(old, kept) + text[-1]
    padding = parts[0] if kept and parts[0].isspace() else ""
    return text[0] + padding + ", ".join(p.key + p.value for p in kept) + padding + text[-1]


def _entry(old: list[Piece], position: int | None, change: Change | None, line: Piece) -> Piece:
    piece = Piece() if position is None else old[position + 1]
    if change:
        piece.value = _value(piece.value, change, line)
    return piece


def _rows(old: list[Piece], kept: list[Piece]) -> str:
    """What stands between brackets on several lines. A row's comments stay while any of it does."""
    rows: dict[Piece, Piece] = {}
    row = Piece()
    for before, piece in pairwise(old[:-1]):
        if before.tail:
            row = Piece(apart=piece.apart, above=piece.above)
        rows[piece], row.tail, row.below = row, piece.tail, piece.below
    indent = next((_indent(row) for row in rows.values() if row.above), INDENT)
    unwritten = {row: row for row in rows.values()}
    text = (old[0].tail or "\n") + old[0].below
    for row, pieces in groupby(kept, lambda piece: rows.get(piece, piece)):
        around = unwritten.pop(row, Piece())
        entries = " ".join(f"{piece.key}{piece.value}," for piece in pieces)
        text += around.apart + (around.above or indent) + entries
        text += (around.tail or "\n") + around.below
    text += "".join(str(row.remains()) for row in unwritten)
    return text + old[-1].apart + old[-1].above


def _indent(piece: Piece) -> str:
    return piece.above.rpartition("\n")[2]


def _keep_comments(text: str, line: Piece) -> None:
    """Those inside a value that is spelt anew go above its line."""
    indent = _indent(line)
    line.above += "".join(f"{comment}\n{indent}" for comment in comments_in(text))
