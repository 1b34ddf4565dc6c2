"""Games in progress, and their files."""

from rpgkit.play.forecasting.advice import Advice
from rpgkit.play.forecasting.forecasts import Forecast, Forecasts
from rpgkit.play.history.entries import Entry
from rpgkit.play.storage.documents import load, save
from rpgkit.play.storage.table_files import use_table
from rpgkit.play.table.game import Game

__all__ = ["Advice", "Entry", "Forecast", "Forecasts", "Game", "load", "save", "use_table"]
