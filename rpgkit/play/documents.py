"""Characters and documents share one kind of file, and one pair of functions."""

from typing import Any, TypeVar

import tomlkit

from rpgkit.errors import RpgkitError, shown
from rpgkit.language import fold
from rpgkit.play import characters, files
from rpgkit.rules import Character, Document, PreparedScene, find_system
from rpgkit.rules.kinds import Kind, Many, pick
from rpgkit.rules.records import Nested, field_named, fields_of
from rpgkit.rules.system import PREPARED, home_of

D = TypeVar("D", bound=Document | PreparedScene)

FORMAT = 1
LARGEST_FILE = characters.LARGEST_FILE

_FIELDS_ON_A_LINE = 5


def load(path: files.AnyPath) -> Any:
    """Read a character or a document, such as a map, from a TOML file, whatever its system."""
    with files.about(path):
        data = files.read_bytes(files.located(path), LARGEST_FILE)
        header, values = characters.split_header(data)
        keys = {field_named(kind, key) for key in values for kind in (Character, PreparedScene)}
        if "document" in header or ("title" in keys and "name" not in keys):
            return _read(header, values)
        return characters.read_character(data)


def save(record: Character | Document | PreparedScene, path: files.AnyPath) -> None:
    """Write a character, a document or a prepared scene to a TOML file, which keeps its comments.

    >>> from tempfile import TemporaryDirectory
    >>> from rpgkit import System
    >>> hero = System(id="tale", title="A tale", chapters=[]).new_character("Ada")
    >>> with TemporaryDirectory() as folder:
    ...     save(hero, f"{folder}/hero.toml")
    ...     load(f"{folder}/hero.toml") == hero
    True
    """
    file = files.located(path)
    with files.about(path):
        old = files.read_bytes(file, LARGEST_FILE) if file.exists() else b""
        if isinstance(record, Document | PreparedScene):
            files.write_whole(file, write_document(record, old))
        else:
            files.write_whole(file, characters.write_character(record, old))


def read_document(data: bytes, kind: type[D]) -> D:
    found = _read(*characters.split_header(data))
    if not isinstance(found, kind):
        name = found.title if isinstance(found, PreparedScene) else found.name
        raise RpgkitError("this file holds {name}, of another system.", name=shown(name))
    return found


def write_document(record: Document | PreparedScene, old: bytes = b"") -> bytes:
    system, field = home_of(record)
    text = characters._document(old)
    # Reading the old file refuses one from a newer version, or one that holds something else.
    before = read_document(old, type(record)) if text else None
    if before is None:
        text.update(format=FORMAT, system=system.id, document=field)
    characters._merge(text, record, before)
    for name, parameter in fields_of(type(record)).items():
        if _is_long_list(parameter.kind) and (entries := getattr(record, name)) and before is None:
            # A section for each entry is easier to edit than one very long line.
            del text[name]
            sections = tomlkit.aot()
            for entry in entries:
                sections.append(characters._item(Nested(type(entry)), entry, inline=False))
            text[name] = sections
    return files.within_size(characters._as_bytes(text), LARGEST_FILE)


def _is_long_list(kind: Kind) -> bool:
    inner = kind.kind if isinstance(kind, Many) else None
    return isinstance(inner, Nested) and len(fields_of(inner.record)) > _FIELDS_ON_A_LINE


def _read(header: dict[str, Any], values: dict[str, Any]) -> Document | PreparedScene:
    if "format" in header:
        files.require_format(header["format"], FORMAT)
    if len(header) < 3:
        raise RpgkitError(
            'a document starts with the lines format = {newest}, system = "…" and document = "…".',
            newest=FORMAT,
        )
    system = find_system(header["system"])
    if fold(str(header["document"])) == PREPARED:
        return system._read_prepared(values)
    field = field_named(system.scene, str(header["document"]))
    kind = system.documents[pick(field, {name: name for name in system.documents})]
    return kind.model_validate(values)
