"""Figures in prose: `<span data-check="expression">16.7 %</span>`."""

import html
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from rpgkit.errors import RpgkitError, shown

_ATTRIBUTE = r"""\s+[\w:.-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'>]+))?"""
# Code and comments come first, so that an example of a span is not taken for one.
_MARKUP = re.compile(
    rf"""
      ^[ \t>]*(?P<fence>`{{3,}}|~{{3,}})(?P<info>[^`\n]*)\n(?P<fenced>.*?)^[ \t>]*(?P=fence)
    | \\[\\`]
    | (?<!`)(?P<ticks>`+)(?!`)(?:(?!\n\s*\n).)+?(?<!`)(?P=ticks)(?!`)
    | <!--.*?-->
    | <span(?:{_ATTRIBUTE})*?\s+data-check\s*=\s*(?P<expression>"[^"]*"|'[^']*')
      (?:{_ATTRIBUTE})*\s*>(?P<text>[^<]*)</span\s*>
    | (?P<broken><\w[^<\n]*?data[-_]check[^\n]*|data[-_]check\s*=[^\n]*)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_DIRECTIVE = re.compile(r"\s*\{(?!code)")

_MOST_DIGITS = 100
_GAP = r"[ \u00a0\u202f\u2009]"
_WHOLE = rf"[1-9]\d{{0,2}}(?:(?:,|{_GAP})\d{{3}})+|\d+"
_START = r"(?P<before>[\s*_]*)(?P<sign>[-+−–]?)"
_END = r"(?P<after>\s*(?P<percent>%|per\s?cent|pour\scent)?[\s*_]*)"
_ENGLISH = re.compile(rf"{_START}(?P<whole>{_WHOLE})(?:(?P<point>\.)(?P<decimals>\d+))?{_END}")
_FRENCH = re.compile(
    rf"{_START}(?P<whole>[1-9]\d{{0,2}}(?:{_GAP}\d{{3}})+|\d+)(?P<point>,)(?P<decimals>\d+){_END}"
)
_FRACTION = re.compile(
    rf"{_START}(?P<whole>{_WHOLE})(?P<bar>\s*[/⁄]\s*|\s(?:in|out\sof|sur)\s)"
    rf"(?P<below>(?=[1-9])(?:{_WHOLE})){_END}"
)


@dataclass(frozen=True)
class Figure:
    """A figure, and where its text stands in a cell. One whose span is broken has no expression."""

    expression: str | None
    text: str
    start: int
    end: int


def figures_in(source: str, start: int = 0, end: int | None = None) -> Iterator[Figure]:
    for found in _MARKUP.finditer(source, start, len(source) if end is None else end):
        if found["expression"]:
            expression = html.unescape(found["expression"][1:-1]).strip()
            yield Figure(expression, found["text"], *found.span("text"))
        elif found["broken"]:
            yield Figure(None, found["broken"], *found.span())
        elif found["fence"] and _DIRECTIVE.match(found["info"]):
            # MyST fences a note as it does code.
            yield from figures_in(source, *found.span("fenced"))


def corrected(text: str, value: Fraction) -> str:
    """The text if it is right, else the value in the same form.

    >>> corrected("17 %", Fraction(1, 6)), corrected("18,7 %", Fraction(1, 6))
    ('17 %', '16,7 %')
    """
    plain = html.unescape(text)
    forms = [form for way in (_ENGLISH, _FRENCH, _FRACTION) if (form := way.fullmatch(plain))]
    if not forms:
        raise RpgkitError(
            "{text} is not a whole number, a fraction, a decimal or a percentage.", text=shown(text)
        )
    # 1,296 reads in two ways, a thousand times apart. The one nearer the value was meant.
    form = min(forms, key=lambda form: _times_apart(_read(form), value))
    if abs(_read(form) - value) <= _last_digit(form) / 2:
        return text
    right = _written(form, value)
    for entity in re.findall(r"&#?\w+;", text):
        right = right.replace(html.unescape(entity), entity)
    return right


def _read(form: re.Match[str]) -> Fraction:
    if form.re is _FRACTION:
        size = Fraction(_digits(form["whole"]), _digits(form["below"]) * _scale(form))
    else:
        size = _digits(form["whole"] + (form["decimals"] or "")) * _last_digit(form)
    return size if form["sign"] in ("", "+") else -size


def _last_digit(form: re.Match[str]) -> Fraction:
    """What one unit of the last digit is worth. A fraction is exact."""
    if form.re is _FRACTION:
        return Fraction(0)
    return Fraction(1, 10 ** len(form["decimals"] or "") * _scale(form))


def _written(form: re.Match[str], value: Fraction) -> str:
    if form.re is _FRACTION:
        size = abs(value) * _scale(form)
        above, below = _digits(form["whole"]), _digits(form["below"])
        # 6/36 was left unreduced on purpose.
        if math.gcd(above, below) == 1 or below % size.denominator:
            below = size.denominator
        above = int(size * below)
        like = form["whole"] + form["below"]
        number = _grouped(above, like) + form["bar"] + _grouped(below, like)
    else:
        places = len(form["decimals"] or "")
        above = math.floor(abs(value) / _last_digit(form) + Fraction(1, 2))
        whole, decimals = divmod(above, 10**places)
        number = _grouped(whole, form["whole"])
        if places:
            number += f"{form['point']}{decimals:0{places}}"
    if value < 0 and above:
        sign = form["sign"].strip("+") or "−"
    else:
        sign = "+" if form["sign"] == "+" else ""
    return form["before"] + sign + number + form["after"]


def _scale(form: re.Match[str]) -> int:
    return 100 if form["percent"] else 1


def _digits(text: str) -> int:
    return int("".join(filter(str.isdigit, text)))


def _grouped(number: int, like: str) -> str:
    """A whole number, with the mark between thousands that another one has."""
    if number >= 10**_MOST_DIGITS:
        raise RpgkitError("The right value is too long to write in this form.")
    return f"{number:,}".replace(",", next((c for c in like if not c.isdigit()), ""))


def _times_apart(one: Fraction, other: Fraction) -> Fraction:
    low, high = sorted([abs(one), abs(other)])
    return high / low if low else high
