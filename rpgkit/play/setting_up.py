"""What makes a game ready, as against playing it. Undoing play takes none of it away."""

from collections.abc import Iterable

from rpgkit.language import unnumbered
from rpgkit.play import edits
from rpgkit.play.lines import Line
from rpgkit.rules import System, names


def prepares(line: Line) -> bool:
    return bool(line["move"] == edits.prepare_scene.id)


def keeps_a_scene(line: Line) -> bool:
    """Whether it writes a prepared scene, as against removing one."""
    return prepares(line) and bool(line["arguments"]["prepared"])


def is_play(line: Line) -> bool:
    return line["move"] not in edits.EDITS or line["move"] == edits.start_scene.id


def newcomer(system: System, line: Line) -> str:
    """The name of the character of one's own whom a move brings in, if it brings one."""
    if line["move"] not in (edits.add_character.id, edits.replace_character.id):
        return ""
    given = line["arguments"]["character"]
    name = str(given.get("name", "") if isinstance(given, dict) else given)
    return "" if unnumbered(name) in names(system.opponents) else name


def length(system: System, lines: Iterable[Line]) -> int:
    """How many of the first moves made the party or prepared scenes. It is 0 once play began."""
    made, last = set(), 0
    for count, line in enumerate(lines, 1):
        if is_play(line):
            return 0
        if name := newcomer(system, line):
            made.add(name)
        elif line["move"] == edits.edit.id and line["arguments"]["who"] in made:
            made.add(new_name(line))
        elif not prepares(line):
            continue
        last = count
    return last


def new_name(line: Line) -> str:
    """The name that an edit gave to its character, if it gave one."""
    renames = (new for path, new in line["changes"] if path[::2] == ["characters", "name"])
    return str(next(renames, ""))
