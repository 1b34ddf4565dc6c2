"""Reading a probability as people say it."""

import re
from fractions import Fraction

from rpgkit.errors import RpgkitError, shown
from rpgkit.language import fold

_ENGLISH = "zero one two three four five six seven eight nine ten eleven twelve"
_ENGLISH += " thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_FRENCH = (
    "zero un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize"
)
_TENS = (
    "twenty thirty forty fifty sixty seventy eighty ninety hundred",
    "vingt trente quarante cinquante soixante",
)
_NUMBERS = {
    **{word: n for words in (_ENGLISH, _FRENCH) for n, word in enumerate(words.split())},
    **{word: 10 * n for words in _TENS for n, word in enumerate(words.split(), 2)},
    **{"une": 1, "cent": 100, "none": 0, "aucun": 0, "aucune": 0},
}
_PARTS = {
    2: "half moitie demi",
    3: "third tiers",
    4: "quarter fourth quart",
    5: "fifth cinquieme",
    6: "sixth sixieme",
    8: "eighth huitieme",
    10: "tenth dixieme",
    20: "twentieth vingtieme",
}
_WORDS = {
    **{
        form: f"/{n}" for n, words in _PARTS.items() for w in words.split() for form in (w, f"{w}s")
    },
    **dict.fromkeys(("in", "of", "sur"), "/"),
    **dict.fromkeys(("even", "evens"), "1/2"),
    **dict.fromkeys(("percent", "pourcent"), "%"),
    **dict.fromkeys(
        ("about", "around", "roughly", "out", "a", "environ", "fois", "la", "odds"), ""
    ),
    **dict.fromkeys(("chance", "chances", "time", "times"), ""),
}
_EVEN = ("fiftyfifty", "5050", "moitiemoitie", "cinquantecinquante", "pileouface")
_NUMBER = r"([0-9]{1,9}(?:\.[0-9]{1,9})?|\.[0-9]{1,9})"
_WORD = re.compile(r"[^\W\d_]+")


def with_digits(text: str) -> str:
    """A text with its numbers in digits.

    >>> with_digits("minus three"), with_digits("twenty-five"), with_digits("dix-sept")
    ('- 3', '25', '17')
    """
    text = re.sub(
        r"(?i)\b(minus|moins)\b", "-", re.sub(r"(?i)\b(per|pour) cent\b", "%", text[:100])
    )
    digits = _WORD.sub(lambda word: str(_NUMBERS.get(fold(word[0]), word[0])), text)
    return digits if digits == text else re.sub(r"\b(\d)0[- ](\d)\b", r"\1\2", digits)


def read_probability(text: str) -> Fraction:
    """A share of 1. A bare number from 1 up is in per cent.

    >>> read_probability("about two in three"), read_probability("12,5 %")
    (Fraction(2, 3), Fraction(1, 8))
    >>> [str(read_probability(said)) for said in ("a third", "fifty-fifty", "trois quarts")]
    ['1/3', '1/2', '3/4']
    """
    if fold(text[:100]) in _EVEN and not re.search("[.,]", text):
        return Fraction(1, 2)
    words = re.sub(r"(?i)\b(of the time|du temps)\b", "", with_digits(text))
    words = re.sub(
        r"^\s*/", "1/", _WORD.sub(lambda word: _WORDS.get(fold(word[0]), word[0]), words)
    )
    if match := re.fullmatch(
        rf"~?\s*{_NUMBER}\s*(?:(%)|/\s*{_NUMBER})?", words.replace(",", ".").strip()
    ):
        number = Fraction(match[1])
        cases = Fraction(match[3] or (100 if match[2] or number >= 1 else 1))
        if cases and number <= cases:
            return number / cases
    raise RpgkitError(
        "{value} does not read as a chance. Write it as “2 in 3”, “2/3” or “65 %”.",
        value=shown(text),
    )
