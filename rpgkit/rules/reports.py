"""Tables and maps that a rule can give, described without saying how they are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from rpgkit.display import Displayed
from rpgkit.errors import unknown
from rpgkit.rules.turns import Invitation


def signed(number: int) -> str:
    """A modifier as a rulebook prints it.

    >>> signed(2), signed(-2)
    ('+2', '−2')
    """
    return f"{number:+}".replace("-", "−")


@dataclass(frozen=True)
class Percent:
    """A probability in a report. `signed` shows it as a gain or a loss."""

    value: Any
    signed: bool = False

    @property
    def fraction(self) -> Fraction:
        return Fraction(int(self.value.numerator), int(self.value.denominator))


@dataclass(frozen=True)
class Report(Displayed):
    """A table with a title. `best` is the row to highlight, and `heat` tints each Percent.

    Its texts are shown as they are, so pass them through `translate`.

    >>> Report("Ranges", ("Weapon", "Metres"), [("Bow", 60)]).column("Metres")
    [60]
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    note: str = ""
    best: int | None = None
    heat: bool = False

    def column(self, name: str | int) -> list[Any]:
        """The exact values of one column, by heading or by position."""
        if isinstance(name, str) and name not in self.columns:
            raise unknown(name, self.columns)
        index = self.columns.index(name) if isinstance(name, str) else name
        cells = [row[index] for row in self.rows]
        return [cell.value if isinstance(cell, Percent) else cell for cell in cells]


@dataclass(frozen=True)
class Token:
    """Something that stands in a place. `tone` picks one of a few colours, such as a side's."""

    label: str
    tone: int = 0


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
    """

    title: str
    places: Sequence[Place]
    links: Sequence[tuple[int, int]] = ()
    note: str = ""
    link_tones: Sequence[int] = ()
    grid: tuple[int, int] = (1, 1)
