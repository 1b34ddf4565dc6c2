"""The weights of the hands that are kept of like dice, within the budget."""

from __future__ import annotations

from math import comb

from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.pools.members import Like, ranked
from rpgkit.chance.weighing.keeping import kept_hands
from rpgkit.chance.weighing.weights import Weights


def weigh_like(like: Like, kept: int, high: bool, solver: Solver) -> Weights:
    member = solver.weigh(like.member)
    faces = list(member.counts)
    hands = _hands_or_more(len(faces), kept)
    bits = like.count * member.total.bit_length()
    solver.hold(hands, bits + 64 * kept)
    solver.spend(len(faces) * 20)
    solver.spend(len(faces), bits, bits // 2)
    solver.spend(hands * (14 + kept // 4), bits, kept * bits // like.count // 8)
    counts = kept_hands(
        {face: member.counts[face] for face in ranked(faces, high)}, like.count, kept, solver
    )
    if not high:
        counts = {hand[::-1]: count for hand, count in counts.items()}
    return Weights(counts, member.total**like.count)


def _hands_or_more(faces: int, kept: int) -> int:
    """How many hands there are. Past any sensible limit, a lower bound is quicker to find."""
    return comb(faces + kept - 1, min(kept, faces - 1, 100))
