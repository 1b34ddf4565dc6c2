"""Sets, whose order changes from one Python process to the next. A seeded roll must not."""

from collections.abc import Iterable, MappingView, Sequence, Set
from enum import Enum
from numbers import Real
from typing import Any

from rpgkit.chance.budget import require
from rpgkit.chance.results.odds import fields_of
from rpgkit.errors import RpgkitError, shown


def is_unordered(items: object) -> bool:
    # A dictionary's keys are a Set too, but in the order that they were written.
    return isinstance(items, Set) and not isinstance(items, MappingView | Sequence)


def in_steady_order(faces: Iterable[Any]) -> Iterable[Any]:
    """The faces as they are if they have an order, and otherwise sorted by their values."""
    if not is_unordered(faces):
        return faces
    listed = list(faces)
    require("sides", len(listed))
    return sorted(listed, key=_key)


def _key(face: Any) -> tuple[Any, ...]:
    """A key that orders faces of any mix of kinds, and owes nothing to a hash or an address."""
    if face is None:
        return (0,)
    if isinstance(face, Real):
        return (1, face)
    if isinstance(face, Enum):
        return (2, type(face).__qualname__, face.name)
    if isinstance(face, str):
        return (3, face)
    if isinstance(face, tuple):
        return (4, *map(_key, face))
    if isinstance(face, frozenset):
        return (5, *sorted(map(_key, face)))
    kind = type(face)
    if names := [n for n in fields_of(face) if not isinstance(vars(kind).get(n), property)]:
        return (6, kind.__qualname__, *(_key(getattr(face, name)) for name in names))
    raise RpgkitError(
        "A set has no order, and {value} cannot be sorted. Give the faces as a list.",
        value=shown(face),
    )
