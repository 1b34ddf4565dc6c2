"""Games in progress, and their files."""

from rpgkit.play.documents import load, save
from rpgkit.play.entries import Entry
from rpgkit.play.forecasts import Forecast, Forecasts
from rpgkit.play.game import Game
from rpgkit.play.table_files import use_table

__all__ = ["Entry", "Forecast", "Forecasts", "Game", "load", "save", "use_table"]
