"""Whether a stored line has the shape of a move. It judges no value, since rules may change."""

from fractions import Fraction
from itertools import chain, repeat
from typing import Any

from pydantic_core import to_jsonable_python

from rpgkit.chance.results.rolls import OWN_FACES
from rpgkit.errors import RpgkitError, shown
from rpgkit.play.moves import edits
from rpgkit.play.moves.lines import Line
from rpgkit.play.moves.sayings import SAYS, VALUES
from rpgkit.play.moves.stored import FRACTION, TERM
from rpgkit.rules import Record, System
from rpgkit.rules.values import kinds
from rpgkit.rules.values.records import Nested, fields_of, follows_older_saves
from rpgkit.rules.values.rulings import Source

# What Python raises of its own accord, when it is given a damaged line.
DAMAGE = LookupError, TypeError, ValueError, AttributeError, RecursionError, ArithmeticError

_SHAPE = {"move": str, "arguments": dict, "dice": list, "changes": list}
_OPTIONAL = {
    **dict.fromkeys(("odds", "throwers", "events", "reasons"), list),
    **dict.fromkeys(("succeeded", "seat", "typed"), bool),
    **{"actor": str, "answers": int, "players": dict, "backstage": dict},
}
_TOLD = {
    **dict.fromkeys(("changes", "released", "throwers", "events", "reasons"), list),
    **{"unseen": bool, "blind": bool, "move": str, "actor": str, "arguments": dict},
}
# The arguments that a journal reads as they are.
_TEXTS = {
    edits.note.id: ("text",),
    edits.hand_out.id: ("title", "text"),
    edits.start_evening.id: ("title", "date"),
    edits.start_scene.id: ("title", "read_aloud"),
    edits.prepare_scene.id: ("title",),
}
_SOURCES = {source.value for source in Source}
_PROPOSAL = {
    **dict.fromkeys(("move", "by", "against"), str),
    **{"number": int, "arguments": dict, "answered": list, "thrown": list},
}
_STORED_AS = {
    kinds.WholeNumber: int,
    kinds.Flag: bool,
    kinds.Text: str,
    kinds.Many: list,
    Nested: dict,
}


def require_sound(line: Line, system: System) -> None:
    """Raise, often with one of Python's own errors, if the line is damaged."""
    _require(all(type(line[key]) is kind for key, kind in _SHAPE.items()))
    _require(all(type(line[key]) is kind for key, kind in _OPTIONAL.items() if key in line))
    for sides, face, dropped, low in line["dice"]:
        _require(type(sides) is type(low) is int and type(dropped) is bool)
        _require(type(face) in (int, str) if low == OWN_FACES else face in range(low, low + sides))
    wins, cases = line.get("odds", (0, 1))
    _require(type(wins) is type(cases) is int and 0 <= wins <= cases and cases > 0)
    _require(all(type(name) is str for name in line.get("throwers", ())))
    _require_restorable([line["arguments"], line["outcome"]])
    _require_texts(line["move"], line["arguments"])
    for sentence in (*line.get("events", ()), *line.get("reasons", ())):
        _require_sentence(sentence)
    if "players" in line:
        _require_told(line["players"], line)
    if backstage := line.get("backstage"):
        _require_changes(backstage.get("withheld", []))
        people = [*backstage.get("hidden", ()), *(s["name"] for s in backstage.get("bench", ()))]
        _require(all(type(name) is str for name in people))
    for path, value in line["changes"]:
        kind: kinds.Kind = Nested(system.scene)
        for key in path:
            kind = _inside(kind, key)
        try:
            _require_fitting(kind, value)
        except ValueError:
            raise RpgkitError(
                "{name} cannot hold {value}.", name=".".join(map(str, path)), value=shown(value)
            ) from None


def _require_told(told: Line, line: Line) -> None:
    _require(all(type(part) is _TOLD.get(key, type(part)) for key, part in told.items()))
    _require_changes([*told["changes"], *told.get("released", ())])
    _require(all(type(name) is str for name in told.get("throwers", ())))
    _require_restorable(told.get("arguments"))
    _require_texts(told.get("move", line["move"]), told.get("arguments", line["arguments"]))
    for key in ("events", "reasons"):
        for said in told.get(key, ()):
            _require(0 <= said < len(line[key])) if type(said) is int else _require_sentence(said)


