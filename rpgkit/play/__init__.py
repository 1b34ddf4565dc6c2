"""Games in progress, and their files."""

from rpgkit.play.characters import load, save
from rpgkit.play.game import Game
from rpgkit.play.journal import Entry

__all__ = ["Entry", "Game", "load", "save"]
