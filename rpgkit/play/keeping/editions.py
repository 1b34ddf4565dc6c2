"""A saved game knows its variant. Its first line says which, and opening it runs no code."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, TypedDict

from rpgkit.errors import RpgkitError
from rpgkit.rules import Private, Record, Scene, System, Unlisted
from rpgkit.rules.rulebook.system import find_variant
from rpgkit.rules.state.settings import HouseRule
from rpgkit.rules.values.records import fields_of


class Variant(TypedDict):
    """`character` and `scene` are the fields that it adds."""

    id: str
    title: str
    settings: dict[str, int]
    code: bool
    character: list[str]
    scene: list[str]


def described(system: System) -> Variant | None:
    stock = system.stock
    if system.id == stock.id:
        return None
    character, scene = (
        [name for name in fields_of(ours) if name not in fields_of(theirs)]
        for ours, theirs in ((system.character, stock.character), (system.scene, stock.scene))
    )
    return Variant(
        id=system.id,
        title=system.title,
        settings=dict(system.house_rules),
        code=system.has_code,
        character=character,
        scene=scene,
    )


def system_for(stock: System, saved: Variant | None, wanted: System | None) -> System:
    """The rules to go on under: those that are `wanted`, if the saved game can have them."""
    _require_sound(saved)
    if wanted and wanted.stock.id == stock.id and wanted.id != stock.id:
        if not (saved and saved["code"]):
            return wanted
        if any(system.has_code and system.id == saved["id"] for system in wanted.lineage):
            return wanted
        raise RpgkitError("this is a game of {game}.", game=saved["title"])
    if saved is None:
        return stock
    if saved["code"] and (loaded := find_variant(stock, saved["id"])):
        # New settings are followed once the variant is asked for, so the file must keep the old.
        as_saved = _settings_in(saved, loaded)
        return loaded if as_saved == loaded.settings else loaded.with_settings(as_saved)
    plain = stock.variant(saved["id"], title=saved["title"], settings=_settings_in(saved, stock))
    return _to_read(plain, saved) if saved["code"] else plain


def _settings_in(saved: Variant, system: System) -> dict[str, int]:
    """The scene has the last word, so a setting that is gone or out of range stops nothing."""
    values = {setting.name: setting.by_the_book for setting in system.adjustable}
    for setting in system.adjustable:
        with suppress(KeyError, RpgkitError):
            values[setting.name] = setting.read(saved["settings"][setting.name])
    return values


def _to_read(system: System, saved: Variant) -> System:
    """The stock game, with room for the fields that the missing code added."""
    assert system.edition
    return replace(
        system,
        character=_with_room(system.character, saved["character"]),
        scene=_with_room(system.scene, saved["scene"]),
        edition=system.edition._replace(has_code=True, lacks_code=True),
    )


def _with_room(record: type[Record], names: list[str]) -> Any:
    unread = dict.fromkeys(names, Annotated[Any, Private(), Unlisted()])
    body = {"__annotations__": unread, "__module__": record.__module__, **dict.fromkeys(names)}
    return type(record.__name__, (record,), body)


def _require_sound(saved: Any) -> None:
    shape = {
        "id": str,
        "title": str,
        "settings": dict,
        "code": bool,
        "character": list,
        "scene": list,
    }
    if saved is not None and not (
        isinstance(saved, dict)
        and {key: type(value) for key, value in saved.items()} == shape
        and all(_may_be_a_field(name) for name in saved["character"] + saved["scene"])
    ):
        raise RpgkitError("this is not a game saved by rpgkit.")


def _may_be_a_field(name: object) -> bool:
    return (
        isinstance(name, str)
        and name.isidentifier()
        and name[0] != "_"
        and not hasattr(Record, name)
    )


def lacking_code(system: System) -> RpgkitError | None:
    if not (system.edition and system.edition.lacks_code):
        return None
    return RpgkitError(
        "This is a game of {title}, whose rules are not loaded, so it can only be read. "
        "To play on, open it with the Python file that defines the variant “{name}”.",
        title=system.title,
        name=system.id,
    )


def require_code(system: System) -> None:
    if refusal := lacking_code(system):
        raise refusal


def edition_of(system: System, scene: Scene) -> System:
    """A system, with the settings that a scene has."""
    return _under(system, getattr(scene, "house_rules", ()))


@lru_cache(maxsize=32)
def _under(system: System, house_rules: tuple[HouseRule, ...]) -> System:
    ours = {rule.name: rule.value for rule in house_rules}
    values = {
        s.name: type(s.by_the_book)(ours.get(s.name, s.by_the_book)) for s in system.adjustable
    }
    return system if values == system.settings else system.with_settings(values)
