"""rpgkit beside the other dice libraries, on the same questions."""

import re
from functools import cache
from importlib.metadata import distributions, version
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.measuring import RIVALS_FOLDER, TooSlow, measure, milliseconds, print_table
from tests.benchmarks.workloads import RECIPES

RIVALS = {"icepool": "icepool", "dyce": "dyce", "sympy": "sympy.stats", "d20": "d20"}
MOST_MEGABYTES = 200
FIRST_CAP, LEAST_CAP = 60, 5
# A machine's speed drifts, so a lead this near to its mark is measured again, in turns.
CLOSE, REMATCHES = 1.5, 10


class Workload(NamedTuple):
    """`mark` is the lead that rpgkit must have over the fastest rival, or over `against`."""

    title: str
    mark: int
    function: str
    arguments: tuple = ()
    spelling: str = ""
    against: str = ""


WORKLOADS = [
    Workload("`100d6`", 10, "total", (100, 6)),
    Workload("`1000d6`", 50, "total", (1000, 6)),
    Workload("`50d10kh10`", 10, "highest", (50, 10, 10)),
    Workload("`100d20kh50`", 50, "highest", (100, 20, 50)),
    Workload("Duel, 24 hit points each", 20, "duel", (24,)),
    Workload("The same, with `then` and `map`", 20, "duel", (24,), "duel_with_then"),
    Workload("The same, dice built each round", 20, "duel", (24,), "duel_built_each_round"),
    Workload("The same, with `then` and `sure`", 20, "duel", (24,), "duel_in_notation"),
    Workload("Illness: 72 states, in cycles of 4", 10, "illness", (18,)),
    Workload("Tug of war: 70 states in one cycle", 10, "tug", (71,)),
    Workload("Duel with healing: 72 states in one cycle", 10, "rally", (8,)),
    Workload("The largest set in 60d10", 10, "largest_set", (60, 10)),
    Workload("The longest run in 20d20", 10, "longest_run", (20, 20)),
    Workload("`30d20dh1dl1`", 10, "middle", (30, 20)),
    Workload("The sum of 13 cards out of 52", 10, "hand", (13,)),
    Workload("The highest 3 of 4d4, 4d6, 4d8, 4d10 and 4d12", 1, "mixed", (4, 3)),
    Workload("10d6 against 10d6, paired from the highest", 3, "paired", (10,)),
    Workload("11d6 against 11d6, equal dice cancel: the highest left", 3, "highest_left", (11,)),
    Workload("d4 to d12 on each side, equal dice cancel: how many left", 1, "how_many_left"),
    Workload("Six scores of `4d6kh3` against six more: none is lower", 3, "none_lower"),
    Workload("Two hands of five from one deck: the first is higher", 3, "higher_hand"),
    Workload("Five cards: a flush, or three alike", 1, "flush_or_three"),
    Workload("10d10, rerolling at most three under 5", 3, "rerolled"),
    Workload("12d10: the best total of a set or a straight", 1, "set_or_straight"),
    Workload("The highest less the lowest of six scores of `4d6kh3`", 1, "span"),
    *(Workload(f"Recipe: {title}", 1, "recipe", (name,)) for name, (title, _) in RECIPES.items()),
    Workload("216 Dune tests", 2, "dune_tests", against="dyce"),
    Workload("Rolling `4d6kh3+2` 10,000 times", 2, "rolls", (10_000,)),
]


def versions():
    apart = {found.name: found.version for found in distributions(path=[str(RIVALS_FOLDER)])}
    if not {"d20", "dyce"} <= apart.keys():
        raise SystemExit(f"Run make bench, or: pip install --target {RIVALS_FOLDER} d20 dyce")
    return ", ".join(f"{name} {apart.get(name) or version(name)}" for name in RIVALS)


@cache
def race(function, arguments):
    """Each rival's best run, or else its cell. One that is far behind another is cut short."""
    runs, cells = {}, {}
    for rival in RIVALS:
        source = Path(__file__).with_name(f"with_{rival}.py").read_text(encoding="utf-8")
        own, cell = [], "–"
        for name in re.findall(rf"^def ({function}(?:_variant)?)\(", source, re.MULTILINE):
            others = [*own, *runs.values()]
            cap = max(LEAST_CAP, 1.2 * min(others).seconds) if others else FIRST_CAP
            try:
                own.append(measure(f"with_{rival}", name, *arguments, cap=cap))
            except TooSlow as slow:
                cell = str(slow)
        runs |= {rival: min(own)} if own else {}
        cells[rival] = cell
    return runs, cells


def rows(misses):
    for title, mark, function, arguments, spelling, against in WORKLOADS:
        ours = measure("with_rpgkit", spelling or function, *arguments)
        runs, cells = race(function, arguments)
        if {run.answer for run in runs.values()} != {ours.answer}:
            raise SystemExit(f"The answers differ for {title}")
        rival = against or min(runs, key=runs.get)
        for _ in range(REMATCHES if runs[rival].seconds < CLOSE * mark * ours.seconds else 0):
            ours = min(ours, measure("with_rpgkit", spelling or function, *arguments, runs=1))
            runs[rival] = min(runs[rival], measure(f"with_{rival}", function, *arguments, runs=1))
        lead = runs[rival].seconds / ours.seconds
        cells = [
            milliseconds(runs[name].seconds) if name in runs else cells[name] for name in RIVALS
        ]
        if missed := lead < mark or ours.megabytes > MOST_MEGABYTES:
            misses.append(title)
        over = f" {against}" if against else ""
        verdict = f"{lead:.{int(lead < 10)}f} ×{over}", f"{mark} ×{over}" + " (missed)" * missed
        yield title, milliseconds(ours.seconds), *cells, *verdict, f"{ours.megabytes:.0f}"


def main():
    print(f"CPU milliseconds, against {versions()}.\n")
    misses = []
    print_table(["Workload", "rpgkit", *RIVALS.values(), "Lead", "Mark", "MB"], rows(misses))
    return bool(misses)
