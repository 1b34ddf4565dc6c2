"""Nobody is lost on the way to the bench."""

import pytest

from rpgkit import RpgkitError, sure
from rpgkit.rules import Scene, Turn, going_on, rule, step
from tests.seats.test_declining import CREW, set_sail


@rule
def cast_off(scene: Scene) -> Turn[Scene]:
    """The ship leaves without Ada."""
    return going_on(Turn(sure(None), lambda _: scene), lambda *_: set_sail.invite(ashore=["Ada"]))


def test_a_second_move_cannot_leave_someone_behind():
    with pytest.raises(RpgkitError, match="cannot be joined"):
        step(Scene(characters=CREW), cast_off).roll()
