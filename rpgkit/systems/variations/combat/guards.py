"""What stands between an attack and its target, and the attack that results."""

from collections.abc import Iterable
from typing import NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules import Addend, is_heard, phrase, reason, rule
from rpgkit.systems.variations.basics.abilities import Hinder, wound_state
from rpgkit.systems.variations.basics.caches import mention
from rpgkit.systems.variations.basics.resolution import Adjustment
from rpgkit.systems.variations.basics.terms import Characteristic, Manoeuvre, WeaponGroup
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import blows
from rpgkit.systems.variations.combat.blows import Attack, Blow, Bonds, Guard
from rpgkit.systems.variations.combat.pair_cache import cached_for_pair
from rpgkit.systems.variations.combat.weapons import (
    BARE_HANDS,
    FISTS,
    GUN_BONUS,
    MISSING_MANOEUVRES,
    PHASES,
    UNSEEN,
    WOUNDS,
    Distance,
    Technique,
    ToDodge,
    Weapon,
    blow_of,
    deals_damage,
    is_psychic,
    to_hit,
    works_on,
    worn_out,
)
from rpgkit.systems.variations.creation.entries import Condition
from rpgkit.systems.variations.creation.purchases import Bought, bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.settings import RESISTANCE_DIVISOR, WOUNDS_HINDER


def gets_through(item: Bought | None, open_to: Iterable[str]) -> bool:
    """Whether an attack is of a kind that is named."""
    tags = item.tags if item else {WeaponGroup.UNARMED.value, BARE_HANDS}
    return any(word.casefold() in tags for word in open_to)


def out_of_touch(who: Character, item: Bought | None, target: Character) -> bool:
    """Whether intangibility keeps the two apart. Two who share a tag on it can touch."""
    mine, theirs = (
        values(one).running("intangibility") if values(one).intangible else []
        for one in (who, target)
    )
    kinds = item.kinds if item else []
    if mine and theirs and gets_through(mine[0], theirs[0].power.tags):
        return False
    if mine and "tangible" not in kinds:
        return True
    if not theirs or "coherent" in kinds:
        return False
    return not gets_through(item, theirs[0].power.open_to or ["psychic"])


def _permeable_to(barrier: Bought, item: Bought | None) -> bool:
    return bool(barrier.find("permeable")) and gets_through(item, barrier.power.open_to)


def behind_own_barrier(who: Character, item: Bought | None) -> bool:
    """A permeable Barrier that names no kind of attack lets all its owner's out."""
    for barrier in values(who).running("barrier"):
        open_to_all = barrier.find("permeable") and not barrier.power.open_to
        if not open_to_all and not _permeable_to(barrier, item):
            passes = item and (
                not deals_damage(item) or item.find("indirect") or item.find("out_of_phase")
            )
            return not is_psychic(item) and not passes
    return False


def cage_of(who: Character) -> Bought | None:
    """A Barrier that someone else has put round them."""
    return next((wall for wall in values(who).running("barrier") if wall.power.cover), None)


def pierces(item: Bought | None, protections: list[Bought]) -> bool:
    resilience = max((guard.times("resilient") for guard in protections), default=0)
    return bool(item and item.times("piercing") > resilience)


def protections_against(target: Character, item: Bought | None, aggravated: bool) -> list[Bought]:
    """The powers that stand against a blow. Of a Defence and a Barrier in one framework, only the
    better counts."""
    now = values(target)
    if is_psychic(item):
        return now.running("psychic_defence")
    if item and (phase := item.find("out_of_phase")):
        return now.running(phase.subject or "reality_defence") if phase.kind == "rephased" else []
    best: dict[object, Bought] = {}
    for guard in (*now.running("defence"), *now.running("barrier")):
        gone_round = guard.power.kind == "barrier" and item and item.find("indirect")
        if _permeable_to(guard, item) or gone_round or worn_out(guard):
            continue
        group = guard.framework or guard.key
        best[group] = max(
            best.get(group, guard), guard, key=lambda g: now.protection(g, aggravated)
        )
    return list(best.values())


def bonds_on(target: Character, item: Bought | None, aimed: bool = False) -> list[Condition]:
    """The bonds that a blow from outside meets: the oldest first, and the ductile ones last.
    Permeable ones let it through, unless it is `aimed` at them."""
    met = (
        bonds
        for bonds in values(target).suffering("paralysis")
        if aimed or not ("fully_permeable" in bonds.modifiers or gets_through(item, bonds.open_to))
    )
    return sorted(met, key=lambda bonds: "ductile" in bonds.modifiers)


def slipping_bonds(who: Character) -> Character:
    """Someone wholly intangible stays held only by the bonds that can touch them."""
    now = values(who)
    for bonds in now.suffering("paralysis") if now.intangible else ():
        weak_to = {word.casefold() for word in now.running("intangibility")[0].power.open_to}
        words = {*bonds.nature, *bonds.modifiers, "paralysis"}
        if words.isdisjoint({"coherent", *(weak_to or {"psychic"})}):
            who = marks.replacing_condition(who, bonds, None)
    return who


