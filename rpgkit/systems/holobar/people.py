"""Who may take each part in a move, beyond the rule that they must stand."""

from typing import Annotated

from rpgkit.rules import EvenIfOut, Unless, translate
from rpgkit.systems.holobar.character import Calling, Character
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


def has_tried(person: Character) -> str:
    if not person.tried_this_round:
        return ""
    return translate("{name} has no try left in this round. End it first.", name=person.name)


def no_disease(person: Character) -> str:
    return "" if person.illnesses else translate("{name} has no disease.", name=person.name)


def roll_due(person: Character) -> str:
    """A roll against a disease may waste a characteristic, so it cannot be put off or wiped out."""
    if all(illness.time_left > 0 for illness in person.illnesses):
        return ""
    return translate("{name} must first make the roll that is due.", name=person.name)


def no_spirit(person: Character) -> str:
    if any(illness.spirit for illness in person.illnesses):
        return ""
    return translate("No spirit holds {name}.", name=person.name)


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


UpToDate = Annotated[Character, Unless(roll_due)]
Anyone = Annotated[Character, EvenIfOut()]
Alive = Annotated[Anyone, Unless(dead)]
Collapsed = Annotated[Anyone, Unless(senseless), Unless(on_their_feet), Unless(has_tried)]
Ill = Annotated[Alive, Unless(no_disease)]
Possessed = Annotated[Alive, Unless(no_spirit), Unless(roll_due)]
Departed = Annotated[Anyone, Unless(no_last_dream)]
Shaman = Annotated[Alive, Unless(no_shaman)]
Mage = Annotated[Alive, Unless(no_mage)]
