"""Dice notation, as players write it."""

import operator
import re
from collections.abc import Callable
from copy import copy
from fractions import Fraction
from functools import lru_cache, partial
from math import ceil, floor
from typing import Any, NamedTuple

from rpgkit.chance.budget import current_limits, require, whole_number
from rpgkit.chance.nodes.core import DEFAULT_DEPTH, Chance, Die, Joined, Sure, compared, too_deep
from rpgkit.chance.nodes.faces import Digits, die
from rpgkit.chance.nodes.named import Named
from rpgkit.chance.notation import doubts
from rpgkit.chance.notation.doubts import Group, Target
from rpgkit.chance.notation.modifiers import Dice
from rpgkit.chance.notation.readings import Ambiguous, DepthNote, Meaning
from rpgkit.chance.notation.scanner import Scanner
from rpgkit.chance.pools.cuts import Cut
from rpgkit.chance.pools.members import Like
from rpgkit.chance.pools.pool import Pool, pool
from rpgkit.chance.results.rolls import FUDGE_LOW
from rpgkit.chance.weighing.arithmetic import divide, nonzero
from rpgkit.chance.weighing.sums import plus
from rpgkit.chance.weighing.throwing_again import Test
from rpgkit.context import Limits
from rpgkit.errors import RpgkitError, shown
from rpgkit.language import current_language, translate

DEFAULT_SIDES = 6

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "floor": floor,
    "ceil": ceil,
    "abs": abs,
    "min": min,
    "max": max,
}
_CUTS = "kh", "kl", "dh", "dl", "d"
_MODIFIERS = *_CUTS, "!", "!!", "e", "r", "ro", "rr", "min", "max"
_READ_BY_DIGITS = 66, 666, 6666
_DICE_IN_TEXT = re.compile(r"(?<![^\W\d])d([0-9%{½]|f\b)|[0-9½]d\b", re.IGNORECASE)

Modifier = Callable[[Dice], Dice]


def dice(notation: str) -> Chance[Any]:
    """The Chance that dice notation describes. Modifiers apply from left to right.

    Dice: `3d6`, `2D` (six sides), `d%`, `d66` (tens and units), `4dF`, `½D` (a d3), `1D½`,
    `d{1,1,2}` and `(1d4)d6`. `kh`, `kl`, `dh`, `dl` and `d` keep or drop, also among totals as in
    `{4d6, 3d8}kh1`. `ro1` rerolls once, and `rr<3` until it no longer holds. `!` explodes, `!!`
    compounds, `e>=9` adds dice on those faces, and `lim2` after any of them stops at two
    explosions. `min2` and `max15` bound each die.
    `cs>=8` counts successes, and `f1` after it takes one away. There are `+ - * x × /`, where `/`
    rounds down, brackets, `floor`, `ceil`, `abs`, `min` and `max`. A comparison tests the total.
    `[labels]` and a `# comment` are kept as text.

    >>> dice("3d6 <= 10").odds()[True]
    1/2
    """
    if not isinstance(notation, str):
        raise RpgkitError("Notation is a text such as '2d6+1', not {value}.", value=shown(notation))
    parsed = _parse(notation, current_limits(), current_language())
    return Named(parsed.chance, parsed.title, parsed.notes)


def typed_dice(notation: str) -> Chance[Any]:
    """`dice`, for a person who can be asked what they meant. The question is an `Ambiguous`."""
    chance = dice(notation)
    if doubt := _parse(notation, current_limits(), current_language()).doubt:
        raise _question(doubt)
    return chance


class _Parsed(NamedTuple):
    chance: Chance[Any]
    title: str
    notes: tuple[DepthNote, ...]
    doubt: list[Meaning]


@lru_cache(maxsize=64)
def _parse(notation: str, limits: Limits, language: str) -> _Parsed:
    require("text", len(notation))
    parser = _Parser(notation)
    try:
        chance = parser.whole()
    except Ambiguous as refusal:
        raise _question(list(refusal.meanings)) from None
    title = " ".join(parser.notation.split())
    return _Parsed(chance, title, tuple(dict.fromkeys(parser.notes)), parser.doubt)


def _question(meanings: list[Meaning]) -> Ambiguous:
    """Offer the meanings that can be read. If none can, the answer shows the other mistake."""
    return Ambiguous(
        [meaning for meaning in meanings if _is_readable(meaning.notation)] or meanings
    )


