"""A move's reasons and events as the journal keeps them: templates and values, in no language."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NotRequired, TypedDict

from rpgkit.language import Said
from rpgkit.play.moves.stored import store
from rpgkit.rules import Term
from rpgkit.rules.values.telling import FROM_A_TABLE, Phrase, Saying, phrase

SAYS, VALUES = "says", "values"
# A process may say the same of a thousand throws.
_MOST = 80


class Words(TypedDict):
    says: str
    values: NotRequired[dict[str, Any]]


class Sentence(Words):
    """`terms` are labels with their numbers, and `ruling` is a kind of source with its text."""

    terms: NotRequired[list[list[Any]]]
    rule: NotRequired[str]
    ruling: NotRequired[list[str]]


def store_words(value: Any) -> Any:
    if isinstance(value, Phrase | Said):
        words = Words(says=str(value.template))
        if value.values:
            words["values"] = {name: store_words(part) for name, part in value.values.items()}
        return words
    if type(value) in (tuple, list):
        return list(map(store_words, value))
    return store(value)


def stored_sentence(saying: Saying, move: str) -> Sentence:
    """A saying of the rule named `move`, or of one that it called."""
    words = saying.words
    if saying.kind == "cost":
        words = phrase("It costs {price}.", price=words)
    sentence: Sentence = store_words(words)
    if saying.terms:
        sentence["terms"] = [[store_words(term[0]), _number(term[1])] for term in saying.terms]
    if saying.rule not in ("", move):
        sentence["rule"] = saying.rule
    if ruling := saying.rests_on:
        source: Term = ruling.source
        sentence["ruling"] = [source.value, ruling.text]
    return sentence


def _number(number: Any) -> Any:
    return store(number if isinstance(number, int) else Fraction(number).limit_denominator())


def reasons_among(heard: Iterable[Saying]) -> list[Saying]:
    """Each once, though a rule may work a figure out twice. Two equal costs are both paid."""
    kept: list[Saying] = []
    said = []
    for saying in heard:
        is_new = saying.each_time or saying[1:3] not in said
        if saying.kind == "cost" or (saying.kind == "reason" and is_new):
            kept.append(saying)
            said.append(saying[1:3])
            if len(kept) == _MOST:
                break
    # The tables come last, so as not to break into the arithmetic.
    return sorted(kept, key=lambda saying: saying.words.template == FROM_A_TABLE)


def events_among(heard: Iterable[Saying]) -> list[Saying]:
    return [saying for saying in heard if saying.kind == "event"][-_MOST:]
