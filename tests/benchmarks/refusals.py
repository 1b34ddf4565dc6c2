"""Questions that are far too large. Each must be answered or refused soon, and in little memory."""

import contextlib
import gc
import io
import re
from fractions import Fraction
from itertools import count

import rpgkit.chance.results.rationals  # noqa: F401  (imports come before the clock starts)
from rpgkit import RpgkitError, deck, dice, die, pool, repeat, sure, together, walk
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
    "`100d100!lim50`": "100d100!lim50",
    "`73d120000!lim5kh2`": "73d120000!lim5kh2",
    "`20d20!kh10`": "20d20!kh10",
    "A sum of 160 d1000": "+".join(["d1000"] * 160),
    "`1000d6+1000d8`": "1000d6+1000d8",
    "`d100000` times 2⁶¹ − 1, whose hashes collide": f"d100000*{2**61 - 1}",
    "`10000d100ro1`": "10000d100ro1",
    "`10000d1000rr<1000`": "10000d1000rr<1000",
    "A sum of 60 `d1000000rr1`": "+".join(["d1000000rr1"] * 60),
    "`100d100e>1`": "100d100e>1",
    "`100d20e>10kh50`": "100d20e>10kh50",
    "`10000d6e6kh1`": "10000d6e6kh1",
    "`1000d1000!!kh3`": "1000d1000!!kh3",
    "`d2` with 200 explosions": "d2" + "e>0" * 200,
    "`100d6` with 300 rerolls": "100d6" + "ro1" * 300,
    "`50d20kh40ro1`": "50d20kh40ro1",
    "`10000d1000min2max999`": "10000d1000min2max999",
    "`1000d1000dh1dl1`": "1000d1000dh1dl1",
    "`500d20dh100dl100`": "500d20dh100dl100",
    "`5000d10kh2500cs>=8f1`": "5000d10kh2500cs>=8f1",
    "Half of 150 totals": "{" + ",".join(f"d{n}" for n in range(2, 152)) + "}kh75",
    "`(d10000)d100`": "(d10000)d100",
    "`(d1000000)d1`": "(d1000000)d1",
    "`ceil(d1000/d1000)`": "ceil(d1000/d1000)",
    "`max(d100000, d100000)`": "max(d100000, d100000)",
}


def _walk(start, step):
    return walk(pool(40, 100), start=start, step=step)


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


BUILT = PROCESSES | {
    "A pool of 2,000 fractions": lambda: pool(2000, die(6).map(lambda x: Fraction(1, x))).sum(),
    "A huge roll with no dice": lambda: pool(10_000, pool(10_000, sure(1)).sum()).sum(),
    "A die of endless faces": lambda: die(count()),
    "10,000 rerolls of a d100000": lambda: die(100_000).reroll(range(1, 50_000), 10_000),
    "Rerolling any of 50,000 faces": lambda: die(100_000).reroll(set(range(50_000))),
    "A condition that is all but impossible": lambda: dice("100d6").given(lambda n: n == 600),
    "A d1000 that explodes on half its faces": lambda: die(1000).explode(range(500), 50),
    "The largest set in 10000d100": lambda: pool(10_000, 100).largest_set(),
    "The largest set in 500d10": lambda: pool(500, 10).largest_set(),
    "The longest run in 10000d1000": lambda: pool(10_000, 1000).longest_run(),
    "The longest run in 300d300": lambda: pool(300, 300).longest_run(),
    "The longest run in 100d50 and 100d60": lambda: (pool(100, 50) | pool(100, 60)).longest_run(),
    "Half of 5000d6 and 5000d8": lambda: (pool(5000, 6) | pool(5000, 8)).highest(5000).sum(),
    "The best of two d1000000": lambda: (pool(1, 10**6) | pool(1, 10**6)).highest().sum(),
    "A walk that keeps every count": lambda: _walk((), lambda s, face, n: (*s, n)),
    "A walk whose state nests": lambda: _walk((), lambda s, face, n: (s, s, n)),
    "A walk whose state squares": lambda: _walk(2, lambda s, face, n: s * s + n),
    "A walk over three large pools": lambda: walk(*[pool(200, 6)] * 3, start=0, step=lambda *_: 0),
    "100d20 against 100d20": lambda: pool(100, 20).versus(pool(100, 20)),
    "1000d6 without 1000d6": lambda: pool(1000, 6).without(pool(1000, 6)).sum(),
    "Rerolling at most 50 of 100d20": lambda: pool(100, 20).reroll(range(9), most=50).sum(),
    "Four hands of 13 cards": lambda: deck(range(52)).deal(13, 13, 13, 13),
    "Every hand of 13 cards of 52": lambda: deck(range(52)).deal(13),
    "The sum of 5,000 cards of 10,000": lambda: deck(range(10_000)).deal(5000).sum(),
    "10,000 cards of a million million": lambda: deck({1: 10**12, 2: 10**12}).deal(10_000).sum(),
}


def _chance(title):
    return dice(NOTATION[title]) if title in NOTATION else BUILT[title]()


def _display(title):
    shown = bundles.bundle(_chance(title))["text/plain"]
    if "too large" in shown:
        raise RpgkitError(shown)


WAYS = {
    "`odds()`": lambda title: _chance(title).odds(),
    "`roll()`": lambda title: _chance(title).roll(seed=1),
    "Notebook": _display,
    "`rpgkit odds`": lambda title: command.odds([NOTATION[title]], own=None, as_json=False),
    "`--json`": lambda title: command.odds([NOTATION[title]], own=None, as_json=True),
}


def ask(title, way):
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            WAYS[way](title)
    except RpgkitError as error:
        limit = re.search(r"for '(\w+)'|nested too deeply", str(error))
        return f"refused: `{limit[1] or 'nesting'}`"
    return "answered"


def best(title, way):
    """One run, or the better of two if it comes near the mark."""
    run = measure_forked(ask, title, way)
    return min(run, measure_forked(ask, title, way)) if run.seconds > 0.9 * MOST_SECONDS else run


def rows(misses):
    for title in *NOTATION, *BUILT:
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
