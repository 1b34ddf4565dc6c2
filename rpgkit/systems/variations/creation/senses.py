"""What a character perceives with, and what hides from it."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from rpgkit.systems.variations.basics.terms import Family, Sense
from rpgkit.systems.variations.creation.build import Build
from rpgkit.systems.variations.creation.purchases import Bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists.catalogue import EFFECTS

NATURAL = (Sense.SIGHT, Sense.HEARING, Sense.SMELL, Sense.TASTE, Sense.TOUCH)
ROUGH_AIM = -2


class Sensed(NamedTuple):
    """One sense. `can` holds the numbers of its effects, and `item` is None for a natural one."""

    group: Sense
    can: Counter[str]
    item: Bought | None = None


def _group_of(item: Bought) -> Sense:
    return item.power.spec.sense or Sense(str(item.power.about))


def _as_senses(subjects: Iterable[str | None]) -> list[Sense]:
    return [sense for subject in subjects for sense in Sense if sense == subject]


def veiled(item: Bought) -> tuple[list[Sense], list[Sense]]:
    """The natural senses, and the whole groups, that a power takes away or fools.

    A modifier that names no sense takes the power's own group, or the next sense in order.
    """
    own = [Sense(str(item.power.about))] if item.power.spec.subjects == "senses" else []
    senses, groups = list(own), list[Sense]()
    for modifier in item.modifiers:
        veil = EFFECTS["veil"].get(modifier.kind, {})
        if "senses" in veil or "groups" in veil:
            chosen = senses if "senses" in veil else groups
            named = _as_senses([modifier.subject])
            free = [s for s in dict.fromkeys([*named, *own, *Sense]) if s not in chosen]
            chosen += free[: modifier.count]
    return senses, groups


def reaches(item: Bought, sense: Sensed) -> bool:
    """Whether a sense is among those that a power takes away or fools."""
    natural, groups = veiled(item)
    return sense.group in groups or (not sense.item and sense.group in natural)


def _cut_off(who: Build) -> tuple[list[Sense], list[Sense]]:
    """The senses and groups that a blindness, opaque bonds or an opaque Barrier take away."""
    now = values(who)
    veils = [veiled(barrier) for barrier in now.running("barrier")]
    veils += [(list(c.senses), list(c.groups)) for c in who.conditions]
    blind = _as_senses(c.subject for c in now.suffering("blindness"))
    return blind + [s for veil in veils for s in veil[0]], [g for veil in veils for g in veil[1]]


def senses_of(who: Build) -> dict[str, Sensed]:
    """The senses that work just now: the natural ones by their group, the others by their key."""
    items = [item for item in values(who).on if item.power.spec.family is Family.PERCEPTION]
    found = {group.value: Sensed(group, Counter()) for group in NATURAL}
    for item in items:
        group = _group_of(item)
        if item.power.kind == "natural_sense" and group in NATURAL:
            found[group.value].can.update(item.effect("sense"))
        else:
            found[item.key] = Sensed(group, Counter(item.effect("sense")), item)
    for sense in found.values():
        sense.can.update(EFFECTS["senses"].get(sense.group, {}))
        for item in items:
            if _group_of(item) is sense.group:
                sense.can.update(item.effect("senses"))
    lost, groups = _cut_off(who)
    left = {k: s for k, s in found.items() if s.group not in groups and (s.item or k not in lost)}
    sees = any(sense.group is Sense.SIGHT for sense in left.values())
    return {key: sense for key, sense in left.items() if sees or not sense.can["needs_sight"]}


def sees(who: Build) -> bool:
    return any(sense.group is Sense.SIGHT for sense in senses_of(who).values())


def hides_from(who: Build, sense: Sensed) -> bool:
    """Invisibility covers its own sense first, then the others in the order of the list. An
    opaque Barrier hides whoever is inside it."""
    now = values(who)
    if any(reaches(barrier, sense) for barrier in now.running("barrier")):
        return True
    for item in now.running("invisibility"):
        order = list(dict.fromkeys([Sense(str(item.power.about)), *Sense]))
        single = item.times("one_sense_only")
        groups = max(now.altered("hidden_from_groups") - single, 0)
        senses = groups + single + now.altered("hidden_from_senses")
        if sense.group in order[:groups] or (not sense.item and sense.group in order[:senses]):
            return True
    return False


def sees_clearly(who: Build, target: Build) -> bool:
    """Whether some kind of sight finds the target, as a psychic power needs."""
    sights = (sense for sense in senses_of(who).values() if sense.group is Sense.SIGHT)
    return any(not hides_from(target, sense) for sense in sights)


def _best_aim(senses: Iterable[Sensed]) -> int | None:
    costs = [0 if s.can["aims"] else ROUGH_AIM for s in senses if s.can["aims"] or s.can["roughly"]]
    return max(costs, default=None)


def fights_blind(who: Build) -> bool:
    may_be = who.conditions or values(who).walled
    return bool(may_be) and any(_cut_off(who)) and _best_aim(senses_of(who).values()) is None


def aim_at(who: Build, target: Build) -> int | None:
    """What the best sense that finds a target costs in Combat, or None if they are invisible to
    all. How the blinded fight is the game master's call."""
    senses = senses_of(who).values()
    if values(target).levels("invisibility") < 2:
        return _best_aim(senses) or 0
    return _best_aim(sense for sense in senses if not hides_from(target, sense))


def shows(item: Bought | None) -> bool:
    """Whether using a power gives its invisible owner away."""
    if item is None:
        return False
    human = 0 < item.power.level <= item.power.spec.human
    return (item.power.spec.perceptible and not human) + item.effect("veil")["shows"] > 0
