"""Lanes: how many dice of a pool show each face in turn, and in how many ways.

A lane is a graph with a layer for each face. Its keys say what is still to come, such as how many
dice are left. Lanes combine into lanes, and `walking` carries a tally along any of them.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, Final, NamedTuple

from rpgkit.chance.budget import Meter
from rpgkit.chance.weighing.weights import Weights

# The key of a lane whose every count is 0 from here on.
DONE: Final = None
# What a move takes beside its ways: its key, its counts, and their places in the caches.
_BITS_A_MOVE = 4_000
# Counts that have not met before are new to every cache further on, too.
_UNITS_A_MEETING = 40
Counts = tuple[int, ...]
# The next key, a count for each hand, and the ways.
Move = tuple[Any, Counts, Any]
# From what it remembers and the counts of two lanes: what it now remembers, and its own counts.
Meeting = Callable[[Any, Counts, Counts], tuple[Any, Counts]]


class Layer(NamedTuple):
    """One face. `rest` gives the ways from a key that is reached here to the end."""

    moves: Callable[[Any], list[Move]]
    rest: Callable[[Any], Any]


class Lane(NamedTuple):
    """`most` bounds its dice. A plain lane's weights are numbers, where a formula's are not."""

    faces: Collection[Any]
    total: int
    start: dict[Any, Any]
    most: int
    is_plain: bool
    layers: Callable[[Sequence[Any]], Iterator[Layer]]


def are_plain(weights: Iterable[Any]) -> bool:
    return set(map(type, weights)) <= {int}


def side_by_side(_: Any, first: Counts, second: Counts) -> tuple[Any, Counts]:
    return 0, first + second


def poured_together(_: Any, first: Counts, second: Counts) -> tuple[Any, Counts]:
    return 0, (first[0] + second[0],)


def cancelling(_: Any, first: Counts, second: Counts) -> tuple[Any, Counts]:
    return 0, (max(first[0] - second[0], 0),)


def both(first: Lane, second: Lane, meet: Meeting, meter: Meter) -> Lane:
    """Two independent lanes, walked as one. What `meet` remembers starts at 0."""
    bits = first.total.bit_length(), second.total.bit_length()

    @cache
    def met(memory: Any, ours: Counts, theirs: Counts) -> tuple[Any, Counts]:
        meter.spend(_UNITS_A_MEETING)
        return meet(memory, ours, theirs)

    def moves(ours: Any, theirs: Any, key: Any) -> list[Move]:
        one, other, memory = key
        firsts, seconds = ours(one), theirs(other)
        meter.spend(5 * len(firsts) * len(seconds) + 10, *bits)
        meter.hold(len(firsts) * len(seconds), sum(bits) + _BITS_A_MOVE)
        return [
            ((one, other, after), counts, our_ways * their_ways)
            for one, our_counts, our_ways in firsts
            for other, their_counts, their_ways in seconds
            for after, counts in [met(memory, our_counts, their_counts)]
        ]

    def rest(ours: Any, theirs: Any, key: Any) -> Any:
        return ours(key[0]) * theirs(key[1])

    def layers(faces: Sequence[Any]) -> Iterator[Layer]:
        for one, other in zip(first.layers(faces), second.layers(faces), strict=True):
            yield Layer(
                partial(moves, cache(one.moves), cache(other.moves)),
                partial(rest, cache(one.rest), cache(other.rest)),
            )

    meter.hold(len(first.start) * len(second.start), sum(bits))
    meter.spend(5 * len(first.start) * len(second.start) + len(first.faces) + len(second.faces))
    return Lane(
        faces=dict.fromkeys([*first.faces, *second.faces]),
        total=first.total * second.total,
        start={(a, b, 0): m * n for a, m in first.start.items() for b, n in second.start.items()},
        most=first.most + second.most,
        is_plain=first.is_plain and second.is_plain,
        layers=layers,
    )


def windowed(lane: Lane, kept: range, meter: Meter) -> Lane:
    """Only the dice whose places in the walk's order are `kept`."""
    bits = lane.total.bit_length()

    def moves(layer: Layer, key: Any) -> list[Move]:
        if key is DONE:
            return [(DONE, (0,), 1)]
        inner, above = key
        first, filled = max(above, kept.start), 0
        found: list[Move] = []
        for after, (count,), ways in layer.moves(inner):
            if above + count < kept.stop:
                found.append(((after, above + count), (max(above + count - first, 0),), ways))
            else:
                filled = filled + ways * layer.rest(after)
        meter.spend(4 * len(found) + 10, bits)
        return [*found, (DONE, (max(kept.stop - first, 0),), filled)] if filled else found

    def rest(layer: Layer, key: Any) -> Any:
        return 1 if key is DONE else layer.rest(key[0])

    def layers(faces: Sequence[Any]) -> Iterator[Layer]:
        for layer in lane.layers(faces):
            yield Layer(partial(moves, layer), partial(rest, layer))

    start = {(key, 0): ways for key, ways in lane.start.items()}
    return lane._replace(start=start, most=min(lane.most, len(kept)), layers=layers)


def listed(hands: Weights, faces: Collection[Any], from_top: bool, meter: Meter) -> Lane:
    """Hands that have been weighed whole, each from its highest die down."""

    def moves(face: Any, hand: tuple[Any, ...]) -> list[Move]:
        meter.spend(10 + len(hand))
        count = hand.count(face)
        return [(hand[count:], (count,), 1)]

    def layers(order: Sequence[Any]) -> Iterator[Layer]:
        return (Layer(partial(moves, face), lambda hand: 1) for face in order)

    start = hands.counts if from_top else {hand[::-1]: n for hand, n in hands.counts.items()}
    return Lane(faces, hands.total, start, max(map(len, start)), are_plain(start.values()), layers)
