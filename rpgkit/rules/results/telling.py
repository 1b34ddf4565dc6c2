"""What a move says of itself: what came of it, and where its numbers came from."""

from typing import NamedTuple, Self


class Event(NamedTuple):
    """Something that came of a move, as a translated sentence. It is `about` some people, by name,
    and the players are told of it only if they see them all.

    >>> Event("Ada goes down.", about=["Ada"]).about
    ['Ada']
    """

    text: str
    about: list[str] | tuple[str, ...] = ()


class Reason(int):
    """A number that carries its terms. It is their sum, so the two cannot disagree.

    >>> needed = Reason("Target", ("Battle", 8), ("Duty", 8), ("Wounds", 0))
    >>> needed + 0, needed.terms
    (16, (('Battle', 8), ('Duty', 8)))
    """

    title: str
    terms: tuple[tuple[str, int], ...]

    def __new__(cls, title: str, *terms: tuple[str, int]) -> Self:
        reason = super().__new__(cls, sum(value for _, value in terms))
        reason.title, reason.terms = title, tuple(term for term in terms if term[1])
        return reason
