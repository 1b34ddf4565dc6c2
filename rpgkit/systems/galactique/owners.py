"""Who chooses an argument, when it is not the actor in the open."""

from typing import Annotated

from rpgkit.rules import GAME_MASTER, ChosenBy
from rpgkit.systems.galactique.resolution import Characteristic, Difficulty, Modifier

GAME_MASTERS = ChosenBy(GAME_MASTER)
SEALED = ChosenBy("who", sealed=True)
THEIRS, THEIRS_SEALED = ChosenBy("target"), ChosenBy("target", sealed=True)

Bonus = Annotated[Modifier, GAME_MASTERS]
SetDifficulty = Annotated[Difficulty, GAME_MASTERS]
SetCharacteristic = Annotated[Characteristic, GAME_MASTERS]
