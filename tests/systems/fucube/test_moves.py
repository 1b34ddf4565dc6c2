"""What each move does to the table."""

from rpgkit.systems import fucube
from tests.systems.fucube.tables import SPELL, YES, alley, tower
from tests.systems.playing import offers, refused


def test_a_component_saves_no_more_than_its_aspect_adds():
    for effect, left in {"trick": -2, "alter": 0, "control": 0, "life": 1}.items():
        game = tower(components=[("Routine", "effect", 3)])
        game.play(
            fucube.prepare_spell, who="Joniss", spell={"effect": effect}, components=["Routine"]
        )
        assert game["Joniss"].prepared_spells[0].difficulty == left
        assert game["Joniss"].components == ()
