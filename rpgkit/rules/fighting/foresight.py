"""Looking one move ahead, in a game that says only who is down."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache
from math import fsum, sqrt
from statistics import fmean
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.rules.calling.steps import Step
from rpgkit.rules.results.turns import Invitation
from rpgkit.rules.state.settings import edition_key

Health = Callable[[Any], float]
_FARTHEST, _ONE_BY_ONE = 4_096, 256
_ROLLS_TRIED = 12


@lru_cache(maxsize=4096)
def points_left(is_down: Callable[[Any], bool], who: Any, edition: object = None) -> int:
    """The least change to one number of a sheet that would put its owner down, or 1 if none would.

    >>> from rpgkit.rules import Character
    >>> class Boxer(Character):
    ...     bruises: int = 3
    >>> points_left(lambda who: who.bruises >= 10, Boxer(name="Ox"))
    7
    """
    return 0 if is_down(who) else _shortest_way_down(is_down, who)[0]


def at_the_brink(is_down: Callable[[Any], bool], who: Any) -> Any:
    """A sheet with one point left."""
    points, field, way = _shortest_way_down(is_down, who)
    return who.unchecked({field: getattr(who, field) + way * (points - 1)}) if field else who


def _shortest_way_down(is_down: Callable[[Any], bool], who: Any) -> tuple[int, str, int]:
    """How many points, of which field, and whether they are lost (-1) or gained (1)."""

    def falls(field: str, change: int) -> bool:
        with suppress(RpgkitError, ArithmeticError, LookupError):
            return is_down(who.unchecked({field: getattr(who, field) + change}))
        return False

    least = _FARTHEST, "", 0
    ways = [(field, way) for field, value in who if type(value) is int for way in (-1, 1)]
    for field, way in ways:
        safe, fatal = 0, least[0]
        if falls(field, way * fatal):
            while fatal - safe > 1:
                middle = (safe + fatal) // 2
                safe, fatal = (safe, middle) if falls(field, way * middle) else (middle, fatal)
            least = fatal, field, way
    if least[1]:
        return least
    # A test such as `life == 0` holds at one value only, which halving steps over.
    fatal_ways = (
        (n, f, way) for n in range(1, _ONE_BY_ONE) for f, way in ways if falls(f, way * n)
    )
    return next(fatal_ways, (1, "", 0))


def health_by(is_down: Callable[[Any], bool]) -> Health:
    return lambda who: points_left(is_down, who, edition_key())


def lead(scene: Any, ours: Collection[str], health: Health) -> float:
    """Our health less theirs. A fighter's last points count most."""
    return fsum((1 if w.name in ours else -1) * sqrt(max(health(w), 0)) for w in scene.characters)


def gain(scene: Any, move: Invitation, ours: Collection[str], health: Health) -> float:
    """How much a move adds to our lead, on average."""
    leads = Step(scene, move.rule, move.arguments).map(lambda after: lead(after, ours, health))
    try:
        counts, total = leads.odds().weights
        mean = fsum(value * count / total for value, count in counts.items())
    except RpgkitError:  # It has too many outcomes, or it reads its dice.
        mean = fmean(leads.roll(seed=seed).outcome for seed in range(_ROLLS_TRIED))
    return round(mean - lead(scene, ours, health), 9)
