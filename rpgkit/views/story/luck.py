"""Were the dice against us? A game's rolls, set against their exact odds."""

import cmath
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from math import ceil, prod, sqrt, tau
from typing import Any

from rpgkit.language import cast_words, translate
from rpgkit.play import Entry, Game
from rpgkit.play.history.evenings import moves_of
from rpgkit.play.moves.changes import new_names
from rpgkit.play.moves.edits import RENAMING
from rpgkit.rules import Report
from rpgkit.views.drawing.formats import decimal, in_words

_UNUSUAL = 0.1
_NEGLIGIBLE = 1e-16
# How many rolls were made at each chance, and came off or did not. A chance that the reader may
# not know is None.
Rolls = Counter[tuple[float | None, bool]]


def luck(game: Game, *, secrets: bool = False, evening: int | None = None) -> Report:
    """Were the dice against us? For each character, the successes that the exact odds of their
    rolls promised, those that they got, and how unusual that is.

    `evening` is 1 for the first, -1 for the last, or None for the whole campaign.
    """
    with game.lock, game.speaking():
        places = moves_of(game.history, evening)
        rolls: dict[str, Rolls] = game.history.total(dict, _COUNTERS[bool(secrets)], places)
        rows = [(cast_words(name), *row) for name, made in rolls.items() for row in _rows(made)]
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
        rolls[name][None if "blind" in told else wins / cases, bool(line.get("succeeded"))] += 1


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


def _rows(rolls: Rolls) -> Iterator[tuple[int, str, int, str]]:
    """Rolls that rest on a foe's sheet stand apart, since even a verdict would tell of it."""
    tries: Counter[float] = Counter()
    got = 0
    for (share, succeeded), count in rolls.items():
        if share is not None:
            tries[share] += count
            got += succeeded * count
    if tries:
        promised = decimal(Fraction(sum(share * n for share, n in tries.items())), 1)
        yield tries.total(), promised, got, _verdict(got, tries)
    if blind := rolls.total() - tries.total():
        yield blind, "–", rolls[None, True], translate("Only the game master knows the odds")


def _verdict(got: int, tries: Mapping[float, int]) -> str:
    as_bad, as_good = at_most(got, tries), 1 - at_most(got - 1, tries)
    often = in_words(Fraction(max(min(as_bad, as_good), 1e-11)).limit_denominator(10**11))
    if as_bad <= _UNUSUAL + 1e-12:
        return translate("Unlucky. Odds of doing this badly: {odds}", odds=often)
    if as_good <= _UNUSUAL + 1e-12:
        return translate("Lucky. Odds of doing this well: {odds}", odds=often)
    return translate("As expected")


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
