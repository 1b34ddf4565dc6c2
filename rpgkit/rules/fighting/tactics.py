"""What a system says about its fights, so that they can be played with no one at the table."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules.results.turns import Invitation


class Situation(NamedTuple):
    """What a tactic looks at: the scene, and the fighters as one side sees them.

    `friends` and `enemies` are still in the fight, and `fallen` are the side's own who are not.
    `waiting` names those who have yet to act this round, where the scene keeps no turns itself.
    """

    scene: Any
    friends: Sequence[Any]
    enemies: Sequence[Any]
    fallen: Sequence[Any]
    waiting: Sequence[str]


@dataclass(frozen=True)
class Tactic:
    """How one side fights. It names moves with `rule.invite`, and holds no rule of its own.

    `act(situation, who)` is a fighter's move, or None to do nothing. `react(situation)` is asked
    after every move, until it gives None. `defend(situation, attack)` gives the arguments that
    the side adds to an enemy's move. `key` and `matters` add to those of `Combat`, for a tactic
    that looks at more, such as a pool.

    >>> Tactic("cower", "Nobody does anything.", lambda situation, who: None).name
    'cower'
    """

    name: str
    summary: str
    act: Callable[[Situation, Any], Invitation | None]
    leaves_out: str = ""
    title: str = ""
    react: Callable[[Situation], Invitation | None] | None = None
    defend: Callable[[Situation, Invitation], Mapping[str, Any]] | None = None
    key: Callable[[Any], Hashable] | None = None
    matters: Callable[[Any, Any], Hashable] | None = None


@dataclass(frozen=True, kw_only=True)
class Combat:
    """A system's fights. The first of its `tactics` is the usual one, and `is_down(who)` says who
    is out of the fight.

    Each fighter acts once a round, one side and then the other, unless `order(scene, names)`
    sorts them. If the scene keeps the turns, `next_up(scene, first)` gives the name of who acts,
    or the move that starts the fight or moves it on, and `round(scene)` gives its number; `first`
    names the side that should begin. `enlist(scene, party, foes)` readies a copy of the scene.

    The exact odds treat as one the scenes that agree on `key(scene)`, and the outcomes that agree
    on `matters(scene, outcome)`. So these must hold all that can change the rest of the fight.

    `luck(outcome)` shortens an estimate. It gives up to three whole numbers that say how well a
    roll went, such as its damage, or () for a kind of roll to pass over. Each such roll's exact
    odds are worked out, so its Chance should be `remembered`. `might(who, enemies)` shortens it
    further. It gives the harm that a fighter does in a round, scaled by the health that they have
    left. A roll's luck then counts by the might of its move's `target`.

    >>> Combat(tactics=[], is_down=lambda who: who.health <= 0).next_up is None
    True
    """

    tactics: Sequence[Tactic]
    is_down: Callable[[Any], bool]
    key: Callable[[Any], Hashable] | None = None
    matters: Callable[[Any, Any], Hashable] | None = None
    order: Callable[[Any, Sequence[str]], Sequence[str]] | None = None
    next_up: Callable[[Any, Sequence[str]], str | Invitation] | None = None
    round: Callable[[Any], int] | None = None
    enlist: Callable[[Any, Sequence[str], Sequence[str]], Any] | None = None
    luck: Callable[[Any], Sequence[int]] | None = None
    might: Callable[[Any, Sequence[Any]], float] | None = None


def average(chance: Chance[int]) -> Fraction:
    """A roll's exact mean, to rank choices by. It spares a fight the loading of sympy.

    >>> from rpgkit import die
    >>> average(die(6))
    Fraction(7, 2)
    """
    return chance.odds().moment(1)
