"""How a game's lines go from each stored format to the next. Nothing else knows an old format.

Characters, documents and tables are still in their first format.
"""

from typing import Any, NamedTuple

from rpgkit.play.history.backstage import Backstage
from rpgkit.play.history.journal import REDO, UNDO
from rpgkit.play.history.projection import Projector
from rpgkit.play.keeping import old_secrets
from rpgkit.play.moves import edits
from rpgkit.play.moves.changes import ABSENT, State, change, changes_between
from rpgkit.play.moves.lines import Told
from rpgkit.play.moves.patches import diff, patched
from rpgkit.play.moves.soundness import require_sound
from rpgkit.play.moves.stored import TERM, store, vocabularies
from rpgkit.play.secrets.audience import SPOKEN, seen_changes
from rpgkit.play.secrets.staging import followed_fields
from rpgkit.rules import Side, System

GAME_FORMAT = 3
Line = dict[str, Any]


def _terms_by_id(line: Line, system: System) -> Line:
    """Format 1 stored a term with the name of its class: {"@": "Degree.fumble"}."""

    def convert(data: Any) -> Any:
        if isinstance(data, list):
            return [convert(item) for item in data]
        if not isinstance(data, dict):
            return data
        if TERM not in data:
            return {key: convert(value) for key, value in data.items()}
        kind, _, value = str(data[TERM]).partition(".")
        named = (k for k in vocabularies(system.package) if k.__name__ == kind)
        return next((store(term) for k in named for term in k if term == value), {TERM: value})

    return line | {key: convert(line[key]) for key in ("arguments", "outcome") if key in line}


class _Point(NamedTuple):
    """A game between two moves: the true scene and the one `seen`, both as they were stored and as
    they are today."""

    state: State
    seen: State
    state_today: State
    seen_today: State
    backstage: Backstage


class Migration:
    """Gives each line of a game of format 1 or 2, in turn, as format 3 holds it.

    Those stored no audience, so it is worked out here, once, as their own release did.
    """

    def __init__(self, system: System, start: State, found: int) -> None:
        self._system, self._found = system, found
        self.start = system.upgrade(start)
        self._done = [_Point(start, start, self.start, self.start, Backstage())]
        self._undone: list[_Point] = []
        self._projector, self._unhider = Projector(system), Projector(system, keeps_private=True)
        self._is_of_the_party: dict[str, bool] = {}

    def line(self, old: Line) -> Line:
        if old == UNDO:
            if len(self._done) == 1:
                raise LookupError
            self._undone.append(self._done.pop())
            return old
        if old == REDO:
            self._done.append(self._undone.pop())
            return old
        old = _terms_by_id(old, self._system) if self._found == 1 else old
        require_sound(old, self._system)
        if type(old["secret"]) is not bool:
            raise ValueError
        before = self._done[-1]
        state = patched(before.state, old["changes"])
        secret, seen = old_secrets.follow(self._system, old, before.state, state, before.seen)
        self._done.append(after := self._point(state, seen))
        self._undone.clear()
        line = {key: value for key, value in old.items() if key not in ("secret", "hides")}
        if after.state_today is not state or before.state_today is not before.state:
            patch = diff(before.state_today, after.state_today)
            line["changes"] = [[path, value] for path, value in patch]
        if actor := _roller(old, before.state):
            line["actor"] = actor
        if differs := after.backstage.since(before.backstage):
            line["backstage"] = differs
        return line if secret else line | {"players": self._told(old, before, after)}

    def _point(self, state: State, seen: State) -> _Point:
        today = self._system.upgrade(state)
        if seen is state:
            return _Point(state, seen, today, today, Backstage())
        seen_today, hiding = (
            self._system.upgrade(seen),
            Backstage(old_secrets.hidden_in(state, seen)),
        )
        known, true = (self._unhider.state(scene, hiding) for scene in (seen_today, today))
        differing = changes_between(known, true, whole=followed_fields(self._system))
        withheld = [change(made["at"], made.get("was", ABSENT), ABSENT) for made in differing]
        return _Point(state, seen, today, seen_today, hiding._replace(withheld=withheld))

    def _told(self, line: Line, before: _Point, after: _Point) -> Told:
        system, given, is_edit = self._system, line["arguments"], line["move"] in edits.EDITS
        if is_edit:
            self._is_of_the_party.clear()
        start, end = (
            self._projector.state(point.seen_today, Backstage(point.backstage.hidden))
            for point in (before, after)
        )
        # The sheets that the players saw may have had words blanked, and would not read.
        cast = after.state_today["characters"]
        strangers = [s["name"] for s in cast if not self._of_the_party(s)]
        told = Told(changes=seen_changes(system, start, end, strangers, renaming=is_edit))
        if is_edit:
            arguments = {name: given[name] for name in SPOKEN if name in given}
            if not (told["changes"] or line["move"] in (edits.note.id, edits.start_scene.id)):
                told["move"] = ""
        else:
            rule = system.rules.get(line["move"].rpartition(".")[2])
            declared, hidden = rule.parameters if rule else {}, after.backstage.hidden
            arguments = {
                name: self._projector.shown(declared[name].kind, value, hidden)
                if name in declared
                else value
                for name, value in given.items()
                if not (name in declared and declared[name].private)
            }
        return told if arguments == given else {**told, "arguments": arguments}

    def _of_the_party(self, sheet: State) -> bool:
        known, system = self._is_of_the_party, self._system
        if system.knows_sides and sheet["name"] not in known:
            known[sheet["name"]] = system.character.as_stored(sheet).allegiance is Side.PARTY
        return known.get(sheet["name"], True)


def _roller(line: Line, state: State) -> str:
    """A move that follows another, such as a retry, named its actor by their dice alone."""
    name = line["arguments"].get("who") or next(iter(line.get("throwers", ())), None)
    present = (sheet["name"] for sheet in state["characters"])
    return name if line["dice"] and isinstance(name, str) and name in present else ""