def _require_texts(move: str, arguments: Line) -> None:
    if move in _TEXTS:
        _require(all(type(arguments[name]) is str for name in _TEXTS[move]))
        _require(type((arguments.get("prepared") or {}).get("notes", "")) is str)


def _require_sentence(sentence: Any) -> None:
    _require(SAYS in sentence and type(sentence.get("rule", "")) is str)
    _require_words(sentence)
    for label, number in sentence.get("terms", ()):
        if not isinstance(number, int):
            Fraction(*number[FRACTION])
        _require_words(label)
    if "ruling" in sentence:
        source, text = sentence["ruling"]
        _require(source in _SOURCES and type(text) is str)


def _require_words(data: Any) -> None:
    if type(data) is dict and SAYS in data:
        _require(type(data[SAYS]) is str)
        parts = data[VALUES].values() if VALUES in data else ()
    elif type(data) is list:
        parts = data
    else:
        _require_restorable(data)
        return
    for part in parts:
        if type(part) in (dict, list):
            _require_words(part)


def _require_changes(changes: Any) -> None:
    for made in changes:
        _require(type(made["at"]) is list and {*map(type, made["at"])} == {str})
        if made["at"][:-1] == ["characters"]:
            _require(all(type(made[key]["name"]) is str for key in ("was", "now") if key in made))


def require_sound_proposal(asked: Any) -> None:
    _require(all(type(asked[key]) is kind for key, kind in _PROPOSAL.items()))
    _require(isinstance(asked["refused"], str | None) and type(asked.get("words", "")) is str)
    _require(all(type(name) is str for name in asked["answered"]))
    _require(all(type(face) in (int, str) for face in asked["thrown"]))


def require_reopens(before: Record | None, after: Record) -> None:
    """Refuse a scene that its file could not give back, such as one with extra fields."""
    if after is not before:
        try:
            type(after).model_validate(_as_reread(before, after))
        except RpgkitError as error:
            raise RpgkitError(
                "The game could not be opened again with this, so nothing was changed: {problem}",
                problem=error,
            ) from None


def _as_reread(before: Any, after: Any) -> Any:
    """What changed as JSON holds it, and the rest as it is, which costs nothing to check."""
    if after is before:
        return after
    if isinstance(after, Record):
        alike = type(before) is type(after)
        return {k: _as_reread(getattr(before, k) if alike else ..., part) for k, part in after}
    if isinstance(after, tuple):
        olds = before if isinstance(before, tuple) else ()
        same = set(map(id, olds))
        return [
            part if id(part) in same else _as_reread(old, part)
            for part, old in zip(after, chain(olds, repeat(...)), strict=False)
        ]
    return to_jsonable_python(after)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError


def _require_restorable(data: Any) -> None:
    if type(data) is dict and FRACTION in data:
        Fraction(*data[FRACTION])
    elif type(data) is dict and TERM in data:
        _require(all(type(text) is str for text in data.values()))
    elif type(data) in (dict, list):
        for part in data.values() if type(data) is dict else data:
            if type(part) in (dict, list):
                _require_restorable(part)


def _inside(kind: kinds.Kind, key: Any) -> kinds.Kind:
    kind = kind.kind if isinstance(kind, kinds.Maybe) else kind
    if isinstance(kind, kinds.Many):
        _require(type(key) is int and key >= 0)
        return kind.kind
    is_fixed = isinstance(kind, Nested) and not follows_older_saves(kind.record)
    field = fields_of(kind.record).get(key) if isinstance(kind, Nested) and is_fixed else None
    return field.kind if field else kinds.Kind()


def _require_fitting(kind: kinds.Kind, value: Any) -> None:
    if isinstance(kind, kinds.Maybe):
        if value is None:
            return
        kind = kind.kind
    _require(type(value) is _STORED_AS.get(type(kind), type(value)))
    if isinstance(kind, kinds.Many | Nested):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            _require_fitting(_inside(kind, key), part)
