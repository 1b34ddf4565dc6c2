"""What a move changed, in words."""

from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.play import Entry
from rpgkit.play.moves.changes import Change
from rpgkit.play.secrets.audience import is_listed
from rpgkit.rules import Character, System
from rpgkit.rules.values.kinds import Kind, Many, Maybe
from rpgkit.rules.values.records import REQUIRED, Nested, fields_of, plain
from rpgkit.rules.values.references import reference_in
from rpgkit.views.drawing.formats import labelled, text_of

_MOST_CHANGES = 8
_LONGEST_CHANGE = 120


def changes_of(entry: Entry) -> list[str]:
    changes = list(filter(None, (change_text(entry.system, made) for made in entry.changes)))
    return changes[:_MOST_CHANGES] + (["…"] if changes[_MOST_CHANGES:] else [])


def change_text(system: System, made: Change) -> str:
    """It is "" for bookkeeping, and for a field that today's sheets no longer have."""
    text = _in_full(system, made) if is_listed(system, made["at"]) else ""
    return text if len(text) <= _LONGEST_CHANGE else text[:_LONGEST_CHANGE] + "…"


def _in_full(system: System, made: Change) -> str:
    kind: Kind = Nested(system.scene)
    labels: list[str] = []
    was, now = made.get("was"), made.get("now")
    for depth, key in enumerate(made["at"], 1):
        kind, is_last = kind.kind if isinstance(kind, Maybe) else kind, depth == len(made["at"])
        if isinstance(kind, Many):
            kind = kind.kind
            if is_last and ("was" in made) != ("now" in made):
                sign, entry = ("+", now) if "now" in made else ("−", was)
                return labelled(" › ".join(labels), f"{sign} {_read(kind, entry)}")
            # An entry's own name says more than the name of its list.
            if isinstance(kind, Nested) and (name := fields_of(kind.record).get("name")):
                known_as = was if made["at"][depth:] == ["name"] else key.rstrip("′")
                is_named = name.default is REQUIRED or not _is_a_choice(kind, key)
                own = [text_of(known_as)] if is_named else [_first_of(kind, key)]
                labels[-1:] = [*(labels[-1:] if reference_in(name) else ()), *own]
        elif isinstance(kind, Nested) and (field := fields_of(kind.record).get(key)):
            kind = field.kind
            labels.append(field.label)
            if is_last and "was" not in made:  # An older game lacks the fields added since.
                was = None if field.default is REQUIRED else plain(field.default)
        else:
            return ""
    place = " › ".join(labels)
    if was == now:
        return ""
    if isinstance(was or now, dict) and None in (was, now):
        return f"{'−' if now is None else '+'} {place}"
    return labelled(place, f"{_read(kind, was)} → {_read(kind, now)}")


def _is_a_choice(entry: Nested, key: str) -> bool:
    return next(iter(fields_of(entry.record))) != "name" and key == key.lower()


def _first_of(entry: Nested, key: str) -> str:
    """An entry that may have no name goes by its first field."""
    return _read(next(iter(fields_of(entry.record).values())).kind, key.rstrip("′"))


def _read(kind: Kind, stored: Any) -> str:
    if isinstance(kind, Nested) and issubclass(kind.record, Character):
        return text_of(stored["name"])
    try:
        return text_of(kind.parse(stored)) or "–"
    except RpgkitError:
        return text_of(stored)
