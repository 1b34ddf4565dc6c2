"""Notation that other tools read in another way, and a spelling of each thing that it may mean."""

from collections.abc import Sequence
from typing import NamedTuple

from rpgkit.errors import RpgkitError
from rpgkit.language import translate


class Meaning(NamedTuple):
    """The whole notation, rewritten, and what one writes it for: "to test the total"."""

    notation: str
    purpose: str


class Ambiguous(RpgkitError):
    """A question in one line. A page offers its `meanings` as buttons."""

    def __init__(self, meanings: Sequence[Meaning]) -> None:
        self.meanings = meanings
        spellings = [f"{meaning.notation.strip()} {meaning.purpose}" for meaning in meanings]
        question = translate(
            "Dice rollers read this in different ways. Write {spellings}.",
            spellings=translate(", or ").join(spellings),
        )
        super().__init__("{question}", question=question)

    def __reduce__(self) -> tuple[object, ...]:
        return Ambiguous, (self.meanings,)


class DepthNote(NamedTuple):
    """A depth that was left out is still stated, since the odds depend on it."""

    typed: str
    depth: int

    @property
    def text(self) -> str:
        return translate(
            "In {typed}, a die explodes {other} times at most.", typed=self.typed, other=self.depth
        )
