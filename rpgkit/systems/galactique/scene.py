"""What lies on the table: the characters, the sector and the user's own tables."""

from rpgkit.rules import SceneWithTables
from rpgkit.systems.galactique.character import Character
from rpgkit.systems.galactique.world_building.sectors import Sector


class Scene(SceneWithTables):
    characters: tuple[Character, ...] = ()
    sector: Sector | None = None
