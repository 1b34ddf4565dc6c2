"""No edit may leave a game that its table cannot draw."""

from collections.abc import Sequence

from rpgkit.errors import RpgkitError
from rpgkit.rules import Character, Scene, System
from rpgkit.rules.state.running import Running


def require_drawable(system: System, before: Scene, after: Scene) -> None:
    """Refuse an edit after which the table could not be drawn, unless that was so before."""
    if after is before:
        return
    touched = [who for who in after.characters if all(who is not old for old in before.characters)]
    if (error := _fault(system, after, touched)) and not _fault(system, before, before.characters):
        raise RpgkitError(
            "The table could not show that, so nothing was changed. It does not fit the rest "
            "of the game: {problem}",
            problem=error,
        )


def _fault(system: System, scene: Scene, people: Sequence[Character]) -> Exception | None:
    try:
        with Running(scene, system.package):
            system.work_out_table(scene, people)
    except Exception as error:  # A system's own code may fail in any way.
        return error
    return None
