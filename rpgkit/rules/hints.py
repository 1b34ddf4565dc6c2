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


@dataclass(frozen=True)
class Among:
    """The values that a move accepts just now, or a mapping from each to its label.

    The function names what it needs: `scene`, or any earlier parameter of the move.

    >>> Among(lambda who: who.spells).needs
    ('who',)
    """

    choices: Callable[..., Iterable[Any] | Mapping[Any, str]]

    @cached_property
    def needs(self) -> tuple[str, ...]:
        return tuple(signature(self.choices).parameters)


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
    """A text of several lines."""


@dataclass(frozen=True)
class Unlisted:
    """A field that is bookkeeping: the journal does not list its changes."""
