"""Questions that are far too large. Each must be answered or refused soon, and in little memory."""

import contextlib
import gc
import io
import re

import rpgkit.chance.rationals  # noqa: F401  (imports come before the clock starts)
from rpgkit import RpgkitError, dice, die, pool, repeat, together
from rpgkit.cli import dice as command
from rpgkit.widgets import bundles
from tests.benchmarks.measuring import measure_forked, milliseconds, print_table

MOST_SECONDS, MOST_MEGABYTES = 2, 500

NOTATION = {
    "`999999999d6`": "999999999d6",
    "`1d999999999999`": "1d999999999999",
    "`100000d100kh50000`": "100000d100kh50000",
    "A product of twelve d100": "*".join(["d100"] * 12),
    "5,000 nested brackets": "(" * 5000 + "1" + ")" * 5000,
    "`1d1!`": "1d1!",
    "`1d1000000`": "1d1000000",
    "`1d50000`": "1d50000",
    "`10000d6`": "10000d6",
    "`10000d100kh5000`": "10000d100kh5000",
    "`10000d1000kh1`": "10000d1000kh1",
    "`30d20dh1dl1`": "30d20dh1dl1",
    "`100d100!50`": "100d100!50",
    "`73d120000!5kh2`": "73d120000!5kh2",
    "`20d20!kh10`": "20d20!kh10",
    "A sum of 160 d1000": "+".join(["d1000"] * 160),
    "`1000d6+1000d8`": "1000d6+1000d8",
    "`d100000` times 2⁶¹ − 1, whose hashes collide": f"d100000*{2**61 - 1}",
}


def _endless(start, chance, grow):
    return repeat(start, lambda s: chance().map(lambda o: grow(s, o)), until=lambda _: False)


def _counted_duel():
    blows = together(dice("d7-1"), dice("d7-1"))
    return repeat(
        (24, 24, 0),
        lambda s: blows.map(lambda b: (s[0] - b[0], s[1] - b[1], s[2] + 1)),
        until=lambda s: min(s[:2]) <= 0,
    )


def _inner_process():
    return repeat(50, lambda n: die(6).map(lambda face: n - face), until=lambda n: n <= 0)


PROCESSES = {
    "A count with no bound": lambda: _endless(0, lambda: die(6), int.__add__),
    "A duel that counts its rounds": _counted_duel,
    "No bound, and `100d6` a step": lambda: _endless(0, lambda: dice("100d6"), int.__add__),
    "No bound, and every hand of 4d20 a step": lambda: _endless(
        0, lambda: pool(4, 20), lambda n, hand: n + hand[0] - hand[-1]
    ),
    "No bound, and a process a step": lambda: _endless(0, _inner_process, int.__add__),
    "A state that keeps every roll": lambda: _endless((), lambda: die(6), lambda s, f: (*s, f)),
    "A state that nests": lambda: _endless((), lambda: die(6), lambda s, f: (s, f)),
    "A state that squares": lambda: _endless(2, lambda: die(6), lambda n, f: n * n + f),
    "A cycle of 3,000 states that mix": lambda: repeat(
        1, lambda n: die(6).map(lambda f: (n * f + f) % 3001), until=lambda n: n == 0
    ),
}


def _chance(title):
    return dice(NOTATION[title]) if title in NOTATION else PROCESSES[title]()


def _display(title):
    shown = bundles.bundle(_chance(title))["text/plain"]
    if "too large" in shown:
        raise RpgkitError(shown)


WAYS = {
    "`odds()`": lambda title: _chance(title).odds(),
    "`roll()`": lambda title: _chance(title).roll(seed=1),
    "Notebook": _display,
    "`rpgkit odds`": lambda title: command.odds([NOTATION[title]], as_json=False),
    "`--json`": lambda title: command.odds([NOTATION[title]], as_json=True),
}


def ask(title, way):
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            WAYS[way](title)
    except RpgkitError as error:
        return "refused: `{}`".format(re.search(r"for '(\w+)'", str(error))[1])
    return "answered"


def best(title, way):
    """One run, or the better of two if it comes near the mark."""
    run = measure_forked(ask, title, way)
    return min(run, measure_forked(ask, title, way)) if run.seconds > 0.9 * MOST_SECONDS else run


def rows(misses):
    for title in *NOTATION, *PROCESSES:
        ways = list(WAYS)[: None if title in NOTATION else 3]
        runs = [best(title, way) for way in ways]
        peak = max(run.megabytes for run in runs)
        if max(runs).seconds > MOST_SECONDS or peak > MOST_MEGABYTES:
            misses.append(title)
        times = [milliseconds(run.seconds) for run in runs] + ["–"] * (len(WAYS) - len(runs))
        yield title, runs[0].answer, *times, f"{peak:.0f}"


def main():
    # A collection in a forked copy would otherwise copy every page that the imports filled.
    gc.freeze()
    misses = []
    print_table(["Question", "Its odds", *WAYS, "MB"], rows(misses))
    return bool(misses)
