"""What lies on a Dune table: the two pools, the scene's traits, tasks, turns and zones."""

from typing import Annotated, Any, ClassVar, Self

from rpgkit import rules
from rpgkit.rules import (
    Addend,
    Between,
    Bought,
    FollowUp,
    Label,
    Made,
    Record,
    Refers,
    RpgkitError,
    Ruling,
    Unlisted,
    event,
    phrase,
    reason,
    spend,
    translate,
)
from rpgkit.systems.dune.character import Asset, Camp, Character, InZone
from rpgkit.systems.dune.resolution import Requirement
from rpgkit.systems.dune.settings import (
    KEEP_PRICE,
    MOMENTUM_CAPS,
    MOST_DETERMINATION,
    MOST_MOMENTUM,
)

Count = Annotated[int, Between(0, 1000)]
Someone = Annotated[str, Refers("characters")]
# Whoever decides on a move that the game master may also make in nobody's name.
Decider = Annotated[Character | None, Label("Decided by")]
InThreat = Annotated[int, Between(0, 100), Label("Paid in Threat"), Bought()]


class Task(Record):
    name: str
    requirement: Requirement = 8
    points: Count = 0


class Zone(Record):
    name: str
    column: Annotated[int, Between(0, 20)] = 0
    row: Annotated[int, Between(0, 20)] = 0
    next_to: tuple[InZone, ...] = ()


class Conflict(Record):
    round: Annotated[int, Between(1, 10_000)] = 1
    turn: Annotated[Camp, Unlisted()] = Camp.PLAYERS
    acted: Annotated[tuple[Someone, ...], Label("Have acted"), Unlisted()] = ()
    kept_by: Annotated[Camp | None, Label("Initiative kept by"), Unlisted()] = None
    again: Annotated[Someone, Label("Acts again"), Unlisted()] = ""


class Shared(Record):
    """The helpers who share one complication."""

    helpers: tuple[Someone, ...] = ()


class Setback(FollowUp):
    """A character's complications that are rolled, and not yet named or bought off.

    `helpers` share the oldest, and `later` says who shares each of the others.
    """

    count: Count = 1
    helpers: Annotated[tuple[Someone, ...], Label("Shared with")] = ()
    later: Annotated[tuple[Shared, ...], Unlisted()] = ()

    def lapses(self, move: Made, scene: Any) -> bool:
        """It is a debt, and stays until it is settled or the scene ends."""
        return False

    @classmethod
    def none_open(cls) -> str:
        return translate("There is no complication to settle.")

    @property
    def sharers(self) -> list[tuple[str, ...]]:
        """Who shares each complication, oldest first."""
        known = [self.helpers, *(shared.helpers for shared in self.later)]
        return (known + [self.helpers] * self.count)[: self.count]


AT_ONCE = Ruling(
    "What follows from a test, and surviving a defeat, are chosen before anyone acts again."
)
# These are paid for, and take no turn.
_FREE_ACTIONS = frozenset(
    {"ask", "change_complication", "change_trait", "keep_trait"}
    | {"create_asset", "keep_asset", "survive_defeat"}
)


class Fleeting(FollowUp):
    ended_by_others: ClassVar = AT_ONCE

    def lapses(self, move: Made, scene: Any) -> bool:
        return bool(move.actor) and not move.follows_on and move.rule.name not in _FREE_ACTIONS


class Defeat(Fleeting):
    """A defeat that may still be survived."""


class LastTest(Fleeting):
    """What the last test still allows. It has `moved` an asset of `who`, or `walked` them, out
    of the zone that it has `left`. `keep_price` is the rulebook's, or 0 if it is waived."""

    task: Annotated[str, Refers("tasks")] = ""
    victim: Someone = ""
    keep_price: Count | None = None
    moved: Annotated[str | None, Refers("assets", of="who")] = None
    shift_side: Camp | None = None
    walked: bool = False
    left: Annotated[InZone, Label("Zone left")] = ""

    @property
    def passed(self) -> bool:
        return self.keep_price is not None

    @property
    def price_to_keep(self) -> int:
        """What keeping the initiative costs at this table."""
        return KEEP_PRICE.value if self.keep_price else 0

    @classmethod
    def none_open(cls) -> str:
        return translate("This follows a test, and there is none on the table.")


