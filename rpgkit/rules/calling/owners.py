"""Who chooses each argument of a move."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from rpgkit.rules.calling.definitions import Rule
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.hints import GAME_MASTER, Bought, ChosenBy, Declining
from rpgkit.rules.values.kinds import Many, Person, core_of, name_of
from rpgkit.rules.values.records import Nested, Parameter, as_given, field_named, fields_of

Path = tuple[str, ...]


class Decision(NamedTuple):
    """One argument, or one field of a record that is an argument."""

    owner: str
    bought: bool
    sealed: bool
    each_helper: bool = False


def choices_of(rule: Rule[..., Any], arguments: Mapping[str, Any]) -> dict[Path, Decision]:
    """Each choice of a move. Its owner is a name, `GAME_MASTER`, or "" if there is nobody."""

    def choice(*declared: Parameter) -> Decision:
        chooser = next(filter(None, (part.hint(ChosenBy) for part in reversed(declared))), None)
        by_default = GAME_MASTER if declared[0].hint(Declining) else rule.actor or GAME_MASTER
        role = chooser.owner if chooser else by_default
        owner = role if role == GAME_MASTER else name_of(arguments.get(role))
        bought = any(part.hint(Bought) for part in declared)
        each = role in helping_parameters(rule) and isinstance(rule.parameters[role].kind, Many)
        return Decision(owner, bought, bool(chooser and chooser.sealed), each)

    choices: dict[Path, Decision] = {}
    for name, parameter in rule.parameters.items():
        if isinstance(parameter.kind, Nested):
            for field in fields_of(parameter.kind.record).values():
                choices[name, field.name] = choice(parameter, field)
        else:
            choices[name,] = choice(parameter)
    return choices


def paths_in(rule: Rule[..., Any], given: Mapping[str, Any]) -> Iterator[tuple[Path, Any]]:
    """Plain arguments, choice by choice."""
    for name, value in given.items():
        kind = rule.parameters[name].kind
        if isinstance(kind, Nested) and isinstance(value, Mapping):
            yield from (((name, field_named(kind.record, k)), part) for k, part in value.items())
        elif isinstance(kind, Nested):
            yield from paths_in(rule, {name: as_given(kind.parse(value))})
        else:
            yield (name,), value


def arguments_from(paths: Mapping[Path, Any]) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for (name, *field), value in paths.items():
        arguments[name] = arguments.get(name, {}) | {field[0]: value} if field else value
    return arguments


def renamed_in(
    rule: Rule[..., Any], arguments: Mapping[str, Any], new: Mapping[str, str]
) -> dict[str, Any]:
    """Plain arguments, in which some people go by `new` names."""

    def renamed(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return list(map(renamed, value))
        return new.get(value, value) if isinstance(value, str) else value

    people = [n for n, p in rule.parameters.items() if p.names_people]
    return {name: renamed(value) if name in people else value for name, value in arguments.items()}


def helping_parameters(rule: Rule[..., Any]) -> list[str]:
    kinds = {name: core_of(parameter.kind) for name, parameter in rule.parameters.items()}
    return [name for name, kind in kinds.items() if isinstance(kind, Person) and kind.helping]


def declining_parameters(rule: Rule[..., Any]) -> list[str]:
    return [name for name, parameter in rule.parameters.items() if parameter.hint(Declining)]


def free_to_decline(rule: Rule[..., Any], part: str, scene: Any) -> list[str]:
    """Those who could be in a `Declining` list."""
    with Running(scene, rule.__module__):
        return list(core_of(rule.parameters[part].kind).options(rule.context(scene)) or ())


def still_declining(
    rule: Rule[..., Any], arguments: Mapping[str, Any], scene: Any
) -> dict[str, Any]:
    """Plain arguments, less each no from someone who has no say in this scene."""
    kept = dict(arguments)
    for part in declining_parameters(rule):
        if kept.get(part) and isinstance(kept[part], list):
            free = free_to_decline(rule, part, scene)
            kept[part] = [name for name in kept[part] if name in free]
    return kept


def parameter_at(rule: Rule[..., Any], path: Sequence[Any]) -> Parameter:
    """The parameter of a choice, or the field."""
    holder = rule.parameters[path[0]]
    return fields_of(holder.kind.record)[path[1]] if isinstance(holder.kind, Nested) else holder
