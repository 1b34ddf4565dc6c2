"""What pages keep from one move to the next must equal a fresh reading of the journal."""

from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rpgkit import Game, RpgkitError
from rpgkit.views import luck
from tests.outside import BRAWL, punch

DOINGS = {
    "hit": lambda game: game.play(punch, who="Ox", target="Weasel", faces=[1]),
    "miss": lambda game: game.play(punch, who="Weasel", target="Ox", faces=[6]),
    "evening": lambda game: game.start_evening("Next"),
    "prepare": lambda game: game.prepare(BRAWL.prepare(f"Scene {len(game.history.log)}")),
    "undo": lambda game: game.undo(),
    "undo three": lambda game: game.undo(3),
    "redo": lambda game: game.redo(),
}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(list(DOINGS)), st.booleans()), max_size=25))
@example(  # The last move comes back to its place, behind others that have changed theirs.
    [(doing, False) for doing in ("hit", "prepare")]
    + [("miss", True)]
    + [(doing, False) for doing in ("undo", "undo", "redo", "redo")]
)
def test_totals_follow_undo_and_redo(doings):
    game = Game(BRAWL)
    for doing, looks in [*doings, ("miss", True)]:
        with suppress(RpgkitError):
            DOINGS[doing](game)
        if looks:
            moves = [entry.move for entry in game.history.done]
            for move in {*moves, punch.id}:
                assert game.history.places_of(move) == [n for n, m in enumerate(moves) if m == move]
            for evening in (None, 1, -1):
                afresh = luck(game.as_it_stands(), evening=evening)
                assert luck(game, evening=evening).rows == afresh.rows


def test_a_total_that_was_interrupted_counts_nothing_twice():
    game, interruptions = Game(BRAWL), [KeyboardInterrupt]

    def add(places, place, _):
        if place == 2 and interruptions:
            raise interruptions.pop()
        places.append(place)

    game.note("First")
    game.history.total(list, add)
    game.note("Second")
    game.note("Third")
    with pytest.raises(KeyboardInterrupt):
        game.history.total(list, add)
    assert game.history.total(list, add) == [0, 1, 2]


def test_a_copy_and_its_game_go_their_own_ways():
    game = Game(BRAWL)
    game.note("Ours")
    copy, stored = game.as_it_stands(), game.to_bytes()
    copy.undo()
    assert game.to_bytes() == stored and not game.history.undone
