"""Dice, exact odds, processes and notation. This package knows no game."""

from rpgkit.chance.budget import limits
from rpgkit.chance.comparing import Comparison, compare
from rpgkit.chance.core import Chance, sure, together
from rpgkit.chance.faces import die
from rpgkit.chance.notation import dice
from rpgkit.chance.odds import Odds
from rpgkit.chance.pools import Deck, Pool, deck, pool
from rpgkit.chance.processes import repeat
from rpgkit.chance.rolls import Roll
from rpgkit.chance.symbols import largest, remembered, smallest

__all__ = [
    "Chance",
    "Comparison",
    "Deck",
    "Odds",
    "Pool",
    "Roll",
    "compare",
    "deck",
    "dice",
    "die",
    "largest",
    "limits",
    "pool",
    "remembered",
    "repeat",
    "smallest",
    "sure",
    "together",
]
