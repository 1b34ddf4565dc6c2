"""A record written to a new file, or into the file that it came from. Both are read back."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play.storage import files, toml_text
from rpgkit.play.storage.toml_edits import Change, Entries, Keys, Put, edited
from rpgkit.rules.values.kinds import Kind, Many, Maybe
from rpgkit.rules.values.records import Nested, Record, field_named, fields_of, plain

Reader = Callable[[bytes], Record]

_FIELDS_ON_A_LINE = 5


class LayoutLost(RpgkitError):
    """The old file's layout cannot hold the new values. A new file still can."""


def written(
    record: Record, header: Mapping[str, Any], old: bytes, read: Reader, *, sections: bool = False
) -> bytes:
    """The file of a record, in the layout of `old`. With `sections`, wide entries each get one."""
    values = _table(record)
    for name, field in fields_of(type(record)).items():
        if sections and values.get(name) and _is_wide(field.kind):
            values[name] = toml_text.Sections(values[name])
    text, typed = toml_text.text_in(old), toml_text.values_in(old)
    if typed:
        # Reading the old file refuses one from a newer version, or with a key that would be lost.
        text = edited(text, _keys(record, read(old), typed, values))
    else:
        text = (text and text.rstrip("\n") + "\n") + toml_text.section({**header, **values})
    if "\r\n" in files.decode(old):
        text = text.replace("\n", "\r\n")
    data = files.within_size(text.encode(), toml_text.LARGEST_FILE)
    with suppress(RpgkitError):
        if plain(read(data)) == plain(record):
            return data
    if typed:
        raise LayoutLost(translate("the layout of this file cannot hold the new values."))
    raise RpgkitError("this would not read back as it is, so nothing was saved.")


def foreign(record: Record) -> RpgkitError:
    return RpgkitError(
        "{kind} is not one of a system's own classes, so a file could not give it back. "
        "Use the system's class, or define a System with yours.",
        kind=type(record).__name__,
    )


def _is_wide(kind: Kind) -> bool:
    inner = kind.kind if isinstance(kind, Many) else None
    return isinstance(inner, Nested) and len(fields_of(inner.record)) > _FIELDS_ON_A_LINE


def _table(record: Record) -> dict[str, Any]:
    """TOML has no None. A key is left out for it, or left empty if it has another default."""
    table, follows = {}, record.starting_values()
    for name, field in fields_of(type(record)).items():
        if (value := getattr(record, name)) is not None:
            table[name] = _plain(field.kind, value)
        elif follows.get(name, field.default) is not None:
            table[name] = ""
    return table


def _plain(kind: Kind, value: Any) -> Any:
    if isinstance(kind, Maybe):
        return "" if value is None else _plain(kind.kind, value)
    if isinstance(kind, Many):
        return [_plain(kind.kind, entry) for entry in value]
    if isinstance(kind, Nested):
        if type(value) is not kind.record:
            raise foreign(value)
        return _table(value)
    return plain(value)


def _change(new: Any, old: Any, typed: Any, value: Any) -> Change:
    """From `old`, which the file holds as `typed`, to `new`, which is written as `value`."""
    if isinstance(new, Record) and isinstance(old, Record) and isinstance(typed, dict):
        return _keys(new, old, typed, value)
    is_list = isinstance(new, tuple) and isinstance(old, tuple) and isinstance(typed, list)
    if not (is_list and typed):
        return Put(value)
    changes: list[tuple[int | None, Change | None]] = []
    for entry, was, whole in zip(new, _origins(new, old), value, strict=True):
        if was is None:
            changes.append((None, Put(whole)))
        else:
            same = entry == old[was]
            changes.append((was, None if same else _change(entry, old[was], typed[was], whole)))
    return Entries(changes)


def _keys(new: Record, old: Record, typed: Mapping[str, Any], values: Mapping[str, Any]) -> Keys:
    """Only what changed, so that the rest keeps its spelling."""
    keys, follows = {field_named(type(new), key): key for key in typed}, new.starting_values()
    changes = {}
    for name, value in new:
        key, was = keys.get(name, name), getattr(old, name)
        # A key that the file leaves to follow the others would now follow their new values.
        if value != was or (key not in typed and value != follows.get(name, value)):
            changes[key] = _change(value, was, typed.get(key), values.get(name))
    return Keys(changes)


def _origins(new: Sequence[Any], old: Sequence[Any]) -> list[int | None]:
    """Where each entry stood: as it is, or else under the same name, or else in the same spot."""
    found: dict[int, int] = {}
    for mark in (repr, _name):
        free, taken = defaultdict[str, deque[int]](deque), set(found.values())
        for was, entry in enumerate(old):
            if was not in taken:
                free[mark(entry)].append(was)
        for now, entry in enumerate(new):
            if now not in found and (alike := free[mark(entry)]):
                found[now] = alike.popleft()
    origins, taken = [found.get(now) for now in range(len(new))], set(found.values())
    matcher = SequenceMatcher[int | None](None, range(len(old)), list(origins), autojunk=False)
    for _, start, stop, first, last in matcher.get_opcodes():
        # Where as many come as go, they were edited. Otherwise some went and others came.
        if stop - start == last - first:
            for was, now in zip(range(start, stop), range(first, last), strict=True):
                if was not in taken and now not in found:
                    origins[now] = was
    return origins


def _name(entry: Any) -> str:
    """What tells an entry from the others: its name, or else its first field."""
    if isinstance(entry, Record):
        return repr(getattr(entry, "name", "") or next(iter(entry))[1])
    return repr(entry)
