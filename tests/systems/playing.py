"""What the tests of every game's moves share."""

import pytest

from rpgkit import RpgkitError


def refused(game, reason, move, /, **arguments):
    """The move is refused for this reason, and leaves no trace."""
    before = game.scene, game.journal
    with pytest.raises(RpgkitError, match=reason):
        game.play(move, **arguments)
    assert (game.scene, game.journal) == before


def offers(game):
    """The moves that the table suggests next, by name."""
    return {offer.rule.name: offer.arguments for offer in game.system.prompts(game.scene)}
