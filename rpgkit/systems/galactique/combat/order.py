"""Who has acted in a sequence, and who comes next."""

from collections.abc import Collection

from rpgkit.rules import (
    Ruling,
    Side,
    event,
)
from rpgkit.systems.galactique.ageing import SEQUENCE
from rpgkit.systems.galactique.character import (
    CLOSE_METRES,
    Character,
    is_beaten,
    is_down,
    metres_between,
)
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.turns import surrounded, too_far

NEW_SEQUENCE = Ruling(
    "Each acts once in a sequence, and whoever acts again begins the next. Someone who has acted "
    "still answers blows until they miss, but neither fires nor runs a second time. Whoever was "
    "struck unanswered comes to blows with their attacker only in the next."
)
PASSIVE = Ruling(
    "Only a failed roll leaves a lone fighter open. One who took a blow without rolling, being "
    "stunned or surprised, answers the next foe if they are then fit."
)
FOCUS = Ruling(
    "A telepath's control ends when they are stunned or felled, or do anything but wait: fight, "
    "argue, test a skill or use psi again. So they answer an attack or an argument only by "
    "choosing to. The Will for all its minutes is spent at the start."
)


def _turn(scene: Scene, name: str) -> Scene:
    """The scene once someone has used their turn, which begins a sequence if they had acted."""
    return _counted(scene.passing(SEQUENCE) if name in scene.sequence.acted else scene, name)


def _noted(scene: Scene, among: str, name: str) -> Scene:
    those = tuple(sorted((*getattr(scene.sequence, among), name)))
    return scene.unchecked({"sequence": scene.sequence.unchecked({among: those})})


def waiting(scene: Scene, name: str) -> Scene:
    return _noted(_turn(scene, name), "busy", name)


def taking_turn(scene: Scene, name: str) -> Scene:
    """Every act of a fight but an attack. Sheets must be read again from the scene it gives."""
    return waiting(scene, name).unfocused(name)


def joining(scene: Scene, name: str) -> Scene:
    """The scene once someone has a part in this sequence, whether or not it is their first."""
    return _counted(scene, name).unfocused(name)


def _counted(scene: Scene, name: str) -> Scene:
    now = scene.sequence
    if name in now.acted:
        return scene
    began = scene.clock.now if now.began is None else now.began
    if not now.acted:
        event("Sequence {number} begins.", number=(scene.clock.now - began) // SEQUENCE + 1)
    sequence = now.unchecked({"acted": tuple(sorted((*now.acted, name))), "began": began})
    return scene.unchecked({"sequence": sequence})


def attacking(scene: Scene, name: str) -> Scene:
    """The turn of someone who attacks, and so takes back any plea for mercy."""
    scene = _turn(scene, name).unfocused(name)
    if not scene[name].yielded:
        return scene
    event("{name} takes up the fight again.", name=name)
    return scene.having(scene[name].changed(yielded=False))


def attacking_first(scene: Scene, name: str) -> Scene:
    """The turn of someone whose attack is not answered."""
    return _noted(attacking(scene, name), "first", name)


def was_struck_first(scene: Scene, name: str, by: str) -> bool:
    return by in scene.sequence.first and scene.faced_by(by) == name


def coming_to_blows(scene: Scene, name: str, foe: str) -> Scene:
    """The turn of someone who opens an exchange. Nobody attacks one foe twice in a sequence."""
    return attacking(scene.passing(SEQUENCE) if was_struck_first(scene, name, foe) else scene, name)


def is_overrun(scene: Scene, who: Character, by: Character) -> bool:
    """Whether they have missed someone else in this sequence, and so cannot answer this foe."""
    return who.missed_against not in ("", by.name) and who.name in scene.sequence.acted


def faces_the_next(scene: Scene, who: Character, foe: Character) -> bool:
    """Whether someone who has fought without missing turns to another of their attackers."""
    acted = scene.sequence.acted
    if who.name not in acted or who.missed_against or foe.name in acted:
        return False
    return _is_set_on(scene, foe, who) and not surrounded(scene, foe, who)


def _is_set_on(scene: Scene, foe: Character, who: Character) -> bool:
    """A foe who has yet to face anyone joins in against the only fighter at hand."""
    if faced := scene.faced_by(foe.name):
        return faced == who.name
    fought, now = scene.faced_by(who.name), scene.sequence
    if who.name in now.busy or fought not in now.acted or foe.allegiance is Side.NEITHER:
        return False
    return [c.name for c in scene.opponents_of(foe) if not too_far(foe, c)] == [who.name]


def foe_has_just_fallen(scene: Scene, who: Character) -> bool:
    """Whether the one whom they face went down in this sequence, before their own turn."""
    faced = scene.faced_by(who.name)
    return faced in scene.sequence.dazed and is_down(scene[faced]) and has_yet_to_act(scene, who)


def has_yet_to_act(scene: Scene, who: Character) -> bool:
    stands = not is_beaten(who) and who.allegiance is not Side.NEITHER
    return stands and who.name not in scene.sequence.acted


def first_to_act(scene: Scene, among: Collection[str] | None = None) -> str:
    """Of several against one, the best of those at hand goes first, and their foe answers."""
    standing = {who.name: who for who in scene.characters if not is_beaten(who)}
    acted = scene.sequence.acted
    ready = [who for name, who in standing.items() if name not in acted]
    if among is not None:
        ready = [who for who in ready if who.name in among]
    if len(ready) < 2:
        return ready[0].name if ready else ""
    faced = {pair.who: pair.opponent for pair in scene.facing if pair.who in standing}
    attacked = list(faced.values())

    def place(who: Character) -> tuple[object, ...]:
        foe = standing.get(faced.get(who.name, ""))
        near = foe is not None and metres_between(who, foe) <= CLOSE_METRES
        return attacked.count(who.name) < 2, near, who.prowess, who.name

    return max(ready, key=place).name
