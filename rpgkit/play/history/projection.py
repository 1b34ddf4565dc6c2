"""The scene as the players know it: the true one, less what its declarations keep from them."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.play.history.backstage import Backstage
from rpgkit.play.moves.changes import State, taken_back
from rpgkit.rules import Record, Scene, System
from rpgkit.rules.values.kinds import Kind, Many, Maybe, Text, core_of
from rpgkit.rules.values.records import REQUIRED, Nested, Parameter, fields_of, plain
from rpgkit.rules.values.references import reference_in

GONE: Any = object()
_MOST_REMEMBERED = 20_000


class Projector:
    """States share their parts from one move to the next, and so does its work."""

    def __init__(
        self, system: System, keeps_private: bool = False, aliases: Mapping[str, str] | None = None
    ) -> None:
        self._system, self._keeps_private, self._aliases = system, keeps_private, aliases or {}
        self._hidden: frozenset[str] = frozenset()
        # By the id of a stored part: that part, which keeps the id its own, and what came of it.
        self._shown: dict[int, tuple[Any, Any]] = {}
        self._sheets: dict[int, tuple[Any, Any]] = {}

    def state(self, state: State, backstage: Backstage) -> State:
        hidden = set(backstage.hidden)
        if backstage.aliases:
            state = veiled(self._system, state, backstage)
            hidden.update(map(backstage.known_as, backstage.hidden))
        state = taken_back(_without(state, hidden), backstage.withheld)
        shown: State = self.shown(Nested(self._system.scene), _without(state, hidden), hidden)
        return shown

    def scene(self, state: State, backstage: Backstage) -> Scene:
        known = self.state(state, backstage)
        cast = tuple(map(self._sheet, known["characters"]))
        scene: Scene = _read(self._system.scene, known | {"characters": cast})
        return scene

    def _sheet(self, stored: State) -> Any:
        if id(stored) not in self._sheets:
            self._sheets[id(stored)] = stored, _read(self._system.character, stored)
        return self._sheets[id(stored)][1]

    def shown(self, kind: Kind, data: Any, hidden: Collection[str]) -> Any:
        """A stored value with nothing private and no reference to the hidden, or GONE."""
        if self._hidden != frozenset(hidden) or len(self._shown) > _MOST_REMEMBERED:
            self._hidden, self._shown, self._sheets = frozenset(hidden), {}, {}
        return self._value(kind, data)

    def _value(self, kind: Kind, data: Any) -> Any:
        if not data:
            return data
        if isinstance(kind, Maybe):
            return None if (shown := self._value(kind.kind, data)) is GONE else shown
        if isinstance(kind, Text):
            if kind.refers and kind.refers.to == "characters" and isinstance(data, str):
                return GONE if data in self._hidden else self._aliases.get(data, data)
            return data
        if id(data) in self._shown:
            return self._shown[id(data)][1]
        if isinstance(kind, Many) and isinstance(data, list):
            items = (self._value(kind.kind, item) for item in data)
            shown = [item for item in items if item is not GONE]
        elif isinstance(kind, Nested) and isinstance(data, dict):
            shown = self._record(kind.record, data)
        else:
            return data
        self._shown[id(data)] = data, shown
        return shown

    def _record(self, record: type[Record], data: State) -> Any:
        shown = dict(data)
        for field in _telling_fields(record):
            refers = reference_in(field)
            if field.private and not self._keeps_private:
                shown[field.name] = field.start()
            elif refers and refers.of and data.get(refers.of) in self._hidden:
                shown[field.name] = GONE if data.get(field.name) else plain(field.default)
            elif field.name in data:
                shown[field.name] = self._value(field.kind, data[field.name])
            if shown.get(field.name) is GONE:
                if field.default is REQUIRED or (refers and refers.essential):
                    return GONE
                shown[field.name] = plain(field.default)
        return shown


def veiled(system: System, state: State, backstage: Backstage) -> State:
    """The true state, less the hidden, and referring to people as the players know them.

    What is withheld is a difference from this, so it never holds a name that they must not learn.
    """
    if not (backstage.hidden or backstage.aliases):
        return state
    projector = Projector(system, keeps_private=True, aliases=backstage.aliases)
    return projector.state(state, Backstage(backstage.hidden))


def _without(state: State, hidden: Collection[str]) -> State:
    if not hidden:
        return state
    return state | {"characters": [s for s in state["characters"] if s["name"] not in hidden]}


@cache
def _telling_fields(record: type[Record]) -> list[Parameter]:
    """Those that are private or name something, or that hold such a field."""

    def may_tell(field: Parameter) -> bool:
        inner = core_of(field.kind)
        nested = isinstance(inner, Nested) and _telling_fields(inner.record)
        return bool(field.private or reference_in(field) or nested)

    return list(filter(may_tell, fields_of(record).values()))


def _read(record: type[Record], data: State) -> Any:
    """What the players know may mix two moments, which need not fit together. It still shows."""
    try:
        return record.model_validate(data)
    except RpgkitError:
        return record.as_stored(data)
