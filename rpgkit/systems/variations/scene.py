"""The state of the table."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

from rpgkit import rules
from rpgkit.rules import (
    Between,
    FollowUp,
    Label,
    Private,
    Record,
    Refers,
    Ruling,
    SceneWithClock,
    SceneWithOpponents,
    SceneWithSettings,
    Unlisted,
    is_heard,
    names,
    translate,
)
from rpgkit.systems.variations import story
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.entries import Power
from rpgkit.systems.variations.creation.purchases import Bought, bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.lists.catalogue import PowerKind
from rpgkit.systems.variations.timing import holds, passing
from rpgkit.systems.variations.timing.dues import Due, Number, Someone, counted_down, stands
from rpgkit.systems.variations.timing.passing import IDLE, Activity

Names = Annotated[tuple[str, ...], Refers("characters")]

AT_ONCE = Ruling(
    "Those who act at the same instant attack without the wounds and the effects that they deal "
    "each other. Dodges, powers and foci count as they stand when each roll is made."
)


class Pace(Record):
    name: Someone
    celerity: Annotated[int, Between(1, 10)] = 1


class Tie(Record):
    among: Names = ()


class Instant(Record):
    """How someone was when they began to act together with others."""

    name: Someone
    boxes: Number = 0
    suffering: tuple[PowerKind, ...] = ()

    @classmethod
    def of(cls, who: Character) -> Self:
        return cls(name=who.name, boxes=who.boxes, suffering=tuple(c.kind for c in who.conditions))


class Combat(Record):
    """The ten ranks. `waiting` have yet to act on this rank, in order."""

    turn: Annotated[int, Between(0, 10**6)] = 0
    rank: Annotated[int, Between(1, 10)] = 10
    waiting: Annotated[Names, Label("Yet to act")] = ()
    holding: Annotated[Names, Label("Holding an action")] = ()
    slowed: tuple[Pace, ...] = ()
    resting: Annotated[Names, Unlisted()] = ()
    hurt: Annotated[Names, Unlisted()] = ()
    strained: Annotated[Names, Unlisted()] = ()
    fading: Annotated[Names, Unlisted()] = ()
    settled: Annotated[Names, Unlisted()] = ()
    outside: Annotated[Names, Label("Not in the combat")] = ()
    dazed: Annotated[Names, Unlisted()] = ()
    together: Annotated[Names, Unlisted()] = ()
    instants: Annotated[tuple[Instant, ...], Unlisted(), Private()] = ()
    half_spent: Annotated[Names, Label("Half an action spent")] = ()
    # Those whose stance comes from the action that they have yet to finish.
    begun: Annotated[Names, Unlisted()] = ()
    # Those whose Intangibility has changed since their last action came.
    phased: Annotated[Names, Unlisted()] = ()
    # Those who tied further down the order, and will act `together` when their moment comes.
    abreast: Annotated[tuple[Tie, ...], Unlisted()] = ()

    @property
    def seconds(self) -> int:
        """The time at which this rank begins, if turn 0 began at 0."""
        return 10 * self.turn + self.rank - 1


class Thrust(Record):
    rolled: Number = 0
    level: Number = 0
    push: Number = 0


class Knock(FollowUp):
    """A blow that may still throw `who` back, until they act or time passes. The `earlier` ones
    wait behind it."""

    rolled: Number = 0
    level: Number = 0
    push: Number = 0
    earlier: tuple[Thrust, ...] = ()

    @classmethod
    def none_open(cls) -> str:
        return translate("No blow is waiting to knock anyone back.")


class Scene(SceneWithOpponents, SceneWithClock, SceneWithSettings):
    activities: ClassVar = (None, Activity(True, True), Activity(True, False))

    characters: tuple[Character, ...] = ()
    combat: Annotated[Combat | None, Label("In combat"), Unlisted()] = None
    due: Annotated[tuple[Due, ...], Label("Still to come"), Unlisted(), Private()] = ()
    knocks: Annotated[tuple[Knock, ...], Unlisted(), Private()] = ()

    def why_out(self, person: Character) -> str:
        """Someone felled by a blow of the very same instant still lands their own."""
        now, combat, name = values(person), self.combat, person.name
        if now.standing or (combat and name in combat.together and name in combat.waiting):
            return ""
        if now.dead:
            return translate("{name} is dead.", name=name)
        return translate("{name} is down, and cannot act.", name=name)

    def as_they_act(self, name: str) -> Character:
        """A sheet without what has befallen it in this very instant. It is only for reading."""
        who: Character = self[name]
        for then in self.combat.instants if self.combat else ():
            if then.name == name:
                older = [c for c in who.conditions if c.kind in then.suffering]
                return who.changed(boxes=min(who.boxes, then.boxes), conditions=older)
        return who

    def fights(self, name: str) -> bool:
        return self.combat is not None and name not in self.combat.outside

    def opponents_of(self, who: rules.Character) -> list[Any]:
        """Someone who fights has none outside the combat."""
        found = super().opponents_of(who)
        return [foe for foe in found if self.fights(foe.name)] if self.fights(who.name) else found

    def aged(self, people: Sequence[str], seconds: int, activity: Activity | None) -> Self:
        activity, scene = activity or IDLE, self
        in_ranks, older = activity.combat_time is not None, []
        for who in self.characters:
            if (name := who.name) not in people:
                continue
            fights, dues = in_ranks and self.fights(name), self._dues_of(name)
            if fights and not dues and passing.only_turns_count(who):
                later = passing.fought(who, (activity.combat_time or 0) + seconds)
                older += [] if later is who else [later]
            else:
                time = self.clock.time_of(name)
                scene = scene._with(*passing.lived(who, dues, time, seconds, activity, fights))
        scene = scene.having(*older) if older else scene
        if self.knocks:
            scene = scene.unchecked(
                {"knocks": tuple(k for k in self.knocks if k.who not in people)}
            )
        return scene if scene is self else scene.tidied()

    def caught_up(self) -> Self:
        later = super().caught_up()
        if later is not self and is_heard():
            story.tell_sheets(self.characters, later.characters)
        return later

    def temporary(self) -> list[str]:
        lasting = [word for who in self.characters for word in passing.temporary(who)]
        return lasting + [due.what.value for due in self.due if due.seconds]

    def an_action_later(self, name: str) -> Self:
        """The scene once one of someone's actions has come, for all that counts them."""
        who = holds.aged(self[name], actions=1)
        return self._with(*counted_down(who, self._dues_of(name), 0, 1)).tidied()

    def _dues_of(self, name: str) -> list[Due]:
        return [due for due in self.due if due.who == name] if self.due else []

    def _with(self, who: Character, dues: Sequence[Due]) -> Self:
        """Dues stand by the name of their owner, each one's in the order in which they came."""
        scene = self.having(who)
        if not self.due:
            return scene
        others = [due for due in self.due if due.who != who.name]
        return scene.unchecked({"due": tuple(sorted([*others, *dues], key=lambda due: due.who))})

    def expecting(self, *more: Due) -> Self:
        return self.changed(due=(*self.due, *more)) if more else self

    def holds_good(self, due: Due) -> bool:
        present = names(self.characters)
        here = due.who in present and due.target in ("", *present)
        return here and stands(self[due.who], due)

    def tidied(self) -> Self:
        """Nothing is left of a power that has stopped: what it had due, or the cover it gave. An
        Inquisition needs its power still to exist."""
        scene = self
        for who in self.characters:
            if values(who).covered:
                kept = [p for p in who.powers if not p.cover or self.behind(p)]
                scene = scene.having(who.changed(powers=kept))
            for hold in values(who).suffering("inquisition") if who.conditions else ():
                if self._has_lost(hold.source, hold.kind):
                    scene = scene.having(marks.replacing_condition(scene[who.name], hold, None))
        if self.due and not all(map(self.holds_good, self.due)):
            return scene.changed(due=list(filter(self.holds_good, self.due)))
        return scene

    def _has_lost(self, name: str, kind: str) -> bool:
        powers = self[name].powers if name in names(self.characters) else None
        return powers is not None and all(p.kind != kind or p.focus_lost for p in powers)

    def behind(self, cover: Power) -> list[Bought]:
        """The protections that someone keeps up, and that give another this cover."""
        owners = (who for who in self.characters if who.name == cover.granted_by)
        return [
            item
            for owner in owners
            for item in bought(owner).values()
            if item.power.kind == cover.kind and item.is_kept_up and not item.power.focus_lost
            if not item.power.cover and (item.find("area") or item.find("ranged"))
        ]


def upgrade(state: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 kept one last blow for the whole table."""
    if "last_blow" not in state:
        return state
    now = dict(state)
    blow = dict(now.pop("last_blow") or {})
    return now | {"knocks": [{"who": blow.pop("target"), **blow}] if blow else []}
