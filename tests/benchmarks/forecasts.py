"""One step among ten characters, and four against six, in each game.

python -m tests.benchmarks.forecasts [GAME]
"""

import json
import sys
from itertools import cycle, islice
from operator import gt
from statistics import median
from time import process_time

from rpgkit import Game
from rpgkit.chance.budget import LimitError
from rpgkit.play.forecasting.figures import Referee
from rpgkit.rules import find_system, named, names, step
from rpgkit.rules.rulebook.system import system_ids
from tests.benchmarks.measuring import measure, milliseconds, print_table

STEP_MARK, FIRST_MARK, FORECAST_MARK, SIMPLE_MARK, MEMORY_MARK = 0.0003, 1, 20, 10, 500
ADVICE_MARK, CURVE_MARK, REFUSAL_MARK = 5, 10, 2


# Mixed sides that make a fight both close and long, which is what takes most work.
CLOSE_FIGHTS = {
    "dune": [
        {"House trooper": 4, "Smuggler boss": 1, "Arena champion": 1},
    ],
    "fucube": [{"Town watchman": 5, "Guild enforcer": 1}],
    "galactique": [{"Starport pickpocket": 3, "Dock bruiser": 3}],
    "variations": [{"Lamplighter": 2, "Salvage gunner": 4}],
}


def four_and_six(system, foes):
    game = Game(system, [])
    for who in islice(cycle(game.system.ready_made), 4):
        game.add(who, count=1)
    for name, count in foes.items():
        game.add(named(game.system.opponents, name), count=count)
    cast = names(game.scene.characters)
    return game, cast[:4], cast[4:]


def four_against_six(system, foes, simple=False, exact=None):
    """With `simple`, both sides follow the careless tactic."""
    game, party, foes = four_and_six(system, foes)
    tactic = game.system.combat.careless if simple else None
    return game.forecast(party, foes, tactic=tactic, foes_tactic=tactic, exact=exact)


def forecast(system, foes, simple=False):
    found, started = four_against_six(system, foes, simple), process_time()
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


def advice(system, foes, place):
    """The time to a first ranking, for the fighter at a place in the cast."""
    game, party, foes = four_and_six(system, foes)
    started = process_time()
    found = game.advise([*party, *foes][place], party, foes)
    found.advance()
    first = process_time() - started
    assert found.options
    return str(first)


def curve(system, foe):
    game, party, _ = four_and_six(system, {})
    return str(game.how_many(party, foe).count)


def refusal(system, foes):
    try:
        return str(four_against_six(system, foes, simple=True, exact=True).wins)
    except LimitError:
        return "refused"


def once(function, *arguments):
    return measure("forecasts", function, *arguments, runs=1)


def longest(runs):
    return max(run.seconds for run in runs)


def forecasts_row(system, sides):
    """A row of the table, and whether it misses a mark."""
    stepping = float(measure("forecasts", "one_step", system.id, runs=2).answer)
    runs = {
        ", ".join(f"{n} × {name}" for name, n in foes.items()): once("forecast", system.id, foes)
        for foes in sides
    }
    simple = longest(once("forecast", system.id, foes, True) for foes in sides)
    slowest = max(runs, key=lambda name: runs[name].seconds)
    _, wins, fights = json.loads(runs[slowest].answer)
    first = max(json.loads(run.answer)[0] for run in runs.values())
    seconds, megabytes = runs[slowest].seconds, max(run.megabytes for run in runs.values())
    row = [
        system.title,
        f"{1000 * stepping:.2f}",
        *map(milliseconds, (first, seconds)),
        f"{slowest}: {wins:.0%} of {fights} fights".replace("%", " %"),
        milliseconds(simple),
        f"{megabytes:.0f}",
    ]
    missed = stepping > STEP_MARK or first > FIRST_MARK or seconds > FORECAST_MARK
    return row, missed or simple > SIMPLE_MARK or megabytes > MEMORY_MARK


def questions_row(system):
    """Advice for a hero and a foe, and a refusal, in the close fights; each opponent's curve."""
    close = CLOSE_FIGHTS[system.id]
    advised = [once("advice", system.id, foes, place) for foes in close for place in (0, -1)]
    refusals = [once("refusal", system.id, foes) for foes in close]
    assert all(run.answer == "refused" for run in refusals)
    times = (
        max(float(run.answer) for run in advised),
        longest(advised),
        longest(once("curve", system.id, who.name) for who in system.opponents),
        longest(refusals),
    )
    marks = FIRST_MARK, ADVICE_MARK, CURVE_MARK, REFUSAL_MARK
    return [system.title, *map(milliseconds, times)], any(map(gt, times, marks))


def main(ids=()):
    systems = [system for system in map(find_system, ids or system_ids()) if system.combat]
    forecasts = [
        forecasts_row(s, [*({who.name: 6} for who in s.opponents), *CLOSE_FIGHTS.get(s.id, ())])
        for s in systems
    ]
    print_table(
        ["Game", "A step", "First figure", "±5 points", "Slowest, and won", "Simple tactic", "MB"],
        [row for row, _ in forecasts],
    )
    questions = [questions_row(system) for system in systems if system.id in CLOSE_FIGHTS]
    print_table(
        ["Game", "First ranking", "Settled advice", "`how_many`", "Refusing `exact=True`"],
        [row for row, _ in questions],
    )
    return any(missed for _, missed in forecasts + questions)


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
