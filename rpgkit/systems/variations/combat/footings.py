"""What one sheet can do to another changes far less often than the sheets do."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from rpgkit.systems.variations.basics.sameness import Memory
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.values import values

Function = TypeVar("Function", bound=Callable[..., Any])


def _footing(who: Character) -> Memory:
    """Shared by the sheets that hit and dodge alike: damage counts only through its state."""
    kept = who.__dict__
    if "footing" not in kept:
        now, stance = values(who), tuple(who.stance.__dict__.values())
        key = who.name, who.base_five, who.located, now.wound.penalty, now.standing, stance
        kept["footing"] = now.lasting.setdefault(key, Memory())
    return kept["footing"]  # type: ignore[no-any-return]


def face_to_face(function: Function) -> Function:
    """Marks a function of two sheets that is worked out once for each footing of the two."""

    @wraps(function)
    def recalled(who: Character, other: Character, *arguments: Any) -> Any:
        known, key = _footing(who), (function, _footing(other), arguments)
        try:
            return known[key]
        except KeyError:
            return known.setdefault(key, function(who, other, *arguments))

    return cast("Function", recalled)
