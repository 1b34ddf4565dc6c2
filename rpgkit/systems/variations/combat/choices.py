"""Which defences a fighter raises, and which attack they pick."""

from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from rpgkit.rules import Term, average, quietly
from rpgkit.systems.variations.basics.abilities import FULL_TRACK
from rpgkit.systems.variations.basics.terms import Characteristic, FrameworkKind, Manoeuvre
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import blows, calling, guards, weapons
from rpgkit.systems.variations.combat.pair_cache import cached_for_pair
from rpgkit.systems.variations.creation.purchases import Bought, bought, members, with_power
from rpgkit.systems.variations.creation.values import is_adjustment, values
from rpgkit.systems.variations.scene import Combat, Scene
from rpgkit.systems.variations.turns import paralysed


class Policy(Term):
    OFFENSIVE = "offensive", "Offensive : bonus au combat", "Offensive: bonuses on Combat"
    DEFENSIVE = "defensive", "Défensive : bonus à la feinte", "Defensive: bonuses on dodge"


_BUILD = ("characteristics", "skills", "martial_arts", "frameworks", "powers")


class Choice(NamedTuple):
    weapon: str
    manoeuvre: Manoeuvre | None
    to_dodge: int


def _comes_on_at_once(who: Character, item: Bought) -> bool:
    sure = item.rolls_against_blows or weapons.works_on(who, item) is None
    return sure and not item.find("delayed") and not calling.barred(Scene.here(), who, item)


def braced(who: Character) -> Character:
    """The sheet as a fight starts, with a place in the concentration left for an attack."""
    for key, item in bought(who).items():
        rivals = (
            members(who, item.framework)
            if item.framework and item.within is FrameworkKind.ALTERNATIVE
            else []
        )
        open_to_all = item.find("permeable") and not item.power.open_to
        in_the_way = item.power.kind == "barrier" and not open_to_all
        if in_the_way or any(map(weapons.deals_damage, rivals)):
            who = with_power(who, key, active=False)
        elif item.power.kind in ("defence", "barrier") and not any(r.power.active for r in rivals):
            raised = with_power(who, key, active=True)
            if _comes_on_at_once(who, item) and values(raised).concentration() < values(who).score(
                Characteristic.DISCERNMENT
            ):
                who = raised
    return who.changed(stance={})


def usable(who: Character, item: Bought) -> bool:
    """Whether it can be aimed at a foe, and lands at once."""
    aimed = not (item.find("self_only") or item.effect("spread")["field"] or item.find("delayed"))
    return aimed and not calling.barred(Scene.here(), who, item)


def ranked_attacks(who: Character, foe: Character, policy: Policy) -> list[Choice]:
    """Every way to attack, the most harmful first."""

    def harm(choice: Choice) -> Fraction:
        found = guards.exchange(who, foe, choice.weapon, choice.manoeuvre, 0, choice.to_dodge)
        chance, full = blows.resolve(*found), max(values(foe).consciousness, 1)
        return average(chance.map(lambda a: FULL_TRACK * a.consciousness_lost + full * a.boxes))

    found = []
    for weapon in weapons.weapons_of(who):
        item = bought(who).get(weapon)
        if item and not usable(who, item):
            continue
        for manoeuvre in (None, *weapons.manoeuvres_with(who, weapon)):
            bonus = weapons.combat_bonus(who, item, manoeuvre is not None, to_dodge=True)
            found.append(Choice(weapon, manoeuvre, bonus if policy is Policy.DEFENSIVE else 0))
    with quietly():
        return sorted(found, key=harm, reverse=True)


def _repertoire(who: Character, foe: Character, policy: Policy) -> list[Choice]:
    """Attacks are ranked on the builds and their adjustments, so wounds do not rank them again."""
    known, key = values(who).lasting, (policy, values(foe).lasting)
    if key not in known:
        known[key] = ranked_attacks(_unhurt(who), _unhurt(foe), policy)
    return known[key]  # type: ignore[no-any-return]


@cached_for_pair
def best_attack(
    who: Character, foe: Character, policy: Policy, thrifty: bool, distance: int = 0, /
) -> Choice | None:
    """The most harmful of those that are open in a combat. The thrifty use nothing that costs."""
    for choice in _repertoire(who, foe, policy):
        item = bought(who).get(choice.weapon)
        costly = thrifty and item and (item.find("charges") or item.find("tiring"))
        barred = item and calling.barred(Scene.here(combat=Combat()), who, item)
        short = not weapons.reaches(who, item, distance)
        held = calling.out_of_sight(who, item, foe) if weapons.is_psychic(item) else paralysed(who)
        if not (costly or held or barred or short or guards.behind_own_barrier(who, item)):
            return choice
    return None


def usual_harm(who: Character, foe: Character) -> float:
    """The Conscience that their best attack takes on average, when neither is hurt."""
    known, key = values(who).lasting, ("usual harm", values(foe).lasting)
    if key not in known:
        weapon, manoeuvre, to_dodge = _repertoire(who, foe, Policy.OFFENSIVE)[0]
        found = guards.exchange(_unhurt(who), _unhurt(foe), weapon, manoeuvre, 0, to_dodge)
        known[key] = float(average(blows.resolve(*found).map(lambda a: a.consciousness_lost)))
    return known[key]  # type: ignore[no-any-return]


@lru_cache(maxsize=256)
def _bare(adjustments: Any, *parts: Any) -> Character:
    return Character(name="–", conditions=adjustments, **dict(zip(_BUILD, parts, strict=True)))


def _unhurt(who: Character) -> Character:
    adjustments = tuple(filter(is_adjustment, who.conditions))
    return _bare(adjustments, *(getattr(who, field) for field in _BUILD))
