"""Maps that a rule can give, described without saying how they are drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rpgkit.display import Displayed
from rpgkit.rules.results.turns import Invitation


@dataclass(frozen=True)
class Token:
    """Something that stands in a place. `tone` picks one of a few colours, such as a side's.

    `moves(place)` is the move that takes it to the place of that label, by a click or a drag.
    """

    label: str
    tone: int = 0
    moves: Callable[[str], Invitation] | None = None


@dataclass(frozen=True)
class Place:
    """A zone or a world, on a grid of whole cells. A click on it opens its invitation.

    On a large grid, `caption` is a few figures over the place, and one with no label is a dot.
    """

    label: str
    column: int
    row: int
    tokens: Sequence[Token] = ()
    tone: int | None = None
    opens: Invitation | None = None
    caption: str = ""


@dataclass(frozen=True)
class Diagram(Displayed):
    """A map: places, and links between them by position in `places`.

    `link_tones` colours the links, in order, and `grid` is the least number of columns and rows.
    `outside` are the tokens that wait to be put on it.
    """

    title: str
    places: Sequence[Place]
    links: Sequence[tuple[int, int]] = ()
    note: str = ""
    link_tones: Sequence[int] = ()
    grid: tuple[int, int] = (1, 1)
    outside: Sequence[Token] = ()