def _is_readable(notation: str) -> bool:
    try:
        _Parser(notation).whole()
    except RpgkitError as error:
        return isinstance(error, Ambiguous)  # A doubt further on is asked next.
    return True


class _Modified(NamedTuple):
    """What modifiers make of dice, how many they leave, and the column of any `cs`."""

    total: Callable[[Dice], Chance[Any]]
    kept: int | None
    counted_from: int | None


class _Parser(Scanner):
    """Recursive descent: one method for each level of precedence.

    A form that has no reading here raises `Ambiguous`. Of those that have one, and another
    elsewhere, the first is kept as the `doubt`.
    """

    def __init__(self, notation: str) -> None:
        super().__init__(notation)
        self.depth = self.dice = 0
        self.rounds_down, self.has_dice = True, False
        self.notes: list[DepthNote] = []
        self.doubt: list[Meaning] = []
        self.groups: list[Group] = []
        self.lone_totals: dict[Group, Chance[Any]] = {}

    def whole(self) -> Chance[Any]:
        try:
            chance = self.comparison()
        except RecursionError:
            raise too_deep() from None
        if self.token:
            raise self.refusal(translate("an operator such as + or -, or the end"))
        if not self.has_dice and (hidden := _DICE_IN_TEXT.search(self.notation)):
            raise self.refusal(
                translate(
                    "dice outside the comment or label, which is only text. To roll several "
                    "times, give each roll apart"
                ),
                hidden.start(),
            )
        return chance

    def wonder(self, meanings: list[Meaning]) -> None:
        self.doubt = self.doubt or meanings

    def just_read(self) -> Group | None:
        return self.groups[-1] if self.groups and self.groups[-1].end == self.end else None

    def target_ahead(self) -> Target | None:
        """The comparison and the number that come next, if they do. They are not taken."""
        ahead = copy(self)
        sign, number = ahead.take(*_COMPARISONS), ahead.signed_number()
        is_a_count = ahead.token in ("d", "½")
        return (
            Target(sign, number, ahead.end)
            if sign and number is not None and not is_a_count
            else None
        )

    def comparison(self) -> Chance[Any]:
        start, left = self.column, self.sum()
        group = self.just_read()
        if group and (target := self.target_ahead()):
            self.judge_test(start, group, target)
        if not (sign := self.take(*_COMPARISONS)):
            return left
        right = self.sum()
        if group and self.token == "f":
            raise self.refusal(translate("cs before the comparison, as in 6d10cs>=8f1"))
        return compared(left, _COMPARISONS[sign], right)

    def judge_test(self, start: int, group: Group, target: Target) -> None:
        text = self.notation
        if text.startswith("!=", group.end) and (
            meanings := doubts.unequal(text, start, group, target)
        ):
            raise Ambiguous(meanings)
        if group in self.lone_totals:
            inside = [other for other in self.groups if other.start > group.start]
            self.wonder(doubts.one_total(text, group, self.lone_totals[group], inside, target))
        else:
            self.wonder(doubts.total_or_count(text, start, group, target))

    def sum(self) -> Chance[Any]:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else -self.product())
        return Joined(terms, [plus] * (len(terms) - 1)) if terms[1:] else terms[0]

    def product(self) -> Chance[Any]:
        factors, joins = [self.signed()], list[Callable[[Any, Any], Any]]()
        while self.token in ("*", "/"):
            group = self.just_read() if self.typed == "x" else None
            division = divide if self.rounds_down else _divide_exactly
            joins.append(operator.mul if self.advance() == "*" else division)
            if group and (not self.token or self.token in _COMPARISONS):
                raise self.refusal(translate("a number to multiply by. To explode, write e for x"))
            factors.append(factor := self.signed())
            if group:
                self.wonder(doubts.times(self.notation, group, factor))
        return Joined(factors, joins) if joins else factors[0]

    def signed(self) -> Chance[Any]:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign == "-"
        return -self.atom() if negative else self.atom()

    def atom(self) -> Chance[Any]:
        start = self.column
        if function := self.take(*_FUNCTIONS):
            return self.call(function)
        if self.take("{"):
            return self.braces(start)
        if self.take("("):
            [inside] = self.listed(")", most=1)
            return self.group(start, inside) if self.take("d") else inside
        count = self.number()
        if self.take("½"):
            if not self.take("d"):
                raise self.refusal(translate("D, as in ½D"))
            self.take(str(DEFAULT_SIDES))
            return self.and_a_half(count or 0)
        if self.take("d"):
            count = 1 if count is None else count
            return self.and_a_half(count) if self.take("½") else self.group(start, count)
        if count is None:
            raise self.refusal(translate("a number, dice such as 2d6, or a bracket"))
        return Sure(count)

    def braces(self, start: int) -> Chance[Any]:
        totals = self.listed("}")
        if len(totals) == 1 and self.token in _CUTS:
            raise self.refusal(
                translate(
                    "several totals to choose among, as in {example}, or no braces, as in 4d6kh3",
                    example="{d6, d6, d8}kh1",
                )
            )
        among = Dice(
            len(totals), totals[0], totals[0], mixed=Pool(tuple(Like(1, t) for t in totals))
        )
        modified = self.modified(start, len(totals), None)
        counts = modified.counted_from is not None
        group = Group(start, self.end, modified.total(among), modified.kept, None, counts)
        self.groups.append(group)
        if len(totals) == 1 and not counts:
            self.lone_totals[group] = totals[0]
        return group.chance

    def listed(self, closing: str, most: int | None = None) -> list[Chance[Any]]:
        """The expressions up to a closing bracket."""
        self.depth += 1
        require("nesting", self.depth)
        parts = [self.comparison()]
        while len(parts) != most and self.take(",", ";"):
            parts.append(self.comparison())
        if not self.take(closing):
            raise self.refusal(translate("a closing bracket"))
        self.depth -= 1
        return parts

    def call(self, name: str) -> Chance[Any]:
        if not self.take("("):
            raise self.refusal(translate("a bracket, as in floor(3d6/2)"))
        outside, function = self.rounds_down, _FUNCTIONS[name]
        self.rounds_down = outside and name not in ("floor", "ceil")
        parts = self.listed(")", most=None if name in ("min", "max") else 1)
        self.rounds_down = outside
        if name in ("min", "max"):
            return Joined(parts, [function] * (len(parts) - 1))
        return parts[0].map(function)

    def and_a_half(self, count: int) -> Chance[Any]:
        half = die(DEFAULT_SIDES // 2)
        self.count_dice(count)
        return pool(count, DEFAULT_SIDES).sum() + half if count else half

    def count_dice(self, count: int) -> None:
        self.dice += count
        self.has_dice = True
        require("dice", self.dice)

    def sides(self) -> tuple[Chance[int], int]:
        """One die, and its highest face."""
        if self.take("%"):
            return die(100), 100
        if self.take("f"):
            return Die(3, FUDGE_LOW), 1
        if self.take("{"):
            faces = [self.face()]
            while self.take(",", ";"):
                faces.append(self.face())
            if not self.take("}"):
                raise self.refusal(translate("a closing bracket"))
            return die(faces), max(faces)
        column, sides = self.column, self.number()
        if sides == 0:
            raise self.refusal(translate("a die of one side or more"), column)
        if sides in _READ_BY_DIGITS:
            return Digits(len(str(sides))), sides
        return die(sides or DEFAULT_SIDES), sides or DEFAULT_SIDES

    def face(self) -> int:
        if (number := self.signed_number()) is None:
            raise self.refusal(translate("a whole number"))
        return number

    def group(self, start: int, count: int | Chance[Any]) -> Chance[Any]:
        plain, top = self.sides()
        total, kept, counted_from = self.modified(
            start, count if isinstance(count, int) else None, top
        )

        @lru_cache(maxsize=256)
        def thrown(number: Any) -> Chance[Any]:
            number = whole_number(
                int(number) if number == int(number) else number, "count", least=0
            )
            require("dice", number)
            return total(Dice(number, plain, plain))

        self.count_dice(count if isinstance(count, int) else 0)
        chance = thrown(count) if isinstance(count, int) else count.then(thrown)
        self.groups.append(Group(start, self.end, chance, kept, top, counted_from is not None))
        if counted_from is not None:
            self.wonder(doubts.critical(self.notation, self.groups[-1], counted_from))
        return chance

    def modified(self, start: int, count: int | None, top: int | None) -> _Modified:
        """Read the modifiers. `count` is None if it is not fixed, and `top` if they are totals."""
        modifiers: list[Modifier] = []
        explosion: int | None = None
        while self.token in (_CUTS if top is None else _MODIFIERS):
            if explosion is not None:
                self.wonder(doubts.after_compounding(self.notation, explosion, top or 0))
            explosion = self.column if self.token == "!" else None
            if self.token in _CUTS:
                cut = self.cut(count)
                if count is None or cut.keeps(count) < count:
                    modifiers.append(partial(Dice.cut, cut=cut))
                count = None if count is None else cut.keeps(count)
            else:
                count = None if self.token == "e" else count
                modifiers.append(self.on_each_die(start, top or 0))
        counted_from = self.column if self.token == "cs" else None
        worth = self.successes() if self.take("cs") else None
        # Each die of an explosion is counted, so one die may give several successes.
        kept = None if worth and explosion is not None else count

        def total(dice: Dice) -> Chance[Any]:
            for modify in modifiers:
                dice = modify(dice)
            return dice.total(worth)

        return _Modified(total, kept, counted_from)

    def cut(self, count: int | None) -> Cut:
        start, word = self.column, self.advance()
        column, stated = self.column, self.number()
        if stated is None and word == "d":
            raise self.refusal(translate("how many dice to drop, as in 4d6d1"))
        amount = 1 if stated is None else stated
        if word == "d" and self.notation[start - 1] == " ":
            raise Ambiguous(doubts.drop_apart(self.notation, start))
        if count is not None and amount > count:
            raise self.refusal(translate("{count} dice at most", count=count), column)
        return Cut(amount, high=word in ("kh", "dl", "d"), drops=word[0] == "d")

    def on_each_die(self, start: int, top: int) -> Modifier:
        column, word = self.column, self.advance()
        if word == "r":
            raise self.refusal(
                translate(
                    "ro to reroll once, as r does in Foundry, or rr to reroll until it no "
                    "longer holds, as r does in Roll20"
                ),
                column,
            )
        if word in ("ro", "!!") and (target := self.target_ahead()):
            # Roll20 has these two words, and its < and > include the number.
            self.wonder(doubts.strict(self.notation, self.column, target))
        if word in ("ro", "rr"):
            return partial(Dice.reroll, test=self.test(), times=1 if word == "ro" else None)
        if word in ("min", "max"):
            return partial(Dice.clamp, bound=partial(max if word == "min" else min, self.face()))
        test: Test = partial(operator.eq, top)
        if word == "!":
            self.require_bare_explosion(start, column, top)
        elif self.token in _COMPARISONS or self.token.isdigit():
            test = self.test()
        depth = self.explosions(start)
        explode = partial(Dice.explode, test=test, depth=depth, compounds=word != "e")
        return (lambda dice: explode(dice).settled()) if word == "!!" else explode

    def require_bare_explosion(self, start: int, mark: int, top: int) -> None:
        """Other tools read what follows a `!` as the faces that explode."""
        text = self.notation
        if (number := self.number()) is not None:
            raise Ambiguous(doubts.number_after_explosion(text, mark, self.end, number, top))
        target = self.target_ahead()
        if target and target.number <= top and (target.sign != "!=" or text[mark + 1] == "!"):
            raise Ambiguous(doubts.test_after_explosion(text, start, mark, target))

    def explosions(self, start: int) -> int:
        """How many times a die explodes at most."""
        if not self.take("lim"):
            self.notes.append(DepthNote(self.since(start), DEFAULT_DEPTH))
            return DEFAULT_DEPTH
        if (depth := self.number()) is None:
            raise self.refusal(translate("how many explosions at most, as in 1d6!lim2"))
        require("nesting", depth)
        return depth

    def test(self, needs_sign: bool = False) -> Test:
        """Which faces: a number, or a comparison and a number."""
        sign = self.take(*_COMPARISONS)
        target = self.signed_number()
        if target is None or (needs_sign and not sign):
            raise self.refusal(
                translate("a comparison and a number, as in cs>=4")
                if needs_sign
                else translate("a face or a comparison, such as 1 or <3")
            )
        return lambda face: _COMPARISONS[sign or "="](face, target)

    def successes(self) -> Callable[[Any], int]:
        succeeds = self.test(needs_sign=True)
        fails = self.test() if self.take("f") else lambda face: False
        return lambda face: bool(succeeds(face)) - bool(fails(face))


def _divide_exactly(dividend: Any, divisor: Any) -> Fraction:
    return Fraction(dividend) / nonzero(divisor)  # type: ignore[no-any-return]
