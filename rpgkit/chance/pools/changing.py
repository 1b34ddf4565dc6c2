"""Dice that another throw changes: those that cancel, and the few that are thrown again."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.pools.kept_dice import KeptDice
from rpgkit.chance.pools.members import Derived, Laid, Like, drop, ranking
from rpgkit.chance.results.rolls import Thrower
from rpgkit.chance.weighing.lanes import Lane, both, cancelling
from rpgkit.chance.weighing.rerolling_some import rerolled_some
from rpgkit.chance.weighing.throwing_again import Test


def cancelled(ours: KeptDice[Any], theirs: KeptDice[Any]) -> Derived:
    """A roll shows both dice of each pair as dropped."""

    def lane(solver: Solver, from_top: bool) -> Lane:
        first, second = ours._lane(solver, from_top), theirs._lane(solver, from_top)
        return both(first, second, cancelling, solver)._replace(most=first.most)

    def lay(thrower: Thrower) -> list[Laid]:
        sides = ours._lay(thrower), theirs._lay(thrower)
        pairs = Counter(face for face, _ in sides[0]) & Counter(face for face, _ in sides[1])
        left: tuple[list[Laid], list[Laid]] = [], []
        for side, stay in zip(sides, left, strict=True):
            owed = pairs.copy()
            for one in side:
                owed[one[0]] -= 1
                if owed[one[0]] < 0:
                    stay.append(one)
                else:
                    drop(one, thrower)
        return left[0]

    return Derived(None, lane, lay)


def partly_rerolled(likes: Sequence[Like], again: Test, most: int) -> Derived:
    """A roll throws all the dice, and then the new ones, for the lowest first."""

    def lane(solver: Solver, from_top: bool) -> Lane:
        return rerolled_some([like.supply(solver) for like in likes], again, most, from_top, solver)

    def lay(thrower: Thrower) -> list[Laid]:
        laid = [one for like in likes for one in like.lay(thrower)]
        members = [like.member for like in likes for _ in range(like.count)]
        lowest_first = ranking([face for face, _ in laid], False)
        for at in [at for at in lowest_first if again(laid[at][0])][:most]:
            drop(laid[at], thrower)
            [laid[at]] = Like(1, members[at]).lay(thrower)
        return laid

    return Derived(sum(like.count for like in likes), lane, lay)
