"""Which dice of a pool are kept."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Cut(NamedTuple):
    """Keep the `amount` highest or lowest. With `drops`, keep all but that many of the others."""

    amount: int
    high: bool
    drops: bool = False

    def keeps(self, size: int) -> int:
        return max(size - self.amount, 0) if self.drops else min(self.amount, size)

    def of(self, hand: Any) -> Any:
        """What it leaves of a hand or a range, which goes from the highest down."""
        kept = self.keeps(len(hand))
        return hand[:kept] if self.high else hand[len(hand) - kept :]


def window(cuts: Iterable[Cut], most: int, from_top: bool) -> range | None:
    """The places that some cuts keep of any number of dice, if one end tells which they are."""
    places = range(most)
    for cut in cuts:
        if (cut.high != cut.drops) != from_top:
            return None
        places = places[cut.amount :] if cut.drops else places[: cut.amount]
    return places
