"""A long campaign: how fast it opens, and what its next move costs."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from rpgkit import Game
from rpgkit.systems import dune

MOVES = 10_000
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


def main():
    with TemporaryDirectory() as folder:
        path = Path(folder, "campaign.jsonl")
        game = Game(dune, path=path)
        first = median([one_move(game) for _ in range(MOVES)][:100])
        report = subprocess.check_output([sys.executable, "-c", OPENING, path], text=True)
        moves, seconds, megabytes = map(float, report.split())
        game = Game.open(path)
        later = median(one_move(game) for _ in range(100))
    print("| A Dune game on disk | CPU time |\n|---|---|")
    print(
        f"| Opening {moves:,.0f} moves, imports included | {seconds:.2f} s, in {megabytes:.0f} MB |"
    )
    print(f"| A move, among the first hundred | {first:.2f} ms |")
    print(f"| A move, after those {moves:,.0f} | {later:.2f} ms |")


if __name__ == "__main__":
    main()
