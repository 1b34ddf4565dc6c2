"""Averages over played fights, with the luck of their dice taken out.

The exact odds say what each roll gives on average. So if a side's rolls ran high in the fights
played so far, what that did to the results is known to be noise, and a least-squares line takes it
out (the method of control variates). A close fight then needs about half as many.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import sqrt
from typing import Any, NamedTuple

from rpgkit.chance import Chance
from rpgkit.chance.budget import LimitError

_MEASURES = 3
LUCKS = 2 * _MEASURES
# With fewer wins or losses than this, the line would be mostly noise itself.
_ENOUGH_OF_EACH = 25
_LEAST_NOISE_LEFT = 0.25
# An estimate stops once its interval is narrow, which favours the runs that flatter the line.
# Without this allowance, the interval holds the truth 94 times in 100.
_FOR_STOPPING_EARLY = 1.1
# A luck that varies less than this says nothing, or nothing that the others have not said.
_LEAST_SPREAD = 1e-6
_Z = 1.959964


class Luck:
    """How far rolls fell from their exact averages, by a system's `Combat.luck`."""

    def __init__(self, measures: Callable[[Any], Sequence[int]]) -> None:
        self._measures = measures
        self._promised = lru_cache(maxsize=1024)(self._averages)

    def _averages(self, chance: Chance[Any]) -> list[float]:
        try:
            counts, total = chance.odds().weights
        except LimitError:
            return []
        weighed = ([count * value for value in self._measures(o)] for o, count in counts.items())
        return [sum(column) / total for column in zip(*weighed, strict=True)][:_MEASURES]

    def add(
        self, luck: list[float], side: int, chance: Chance[Any], outcome: Any, weight: float = 1
    ) -> None:
        if got := self._measures(outcome):
            for measure, promised in enumerate(self._promised(chance)):
                luck[side * _MEASURES + measure] += weight * (got[measure] - promised)


class Averages(NamedTuple):
    """`low` and `high` are the 95 % interval of the first of the `means`."""

    means: Sequence[float]
    low: float
    high: float


class Tally:
    """Running sums over fights. The first of a fight's results is 1 for a win, and else 0."""

    def __init__(self, results: int) -> None:
        self.played = 0
        self._sums = [0.0] * (LUCKS + results)
        # Each luck, and the win, multiplied by every column.
        self._products = [[0.0] * (LUCKS + results) for _ in range(LUCKS + 1)]

    def add(self, luck: Sequence[float], results: Sequence[int]) -> None:
        row = [*luck, *results]
        self.played += 1
        self._sums = _plus(self._sums, 1, row)
        self._products = [_plus(sums, row[i], row) for i, sums in enumerate(self._products)]

    def averages(self) -> Averages:
        played, won = self.played, self._sums[LUCKS]
        means, worth = [total / played for total in self._sums], float(played)
        if min(won, played - won) >= _ENOUGH_OF_EACH:
            fair, noise_left = self._without_luck(means)
            if noise_left < 1:
                means, worth = fair, played / max(noise_left, _LEAST_NOISE_LEFT)
        share = min(max(means[LUCKS], 0), 1)
        return Averages(means[LUCKS:], *interval(share * worth, worth))

    def _without_luck(self, means: list[float]) -> tuple[list[float], float]:
        """The means at average luck, and the share of the wins' variance that is left."""
        played = self.played
        spreads = [_plus(row, -self._sums[i], means) for i, row in enumerate(self._products)]
        whole, lines = spreads[LUCKS][LUCKS], 0
        for luck in range(LUCKS):
            if spreads[luck][luck] > _LEAST_SPREAD:
                slopes = [spread / spreads[luck][luck] for spread in spreads[luck]]
                means = _plus(means, -means[luck], slopes)
                spreads = [_plus(row, -row[luck], slopes) for row in spreads]
                lines += 1
        # Slopes that are read off the same fights fit them too well, and carry errors of their own.
        fitting = (played - 1) / (played - lines - 1) * (played - 2) / (played - lines - 2)
        return means, _FOR_STOPPING_EARLY * fitting * spreads[LUCKS][LUCKS] / whole


def _plus(row: Sequence[float], times: float, other: Sequence[float]) -> list[float]:
    return [value + times * added for value, added in zip(row, other, strict=True)]


def interval(won: float, played: float) -> tuple[float, float]:
    """Wilson's 95 % interval, which stays honest when one side wins every time.

    >>> [round(bound, 3) for bound in interval(81, 263)]
    [0.255, 0.366]
    """
    centre = (won + _Z**2 / 2) / (played + _Z**2)
    half = _Z / (played + _Z**2) * sqrt(won * (played - won) / played + _Z**2 / 4)
    return (0.0 if won == 0 else centre - half), (1.0 if won == played else centre + half)
