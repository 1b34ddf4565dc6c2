"""Who may act, and on whom. The game master can always edit it."""

from typing import Annotated

from rpgkit.chance import remembered
from rpgkit.rules import Default, EvenIfOut, Opposed, Ruling, Side, Unless, oneself, translate
from rpgkit.systems.galactique.character import (
    ARMS,
    ARMS_LENGTH,
    CLOSE_METRES,
    LEGS,
    Character,
    can_reach,
    condition_of,
    is_down,
    is_won_over,
    metres_between,
)
from rpgkit.systems.galactique.running import most_attackers
from rpgkit.systems.galactique.scene import Scene, cannot_act
from rpgkit.systems.galactique.terms import Condition, Footing, Sway, Trance

LIMBS = Ruling(
    "A disabled shoulder, arm or hand is on the weapon's side: it leaves the other fist, and no "
    "shot, throw or hold. A disabled leg or knee neither kicks nor runs."
)
THRALL = Ruling(
    "Whoever obeys someone attacks neither them nor their side, and answers none of their blows, "
    "until they stop obeying. The subjugated are as meek with the side that opposed them."
)


def dead(person: Character) -> str:
    if person.condition is Condition.DEAD:
        return translate("{name} is dead.", name=person.name)
    return ""


def stunned(person: Character) -> str:
    return cannot_act(person) if person.condition is Condition.STUNNED else ""


def has_yielded(person: Character) -> str:
    return translate("{name} has already yielded.", name=person.name) if person.yielded else ""


def held(person: Character) -> str:
    if person.held_by:
        return translate("{name} is held, and must break free first.", name=person.name)
    return ""


def unready(person: Character) -> str:
    """Why someone can neither take the initiative nor answer a blow."""
    fit = person.condition is Condition.FIT and not is_down(person)
    return held(person) if fit else cannot_act(person)


def in_thrall(scene: Scene, who: Character, person: Character) -> str:
    """Why someone will not raise a hand against this person."""
    if who.obeys:
        master = scene[who.obeys]
        apart = master.allegiance is not who.allegiance and master.allegiance is not Side.NEITHER
        meek = person.name == master.name or (apart and person.allegiance is master.allegiance)
    else:
        meek = who.sway is Sway.SUBJUGATED and who.allegiance.opposes(person.allegiance)
    if not meek:
        return ""
    return translate(
        "{who} is under another's will, and will not fight {name}.", who=who.name, name=person.name
    )


def speechless(person: Character) -> str:
    return (
        translate("{name} is an animal, and has no speech.", name=person.name)
        if person.animal
        else ""
    )


def one_armed(person: Character) -> str:
    if ARMS.isdisjoint(person.disabled):
        return ""
    return translate("{name} cannot use that arm until it heals.", name=person.name)


def lame(person: Character) -> str:
    if LEGS.isdisjoint(person.disabled):
        return ""
    return translate("{name} cannot use that leg until it heals.", name=person.name)


def _close_in_first(who: Character, person: Character) -> str:
    metres = metres_between(who, person)
    return translate("{name} is {metres} m away. Close in first.", name=person.name, metres=metres)


def too_far(who: Character, person: Character) -> str:
    return _close_in_first(who, person) if metres_between(who, person) > CLOSE_METRES else ""


def beyond_arms_length(who: Character, person: Character) -> str:
    return _close_in_first(who, person) if metres_between(who, person) >= ARMS_LENGTH else ""


def out_of_reach(who: Character, person: Character) -> str:
    return "" if can_reach(who, metres_between(who, person)) else _close_in_first(who, person)


def at_hand(who: Character, person: Character) -> str:
    if metres_between(who, person) >= ARMS_LENGTH:
        return ""
    return translate("{name} is already at arm's length.", name=person.name)


@remembered
def _openings(footing: Footing) -> int:
    return most_attackers(footing)


def surrounded(scene: Scene, who: Character, person: Character) -> str:
    acted, most = scene.sequence.acted, _openings(person.footing)
    if len(acted) < most or who.name in acted:
        return ""
    fought = (name for name in acted if name not in scene.sequence.busy)
    attackers = (scene[name] for name in fought if scene.faced_by(name) == person.name)
    if sum(metres_between(other, person) <= CLOSE_METRES for other in attackers) < most:
        return ""
    return translate("Nobody else has room to attack {name} in this sequence.", name=person.name)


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


def shaken(person: Character) -> str:
    if person.reeling or person.sway is Sway.SUBJUGATED:
        return translate("{name} is too shaken to take the initiative.", name=person.name)
    return ""


def past_waking(person: Character) -> str:
    """A knockout is over in minutes, and does not outlast a rest."""
    gone = condition_of(person) in (Condition.COMA, Condition.DEAD)
    return cannot_act(person) if gone or person.trance is Trance.SUSPENDED else ""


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
    if not scene.blast_on(person):
        return translate("This blast is already settled for {name}.", name=person.name)
    return ""


def _too_far_to_fight(scene: Scene, who: Character) -> str | None:
    """With no foe at hand, the nearest. They are refused, and so the player is told why."""
    foes = scene.opponents_of(who)
    nearest = min(foes, key=lambda foe: metres_between(who, foe), default=None)
    return nearest.name if nearest and too_far(who, nearest) else None


Anyone = Annotated[Character, EvenIfOut()]
Living = Annotated[Anyone, Unless(dead)]
Alert = Annotated[Character, Unless(stunned)]
Speaker = Annotated[Alert, Unless(shaken)]
Ready = Annotated[Character, Unless(unready)]
Handy = Annotated[Ready, Unless(one_armed)]
Trader = Annotated[Character, Unless(in_prison)]
Other = Annotated[str, Unless(oneself), Unless(dead), EvenIfOut()]
Target = Annotated[Other, Opposed()]
Victim = Annotated[Target, Unless(in_thrall)]
Near = Annotated[Victim, Unless(too_far), Unless(surrounded), Default(_too_far_to_fight)]
Listener = Annotated[str, Opposed(), Unless(oneself), Unless(speechless)]
Captive = Annotated[Other, Unless(not_in_their_grip)]
