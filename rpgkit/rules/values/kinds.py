"""The kinds of value that parameters and fields hold. Each reads what people type."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from inspect import signature
from typing import Any, NamedTuple

from rpgkit.chance.results.sets import in_steady_order
from rpgkit.chance.symbols import is_symbolic
from rpgkit.errors import RpgkitError, shown, unknown, within
from rpgkit.language import cast_spellings, fold, label_of, nearest, translate
from rpgkit.rules.values.hints import Among, Between, Refers, Suggest, Unless
from rpgkit.rules.values.terms import Term

LONGEST_LINE = 500
LONGEST_PROSE = 20_000
LONGEST_LIST = 5_000
_MOST_LISTED = 12
ANY_NUMBER = Between(-(10**12), 10**12)

_IN_QUESTION = frozenset({"person", "follow_up", "given"})
_WHOLE = re.compile(r"([+-]?[0-9]{1,30})(?:[.,]0{1,2})?%?")
_FLAGS = {
    **dict.fromkeys(("true", "yes", "oui", "vrai", "on", "1"), True),
    **dict.fromkeys(("false", "no", "non", "faux", "off", "0"), False),
}


class Context(NamedTuple):
    """What a value is read against: the game, the people in it and the earlier arguments."""

    scene: Any = None
    people: Sequence[Any] = ()
    arguments: Mapping[str, Any] = {}
    # The parameter that says who acts.
    actor: str = ""

    @property
    def actors_name(self) -> str:
        return name_of(self.arguments.get(self.actor))

    def supply(
        self, needs: Sequence[str], in_question: Any = None, may_lack: Sequence[str] = ()
    ) -> list[Any] | None:
        """What a hint's function needs, or None if some of it is not at hand."""
        values = []
        for name in needs:
            if in_question is not None and name in _IN_QUESTION:
                value = in_question
            else:
                value = self.scene if name == "scene" else self.arguments.get(name)
            if value is None and name not in may_lack:
                return None
            values.append(value)
        return values

    def ask(self, question: Callable[..., Any] | None, otherwise: Any) -> Any:
        """A Guide's answer, if all that it needs is at hand."""
        if question is None:
            return otherwise
        needs = signature(question).parameters
        known = {**({"scene": self.scene} if self.scene else {}), **self.arguments}
        if any(name not in known and need.default is need.empty for name, need in needs.items()):
            return otherwise
        return question(**{name: known[name] for name in needs if name in known})


NOWHERE = Context()


def name_of(person: Any) -> str:
    """Whom an argument names: as a name, a sheet, or a follow-up that is theirs."""
    if person is None or isinstance(person, str):
        return person or ""
    return str(getattr(person, "name", None) or getattr(person, "who", ""))


class Objection(RpgkitError):
    """Why a character cannot take part. It is a whole sentence, and needs no parameter's name."""


class Unanswered(Objection):
    """Several people would do, and none is guessed."""


class Kind:
    """Anything at all, taken as it comes."""

    def parse(self, value: Any, context: Context = NOWHERE) -> Any:
        return value

    def options(self, context: Context) -> dict[Any, str] | None:
        """Each accepted value with its label, if they can be listed."""
        return None

    def blank(self, context: Context) -> Any:
        """A value for a form to start from."""
        return next(iter(self.options(context) or ()), None)

    def evident(self, context: Context) -> Any:
        """The value that the scene leaves no doubt of, or None."""
        return None

    def ask(self, label: str, context: Context) -> RpgkitError | None:
        """The refusal of a move that lacks this argument, if the scene has anything to say."""
        return None

    def describe(self) -> str:
        return translate("any value")


@dataclass(frozen=True)
class WholeNumber(Kind):
    span: Between = ANY_NUMBER

    def parse(self, value: Any, context: Context = NOWHERE) -> Any:
        number = value if type(value) is int else _read_whole(value)
        if number is None and is_symbolic(value):
            return value
        if number is None or not self.span.low <= number <= self.span.high:
            raise _refuse(value, self)
        return number

    def blank(self, context: Context) -> int:
        if self.span.usual:
            return sum(self.span.usual) // 2
        return min(max(self.span.low, 0), self.span.high)

    def describe(self) -> str:
        if self.span == ANY_NUMBER:
            return translate("a whole number")
        low, high = self.span.low, self.span.high
        return translate("a whole number from {low} to {high}", low=low, high=high)


class Flag(Kind):
    def parse(self, value: Any, context: Context = NOWHERE) -> bool:
        flag = _FLAGS.get(fold(value)) if isinstance(value, str) else value
        if not isinstance(flag, bool):
            raise _refuse(value, self)
        return flag

    def blank(self, context: Context) -> bool:
        return False

    def describe(self) -> str:
        return translate("yes or no (True or False)")


