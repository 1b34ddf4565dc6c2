"""The one family of refusals."""

import reprlib
from collections.abc import Iterable
from typing import Self, cast

from rpgkit.context import Putting
from rpgkit.language import LANGUAGES, Said, current_language, fold, nearest, translate

_LISTED_NAMES = 12
_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60


class FieldName(str):
    """A name as Python and files spell it, which knows its label."""

    english = ""

    def labelled(self, english: str) -> Self:
        self.english = english
        return self


class RpgkitError(Exception):
    """A refusal. It names the value, the cause and what would be accepted.

    It keeps its template and its values, and is translated when it is shown.

    >>> str(RpgkitError("{name} has no Aura left.", name="Teich"))
    'Teich has no Aura left.'
    """

    def __init__(self, message: str, /, **values: object) -> None:
        self.said = cast("Said", translate(message, **values))
        super().__init__(str(self.said))

    def __str__(self) -> str:
        return self.said.again()

    def for_people(self) -> str:
        """As a form says it: with each field's label in place of its name."""

        def read(value: object) -> object:
            if isinstance(value, FieldName):
                return translate(value.english)
            if isinstance(value, RpgkitError):
                return value.for_people()
            return value.again() if isinstance(value, Said) else value

        with Putting(self.said.context._replace(language=current_language())):
            values = {name: read(value) for name, value in self.said.values.items()}
            return str(translate(self.said.template, **values))

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback, which would tell a game master nothing.
        return [f"RpgkitError: {self}"]


def shown(value: object) -> str:
    """A value as an error quotes it: short, and with no control characters."""
    if isinstance(value, int) and value.bit_length() > 200:
        return translate("a huge number")
    return _brief.repr(value)


def within(place: object, error: Exception) -> RpgkitError:
    """The same refusal, saying where it happened."""
    return RpgkitError("{place}: {problem}", place=place, problem=error)


def unknown(value: object, names: Iterable[str]) -> RpgkitError:
    """The refusal of a name, with the nearest matches and what is accepted."""
    known = list(names)
    parts = [translate("{value} is not known.", value=shown(value))]
    if close := nearest(str(value), known):
        parts.append(translate("Did you mean {names}?", names=", ".join(close)))
    if not known:
        parts.append(translate("There is nothing to choose from yet."))
    elif len(known) <= _LISTED_NAMES or not close:
        listed = ", ".join(known[:_LISTED_NAMES]) + ("…" if len(known) > _LISTED_NAMES else "")
        parts.append(translate("Choose from: {names}.", names=listed))
    numbered = {f"part{number}": part for number, part in enumerate(parts)}
    return RpgkitError(" ".join(f"{{{name}}}" for name in numbered), **numbered)


def read_language(name: object) -> str:
    """The code of a language, from its code or its name in either language."""
    code = {"english": "en", "anglais": "en", "french": "fr", "francais": "fr"}.get(
        fold(str(name)), fold(str(name))
    )
    if code not in LANGUAGES:
        raise unknown(name, LANGUAGES)
    return code
