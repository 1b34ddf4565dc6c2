"""A set of house rules as a small TOML file, read with the same care as a character."""

from functools import lru_cache
from typing import Annotated, Any

from rpgkit.errors import RpgkitError, shown, within
from rpgkit.language import fold
from rpgkit.play.storage import files, merging
from rpgkit.play.storage.toml_text import split_header
from rpgkit.rules import Label, Record, System, find_system
from rpgkit.rules.values.records import field_named, plain

FORMAT, HOUSE_RULES = 1, "house_rules"
_USUAL_ID = "ours"


def read_house_rules(data: bytes) -> System:
    stock, record = _read(data)
    given = {name: value for name, value in plain(record).items() if value is not None}
    return stock.variant(given.pop("id"), title=given.pop("title"), settings=given)


def write_house_rules(system: System, old: bytes = b"") -> bytes:
    if system.has_code:
        raise RpgkitError(
            "{title} has rules of its own, which only its Python file can hold.", title=system.title
        )
    stock = system.stock
    named = {} if system.id == stock.id else {"id": system.id, "title": system.title}

    def read(data: bytes) -> Record:
        found, record = _read(data)
        if found.id != stock.id:
            raise RpgkitError("these are house rules for {game}.", game=found.title)
        return record

    header = {"format": FORMAT, "system": stock.id, "document": HOUSE_RULES}
    return merging.written(_kind(stock)(**named, **system.house_rules), header, old, read)


def _read(data: bytes) -> tuple[System, Record]:
    header, values = split_header(data)
    if "format" in header:
        files.require_format(header["format"], FORMAT)
    if len(header) < 3 or not is_house_rules(header):
        raise RpgkitError(
            'house rules start with the lines format = {newest}, system = "…" and '
            'document = "house_rules".',
            newest=FORMAT,
        )
    stock = find_system(header["system"])
    for key, value in values.items():
        if field_named(_kind(stock), key) in stock.settings and _is_doubtful(value):
            doubt = RpgkitError(
                "{value} could be misread. Write a plain whole number, or true or false, "
                "or remove the line to keep the rulebook's value.",
                value=shown(value),
            )
            raise within(key, doubt)
    return stock, _kind(stock).model_validate(values)


def _is_doubtful(value: object) -> bool:
    """1.000 may be a thousand, and a divisor of "5 %" would be read as a fifth."""
    return isinstance(value, float) or (isinstance(value, str) and (not value or "%" in value))


def is_house_rules(header: dict[str, Any]) -> bool:
    return fold(str(header.get("document"))) in ("houserules", "reglesmaison")


@lru_cache(maxsize=16)
def _kind(system: System) -> type[Record]:
    """A record with a field for each setting. One that is left out is the rulebook's."""
    settings = {
        s.name: Annotated[(int if s.span else bool) | None, s.span, Label(s.english)]
        for s in system.adjustable
    }
    body = {
        "__module__": system.package,
        "__annotations__": {"id": str, "title": str, **settings},
        **{"id": _USUAL_ID, "title": ""},
        **dict.fromkeys(settings),
    }
    return type("HouseRules", (Record,), body)
