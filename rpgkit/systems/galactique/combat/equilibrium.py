"""The equilibrium of a zero-sum game of three choices a side, in exact fractions."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, combinations
from typing import NamedTuple, TypeVar

from rpgkit.chance import Chance, die

T = TypeVar("T")
Vector = Sequence[Fraction]


class Equilibrium(NamedTuple):
    first: Vector
    second: Vector
    value: Fraction


def solve(gains: Sequence[Vector]) -> Equilibrium:
    """`gains[i][j]` is what the first side wins with choice i against choice j."""
    first, value = _safest(list(zip(*gains, strict=True)))
    second, _ = _safest([[-gain for gain in row] for row in gains])
    return Equilibrium(first, second, value)


def _safest(replies: Sequence[Vector]) -> tuple[Vector, Fraction]:
    """The mix whose worst case is best. If several are, their average is too.

    Mixes form a triangle. The worst case bends only where two replies are equally good, so it
    peaks where two such lines, or edges of the triangle, cross.
    """
    edges = [[Fraction(i == j) for j in range(3)] for i in range(3)]
    ties = [[a - b for a, b in zip(*pair, strict=True)] for pair in combinations(replies, 2)]
    worst: dict[tuple[Fraction, ...], Fraction] = {}
    for u, v in combinations([*edges, *ties], 2):
        cross = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
        if (total := sum(cross)) and min(mix := tuple(part / total for part in cross)) >= 0:
            worst[mix] = min(_dot(mix, reply) for reply in replies)
    value = max(worst.values())
    best = [mix for mix, gain in worst.items() if gain == value]
    return [sum(shares, Fraction(0)) / len(best) for shares in zip(*best, strict=True)], value


def _dot(one: Vector, other: Vector) -> Fraction:
    return sum((a * b for a, b in zip(one, other, strict=True)), Fraction(0))


def drawn(choices: Sequence[T], mix: Vector) -> Chance[T]:
    """One choice, by a d100 read against the mix."""
    bounds = [round(100 * reached) for reached in accumulate(mix)]
    return die(100).bands(*zip(bounds[:-1], choices, strict=False), otherwise=choices[-1])
