"""From a player's tap to its result on nine screens, with 20 characters and 10,000 moves.

The screens are sockets, so this leaves out the network and the browsers' drawing.
"""

import json
import math
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import perf_counter, sleep

import psutil
import websocket

from rpgkit import Game
from rpgkit.rules import Side
from tests.benchmarks.measuring import print_table
from tests.browser.driving import serving
from tests.seats.phones import GAMES, Phone

MARK, SEATS, MOVES, ROUNDS = 200, 8, 10_000, 40
BEHIND = {
    "Idle": [],
    "During a forecast": [["root", "view", "sizing"], ["outlook", "what_if"]],
    "During a recap": [
        ["root", "view", "recap"],
        ["recap", "evening", None],
        ["recap", "save", ".html"],
    ],
}


def long_game(system, path):
    """Its rolls are played once and their lines repeated, which is quicker than playing them."""
    game = Game(system, [])
    party = (who for who in game.system.ready_made if game.system.side_of(who) is Side.PARTY)
    for who in islice(cycle(party), SEATS):
        game.add(who, count=1)
    heroes = [who.name for who in game.scene.characters]
    game.add(game.system.opponents[2], count=20 - SEATS)
    for seed in range(100):
        test = game.system.actions(game.scene, game[heroes[seed % SEATS]])[0]
        game.play(test.rule, seed=seed, **test.rule.starting(game.scene, test.arguments))
    lines = [{**entry.line, "changes": []} for entry in game.journal[-100:]]
    for line in islice(cycle(lines), MOVES - len(game.journal)):
        game.history.take(line)
    game.save(path)
    game.seating.plan.routine = [test.rule.name]
    return [chair.key for chair in game.seating.party_chairs()]


def arrival(socket, times):
    while "by their player" not in socket.recv():
        pass
    times.append(perf_counter())


def drained(socket):
    socket.send('{"id": "drain", "ping": true}')
    while json.loads(socket.recv()).get("ack") != "drain":
        pass


def cpu_of(process):
    return 1000 * sum(process.cpu_times()[:2])


def one_move(phone, screens, master, commands, process):
    """How long it took, and how long the server worked meanwhile."""
    for command in commands:
        master.send(json.dumps({"do": command}))
    phone.send({"hello": True})
    phone._act(phone.part(".offered > .moves button"))
    for screen in screens:
        drained(screen)
    times, go = [], phone.part(".go")
    listeners = [Thread(target=arrival, args=(screen, times)) for screen in screens]
    for listener in listeners:
        listener.start()
    sleep(0.02)
    started, used = perf_counter(), cpu_of(process)
    phone.socket.send(json.dumps({"do": json.loads(go["data-once"]), "saw": go["data-saw"]}))
    for listener in listeners:
        listener.join()
    return 1000 * (max(times) - started), cpu_of(process) - used


def measured(system, folder):
    keys = long_game(system, folder / "game.jsonl")
    with serving(
        folder, "play", system, "game.jsonl", "--proxy", "https://table.example"
    ) as server:
        phones = [Phone(f"http://127.0.0.1:{server.port + 1}/#{key}") for key in keys]
        address = server.url("table").replace("http", "ws")
        master = websocket.create_connection(address, timeout=60, http_no_proxy=["*"])
        screens = [master, *(phone.socket for phone in phones)]
        process, percentiles, costs = psutil.Process(server.process.pid), [], []
        for commands in BEHIND.values():
            players = islice(cycle(phones), ROUNDS)
            # A forecast starts again with each move. A recap is asked for again, should it be done.
            moves = [
                one_move(phone, screens, master, () if number % 5 else commands, process)
                for number, phone in enumerate(players)
            ]
            master.send('{"do": ["root", "view"]}')
            percentiles.append(round(sorted(moves)[math.ceil(0.95 * len(moves)) - 1][0]))
            costs += [] if commands else [cost for _, cost in moves]
    return [*percentiles, round(sum(costs) / len(costs))]


def main(games=GAMES):
    rows = []
    for system in games:
        with TemporaryDirectory() as folder:
            rows.append([system, *measured(system, Path(folder))])
    print_table(["Game, ms at the 95th percentile", *BEHIND, "CPU for a move, idle"], rows)
    return any(max(row[1:-1]) > MARK for row in rows)
