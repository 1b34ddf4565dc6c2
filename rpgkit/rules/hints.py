"""What a parameter or a field says about itself, inside `Annotated[...]`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any


@dataclass(frozen=True)
class Between:
    """A whole number's legal range. `usual` is the narrower range of its slider.

    >>> from typing import Annotated
    >>> Modifier = Annotated[int, Between(-30, 30, usual=(-5, 5))]
    """

    low: int
    high: int
    usual: tuple[int, int] | None = None


class _Asks:
    """A hint that holds a function, whose parameters name what it needs."""

    @cached_property
    def needs(self) -> tuple[str, ...]:
        return tuple(signature(next(iter(vars(self).values()))).parameters)


@dataclass(frozen=True)
class Among(_Asks):
    """The values that a move accepts just now, or a mapping from each to its label.

    The function names what it needs: `scene`, or any earlier parameter of the move.

    >>> Among(lambda who: who.spells).needs
    ('who',)
    """

    choices: Callable[..., Iterable[Any] | Mapping[Any, str]]


@dataclass(frozen=True)
class Unless(_Asks):
    """Any character will do, unless there is an objection. It gives the menu and the refusal.

    The function returns the reason, or "" if there is none. It names what it needs: `person` for
    the one in question, `scene`, or any earlier parameter. On a `str`, the move gets the name.

    >>> Unless(lambda person: "Asleep." if person.asleep else "").needs
    ('person',)
    """

    objection: Callable[..., str]


@dataclass(frozen=True)
class Starts(_Asks):
    """What a panel's control shows until the user sets it. Calls keep the parameter's default.

    The function names what it needs: `scene`, or any earlier parameter of the move.

    >>> Starts(lambda who: who.weapon).needs
    ('who',)
    """

    value: Callable[..., Any]


@dataclass(frozen=True)
class Refers:
    """A field that names an entry of a list. It follows a renaming, and lets go on a removal.

    `to` is the list, in the nearest record around this one that has it: "characters", "zones" or
    "sector.worlds". With `of`, it is a list of the character whom that other field names. `key`
    is the entry's attribute that holds its name. Once the entry is gone, the field returns to its
    default; if it has none, or is `essential`, its whole record goes.

    >>> from typing import Annotated
    >>> Someone = Annotated[str, Refers("characters")]
    """

    to: str
    of: str = ""
    key: str = "name"
    essential: bool = False


@dataclass(frozen=True)
class Guide:
    """How a form draws one field of an inner record. What the field accepts does not change.

    `label` gives its label, True for the usual one, or something false to hide it. `choices`
    gives a menu, as a mapping from each value to its label. Each function names what it needs:
    `who` for the sheet, or a record around the field by its class in lower case.

    >>> Guide(label=lambda weapon: weapon.ranged and "Metres").choices is None
    True
    """

    label: Callable[..., str | bool] | None = None
    choices: Callable[..., Mapping[Any, str]] | None = None


@dataclass(frozen=True)
class Suggest:
    """Words that a text box offers. Any other text is accepted too."""

    words: Callable[[], Sequence[str]]


@dataclass(frozen=True)
class Label:
    """The label to show, where the Python name would not do."""

    text: str


@dataclass(frozen=True)
class Prose:
    """A text of several lines. In a sheet or a scene, it is for the game master's eyes only."""


@dataclass(frozen=True)
class Private:
    """A field that the players are never shown."""


@dataclass(frozen=True)
class Unlisted:
    """A field that is bookkeeping: the journal does not list its changes."""
