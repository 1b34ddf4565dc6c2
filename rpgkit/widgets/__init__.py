"""Live panels, sheets and the game table, drawn with `views`."""

from rpgkit.widgets.lab import dice_lab

__all__ = ["dice_lab"]
