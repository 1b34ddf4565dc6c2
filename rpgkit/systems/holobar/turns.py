"""Who may act, and on whom. The game master can always overrule it by an edit."""

from typing import Annotated

from rpgkit.rules import Unless, oneself, translate
from rpgkit.systems.holobar.character import Calling, Character
from rpgkit.systems.holobar.scene import Scene
from rpgkit.systems.holobar.wounds import Health


def dead(person: Character) -> str:
    return translate("{name} is dead.", name=person.name) if person.health is Health.DEAD else ""


def senseless(person: Character) -> str:
    if person.health not in (Health.DEAD, Health.COMA, Health.UNCONSCIOUS):
        return ""
    state = person.health.label.lower()
    return translate("{name} cannot act: {health}.", name=person.name, health=state)


def cannot_stand(person: Character) -> str:
    if person.health is Health.DOWN:
        return translate("{name} has collapsed, and can only crawl.", name=person.name)
    return senseless(person)


def on_their_feet(person: Character) -> str:
    return "" if person.collapsed else translate("{name} has not collapsed.", name=person.name)


def no_disease(person: Character) -> str:
    return "" if person.illnesses else translate("{name} has no disease.", name=person.name)


def no_last_dream(person: Character) -> str:
    if person.health is not Health.DEAD:
        return translate("{name} is still alive.", name=person.name)
    if person.afterlife:
        return translate("The spirit of {name} has already left.", name=person.name)
    return ""


def no_shaman(person: Character) -> str:
    if person.calling is Calling.SHAMAN:
        return ""
    return translate("Only a shaman can learn the name of a spirit.")


def no_mage(person: Character) -> str:
    if person.calling in (Calling.INITIATE, Calling.MAGICIAN):
        return ""
    return translate("Only an initiate or a magician can buy a magic die.")


def first_rival(scene: Scene, who: Character) -> str | None:
    """Whom a contest's panel starts with: someone on their feet, from the other side if any."""
    others = [c for c in scene.characters if c.name != who.name and not cannot_stand(c)]
    others.sort(key=lambda other: other.rival == who.rival)
    return others[0].name if others else None


Alive = Annotated[Character, Unless(dead)]
Standing = Annotated[Character, Unless(cannot_stand)]
Collapsed = Annotated[Character, Unless(senseless), Unless(on_their_feet)]
Ill = Annotated[Alive, Unless(no_disease)]
Departed = Annotated[Character, Unless(no_last_dream)]
Shaman = Annotated[Alive, Unless(no_shaman)]
Mage = Annotated[Alive, Unless(no_mage)]
Opponent = Annotated[str, Unless(oneself), Unless(cannot_stand)]
