"""Scenes from which random play reaches the rare moves."""

from rpgkit.systems.dune.ready_made import READY_MADE
from rpgkit.systems.dune.scene import Defeat, LastTest, Scene, Zone


def playtests() -> list[Scene]:
    """Someone has just walked on to a map, and another has just fallen. There is Momentum."""
    walker, fallen, *others = READY_MADE
    scene = Scene(
        characters=(walker.changed(zone="Yard"), fallen.changed(defeated=True), *others),
        momentum=2,
        zones=(Zone(name="Yard"), Zone(name="Tower", column=1, next_to=("Yard",))),
        tests=(LastTest(who=walker.name, walked=True),),
        defeats=(Defeat(who=fallen.name),),
    )
    return [scene]
