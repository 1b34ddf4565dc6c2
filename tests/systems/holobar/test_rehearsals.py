"""The crocodile ford, when poor rulings are played out."""

import pytest

from rpgkit.rules import find_system


@pytest.mark.parametrize("waved", [{"aid"}, {"round"}, {"aid", "round", "second"}])
@pytest.mark.parametrize("seed", range(4))
def test_the_guide_is_saved_or_mourned_when_a_step_of_the_rescue_just_works(waved, seed):
    run = find_system("holobar").rehearsals[1].start(seed)
    while run.beat.script.id != "drink":
        run.rule("yes" if run.beat.script.id in waved else run.beat.model)
    guide = run.game.scene["Savannah tracker"]
    assert not guide.dying
    assert (guide.health == "dead") == (run.played[-1].writing is not None)
