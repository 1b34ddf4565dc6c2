"""The players' copy of a game, built from what they have seen and from nothing else."""

from contextlib import suppress
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.play.edits import EDITS
from rpgkit.play.journal import Entry, Journal
from rpgkit.play.patches import diff
from rpgkit.play.secrecy import Redactor
from rpgkit.rules.records import Nested

_SPOKEN = ("who", "text", "title", "read_aloud")
_TOLD_FOR_THEMSELVES = ("note", "start_scene")


def players_scene(journal: Journal) -> Any:
    """The scene as they know it. If secrets have left that in two minds, as they last knew it."""
    redact, kind = Redactor(), Nested(journal.system.scene)
    for entry in reversed(journal.done):
        with suppress(RpgkitError):
            return journal.system.scene.model_validate(redact(kind, entry._seen))
    return journal.system.scene.model_validate(redact(kind, journal.start))


def players_journal(journal: Journal, last: int | None = None) -> list[Entry]:
    """The public moves, each with the changes that the players saw. `last` keeps the latest."""
    redact, kind = Redactor(), Nested(journal.system.scene)
    told: list[Entry] = []
    for index in reversed(range(len(journal.done))):
        entry = journal.done[index]
        if len(told) == last:
            break
        if entry.secret:
            continue
        before = redact(kind, journal.done[index - 1]._seen if index else journal.start)
        after = redact(kind, entry._seen)
        line = entry._line | {
            "arguments": _arguments(entry, redact),
            "changes": list(diff(before, after)),
        }
        if line["changes"] or entry.move not in EDITS or entry.move in _TOLD_FOR_THEMSELVES:
            line.pop("hides", None)
            told.append(Entry(journal.system, line, before, after, False, after))
    return told[::-1]


def _arguments(entry: Entry, redact: Redactor) -> dict[str, Any]:
    given = entry._line["arguments"]
    if entry.move in EDITS:
        return {name: given[name] for name in _SPOKEN if name in given}
    rule = entry.system.rules.get(entry.move.rpartition(".")[2])
    declared = rule.parameters if rule else {}
    return {
        name: redact(declared[name].kind, value) if name in declared else value
        for name, value in given.items()
        if not (name in declared and declared[name].private)
    }
