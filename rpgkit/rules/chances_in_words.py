"""Reading a probability as people say it."""

import re
from fractions import Fraction

from rpgkit.errors import RpgkitError, shown
from rpgkit.language import fold

_ENGLISH = "zero one two three four five six seven eight nine ten eleven twelve"
_FRENCH = "zero un deux trois quatre cinq six sept huit neuf dix onze douze"
_WORDS = {
    **{word: str(n) for words in (_ENGLISH, _FRENCH) for n, word in enumerate(words.split())},
    **{"une": "1", "twenty": "20", "vingt": "20", "hundred": "100", "cent": "100"},
    **dict.fromkeys(("in", "of", "sur"), "/"),
    **dict.fromkeys(("half", "even", "moitie"), "1/2"),
    **dict.fromkeys(("percent", "pourcent"), "%"),
    **dict.fromkeys(("about", "around", "roughly", "out", "a", "environ", "fois"), ""),
    **dict.fromkeys(("chance", "chances", "time", "times"), ""),
}
_NUMBER = r"([0-9]{1,9}(?:\.[0-9]{1,9})?|\.[0-9]{1,9})"


def read_probability(text: str) -> Fraction:
    """A share of 1. A bare number from 1 up is in per cent.

    >>> read_probability("about two in three"), read_probability("12,5 %")
    (Fraction(2, 3), Fraction(1, 8))
    """
    words = re.sub(r"[^\W\d_]+", lambda word: _WORDS.get(fold(word[0]), word[0]), text[:100])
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
