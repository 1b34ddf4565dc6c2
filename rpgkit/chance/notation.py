"""Dice notation, as players write it."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from rpgkit.chance.budget import Limits, current_limits, require
from rpgkit.chance.core import Chance, Die, Joined, Named, Sure, die, too_deep
from rpgkit.chance.pools import Pool, pool
from rpgkit.chance.rolls import FUDGE_LOW
from rpgkit.chance.sums import plus
from rpgkit.errors import RpgkitError, shown
from rpgkit.language import translate

DEFAULT_SIDES = 6
DEFAULT_DEPTH = 9
_CONTEXT = 30

_TOKEN = re.compile(r"[0-9]+|kh|kl|dh|dl|cs|<=|>=|==|!=|\S", re.IGNORECASE)
_BLANK = re.compile(r"\s|[\x00-\x1f\x7f-\x9f\u200b\ufeff]")
_NO_DEPTH = re.compile(r"!(?!=|\s*[0-9])")
_SPELLINGS = {
    **dict.fromkeys("−–—‑‐", "-"),
    **dict.fromkeys("x×·", "*"),
    **{"÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "==": "=", "k": "kh"},
}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


def dice(notation: str) -> Chance[Any]:
    """The Chance that dice notation describes.

    `3d6`, `2D` (six sides), `d%`, `4dF`, `½D` (a d3) and `1D½` (a d6 and a d3); `kh`, `kl`, `dh`
    and `dl` keep or drop dice; `5d6cs>=4` counts successes; `1d6!2` explodes twice at most;
    `+ - * x × /` and brackets, where `/` rounds down; a comparison tests the total.

    >>> dice("3d6 <= 10").odds()[True]
    1/2
    """
    if not isinstance(notation, str):
        raise RpgkitError("Notation is a text such as '2d6+1', not {value}.", value=shown(notation))
    return Named(*_parse(notation, current_limits()))


@lru_cache(maxsize=64)
def _parse(notation: str, limits: Limits) -> tuple[Chance[Any], str]:
    require("text", len(notation))
    parser = _Parser(notation)
    try:
        chance = parser.comparison()
    except RecursionError:
        raise too_deep() from None
    if parser.token:
        raise parser.refusal(translate("an operator such as + or -, or the end"))
    title = " ".join(notation.split())
    # A depth left out is still stated, since the odds depend on it.
    return chance, _NO_DEPTH.sub(f"!{DEFAULT_DEPTH}", title)


class _Parser:
    """Recursive descent: one method for each level of precedence."""

    def __init__(self, notation: str) -> None:
        self.notation = _BLANK.sub(" ", notation)
        self.matches = _TOKEN.finditer(self.notation)
        self.depth = self.dice = 0
        self.token = ""
        self.advance()

    def advance(self) -> str:
        passed, match = self.token, next(self.matches, None)
        self.column = match.start() if match else len(self.notation)
        self.token = _SPELLINGS.get(match[0].lower(), match[0].lower()) if match else ""
        return passed

    def take(self, *tokens: str) -> str:
        return self.advance() if self.token in tokens else ""

    def number(self) -> int | None:
        # Through Decimal, since int() refuses a text of more than 4,300 digits.
        is_number = self.token.isascii() and self.token.isdigit()
        return int(Decimal(self.advance())) if is_number else None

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

    def comparison(self) -> Chance[Any]:
        left = self.sum()
        if sign := self.take(*_COMPARISONS):
            return Joined((left, self.sum()), (_COMPARISONS[sign],))
        return left

    def sum(self) -> Chance[Any]:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else -self.product())
        return Joined(terms, [plus] * (len(terms) - 1)) if terms[1:] else terms[0]

    def product(self) -> Chance[Any]:
        factors, joins = [self.signed()], []
        while sign := self.take("*", "/"):
            joins.append(operator.mul if sign == "*" else _divide)
            factors.append(self.signed())
        return Joined(factors, joins) if joins else factors[0]

    def signed(self) -> Chance[Any]:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign == "-"
        return -self.atom() if negative else self.atom()

    def atom(self) -> Chance[Any]:
        if self.take("("):
            self.depth += 1
            require("nesting", self.depth)
            inside = self.comparison()
            if not self.take(")"):
                raise self.refusal(translate("a closing bracket"))
            self.depth -= 1
            return inside
        count = self.number()
        if self.take("½"):
            if not self.take("d"):
                raise self.refusal(translate("D, as in ½D"))
            self.take(str(DEFAULT_SIDES))
            return self.and_a_half(count or 0)
        if self.take("d"):
            count = 1 if count is None else count
            return self.and_a_half(count) if self.take("½") else self.group(count)
        if count is None:
            raise self.refusal(translate("a number, dice such as 2d6, or a bracket"))
        return Sure(count)

    def and_a_half(self, count: int) -> Chance[Any]:
        half = die(DEFAULT_SIDES // 2)
        return self.pool(count, die(DEFAULT_SIDES)).sum() + half if count else half

    def pool(self, count: int, member: Chance[int]) -> Pool[int]:
        self.dice += count
        require("dice", self.dice)
        return pool(count, member)

    def sides(self) -> Chance[int]:
        if self.take("%"):
            return die(100)
        if self.take("f"):
            return Die(3, FUDGE_LOW)
        column, sides = self.column, self.number()
        if sides == 0:
            raise self.refusal(translate("a die of one side or more"), column)
        return die(sides or DEFAULT_SIDES)

    def group(self, count: int) -> Chance[Any]:
        plain = self.sides()
        depth = 0
        if self.take("!"):
            stated = self.number()
            depth = DEFAULT_DEPTH if stated is None else stated
            require("nesting", depth)
        hand = self.pool(count, _exploding(plain, depth, int))
        kept = count
        while cut := self.take("kh", "kl", "dh", "dl"):
            column, stated = self.column, self.number()
            amount = 1 if stated is None else stated
            if amount > kept:
                raise self.refusal(translate("{count} dice at most", count=kept), column)
            kept = amount if cut[0] == "k" else kept - amount
            hand = hand.highest(kept) if cut in ("kh", "dl") else hand.lowest(kept)
        if not self.take("cs"):
            return hand.sum()
        succeeds = self.success_test()
        if kept < count:
            return hand.count(succeeds)
        # With no die dropped, each die that an explosion adds can succeed too.
        return pool(count, _exploding(plain, depth, lambda face: int(succeeds(face)))).sum()

    def success_test(self) -> Callable[[int], bool]:
        sign = self.take(*_COMPARISONS)
        direction = -1 if self.take("-") else 1
        target = self.number()
        if not sign or target is None:
            raise self.refusal(translate("a comparison and a number, as in cs>=4"))
        return lambda face: _COMPARISONS[sign](face, direction * target)


def _exploding(plain: Chance[int], depth: int, score: Callable[[int], int]) -> Chance[int]:
    """A die that is thrown again and added on its highest face, `depth` times at most."""
    if not depth:
        return plain if score is int else plain.map(score)
    assert isinstance(plain, Die)
    top = plain.low + plain.sides - 1
    again = _exploding(plain, depth - 1, score) + score(top)
    return plain.then(lambda face: again if face == top else Sure(score(face)))


def _divide(dividend: int, divisor: int) -> int:
    if not divisor:
        raise RpgkitError("These dice can divide by zero. Change the divisor so that it cannot.")
    return dividend // divisor
