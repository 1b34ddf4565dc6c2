"""What wounds and influence allow at the table, and what they leave on the sheet."""

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.systems import galactique as g

PAIR = {"who": "Ann", "target": "Bob"}


@pytest.fixture
def game(plain_damage):
    """Ann and Bob have 8 everywhere, so 24 of each resistance. A sword does half the total + 3."""
    game = Game(g)
    game.use_table("damage", plain_damage)
    names = "close_combat", "ranged_combat", "seduction", "faith", "logic"
    sheet = {"characteristics": (8,) * 6, "skills": [(name, 0) for name in names]}
    for name in PAIR.values():
        game.add(g.Character(name=name, weapon="sword", **sheet))
    return game


@pytest.mark.parametrize("move", [g.strike, g.shoot], ids=["strike", "shoot"])
def test_the_stunned_cannot_take_the_initiative(game, move):
    game.play(g.wound, who="Ann", points=8)
    with pytest.raises(RpgkitError, match="Ann cannot act: stunned"):
        game.play(move, **PAIR)
    game.play(g.pass_sequences)
    assert game.play(move, **PAIR, faces=[1, 1, 1]).outcome.hit
