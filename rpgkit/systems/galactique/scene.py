"""What lies on the table: the characters, the sector, the world they are on and their business."""

from typing import Annotated, Self

from rpgkit.rules import Between, Label, Private, Record, Refers, SceneWithTables, Unlisted
from rpgkit.systems.galactique.character import Character, Someone
from rpgkit.systems.galactique.gear import Credits, Item, Lot
from rpgkit.systems.galactique.resolution import Characteristic, Count, TechLevel
from rpgkit.systems.galactique.world_building.planets import strength_under_gravity
from rpgkit.systems.galactique.world_building.sectors import Sector
from rpgkit.systems.galactique.world_building.worlds import World


class Visit(Record):
    """The world that the party is on, and what they have found out about its market."""

    world: Annotated[str, Refers("sector.worlds")]
    on_sale: tuple[str, ...] = ()
    in_demand: tuple[str, ...] = ()


class Deal(Record):
    """A price that is named and not yet paid: for a lot, for an item or, with neither, a bribe."""

    who: Someone
    price: Credits = 0
    lot: Lot | None = None
    selling: bool = False
    item: Item | None = None
    per_cent: Count = 0
    retries: Count = 0
    firm: Annotated[bool, Label("The price is firm")] = False

    @property
    def credits(self) -> int:
        """The price after haggling, rounded down."""
        change = self.per_cent if self.selling else -min(self.per_cent, 100)
        return self.price * (100 + change) // 100


class Explosion(Record):
    """A grenade that has just gone off. `total` is what its two dice showed."""

    tech_level: TechLevel = 4
    total: Annotated[int, Between(2, 12)] = 7
    caught: tuple[Someone, ...] = ()


class Scene(SceneWithTables):
    """`as_charted` is the sector's checksum when it was rolled, to tell if it was edited since.

    `placed` says that the positions count even if they are all alike: blows were traded, or the
    game master has set the distance.
    """

    characters: tuple[Character, ...] = ()
    sector: Sector | None = None
    visit: Visit | None = None
    deal: Deal | None = None
    explosion: Annotated[Explosion | None, Unlisted()] = None
    as_charted: Annotated[str, Unlisted(), Private()] = ""
    placed: Annotated[bool, Unlisted(), Private()] = False

    def in_position(self) -> Self:
        return self if self.placed else self.changed(placed=True)

    @property
    def world(self) -> World | None:
        """Where the party is."""
        if not (self.sector and self.visit):
            return None
        return next((w for w in self.sector.worlds if w.name == self.visit.world), None)

    def score(self, who: Character, characteristic: str) -> int:
        """A characteristic here and now: a visitor's Strength is divided by the gravity."""
        score = who.score(characteristic)
        if characteristic != Characteristic.STRENGTH or who.native or not (world := self.world):
            return score
        return min(strength_under_gravity(score, world.size), 60)
