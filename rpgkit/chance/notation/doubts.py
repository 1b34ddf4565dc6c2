"""Which forms of the notation are in doubt, and what each may mean.

Each function is given the text and where the form stands in it. No meanings is no doubt. No
meaning raises the same doubt again, so that every question can be answered.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rpgkit.chance.nodes.core import Chance, Joined, Sure
from rpgkit.chance.notation.readings import Meaning
from rpgkit.chance.weighing.sums import plus
from rpgkit.language import translate

_STRICT = "<", ">"
# Roll20's attack rolls mark their criticals, on a d20 or a d100.
_LEAST_ATTACK_DIE = 20


class Group(NamedTuple):
    """Dice with their modifiers, or totals in braces, which have no `top` face.

    `kept` is None if it is not fixed. With `counts`, the group ends in a count of successes.
    """

    start: int
    end: int
    chance: Chance[Any]
    kept: int | None
    top: int | None
    counts: bool


class Target(NamedTuple):
    """A comparison and the number that follows it, which ends at `end`."""

    sign: str
    number: int
    end: int


def _meaning(text: str, start: int, end: int, written: str, purpose: str) -> Meaning:
    return Meaning(f"{text[:start]}{written}{text[end:]}", purpose)


def _as_in_roll20() -> str:
    return translate("to include that number, as Roll20 does")


def _total(text: str, start: int, end: int) -> Meaning:
    return _meaning(text, start, end, f"({text[start:end]})", translate("to test the total"))


def number_after_explosion(text: str, mark: int, end: int, number: int, top: int) -> list[Meaning]:
    """`1d10!9`, whose `!` is at `mark`."""
    on_face = _meaning(text, mark, end, f"e{number}", translate("to explode on that face"))
    purpose = translate("to explode on the highest face, that many times at most")
    limited = _meaning(text, mark, end, f"!lim{number}", purpose)
    return [on_face, limited] if 0 < number <= top else [limited]


def test_after_explosion(text: str, start: int, mark: int, target: Target) -> list[Meaning]:
    """`1d6!>5`, and `1d6!!=5`, whose second `!` is read with the `=`."""
    sign, number, end = target
    word = f"!!{number}" if sign == "!=" else f"e{sign}{number}"
    meanings = [_meaning(text, mark, end, word, translate("to explode on those faces"))]
    if sign in _STRICT:
        meanings.append(_meaning(text, mark, end, f"e{sign}={number}", _as_in_roll20()))
    return [*meanings, _total(text, start, mark + 1)]


def unequal(text: str, start: int, group: Group, target: Target) -> list[Meaning]:
    """`1d6!=5`, in a comparison that begins at `start`."""
    if group.counts or group.top is None or target.number > group.top:
        return []
    purpose = translate("to explode on that face")
    return [
        _meaning(text, group.end, target.end, f"e{target.number}", purpose),
        _total(text, start, group.end),
    ]


def drop_apart(text: str, column: int) -> list[Meaning]:
    """`8d6 d4`, whose second `d` is at `column`."""
    return [
        _meaning(text, column, column, "+ ", translate("to add a die")),
        _meaning(text, column, column + 1, "dl", translate("to drop that many of the lowest")),
    ]


def after_compounding(text: str, mark: int, top: int) -> list[Meaning]:
    """`5d10!kh3`: a modifier that follows the `!` at `mark`."""
    return [
        _meaning(text, mark, mark + 1, "!!", translate("to add each explosion to its die")),
        _meaning(text, mark, mark + 1, f"e{top}", translate("to treat each extra die apart")),
    ]


def strict(text: str, start: int, target: Target) -> list[Meaning]:
    """The `<3` of `2d6ro<3`, which begins at `start`."""
    sign, number, end = target
    if sign not in _STRICT:
        return []
    next_in = number - 1 if sign == "<" else number + 1
    return [
        _meaning(text, start, end, f"{sign}={next_in}", translate("to leave that number out")),
        _meaning(text, start, end, f"{sign}={number}", _as_in_roll20()),
    ]


def times(text: str, group: Group, factor: Chance[Any]) -> list[Meaning]:
    """`4d6x6`. Only the end faces are exploded on alone, and `1D6x5` is in the rulebooks."""
    written = re.match("x[0-9]", text[group.end :], re.IGNORECASE)
    if not (written and group.top and not group.counts and isinstance(factor, Sure)):
        return []
    if factor.outcome not in (1, group.top):
        return []
    return [
        _meaning(text, group.end, group.end + 1, "*", translate("to multiply")),
        _meaning(text, group.end, group.end + 1, "e", translate("to explode on that face")),
    ]


def critical(text: str, group: Group, counted_from: int) -> list[Meaning]:
    """`1d20cs>19+5`, whose `cs` is at `counted_from`."""
    before, after = text[: group.start].rstrip(), text[group.end :].lstrip()
    if group.kept != 1 or not group.top or (before.endswith("(") and after.startswith(")")):
        return []
    has_a_bonus = re.match(r"[+\-−–]\s*[0-9]+(?![0-9dD])", after)
    if group.top < _LEAST_ATTACK_DIE and not has_a_bonus:
        return []
    purpose = translate("to roll the die, where Roll20's cs only marks a critical")
    bracketed = f"({text[group.start : group.end]})"
    return [
        _meaning(text, group.start, group.end, bracketed, translate("to count 1 for a success")),
        _meaning(text, counted_from, group.end, "", purpose),
    ]


def total_or_count(text: str, start: int, group: Group, target: Target) -> list[Meaning]:
    """`10d10>=8` and `{d20, d20}>10`, in a comparison that begins at `start`."""
    sign, number, end = target
    if group.counts or group.kept == 1 or (group.top is not None and number > group.top):
        return []
    if sign in ("<", "<=") and re.fullmatch("2d6?", text[group.start : group.end], re.IGNORECASE):
        return []  # Two six-sided dice under a number are the rulebooks' own roll.
    purposes = {sign: translate("to count the dice that pass")}
    if sign in _STRICT:
        purposes[f"{sign}="] = translate("to count that number too, as Roll20 does")
    counts = [_meaning(text, group.end, end, f"cs{s}{number}", p) for s, p in purposes.items()]
    return [_total(text, start, group.end), *counts]


def one_total(
    text: str, braces: Group, total: Chance[Any], inside: Sequence[Group], target: Target
) -> list[Meaning]:
    """`{3d20+5}>21`, where Roll20 adds the bonus to each die, and counts those that pass."""
    sign, number, end = target
    bracketed = f"({text[braces.start + 1 : braces.end - 1]})"
    meanings = [_meaning(text, braces.start, braces.end, bracketed, translate("to test the total"))]
    terms = [total]
    if isinstance(total, Joined) and all(join is plus for join, _ in total.rest):
        terms = [total.first, *(term for _, term in total.rest)]
    rolled = [term for term in terms if not isinstance(term, Sure)]
    if not inside or rolled != [group.chance for group in inside]:
        return meanings
    number -= sum(term.outcome for term in terms if isinstance(term, Sure))
    test = f"cs{sign}{'=' if sign in _STRICT else ''}{number}"
    counts = [f"{text[group.start : group.end]}{test}" for group in inside]
    written = "+".join(f"({c})" if g.kept == 1 else c for c, g in zip(counts, inside, strict=True))
    purpose = translate("to test each die with the bonus, as Roll20 does")
    return [*meanings, _meaning(text, braces.start, end, written, purpose)]
