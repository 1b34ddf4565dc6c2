"""A rough idea of who is winning, by which a tactic weighs a point of Aura against a die.

Each side is taken as one fighter with all its Aura, who rolls every exchange at the side's edge.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from math import floor
from typing import NamedTuple

from rpgkit.chance import remembered
from rpgkit.rules import quietly
from rpgkit.systems.fucube.attacks import edge_of_numbers, fighting_dice
from rpgkit.systems.fucube.character import Asset, Character
from rpgkit.systems.fucube.combat import attack
from rpgkit.systems.fucube.resolution import help_bonus

_MOST_LIFE, _MOST_EDGE = 40, 8


class Strength(NamedTuple):
    """`life` is how many combat points it takes to put someone out."""

    life: int
    dice: int


Band = tuple[Strength, ...]


def best_assets(who: Character) -> list[Asset]:
    return sorted(who.assets, key=lambda asset: -asset.value)


def strength_of(who: Character) -> Strength:
    asset = max((asset.value for asset in who.assets), default=0)
    dice = who.concept_value - who.handicap if who.minion else fighting_dice(who)
    return Strength(who.aura + 1, dice + asset)


def band_of(side: Sequence[Character]) -> Band:
    return tuple(map(strength_of, side))


def changed(band: Band, place: int, life: int = 0, dice: int = 0) -> Band:
    new = Strength(band[place].life + life, band[place].dice + dice)
    return *band[:place], new, *band[place + 1 :]


@remembered
def help_of(dice: int) -> int:
    with quietly():
        return help_bonus((max(dice, 0),))


@remembered
def points_at(modifier: int) -> list[tuple[int, float]]:
    """An attack's combat points with their chances: above 0 if it wins them, and else below."""
    with quietly():
        blows = attack(max(min(modifier, _MOST_EDGE), -_MOST_EDGE), 0)
    counts, total = blows.map(lambda b: b.combat_points * (1 if b.yes else -1)).odds().weights
    return [(points, count / total) for points, count in counts.items() if points]


@remembered
def _race(modifier: int) -> Callable[[int, int], float]:
    points = points_at(modifier)

    @cache
    def wins(ours: int, theirs: int) -> float:
        if ours <= 0 or theirs <= 0:
            return float(ours > 0)
        return sum(p * wins(ours + min(won, 0), theirs - max(won, 0)) for won, p in points)

    return wins


def _push(ours: Band, theirs: Band) -> float:
    """The modifier of our best attack, with all the others helping."""
    *others, best = sorted(fighter.dice for fighter in ours)
    resisting = sum(f.life * f.dice for f in theirs) / sum(f.life for f in theirs)
    return best + sum(map(help_of, others)) + edge_of_numbers(len(ours), len(theirs)) - resisting


@remembered
def _prospects() -> Callable[[Band, Band], float]:
    @lru_cache(maxsize=16_384)
    def prospects(ours: Band, theirs: Band) -> float:
        ours, theirs = (tuple(f for f in band if f.life > 0) for band in (ours, theirs))
        if not (ours and theirs):
            return float(bool(ours))
        edge = (_push(ours, theirs) - _push(theirs, ours)) / 2
        low = floor(edge := max(min(edge, _MOST_EDGE), -_MOST_EDGE))
        lives = [min(sum(f.life for f in band), _MOST_LIFE) for band in (ours, theirs)]
        return (low + 1 - edge) * _race(low)(*lives) + (edge - low) * _race(low + 1)(*lives)

    return prospects


def prospects(ours: Band, theirs: Band) -> float:
    """About our chance to win."""
    return _prospects()(ours, theirs)
