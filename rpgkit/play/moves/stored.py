"""Arguments and outcomes as JSON, in a form that reads back without the rule that made them."""

from collections import namedtuple
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any

from rpgkit.chance.results.odds import fields_of
from rpgkit.rules import Character, FollowUp, PreparedScene, Record, Rule, Term
from rpgkit.rules.values.kinds import name_of
from rpgkit.rules.values.records import plain
from rpgkit.rules.values.sides import Unseen

TERM, _AMONG, FRACTION = "@", "among", "/"
UNSEEN = {TERM: Unseen.SOMEONE.value}


def store(value: Any) -> Any:
    if isinstance(value, Term):
        return {TERM: value.value, _AMONG: _family(type(value))}
    if isinstance(value, Rule):
        return value.id
    if isinstance(value, PreparedScene):
        return plain(value)
    if isinstance(value, Enum):
        return store(value.value)
    if isinstance(value, Character | FollowUp):
        return name_of(value)
    if isinstance(value, Record):
        return {name: store(part) for name, part in value}
    if names := fields_of(value):
        return {name: store(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {str(key): store(part) for key, part in value.items()}
    if isinstance(value, tuple | list):
        return [store(item) for item in value]
    if isinstance(value, Rational) and not isinstance(value, int):
        return {FRACTION: [int(value.numerator), int(value.denominator)]}
    return value if isinstance(value, int | str | None) else str(value)


def restore(data: Any, package: str) -> Any:
    """The stored value, with records as named tuples. A term that is gone stays as its id."""
    if isinstance(data, list):
        return tuple(restore(item, package) for item in data)
    if not isinstance(data, dict):
        return data
    if FRACTION in data:
        return Fraction(*data[FRACTION])
    if data == UNSEEN:
        return Unseen.SOMEONE
    if TERM in data:
        return _term(data[TERM], data.get(_AMONG), package)
    return _record(tuple(data), package)(*(restore(part, package) for part in data.values()))


@lru_cache(maxsize=256)
def _record(names: tuple[str, ...], package: str) -> Any:
    return namedtuple("Outcome", names, rename=True, module=package)


def vocabularies(package: str) -> list[type[Term]]:
    return [kind for kind in Term.__subclasses__() if kind.__module__.startswith(package)]


@lru_cache(maxsize=1024)
def _family(kind: type[Term]) -> str:
    """Its first ids. They tell apart two lists that share an id, and a list only grows at its
    end."""
    return " ".join(member.value for member in list(kind)[:2])


def _term(value: str, family: str | None, package: str) -> str:
    holders = [kind for kind in vocabularies(package) if value in kind._value2member_map_]
    # A variant's own terms are in no package of the game's.
    holders = holders or [
        k for k in vocabularies("") if value in k._value2member_map_ and _family(k) == family
    ]
    # A cell that was run again has left its older classes behind, so the newest comes first.
    fitting = [kind for kind in reversed(holders) if _family(kind) == family] or holders
    return fitting[0](value) if fitting else value
