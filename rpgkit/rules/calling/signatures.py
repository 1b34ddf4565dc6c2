"""A rule's parameters: reading arguments against them, and what a form starts from."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, get_args, get_origin, get_type_hints

from rpgkit.chance import Chance
from rpgkit.errors import RpgkitError, unknown
from rpgkit.rules.state.scenes import Scene
from rpgkit.rules.values.kinds import Context, Open, Person
from rpgkit.rules.values.records import REQUIRED, Nested, Parameter, Record, fields_of, missing
from rpgkit.rules.values.terms import Term

_RESERVED = ("seed", "faces", "secret")  # Game.play takes these for itself.


class Nature(Term):
    CALCULATION = "calculation", "Calcul"
    CHECK = "check", "Jet"
    MOVE = "move", "Action"


class Signature:
    """What a function's annotations say. They are read on first use, to start quickly."""

    def __init__(self, body: Callable[..., Any]) -> None:
        self._body = body
        self.declared = inspect.signature(body).parameters

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self._body, include_extras=True)

    @cached_property
    def nature(self) -> Nature:
        if _is_a(self.hints.get(next(iter(self.declared), "")), Scene):
            return Nature.MOVE
        # A rule that does not say what it returns is taken for the commonest kind.
        return (
            Nature.CHECK if _is_a(self.hints.get("return", Chance), Chance) else Nature.CALCULATION
        )

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        is_move, found = self.nature is Nature.MOVE, {}
        for item in list(self.declared.values())[1 if is_move else 0 :]:
            if item.kind is item.VAR_KEYWORD:
                continue
            if is_move and item.name in _RESERVED:
                raise RpgkitError("A move cannot have a parameter named {name}.", name=item.name)
            default = REQUIRED if item.default is item.empty else item.default
            guessed = type(default) if isinstance(default, int | str) else int
            annotation = self.hints.get(item.name, guessed)
            found[item.name] = Parameter.read(
                item.name, annotation, default, self._body.__module__, by_name=True
            )
        return found

    @property
    def gives_a_scene(self) -> bool:
        """Whether it says that it is a move with no dice."""
        return _is_a(self.hints.get("return"), Scene)

    def in_place_of(self, original: "Signature") -> "Signature":
        """That of a replacement. The original's parameters stay, with their ranges and defaults."""
        if original.nature is Nature.MOVE:
            first = next(iter(self.declared.values()), None)
            if not first or first.kind is first.VAR_KEYWORD or first.name in original.parameters:
                raise RpgkitError("it replaces a move, so its first parameter must be the scene.")
        merged = Signature(self._body)
        merged.nature = original.nature
        own = {
            name: parameter
            for name, parameter in merged.parameters.items()
            if name not in original.parameters or parameter.hints
        }
        takes_any = any(item.kind is item.VAR_KEYWORD for item in self.declared.values())
        if not takes_any and (lacking := original.parameters.keys() - merged.parameters.keys()):
            raise RpgkitError(
                "it must take {names} too, as the rule that it replaces does. Or end on **given.",
                names=", ".join(sorted(lacking)),
            )
        if needed := [
            n for n, p in own.items() if n not in original.parameters and p.default is REQUIRED
        ]:
            raise RpgkitError("its new parameter {name} needs a default.", name=needed[0])
        merged.parameters = original.parameters | own
        return merged

    def outcome_fields(self) -> dict[str, Any] | None:
        """The fields of a check's outcome with their types, if its annotation tells them."""
        try:
            returns = self._body.__annotations__.get("return")
            returns = self.hints["return"] if isinstance(returns, str) else returns
            outcome = next(iter(get_args(returns)), None) if _is_a(returns, Chance) else None
            fields = get_type_hints(outcome) if isinstance(outcome, type) else {}
        except NameError:  # It names something that is defined further down.
            return None
        derived = [name for name in dir(outcome) if isinstance(getattr(outcome, name, 0), property)]
        return dict.fromkeys(derived) | fields if fields else None

    def gathered(self, given: Mapping[str, Any]) -> Mapping[str, Any]:
        """The arguments, where a loose one that is a field of just one record goes into it."""
        if given.keys() <= self.parameters.keys():
            return given
        records = {n: p.kind for n, p in self.parameters.items() if isinstance(p.kind, Nested)}
        gathered = dict(given)
        for loose in given.keys() - self.parameters.keys():
            holders = [name for name, kind in records.items() if loose in fields_of(kind.record)]
            held = gathered.get(holders[0], {}) if len(holders) == 1 else None
            if isinstance(held, Record | Mapping):
                gathered[holders[0]] = dict(held) | {loose: gathered.pop(loose)}
        return gathered

    def bind(
        self, given: Mapping[str, Any], context: Context, leave: Collection[str] = ()
    ) -> dict[str, Any]:
        """Every argument, read and checked. Those in `leave` may be missing."""
        parameters = self.parameters
        given = self.gathered(given)
        require_known(given, parameters)
        arguments: dict[str, Any] = {}
        context = Context(context.scene, context.people, arguments, context.actor)
        for name, parameter in parameters.items():
            if name in given:
                arguments[name] = parameter.read_in(given[name], context)
            elif (value := parameter.left_out(context)) is not REQUIRED:
                arguments[name] = value
            elif name not in leave:
                raise parameter.kind.ask(parameter.label, context) or missing(parameter)
        return arguments

    def starting(self, given: Mapping[str, Any], context: Context) -> dict[str, Any]:
        """What a panel's controls show: the given values, and a start for each of the others.

        A person whom the move would ask for is left out.
        """
        given = self.gathered(given)
        values: dict[str, Any] = {}
        parsed: dict[str, Any] = {}
        context = context._replace(arguments=parsed)
        for name, parameter in self.parameters.items():
            value = given[name] if name in given else parameter.start(context)
            if name in given and isinstance(value, Mapping) and parameter.default is REQUIRED:
                start = parameter.start(context)
                value = start | dict(value) if isinstance(start, dict) else value
            if value is not None or not isinstance(parameter.kind, Person | Open):
                values[name] = value
                with suppress(RpgkitError):
                    parsed[name] = parameter.read_in(value, context)
        return values | parsed


def require_known(given: Collection[str] | Sequence[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise unknown(name, known)


def _is_a(annotation: Any, parent: type) -> bool:
    kind = get_origin(annotation) or annotation
    return isinstance(kind, type) and issubclass(kind, parent)
