"""The lane of a pool in which at most so many dice are thrown again, the lowest first.

A walk cannot wait to see how many those are. So it guesses, for each kind of die, and throws that
many new dice from the start. Each real roll bears out exactly one guess, and the others are cut.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from math import prod
from typing import Any

from rpgkit.chance.budget import Meter
from rpgkit.chance.weighing.lanes import (
    Counts,
    Lane,
    Layer,
    Move,
    both,
    poured_together,
    side_by_side,
)
from rpgkit.chance.weighing.supplies import Supply, supplied
from rpgkit.chance.weighing.throwing_again import Test


def rerolled_some(
    supplies: Sequence[Supply], again: Test, most: int, from_top: bool, meter: Meter
) -> Lane:
    kinds = [supplied([supply], range(supply.count), meter) for supply in supplies]
    thrown = reduce(lambda a, b: both(a, b, side_by_side, meter), kinds)
    spare = [supply._replace(count=min(supply.count, most)) for supply in supplies]
    new = supplied(spare, range(sum(supply.count for supply in spare)), meter)
    meter.spend(20 * prod(supply.count + 1 for supply in spare))
    guesses = [g for g in product(*(range(s.count + 1) for s in spare)) if sum(g) <= most]
    [first] = thrown.start

    def key_of(guess: Counts) -> Any:
        # With rerolls to spare, every die that may be thrown again is.
        return first, guess, sum(guess) < most

    def moves(layer: Layer, face: Any, key: Any) -> list[Move]:
        inner, owed, takes_all = key
        found: list[Move] = []
        for to, counts, ways in layer.moves(inner):
            ways_on = _taken(counts, owed, takes_all, from_top) if again(face) else [key[1:]]
            for left, now_all in ways_on:
                stay = sum(counts) - sum(owed) + sum(left)
                found.append(((to, left, now_all), (stay,), ways))
        meter.spend(25 * len(found) + 20)
        return found

    def layers(faces: Sequence[Any]) -> Iterator[Layer]:
        graph, keys, edges = [], set(map(key_of, guesses)), 0
        for face, layer in zip(faces, thrown.layers(faces), strict=True):
            graph.append({key: moves(layer, face, key) for key in keys})
            keys = {to for found in graph[-1].values() for to, _, _ in found}
            meter.hold(edges := edges + sum(map(len, graph[-1].values())), new.total.bit_length())
        return _borne_out(graph, {key: 1 for key in keys if not any(key[1])})

    lane = both(thrown._replace(layers=layers), new, poured_together, meter)
    start = {
        (key_of(guess), guess, 0): prod(
            s.total ** (s.count - n) for s, n in zip(spare, guess, strict=True)
        )
        for guess in guesses
    }
    return lane._replace(start=start, most=thrown.most)


def _taken(counts: Counts, owed: Counts, takes_all: bool, from_top: bool) -> list[Any]:
    """Each way to take dice of one face: what is then owed, and whether all the rest must go.

    Of equal dice, those of the first kind go first.
    """
    ways_on = [(owed, takes_all)]
    for at in reversed(range(len(counts))) if from_top else range(len(counts)):
        count, further = counts[at], []
        for left, must in ways_on:
            for taken in range(count if must else 0, min(count, left[at]) + 1):
                now = (*left[:at], left[at] - taken, *left[at + 1 :])
                if from_top:
                    further.append((now, must or taken > 0))
                elif taken == count or not any(now):
                    further.append((now, must))
        ways_on = further
    return ways_on


def _borne_out(graph: list[dict[Any, list[Move]]], rest: dict[Any, Any]) -> Iterator[Layer]:
    """The layers, less every move from which no good end can be reached."""
    layers: list[Layer] = []
    for moves in reversed(graph):
        alive = {key: [move for move in found if move[0] in rest] for key, found in moves.items()}
        layers.append(Layer(alive.__getitem__, rest.__getitem__))
        rest = {
            key: sum(ways * rest[to] for to, _, ways in found)
            for key, found in alive.items()
            if found
        }
    return iter(layers[::-1])
