"""Text, HTML and SVG for odds, rolls, sheets and maps. No widgets live here."""

from rpgkit.views.exports import journal_csv
from rpgkit.views.fortunes import luck
from rpgkit.views.recaps import recap

__all__ = ["journal_csv", "luck", "recap"]
