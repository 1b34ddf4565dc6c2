"""What makes a game ready, as against playing it. Undoing play takes none of it away."""

from collections.abc import Iterable

from rpgkit.language import unnumbered
from rpgkit.play.history.entries import Entry
from rpgkit.play.moves import edits
from rpgkit.play.moves.lines import Line
from rpgkit.rules import System, names

_MAKING = {
    move.id for move in (edits.add_character, edits.add_copies, edits.replace_character, edits.edit)
}
_BEGINNINGS = edits.start_scene.id, edits.start_evening.id


def prepares(line: Line) -> bool:
    return bool(line["move"] == edits.prepare_scene.id)


def keeps_a_scene(line: Line) -> bool:
    """Whether it writes a prepared scene, as against removing one."""
    return prepares(line) and bool(line["arguments"]["prepared"])


def is_play(line: Line) -> bool:
    return line["move"] not in edits.EDITS or line["move"] in _BEGINNINGS


def newcomers(system: System, entry: Entry) -> list[str]:
    """The names of the characters of one's own whom a move brings in, or makes by a renaming."""
    if entry.move not in _MAKING:
        return []
    before = {sheet["name"] for sheet in entry.before["characters"]}
    cast = [sheet["name"] for sheet in entry.after["characters"]]
    replaced = (
        entry.line["arguments"]["character"] if entry.move == edits.replace_character.id else ""
    )
    catalogue = names(system.opponents)
    new = (name for name in cast if name not in before or name == replaced)
    return [name for name in new if unnumbered(name) not in catalogue]


def length(system: System, entries: Iterable[Entry]) -> int:
    """How many of the first moves made the party or prepared scenes. It is 0 once play began."""
    made: set[str] = set()
    last = 0
    for count, entry in enumerate(entries, 1):
        if is_play(entry.line):
            return 0
        made.update(new := newcomers(system, entry))
        who = entry.line["arguments"].get("who")
        leaves = entry.move == edits.remove_character.id and who in names(system.ready_made)
        if new or leaves or prepares(entry.line) or (entry.move == edits.edit.id and who in made):
            last = count
    return last
