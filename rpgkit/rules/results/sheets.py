"""The description of a sheet, from which come its widgets and its printed page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rpgkit.rules.results.turns import Invitation


@dataclass(frozen=True)
class Brief:
    """One entry of a list, in a line. Its texts are shown as they are.

    >>> Brief("Longbow", "60 m", warnings=["Too heavy to draw."]).detail
    '60 m'
    """

    text: str
    detail: str = ""
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Field:
    """An editable field of the record. Its annotation decides how it is drawn.

    `maximum(record)` makes a number a counter. `opens(record, item)` gives the roll that a click
    opens: the item is one entry of a list, one field name of an inner record, or the value.
    `briefs(record)` folds a list of records to a line for each entry, which opens to be edited.
    `tokens` draws a number with no maximum as a pile, in the colour of its `tone`.
    A field that is `edit_only` shows only
    under Edit, as when a map draws it.
    """

    name: str
    maximum: Callable[[Any], int] | None = None
    opens: Callable[[Any, Any], Invitation | None] | None = None
    briefs: Callable[[Any], Sequence[Brief]] | None = None
    tokens: bool = False
    edit_only: bool = False
    tone: Literal["good", "bad"] = "bad"


@dataclass(frozen=True)
class Derived:
    """A value, a Report or a Diagram that is worked out from the record. None hides it,
    and a bad `Tag` is a warning.

    On a sheet, `pinned` keeps it in sight during edits. A long Report `folds` shut. On a board,
    `for_players` works out what they see in its place, if `value` is not for their eyes.
    """

    label: str
    value: Callable[[Any], Any]
    pinned: bool = False
    folds: bool = True
    for_players: Callable[[Any], Any] | None = None


class Group:
    """A titled part of a sheet.

    >>> Group("Health", Field("hit_points")).items[0].name
    'hit_points'
    """

    def __init__(self, title: str, *items: Field | Derived) -> None:
        self.title = title
        self.items = items


@dataclass(frozen=True)
class Tag:
    """A word or two on a character's card, such as "Stunned". It is shown as it is."""

    text: str
    tone: Literal["plain", "good", "bad"] = "plain"


@dataclass(frozen=True)
class Gauge:
    """A number field of the sheet, drawn on the card as `value` boxes out of `most`."""

    field: str
    value: int
    most: int
    tone: Literal["good", "bad"] = "bad"


@dataclass(frozen=True, kw_only=True)
class Glance:
    """A character's card in the cast. Its texts are shown as they are, to the players too.

    `side` heads a group of cards, `down` is out of the fight, and `next` may act now. A `line`
    that `tells_scores` is the sheet's, so the players see it only for the party.

    >>> Glance(tags=[Tag("Asleep", "bad")]).down
    False
    """

    side: str = ""
    line: str = ""
    tags: Sequence[Tag] = ()
    gauges: Sequence[Gauge] = ()
    down: bool = False
    next: bool = False
    tells_scores: bool = False


@dataclass(frozen=True)
class Listed:
    """Something that a search finds, such as a power: `entry` can join the sheet's list `field`."""

    title: str
    text: str
    field: str = ""
    entry: Any = None
