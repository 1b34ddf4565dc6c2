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
    the one in question, `scene`, or any earlier parameter. On a `str`, the move gets the name. On a
    follow-up, the one in question is `follow_up`.

    >>> Unless(lambda person: "Asleep." if person.asleep else "").needs
    ('person',)
    """

    objection: Callable[..., str]


@dataclass(frozen=True)
class Default(_Asks):
    """How an argument that is left out is worked out: for a call, a panel and a tactic alike.

    The function names what it needs: `scene`, any earlier parameter or, for a record of which only
    some fields were given, `given`. If it gives None for a person, the move asks who. It is not
    called while something that it needs is None, unless it declares that one as `=None`.

    One that needs nothing, as when it reads a `Setting`, also serves a check or a calculation.

    >>> Default(lambda who: who.weapon).needs
    ('who',)
    """

    value: Callable[..., Any]

    @cached_property
    def may_lack(self) -> tuple[str, ...]:
        return tuple(n for n, p in signature(self.value).parameters.items() if p.default is None)


@dataclass(frozen=True)
class Opposed:
    """The person whom a move is made against. Left out, it is the actor's standing opponent, or
    the only one of the other side who fits. Otherwise the move asks."""


@dataclass(frozen=True)
class Question:
    """What a seat asks of someone whose part in a move is up to them, and its two buttons."""

    question: str
    yes: str
    no: str


@dataclass(frozen=True)
class Helping(Question):
    """Those who help the actor. In a proposal, each is asked whether they do."""

    question: str = "Does {name} help?"
    yes: str = "I help"
    no: str = "Decline"


@dataclass(frozen=True)
class Declining(Question):
    """A list of those who do not go along with a move. In a proposal, each who could be in it is
    asked, and whoever says no is put there.

    On a flag, whoever its `ChosenBy` names is asked, and a no sets it.

    >>> Declining("Does {name} come along?", yes="I come", no="I stay").no
    'I stay'
    """


@dataclass(frozen=True)
class EvenIfOut:
    """Someone who is out of the action may take this part, as a patient may."""


GAME_MASTER = "game master"


@dataclass(frozen=True)
class ChosenBy:
    """Who chooses an argument, if not the actor: the parameter that names them, or `GAME_MASTER`.

    A `sealed` choice is shown to nobody until the move is made. If the parameter is a list of
    helpers, the argument is a list of records with a `name`, and each helper chooses their own.

    >>> ChosenBy("target", sealed=True).owner
    'target'
    """

    owner: str
    sealed: bool = False


@dataclass(frozen=True)
class Bought:
    """An argument, or a field of one, that is paid for. It is chosen once the game master's terms
    are known and, for the actor, once the other side's dice are thrown."""


@dataclass(frozen=True)
class TimeSpan:
    """The whole number that says how long a move takes, in any unit."""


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
    `who` for the sheet, or a record around the field by its class in lower case. In a move, it may
    name any parameter, and a player whose every choice is hidden is not asked.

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
    """The label to show, where the Python name would not do.

    `own` is how a choice reads on the seat of whoever makes it, such as "Your stance" for "Their
    stance". With "", no seat shows it.
    """

    text: str
    own: str | None = None


@dataclass(frozen=True)
class Prose:
    """A text of several lines. In a sheet or a scene, it is for the game master's eyes only."""


@dataclass(frozen=True)
class Private:
    """A field or an argument that is the game master's: the players are never shown it."""


@dataclass(frozen=True)
class Public:
    """A field of a sheet that anyone can see, such as a wound. The others are their owner's, so
    the players are told of them only for the party."""


@dataclass(frozen=True)
class Unlisted:
    """A field that is bookkeeping: the journal does not list its changes."""
