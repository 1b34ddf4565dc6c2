"""Several rolls side by side."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, Any

from rpgkit import spreadsheets
from rpgkit.chance.nodes.core import Chance, expect_chance
from rpgkit.chance.notation.parser import dice
from rpgkit.chance.results.odds import Odds, exact
from rpgkit.chance.weighing.weights import in_order
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, unknown
from rpgkit.language import Said, translate

if TYPE_CHECKING:
    from sympy import Rational

Compared = Chance[Any] | Odds[Any] | str

MOST_ROLLS = 8
VIEWS = "exactly", "at_least", "at_most"


@dataclass(frozen=True)
class Comparison(Displayed):
    """The `odds` of each roll by its name, drawn as one `view`. `compare` makes one."""

    odds: Mapping[str, Odds[Any]]
    view: str = "exactly"

    @property
    def has_order(self) -> bool:
        return not any(type(o) in (str, Said) for odds in self.odds.values() for o in odds.counts)

    def _require_order(self) -> None:
        if not self.has_order:
            raise RpgkitError("{reason}", reason=no_order())

    def _named(self, name: str) -> Odds[Any]:
        """A roll by its name, or by notation as it was typed, whatever its spaces."""
        title = str(name) if str(name) in self.odds else " ".join(str(name).split())
        if title not in self.odds:
            raise unknown(name, self.odds)
        return self.odds[title]

    def beats(self, first: str, second: str) -> "Rational":
        """The chance that the first rolls strictly higher than the second."""
        mine, theirs = self._named(first), self._named(second)
        self._require_order()
        wins = below = 0
        for outcome in in_order(mine.counts | theirs.counts):
            wins += mine.counts.get(outcome, 0) * below
            below += theirs.counts.get(outcome, 0)
        return exact(Fraction(wins, mine.total * theirs.total))

    def is_never_worse(self, first: str, second: str) -> bool:
        """Whether the first is at least as likely as the second to reach each and every total.

        >>> compare("2d6", "d6+1", "d12").is_never_worse("2d6", "d6+1")
        True
        """
        mine, theirs = self._named(first), self._named(second)
        self._require_order()
        ours_below = theirs_below = 0
        for outcome in in_order(mine.counts | theirs.counts):
            ours_below += mine.counts.get(outcome, 0)
            theirs_below += theirs.counts.get(outcome, 0)
            if ours_below * theirs.total > theirs_below * mine.total:
                return False
        return True

    def to_frame(self) -> Any:
        """A pandas DataFrame, with a row for each outcome and a column for each roll."""
        return spreadsheets.frame(self.table_rows())

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write the table of `to_frame` to a CSV file."""
        spreadsheets.write_csv(self.table_rows(), path)

    def outcomes(self) -> list[Any]:
        """Those that any of the rolls can give, lowest first."""
        return in_order({outcome: 1 for odds in self.odds.values() for outcome in odds.counts})

    def table_rows(self) -> list[list[Any]]:
        outcomes, columns = self.outcomes(), []
        for odds in self.odds.values():
            column, below = [], 0
            for outcome in outcomes:
                ways = odds.counts.get(outcome, 0)
                shown = ways, odds.total - below, below + ways
                column.append(shown[VIEWS.index(self.view)] / odds.total)
                below += ways
            columns.append(column)
        return [["outcome", *self.odds], *map(list, zip(outcomes, *columns, strict=True))]


def no_order() -> str:
    return translate(
        "Words are neither high nor low. To rank faces, make them numbers or a StrEnum."
    )


def compare(
    *rolls: Compared | list[Compared] | Mapping[str, Compared], view: str = "exactly"
) -> Comparison:
    """Rolls on one chart, with their mean, their spread and who beats whom.

    Give Chances, odds or notation, a list of them, or a dictionary by name. `view` is "exactly",
    "at_least" or "at_most".

    >>> compare(dice("2d6"), dice("d12")).beats("2d6", "d12")
    1/2
    """
    if (view := view.replace(" ", "_")) not in VIEWS:
        raise unknown(view, VIEWS)
    listed = [entry for roll in rolls for entry in _with_names(roll)]
    if not 0 < len(listed) <= MOST_ROLLS:
        raise RpgkitError("Compare from 1 to {most} rolls.", most=MOST_ROLLS)
    named: dict[str, Odds[Any]] = {}
    for number, (name, given) in enumerate(listed, 1):
        roll = dice(given) if isinstance(given, str) else given
        name = str(name) or getattr(roll, "title", "") or translate("Roll {number}", number=number)
        odds = roll if isinstance(roll, Odds) else expect_chance(roll).odds()
        named[f"{name} ({number})" if name in named else name] = odds
    comparison = Comparison(named, view)
    if view != "exactly":
        comparison._require_order()
    return comparison


def _with_names(given: Any) -> list[tuple[Any, Any]]:
    if isinstance(given, Mapping) and not isinstance(given, Odds):
        return list(given.items())
    return [("", roll) for roll in (given if isinstance(given, list | tuple) else [given])]
