"""Named outcomes and choices, in both languages."""

from enum import StrEnum
from functools import cached_property
from typing import Self

from rpgkit.language import current_language, fold, label_of


class Term(StrEnum):
    """A StrEnum whose members carry the rulebook's French word, and answer to it.

    A member is `id, French label`, with an English label too if the id does not give it.

    >>> class Degree(Term):
    ...     FUMBLE = "fumble", "Maladresse"
    >>> Degree(" MALADRESSE "), Degree.FUMBLE.label
    ('fumble', 'Fumble')
    """

    french: str
    english: str

    def __new__(cls, value: str, french: str = "", english: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_ = value
        member.french = french
        member.english = english or label_of(value)
        return member

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, str) or not value.strip():
            return None
        spellings = ((m, text) for m in cls for text in (m.value, m.french, m.english))
        return next((member for member, text in spellings if fold(text) == fold(value)), None)

    def __repr__(self) -> str:
        return repr(self.value)

    @property
    def label(self) -> str:
        return self.french if current_language() == "fr" and self.french else self.english

    @cached_property
    def rank(self) -> int:
        """The member's place in its table, from 0."""
        return type(self)._member_names_.index(self.name)
