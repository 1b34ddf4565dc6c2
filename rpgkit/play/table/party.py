"""The characters that a table made for itself. No undoing loses them."""

from typing import Any

from rpgkit.play.history import setting_up
from rpgkit.play.history.entries import Entry
from rpgkit.play.history.journal import Journal
from rpgkit.play.moves import edits

Sheet = dict[str, Any]


def made_since_set_up(journal: Journal) -> list[Sheet]:
    """Those who joined later and are still here, each as they were before they first played."""
    made, _ = _follow(journal, journal.done[journal.set_up :])
    present = _cast(journal.state)
    known = {*present, *journal.backstage.benched}
    return [sheet for name, sheet in made.items() if name in known]


def off_the_table(journal: Journal) -> list[Sheet]:
    """Those who were removed, or whose arrival was undone, each as they were last seen."""
    sheets: dict[str, Sheet] = {}
    for entries in (*(aside.entries for aside in journal.set_aside), *journal.cut_short):
        sheets |= _follow(journal, list(entries))[1]
    sheets |= _follow(journal, [*journal.done, *reversed(journal.undone)])[1]
    present = {*_cast(journal.state), *journal.backstage.benched}
    return [sheet for name, sheet in sheets.items() if name not in present]


def _follow(journal: Journal, entries: list[Entry]) -> tuple[dict[str, Sheet], dict[str, Sheet]]:
    """Each newcomer's sheet as it was made, and as it was last seen, by their latest name."""
    made: dict[str, Sheet] = {}
    latest: dict[str, Sheet] = {}
    unplayed: set[str] = set()
    for entry in entries:
        line, new = entry.line, setting_up.newcomers(journal.system, entry)
        was = line["arguments"]["who"] if new and entry.move == edits.edit.id else None
        if was in made:
            made[new[0]] = made.pop(was) | {"name": new[0]}
            latest.pop(was, None)
            unplayed |= {*new} if was in unplayed else set()
        elif new:
            unplayed.update(new)
            made |= {name: {} for name in new}
        elif setting_up.is_play(line):
            unplayed -= {who for who in line["arguments"].values() if isinstance(who, str)}
        if made:
            cast = _cast(entry.after)
            latest |= {name: cast[name] for name in made if name in cast}
            made |= {name: cast[name] for name in unplayed if name in cast and name in made}
    return made, latest


def _cast(state: dict[str, Any]) -> dict[str, Sheet]:
    return {sheet["name"]: sheet for sheet in state["characters"]}
