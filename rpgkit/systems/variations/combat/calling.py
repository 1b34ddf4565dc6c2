"""Whether a power can be called on, and at whom. Menus, tactics and moves all ask here."""

from rpgkit.rules import RpgkitError, spend, translate
from rpgkit.systems.variations.basics.terms import FrameworkKind
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import guards, weapons
from rpgkit.systems.variations.creation import senses
from rpgkit.systems.variations.creation.purchases import (
    Bought,
    bought,
    charges_left,
    members,
    partners,
    switched_off,
    with_power,
)
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.scene import Scene
from rpgkit.systems.variations.turns import paralysed, refuse


def _lent_by(who: Character) -> list[Bought]:
    return [item for item in bought(who).values() if item.power.lent]


def _barred(scene: Scene, who: Character, item: Bought) -> str:
    gate, now = item.effect("gate"), values(who)
    if item.power.jammed:
        return translate("{name} is out of order.", name=item.title)
    if item.power.focus_lost:
        return translate("{name} has lost its focus.", name=item.title)
    if item.power.lent:
        return translate("{name} is lent already.", name=item.title)
    if charges_left(who, item) == 0:
        return translate("{name} has no charges left.", name=item.title)
    if gate and gate["hands"] and now.tied:
        return translate("{name} needs free hands.", name=item.title)
    if gate and gate["voice"] > 0 and who.gagged:
        return translate("{name} needs a voice.", name=item.title)
    if gate and gate["calm"] and scene.fights(who.name):
        return translate("{name} cannot be used in combat.", name=item.title)
    for loan in _lent_by(who) if item.within is FrameworkKind.ALTERNATIVE else ():
        if loan.framework == item.framework and loan.effect("grant")["lends"]:
            return translate("{name} is lent already.", name=loan.title)
    if (other := now.exclusive) and other.key != item.key and other.runs_by_itself:
        return translate("{name} shuts out every other power.", name=other.title)
    return ""


def starting_with(who: Character, item: Bought) -> list[Bought]:
    """The linked powers that a use of this one starts."""
    return [other for other in partners(who, item) if not other.is_on]


def barred(scene: Scene, who: Character, item: Bought) -> str:
    """Why a power, or one that is linked to it, cannot be called on just now."""
    if not item.find("linked"):
        return _barred(scene, who, item)
    reasons = (_barred(scene, who, one) for one in (item, *starting_with(who, item)))
    return next(filter(None, reasons), "")


def phasing(scene: Scene, before: Character, after: Character, starts: bool = False) -> Scene:
    """Intangibility that `starts`, or that a move changes, stays so until the next action."""
    combat, name = scene.combat, before.name
    was, now = (values(who).levels("intangibility") for who in (before, after))
    if not ((starts or was != now) and combat and scene.fights(name)):
        return scene
    if name in combat.phased:
        raise RpgkitError("Intangibility can change only once in an action.")
    return scene.changed(combat=combat.changed(phased=[*combat.phased, name]))


def called(scene: Scene, who: Character, item: Bought | None) -> Scene:
    """The scene once a power and its links are called on: each spends a charge, and stops what
    cannot run beside it. `usage.using` does the rest."""
    if item is None:
        return scene
    refuse(barred(scene, who, item))
    before, group = who, [item, *starting_with(who, item)]
    for one in group:
        now = values(who)
        alone = one.find("exclusive") or now.exclusive
        shuts_out = alone or one.within is FrameworkKind.ALTERNATIVE
        for other in (*now.on, *_lent_by(who)) if shuts_out else ():
            rival = alone or other.framework == one.framework
            if rival and other.power.active and all(other.key != own.key for own in group):
                who = switched_off(who, other.key)
        if one.find("charges"):
            charge = spend(1, "{n:charge|charges} of {power}", power=one.known_as, of=who)
            who = with_power(who, one.key, used=bought(who)[one.key].power.used + charge)
    starts = any(one.power.kind == "intangibility" for one in group)
    if starts or who is not before:
        scene = phasing(scene, before, who, starts)
        scene = scene.having(marks.settled(who)).tidied()
    return _turned(scene, who, item)


def _turned(scene: Scene, who: Character, item: Bought) -> Scene:
    """An Inquisition ends when its Alternative turns to another power."""
    if item.within is not FrameworkKind.ALTERNATIVE or not item.framework:
        return scene
    kinds = [other.power.kind for other in members(who, item.framework)]
    if item.power.kind == "inquisition" or "inquisition" not in kinds:
        return scene
    for one in scene.characters:
        for hold in values(one).suffering("inquisition"):
            if hold.source == who.name:
                scene = scene.having(marks.replacing_condition(scene[one.name], hold, None))
    return scene


def out_of_sight(who: Character, item: Bought | None, target: Character, depth: int = 0) -> str:
    """A psychic power needs to see its target, unless an Inquisition joins the two minds. At its
    first depth, that carries only the first depth of Transmission."""
    if not item or not item.is_psychic or item.power.kind == "inquisition":
        return ""
    pairs = (who, target), (target, who)
    links = (c for a, b in pairs for c in values(a).suffering("inquisition") if c.source == b.name)
    talk = item.power.kind == "transmission" and not depth
    joined = any(link.depth or talk for link in links)
    if joined or who is target or senses.sees_clearly(who, target):
        return ""
    if not senses.sees(who):
        return translate("{name} is blinded, and a psychic power needs sight.", name=who.name)
    return translate("{name} cannot be seen, and a psychic power needs sight.", name=target.name)


def require_free_to_aim(
    who: Character, item: Bought | None, target: Character, depth: int = 0
) -> None:
    if item and "self_only" in item.kinds and who.name != target.name:
        raise RpgkitError("This power works only on its owner.")
    if item and item.effect("spread")["field"]:
        raise RpgkitError("A lethal field is switched on, and cannot be aimed.")
    refuse(out_of_sight(who, item, target, depth) if weapons.is_psychic(item) else paralysed(who))
    if guards.behind_own_barrier(who, item):
        if guards.cage_of(who):
            raise RpgkitError("{name} must break out of the Barrier first.", name=who.name)
        raise RpgkitError("{name} must switch off their own Barrier first.", name=who.name)
