"""Characters and documents share one kind of file, and one pair of functions."""

import warnings
from itertools import count
from os.path import lexists
from pathlib import Path
from typing import Any, TypeVar

from rpgkit.errors import RpgkitError, shown
from rpgkit.language import fold, translate
from rpgkit.play.storage import characters, files, house_rules, merging
from rpgkit.play.storage.toml_text import LARGEST_FILE, split_header
from rpgkit.rules import Character, Document, PreparedScene, System, find_system
from rpgkit.rules.rulebook.system import PREPARED, home_of
from rpgkit.rules.values.kinds import pick
from rpgkit.rules.values.records import field_named

D = TypeVar("D", bound=Document | PreparedScene)
Saved = Character | Document | PreparedScene | System

FORMAT = 1


def load(path: files.AnyPath) -> Any:
    """Read a character, house rules, or a document such as a map, from a TOML file."""
    with files.about(path):
        data = files.read_bytes(files.located(path), LARGEST_FILE)
        header, values = split_header(data)
        if house_rules.is_house_rules(header):
            return house_rules.read_house_rules(data)
        keys = {field_named(kind, key) for key in values for kind in (Character, PreparedScene)}
        if "document" in header or ("title" in keys and "name" not in keys):
            return _read(header, values)
        return characters.read_character(data)


def save(record: Saved, path: files.AnyPath) -> None:
    """Write a character, a document or a prepared scene to a TOML file, which keeps its comments.

    A variant that is settings alone saves too.

    >>> from tempfile import TemporaryDirectory
    >>> from rpgkit import System
    >>> hero = System(id="tale", title="A tale", chapters=[]).new_character("Ada")
    >>> with TemporaryDirectory() as folder:
    ...     save(hero, f"{folder}/hero.toml")
    ...     load(f"{folder}/hero.toml") == hero
    True
    """
    if not isinstance(record, Saved):
        raise RpgkitError(
            "save takes a character, a prepared scene or a document, not {value}.",
            value=shown(record),
        )
    file = files.located(path)
    with files.about(path):
        old = files.read_bytes(file, LARGEST_FILE) if file.exists() else b""
        try:
            files.write_whole(file, _write(record, old))
        except merging.LayoutLost:
            _save_afresh(file, _write(record, b""), old)


def _write(record: Saved, old: bytes) -> bytes:
    if isinstance(record, System):
        return house_rules.write_house_rules(record, old)
    if isinstance(record, Character):
        return characters.write_character(record, old)
    return write_document(record, old)


def _save_afresh(file: Path, data: bytes, old: bytes) -> None:
    names = (file.with_name(f"{file.name}.old-{number}") for number in count(1))
    kept = next(name for name in names if not lexists(name))
    files.write_whole(kept, old)
    files.write_whole(file, data)
    news = translate(
        "{name} is saved in a new layout. The old file, with its comments, is kept as {kept}.",
        name=file.name,
        kept=kept.name,
    )
    warnings.warn(news, stacklevel=3)


def read_document(data: bytes, kind: type[D]) -> D:
    found = _read(*split_header(data))
    if not isinstance(found, kind):
        name = found.title if isinstance(found, PreparedScene) else found.name
        raise RpgkitError("this file holds {name}, of another system.", name=shown(name))
    return found


def write_document(record: Document | PreparedScene, old: bytes = b"") -> bytes:
    system, field = home_of(record)
    header = {"format": FORMAT, "system": system.id, "document": field}
    return merging.written(
        record, header, old, lambda data: read_document(data, type(record)), sections=True
    )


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
        return system.read_prepared(values)
    field = field_named(system.scene, str(header["document"]))
    kind = system.documents[pick(field, {name: name for name in system.documents})]
    return kind.model_validate(values)
