"""How a game's lines go from each stored format to the next. Nothing else knows an old format.

Characters, documents and tables are still in their first format.
"""

from collections.abc import Callable
from typing import Any

from rpgkit.play.stored import TERM, store, vocabularies
from rpgkit.rules import System

Line = dict[str, Any]


def _terms_by_id(line: Line, system: System) -> Line:
    """Format 1 stored a term with the name of its class: {"@": "Degree.fumble"}."""

    def convert(data: Any) -> Any:
        if isinstance(data, list):
            return [convert(item) for item in data]
        if not isinstance(data, dict):
            return data
        if TERM not in data:
            return {key: convert(value) for key, value in data.items()}
        kind, _, value = str(data[TERM]).partition(".")
        named = (k for k in vocabularies(system._package) if k.__name__ == kind)
        return next((store(term) for k in named for term in k if term == value), {TERM: value})

    return line | {key: convert(line[key]) for key in ("arguments", "outcome") if key in line}


_STEPS: dict[int, Callable[[Line, System], Line]] = {1: _terms_by_id, 2: lambda line, _: line}
GAME_FORMAT = len(_STEPS) + 1


def upgraded(line: Line, found: int, system: System) -> Line:
    """A line of an older format, as the newest one holds it."""
    for version in range(found, GAME_FORMAT):
        line = _STEPS[version](line, system)
    return line
