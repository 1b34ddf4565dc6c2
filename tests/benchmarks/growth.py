"""How time and memory grow with the question, under the default limits."""

from tests.benchmarks.measuring import measure, milliseconds, print_table

SIZES = [
    ("Duel, 24 hit points: 576 states", "duel", 24),
    ("Duel, 60 hit points: 3,600 states", "duel", 60),
    ("Duel, 240 hit points: 57,600 states", "duel", 240),
    ("The same, with `then` and `map`", "duel_with_then", 240),
    ("Illness: 720 states", "illness", 180),
    ("Tug of war: 700 states in one cycle", "tug", 701),
    ("Duel with healing: 156 states in one cycle", "rally", 12),
    ("`1000d6`", "total", 1000, 6),
    ("`10000d6`", "total", 10_000, 6),
    ("`500d10kh100`", "highest", 500, 10, 100),
    ("`1000d20kh500`", "highest", 1000, 20, 500),
]


def rows():
    for title, *call in SIZES:
        run = measure("with_rpgkit", *call)
        yield title, milliseconds(run.seconds), f"{run.megabytes:.0f}"


def main():
    print_table(["Workload", "CPU ms", "MB"], rows())
