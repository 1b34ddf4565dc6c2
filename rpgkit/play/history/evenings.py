"""The evenings of a campaign, and what is on show in the present one."""

from collections.abc import Collection
from typing import NamedTuple

from rpgkit.errors import RpgkitError, shown
from rpgkit.play.history import setting_up
from rpgkit.play.history.entries import Entry
from rpgkit.play.history.journal import Journal
from rpgkit.play.moves import edits


class Evening(NamedTuple):
    """`moves` are its places in the journal. One that was never started has no title or date."""

    title: str
    date: str
    moves: range


def evenings_of(journal: Journal) -> list[Evening]:
    """What only made the game ready belongs to the first evening."""
    done, places = journal.done, journal.places_of(edits.start_evening.id)
    given = [done[place].line["arguments"] for place in places]
    if not places or any(setting_up.is_play(entry.line) for entry in done[: places[0]]):
        places, given = [0, *places], [{"title": "", "date": ""}, *given]
    bounds = zip([0, *places[1:]], [*places[1:], len(done)], strict=True)
    return [
        Evening(str(said["title"]), str(said["date"]), range(*span))
        for said, span in zip(given, bounds, strict=True)
    ]


def moves_of(journal: Journal, evening: int | None) -> range:
    """The places of one evening's moves: 1 is the first, and -1 the last. With None, of all."""
    if evening is None:
        return range(len(journal.done))
    evenings = evenings_of(journal)
    if type(evening) is not int or not 1 <= abs(evening) <= len(evenings):
        raise RpgkitError(
            "There is no evening {value}. Give a number from 1 to {last}, or -1 for the last.",
            value=shown(evening),
            last=len(evenings),
        )
    return evenings[evening - 1 if evening > 0 else evening].moves


def scene_endings(journal: Journal) -> set[str]:
    closing = journal.system.closing
    return {edits.close_scene.id, *([closing.id] if closing else ())}


def scene_in_play(journal: Journal, secrets: bool = True) -> Entry | None:
    """The move that started the present scene, unless that scene has ended. Without `secrets`, as
    far as the players know."""
    return _latest(journal, edits.start_scene.id, scene_endings(journal), secrets)


def handout_on_show(journal: Journal) -> Entry | None:
    ends = (edits.put_away, edits.start_scene, edits.start_evening)
    return _latest(journal, edits.hand_out.id, {move.id for move in ends}, secrets=False)


def _latest(journal: Journal, move: str, unless: Collection[str], secrets: bool) -> Entry | None:
    marked = (journal.done[place] for place in reversed(journal.places_of(move, *unless)))
    last = next((entry for entry in marked if secrets or not entry.secret), None)
    return last if last and last.move == move else None
