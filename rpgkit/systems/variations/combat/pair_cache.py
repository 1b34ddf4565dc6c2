"""What one sheet can do to another changes far less often than the sheets do."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from rpgkit.rules import is_heard
from rpgkit.systems.variations.basics.caches import Memory
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.values import values

Function = TypeVar("Function", bound=Callable[..., Any])


def _fighting_state(who: Character) -> Memory:
    """Shared by the sheets that hit and dodge alike: damage counts only through its state."""
    now = values(who)
    if now.fighting_state is None:
        stance = tuple(who.stance.__dict__.values())
        key = who.name, who.base_five, who.located, now.wound.penalty, now.standing, stance
        now.fighting_state = now.lasting.setdefault(key, Memory())
    return now.fighting_state


def cached_for_pair(function: Function) -> Function:
    """A function of two sheets is worked out once, for as long as both hit and dodge alike. For
    a listener it is worked out afresh, so that it gives its reasons."""

    @wraps(function)
    def recalled(who: Character, other: Character, *arguments: Any) -> Any:
        if is_heard():
            return function(who, other, *arguments)
        known, key = _fighting_state(who), (function, _fighting_state(other), arguments)
        try:
            return known[key]
        except KeyError:
            return known.setdefault(key, function(who, other, *arguments))

    return cast("Function", recalled)
