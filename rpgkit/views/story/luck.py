"""Were the dice against us? A game's rolls, set against their exact odds."""

import cmath
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from math import ceil, prod, sqrt, tau
from typing import Any, NamedTuple

from rpgkit.language import cast_words, translate
from rpgkit.play import Entry, Game
from rpgkit.play.history.evenings import moves_of
from rpgkit.play.moves.changes import new_names
from rpgkit.play.moves.edits import RENAMING
from rpgkit.rules import Report
from rpgkit.views.drawing.formats import decimal, in_words

_UNUSUAL = 0.1
_NEGLIGIBLE = 1e-16
# With fewer rolls, even a bare verdict would say much of the odds of one.
_FEWEST_BLIND = 5


class Rolled(NamedTuple):
    """A `blind` roll is one whose odds the reader may not know."""

    chance: float
    succeeded: bool
    blind: bool


Rolls = Counter[Rolled]


def luck(game: Game, *, secrets: bool = False, evening: int | None = None) -> Report:
    """Were the dice against us? For each character, the successes that the exact odds of their
    rolls promised, those that they got, and how unusual that is.

    `evening` is 1 for the first, -1 for the last, or None for the whole campaign.
    """
    with game.lock, game.speaking():
        places = moves_of(game.history, evening)
        rolls: dict[str, Rolls] = game.history.total(dict, _COUNTERS[bool(secrets)], places)
        rows = [(cast_words(name), made.total(), *_verdict(made)) for name, made in rolls.items()]
        columns = (
            translate("Character"),
            translate("Rolls"),
            translate("Promised"),
            translate("Got"),
            translate("Verdict"),
        )
        note = translate(
            "It counts the rolls that could succeed or fail, at the odds that each was made at."
        )
        if any(roll.blind for made in rolls.values() for roll in made):
            note += " " + translate(
                "Where those rest on a foe's sheet, only the game master's copy has the figures."
            )
        note = note if rows else translate("No roll so far could succeed or fail.")
        return Report(translate("Were the dice against us?"), columns, rows, note)


def _count(rolls: dict[str, Rolls], _: int, entry: Entry, secrets: bool) -> None:
    """By whoever made them, or had them made by the game master. Nobody hopes for a mishap."""
    line: Any = entry.line
    told = {} if secrets else line.get("players")
    if told is None:
        return
    if "odds" not in line or "released" in told:
        for old, new in _renamings(entry, secrets):
            rolls |= {new: rolls.pop(old)} if old in rolls else {}
    wins, cases = line.get("odds", (0, 1))
    # To leave out a blind roll would tell that it was lost or won in advance.
    if (wins in (0, cases) and "blind" not in told) or "unseen" in told or "move" in told:
        return
    name = told.get("actor", line.get("actor")) or told.get("arguments", line["arguments"]).get(
        "who"
    )
    if (rule := entry.rule) and rule.follows_on:
        throwers = {*told.get("throwers", line.get("throwers", ()))}
        # Whoever pays for a reroll, the dice stay the roller's.
        name = throwers.pop() if len(throwers) == 1 else name
    if isinstance(name, str) and not (rule and rule.mishap):
        if name not in rolls:
            rolls[name] = Counter()
        rolls[name][Rolled(wins / cases, bool(line.get("succeeded")), "blind" in told)] += 1


_COUNTERS = {secrets: partial(_count, secrets=secrets) for secrets in (False, True)}


def _renamings(entry: Entry, secrets: bool) -> Iterator[tuple[str, str]]:
    if not secrets:
        told = entry.line["players"]
        yield from new_names([*told.get("released", ()), *told["changes"]]).items()
    elif entry.move in RENAMING and entry.line["arguments"].get("field", "name") in (
        "name",
        "characters",
    ):
        yield from new_names(entry.changes).items()


def _verdict(rolls: Rolls) -> tuple[str, int, str]:
    tries: Counter[float] = Counter()
    for roll, count in rolls.items():
        tries[roll.chance] += count
    got = sum(count for roll, count in rolls.items() if roll.succeeded)
    as_bad, as_good = at_most(got, tries), 1 - at_most(got - 1, tries)
    is_unusual, is_bad = min(as_bad, as_good) <= _UNUSUAL + 1e-12, as_bad < as_good
    verdict = translate("As expected")
    if blind := sum(count for roll, count in rolls.items() if roll.blind):
        if blind < _FEWEST_BLIND:
            verdict = translate("Too soon to say")
        elif is_unusual:
            verdict = translate("Unlucky") if is_bad else translate("Lucky")
        return "–", got, verdict
    often = in_words(Fraction(max(min(as_bad, as_good), 1e-11)).limit_denominator(10**11))
    if is_unusual and is_bad:
        verdict = translate("Unlucky. Odds of doing this badly: {odds}", odds=often)
    elif is_unusual:
        verdict = translate("Lucky. Odds of doing this well: {odds}", odds=often)
    return decimal(Fraction(sum(share * n for share, n in tries.items())), 1), got, verdict


def at_most(successes: int, tries: Mapping[float, int]) -> float:
    """The chance of so many successes or fewer, given the number of tries at each chance.

    It is a discrete Fourier sum over the counts that can really come up, so that its cost does not
    grow with the square of a long campaign.

    >>> round(at_most(1, {0.5: 3}), 12)
    0.5
    """
    mean = sum(share * n for share, n in tries.items())
    reach = ceil(9 * sqrt(sum(share * (1 - share) * n for share, n in tries.items()))) + 30
    low, high = max(round(mean) - reach, 0), min(round(mean) + reach, sum(tries.values()))
    if not low <= successes < high:
        return float(successes >= high)
    size = (high - low + 1) | 1
    total = float(successes - low + 1)
    for step in range(1, size // 2 + 1):
        turn = cmath.rect(1, tau * step / size)
        wave = prod((1 - share + share * turn) ** n for share, n in tries.items())
        if abs(wave) < _NEGLIGIBLE:
            break
        total += 2 * (wave * (turn**-low - turn ** -(successes + 1)) / (1 - 1 / turn)).real
    return total / size