@dataclass(frozen=True)
class Text(Kind):
    prose: bool = False
    suggest: Suggest | None = None
    refers: Refers | None = None

    def parse(self, value: Any, context: Context = NOWHERE) -> str:
        longest = LONGEST_PROSE if self.prose else LONGEST_LINE
        if type(value) is str and len(value) <= longest and value.isascii() and "\r" not in value:
            return value.strip()
        if not isinstance(value, str) or re.search("[\ud800-\udfff]", value):
            raise _refuse(value, self)
        if len(value) > longest:
            raise RpgkitError(
                "This text is too long: the limit is {most} characters.", most=longest
            )
        return unicodedata.normalize("NFC", value).replace("\r\n", "\n").strip()

    def blank(self, context: Context) -> str:
        return ""

    def describe(self) -> str:
        return translate("a text")


@dataclass(frozen=True)
class Choice(Kind):
    enum: type[Enum]

    def parse(self, value: Any, context: Context = NOWHERE) -> Any:
        if isinstance(value, self.enum):
            return value
        if isinstance(value, str):
            try:
                return self.enum(value)
            except ValueError:
                # A misspelt French word is nearer to the French labels than to any id.
                french = [getattr(member, "french", "") for member in self.enum]
                ids = [str(member.value) for member in self.enum]
                if (close := nearest(value, [*french, *ids])) and close[0] not in ids:
                    raise unknown(value, french) from None
        return pick(value, {member: str(member.value) for member in self.enum})

    def options(self, context: Context) -> dict[Any, str]:
        return {member: label_for(member) for member in self.enum}

    def describe(self) -> str:
        return translate("one of: {names}", names=", ".join(str(m.value) for m in self.enum))


@dataclass(frozen=True)
class Offered(Kind):
    """A choice that depends on the state of the game."""

    among: Among

    def parse(self, value: Any, context: Context = NOWHERE) -> Any:
        options = list(self._choices(context))
        if isinstance(value, str) and value in options:
            return options[options.index(value)]
        for term in (option for option in options if isinstance(option, Term)):
            if type(term)._missing_(value) is term:
                return term
        return pick(value, {option: str(option) for option in options})

    def options(self, context: Context) -> dict[Any, str]:
        choices = self._choices(context)
        return dict(choices) if isinstance(choices, Mapping) else {c: label_for(c) for c in choices}

    def _choices(self, context: Context) -> Iterable[Any]:
        needed = context.supply(self.among.needs)
        return () if needed is None else self.among.choices(*needed)

    def describe(self) -> str:
        return translate("one of those in play")


@dataclass(frozen=True)
class Person(Kind):
    """A character, given whole or by name. With `as_name`, the rule receives the name."""

    sheet: type
    unless: Sequence[Unless] = ()
    as_name: bool = False
    even_if_out: bool = True
    opposed: bool = False
    helping: bool = False

    def parse(self, value: Any, context: Context = NOWHERE) -> Any:
        person = self._find(value, context)
        if reason := self.objection(person, context):
            raise Objection("{reason}", reason=reason)
        return person.name if self.as_name else person

    def _find(self, value: Any, context: Context) -> Any:
        if isinstance(value, self.sheet):
            if context.scene is None:
                return value
            value = value.name  # type: ignore[attr-defined]
        for person in context.people:
            if person.name == value:
                return person
        people = {person.name: person for person in reversed(context.people)}
        return people[pick(value, {person.name: person.name for person in context.people})]

    def objection(self, person: Any, context: Context) -> str:
        if not self.even_if_out and context.scene and (reason := context.scene.why_out(person)):
            return str(reason)
        return _objection(self.unless, person, context)

    def evident(self, context: Context) -> str | None:
        if context.scene is None:
            return None
        fitting = [p for p in context.people if not self.objection(p, context)]
        if self.opposed:
            if not (actor := context.actors_name):
                return None
            opponents = context.scene.opponents_of(context.scene[actor])
            fitting = [person for person in fitting if any(person is o for o in opponents)]
            if (faced := context.scene.faced_by(actor)) in [person.name for person in fitting]:
                return str(faced)
        return str(fitting[0].name) if len(fitting) == 1 else None

    def ask(self, label: str, context: Context) -> RpgkitError | None:
        if context.scene is None:
            return None
        if fitting := sorted(self.options(context)):
            listed = ", ".join(fitting[:_MOST_LISTED]) + ("…" if fitting[_MOST_LISTED:] else "")
            return Unanswered("{label}: choose among {names}.", label=label, names=listed)
        others = (p for p in context.people if p.name != context.actors_name)
        reasons = sorted(self.objection(person, context) for person in others)
        return RpgkitError(
            "{label}: there is no one to choose just now. {reason}",
            label=label,
            reason=reasons[0] if reasons else translate("First add a character."),
        )

    def options(self, context: Context) -> dict[Any, str]:
        return {p.name: p.name for p in context.people if not self.objection(p, context)}

    def describe(self) -> str:
        return translate("a character")


