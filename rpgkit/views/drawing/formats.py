"""Numbers and outcomes, in the words that a person would use."""

import re
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from numbers import Rational
from typing import Any

from rpgkit.chance.pools.decks import Card
from rpgkit.chance.results.odds import fields_of
from rpgkit.language import Owned, cast_words, current_language, label_of, translate
from rpgkit.rules import Character, Percent, Record
from rpgkit.rules.values import records
from rpgkit.rules.values.kinds import label_for

_SIMPLE_DENOMINATORS = (2, 3, 4, 5, 10, 6, 20)
_CLOSE_ENOUGH = Fraction(1, 40)
_RARE = Fraction(1, 6)
_RAREST_TOLD = 10**9
_SUREST_TOLD = 100
_GROUPED = 10**6
_THOUSANDS = re.compile(r"(?<=\d)(?=(?:\d{3})+\b)")


def as_fraction(value: Any) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def decimal(value: Fraction, places: int) -> str:
    """Rounded half away from zero, with the language's decimal mark."""
    digits = str(Decimal(int(abs(value) * 10**places + Fraction(1, 2)))).rjust(places + 1, "0")
    mark = "," if current_language() == "fr" else "."
    sign = "−" if value < 0 and digits.strip("0") else ""
    return sign + (f"{digits[:-places]}{mark}{digits[-places:]}" if places else digits)


def number(value: Any) -> str:
    """Whole, or to two places. Millions come in groups of three digits.

    >>> number(Fraction(-7, 2)), number(Fraction(4_000_001, 4)).split()
    ('−3.50', ['1', '000', '000.25'])
    """
    fraction = as_fraction(value)
    text = decimal(fraction, 0 if fraction.denominator == 1 else 2)
    return _THOUSANDS.sub("\u202f", text) if _GROUPED <= abs(fraction) < _GROUPED**4 else text


def percent(share: Fraction) -> str:
    """To one decimal, but never 0 % or 100 % for what is merely unlikely or likely.

    >>> percent(Fraction(99, 128)), percent(Fraction(1, 10_000))
    ('77.3 %', '< 0.1 %')
    """
    least = Fraction(1, 1000)
    if 0 < share < least / 2:
        return f"< {percent(least)}"
    if 1 - least / 2 <= share < 1:
        return f"> {percent(1 - least)}"
    return f"{decimal(share * 100, 0 if share in (0, 1) else 1)} %"


def in_words(share: Fraction) -> str:
    """A probability as people say it.

    >>> in_words(Fraction(672, 1000)), in_words(Fraction(1, 36))
    ('about 2 in 3', '1 in 36')
    """
    if share in (0, 1):
        return translate("certain") if share else translate("impossible")
    rarer = min(share, 1 - share)
    if rarer * (_RAREST_TOLD if share == rarer else _SUREST_TOLD) < 1:
        return translate("almost never") if share == rarer else translate("almost certain")
    if rarer < _RARE:
        cases = round(1 / rarer)
        near = Fraction(1 if share == rarer else cases - 1, cases)
    else:
        candidates = (Fraction(round(share * cases), cases) for cases in _SIMPLE_DENOMINATORS)
        near = next(simple for simple in candidates if abs(simple - share) <= _CLOSE_ENOUGH)
    counts = {"wins": near.numerator, "cases": near.denominator}
    if near == share:
        return translate("{wins} in {cases}", **counts)
    return translate("about {wins} in {cases}", **counts)


def field_label(name: str, owner: object = None) -> str:
    """The label of a field or a parameter, in the words of the game that its owner comes from."""
    return translate(Owned(label_of(name), getattr(owner, "__module__", "")))


def labelled(label: str, text: str) -> str:
    return translate("{label}: {value}", label=label, value=text)


def told(label: str, text: str) -> str:
    """A fact in a list of facts, where a label alone means yes."""
    return label if text == text_of(True) else labelled(label, text)


def text_of(value: Any) -> str:
    """Any outcome, argument or cell, on one line."""
    if isinstance(value, Enum):
        return label_for(value)
    if isinstance(value, bool):
        return translate("yes") if value else translate("no")
    if isinstance(value, Rational):
        return number(value)
    if isinstance(value, Percent):
        share = value.fraction
        sign = "+" if share > 0 else "−" if share < 0 else ""
        return sign + percent(abs(share)) if value.signed else percent(share)
    if isinstance(value, Character):
        return cast_words(value.name)
    if isinstance(value, Record):
        return _brief(value)
    if isinstance(value, Card):
        return repr(value)
    if fields_of(value):
        return ", ".join(labelled(*pair) for pair in facts_of(value))
    if isinstance(value, tuple | list):
        are_hands = set(map(type, value)) == {tuple}
        return (" / " if are_hands else ", ").join(map(text_of, value)) or "–"
    return "–" if value is None else cast_words(str(value))


def facts_of(outcome: Any) -> list[tuple[str, str]]:
    """An outcome's first field, then those of the others that hold something."""
    values = [(name, getattr(outcome, name)) for name in fields_of(outcome)]
    told = values[:1] + [(name, value) for name, value in values[1:] if value]
    return [(field_label(name, outcome), text_of(value)) for name, value in told]


def _brief(record: Record) -> str:
    """A record's first field, with those that differ from their defaults in brackets."""
    first, *others = records.fields_of(type(record)).values()
    head = getattr(record, first.name)
    # A bare yes or no, or an empty list, would name nothing.
    is_headless = isinstance(head, bool) or head == ()
    details = [
        _detail(field.label.lower(), value)
        for field in ([first, *others] if is_headless else others)
        if (value := getattr(record, field.name)) != field.default and not field.unlisted
    ]
    if is_headless:
        return ", ".join(details) or "–"
    return text_of(head) + (f" ({', '.join(details)})" if details else "")


def _detail(label: str, value: Any) -> str:
    if isinstance(value, bool):
        return label if value else translate("not {label}", label=label)
    return f"{label} {text_of(value)}"
