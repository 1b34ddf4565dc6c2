"""What lies on the table: the characters, the sector, the world they are on and their business."""

from collections.abc import Collection
from typing import Annotated, Any, ClassVar, Self

from rpgkit.rules import (
    Between,
    FollowUp,
    Label,
    Made,
    Private,
    Record,
    Refers,
    SceneWithClock,
    SceneWithOpponents,
    SceneWithSettings,
    SceneWithTables,
    Unlisted,
    quietly,
    reason,
    translate,
)
from rpgkit.systems.galactique.ageing import (
    PASSING,
    REST,
    SLEEP,
    THOUGHT,
    WORK,
    Activity,
    older,
    running_out,
)
from rpgkit.systems.galactique.character import (
    Character,
    Position,
    Seconds,
    Someone,
    condition_of,
    cooled,
    freed,
    is_down,
    released,
)
from rpgkit.systems.galactique.gear import Credits, Item, Lot
from rpgkit.systems.galactique.resolution import Characteristic, Count, TechLevel
from rpgkit.systems.galactique.running import Scale, map_scale
from rpgkit.systems.galactique.terms import Condition, Footing, Trance
from rpgkit.systems.galactique.world_building.planets import strength_under_gravity
from rpgkit.systems.galactique.world_building.sectors import Sector
from rpgkit.systems.galactique.world_building.worlds import World


class Visit(Record):
    """The world that the party is on, and what they have found out about its market."""

    world: Annotated[str, Refers("sector.worlds")]
    on_sale: tuple[str, ...] = ()
    in_demand: tuple[str, ...] = ()


class Deal(FollowUp):
    """A price that is named and not yet paid: for a lot, for an item or, with neither, a bribe."""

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

    def lapses(self, move: Made, scene: Any) -> bool:
        """It stands until its owner gets another price, or the scene ends."""
        return False

    @classmethod
    def none_open(cls) -> str:
        return translate("No price has been named. Ask for one first.")


class Quote(Record):
    """What the market has said of some goods, so that asking again changes nothing."""

    goods: str
    tech_level: TechLevel = 3
    selling: bool = False
    dice: Count = 0
    each: Credits = 0
    per_cent: Count = 0
    retries: Count = 0
    firm: bool = False


class Retreat(FollowUp):
    """A stay in a monastery, in which each other discipline may still be tried."""

    tried: tuple[str, ...] = ()

    def lapses(self, move: Made, scene: Any) -> bool:
        return move.actor == self.who or (move.took_time and not move.actor)


class Sequence(Record):
    """Six seconds of a fight that `began` on the clock. `dazed` were stunned or felled in them.

    Of those who have `acted`, the `busy` attacked nobody, and the `first` attacked unanswered.
    """

    began: Seconds | None = None
    acted: tuple[Someone, ...] = ()
    dazed: tuple[Someone, ...] = ()
    busy: tuple[Someone, ...] = ()
    first: tuple[Someone, ...] = ()


