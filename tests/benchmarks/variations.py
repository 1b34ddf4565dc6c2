"""Repricing a 90-point hero, and the exact odds of a fight."""

import json
from time import process_time

from rpgkit import Game
from rpgkit.systems import variations
from tests.benchmarks.measuring import measure, milliseconds, print_table
from tests.showing import Page

REPRICING_MARK, FIGHT_MARK, MEMORY_MARK = 0.05, 2, 300
STELLAR = variations.SYSTEM.ready_made[-1]
FIGHTS = [
    ("Cinder", "Sister Maud"),
    ("Bollard", "The Undertow"),
    ("The Undertow", "The Undertow"),
]


def reprice():
    first, *others = STELLAR.powers
    who = STELLAR.changed(powers=[first.changed(level=first.level + 1), *others])
    return f"{len(variations.accounts(who).rows)} lines, {len(who.advice())} broken"


def edit_in_the_builder():
    """The middle one of some edits, from the change of a control to the redrawn sheet."""
    game, times = Game(variations, [STELLAR]), []
    page = Page(game.sheet(STELLAR.name))
    page.press("Edit")
    address = json.loads(page.find("Strength")["data-do"])
    for value in range(1, 16):
        started = process_time()
        page.send({"do": address, "value": value})
        times.append(process_time() - started)
    assert len(game.journal) >= 14
    return str(sorted(times)[len(times) // 2])


def fight(first, second):
    return variations.duel(first, second).odds("seconds")


def next_point(who, foe):
    return str(variations.next_point(who, foe).rows[0][0])


def main():
    repricing = measure("variations", "reprice").seconds
    editing = float(measure("variations", "edit_in_the_builder", runs=1).answer)
    print_table(
        ["A 90-point hero", "CPU ms"],
        [
            ("Accounts and broken rules", milliseconds(repricing)),
            ("One edit in the builder, redrawn", milliseconds(editing)),
        ],
    )
    fights = {" against ".join(pair): measure("variations", "fight", *pair) for pair in FIGHTS}
    advice = {
        f"Next point: {' against '.join(pair)}": measure("variations", "next_point", *pair, runs=1)
        for pair in FIGHTS[::2]
    }
    rows = [
        (k, milliseconds(m.seconds), f"{m.megabytes:.0f}") for k, m in (fights | advice).items()
    ]
    print_table(["Twelve turns", "CPU ms", "Peak MB"], rows)
    return max(repricing, editing) > REPRICING_MARK or any(
        run.seconds > FIGHT_MARK or run.megabytes > MEMORY_MARK for run in fights.values()
    )
