"""Who may read a move. It is worked out once, from declarations, and stored with the move."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, get_args, get_type_hints

from rpgkit.errors import RpgkitError
from rpgkit.play.history.backstage import Backstage
from rpgkit.play.history.projection import GONE, Projector
from rpgkit.play.moves import edits
from rpgkit.play.moves.changes import ABSENT, Change, State, change, changes_between
from rpgkit.play.moves.lines import MoveLine, Told
from rpgkit.play.moves.stored import UNSEEN
from rpgkit.rules import Character, Public, Refers, Rule, Step, System
from rpgkit.rules.state.follow_ups import follow_up_fields
from rpgkit.rules.values.kinds import Kind, Many, Maybe, Offered, Open, Person, core_of
from rpgkit.rules.values.records import Nested, Parameter, fields_of, plain
from rpgkit.rules.values.references import reference_in

# The move that players are told of, when all that they see of it is what it changed.
UNSEEN_MOVE = "unseen"
SPOKEN = ("who", "text", "title", "read_aloud", "date", "picture")
_TOLD_FOR_THEMSELVES = {
    move.id
    for move in (
        *(edits.note, edits.start_scene, edits.close_scene),
        *(edits.start_evening, edits.hand_out, edits.put_away, edits.house_rule),
    )
}


def seen_changes(
    system: System, before: State, after: State, strangers: Collection[str], renaming: bool = False
) -> list[Change]:
    """What the players see change between two states that they know.

    Of `strangers`, who are not of the party, they see the public fields alone.
    """
    seen: list[Change] = []
    sheet = fields_of(system.character)
    for made in changes_between(before, after, renaming=renaming):
        field, name, part, *_ = (*made["at"], "", "")
        if not is_listed(system, made["at"]):
            continue
        if field == "characters" and not part:
            # Someone came or went. Their sheet is no part of that.
            sheets = ({"name": name} if key in made else ABSENT for key in ("was", "now"))
            seen.append(change(made["at"], *sheets))
        elif field != "characters" or name not in strangers or _is_public(sheet.get(part)):
            seen.append(made)
    return seen


def _is_public(field: Parameter | None) -> bool:
    return field is not None and (field.name == "name" or field.hint(Public) is not None)


def is_listed(system: System, at: Sequence[str]) -> bool:
    """Whether a journal lists the changes of a value. Bookkeeping is not, nor are follow-ups."""
    if at[0] in follow_up_fields(system.scene):
        return False
    return all(not field.unlisted for field in fields_along(system, at))


def fields_along(system: System, at: Sequence[str]) -> Iterator[Parameter]:
    kind: Kind = Nested(system.scene)
    for key in at:
        kind = kind.kind if isinstance(kind, Maybe) else kind
        if isinstance(kind, Many):
            kind = kind.kind
        elif isinstance(kind, Nested) and (field := fields_of(kind.record).get(key)):
            yield field
            kind = field.kind
        else:
            return


def people_of(rule: Rule[..., Any], arguments: Mapping[str, Any]) -> dict[str, list[str]]:
    """Whom the stored arguments of a move name, by parameter."""
    named = {
        name: list(_named(rule.parameters[name].kind, value))
        for name, value in arguments.items()
        if name in rule.parameters
    }
    return {name: people for name, people in named.items() if people}


def _named(kind: Kind, data: Any) -> Iterator[str]:
    inner = core_of(kind)
    refers = getattr(inner, "refers", None)
    if isinstance(data, list):
        for item in data:
            yield from _named(inner, item)
    elif isinstance(inner, Nested) and isinstance(data, dict):
        for name, field in fields_of(inner.record).items():
            yield from _named(field.kind, data.get(name))
    elif data and (isinstance(inner, Person | Open) or (refers and refers.to == "characters")):
        yield data


def named_in(outcome: Any) -> Iterator[str]:
    """Whom an outcome names: by a sheet, or in a field that `Refers` to the characters."""
    if isinstance(outcome, Character):
        yield outcome.name
    elif isinstance(outcome, tuple):
        naming = _naming_fields(type(outcome))
        for field, part in zip(getattr(outcome, "_fields", outcome), outcome, strict=True):
            if naming and field in naming:
                yield from [part] if isinstance(part, str) else part or ()
            else:
                yield from named_in(part)


@cache
def _naming_fields(kind: type) -> set[str]:
    def refers(hint: Any) -> bool:
        return hint == Refers("characters") or any(map(refers, get_args(hint)))

    try:
        hints = get_type_hints(kind, include_extras=True)
    except NameError:  # A class that is defined inside a function.
        return set()
    return {name for name, hint in hints.items() if refers(hint)}


def players_copy(
    move: Step,
    line: MoveLine,
    named: Collection[str],
    changes: list[Change],
    known: tuple[Projector, State, Backstage],
) -> Told | None:
    """What the players are told of a move that is not secret, given how things stood before it.

    If someone hidden is among those `named` in it, they learn only what it did to what they see.
    """
    projector, _, backstage = known
    rule, given, hidden = move.rule, line["arguments"], set(backstage.hidden)
    told = Told(changes=changes)
    if hidden.intersection(named):
        return _done_unseen(rule, given, told, backstage) if changes else None
    if rule.id in edits.EDITS:
        if not (changes or rule.id in _TOLD_FOR_THEMSELVES):
            return None
        arguments = {name: given[name] for name in SPOKEN if name in given}
        if "who" in arguments:
            arguments["who"] = backstage.known_as(arguments["who"])
    else:
        arguments = {
            name: _argument(rule.parameters[name], value, projector, backstage)
            for name, value in given.items()
            if not rule.parameters[name].private
        }
        arguments |= _from_their_menus(move, arguments, known)
    if (arguments := {k: v for k, v in arguments.items() if v is not GONE}) != given:
        told["arguments"] = arguments
    if any(backstage.known_as(name) != name for name in named):
        told["actor"] = backstage.known_as(line.get("actor", ""))
        told["throwers"] = list(map(backstage.known_as, line.get("throwers", ())))
    return told


def _done_unseen(
    rule: Rule[..., Any], given: Mapping[str, Any], told: Told, backstage: Backstage
) -> Told:
    def shown(name: str) -> Any:
        return UNSEEN if name in backstage.hidden else backstage.known_as(name)

    parts = {
        name: shown(given[name])
        for name, parameter in rule.parameters.items()
        if isinstance(parameter.kind, Person | Open) and not parameter.private
    }
    if rule.id in edits.EDITS or all(person == UNSEEN for person in parts.values()):
        return {**told, "unseen": True, "move": UNSEEN_MOVE, "arguments": {}}
    return {**told, "unseen": True, "arguments": parts}


def _argument(parameter: Parameter, data: Any, projector: Projector, backstage: Backstage) -> Any:
    inner = core_of(parameter.kind)
    if isinstance(inner, Person | Open) and data:
        if isinstance(data, list):
            return [backstage.known_as(name) for name in data if name not in backstage.hidden]
        return backstage.known_as(data)
    shown = projector.shown(parameter.kind, data, backstage.hidden)
    if isinstance(inner, Nested) and isinstance(shown, dict):
        # What a form only suggests may come from anywhere in the true scene.
        fields = fields_of(inner.record).values()
        suggested = {f.name for f in fields if f.guide and f.guide.choices and not reference_in(f)}
        return {key: part for key, part in shown.items() if key not in suggested}
    return shown


def _from_their_menus(
    move: Step, arguments: Mapping[str, Any], known: tuple[Projector, State, Backstage]
) -> dict[str, Any]:
    """A choice from a menu is told only if the scene that the players know offers it too."""
    projector, before, backstage = known
    rule = move.rule
    menus = {
        name: menu
        for name, value in arguments.items()
        if value and isinstance(menu := core_of(rule.parameters[name].kind), Offered)
    }
    if not menus or not (backstage.hidden or backstage.withheld):
        return {}
    read: dict[str, Any] = {}
    context = rule.context(projector.scene(before, backstage))._replace(arguments=read)
    told = dict.fromkeys(menus, GONE)
    for name, parameter in rule.parameters.items():
        value = read[name] = move.arguments[name]
        # The move was allowed, so an objection that rests on their view alone does not count.
        with suppress(RpgkitError):
            if isinstance(parameter.kind, Person) and not parameter.kind.as_name:
                read[name] = context.scene[backstage.known_as(value.name)]
            elif name in menus:
                offered = plain(list(menus[name].options(context)))
                if isinstance(value, tuple):
                    pairs = zip(plain(value), arguments[name], strict=True)
                    told[name] = [stored for item, stored in pairs if item in offered]
                elif plain(value) in offered:
                    told[name] = arguments[name]
    return told