def as_layers(held: Iterable[Condition]) -> tuple[Bonds, ...]:
    return tuple(Bonds(c.defence, c.amount, "ductile" not in c.modifiers) for c in held)


def guard_against(
    target: Character, item: Bought | None, aggravated: bool, at_bonds: bool = False
) -> Guard:
    now = values(target)
    usual = not is_psychic(item) and not (item and item.find("out_of_phase"))
    terms: list[Addend] = []
    if usual:
        if not aggravated:
            mention(RESISTANCE_DIVISOR)
        terms.append((phrase("natural resistance"), 0 if aggravated else now.resistance))
        terms.append(
            (phrase("altered body"), now.altered("reinforced" if aggravated else "fortified"))
        )
    barrier, behind, shaky = 0, 0, []
    for guard in protections_against(target, item, aggravated):
        points, roll = now.protection(guard, aggravated), works_on(target, guard)
        if worn_out(guard):
            continue
        if guard.power.kind == "barrier":
            barrier += points
            for next_best in now.running("defence") if guard.framework else ():
                if next_best.framework == guard.framework and works_on(target, next_best) is None:
                    behind += now.protection(next_best, aggravated)
        elif roll is None:
            terms.append((guard.known_as, points))
        elif points:
            shaky.append((points, roll))
            reason(
                "{power} protects for {points}, if it rolls {roll} or less.",
                power=guard.known_as,
                points=points,
                roll=roll,
                of=target,
            )
    name = target.name
    protection = reason("{name}'s protection is {total}", *terms or [("", 0)], name=name, of=target)
    if barrier:
        reason("{name}'s Barrier stops any roll up to {n}.", name=name, n=barrier, of=target)
    bonds = as_layers(bonds_on(target, item, at_bonds)) if usual else ()
    vitality = now.score(Characteristic.VITALITY)
    return Guard(
        vitality, protection, barrier, tuple(shaky), bonds, name if is_heard() else (), behind
    )


def waived(who: Character, wounds_hinder: bool) -> int:
    """What a roll gets back where wounds give no penalty. At a table where they usually give
    none, it is what a roll loses when they do."""
    now = values(who)
    if not wounds_hinder:
        return -now.wound.penalty
    return 0 if WOUNDS_HINDER.value else wound_state(now.boxes, now.vitality, True).penalty


class Exchange(NamedTuple):
    """All that one sheet's attack on another depends on."""

    to_hit: int
    blow: Blow
    guard: Guard
    works_on: int | None

    def from_ambush(self, margin: int) -> "Exchange":
        """The margin of an Ambush adds to any blow that can do harm."""
        return self._replace(blow=self.blow._replace(added=margin)) if self.blow.level else self


@cached_for_pair
def exchange(
    who: Character,
    target: Character,
    weapon: str,
    manoeuvre: Manoeuvre | None = None,
    distance: int = 0,
    to_dodge: int = 0,
    modifier: int = 0,
    unaware: bool = False,
    at_bonds: bool = False,
    /,
) -> Exchange:
    item = bought(who).get(weapon)
    needed = to_hit(who, item, target, manoeuvre, distance, to_dodge, modifier, unaware)
    roll = None if item and "burns_out" in item.kinds else works_on(who, item)
    return Exchange(needed, *meeting(who, weapon, target, manoeuvre, at_bonds), roll)


def meeting(
    who: Character, weapon: str, target: Character, manoeuvre: Manoeuvre | None, at_bonds: bool
) -> tuple[Blow, Guard]:
    item = bought(who).get(weapon)
    blow = blow_of(who, weapon, manoeuvre)
    blow = blow._replace(piercing=pierces(item, protections_against(target, item, blow.aggravated)))
    phase = item.find("out_of_phase") if item else None
    warded = phase and phase.kind == "out_of_phase" and values(target).running(phase.subject or "")
    if warded or out_of_touch(who, item, target):
        blow = Blow(0)
        reason("This attack cannot affect {name} at all.", name=target.name, of=target)
    return blow, guard_against(target, item, blow.aggravated, at_bonds)


@rule(
    title="One character's attack on another",
    headline="hit",
    chart="consciousness_lost",
    example={"who": "Cinder", "target": "Street tough"},
    rulings=[blows.REBUILT, FISTS, MISSING_MANOEUVRES, PHASES, GUN_BONUS, UNSEEN, WOUNDS],
    upfront=["manoeuvre", "distance"],
    summary_of=["check", "damage", "natural_resistance", "strike"],
)
def attack_odds(
    who: Character,
    target: Character,
    weapon: Weapon,
    manoeuvre: Technique = None,
    distance: Distance = 0,
    modifier: Adjustment = 0,
    to_dodge: ToDodge = 0,
    wounds_hinder: Hinder = True,
) -> Chance[Attack]:
    """An attack read from two sheets: bonuses, wounds, modifiers and the powers that are on."""
    modifier += waived(who, wounds_hinder)
    return blows.resolve(*exchange(who, target, weapon, manoeuvre, distance, to_dodge, modifier))
