"""A long campaign: how fast it opens, and what its next move costs."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from rpgkit import Game
from rpgkit.systems import dune
from tests.benchmarks.measuring import print_table

MOVES, SECONDS, MEGABYTES = 10_000, 2, 200
OPENING = """
import sys, time
started = time.process_time()
from rpgkit import Game
game = Game.open(sys.argv[1])
seconds = time.process_time() - started
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(len(game.journal), seconds, int(peak.split()[1]) / 1000)
"""


def one_move(game):
    turn = len(game.history.done)
    started = process_time()
    if turn % 10 == 9:
        game.play(dune.end_scene)
    else:
        game.play(dune.attempt, who=game.scene.characters[turn % 3], seed=turn)
    return (process_time() - started) * 1000


def measured(hidden):
    with TemporaryDirectory() as folder:
        path = Path(folder, "campaign.jsonl")
        game = Game(dune, path=path)
        for count in hidden:
            game.add(dune.SYSTEM.opponents[0], secret=True, count=count)
        first = median([one_move(game) for _ in range(MOVES)][:100])
        report = subprocess.check_output([sys.executable, "-c", OPENING, path], text=True)
        _, seconds, megabytes = map(float, report.split())
        game = Game.open(path)
        return seconds, megabytes, first, median(one_move(game) for _ in range(100))


def main():
    games = [measured(hidden) for hidden in ((), (50, 50))]
    print_table(
        ["A Dune game on disk, in CPU time", "Nobody hidden", "100 hidden"],
        [
            [
                f"Opening {MOVES:,} moves, imports included",
                *(f"{game[0]:.2f} s, in {game[1]:.0f} MB" for game in games),
            ],
            ["A move, among the first hundred", *(f"{game[2]:.2f} ms" for game in games)],
            [f"A move, after those {MOVES:,}", *(f"{game[3]:.2f} ms" for game in games)],
        ],
    )
    return any(seconds > SECONDS or megabytes > MEGABYTES for seconds, megabytes, *_ in games)
