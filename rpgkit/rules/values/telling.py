"""What a rule says as it runs: where its numbers come from, what it spends, and what comes of it.

A rule says these where it does the arithmetic, so they cannot disagree with it, and every move that
goes that way is told alike. They are heard only when a move is made or shown in a panel.
"""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Literal, NamedTuple

from rpgkit.chance import largest, smallest
from rpgkit.context import in_force, putting
from rpgkit.rules.values.rulings import Ruling

# A label and a number. A third item says whose sheet it comes from, if not the whole line's.
Addend = tuple[Any, Any] | tuple[Any, Any, Any]
_UNHEARD = nullcontext()


class Phrase(NamedTuple):
    template: str
    values: Mapping[str, Any]


class Saying(NamedTuple):
    kind: Literal["reason", "cost", "event"]
    words: Phrase
    terms: tuple[Addend, ...] = ()
    of: Any = None
    rests_on: Ruling | None = None
    rule: str = ""
    each_time: bool = False


def phrase(template: str, /, **values: Any) -> Phrase:
    """Words for a reason or an event, which are translated only when they are read.

    A value is a number, a Term, a character, a name, a phrase, or a tuple of those. `{n:die|dice}`
    reads "1 die" or "2 dice". In a term's label, `{n}` is that term's number.

    >>> phrase("{n} for the {weapon}", weapon="kindjal").values
    {'weapon': 'kindjal'}
    """
    return Phrase(template, values)


FROM_A_TABLE = phrase("It rests on the table “{table}”.").template


def reason(
    sentence: str,
    /,
    *terms: Addend,
    at_least: Any = None,
    at_most: Any = None,
    of: Any = None,
    rests_on: Ruling | None = None,
    each_time: bool = False,
    **values: Any,
) -> int:
    """Add up some terms, and say so: the sentence's `{total}` is the result. With none, just say.

    The players are told it only if it is `of` their own sheets. That is a character or several, ()
    for what anyone can see, or `GAME_MASTER`. Left out, it is everyone who has a part in the move.
    A move tells equal reasons once. One that gives a throw's result is told `each_time`.

    >>> reason("Ada needs {total}", (phrase("Battle"), 8), (phrase("Wounds"), -2), at_least=1)
    6
    """
    total = plain = total_of(sentence, terms)
    if at_least is not None:
        total = largest(total, at_least)
    if at_most is not None:
        total = smallest(total, at_most)
    if (heard := in_force().heard) is not None:
        if total > plain:
            terms += ((phrase("{n} to reach the least, {least}", least=total), total - plain),)
        elif total < plain:
            terms += ((phrase("{n} past the most, {most}", most=total), total - plain),)
        words = Phrase(sentence, values | {"total": total} if terms else values)
        terms = tuple(term for term in terms if term[1])
        heard.append(Saying("reason", words, terms, of, rests_on, each_time=each_time))
    return total


def total_of(sentence: str, terms: tuple[Addend, ...]) -> int:
    """Tests tilt one sentence's total here, to show that its rule uses it."""
    total = 0
    for term in terms:
        total += term[1]
    return total


def spend(amount: int, sentence: str, /, *, of: Any = (), **values: Any) -> int:
    """Say what a move costs, before any die is thrown, so that its button can name it.

    >>> spend(2, "{n} Momentum")
    2
    """
    if amount and (heard := in_force().heard) is not None:
        heard.append(Saying("cost", Phrase(sentence, values | {"n": amount}), of=of))
    return amount


def event(sentence: str, /, *, of: Any = (), rests_on: Ruling | None = None, **values: Any) -> None:
    """Say what has come of a move. The players are told, unless it names someone hidden, or is `of`
    a sheet that is not theirs.

    >>> event("{name} goes down.", name="Ada")
    """
    if (heard := in_force().heard) is not None:
        heard.append(Saying("event", Phrase(sentence, values), of=of, rests_on=rests_on))


def is_heard() -> bool:
    """Whether anyone listens, for words that would be dear to put together in a forecast.

    >>> is_heard()
    False
    """
    return in_force().heard is not None


def told_of(who: Any) -> AbstractContextManager[None]:
    """For a block that calls rules which know numbers and no names: they are `of` this sheet.

    >>> with told_of("Ada"):
    ...     reason("The damage is {total}", ("", 2))
    2
    """
    heard = in_force().heard
    return _UNHEARD if heard is None else _owning(who, heard)


@contextmanager
def _owning(who: Any, heard: list[Saying]) -> Iterator[None]:
    start = len(heard)
    yield
    heard[start:] = [s._replace(of=who) if s.of is None else s for s in heard[start:]]


def quietly() -> AbstractContextManager[None]:
    """For a block that only looks ahead, or works something out a second time.

    >>> with quietly():
    ...     event("This never happened.")
    """
    return putting(heard=None)


@contextmanager
def hearing(rule: str, into: list[Saying]) -> Iterator[None]:
    """Listen to a rule. Each house table that it reads is a reason too."""
    said: list[Saying] = []
    tables = in_force().stand_ins_read
    earlier = len(tables or ())
    with putting(heard=said):
        yield
        for table in (tables or [])[earlier:]:
            reason(FROM_A_TABLE, table=phrase(table.english), of=(), rests_on=table.stand_in)
    into += (saying if saying.rule else saying._replace(rule=rule) for saying in said)
