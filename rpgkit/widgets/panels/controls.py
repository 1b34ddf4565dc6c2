"""A control for each kind of value, as data for a template. Panels and sheets both use these."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.rules import Between, Record
from rpgkit.rules.values import kinds
from rpgkit.rules.values.kinds import NOWHERE, Context, Kind
from rpgkit.rules.values.records import Nested, Parameter, as_given, fields_of, plain
from rpgkit.rules.values.references import candidates
from rpgkit.views.drawing.formats import number

Path = tuple[str | int, ...]

_MOST_BUTTONS, _MOST_PEOPLE, _LONGEST_ROW = 8, 12, 42


class Control(NamedTuple):
    """`shape` names the macro that draws it. `options` pairs each plain value with its label."""

    shape: str
    label: str
    path: Path
    value: Any
    options: Sequence[tuple[Any, str]] = ()
    parts: Sequence["Control"] = ()
    span: tuple[int, int] | None = None
    revision: str = ""


class Surroundings(NamedTuple):
    """What a control's choices are read against: the game, and the records around it."""

    context: Context = NOWHERE
    scope: Sequence[Record] = ()
    sliders: bool = False


def field_control(
    field: Parameter, path: Path, value: Any, setting: Surroundings
) -> Control | None:
    """None if the field's guide hides it."""
    guide = field.guide
    label = setting.context.ask(guide.label, True) if guide else True
    if not label or (field.unlisted and path[1:]):
        return None
    offered = setting.context.ask(guide.choices, None) if guide else None
    return control(
        field.kind, field.label if label is True else label, path, value, setting, offered
    )


def control(
    kind: Kind,
    label: str,
    path: Path,
    value: Any,
    setting: Surroundings,
    offered: Mapping[Any, str] | None = None,
) -> Control:
    inner = kind.kind if isinstance(kind, kinds.Many | kinds.Maybe) else kind
    if offered is None and isinstance(inner, kinds.Text) and inner.refers and setting.scope:
        names = candidates(inner.refers, setting.scope) or []
        offered = {
            **({} if isinstance(kind, kinds.Many) else {"": "–"}),
            **{name: name for name in names},
        }
    listed = (
        offered
        if offered is not None
        else (inner if isinstance(kind, kinds.Many) else kind).options(setting.context)
    )
    if listed is not None:
        options = {plain(option): text for option, text in listed.items()}
        held = value if isinstance(kind, kinds.Many) else [value] if offered is not None else []
        usual = inner.options(NOWHERE) or {}
        # What is held stays on offer, so that nothing changes unasked.
        options |= {item: usual.get(item, str(item or "–")) for item in held if item not in options}
        return Control(_shape_of_choice(kind, options), label, path, value, list(options.items()))
    match kind:
        case kinds.WholeNumber(span):
            return _number(label, path, value, span, setting.sliders)
        case kinds.Flag():
            return Control("flag", label, path, value)
        case kinds.Text(prose=True):
            return Control("prose", label, path, value)
        case kinds.Text(suggest=suggest):
            words = [(word, word) for word in suggest.words()] if suggest else ()
            return Control("text", label, path, value, words)
        case Nested():
            return Control("record", label, path, value, parts=_fields(kind, path, value, setting))
        case kinds.Maybe(Nested() as record):
            return Control(
                "optional",
                label,
                path,
                value,
                parts=_fields(record, path, value, setting) if value else (),
            )
        case kinds.Many(item) if not isinstance(item, kinds.WholeNumber):
            plain_rows = setting._replace(sliders=False)
            rows = [
                control(item, label, (*path, n), entry, plain_rows) for n, entry in enumerate(value)
            ]
            return Control("rows", label, path, value, parts=rows)
    text = ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else value
    return Control(
        "number"
        if isinstance(kind, kinds.Maybe) and isinstance(inner, kinds.WholeNumber)
        else "text",
        label,
        path,
        text,
    )


def _shape_of_choice(kind: Kind, options: Mapping[Any, str]) -> str:
    if isinstance(kind, kinds.Many):
        return "several"
    people = isinstance(kinds.core_of(kind), kinds.Person) and len(options) <= _MOST_PEOPLE
    short = len(options) <= _MOST_BUTTONS and len("".join(options.values())) <= _LONGEST_ROW
    return "buttons" if people or short else "menu"


def _number(label: str, path: Path, value: Any, span: Between, sliders: bool) -> Control:
    """Buttons for a few usual values, and a slider for many. A box takes any other."""
    whole = span.low, span.high
    usual = (
        (span.usual or (whole if span.high - span.low < _MOST_BUTTONS else None))
        if sliders
        else None
    )
    if usual and usual[1] - usual[0] < _MOST_BUTTONS:
        options = [(n, number(n)) for n in range(usual[0], usual[1] + 1)]
        return Control("scale", label, path, value, options, span=None if usual == whole else whole)
    return Control("number", label, path, value, span=usual)


def _fields(kind: Nested, path: Path, value: Any, setting: Surroundings) -> list[Control]:
    with suppress(RpgkitError):
        record = kind.parse(value)
        known = {**setting.context.arguments, kind.record.__name__.lower(): record}
        scope = (*setting.scope, record) if setting.scope else ()
        setting = Surroundings(setting.context._replace(arguments=known), scope, setting.sliders)
    made = (
        field_control(f, (*path, name), value.get(name, f.start()), setting)
        for name, f in fields_of(kind.record).items()
    )
    return [part for part in made if part]


def only(controls: Sequence[Control], wanted: Callable[[Any], bool]) -> list[Control]:
    """The controls of some choices, by their paths. A record keeps the fields that are wanted."""
    kept = []
    for made in controls:
        if made.shape == "record" and (parts := [p for p in made.parts if wanted(p.path)]):
            kept.append(made._replace(parts=parts))
        elif made.shape != "record" and wanted(made.path):
            kept.append(made)
    return kept


def changed(kind: Kind, value: Any, path: Sequence[Any], change: str, given: Any = None) -> Any:
    """A plain value after one use of the control at `path` within it."""
    inner = kind.kind if isinstance(kind, kinds.Many | kinds.Maybe) else kind
    if path:
        key, copy = path[0], value.copy()
        part = inner if isinstance(key, int) else fields_of(inner.record)[key].kind  # type: ignore[attr-defined]
        copy[key] = changed(part, copy[key], path[1:], change, given)
        return copy
    match change:
        case "add":
            return [*value, new_item(inner, value)]
        case "remove":
            return [item for position, item in enumerate(value) if position != given]
        case "toggle":
            return [item for item in value if item != given] if given in value else [*value, given]
        case "present":
            return new_item(inner, []) if given else None
    with suppress(RpgkitError):
        # A number is held as one. What cannot be read stays as typed, and is refused by name.
        return (
            kind.parse(given)
            if isinstance(inner, kinds.WholeNumber) and not isinstance(kind, kinds.Many)
            else given
        )
    return given


def new_item(kind: Kind, others: list[Any]) -> Any:
    """A blank entry. If it needs a name, it gets one that is free."""
    blank = as_given(kind.blank(NOWHERE))
    if (
        isinstance(kind, Nested)
        and blank.get("name") == ""
        and not fields_of(kind.record)["name"].guide
    ):
        return blank | {"name": free_name([other["name"] for other in others])}
    return free_name(others) if blank == "" else blank


def free_name(taken: Sequence[str]) -> str:
    names = (translate("New {number}", number=number) for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
