"""Dice notation, as players write it."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from math import ceil, floor
from typing import Any, NamedTuple

from rpgkit.chance.arithmetic import divide, nonzero
from rpgkit.chance.budget import Limits, current_limits, require, whole_number
from rpgkit.chance.core import (
    DEFAULT_DEPTH,
    Chance,
    Die,
    Joined,
    Named,
    Sure,
    compared,
    too_deep,
)
from rpgkit.chance.faces import die
from rpgkit.chance.members import Like
from rpgkit.chance.modifiers import Dice
from rpgkit.chance.pools import Cut, Pool, pool
from rpgkit.chance.readings import Note
from rpgkit.chance.rolls import FUDGE_LOW
from rpgkit.chance.scanner import Scanner
from rpgkit.chance.sums import plus
from rpgkit.chance.throwing_again import Test
from rpgkit.errors import RpgkitError, shown
from rpgkit.language import translate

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

Modifier = Callable[[Dice], Dice]


def dice(notation: str) -> Chance[Any]:
    """The Chance that dice notation describes. Modifiers apply from left to right.

    Dice: `3d6`, `2D` (six sides), `d%`, `4dF`, `½D` (a d3), `1D½`, `d{1,1,2}` and `(1d4)d6`.
    `kh`, `kl`, `dh`, `dl` and `d` keep or drop, also among totals as in `{4d6, 3d8}kh1`. `ro1`
    rerolls once, and `rr<3` until it no longer holds. `1d6!2` explodes twice at most, `!!`
    compounds, and `e>=9` adds dice on those faces. `min2` and `max15` bound each die.
    `cs>=8` counts successes, and `f1` after it takes one away. There are `+ - * x × /`, where `/`
    rounds down, brackets, `floor`, `ceil`, `abs`, `min` and `max`. A comparison tests the total.
    `[labels]` and a `# comment` are kept as text.

    >>> dice("3d6 <= 10").odds()[True]
    1/2
    """
    if not isinstance(notation, str):
        raise RpgkitError("Notation is a text such as '2d6+1', not {value}.", value=shown(notation))
    return Named(*_parse(notation, current_limits()))


@lru_cache(maxsize=64)
def _parse(notation: str, limits: Limits) -> tuple[Chance[Any], str, tuple[Note, ...]]:
    require("text", len(notation))
    parser = _Parser(notation)
    try:
        chance = parser.comparison()
    except RecursionError:
        raise too_deep() from None
    if parser.token:
        raise parser.refusal(translate("an operator such as + or -, or the end"))
    # A depth left out is still stated, since the odds depend on it.
    title = parser.notation
    for column in reversed(parser.bare_explosions):
        title = f"{title[:column]}{DEFAULT_DEPTH}{title[column:]}"
    return chance, " ".join(title.split()), tuple(dict.fromkeys(parser.notes))


class _Group(NamedTuple):
    """The last dice that were read, for what follows them to be judged by. Totals have no `top`."""

    start: int
    end: int
    several: bool
    top: int | None


class _Parser(Scanner):
    """Recursive descent: one method for each level of precedence."""

    def __init__(self, notation: str) -> None:
        super().__init__(notation)
        self.depth = self.dice = 0
        self.rounds_down = True
        self.notes: list[Note] = []
        self.bare_explosions: list[int] = []
        self.last: _Group | None = None

    def just_read(self) -> _Group | None:
        return self.last if self.last and self.last.end == self.end else None

    def comparison(self) -> Chance[Any]:
        start, left = self.column, self.sum()
        group = self.just_read()
        if not (sign := self.take(*_COMPARISONS)):
            return left
        right = self.sum()
        if group and group.start == start and isinstance(right, Sure):
            head, test = self.notation[start : group.end], f"{sign}{right.outcome}"
            is_a_face = group.top is None or right.outcome <= group.top
            if self.token == "f":
                raise self.refusal(translate("cs before the comparison, as in 6d10cs>=8f1"))
            if is_a_face and head.endswith("!"):
                self.notes.append(Note("exploded total", self.since(start), f"{head[:-1]}e{test}"))
            elif is_a_face and group.top and self.since(group.end).startswith("!="):
                self.notes.append(Note("unequal", self.since(start), f"{head}e{right.outcome}"))
            elif is_a_face and group.several:
                self.notes.append(Note("total", self.since(start), f"{head}cs{test}"))
        elif group and group.start == start and group.several and _starts_on_a_face(right, group):
            other = f"{self.notation[start : group.end]}cs{self.since(group.end).strip()}"
            self.notes.append(Note("total", self.since(start), other))
        return compared(left, _COMPARISONS[sign], right)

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
            if group and isinstance(factor, Sure) and 0 < factor.outcome <= (group.top or 0):
                other = f"{self.notation[group.start : group.end]}e{factor.outcome}"
                self.notes.append(Note("times", self.since(group.start), other))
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
            totals = self.listed("}")
            among = Dice(
                len(totals), totals[0], totals[0], mixed=Pool(tuple(Like(1, t) for t in totals))
            )
            closed, total = self.end, self.modified(start, len(totals), None)(among)
            after = self.since(closed).lower()
            if len(totals) == 1 and after.startswith(("k", "d")):
                self.notes.append(Note("one total", self.since(start)))
            self.last = _Group(start, self.end, len(totals) > 1 and not after, None)
            return total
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
        if sides in (66, 666):
            tens = "d6*10+d6" if sides == 66 else "d6*100+d6*10+d6"
            self.notes.append(Note("one die", f"d{sides}", tens))
        return die(sides or DEFAULT_SIDES), sides or DEFAULT_SIDES

    def face(self) -> int:
        if (number := self.signed_number()) is None:
            raise self.refusal(translate("a whole number"))
        return number

    def group(self, start: int, count: int | Chance[Any]) -> Chance[Any]:
        plain, top = self.sides()
        total = self.modified(start, count if isinstance(count, int) else None, top)
        counts_successes = "cs" in self.since(start).lower()
        self.last = _Group(start, self.end, count != 1 and not counts_successes, top)

        @lru_cache(maxsize=256)
        def thrown(number: Any) -> Chance[Any]:
            number = whole_number(
                int(number) if number == int(number) else number, "count", least=0
            )
            require("dice", number)
            return total(Dice(number, plain, plain))

        if isinstance(count, int):
            self.count_dice(count)
            return thrown(count)
        return count.then(thrown)

    def modified(
        self, start: int, count: int | None, top: int | None
    ) -> Callable[[Dice], Chance[Any]]:
        """Read the modifiers. `count` is None if it is not fixed, and `top` if they are totals."""
        modifiers: list[Modifier] = []
        before_explosion = ""
        while self.token in (_CUTS if top is None else _MODIFIERS):
            head = self.since(start)
            if self.token in _CUTS:
                cut = self.cut(count, among_totals=top is None)
                if count is None or cut.keeps(count) < count:
                    modifiers.append(partial(Dice.cut, cut=cut))
                count = None if count is None else cut.keeps(count)
                if before_explosion:
                    other = f"{before_explosion}e{top}{self.since(start)[len(head) :]}"
                    self.notes.append(Note("compounds", self.since(start), other))
                before_explosion = ""
            else:
                compounding = self.token == "!"
                count = None if self.token == "e" else count
                modifiers.append(self.on_each_die(start, top or 0))
                if before_explosion:
                    other = f"{before_explosion}e{top}{self.since(start)[len(head) :]}"
                    self.notes.append(Note("as one", self.since(start), other))
                before_explosion = head if compounding else ""
        worth = self.successes() if self.take("cs") else None

        def total(dice: Dice) -> Chance[Any]:
            for modify in modifiers:
                dice = modify(dice)
            return dice.total(worth)

        return total

    def cut(self, count: int | None, among_totals: bool) -> Cut:
        apart, word = self.notation[self.column - 1] == " ", self.advance()
        column, stated = self.column, self.number()
        if stated is None and word == "d":
            raise self.refusal(translate("how many dice to drop, as in 4d6d1"))
        amount = 1 if stated is None else stated
        if apart and word == "d":
            if count is not None and amount > count:
                raise self.refusal(translate("+ between two rolls"), column - 1)
            self.notes.append(Note("drops", f"d{amount}", f"+ d{amount}"))
        if among_totals and count == 1 < amount:
            raise self.refusal(translate("no braces, to choose among dice: 4d6kh3"), column)
        if count is not None and amount > count:
            raise self.refusal(translate("{count} dice at most", count=count), column)
        return Cut(amount, high=word in ("kh", "dl", "d"), drops=word[0] == "d")

    def on_each_die(self, start: int, top: int) -> Modifier:
        head, column, word = self.since(start), self.column, self.advance()
        if word == "r":
            raise self.refusal(
                translate(
                    "ro to reroll once, as r does in Foundry, or rr to reroll until it no "
                    "longer holds, as r does in Roll20"
                ),
                column,
            )
        if word in ("ro", "rr"):
            return partial(Dice.reroll, test=self.test(), times=1 if word == "ro" else None)
        if word in ("min", "max"):
            return partial(Dice.clamp, bound=partial(max if word == "min" else min, self.face()))
        on_top = partial(operator.eq, top)
        if word == "!":
            depth = self.number()
            if depth is None:
                self.bare_explosions.append(column + 1)
                self.notes.append(Note("limit", self.since(start), str(DEFAULT_DEPTH)))
            elif 0 < depth <= top:
                self.notes.append(Note("depth", self.since(start), f"{head}e{depth}"))
            require("nesting", depth := DEFAULT_DEPTH if depth is None else depth)
            return partial(Dice.explode, test=on_top, depth=depth, compounds=True)
        test = self.test() if self.token in _COMPARISONS or self.token.isdigit() else on_top
        self.notes.append(Note("limit", self.since(start), str(DEFAULT_DEPTH)))
        if word == "e":
            return partial(Dice.explode, test=test, depth=DEFAULT_DEPTH, compounds=False)
        return lambda dice: dice.explode(test, DEFAULT_DEPTH, compounds=True).settled()

    def test(self, needs_sign: bool = False) -> Test:
        """Which faces: a number, or a comparison and a number."""
        start, sign = self.column, self.take(*_COMPARISONS)
        target = self.signed_number()
        if target is None or (needs_sign and not sign):
            raise self.refusal(
                translate("a comparison and a number, as in cs>=4")
                if needs_sign
                else translate("a face or a comparison, such as 1 or <3")
            )
        if sign in ("<", ">"):
            self.notes.append(Note("strict", self.since(start), f"{sign}={target}"))
        return lambda face: _COMPARISONS[sign or "="](face, target)

    def successes(self) -> Callable[[Any], int]:
        succeeds = self.test(needs_sign=True)
        fails = self.test() if self.take("f") else lambda face: False
        return lambda face: bool(succeeds(face)) - bool(fails(face))


def _divide_exactly(dividend: Any, divisor: Any) -> Fraction:
    return Fraction(dividend) / nonzero(divisor)  # type: ignore[no-any-return]


def _starts_on_a_face(target: Chance[Any], group: _Group) -> bool:
    """Whether it is like the 8+2 of `10d10>=8+2`, which elsewhere adds 2 to the successes."""
    first = target.first if isinstance(target, Joined) else None
    return isinstance(first, Sure) and first.outcome <= (group.top or 0)
