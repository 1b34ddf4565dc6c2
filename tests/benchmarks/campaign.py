"""A long campaign at the table: a click, a search, luck and a recap."""

import json
from time import process_time

from rpgkit import Game
from rpgkit.systems import dune
from rpgkit.views import luck, recap
from rpgkit.widgets.table import GameTable
from tests.benchmarks.measuring import milliseconds, print_table

SIZES, MOVES_AN_EVENING = (10_000, 100_000), 200
CLICK_MARK, MARK = 0.15, 1
# Ten times the moves may take this many times as long: a second timing is never exact.
GROWTH = 15
ROLL = {"do": ["panel", "roll"]}


def evening():
    """The lines of one evening, to be taken again and again."""
    game = Game(dune)
    for _ in range(2):
        start = len(game.history.log)
        game.start_evening("The water count", "2026-01-09")
        for turn in range(1, MOVES_AN_EVENING):
            if turn % 10 == 9:
                game.play(dune.end_scene)
            else:
                who = game.scene.characters[turn % 3]
                game.play(dune.attempt, who=who, difficulty=turn % 4, seed=turn)
    return game, json.dumps(game.history.log[start:])


def campaign(moves):
    game, lines = evening()
    while len(game.history.done) < moves:
        for line in json.loads(lines):
            game.history.take(line)
    return game


def timed(call, *arguments, **options):
    started = process_time()
    call(*arguments, **options)
    return process_time() - started


def slowest_click(game, *opening):
    """Of five rolls, with something open in this window, and the players' screen too."""
    table = GameTable(game)
    table.connect(lambda reply: None)
    for message in ({"hello": True}, {"do": ["root", "players"]}, *opening, ROLL):
        table.receive(message)
    before = len(game.history.done)
    seconds = max(timed(table.receive, ROLL) for _ in range(5))
    assert len(game.history.done) == before + 5
    table.close()
    return seconds


def measures(game):
    search = [{"do": ["journal", "tools"]}, {"do": ["journal", "find"], "value": "nowhere"}]
    whole = [{"do": ["root", "view", "recap"]}, {"do": ["recap", "evening"], "value": None}]
    for view in ("", "recap", "scenes", "recruits", "files", "handouts"):
        opening = {"do": ["root", "view", view]}
        yield f"A roll, with {view or 'nothing'} open", CLICK_MARK, slowest_click(game, opening)
    yield "A roll, with the whole campaign's recap open", CLICK_MARK, slowest_click(game, *whole)
    yield "A roll, with a search open", CLICK_MARK, slowest_click(game, *search)
    table = GameTable(game)
    table.receive(search[0])
    yield "A first search", MARK, timed(table.receive, search[1])
    yield "Luck, over the whole campaign", MARK, timed(luck, game)
    yield "An evening's recap", MARK, timed(recap, game, evening=2)


def main():
    short, long = (list(measures(campaign(moves))) for moves in SIZES)
    rows = [(*first, second[-1]) for first, second in zip(short, long, strict=True)]
    print_table(
        ["CPU ms", "Mark", *(f"{moves:,} moves" for moves in SIZES)],
        [(name, *map(milliseconds, times)) for name, *times in rows],
    )
    return any(first > mark or second > GROWTH * first for _, mark, first, second in rows)
