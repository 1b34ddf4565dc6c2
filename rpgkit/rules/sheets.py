"""The description of a sheet, from which come its widgets and its printed page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rpgkit.rules.turns import Invitation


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
    """

    name: str
    maximum: Callable[[Any], int] | None = None
    opens: Callable[[Any, Any], Invitation | None] | None = None
    briefs: Callable[[Any], Sequence[Brief]] | None = None


@dataclass(frozen=True)
class Derived:
    """A value, a Report or a Diagram that is worked out from the record. None hides it."""

    label: str
    value: Callable[[Any], Any]


class Group:
    """A titled part of a sheet.

    >>> Group("Health", Field("hit_points")).items[0].name
    'hit_points'
    """

    def __init__(self, title: str, *items: Field | Derived) -> None:
        self.title = title
        self.items = items
