"""Dice, exact odds, processes and notation. This package knows no game."""

from rpgkit.chance.budget import limits
from rpgkit.chance.comparing import Comparison, compare
from rpgkit.chance.nodes.choices import BestPlay, best_play
from rpgkit.chance.nodes.core import Chance, sure, together
from rpgkit.chance.nodes.faces import die
from rpgkit.chance.nodes.processes import repeat
from rpgkit.chance.notation.parser import dice
from rpgkit.chance.pools.decks import Deck, deck
from rpgkit.chance.pools.pool import Pool, pool
from rpgkit.chance.pools.walks import walk
from rpgkit.chance.results.odds import Odds
from rpgkit.chance.results.rolls import Roll
from rpgkit.chance.symbols import largest, remembered, smallest

__all__ = [
    "BestPlay",
    "Chance",
    "Comparison",
    "Deck",
    "Odds",
    "Pool",
    "Roll",
    "best_play",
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
    "walk",
]
