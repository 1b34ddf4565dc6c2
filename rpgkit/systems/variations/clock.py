"""Time passing for what powers have yet to do. Whatever needs dice waits for a move to roll it."""

from collections.abc import Iterator

from rpgkit.rules import names
from rpgkit.systems.variations import holds
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.purchases import Bought, bought, with_power
from rpgkit.systems.variations.scene import Coming, Due, Scene


def ticked(scene: Scene, seconds: int = 0, actions: int = 0, only: str = "") -> Scene:
    """The scene once time has passed, for everyone or for `only` one owner."""
    for who in scene.characters:
        if who.conditions and only in ("", who.name):
            scene = scene.having(holds.aged(who, seconds, actions))
    if not scene.due:
        return scene
    later = [
        due.changed(seconds=max(due.seconds - seconds, 0), actions=max(due.actions - actions, 0))
        if only in ("", due.who)
        else due
        for due in scene.due
    ]
    return tidied(scene.changed(due=later))


def stands(scene: Scene, due: Due) -> bool:
    """What goes on only while its power is on is forgotten once that stops."""
    owner = next((who for who in scene.characters if who.name == due.who), None)
    item = bought(owner).get(due.power) if owner else None
    if not item or (due.target and due.target not in names(scene.characters)):
        return False
    return item.is_on or not (due.repeats or due.what in (Coming.LAPSE, Coming.END))


def tidied(scene: Scene) -> Scene:
    """Powers whose term has come go off, and nothing is left due from a power that has stopped."""
    for due in scene.due:
        if due.what is Coming.END and due.ready and stands(scene, due):
            scene = scene.having(with_power(scene[due.who], due.power, active=False))
    kept = tuple(
        d for d in scene.due if stands(scene, d) and not (d.what is Coming.END and d.ready)
    )
    return scene if kept == scene.due else scene.changed(due=kept)


def running_out(who: Character, item: Bought) -> Iterator[Due]:
    """How a power that has just come on will stop by itself."""
    timer, due = item.effect("timer"), Due(who=who.name, power=item.key)
    if timer["term"] or timer["term_actions"]:
        yield due.changed(what=Coming.END, seconds=timer["term"], actions=timer["term_actions"])
    if timer["lasts_on"]:
        yield due.changed(what=Coming.LAPSE, actions=1)


def delayed(item: Bought, due: Due) -> Due:
    timer = item.effect("timer")
    return due.changed(seconds=timer["delay"], actions=timer["delay_actions"])


def is_delayed(item: Bought | None) -> bool:
    return bool(item and item.find("delayed"))
