"""A game's file: one line of JSON for its start, then one for each move, undo and redo."""

import json
from bisect import bisect_left
from codecs import BOM_UTF8
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic_core import from_json

from rpgkit.errors import RpgkitError, within
from rpgkit.language import translate
from rpgkit.pace import uncollected
from rpgkit.play.history.journal import Journal
from rpgkit.play.keeping.editions import Variant, described, system_for
from rpgkit.play.keeping.migrations import GAME_FORMAT, Migration
from rpgkit.play.moves.lines import Line
from rpgkit.play.moves.soundness import DAMAGE
from rpgkit.play.storage import files
from rpgkit.rules import System, find_system

LARGEST_FILE = 100_000_000


def encode(line: Line) -> bytes:
    return json.dumps(line, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def as_reread(line: Line) -> dict[str, Any]:
    """A line as its file would give it back, so that a game is the same before and after."""
    try:
        return dict(from_json(encode(line)))
    except (TypeError, ValueError, RecursionError) as error:
        raise RpgkitError(
            "The game could not be opened again with this, so nothing was changed: {problem}",
            problem=error,
        ) from None


def write_journal(journal: Journal) -> bytes:
    header: dict[str, Any] = {"format": GAME_FORMAT, "system": journal.system.stock.id}
    if variant := described(journal.system):
        header["variant"] = variant
    header["start"] = journal.start
    return b"".join(map(encode, [header, *journal.log]))


class Reading(NamedTuple):
    """`torn` is the half-written last line, if there is one. `variant` is as the file says."""

    journal: Journal
    scene: Any
    torn: bytes
    format: int
    variant: Variant | None


@uncollected()
def read_journal(data: bytes, wanted: System | None = None) -> Reading:
    """With a variant that is `wanted`, the game goes on under it."""
    first, *lines = files.within_size(data, LARGEST_FILE).removeprefix(BOM_UTF8).split(b"\n")
    header = _parse(first) or {}
    found = files.require_format(header.get("format", GAME_FORMAT), GAME_FORMAT)
    variant = header.pop("variant", None)
    if header.keys() != {"format", "system", "start"} or not isinstance(header["start"], dict):
        raise RpgkitError("this is not a game saved by rpgkit.")
    system, start = system_for(find_system(header["system"]), variant, wanted), header["start"]
    try:
        migration = Migration(system.stock, start, found) if found < GAME_FORMAT else None
    except DAMAGE:
        raise RpgkitError("this is not a game saved by rpgkit.") from None
    journal = Journal(system, migration.start if migration else start)
    torn = lines.pop() if lines and _parse(lines[-1]) is None else b""
    states = {1: journal.start}
    for number, line in enumerate(lines, 2):
        if line.strip():
            try:
                journal.take(_upgraded(_parse(line) or {}, migration))
            except (RpgkitError, RecursionError) as error:
                raise within(translate("line {number}", number=number), error) from None
            states[number] = journal.state
    return Reading(journal, _last_scene(journal, states), torn, found, variant)


def _upgraded(line: dict[str, Any], migration: Migration | None) -> Line:
    try:
        return migration.line(line) if migration else line
    except DAMAGE:
        raise RpgkitError("this is not a move that follows from the lines before it.") from None


def _last_scene(journal: Journal, states: dict[int, Any]) -> Any:
    """The scene that the game has reached. If it is refused, the line that spoilt it is named."""

    def is_spoilt(number: int) -> bool:
        with suppress(RpgkitError):
            return not journal.system.scene.model_validate(states[number])
        return True

    try:
        return journal.system.scene.model_validate(journal.state)
    except RpgkitError as problem:
        numbers, error = list(states), problem
        first = numbers[bisect_left(numbers, True, key=is_spoilt)]
        if journal.system.has_code:
            error = RpgkitError(
                "{problem} If its fields have changed, say how old saves follow in from_older.",
                problem=error,
            )
        raise within(translate("line {number}", number=first), error) from None


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        parsed = from_json(line)  # It shares equal strings between lines, which json does not.
    except ValueError:
        return None
    return parsed if isinstance(parsed, dict) else None
