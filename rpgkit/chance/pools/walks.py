"""A question of the caller's own about any pools and hands, answered face by face."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from inspect import signature
from typing import Any, TypeVar

from rpgkit.chance.nodes.core import Chance
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.pools.decks import Hands
from rpgkit.chance.pools.members import ranked
from rpgkit.chance.pools.pool import Pool, as_pool
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing.footprints import footprint
from rpgkit.chance.weighing.lanes import Lane, both, side_by_side
from rpgkit.chance.weighing.walking import Reading, read_along
from rpgkit.chance.weighing.weights import Weights, unhashable
from rpgkit.errors import RpgkitError

S = TypeVar("S")
_BYTES_A_VISIT = 100


class Walk(Chance[Any]):
    def __init__(self, sources: Sequence[Pool[Any] | Hands[Any]], reading: Reading) -> None:
        self.sources, self.reading = sources, reading

    @cached_property
    def _faces(self) -> tuple[Any, ...]:
        """A roll meets the same faces as the odds do, shown or not."""
        return ranked(list(self._lane(Solver()).faces))

    def _lane(self, solver: Solver) -> Lane:
        lanes = [source._lane(solver) for source in self.sources]
        return reduce(lambda first, second: both(first, second, side_by_side, solver), lanes)

    def weigh_with(self, solver: Solver) -> Weights:
        lane = self._lane(solver)
        return read_along(lane, ranked(list(lane.faces)), self.reading, solver)

    def throw_with(self, thrower: Thrower) -> Any:
        hands: list[Counter[Any]] = []
        for source in self.sources:
            thrown = source.throw_with(thrower)
            hands += map(Counter, thrown) if isinstance(source, Hands) else [Counter(thrown)]
        state = self.reading.start
        for face in self._faces:
            state = self.reading.step(state, face, *(hand[face] for hand in hands))
            thrower.visit(1 + footprint(state) // _BYTES_A_VISIT)
        try:
            hash(state)
        except TypeError:
            raise unhashable(state) from None
        return state


def walk(*pools: Chance[Any], start: S, step: Callable[..., S]) -> Chance[S]:
    """Any question about pools or hands of cards, asked one face at a time, the highest first.

    `step(state, face, ...)` is given how many dice of each pool show the face, which may be none,
    and returns the next state. The last state is the outcome. The fewer states, the faster.

    >>> from rpgkit import pool
    >>> def shared(faces, face, ours, theirs):
    ...     return faces + (ours > 0 and theirs > 0)
    >>> both_show = walk(pool(2, 6), pool(3, 6), start=0, step=shared)
    >>> both_show.odds()[2], both_show.roll(faces=[6, 2, 2, 2, 5]).outcome
    (25/216, 1)
    """
    if not pools:
        raise RpgkitError("A walk needs a pool to walk over, such as pool(5, 6).")
    sources = [each if isinstance(each, Hands) else as_pool(each) for each in pools]
    counts = sum(len(each.sizes) if isinstance(each, Hands) else 1 for each in sources)
    try:
        signature(step).bind(*range(2 + counts))
    except (TypeError, ValueError):
        raise RpgkitError(
            "This walk's step must be a function of {count} values: the state, the face, and a "
            "count for each pool or hand.",
            count=2 + counts,
        ) from None
    return Walk(sources, Reading(start, step, reads_gaps=True))
