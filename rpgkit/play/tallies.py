"""Averages over played fights, with the luck of their dice taken out.

Dice fall above their mean exactly as often as below it. So if a side's dice ran high in the fights
played so far, what that did to the results is known to be noise, and a least-squares line takes it
out (the method of control variates). A close fight then needs fewer of them.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple, TypeVar

from rpgkit.chance.rolls import OWN_FACES, Throw

N = TypeVar("N", int, float)

# For each side: a move's first die, its second, and the rest, which tend to be damage.
_PLACES = 3
LUCKS = 2 * _PLACES
# With fewer wins or losses than this, the line would be mostly noise itself.
_ENOUGH_OF_EACH = 25
_LEAST_NOISE_LEFT = 0.25
# An estimate stops once its interval is narrow, which favours the runs that flatter the line.
# Without this allowance, the interval holds the truth 94 times in 100.
_FOR_STOPPING_EARLY = 1.1
_Z = 1.959964


def add_luck(luck: list[int], side: int, dice: Sequence[Throw]) -> None:
    """Count how far one move's dice fell from their mean, in half pips."""
    place, last = side * _PLACES, side * _PLACES + _PLACES - 1
    for sides, face, _, low in dice:
        if low != OWN_FACES:
            luck[place] += 2 * (face - low) - (sides - 1)
        place += place < last


class Averages(NamedTuple):
    """`low` and `high` are the 95 % interval of the first of the `means`."""

    means: Sequence[float]
    low: float
    high: float


class Tally:
    """Running sums over fights. The first of a fight's results is 1 for a win, and else 0."""

    def __init__(self, results: int) -> None:
        self.played = 0
        self._sums = [0] * (LUCKS + results)
        # Each luck, and the win, multiplied by every column.
        self._products = [[0] * (LUCKS + results) for _ in range(LUCKS + 1)]

    def add(self, luck: Sequence[int], results: Sequence[int]) -> None:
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
            if spreads[luck][luck] >= 1:
                slopes = [spread / spreads[luck][luck] for spread in spreads[luck]]
                means = _plus(means, -means[luck], slopes)
                spreads = [_plus(row, -row[luck], slopes) for row in spreads]
                lines += 1
        # Slopes that are read off the same fights fit them too well, and carry errors of their own.
        fitting = (played - 1) / (played - lines - 1) * (played - 2) / (played - lines - 2)
        return means, _FOR_STOPPING_EARLY * fitting * spreads[LUCKS][LUCKS] / whole


def _plus(row: Sequence[N], times: N, other: Sequence[N]) -> list[N]:
    return [value + times * added for value, added in zip(row, other, strict=True)]


def interval(won: float, played: float) -> tuple[float, float]:
    """Wilson's 95 % interval, which stays honest when one side wins every time.

    >>> [round(bound, 3) for bound in interval(81, 263)]
    [0.255, 0.366]
    """
    centre = (won + _Z**2 / 2) / (played + _Z**2)
    half = _Z / (played + _Z**2) * sqrt(won * (played - won) / played + _Z**2 / 4)
    return (0.0 if won == 0 else centre - half), (1.0 if won == played else centre + half)
