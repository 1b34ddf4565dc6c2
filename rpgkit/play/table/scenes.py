"""The prepared scenes of a game. They live in its journal, where Undo passes over them."""

from typing import Any

from rpgkit.errors import RpgkitError, shown
from rpgkit.language import numbered
from rpgkit.play.history import setting_up
from rpgkit.play.history.journal import Journal
from rpgkit.play.moves import edits
from rpgkit.play.moves.lines import MoveLine
from rpgkit.rules import Character, PreparedScene, Scene, System, names
from rpgkit.rules.values.kinds import pick
from rpgkit.rules.values.records import plain


def _standing(journal: Journal) -> list[MoveLine]:
    return [journal.done[place].line for place in journal.places_of(edits.prepare_scene.id)]


def prepared_in(journal: Journal) -> dict[str, PreparedScene]:
    """In the order of their making, so that a removal which is redone takes no later version."""
    standing = set(map(id, _standing(journal)))
    lines = (line for line in journal.preparations if id(line) in standing)
    latest = {line["arguments"]["title"]: line["arguments"]["prepared"] for line in lines}
    return {
        title: journal.system.prepared_class.model_validate(data)
        for title, data in latest.items()
        if data
    }


def earlier_versions(journal: Journal) -> dict[str, PreparedScene]:
    """What each prepared scene was before it was last written over, by title."""
    versions: dict[str, list[Any]] = {}
    for line in filter(setting_up.keeps_a_scene, _standing(journal)):
        versions.setdefault(line["arguments"]["title"], []).append(line["arguments"]["prepared"])
    return {
        title: journal.system.prepared_class.model_validate(written[-2])
        for title, written in versions.items()
        if written[1:] and written[-2] != written[-1]
    }


def checked(prepared: object, system: System) -> PreparedScene:
    if not isinstance(prepared, tuple(known.prepared_class for known in system.lineage)):
        raise RpgkitError(
            "{value} is not a prepared scene of {game}.", value=shown(prepared), game=system.title
        )
    kind = system.prepared_class
    return prepared if isinstance(prepared, kind) else kind.model_validate(plain(prepared))


def opening(given: PreparedScene | str, journal: Journal, scene: Scene) -> dict[str, Any]:
    """The arguments of the move that starts a scene."""
    system = journal.system
    if isinstance(given, str):
        kept = prepared_in(journal)
        given = kept[pick(given, {title: title for title in kept})]
    prepared = checked(given, system)
    return {
        "title": prepared.title,
        "read_aloud": prepared.read_aloud,
        "prepared": prepared.changed(cast=_cast(prepared, scene, journal)),
        "closing": system.closing if _needs_closing(journal) else None,
    }


def _cast(prepared: PreparedScene, scene: Scene, journal: Journal) -> list[Any]:
    """Someone who is in the game already plays their part. If they are down, or are someone else
    of that name, the scene's own sheet comes in under a number."""
    combat, present = journal.system.combat, names(scene.characters)
    taken, cast = [*present, *names(prepared.cast)], []
    for who in prepared.cast:
        clashes = who.name in present and (
            (combat and combat.is_down(scene[who.name])) or not _has_been(who, journal)
        )
        cast.append(who.changed(name=next(numbered(who.name, taken))) if clashes else who)
        taken.append(cast[-1].name)
    return cast


def _has_been(who: Character, journal: Journal) -> bool:
    """Whether the character of this name has had this very sheet, at any time in the game."""
    states = [journal.start, *(entry.after for entry in journal.done)]
    sheets = {id(s): s for state in states for s in state["characters"] if s["name"] == who.name}
    return any(type(who).model_validate(sheet) == who for sheet in sheets.values())


def _needs_closing(journal: Journal) -> bool:
    """Whether anything was played since a scene was last closed."""
    closing = journal.system.closing
    for entry in reversed(journal.done):
        if closing is None or entry.move == closing.id:
            return False
        if entry.move == edits.start_scene.id or entry.line["dice"]:
            return True
    return False