class Scene(rules.SceneWithOpponents, rules.SceneWithSettings):
    """`fresh_momentum` is the last test's surplus. It is spent first, and may pass the cap."""

    characters: tuple[Character, ...] = ()
    momentum: Annotated[int, Between(0, MOMENTUM_CAPS.high)] = 0
    threat: Count = 0
    fresh_momentum: Count = 0
    fresh_side: Annotated[Camp, Unlisted()] = Camp.PLAYERS
    traits: Annotated[tuple[str, ...], Label("Scene traits")] = ()
    lasting_traits: Annotated[tuple[Annotated[str, Refers("traits")], ...], Unlisted()] = ()
    tasks: tuple[Task, ...] = ()
    setbacks: Annotated[tuple[Setback, ...], Label("Complications to settle")] = ()
    conflict: Conflict | None = None
    zones: tuple[Zone, ...] = ()
    defeats: Annotated[tuple[Defeat, ...], Unlisted()] = ()
    tests: Annotated[tuple[LastTest, ...], Unlisted()] = ()

    @property
    def last_test(self) -> LastTest | None:
        return self.tests[-1] if self.tests else None

    def why_out(self, person: Character) -> str:
        if not person.defeated:
            return ""
        return translate("{name} is defeated, and cannot act.", name=person.name)

    def edited(self, before: Character, after: Character) -> Self:
        """A defeat that the game master declares can be survived like any other."""
        if after.determination > before.determination:
            _require_room(after)
        if after.defeated == before.defeated:
            return self
        defeat = Defeat(who=after.name)
        return defeat.opened_in(self) if after.defeated else defeat.closed_in(self)

    def banked(self) -> Self:
        """The players' surplus joins their pool, up to its cap. The opposition's becomes Threat."""
        if not self.fresh_momentum:
            return self
        left = phrase("{n} left from the last test"), self.fresh_momentum
        gaining = self.gaining_momentum if self.fresh_side is Camp.PLAYERS else self.gaining_threat
        return gaining(left).changed(fresh_momentum=0)

    def gaining_momentum(self, gain: Addend) -> Self:
        held, most = (phrase("{n} before"), self.momentum), MOST_MOMENTUM.value
        pool = reason("The pool holds {total} Momentum", held, gain, at_most=most, of=())
        event("The players have {count} Momentum in their pool.", count=pool)
        return self.changed(momentum=pool)

    def gaining_threat(self, gain: Addend) -> Self:
        threat = reason(
            "Threat stands at {total}", (phrase("{n} before"), self.threat), gain, of=()
        )
        event("Threat rises to {count}.", count=threat)
        return self.changed(threat=threat)

    def shortfall(self, side: Camp, price: int) -> int:
        """How much of a price a side cannot find in its fresh Momentum and its pool."""
        fresh = self.fresh_momentum if self.fresh_side is side else 0
        pool = self.momentum if side is Camp.PLAYERS else self.threat
        return max(price - fresh - pool, 0)

    def paying(self, side: Camp, price: int, in_threat: int | None = None) -> Self:
        """Players pay in Momentum or, where the rules allow it, `in_threat` by adding Threat. The
        opposition always spends Threat."""
        if not price and not in_threat:
            return self
        fresh = self.fresh_momentum if self.fresh_side is side else 0
        if side is Camp.OPPOSITION:
            used = spend(min(fresh, price), "{n} Momentum")
            if used:
                event("The opposition spends {count} Momentum.", count=used)
            return self.spending_threat(price - used).changed(
                fresh_momentum=self.fresh_momentum - used
            )
        added = in_threat or 0
        if added > price:
            raise RpgkitError(
                "This costs {price}, so {threat} cannot be paid in Threat.",
                price=price,
                threat=added,
            )
        owed = price - added
        if owed > fresh + self.momentum and in_threat is not None:
            raise RpgkitError(
                "This needs {owed} Momentum, and the players have {held}. "
                "Set “Paid in Threat” to {threat}, or more.",
                owed=owed,
                held=fresh + self.momentum,
                threat=self.shortfall(side, price),
            )
        if owed > fresh + self.momentum:
            raise RpgkitError(
                "This needs {owed} Momentum, and the players have {held}.",
                owed=owed,
                held=fresh + self.momentum,
            )
        used = min(fresh, spend(owed, "{n} Momentum"))
        if owed:
            left = fresh + self.momentum - owed
            event("The players spend {count} Momentum, and keep {left}.", count=owed, left=left)
        paid = self.changed(
            fresh_momentum=self.fresh_momentum - used, momentum=self.momentum - (owed - used)
        )
        return paid.gaining_threat(("", spend(added, "{n} more Threat"))) if added else paid

    def spending_threat(self, price: int) -> Self:
        if price > self.threat:
            raise RpgkitError(
                "This needs {owed} Threat, and the game master has {held}.",
                owed=price,
                held=self.threat,
            )
        left = self.threat - spend(price, "{n} Threat")
        if price:
            event(
                "The game master spends {count} Threat, and keeps {left}.", count=price, left=left
            )
        return self.changed(threat=left)

    def with_setbacks(self, name: str, count: int, helpers: tuple[str, ...] = ()) -> Self:
        """The scene with more complications for someone to settle."""
        if not count:
            return self
        event("{name} faces {count:complication|complications}.", name=name, count=count)
        return self._owing(name, self._owed(name) + [helpers] * count)

    def settling(self, name: str) -> Self:
        """The scene once someone's oldest complication is named or bought off."""
        return self._owing(name, self._owed(name)[1:])

    def _owed(self, name: str) -> list[tuple[str, ...]]:
        return next((setback.sharers for setback in self.setbacks if setback.who == name), [])

    def _owing(self, name: str, owed: list[tuple[str, ...]]) -> Self:
        if not owed:
            return Setback(who=name).closed_in(self)
        later = tuple(Shared(helpers=helpers) for helpers in owed[1:])
        return Setback(who=name, count=len(owed), helpers=owed[0], later=later).opened_in(self)

    def covering(self, target: Character) -> list[Asset]:
        """The defensive assets of the target's side in their zone or, with no map, their own."""
        owners = [c for c in self.characters if c.side is target.side] if target.zone else [target]
        return [
            asset
            for owner in owners
            for asset in owner.usable_assets
            if asset.defensive and zone_of(owner, asset) == target.zone
            if asset.zone or not owner.defeated  # What the defeated carry protects no one.
        ]


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 kept one test for the whole table, and who had fallen in earlier scenes."""
    now = dict(state)
    test, earlier = now.pop("last_test", None), now.pop("fallen_earlier", ())
    test = test and {key: value for key, value in test.items() if key != "victim_limit"}
    fallen = (who["name"] for who in state["characters"] if who.get("defeated"))
    defeats = [{"who": name} for name in fallen if name not in earlier]
    setbacks = [
        {"who" if key == "name" else key: value for key, value in setback.items()}
        for setback in state.get("setbacks", ())
    ]
    return now | {"tests": [test] if test else [], "defeats": defeats, "setbacks": setbacks}


def _require_room(who: Character) -> None:
    if who.determination > (most := MOST_DETERMINATION.value):
        raise RpgkitError("{name} can hold {most} Determination at most.", name=who.name, most=most)


def require_name(name: str) -> str:
    if not name:
        raise RpgkitError("Give it a name, such as “Smoke-filled hall”.")
    return name


def zone_of(owner: Character, asset: Asset | None) -> str:
    """Where an asset is or, with None, its owner."""
    return (asset.zone if asset else "") or owner.zone
