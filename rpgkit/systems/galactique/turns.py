"""Who may act, and on whom. The game master can always edit it."""

from typing import Annotated

from rpgkit.rules import Default, Ruling, Unless, oneself, translate
from rpgkit.systems.galactique.character import (
    ARMS,
    LEGS,
    Character,
    condition_of,
    is_down,
    is_won_over,
    metres_between,
)
from rpgkit.systems.galactique.scene import Scene
from rpgkit.systems.galactique.terms import Condition

CLOSE_METRES = 5

LIMBS = Ruling(
    "A disabled shoulder, arm or hand is on the weapon's side: it leaves the other fist, and no "
    "shot, throw or hold. A disabled leg or knee neither kicks nor runs."
)


def _cannot_act(person: Character) -> str:
    state = condition_of(person).label.lower()
    return translate("{name} cannot act: {state}.", name=person.name, state=state)


def dead(person: Character) -> str:
    if person.condition is Condition.DEAD:
        return translate("{name} is dead.", name=person.name)
    return ""


def unconscious(person: Character) -> str:
    return _cannot_act(person) if is_down(person) else ""


def held(person: Character) -> str:
    if person.held_by:
        return translate("{name} is held, and must break free first.", name=person.name)
    return ""


def unready(person: Character) -> str:
    """Why someone can neither take the initiative nor answer a blow."""
    return held(person) if condition_of(person) is Condition.FIT else _cannot_act(person)


def one_armed(person: Character) -> str:
    if ARMS.isdisjoint(person.disabled):
        return ""
    return translate("{name} cannot use that arm until it heals.", name=person.name)


def lame(person: Character) -> str:
    if LEGS.isdisjoint(person.disabled):
        return ""
    return translate("{name} cannot use that leg until it heals.", name=person.name)


def too_far(who: Character, person: Character) -> str:
    if (metres := metres_between(who, person)) > CLOSE_METRES:
        return translate(
            "{name} is {metres} m away. Close in first.", name=person.name, metres=metres
        )
    return ""


def not_held(person: Character) -> str:
    return "" if person.held_by else translate("Nobody holds {name}.", name=person.name)


def not_in_their_grip(who: Character, person: Character) -> str:
    if person.held_by == who.name:
        return ""
    return translate("{who} has no hold on {name}.", who=who.name, name=person.name)


def won_over(person: Character) -> str:
    if is_won_over(person):
        return translate("{name} has given in, so the duel is over.", name=person.name)
    return ""


def in_prison(person: Character) -> str:
    return translate("{name} is in prison.", name=person.name) if person.days_in_prison else ""


def at_close_quarters(who: Character, person: Character) -> str:
    if too_far(who, person):
        return ""
    return translate("{name} is within 5 metres: this is close combat.", name=person.name)


def obeys_nobody(person: Character) -> str:
    return "" if person.obeys else translate("{name} obeys nobody.", name=person.name)


def at_large(person: Character) -> str:
    return "" if person.days_in_prison else translate("{name} is not in prison.", name=person.name)


def out_of_the_blast(scene: Scene, person: Character) -> str:
    if not scene.explosion:
        return translate("Throw a grenade first.")
    if person.name in scene.explosion.caught:
        return translate("This blast is already settled for {name}.", name=person.name)
    return ""


def first_enemy(scene: Scene, who: Character) -> str | None:
    """Whom a panel aims at to begin with: the nearest who stands on the other side."""
    others = [other for other in scene.characters if other.name != who.name and not dead(other)]
    others.sort(key=lambda o: (is_down(o), o.hostile == who.hostile, metres_between(who, o)))
    return others[0].name if others else None


Living = Annotated[Character, Unless(dead)]
Awake = Annotated[Character, Unless(unconscious)]
Ready = Annotated[Character, Unless(unready)]
Handy = Annotated[Ready, Unless(one_armed)]
Trader = Annotated[Awake, Unless(in_prison)]
Other = Annotated[str, Unless(oneself), Unless(dead)]
Target = Annotated[Other, Default(first_enemy)]
Near = Annotated[Target, Unless(too_far)]
Distant = Annotated[Target, Unless(at_close_quarters)]
Listener = Annotated[Target, Unless(unconscious)]
Captive = Annotated[Other, Unless(not_in_their_grip)]
