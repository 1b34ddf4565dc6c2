"""A sheet as it is read and tapped: tiles, chips, counters and facts, with no box to fill in."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from typing import Any, NamedTuple

from rpgkit.language import translate
from rpgkit.rules import Field, Invitation, Record
from rpgkit.rules.values import kinds
from rpgkit.rules.values.records import fields_of
from rpgkit.views.drawing.formats import text_of
from rpgkit.widgets.live.commands import id_of


class Item(NamedTuple):
    """`shape` is how it is drawn. If it can be tapped, `tap` is its field, its key there,
    and the id of what it opens."""

    shape: str
    label: str
    value: Any = ""
    detail: str = ""
    tap: tuple[str, Any, str] | None = None
    chosen: bool = False
    most: int | None = None
    warnings: Sequence[str] = ()
    good: bool = False
    # A counter that cannot be pressed.
    fixed: bool = False


def opened_by(field: Field, record: Record, key: Any) -> Invitation | None:
    """What a tap opens. The key is a place in a list, a field of a record, or None."""
    value = getattr(record, field.name)
    item = value if key is None else value[key] if isinstance(key, int) else key
    return field.opens(record, item) if field.opens else None


def items_of(
    field: Field, record: Record, alone: bool, is_open: Callable[[Invitation], bool]
) -> Iterator[Item]:
    declared, value = fields_of(type(record))[field.name], getattr(record, field.name)
    label = declared.label

    def tappable(item: Item, key: Any) -> Item:
        opens = opened_by(field, record, key)
        return (
            item._replace(tap=(field.name, key, id_of(opens)), chosen=is_open(opens))
            if opens
            else item
        )

    if field.edit_only:
        return
    if isinstance(value, tuple):
        if value and not (alone or field.opens or field.briefs):
            yield Item("caption", label)
        for place, entry in enumerate(field.briefs(record) if field.briefs else value):
            made = (
                Item("brief", entry.text, detail=entry.detail, warnings=entry.warnings)
                if field.briefs
                else _chip(entry)
            )
            yield tappable(made, place)
    elif isinstance(value, Record):
        parts = [
            (f, getattr(value, name))
            for name, f in fields_of(type(value)).items()
            if not f.unlisted
        ]
        if all(type(part) is int for _, part in parts) and (field.opens or alone):
            yield from (tappable(Item("tile", f.label, text_of(part)), f.name) for f, part in parts)
        elif said := [Item("fact", f.label, text_of(part)) for f, part in parts if part]:
            yield from [*([] if alone else [Item("caption", label)]), *said]
    elif type(value) is int and (field.maximum or field.tokens):
        most = field.maximum(record) if field.maximum else None
        counter = Item("counter", label, value, field.name, most=most, good=field.tone == "good")
        yield tappable(counter, None)
    elif value is True:
        yield tappable(Item("chip", label), None)
    elif isinstance(declared.kind, kinds.Text) and declared.kind.prose:
        yield from [Item("prose", label, value)] if value else []
    elif value or (type(value) is int and field.opens):
        shape = "fact" if not field.opens else "tile" if type(value) is int else "chip"
        yield tappable(Item(shape, label, text_of(value)), None)


def _chip(entry: Any) -> Item:
    """An entry by its first field, with its figure if that comes next, and whatever is unusual."""
    if not isinstance(entry, Record):
        return Item("chip", text_of(entry))
    first, *others = (field for field in fields_of(type(entry)).values() if not field.unlisted)
    rated = bool(others) and others[0].name in ("value", "level", "rating", "score")
    figure = text_of(getattr(entry, others.pop(0).name)) if rated else ""
    said = [
        (field, value) for field in others if (value := getattr(entry, field.name)) != field.default
    ]
    details = (_detail(field.label, value, alone=not others[1:]) for field, value in said)
    return Item("chip", text_of(getattr(entry, first.name)), figure, ", ".join(details))


def _detail(label: str, value: Any, alone: bool) -> str:
    if value is True:
        return label.lower()
    if value is False:
        return translate("not {label}", label=label.lower())
    speaks_for_itself = isinstance(value, Enum) or (alone and isinstance(value, str))
    return text_of(value) if speaks_for_itself else f"{label.lower()} {text_of(value)}"
