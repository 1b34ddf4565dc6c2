"""Arguments and outcomes as JSON, in a form that reads back without the rule that made them."""

from collections import namedtuple
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any

from rpgkit.chance.odds import fields_of
from rpgkit.rules import Character, Record, Term

_TERM, _FRACTION = "@", "/"


def store(value: Any) -> Any:
    if isinstance(value, Term):
        return {_TERM: f"{type(value).__name__}.{value}"}
    if isinstance(value, Enum):
        return store(value.value)
    if isinstance(value, Character):
        return value.name
    if isinstance(value, Record):
        return {name: store(part) for name, part in value}
    if names := fields_of(value):
        return {name: store(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {str(key): store(part) for key, part in value.items()}
    if isinstance(value, tuple | list):
        return [store(item) for item in value]
    if isinstance(value, Rational) and not isinstance(value, int):
        return {_FRACTION: [int(value.numerator), int(value.denominator)]}
    return value if isinstance(value, int | str | None) else str(value)


def restore(data: Any, package: str) -> Any:
    """The stored value, with records as named tuples. A term that is gone stays as its id."""
    if isinstance(data, list):
        return tuple(restore(item, package) for item in data)
    if not isinstance(data, dict):
        return data
    if _FRACTION in data:
        return Fraction(*data[_FRACTION])
    if _TERM in data:
        return _term(str(data[_TERM]), package)
    return _record(tuple(data), package)(*(restore(part, package) for part in data.values()))


@lru_cache(maxsize=256)
def _record(names: tuple[str, ...], package: str) -> Any:
    return namedtuple("Outcome", names, rename=True, module=package)


def _term(tag: str, package: str) -> str:
    kind, _, value = tag.partition(".")
    for enum in Term.__subclasses__():
        if enum.__name__ == kind and enum.__module__.startswith(package):
            return next((member for member in enum if member == value), value)
    return value
