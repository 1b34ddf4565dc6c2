"""What a move gives back, and how one move invites another."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from rpgkit.chance import Chance, Roll
from rpgkit.display import Displayed
from rpgkit.rules.records import Scene

if TYPE_CHECKING:
    from rpgkit.rules.definitions import Rule
    from rpgkit.rules.reports import Report

S = TypeVar("S", bound=Scene)


@dataclass(frozen=True)
class Turn(Generic[S]):
    """A move that rolls: its dice, and the scene that follows from their roll.

    The two stay apart so that a panel can show the odds without building a scene for each
    outcome. `note` says what the move will cost, and `advice` is worked out only when asked for.
    `tell` words the outcome for the journal, where the check's own would say too little.
    `shows` is what the player looks at while choosing, such as the card of a place.
    """

    chance: Chance[Any]
    apply: Callable[[Roll[Any]], S]
    note: str = ""
    advice: Callable[[], Report] | None = None
    tell: Callable[[Any], Any] | None = None
    shows: Report | None = None


@dataclass(frozen=True)
class Invitation(Displayed):
    """A rule with some arguments filled in, which a click opens. It displays as a panel."""

    rule: Rule[..., Any]
    arguments: Mapping[str, Any]
    label: str
