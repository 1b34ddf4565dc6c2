"""Characters as TOML files that a person can edit."""

import re
from collections.abc import Mapping, MutableMapping
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from rpgkit.errors import RpgkitError, shown
from rpgkit.language import fold
from rpgkit.play import files
from rpgkit.rules import Character, find_system
from rpgkit.rules.kinds import Kind, Many, Maybe
from rpgkit.rules.records import Nested, Record, field_named, fields_of, plain
from rpgkit.rules.system import system_of

FORMAT = 1
LARGEST_FILE = 200_000


def split_header(data: bytes) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keys that say what a file is, in either language, and all the others."""
    values = _document(data).unwrap()
    keys = [key for key in values if fold(key) in _HEADER]
    return {_HEADER[fold(key)]: values.pop(key) for key in keys}, values


def read_character(data: bytes) -> Character:
    header, values = split_header(data)
    if header.keys() != {"format", "system"}:
        raise RpgkitError(
            'a character file starts with the lines format = {newest} and system = "…".',
            newest=FORMAT,
        )
    files.require_format(header["format"], FORMAT)
    return find_system(header["system"]).character.model_validate(values)


def write_character(character: Character, old: bytes = b"") -> bytes:
    system = system_of(character)
    # Reading the old file refuses one from a newer version, or with a key that would be lost.
    before = read_character(old) if any(split_header(old)) else None
    document = _document(old)
    if before is None:
        document.update(format=FORMAT, system=system.id)
    elif type(before) is not type(character):
        raise RpgkitError("this file holds {name}, of another system.", name=shown(before.name))
    _merge(document, character, before)
    return files.within_size(_as_bytes(document), LARGEST_FILE)


def _as_bytes(document: tomlkit.TOMLDocument) -> bytes:
    text = document.as_string()
    if "\r\n" in text:
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    return text.encode()


_HEADER = {"format": "format", "system": "system", "systeme": "system", "document": "document"}
_MOST_DOTTED_KEYS, _DEEPEST_KEY = 1_000, 20


# Strings and comments come first, so that nothing inside them is touched.
_TYPED = re.compile(
    r'"{3}(?:\\.?|[^\\])*?(?:"{3,5}|\Z)|"(?:\\.|[^"\\\n])*"?'
    r"|'{3}.*?(?:'{3,5}|\Z)|'[^'\n]*'?|#[^\n]*"
    r"|(?P<space>[\xa0\u202f])|(?P<word>[\w-]+)",
    re.DOTALL,
)


def _as_toml(text: str) -> str:
    """What a French keyboard types and TOML forbids: no-break spaces, and accents in bare keys."""

    def mend(found: re.Match[str]) -> str:
        if found["space"]:
            return " "
        return f'"{found[0]}"' if found["word"] and not found[0].isascii() else found[0]

    return _TYPED.sub(mend, re.sub("\r(?!\n)", "\n", text))


def _text(data: bytes) -> str:
    text = _as_toml(files.decode(files.within_size(data, LARGEST_FILE)))
    bare = _TYPED.sub(lambda found: found["word"] or "_", text)
    keys = [
        line.partition("=")[0].count(".")
        for line in re.split("[\n,{]", bare)
        if "=" in line or line.lstrip().startswith("[")
    ]
    # The parser's time grows with the square of either.
    if sum(map(bool, keys)) > _MOST_DOTTED_KEYS or max(keys, default=0) > _DEEPEST_KEY:
        raise RpgkitError(
            "this file has too many dotted keys: the limit is {most}.", most=_MOST_DOTTED_KEYS
        )
    return text


def _document(data: bytes) -> tomlkit.TOMLDocument:
    text = _text(data)
    try:
        return tomlkit.parse(text)
    except (TOMLKitError, ValueError, RecursionError) as error:
        raise RpgkitError("this is not valid TOML: {problem}", problem=error) from None


def _merge(table: MutableMapping[str, Any], record: Record, before: Record | None) -> None:
    """Write only what changed, so that the rest keeps its spelling and its comments."""
    keys = {field_named(type(record), key): key for key in table}
    for name, field in fields_of(type(record)).items():
        key, value = keys.get(name, name), getattr(record, name)
        old: Any = getattr(before, name, None)
        # A key that the file leaves to follow the others would now follow their new values.
        drifts = key not in table and value != record.starting_values().get(name, value)
        if before is not None and value == old and not drifts:
            continue
        if value is None:
            table.pop(key, None)
        elif isinstance(value, Record) and isinstance(table.get(key), MutableMapping):
            _merge(table[key], value, old)
        elif value and isinstance(value, tuple) and isinstance(table.get(key), list):
            _merge_list(table[key], field.kind, value, old)
        else:
            inline = isinstance(table, tomlkit.items.InlineTable)
            table[key] = _item(field.kind, value, inline)


def _merge_list(items: list[Any], kind: Kind, new: tuple[Any, ...], old: tuple[Any, ...]) -> None:
    """Entries that stay are left in place, each with its comment."""
    inner = kind.kind if isinstance(kind, Many | Maybe) else kind
    inline = not isinstance(items, tomlkit.items.AoT)
    if old != new and sorted(map(repr, old)) == sorted(map(repr, new)) and inline:
        _reorder(items, old, new)
        return
    matcher = SequenceMatcher(
        None, list(map(_identity, old)), list(map(_identity, new)), autojunk=False
    )
    for _, start, stop, first, last in reversed(matcher.get_opcodes()):
        # Where as many come as go, they were edited. Otherwise some went and others came.
        edited = stop - start == last - first
        for index in () if edited else reversed(range(start, stop)):
            del items[index]
        for index, value in enumerate(new[first:last], start):
            if not edited:
                items.insert(index, _item(inner, value, inline))
            elif isinstance(items[index], MutableMapping):
                _merge(items[index], value, old[index])
            elif value != old[index]:
                items[index] = _item(inner, value, inline)


def _reorder(items: Any, old: tuple[Any, ...], new: tuple[Any, ...]) -> None:
    """Move whole lines of an array. tomlkit has no public way to move a value with its comment."""
    places = [
        place
        for place, line in enumerate(items._value)
        if line.value is not None and not isinstance(line.value, tomlkit.items.Null)
    ]
    lines = [
        (entry, items._value[place].value, items._value[place].comment)
        for entry, place in zip(old, places, strict=True)
    ]
    for index, entry in enumerate(new):
        _, value, comment = lines.pop(next(n for n, line in enumerate(lines) if line[0] == entry))
        items[index] = value
        items._value[places[index]].comment = comment


def _identity(value: Any) -> Any:
    """What tells an entry from the others: its name, or else its first field."""
    return (
        getattr(value, "name", "") or next(iter(value))[1] if isinstance(value, Record) else value
    )


def _item(kind: Kind, value: Any, inline: bool) -> Any:
    if isinstance(kind, Maybe):
        return _item(kind.kind, value, inline)
    if isinstance(kind, Many):
        array = tomlkit.array()
        array.extend(_item(kind.kind, item, inline=True) for item in value)
        return array.multiline(bool(value) and not inline)
    if isinstance(kind, Nested):
        table = tomlkit.inline_table() if inline else tomlkit.table()
        fields: Mapping[str, Any] = fields_of(kind.record)
        for name, field in fields.items():
            if (part := getattr(value, name)) is not None:
                table[name] = _item(field.kind, part, inline)
        return table
    return plain(value)
