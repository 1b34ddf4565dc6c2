"""Lists whose entries go by their names."""

from collections.abc import Iterable
from typing import Any, TypeVar

from rpgkit.language import translate
from rpgkit.rules.values import kinds
from rpgkit.rules.values.records import Character, Record

R = TypeVar("R", bound=Record)


def named(entries: Iterable[R], name: str) -> R:
    """The entry of a list that has this name.

    >>> named([Character(name="Sygil")], "sygil").name
    'Sygil'
    """
    by_name = {entry.name: entry for entry in entries}  # type: ignore[attr-defined]
    return by_name[kinds.pick(name, {known: known for known in by_name})]


def names(entries: Iterable[Any]) -> list[str]:
    """The name of each entry of a list."""
    return [entry.name for entry in entries]


def replacing(entries: Iterable[R], name: str, new: R | None) -> tuple[R, ...]:
    """The list with the entry of this name replaced, added at the end, or removed by None."""
    by_name = {entry.name: entry for entry in entries} | {name: new}  # type: ignore[attr-defined]
    return tuple(entry for entry in by_name.values() if entry is not None)


def oneself(who: Character, person: Character) -> str:
    """The objection of a move that needs someone other than `who`, for `Unless`.

    >>> oneself(Character(name="Ada"), Character(name="Ada"))
    'Choose someone other than Ada.'
    """
    return (
        translate("Choose someone other than {name}.", name=who.name)
        if person.name == who.name
        else ""
    )
