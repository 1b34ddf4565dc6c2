"""One step among ten characters, and four against six, in each game."""

import json
from itertools import cycle, islice
from statistics import median
from time import process_time

from rpgkit import Game
from rpgkit.play.forecasting.figures import Referee
from rpgkit.rules import find_system, named, names, step
from rpgkit.rules.rulebook.system import system_ids
from tests.benchmarks.measuring import measure, milliseconds, print_table

STEP_MARK, FIRST_MARK, FORECAST_MARK, MEMORY_MARK = 0.0003, 1, 10, 500


# Mixed sides that make a fight both close and long, which is what takes most work.
CLOSE_FIGHTS = {
    "dune": [
        {"House trooper": 4, "Veiled assassin": 1, "Arena champion": 1},
        {"House trooper": 2, "Smuggler boss": 4},
    ],
    "fucube": [{"Town watchman": 4, "Hired duellist": 2}],
    "galactique": [{"Starport pickpocket": 3, "Dock bruiser": 3}],
    "variations": [
        {"Lamplighter": 2, "Salvage gunner": 4},
        {"Lamplighter": 2, "Salvage gunner": 3, "Night watchman": 1},
    ],
}


def four_against_six(system, foes):
    game = Game(system, [])
    for who in islice(cycle(game.system.ready_made), 4):
        game.add(who, count=1)
    for name, count in foes.items():
        game.add(named(game.system.opponents, name), count=count)
    cast = names(game.scene.characters)
    return game.forecast(cast[:4], cast[4:])


def forecast(system, foes):
    found, started = four_against_six(system, foes), process_time()
    found.advance()
    first = process_time() - started
    assert found.high - found.low <= 0.1
    return json.dumps([first, float(found.wins), found._figures.fights])


def one_step(system):
    """The middle time to bind, roll and apply an attack, over those of a few fights."""
    fight, times = four_against_six(system, {find_system(system).opponents[2].name: 6})._fight, []
    for seed in range(10):
        for before, roll, _ in Referee(fight).moves(seed):
            if before.acts and roll and roll.dice:
                started = process_time()
                step(before.scene, before.move.rule, **before.move.arguments).roll(seed=seed)
                times.append(process_time() - started)
    return str(median(times))


def main():
    rows, missed = [], False
    for system in (find_system(name) for name in system_ids() if find_system(name).combat):
        stepping = float(measure("forecasts", "one_step", system.id, runs=2).answer)
        sides = [*({who.name: 6} for who in system.opponents), *CLOSE_FIGHTS.get(system.id, ())]
        runs = {
            ", ".join(f"{count} × {name}" for name, count in foes.items()): measure(
                "forecasts", "forecast", system.id, foes, runs=1
            )
            for foes in sides
        }
        slowest = max(runs, key=lambda name: runs[name].seconds)
        _, wins, fights = json.loads(runs[slowest].answer)
        first = max(json.loads(run.answer)[0] for run in runs.values())
        seconds, megabytes = runs[slowest].seconds, max(run.megabytes for run in runs.values())
        rows.append(
            [
                system.title,
                f"{1000 * stepping:.2f}",
                milliseconds(first),
                milliseconds(seconds),
                f"{slowest}: {wins:.0%} of {fights} fights".replace("%", " %"),
                f"{megabytes:.0f}",
            ]
        )
        missed |= stepping > STEP_MARK or first > FIRST_MARK
        missed |= seconds > FORECAST_MARK or megabytes > MEMORY_MARK
    print_table(["Game", "A step", "First figure", "±5 points", "Slowest, and won", "MB"], rows)
    return missed
