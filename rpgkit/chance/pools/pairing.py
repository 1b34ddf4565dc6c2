"""Two pools, paired from their highest dice down."""

from typing import Any, NamedTuple

from rpgkit.chance.nodes.core import Chance
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.pools.kept_dice import KeptDice
from rpgkit.chance.pools.members import ranked
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing.lanes import Counts, both
from rpgkit.chance.weighing.walking import sum_along
from rpgkit.chance.weighing.weights import Weights


class Pairs(NamedTuple):
    """How many pairs of dice the first pool wins, ties and loses."""

    wins: int
    ties: int
    losses: int


def _paired(lead: int, ours: Counts, theirs: Counts) -> tuple[int, Counts]:
    """`lead` is how many higher dice of ours still wait for a partner, or if negative, theirs."""
    wins, losses = min(max(lead, 0), theirs[0]), min(max(-lead, 0), ours[0])
    ties = min(ours[0] - losses, theirs[0] - wins)
    return lead + ours[0] - theirs[0], (wins, ties, losses)


class Versus(Chance[Pairs]):
    def __init__(self, ours: KeptDice[Any], theirs: KeptDice[Any]) -> None:
        self.ours, self.theirs = ours, theirs

    def weigh_with(self, solver: Solver) -> Weights:
        ours, theirs = self.ours._lane(solver), self.theirs._lane(solver)
        lane, pairs = both(ours, theirs, _paired, solver), min(ours.most, theirs.most)
        # The three counts are the digits of one number. With fixed sizes, two tell the third.
        base, fixed = pairs + 1, None not in (self.ours._places, self.theirs._places)
        loss = 0 if fixed else base**2

        def worth(face: Any, counts: Counts) -> int:
            return counts[0] + base * counts[1] + loss * counts[2]

        def read(number: int) -> Pairs:
            wins, ties = number % base, number // base % base
            return Pairs(wins, ties, pairs - wins - ties if fixed else number // loss)

        sums = sum_along(lane, ranked(list(lane.faces)), worth, base ** (2 if fixed else 3), solver)
        return Weights({read(n): ways for n, ways in enumerate(sums) if ways}, lane.total)

    def throw_with(self, thrower: Thrower) -> Pairs:
        pairs = list(zip(self.ours.throw_with(thrower), self.theirs.throw_with(thrower)))  # noqa: B905
        ties = sum(ours == theirs for ours, theirs in pairs)
        wins = sum(ranked(pair)[0] == pair[0] for pair in pairs) - ties
        return Pairs(wins, ties, len(pairs) - wins - ties)
