"""What a fighter can do now, and what a target can answer, from the moves' own declarations."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rpgkit.errors import RpgkitError
from rpgkit.rules.calling.definitions import Rule
from rpgkit.rules.calling.owners import Path, choices_of, helping_parameters
from rpgkit.rules.calling.steps import Step
from rpgkit.rules.results.turns import Invitation
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.kinds import (
    Context,
    Flag,
    Kind,
    Many,
    Maybe,
    Open,
    Person,
    WholeNumber,
    name_of,
)
from rpgkit.rules.values.records import REQUIRED, Nested, Parameter, as_given, fields_of, plain

# Each move, with the choices that are a matter of tactics, such as "effort.extra_dice". With None,
# all of them are.
Moves = Mapping[Rule[..., Any], Sequence[str] | None]
# Every way to change one choice is listed. Several at once are, until the list is this long.
_ENOUGH = 48
_MOST_NUMBERS = 6


class Field(NamedTuple):
    """Whom a fighter may turn on, and who is free to help them."""

    scene: Any
    moves: Moves
    enemies: Collection[str]
    helpers: Collection[str] = ()
    completed: Callable[[Any, Invitation], Invitation] | None = None

    def whole(self, move: Invitation) -> Invitation:
        """A move with whatever follows from its choices."""
        return self.completed(self.scene, move) if self.completed else move


def legal_moves(
    field: Field, name: str, around: Iterable[Invitation] = (), follow_ups: bool = False
) -> list[Invitation]:
    """The moves that the rules accept from a fighter: first those `around`, then each plain move,
    then all of these with other choices. With `follow_ups`, those that follow from a roll."""
    with Running(field.scene):
        return _with_variations(field, [*around, *plain_moves(field, name, follow_ups)], name)


def plain_moves(field: Field, name: str, follow_ups: bool = False) -> list[Invitation]:
    """Each move with only what it needs. The rules may still refuse it."""
    return [
        field.whole(rule.invite(**given))
        for rule in (listed.current(field.scene) for listed in field.moves)
        if rule.follows_on == follow_ups
        for given in _completed(field, rule, {rule.actor: name})
    ]


def legal_answers(field: Field, attack: Invitation, name: str) -> list[Invitation]:
    """An attack as it stands, and then with each answer that someone has to it."""
    with Running(field.scene):
        return _with_variations(field, [attack], name)


def is_allowed(scene: Any, move: Invitation) -> bool:
    with suppress(RpgkitError):
        Step(scene, move.rule, move.arguments)
        return True
    return False


def varied(field: Field, move: Invitation, owner: str) -> Iterator[tuple[Path, Any, Invitation]]:
    """The move with one of someone's choices made otherwise. The rules may refuse the result."""
    rule = move.rule
    context = _reading(field.scene, rule, move.arguments)
    values = context.arguments
    tactical = field.moves.get(rule.replaces or rule, field.moves.get(rule, ()))
    for path, choice in choices_of(rule, values).items():
        is_listed = tactical is None or ".".join(path) in (*tactical, rule.opposed)
        if choice.owner != owner or path == (rule.actor,) or choice.each_helper or not is_listed:
            continue
        parameter, held = rule.parameters[path[0]], as_given(values.get(path[0]))
        if isinstance(parameter.kind, Nested):
            parameter, held = fields_of(parameter.kind.record)[path[1]], held.get(path[1])
        for value in _others(parameter, context, held):
            if is_on_its_side(field, rule, path[0], value):
                yield path, value, field.whole(choosing(move, path, value))


def choosing(move: Invitation, path: Path, value: Any) -> Invitation:
    """A move with one choice set."""
    given = move.rule.signature.gathered(move.arguments)
    whole = as_given(given.get(path[0], {})) | {path[1]: value} if path[1:] else value
    return Invitation(move.rule, {**given, path[0]: whole}, move.label)


def _with_variations(field: Field, moves: list[Invitation], owner: str) -> list[Invitation]:
    legal: dict[str, Invitation] = {}

    def accepted(move: Invitation) -> bool:
        with suppress(RpgkitError):
            read = repr(
                (move.rule, as_given(Step(field.scene, move.rule, move.arguments).arguments))
            )
            return legal.setdefault(read, move) is move
        return False

    for move in moves:
        accepted(move)
    # A move that is refused as it stands may only lack a choice.
    latest = [
        other for move in moves for *_, other in varied(field, move, owner) if accepted(other)
    ]
    for move in latest:
        if len(legal) < _ENOUGH:
            latest += (other for *_, other in varied(field, move, owner) if accepted(other))
    return list(legal.values())


def _completed(field: Field, rule: Rule[..., Any], given: dict[str, Any]) -> Iterator[Any]:
    """Each way to give what a move needs, and to choose whom it is made against."""
    for name, parameter in rule.parameters.items():
        is_needed = parameter.default is REQUIRED and not parameter.worked_out
        if name not in given and (is_needed or name == rule.opposed):
            for value in _others(parameter, _reading(field.scene, rule, given), REQUIRED):
                if is_on_its_side(field, rule, name, value):
                    yield from _completed(field, rule, given | {name: value})
            return
    yield given


def _reading(scene: Any, rule: Rule[..., Any], given: Mapping[str, Any]) -> Context:
    """What a move's menus are read against. Whoever the rule refuses is left out."""
    context = rule.context(scene)
    values = rule.signature.starting(given, context)
    for name, value in list(values.items()):
        kind = rule.parameters[name].kind
        wants_more = isinstance(kind, Open) or (isinstance(kind, Person) and not kind.as_name)
        if wants_more and isinstance(value, str):
            del values[name]
    return context._replace(arguments=values)


def is_on_its_side(field: Field, rule: Rule[..., Any], name: str, value: Any) -> bool:
    if name == rule.opposed and value:
        return name_of(value) in field.enemies
    if name in helping_parameters(rule) and value:
        return set(value if isinstance(value, list) else [value]) <= set(field.helpers)
    return True


def _others(parameter: Parameter, context: Context, held: Any) -> list[Any]:
    """The other values of a menu. A list gains or loses one entry."""
    kind = parameter.kind
    offered = context.ask(parameter.guide.choices, None) if parameter.guide else None
    menu = _menu(kind, context) if offered is None else list(offered)
    if not isinstance(kind, Many):
        return [value for value in map(plain, menu) if value != held]
    held = held if isinstance(held, list) else []
    return [
        [v for v in held if v != one] if one in held else [*held, one] for one in map(plain, menu)
    ]


def _menu(kind: Kind, context: Context) -> list[Any]:
    if (options := kind.options(context)) is not None:
        return sorted(options, key=str)
    match kind:
        case Flag():
            return [False, True]
        case WholeNumber(span):
            low, high = span.usual or (min(max(span.low, 0), span.high), span.high)
            return list(range(low, high + 1)[:_MOST_NUMBERS])
        case Many(inner):
            return _menu(inner, context)
        case Maybe(inner):
            return [None, *_menu(inner, context)]
    return []
