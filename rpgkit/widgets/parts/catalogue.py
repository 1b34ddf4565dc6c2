"""Finding things by a few typed letters, in English or French, with or without accents."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from rpgkit.language import LANGUAGES, current_language, fold, speaking
from rpgkit.play import Game
from rpgkit.rules import Listed, System

T = TypeVar("T")
MOST_FOUND = 8


def in_every_language(say: Callable[[], T]) -> list[T]:
    said = []
    for code in LANGUAGES:
        with speaking(code):
            said.append(say())
    return said


def rank(query: str, names: Iterable[str], texts: Iterable[str] = ()) -> int | None:
    """How well something fits: 0 for its very name, up to 3 for its text, and None for not at
    all."""
    words, whole = [fold(word) for word in query.split()], fold(query)
    folded = [fold(name) for name in names]
    if not words:
        return None
    if any(name.startswith(whole) for name in folded):
        return 0 if whole in folded else 1
    if any(all(word in name for word in words) for name in folded):
        return 2
    return (
        3
        if len(whole) > 3 and any(all(word in fold(text) for word in words) for text in texts)
        else None
    )


@lru_cache(maxsize=16)
def _listed(system: System) -> dict[str, Sequence[Listed]]:
    return dict(
        zip(
            LANGUAGES,
            in_every_language(lambda: list(system.catalogue() if system.catalogue else ())),
            strict=True,
        )
    )


def find_listed(system: System, query: str, addable: bool = False) -> list[tuple[int, int, Listed]]:
    """What fits in a system's catalogue, the best first: its rank, its place, and itself."""
    listed = _listed(system)
    found = []
    for place, entry in enumerate(listed[current_language()]):
        twins = [entries[place] for entries in listed.values()]
        fit = rank(query, (twin.title for twin in twins), (twin.text for twin in twins))
        found += [(fit, place, entry)] if fit is not None and (entry.field or not addable) else []
    return sorted(found, key=lambda hit: hit[:2])[:MOST_FOUND]


def with_listed(system: System, who: Any, place: int) -> tuple[str, Any]:
    """The field of a sheet that an entry of the catalogue joins, and its value with that entry."""
    listed = _listed(system)[current_language()][place]
    held = getattr(who, listed.field)
    return listed.field, [*held, listed.entry] if isinstance(held, tuple) else listed.entry


def add_listed(game: Game, who: str, place: int, secret: bool) -> str:
    """Put an entry of the catalogue on a sheet. The result is the field that it joined."""
    field, value = with_listed(game.system, game[who], place)
    game.edit(who, field, value, secret)
    return field
