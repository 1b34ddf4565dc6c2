"""Kills a player at random moments, and checks the game's file after each. Run by a test."""

import os
import signal
import sys
import time
from pathlib import Path
from random import Random

from rpgkit import Game

KILLS = 200
KILLS_A_FILE = 10


def play_until_killed(path, acknowledge):
    game = Game.open(path)
    while True:
        number = len(game.journal)
        game.note(f"{number} " + "long enough to span several blocks " * 300)
        os.write(acknowledge, b".")


def main(folder):
    random, total = Random(1), 0
    for kill in range(KILLS):
        path = folder / f"{kill // KILLS_A_FILE}.jsonl"
        before = len(Game.open(path, "fucube").journal)
        reading, writing = os.pipe()
        if not (player := os.fork()):
            try:
                play_until_killed(path, writing)
            finally:
                os._exit(1)
        os.close(writing)
        with os.fdopen(reading, "rb") as pipe:
            assert pipe.read(1), "the player stopped by itself"
            time.sleep(random.random() / 100)
            os.kill(player, signal.SIGKILL)
            os.waitpid(player, 0)
            acknowledged = 1 + len(pipe.read())
        numbers = [int(entry.arguments["text"].split()[0]) for entry in Game.open(path).journal]
        assert numbers == list(range(len(numbers)))
        assert len(numbers) - before in (acknowledged, acknowledged + 1)
        total += acknowledged
    print(KILLS, total)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
