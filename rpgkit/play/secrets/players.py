"""The players' copy of a game. All that goes out to them comes through here."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from rpgkit.pace import giving_way
from rpgkit.play.history.backstage import Backstage
from rpgkit.play.history.entries import PlayersEntry
from rpgkit.play.history.journal import Journal
from rpgkit.play.moves import edits
from rpgkit.play.moves.lines import MoveLine, Told
from rpgkit.rules import Derived, Field, Group, Scene, System

_OF_THE_ROLL = ("dice", "outcome", "odds", "succeeded", "throwers", "actor", "seat", "typed")
_OWN = ("move", "arguments", "actor", "throwers")


def players_scene(journal: Journal) -> Scene:
    return journal.projector.scene(journal.state, journal.backstage)


def players_board(system: System) -> list[Group]:
    def theirs(item: Field | Derived) -> Field | Derived:
        if isinstance(item, Derived) and item.for_players:
            return replace(item, value=item.for_players)
        return item

    return [Group(group.title, *map(theirs, group.items)) for group in system.board]


def players_journal(
    journal: Journal, last: int | None = None, places: range | None = None
) -> list[PlayersEntry]:
    """What they were told, oldest first: of the moves at some `places`, or the `last` so many."""
    places = range(len(journal.done)) if places is None else places
    return list(islice(_latest_first(journal, places), last))[::-1]


def _latest_first(journal: Journal, places: range) -> Iterator[PlayersEntry]:
    for place in giving_way(reversed(places)):
        entry = journal.done[place]
        if (told := entry.line.get("players")) is None:
            continue
        earlier = journal.done[place - 1].backstage if place else Backstage()
        knew = partial(journal.projector.scene, entry.before, earlier)
        lines = [_as_told(entry.line, told)] if told.get("move") != "" else []
        if "released" in told:
            lines.append(_bare(edits.reveal.id, Told(changes=told["released"])))
        for line in lines:
            yield PlayersEntry(journal.system, line, {}, {}, Backstage(), journal.spoken, knew)


def _bare(move: str, told: Told) -> MoveLine:
    return MoveLine(move=move, arguments={}, dice=[], outcome=None, changes=[], players=told)


def _as_told(line: MoveLine, told: Told) -> MoveLine:
    shown = _bare(line["move"], Told(changes=told["changes"]))
    shown["arguments"] = line["arguments"]
    for source, keys in ((line, () if told.get("unseen") else _OF_THE_ROLL), (told, _OWN)):
        shown.update({key: value for key, value in source.items() if key in keys})  # type: ignore[typeddict-item]
    if told.get("blind"):
        shown.pop("odds", None)
    for key in ("events", "reasons"):
        if key in told:
            shown[key] = [line[key][said] if isinstance(said, int) else said for said in told[key]]
    return shown
