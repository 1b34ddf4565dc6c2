"""Characters as TOML files that a person can edit."""

from rpgkit.errors import RpgkitError, shown
from rpgkit.play.storage import files, merging
from rpgkit.play.storage.toml_text import split_header
from rpgkit.rules import Character, find_system
from rpgkit.rules.rulebook.system import find_variant, system_ids, system_of

FORMAT = 1


def read_character(data: bytes) -> Character:
    header, values = split_header(data)
    if header.keys() != {"format", "system"}:
        raise RpgkitError(
            'a character file starts with the lines format = {newest} and system = "…".',
            newest=FORMAT,
        )
    files.require_format(header["format"], FORMAT)
    system = find_system(header["system"])
    try:
        return system.character.model_validate(values)
    except RpgkitError as error:
        for variant in (find_variant(system.stock, id) for id in system_ids()):
            if variant and _fits(variant.character, values):
                raise RpgkitError(
                    '{problem} For a sheet of {title}, write system = "{name}".',
                    problem=error,
                    title=variant.title,
                    name=variant.id,
                ) from None
        raise


def _fits(sheet: type[Character], values: object) -> bool:
    try:
        sheet.model_validate(values)
    except RpgkitError:
        return False
    return True


def write_character(character: Character, old: bytes = b"") -> bytes:
    def read(data: bytes) -> Character:
        if type(found := read_character(data)) is not type(character):
            raise RpgkitError("this file holds {name}, of another system.", name=shown(found.name))
        return found

    try:
        system = system_of(character)
    except RpgkitError:
        raise merging.foreign(character) from None
    return merging.written(character, {"format": FORMAT, "system": system.id}, old, read)
