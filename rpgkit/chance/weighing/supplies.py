"""The lanes of dice that are thrown and of cards that are dealt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from math import comb, prod
from typing import Any, NamedTuple

from rpgkit.chance.budget import Meter
from rpgkit.chance.weighing.lanes import DONE, Lane, Layer, Move, are_plain

# How many dice or cards each supply, or each hand, has still to show.
Left = tuple[int, ...]


class Supply(NamedTuple):
    """Where `count` members of a pool come from: a die's weights, or with `dealt` a deck's."""

    count: int  # type: ignore[assignment]
    ways: dict[Any, Any]
    total: int
    dealt: bool = False

    def showing(self, weight: Any, left: int, count: int) -> Any:
        """The ways for `count` of those left to show a face of this weight."""
        return comb(weight, count) if self.dealt else comb(left, count) * weight**count

    def within(self, weight: Any, left: int) -> Any:
        """The ways for all those left to fall among faces of this weight in all."""
        return comb(weight, left) if self.dealt else weight**left if left else 1


class _Turn(NamedTuple):
    """A supply that has the face in hand, with what every supply has to come after its turn."""

    at: int
    supply: Supply
    weight: Any
    to_come: tuple[Any, ...]


def supplied(supplies: Sequence[Supply], kept: range, meter: Meter) -> Lane:
    """One pool, of which only the dice whose places in the walk's order are `kept` count."""
    size = sum(supply.count for supply in supplies)
    if len(supplies) == 1 and supplies[0].dealt and len(kept) == size:
        return dealt(supplies[0].ways, (size,), meter)

    def rest(to_come: Sequence[Any], left: Left | None) -> Any:
        return 1 if left is DONE else prod(map(Supply.within, supplies, to_come, left))

    def moves(turns: list[_Turn], before: Any, after: Any, left: Left | None) -> list[Move]:
        if left is DONE:
            return [(DONE, (0,), 1)]
        first = max(size - sum(left), kept.start)
        left, filled = _handed_over(left, before), 0
        partly: list[tuple[Left, Any]] = [(left, 1)]
        for at, supply, weight, to_come in turns:
            if not (mine := left[at]):
                continue
            if supply.dealt:
                counts = range(max(mine - to_come[at], 0), min(mine, weight) + 1)
            else:
                counts = range(0 if to_come[at] else mine, mine + 1)
            bits = mine * supply.total.bit_length()
            meter.spend(3 * len(counts), bits, bits)
            meter.spend((2 + len(left) // 8) * len(counts) * len(partly) + 10, bits, bits // 8)
            meter.hold(len(counts) * len(partly), bits + 64 * len(left))
            shown = [(count, supply.showing(weight, mine, count)) for count in counts]
            further = []
            for now, ways in partly:
                room, filling = kept.stop - size + sum(now), 0
                head, tail = now[:at], now[at + 1 :]
                for count, more in shown:
                    if count < room:
                        further.append(((*head, mine - count, *tail), ways * more))
                    else:
                        filling = filling + more * supply.within(to_come[at], mine - count)
                if filling:
                    meter.spend(2 * len(now) + len(shown), bits, bits // 4)
                    filled = filled + ways * filling * rest(to_come, (*head, 0, *tail))
            partly = further
        found: list[Move] = [
            (_handed_over(now, after) if after else now, (max(size - sum(now) - first, 0),), ways)
            for now, ways in partly
        ]
        return [*found, (DONE, (kept.stop - first,), filled)] if filled else found

    def layers(faces: Sequence[Any]) -> Iterator[Layer]:
        to_come = [sum(supply.ways.values()) for supply in supplies]
        mergers, merged = _mergers(supplies, faces), set[int]()
        for place, face in enumerate(faces):
            merged.update(at for at, _ in mergers.get(place, ()))
            turns = []
            for at, supply in enumerate(supplies):
                if weight := supply.ways.get(face):
                    to_come[at] = to_come[at] - weight
                    if at not in merged:
                        turns.append(_Turn(at, supply, weight, tuple(to_come)))
            handing = () if place else mergers[0], mergers.get(place + 1, ())
            yield Layer(partial(moves, turns, *handing), partial(rest, tuple(to_come)))

    meter.spend(20 * len(supplies) * sum(len(supply.ways) for supply in supplies) // 2)
    return Lane(
        faces={face: None for supply in supplies for face in supply.ways},
        total=int(prod(supply.within(supply.total, supply.count) for supply in supplies)),
        start={tuple(supply.count for supply in supplies): 1},
        most=len(kept),
        is_plain=all(are_plain(supply.ways.values()) for supply in supplies),
        layers=layers,
    )


def _mergers(supplies: Sequence[Supply], faces: Sequence[Any]) -> dict[int, list[tuple[int, int]]]:
    """From 8 down, a d12 that is still to come is just another d8, and one count serves both.

    For a place in `faces`, this gives each supply that becomes like another there, and that other.
    """
    mergers: dict[int, list[tuple[int, int]]] = defaultdict(list)
    alike = [[index for index, supply in enumerate(supplies) if not supply.dealt]]
    for place in reversed(range(len(faces))):
        groups, alike = (group for group in alike if len(group) > 1), []
        for group in groups:
            by_weight = defaultdict(list)
            for index in group:
                by_weight[supplies[index].ways.get(faces[place], 0)].append(index)
            alike += by_weight.values()
            mergers[place + 1] += [(part[0], group[0]) for part in by_weight.values()][1:]
        if not alike:
            break
    mergers[0] += [(index, group[0]) for group in alike for index in group[1:]]
    return mergers


def _handed_over(left: Left, mergers: Sequence[tuple[int, int]]) -> Left:
    counts = list(left)
    for at, heir in mergers:
        counts[heir], counts[at] = counts[heir] + counts[at], 0
    return tuple(counts)


def dealt(cards: dict[Any, int], sizes: Left, meter: Meter) -> Lane:
    """Whole hands from one deck, with a count for each."""

    def deals(held: int, left: Left) -> int:
        ways = 1
        for size in left:
            ways, held = ways * comb(held, size), held - size
        return ways

    @cache  # Most faces of a deck have as many copies, and cards enough to come.
    def moves(copies: int, to_come: int, left: Left) -> list[Move]:
        partly: list[tuple[Left, Left, int, int]] = [((), (), copies, 1)]
        for mine in left:
            bits = sum(left) * copies.bit_length()
            meter.spend(8 * len(partly) * (min(mine, copies) + 1), bits, bits)
            partly = [
                ((*now, mine - count), (*counts, count), free - count, ways * comb(free, count))
                for now, counts, free, ways in partly
                for count in range(min(mine, free) + 1)
            ]
            meter.hold(len(partly), bits + 128 * len(left))
        return [(now, counts, ways) for now, counts, _, ways in partly if sum(now) <= to_come]

    def layers(faces: Sequence[Any]) -> Iterator[Layer]:
        to_come = sum(cards.values())
        for face in faces:
            to_come -= (copies := cards.get(face, 0))
            yield Layer(partial(moves, copies, min(to_come, sum(sizes))), partial(deals, to_come))

    return Lane(cards, deals(sum(cards.values()), sizes), {sizes: 1}, sum(sizes), True, layers)
