"""Tables that a rule can give, described without saying how they are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from rpgkit.display import Displayed
from rpgkit.errors import unknown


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
