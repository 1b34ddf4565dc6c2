"""Who may act, and on whom. Menus and refusals both come from these objections."""

from collections.abc import Sequence
from typing import Annotated

from rpgkit.chance import sure
from rpgkit.rules import Default, Reminder, RpgkitError, Turn, Unless, oneself, translate
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.scene import Scene


def dead(person: Character) -> str:
    if values(person).dead:
        return translate("{name} is dead.", name=person.name)
    return ""


def down(scene: Scene, person: Character) -> str:
    """Someone felled by a blow of the very same instant still lands their own."""
    combat, name = scene.combat, person.name
    if values(person).standing or (combat and name in combat.together and name in combat.waiting):
        return ""
    return translate("{name} is down, and cannot act.", name=name)


def no_action(scene: Scene, person: Character) -> str:
    combat, name = scene.combat, person.name
    if not combat or name in combat.waiting or name in combat.holding or name in combat.outside:
        return ""
    return translate("{name} has no action left on rank {rank}.", name=name, rank=combat.rank)


def paralysed(person: Character) -> str:
    if values(person).suffering("paralysis"):
        return translate("{name} is paralysed, and must break free first.", name=person.name)
    return ""


def in_the_combat(scene: Scene, person: Character) -> str:
    if scene.combat and person.name not in scene.combat.outside:
        return translate("{name} is in the combat already.", name=person.name)
    return ""


def out_of_the_combat(scene: Scene, person: Character) -> str:
    if scene.combat and person.name in scene.combat.outside:
        return translate("{name} must join the combat first.", name=person.name)
    return ""


def refuse(reason: str) -> None:
    """Raise an objection that holds only for some uses of a move."""
    if reason:
        raise RpgkitError("{reason}", reason=reason)


def undiced(
    after: Scene, note: str = "", reminders: Sequence[Reminder] = ()
) -> Turn[Scene] | Scene:
    """A move with no dice, which may still have something to tell the game master."""
    if not note and not reminders:
        return after
    return Turn(sure(None), lambda _: after, note, reminders=reminders)


def first_target(scene: Scene, who: Character) -> str | None:
    """Whom a panel aims at to begin with: someone standing, of the other side if possible."""
    others = [other for other in scene.characters if other.name != who.name and not dead(other)]
    others.sort(key=lambda other: (not values(other).standing, other.hostile == who.hostile))
    return others[0].name if others else None


Living = Annotated[Character, Unless(dead)]
Standing = Annotated[Character, Unless(down)]
Actor = Annotated[Standing, Unless(no_action)]
Mover = Annotated[Actor, Unless(paralysed)]
Attacker = Annotated[Actor, Unless(out_of_the_combat)]
Anyone = Annotated[str, Unless(dead), Default(first_target)]
Other = Annotated[Anyone, Unless(oneself)]
