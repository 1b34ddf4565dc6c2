"""The dice lab: a panel for any notation."""

from typing import Any

from rpgkit.chance import Chance, dice
from rpgkit.rules import rule


@rule
def dice_lab(notation: str = "4d6kh3") -> Chance[Any]:
    """Type any dice, such as 3d6+2, 2d20kl, 5d6cs>=4, 1d6!2 or 3d6<=11, and press Enter."""
    return dice(notation)
