"""Those who sit a scene out. Numbers are the rulebook's lines."""

import pytest

from rpgkit.systems import dune
from tests.systems.dune.tables import NONE, ONE, table


@pytest.mark.parametrize("prepared", [False, True])
def test_a_scene_ends_for_those_on_the_bench_too(prepared):
    """305, 324."""
    game = table(momentum=2, threat=2)
    game.play(dune.create_asset, who="Bo", name="Rock")
    game.play(dune.change_complication, who="Bo", new="Cut")
    game.play(dune.strike, who="Xan", target="Bo", faces=NONE + ONE)
    game.bench("Bo")
    if prepared:
        game.start_scene(dune.SYSTEM.prepared_class(title="Dawn"))
    else:
        game.play(dune.end_scene)
    game.unbench("Bo")
    assert (game["Bo"].assets, game["Bo"].complications, game["Bo"].harm) == ((), (), 0)
    game.undo(2)
    assert game["Bo"].harm == 2