@dataclass(frozen=True)
class Open(Kind):
    """A follow-up that is still open, given whole or by its owner's name."""

    follow_up: Any
    unless: Sequence[Unless] = ()
    even_if_out: bool = False

    def parse(self, value: Any, context: Context = NOWHERE) -> Any:
        found = {item.who: item for item in self._open(context)}
        if not found:
            raise Objection("{reason}", reason=self.follow_up.none_open())
        item = found[pick(name_of(value), {name: name for name in found})]
        if reason := self.objection(item, context):
            raise Objection("{reason}", reason=reason)
        return item

    def _open(self, context: Context) -> Sequence[Any]:
        return self.follow_up.open_in(context.scene) if context.scene else ()

    def objection(self, item: Any, context: Context) -> str:
        out = "" if self.even_if_out else context.scene.why_out(context.scene[item.who])
        return str(out) or _objection(self.unless, item, context)

    def options(self, context: Context) -> dict[Any, str]:
        latest_first = reversed(self._open(context))
        return {item.who: item.who for item in latest_first if not self.objection(item, context)}

    def evident(self, context: Context) -> str | None:
        return next(iter(self.options(context)), None)

    def ask(self, label: str, context: Context) -> RpgkitError:
        latest = self._open(context)[-1:]
        reason = self.objection(latest[0], context) if latest else self.follow_up.none_open()
        return Objection("{reason}", reason=reason)

    def describe(self) -> str:
        return translate("whose roll it follows")


def _objection(hints: Sequence[Unless], in_question: Any, context: Context) -> str:
    for unless in hints:
        needed = context.supply(unless.needs, in_question)
        if needed is not None and (reason := unless.objection(*needed)):
            return reason
    return ""


@dataclass(frozen=True)
class Maybe(Kind):
    kind: Kind

    def parse(self, value: Any, context: Context = NOWHERE) -> Any:
        empty = value is None or (isinstance(value, str) and not value)
        return None if empty else self.kind.parse(value, context)

    def options(self, context: Context) -> dict[Any, str] | None:
        options = self.kind.options(context)
        return None if options is None else {None: "–", **options}

    def describe(self) -> str:
        return translate("{kind}, or nothing", kind=self.kind.describe())


@dataclass(frozen=True)
class Many(Kind):
    kind: Kind

    def parse(self, value: Any, context: Context = NOWHERE) -> tuple[Any, ...]:
        items = (
            value if type(value) is tuple or type(value) is list else self._items(value, context)
        )
        if len(items) > LONGEST_LIST:
            raise RpgkitError("This list is too long: the limit is {most}.", most=LONGEST_LIST)
        parsed: list[Any] = []
        parse = self.kind.parse
        try:
            for item in items:
                parsed.append(parse(item, context))
        except Objection:
            raise
        except RpgkitError as error:
            raise within(translate("item {position}", position=len(parsed) + 1), error) from None
        return tuple(parsed)

    def _items(self, value: Any, context: Context) -> list[Any]:
        if isinstance(value, str):
            return self._split(value, context)
        is_record = isinstance(value, Mapping) or hasattr(value, "model_dump")
        several = isinstance(value, Iterable) and not is_record
        return list(in_steady_order(value)) if several else [value]

    def _split(self, text: str, context: Context) -> list[str]:
        if text in (self.kind.options(context) or ()):
            return [text]
        separators = r"[\s,;\[\]()]+" if isinstance(self.kind, WholeNumber) else "[,;]"
        return [part for part in re.split(separators, text) if part.strip()]

    def blank(self, context: Context) -> list[Any]:
        return []

    def describe(self) -> str:
        return translate("a list, each {kind}", kind=self.kind.describe())


def core_of(kind: Kind) -> Kind:
    """The kind inside any lists and options."""
    return core_of(kind.kind) if isinstance(kind, Many | Maybe) else kind


def label_for(value: object) -> str:
    """How a choice reads to a person."""
    if isinstance(value, Enum):
        return getattr(value, "label", None) or translate(label_of(str(value.value)))
    return str(value)


def pick(value: object, spellings: Mapping[Any, str]) -> Any:
    """The option that a value names: exactly, or else but for case, accents and spaces."""
    if isinstance(value, str | int) and not isinstance(value, bool):
        matches = [option for option in spellings if option == value] or [
            option for option, text in spellings.items() if fold(text) == fold(shown_plain(value))
        ]
        matches = matches or [
            option
            for option, text in spellings.items()
            if fold(shown_plain(value)) in map(fold, cast_spellings(text))
        ]
        if len(matches) == 1:
            return matches[0]
    raise unknown(value, spellings.values())


def shown_plain(value: str | int) -> str:
    return value if isinstance(value, str) else shown(value)


def _read_whole(value: object) -> int | None:
    if isinstance(value, str):
        match = _WHOLE.fullmatch("".join(value.replace("−", "-").split()))
        return int(match[1]) if match else None
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        return None
    return int(value.__index__())


def _refuse(value: object, kind: Kind) -> RpgkitError:
    return RpgkitError("expected {kind}, not {value}.", kind=kind.describe(), value=shown(value))
