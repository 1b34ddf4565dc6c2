"""Live panels, sheets and the game table. Python writes their HTML, and a small script shows it."""

from rpgkit.widgets.lab import dice_lab

__all__ = ["dice_lab"]
