"""Which system a rule or a table comes from: the first that listed it. Others only borrow it."""

from collections.abc import Iterable
from typing import Any

_homes: dict[object, Any] = {}


def register(system: Any, parts: Iterable[object]) -> None:
    """A system that is made again under its id, as when a cell is run again, takes over."""
    for part in parts:
        if part not in _homes or _homes[part].id == system.id:
            _homes[part] = system


def system_of(part: object) -> Any:
    return _homes.get(part)
