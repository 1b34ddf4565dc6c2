"""Does each game's usual tactic play well? `make bench ONLY=audit` takes about an hour.

    python -m tests.benchmarks.audit GAME [rivals] [search] [duels] [--tactic NAME] [--fights 3:8]

On twenty close fights, against foes who keep the usual tactic, the party tries each other tactic,
and then the best standing orders that a search finds. On small duels, it is set beside best play.
Each game lists its fights and its duels in `tests/benchmarks/audits/`.
"""

import argparse
from importlib import import_module
from statistics import fmean, stdev

from rpgkit import Game
from rpgkit.rules import find_system, named, names
from rpgkit.rules.rulebook.system import system_ids
from tests.benchmarks.measuring import print_table
from tests.searching import best_orders, gaps, wins, wins_under_orders

SEARCH_MARK, DUEL_MARK = 0.10, 0.05
PLAYS = 100


def question(system, party, foes):
    """Each side is a list of ready-made names, or of sheets."""
    game = Game(system, [])
    known = [*game.system.ready_made, *game.system.opponents]
    for who in (*party, *foes):
        game.add(named(known, who) if isinstance(who, str) else who, count=1)
    cast = names(game.scene.characters)
    return game.forecast(cast[: len(party)], cast[len(party) :]).question


def points(values):
    """The mean over the fights, with its 95 % margin."""
    margin = 1.96 * stdev(values) / len(values) ** 0.5 if values[1:] else 0
    return f"{100 * fmean(values):+.1f} ± {100 * margin:.1f}"


def rivals(questions, tactic):
    """A rival beats it on a fight if it is ahead by more than three standard errors."""
    usual = [wins(asked, tactic, range(PLAYS)) for asked in questions]
    rows, missed = [], False
    for rival in questions[0].combat.tactics:
        if rival is not tactic:
            found = [gaps(wins(a, rival, range(PLAYS)), u) for a, u in zip(questions, usual)]  # noqa: B905
            ahead = [place for place, (gap, error) in enumerate(found) if gap > 3 * error]
            rows.append([rival.name, points([gap for gap, _ in found]), ahead or "none"])
            missed |= bool(ahead) or fmean(gap for gap, _ in found) > 0
    print(f"{tactic.name} wins", ", ".join(f"{100 * fmean(won):.0f}" for won in usual))
    print_table(["Rival", f"Points over {tactic.name}", "Fights where it is ahead"], rows)
    return missed


def search(questions, tactic):
    """What is found on some seeds is measured on others."""
    gains = []
    for place, asked in enumerate(questions):
        orders, better = best_orders(asked, tactic)
        fresh = range(10_000, 10_000 + PLAYS)
        gains.append(
            gaps(wins_under_orders(asked, better, fresh), wins(asked, tactic, fresh))[0]
            if orders
            else 0
        )
        print(f"{place}: {100 * gains[-1]:+.0f} by {orders}", flush=True)
    print(f"A search gains {tactic.name} {points(gains)} points.\n")
    return fmean(gains) > SEARCH_MARK


def duels(listed, tactic):
    """Each duel is a question, and the party's chance under best play against its foes' tactic."""
    rows = [(asked, best, fmean(wins(asked, tactic, range(10 * PLAYS)))) for asked, best in listed]
    print_table(
        ["Duel", "Best play", f"{tactic.name}, ± 3"],
        [
            [" / ".join(a.party + a.foes), f"{100 * b:.1f}", f"{100 * won:.1f}"]
            for a, b, won in rows
        ],
    )
    return any(best - won > DUEL_MARK for _, best, won in rows)


def audit(system, parts=(), tactic=None, fights=slice(None)):
    listed = import_module(f"{__package__}.audits.{system.id}")
    questions = [question(system, *sides) for sides in listed.CLOSE_FIGHTS[fights]]
    tactic = named(system.combat.tactics, tactic) if tactic else system.combat.tactics[0]
    print(f"### {system.title}\n")
    checks = {
        "rivals": lambda: rivals(questions, tactic),
        "search": lambda: search(questions, tactic),
        "duels": lambda: duels(listed.duels(), tactic),
    }
    return any([checks[part]() for part in parts or checks])  # noqa: C419


def main():
    systems = [find_system(name) for name in system_ids()]
    return any([audit(system) for system in systems if system.combat])  # noqa: C419


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("game")
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--tactic")
    parser.add_argument("--fights", default=":")
    given = parser.parse_args()
    some = slice(*(int(end) if end else None for end in given.fights.split(":")))
    raise SystemExit(audit(find_system(given.game), given.parts, given.tactic, some))
