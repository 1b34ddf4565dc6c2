"""The state of the table."""

from typing import Annotated, Self

from rpgkit import rules
from rpgkit.rules import Between, Label, Private, Record, Refers, Term, Unlisted
from rpgkit.systems.variations.character import Character

Someone = Annotated[str, Refers("characters")]
Names = Annotated[tuple[str, ...], Refers("characters")]
Number = Annotated[int, Between(0, 10**9)]


class Pace(Record):
    name: Someone
    celerity: Annotated[int, Between(1, 10)] = 1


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
    half_spent: Annotated[Names, Label("Half an action spent")] = ()


class Coming(Term):
    AIMED = "aimed", "Doit toucher", "Must hit"
    SURE = "sure", "Frappe à coup sûr", "Strikes for sure"
    BACKLASH = "backlash", "Contrecoup"
    LAPSE = "lapse", "Peut cesser", "May lapse"
    START = "start", "S'active", "Comes on"
    END = "end", "S'arrête", "Ends"


class Due(Record):
    """What a power has yet to do, once its seconds or its owner's actions have passed.

    `points` are the size of a backlash, the levels that an explosion has lost, or the shots of a
    burst. One that `repeats` comes back on each action while the power is on.
    """

    who: Someone
    power: Annotated[str, Refers("powers", of="who", key="key")]
    what: Coming = Coming.AIMED
    target: Annotated[str, Refers("characters", essential=True)] = ""
    seconds: Number = 0
    actions: Number = 0
    points: Number = 0
    modifier: Annotated[int, Between(-1000, 1000)] = 0
    distance: Number = 0
    depth: Annotated[int, Between(0, 3)] = 0
    secrecy: Annotated[int, Between(0, 10_000)] = 0
    repeats: bool = False

    @property
    def ready(self) -> bool:
        return not self.seconds and not self.actions


class LastBlow(Record):
    """A blow that may still knock its target back."""

    target: Someone
    rolled: Number = 0
    level: Number = 0
    push: Number = 0


class Scene(rules.Scene):
    characters: tuple[Character, ...] = ()
    combat: Annotated[Combat | None, Label("In combat"), Unlisted()] = None
    due: Annotated[tuple[Due, ...], Label("Still to come"), Private()] = ()
    last_blow: Annotated[LastBlow | None, Unlisted(), Private()] = None

    def expecting(self, *more: Due) -> Self:
        return self.changed(due=(*self.due, *more)) if more else self
