"""Text, HTML and SVG for odds, rolls, sheets and maps. No widgets live here."""

from rpgkit.views.story.exports import journal_csv
from rpgkit.views.story.luck import luck
from rpgkit.views.story.recaps import recap

__all__ = ["journal_csv", "luck", "recap"]
