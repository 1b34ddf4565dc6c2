"""Several rolls side by side."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, Any

from rpgkit import spreadsheets
from rpgkit.chance.core import Chance, expect_chance
from rpgkit.chance.notation import dice
from rpgkit.chance.odds import Odds, exact
from rpgkit.chance.weights import in_order
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, unknown
from rpgkit.language import translate

if TYPE_CHECKING:
    from sympy import Rational

MOST_ROLLS = 8
VIEWS = "exactly", "at_least", "at_most"


@dataclass(frozen=True)
class Comparison(Displayed):
    """The `odds` of each roll by its name, drawn as one `view`. `compare` makes one."""

    odds: Mapping[str, Odds[Any]]
    view: str = "exactly"

    def beats(self, first: str, second: str) -> "Rational":
        """The chance that the first rolls strictly higher than the second."""
        for name in (first, second):
            if name not in self.odds:
                raise unknown(name, self.odds)
        mine, theirs = self.odds[first], self.odds[second]
        wins = below = 0
        for outcome in in_order(mine._counts | theirs._counts):
            wins += mine._counts.get(outcome, 0) * below
            below += theirs._counts.get(outcome, 0)
        return exact(Fraction(wins, mine._total * theirs._total))

    def to_frame(self) -> Any:
        """A pandas DataFrame, with a row for each outcome and a column for each roll."""
        return spreadsheets.frame(self._rows())

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write the table of `to_frame` to a CSV file."""
        spreadsheets.write_csv(self._rows(), path)

    def _rows(self) -> list[list[Any]]:
        outcomes = in_order({outcome: 1 for odds in self.odds.values() for outcome in odds._counts})
        columns = []
        for odds in self.odds.values():
            column, below = [], 0
            for outcome in outcomes:
                ways = odds._counts.get(outcome, 0)
                shown = ways, odds._total - below, below + ways
                column.append(shown[VIEWS.index(self.view)] / odds._total)
                below += ways
            columns.append(column)
        return [["outcome", *self.odds], *map(list, zip(outcomes, *columns, strict=True))]


def compare(
    *rolls: Chance[Any] | str | Mapping[str, Chance[Any] | str], view: str = "exactly"
) -> Comparison:
    """Rolls on one chart, with their mean, their spread and who beats whom.

    Give Chances or notation, or a dictionary of them by name. `view` is "exactly", "at_least" or
    "at_most".

    >>> compare(dice("2d6"), dice("d12")).beats("2d6", "d12")
    1/2
    """
    if (view := view.replace(" ", "_")) not in VIEWS:
        raise unknown(view, VIEWS)
    named: dict[str, Chance[Any]] = {}
    for roll in rolls:
        for name, given in roll.items() if isinstance(roll, Mapping) else [("", roll)]:
            chance = dice(given) if isinstance(given, str) else expect_chance(given)
            name = (
                str(name)
                or getattr(chance, "title", "")
                or translate("Roll {number}", number=len(named) + 1)
            )
            named[f"{name} ({len(named) + 1})" if name in named else name] = chance
    if not 0 < len(named) <= MOST_ROLLS:
        raise RpgkitError("Compare from 1 to {most} rolls.", most=MOST_ROLLS)
    return Comparison({name: chance.odds() for name, chance in named.items()}, view)
