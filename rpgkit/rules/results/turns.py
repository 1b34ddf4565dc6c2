"""What a move gives back, and how one move invites another."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from rpgkit.chance import Chance, Roll, sure
from rpgkit.display import Displayed
from rpgkit.rules.results.reports import Report
from rpgkit.rules.state.scenes import Scene
from rpgkit.rules.values.records import Character

NO_DICE = sure(None)
S = TypeVar("S", bound=Scene)


@dataclass(frozen=True)
class Turn(Generic[S]):
    """A move that rolls: its dice, and the scene that follows from their roll. The two stay apart
    so that a panel can show the odds without building a scene for each outcome.

    - `note`: what the move will cost.
    - `advice()`: a Report, worked out only when asked for.
    - `tell(outcome)`: the outcome for the journal, where the check's own would say too little.
    - `shows`: what the player looks at while choosing, such as the card of a place.
    - `reminders`: what the move leaves to the game master.
    - `throwers`: the name behind each role of `Chance.thrown_by`. Other dice are the actor's.
    - `confirm`: a question that a panel asks before it makes the move.
    - `theirs`, `knowing(outcome)`: where the other side throws first, their dice, and the Chance of
      the move's outcome once those are seen. They are the first dice of `chance`. To change its
      note or its advice too, `knowing` gives a Turn, which is only shown.
    - `secret_if(outcome)`: whether the rulebook keeps this result from the players.
    - `benched`: the sheets of those whom the move leaves behind. They go to the bench.
    - `first`: where `going_on` has joined two moves, the first, whose odds a panel shows.
    """

    chance: Chance[Any]
    apply: Callable[[Roll[Any]], S]
    note: str = ""
    advice: Callable[[], Report] | None = None
    tell: Callable[[Any], Any] | None = None
    shows: Report | None = None
    reminders: Sequence[Reminder] = ()
    throwers: Mapping[str, str] = field(default_factory=dict)
    confirm: str = ""
    theirs: Chance[Any] | None = None
    knowing: Callable[[Any], Chance[Any] | Turn[S]] | None = None
    secret_if: Callable[[Any], bool] | None = None
    first: Turn[S] | None = None
    benched: Sequence[Character] = ()

    @property
    def has_theirs(self) -> bool:
        return self.theirs is not None

    def once_seen(self, theirs: Any) -> Turn[S]:
        """What to show the actor, who has seen this outcome of the other side's dice."""
        known = self.knowing(theirs) if self.knowing else self
        return known if isinstance(known, Turn) else replace(self, chance=known)


@dataclass(frozen=True)
class Invitation(Displayed):
    """A rule with some arguments filled in, which a click opens. It displays as a panel."""

    rule: Any  # A Rule, whose own module imports this one.
    arguments: Mapping[str, Any]
    label: str


@dataclass(frozen=True)
class Reminder:
    """A rule that is the game master's call, and the move that gives it effect in one click.

    >>> Reminder("A loud noise may wake the guard.").offer is None
    True
    """

    text: str
    offer: Invitation | None = None
