"""Dice, exact odds, processes and notation. This package knows no game."""

from rpgkit.chance.budget import limits
from rpgkit.chance.core import Chance, die, sure, together
from rpgkit.chance.notation import dice
from rpgkit.chance.odds import Odds
from rpgkit.chance.pools import Pool, pool
from rpgkit.chance.processes import repeat
from rpgkit.chance.rolls import Roll
from rpgkit.chance.symbols import largest, smallest

__all__ = [
    "Chance",
    "Odds",
    "Pool",
    "Roll",
    "dice",
    "die",
    "largest",
    "limits",
    "pool",
    "repeat",
    "smallest",
    "sure",
    "together",
]