class Explosion(Record):
    """A grenade that has just gone off. `total` is what its two dice showed."""

    tech_level: TechLevel = 4
    total: Annotated[int, Between(2, 12)] = 7
    caught: tuple[Someone, ...] = ()
    position: Position | None = None
    squares_wide: Count = 0

    def squares_from(self, who: Character) -> int:
        """The grenade lies in the middle of its square."""
        if self.position is None:
            return 1
        square = map_scale(Scale.ON_FOOT)
        along = (abs(who.position - self.position) + square // 2) // square
        return min(max(along, self.squares_wide), 100)

    def reaches(self, who: Character) -> bool:
        return self.squares_from(who) < self.tech_level


_NO_BLAST: dict[str, Any] = {"explosion": None, "earlier_explosions": ()}
_NOBODY_ACTED = {"acted": (), "dazed": (), "busy": (), "first": ()}


class Scene(SceneWithOpponents, SceneWithClock, SceneWithTables, SceneWithSettings):
    """`as_charted` is the sector's checksum when it was rolled, to tell if it was edited since.

    `placed` says that the positions count even if they are all alike: blows were traded, or the
    game master has set the distance.
    """

    activities: ClassVar = (None, WORK, THOUGHT, REST, SLEEP)

    characters: tuple[Character, ...] = ()
    sector: Sector | None = None
    visit: Visit | None = None
    deals: Annotated[tuple[Deal, ...], Unlisted()] = ()
    quotes: Annotated[tuple[Quote, ...], Unlisted(), Private()] = ()
    retreats: Annotated[tuple[Retreat, ...], Unlisted()] = ()
    sequence: Annotated[Sequence, Unlisted()] = Sequence()
    explosion: Annotated[Explosion | None, Unlisted()] = None
    earlier_explosions: Annotated[tuple[Explosion, ...], Unlisted()] = ()
    as_charted: Annotated[str, Unlisted(), Private()] = ""
    placed: Annotated[bool, Unlisted()] = False

    @property
    def deal(self) -> Deal | None:
        """The price that was named last."""
        return self.deals[-1] if self.deals else None

    @property
    def explosions(self) -> tuple[Explosion, ...]:
        """The grenades that may still catch someone, in the order that they went off."""
        return (*self.earlier_explosions, self.explosion) if self.explosion else ()

    def with_explosions(self, *explosions: Explosion) -> Self:
        return self.changed(earlier_explosions=explosions[:-1], explosion=explosions[-1])

    def blast_on(self, who: Character) -> Explosion | None:
        """The first blast that is yet to be settled for someone: one that reaches them, if any."""
        pending = (blast for blast in self.explosions if who.name not in blast.caught)
        return max(pending, key=lambda blast: blast.reaches(who), default=None)

    def why_out(self, person: Character) -> str:
        return cannot_act(person) if is_down(person) else ""

    def edited(self, before: Character, after: Character) -> Self:
        """A stun or a coma that is typed in loosens a grip, as one from a blow does."""
        sinks = is_down(after) and not is_down(before)
        if condition_of(after) in (Condition.FIT, condition_of(before)) and not sinks:
            return self
        with quietly():  # An edit is told by what it changes.
            return self.without_holds_of(after.name).unfocused(after.name)

    def without_holds_of(self, *names: str) -> Self:
        loose = [released(who) for who in self.characters if who.held_by in names]
        return self.having(*loose) if loose else self

    def is_concentrating(self, name: str) -> bool:
        return any(who.mind_held and who.obeys == name for who in self.characters)

    def unfocused(self, *names: str) -> Self:
        """The scene once these people control no mind."""
        loose = [freed(who) for who in self.characters if who.mind_held and who.obeys in names]
        return self.having(*loose) if loose else self

    def opponents_of(self, who: Any) -> list[Any]:
        return [other for other in super().opponents_of(who) if not other.yielded]

    def aged(self, people: Collection[str], seconds: int, activity: Activity | None) -> Self:
        """Any time at all ends the sequence, and any activity ends the fight."""
        now, cast = self.sequence, []
        for before in self.characters:
            who = before.unchecked({"missed_against": ""}) if before.missed_against else before
            if who.name in now.dazed and who.condition in PASSING:
                # The sequence in which they were struck does not count.
                who = who.changed(sequences_out=max(who.sequences_out, 1) + 1)
            if activity and who.held_by in people:
                who = released(who)
            if who.name in people and (activity or running_out(who)):
                who = older(who, self.clock.time_of(who.name), seconds, activity)
            cast.append(who)
        ended = now.unchecked({"began": None if activity else now.began, **_NOBODY_ACTED})
        changes = {"characters": tuple(cast), "sequence": ended}
        return self.unchecked(changes | self._unsettled() if self.explosion else changes)

    def _unsettled(self) -> dict[str, Any]:
        """A blast outlasts its sequence only for those whom it reached, until it is settled."""
        kept = []
        for blast in self.explosions:
            clear = [
                who.name
                for who in self.characters
                if who.name in blast.caught
                or who.condition is Condition.DEAD
                or not blast.reaches(who)
            ]
            if len(clear) < len(self.characters):
                kept.append(blast.changed(caught=sorted(clear)))
        return (
            {"explosion": kept[-1], "earlier_explosions": tuple(kept[:-1])} if kept else _NO_BLAST
        )

    def temporary(self) -> list[str]:
        lasting = [state for who in self.characters for state in running_out(who)]
        return lasting + ["sequence"] * bool(self.sequence.acted)

    def calmed(self) -> Self:
        """The scene with nothing left of a fight, an order or an open deal."""
        reason("Holds, trances and orders end with the scene, and wounds stay.", of=())
        stood_down = {
            "position": 0,
            "footing": Footing.OPEN,
            "missed_against": "",
            "yielded": False,
            "reeling": False,
        }
        calm = (
            cooled(freed(released(who))).changed(boosted=(), **stood_down)
            for who in self.characters
        )
        fight = {"facing": (), "sequence": Sequence(), "placed": False, **_NO_BLAST}
        return self.having(*calm).changed(deals=(), **fight)

    @property
    def has_positions(self) -> bool:
        return self.placed or len({who.position for who in self.characters}) > 1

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
        own = who.characteristics.strength  # A prosthesis or psi adds the same on any world.
        return min(strength_under_gravity(own, world.size) + score - own, 60)


def cannot_act(person: Character) -> str:
    asleep = person.trance is Trance.SUSPENDED and condition_of(person) is Condition.FIT
    state = (Trance.SUSPENDED if asleep else condition_of(person)).label.lower()
    return translate("{name} cannot act: {state}.", name=person.name, state=state)


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 kept one deal for the whole table."""
    now = dict(state)
    deal = now.pop("deal", None)
    return now | {"deals": [deal] if deal else []}
