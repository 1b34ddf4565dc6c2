"""The words of dice notation, read one at a time."""

import re
from decimal import Decimal

from rpgkit.errors import RpgkitError

_CONTEXT = 30
_TOKEN = re.compile(
    r"(?P<text>\[[^\]]*\]|\#.*)"
    r"|[0-9]+|floor|ceil|abs|min|max|lim|kh|kl|dh|dl|cs|ro|rr|!!(?!=)|<=|>=|==|!=|\S",
    re.IGNORECASE,
)
_BLANK = re.compile(r"\s|[\x00-\x1f\x7f-\x9f\u200b\ufeff]")
_SPELLINGS = {
    **dict.fromkeys("−–—‑‐", "-"),
    **dict.fromkeys("x×·", "*"),
    **{"÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "==": "=", "k": "kh"},
}


class Scanner:
    """`token` is the next word, which starts at `column`. Labels and comments are passed over."""

    def __init__(self, notation: str) -> None:
        self.notation = _BLANK.sub(" ", notation)
        self.token = self.typed = ""
        self.column = self.end = 0
        self.advance()

    def advance(self) -> str:
        passed, self.end = self.token, self.column + len(self.typed)
        match = _TOKEN.search(self.notation, self.end)
        while match and match["text"]:
            match = _TOKEN.search(self.notation, match.end())
        self.column = match.start() if match else len(self.notation)
        self.typed = match[0].lower() if match else ""
        self.token = _SPELLINGS.get(self.typed, self.typed)
        return passed

    def take(self, *tokens: str) -> str:
        return self.advance() if self.token in tokens else ""

    def number(self) -> int | None:
        # Through Decimal, since int() refuses a text of more than 4,300 digits.
        is_number = self.token.isascii() and self.token.isdigit()
        return int(Decimal(self.advance())) if is_number else None

    def signed_number(self) -> int | None:
        negative, number = self.take("-"), self.number()
        return -number if negative and number else number

    def since(self, column: int) -> str:
        """The text from a column to the end of the last word taken."""
        return self.notation[column : self.end]

    def refusal(self, expected: str, column: int | None = None) -> RpgkitError:
        column = self.column if column is None else column
        start = max(column - _CONTEXT, 0)
        pointer = f"  {self.notation[start : column + _CONTEXT]}\n  {' ' * (column - start)}^"
        return RpgkitError(
            "Cannot read these dice at character {position}: expected {expected}.\n{pointer}",
            position=column + 1,
            expected=expected,
            pointer=pointer,
        )
