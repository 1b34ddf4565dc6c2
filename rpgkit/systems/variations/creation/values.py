"""A character's values just now, with the powers that are on and all that has befallen them."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, wraps
from math import prod
from typing import Any, TypeVar, cast

from rpgkit.chance import remembered
from rpgkit.rules import Addend, edition_key, is_heard, phrase, quietly, reason
from rpgkit.systems.variations.basics import abilities
from rpgkit.systems.variations.basics.abilities import MULTIPLIERS, Wound
from rpgkit.systems.variations.basics.caches import IdentityKey, Memory, mention
from rpgkit.systems.variations.basics.resolution import nearest
from rpgkit.systems.variations.basics.terms import (
    Ability,
    Characteristic,
    Family,
    Hazard,
    WeaponGroup,
)
from rpgkit.systems.variations.creation.build import Build
from rpgkit.systems.variations.creation.entries import Condition, Skill
from rpgkit.systems.variations.creation.purchases import Bought, bought, linked_groups, partners
from rpgkit.systems.variations.lists import measures
from rpgkit.systems.variations.lists.catalogue import SkillKind
from rpgkit.systems.variations.lists.measures import Alteration
from rpgkit.systems.variations.settings import BASE_FIVE, COMBAT_BASE, WOUNDS_HINDER

USAGE_ROLL = 4
Method = TypeVar("Method", bound=Callable[..., Any])
ALTERATIONS: set[str] = set(Alteration)

_BASE, _STANCE, _TRAINING = phrase("base"), phrase("last action"), phrase("training")
_WOUNDS, _GENERAL_RANKS, _ALTERED = (
    phrase("wounds"),
    phrase("general Ranks"),
    phrase("altered body"),
)


def _sum(terms: Iterable[Addend]) -> int:
    return sum(term[1] for term in terms)


def _toward_zero(points: int, price: int) -> int:
    return abs(points) // price * (1 if points > 0 else -1)


def _held(item: Bought, level: int) -> int:
    """A level, no higher than its owner holds the power to."""
    most = item.power.held_to
    return max(level if most is None else min(level, most), 0)


def _lent_skill(item: Bought, level: int) -> Skill:
    skill = Skill(kind=SkillKind(str(item.power.about)), level=min(level, 100))
    group = item.power.framework or WeaponGroup.UNARMED.value
    return skill.changed(group=group) if skill.spec.by_weapon else skill


@lru_cache(maxsize=1024)
def _lasting(parts: IdentityKey, *states: Hashable) -> Memory:
    """No two editions share one, since each has its own `bought`."""
    return Memory()


def lasting(method: Method) -> Method:
    """Marks a value that damage and stance cannot change. Copies of a sheet then share it."""

    name = method.__name__

    @wraps(method)
    def recalled(self: "Values", *arguments: Any) -> Any:
        try:
            return self.lasting[name, arguments]
        except KeyError:
            return self.lasting.setdefault((name, arguments), method(self, *arguments))

    return cast("Method", recalled)


_wound_state = remembered(abilities.wound_state)

_TWINS = {
    f"{harm}{one}_attack": f"{harm}{other}_attack"
    for harm in ("", "aggravated_")
    for one, other in (("melee", "ranged"), ("ranged", "melee"))
}


class Values:
    on: list[Bought]
    alterations: dict[Alteration, measures.Altered]
    vitality: int
    celerity: int
    initiative: int
    resistance: int
    # Whether a Barrier is on, and whether Regeneration is.
    walled: bool
    regenerates: bool
    # What other modules keep of this very sheet.
    fighting_state: Memory | None = None
    fighter: Any = None

    def __init__(self, who: Build) -> None:
        self.who, kept = who, who.worked_out
        self.edition = edition_key()
        if (key := ("basics", self.edition)) not in kept:
            kept[key] = self._basics()
        (
            self.lasting,
            self.on,
            self.alterations,
            self.vitality,
            self.celerity,
            self.initiative,
            full,
            self.walled,
            self.regenerates,
            self.resistance,
        ) = kept[key]
        self.boxes, self.consciousness = who.boxes, full - who.consciousness_lost
        if who.conditions:
            self.boxes = min(max(who.boxes - self.adjusted(Ability.BOXES), 0), 10_000)
            self.consciousness += 4 * self.adjusted(Ability.CONSCIOUSNESS)
        self.wound = _wound_state(self.boxes, self.vitality)
        self.dead = self.wound.state is Wound.DEAD
        self.standing = self.consciousness > 0 and not who.coma and not self.dead

    def _basics(self) -> tuple[Any, ...]:
        """What nearly every move reads. Each follows from those before it."""
        who = self.who
        parts = IdentityKey(bought(who), who.skills, who.martial_arts)
        states = who.conditions, who.vitality_lost, who.gagged, who.hands_busy
        self.lasting = _lasting(parts, *states)
        if "basics" not in self.lasting:
            self.on = self._on()
            self.alterations = self._alterations()
            self.vitality = self._vitality()
            scores = self.vitality, self._celerity(), self._initiative(), self.full_consciousness
            flags = bool(self.running("barrier")), bool(self.levels("regeneration"))
            resistance = abilities.natural_resistance(self.vitality)
            self.lasting["basics"] = self.on, self.alterations, *scores, *flags, resistance
        return self.lasting, *self.lasting["basics"]

    @property
    def exclusive(self) -> Bought | None:
        """The power that shuts out every other, if one is on."""
        return self.on[0] if len(self.on) == 1 and self.on[0].find("exclusive") else None

    def _on(self) -> list[Bought]:
        on = [item for item in bought(self.who).values() if item.is_on and not self._stifled(item)]
        return [item for item in on if item.find("exclusive")][:1] or on

    def _stifled(self, item: Bought) -> bool:
        """Whether it needs gestures or words throughout, and cannot have them."""
        gate = item.effect("gate")
        if not gate:
            return False
        return bool((gate["keep_hands"] and self.tied) or (gate["keep_voice"] and self.who.gagged))

    @property
    def covered(self) -> bool:
        """Whether someone else's protection is around them."""
        kept = self.lasting
        if "covered" not in kept:
            kept["covered"] = any(power.cover for power in self.who.powers)
        return bool(kept["covered"])

    @property
    def tied(self) -> bool:
        return self.who.hands_busy or bool(self.suffering("paralysis"))

    def suffering(self, kind: str) -> list[Condition]:
        conditions = self.who.conditions
        return [c for c in conditions if c.kind == kind] if conditions else []

    def adjusted(self, subject: str) -> int:
        """The creation points that adjustments have added to a value."""
        if not self.who.conditions:
            return 0
        return sum(
            c.amount for c in self.who.conditions if c.subject == subject and is_adjustment(c)
        )

    def _points_on(self, item: Bought) -> int:
        """An adjustment reaches only the highest power of its kind. Close or ranged, an Attack is
        the same power."""
        if not self.who.conditions:
            return 0
        points, twin = self.adjusted(item.power.kind), _TWINS.get(item.power.kind)
        if twin and all(power.kind != twin for power in self.who.powers):
            points += self.adjusted(twin)
        if not points:
            return 0
        alike = (one for one in bought(self.who).values() if one.power.kind == item.power.kind)
        highest = max(alike, key=lambda one: one.power.level + one.power.reinforced, default=item)
        return points if highest.key == item.key else 0

    def _points_on_skill(self, skill: Skill, owned: list[Skill]) -> int:
        if not (points := self.adjusted(skill.kind)):
            return 0
        alike = (one for one in owned if one.kind == skill.kind)
        return points if max(alike, key=lambda one: one.level, default=skill) == skill else 0

    def level(self, item: Bought) -> int:
        spec = item.power.spec
        change = _toward_zero(self._points_on(item) * spec.per, spec.points)
        return _held(item, item.power.level + change)

    @lasting
    def running(self, kind: str, about: str | None = None) -> list[Bought]:
        """The powers of a kind that count. Those of one framework do not add up."""
        best: dict[object, Bought] = {}
        for item in self.on:
            if item.power.kind == kind and (about is None or item.power.about == about):
                group = item.framework or item.key
                best[group] = max(best[group], item, key=self.level) if group in best else item
        return list(best.values())

    @lasting
    def levels(self, kind: str, about: str | None = None) -> int:
        return sum(map(self.level, self.running(kind, about)))

    def _alterations(self) -> dict[Alteration, measures.Altered]:
        kinds = dict.fromkeys(i.power.kind for i in self.on if i.power.kind in ALTERATIONS)
        levels = {Alteration(kind): min(self.levels(kind), 1000) for kind in kinds}
        return {kind: measures.alteration(kind, level) for kind, level in levels.items()}

    def altered(self, field: str) -> int:
        changes = self.alterations
        return sum(getattr(change, field) for change in changes.values()) if changes else 0

    def _score(self, trait: Characteristic, without: str) -> int:
        powers = [i for i in self.running("characteristic", trait) if without not in i.kinds]
        score = getattr(self.who.characteristics, trait) + sum(map(self.level, powers))
        if trait is Characteristic.STRENGTH:
            score += self.altered("strength")
        if trait is Characteristic.VITALITY:
            score -= self.who.vitality_lost
        return int(score)

    @lasting
    def score(self, trait: Characteristic, without: str = "") -> int:
        change = _toward_zero(self.adjusted(trait), MULTIPLIERS[trait])
        return _bounded(self._score(trait, without) + change)

    def _vitality(self) -> int:
        """As resistance, recovery and Conscience see it: adjustments do not count."""
        return _bounded(self._score(Characteristic.VITALITY, "no_abilities"))

    def _celerity(self) -> int:
        """As action ranks see it."""
        ranks = _toward_zero(self.adjusted(Ability.ACTIONS), 3)
        return _bounded(self.score(Characteristic.CELERITY, "no_abilities") + ranks)

    def _initiative(self) -> int:
        return self.score(Characteristic.CELERITY) + bool(self.skill_levels("quick_fighter"))

    @property
    @lasting
    def full_consciousness(self) -> int:
        return abilities.full_consciousness(self.vitality) + self.altered("extra_conscience")

    @property
    @lasting
    def skills(self) -> list[Skill]:
        lent = [(i, self.level(i)) for i in self.on if i.power.kind == "skill"]
        given = [_lent_skill(item, level) for item, level in lent if level]
        owned = [*self.who.skills, *given]
        return list(self._adjusted_skills(owned)) if self.who.conditions else owned

    def _adjusted_skills(self, owned: list[Skill]) -> Iterator[Skill]:
        """A skill with no roll gains or loses whole levels. Everyone has the two dodges."""
        kinds = [skill.kind for skill in owned]
        levels = [(skill, skill.level) for skill in owned]
        levels += [(Skill(kind=SkillKind(k)), 0) for k in ("dodge", "mind_dodge") if k not in kinds]
        for skill, level in levels:
            if skill.spec.points and not skill.spec.characteristic:
                level += _toward_zero(self._points_on_skill(skill, owned), skill.spec.points)
            if level > 0:
                yield skill.changed(level=min(level, 100))

    @lasting
    def skill_levels(self, kind: str) -> int:
        return sum(skill.level for skill in self.skills if skill.kind == kind)

    @property
    def general_terms(self) -> list[Addend]:
        """What counts on every roll but damage."""
        if self.boxes:
            mention(WOUNDS_HINDER)
        return [(_WOUNDS, self.wound.penalty), (_GENERAL_RANKS, self.skill_levels("general_ranks"))]

    @property
    def general_modifier(self) -> int:
        return _sum(self.general_terms)

    def _roll(self, trait: Characteristic, without: str = "") -> list[Addend]:
        base = abilities.roll_value(0, self.who.base_five or BASE_FIVE.value)
        return [(_BASE, base), (trait, self.score(trait, without))]

    def _skill_terms(self, skill: Skill) -> list[Addend]:
        if not skill.spec.characteristic:
            return []
        steps = skill.level - 1 + self._points_on_skill(skill, self.skills)
        trained = skill.kind, skill.spec.step * steps
        return [*self._roll(skill.spec.characteristic, "no_skills"), trained]

    def skill_roll(self, skill: Skill) -> int | None:
        return _sum(terms) if (terms := self._skill_terms(skill)) else None

    @property
    def roll_terms(self) -> dict[str, tuple[str, list[Addend]]]:
        """Everything that can be rolled, with its label and what makes its value before wounds."""
        found = {
            trait.value: (trait.label, self._roll(trait, "no_abilities"))
            for trait in Characteristic
        }
        perception = self._roll(Characteristic.DISCERNMENT, "no_abilities")
        found["perception"] = Family.PERCEPTION.label, perception
        for item in self.on:
            keen = sum(m.count * m.spec.figure for m in item.modifiers if m.kind.startswith("keen"))
            if keen:
                label = item.power.name or (item.power.about or item.power.kind).label
                found[item.key] = (
                    f"{Family.PERCEPTION.label}, {label}",
                    [*perception, (item.known_as, keen)],
                )
        for kind in self.who.usages:
            found[kind.value] = kind.label, [(phrase("Usage"), USAGE_ROLL)]
        for skill in sorted(self.skills, key=lambda skill: skill.level):
            if terms := self._skill_terms(skill):
                label = ", ".join(filter(None, (skill.kind.label, skill.speciality)))
                found[skill.key] = label, terms
        return found

    @property
    def rolls(self) -> dict[str, tuple[str, int]]:
        return {key: (label, _sum(terms)) for key, (label, terms) in self.roll_terms.items()}

    def combat_terms(self, psychic: bool = False) -> list[Addend]:
        trait = Characteristic.EGO if psychic else Characteristic.DEXTERITY
        score, stance = self.score(trait, "no_skills"), self.who.stance
        base = COMBAT_BASE.value
        terms: list[Addend] = [(_BASE, base), (trait, score)]
        if psychic or not (stance.combat or stance.flat_out):
            return terms
        all_of_it = -base - score
        return [*terms, (_STANCE, all_of_it if stance.flat_out else max(stance.combat, all_of_it))]

    def combat(self, psychic: bool = False) -> int:
        return _sum(self.combat_terms(psychic))

    @lasting
    def has_on(self, family: str) -> bool:
        """Whether a power that is on has a modifier of this family."""
        return any(item.find(family) for item in self.on)

    @lasting
    def _modifiers_on(self) -> set[str]:
        return {kind for item in self.on for kind in item.kinds}

    def dodge(self, psychic: bool = False, aware: bool = True) -> int:
        stance, name = self.who.stance, self.who.name
        a_level = 2 if aware else 0  # A bought bonus needs its owner to know of the attack.
        if stance.recovering or not self.standing:
            return reason("{name} is down or recovering, and has no dodge.", name=name, of=name)
        if psychic:
            return reason(
                "{name}'s mind dodge is {total}",
                (Characteristic.EGO, self.score(Characteristic.EGO, "no_skills")),
                (_TRAINING, a_level * self.skill_levels("mind_dodge")),
                (_ALTERED, self.altered("mind_dodge")),
                (_STANCE, stance.mind_dodge),
                name=name,
                of=name,
            )
        held = self._modifiers_on()
        if stance.still or "constant_no_dodge" in held or self.suffering("paralysis"):
            return reason("{name} cannot move, and has no dodge.", name=name, of=name)
        if stance.flat_out:
            trained = _TRAINING, a_level * self.skill_levels("flat_out_dodge")
            return reason("Going flat out, {name}'s dodge is {total}", trained, name=name, of=name)
        dodge = reason(
            "{name}'s dodge is {total}",
            (Characteristic.DEXTERITY, self.score(Characteristic.DEXTERITY, "no_skills")),
            (_TRAINING, a_level * self.skill_levels("dodge")),
            (_ALTERED, self.altered("dodge")),
            (_STANCE, stance.dodge),
            name=name,
            of=name,
        )
        if stance.halved or "constant_half_dodge" in held:
            dodge = nearest(dodge, 2)
            reason("A Static power halves it, to {dodge}.", dodge=dodge, of=name)
        return dodge

    def protection(self, item: Bought, aggravated: bool = False) -> int:
        """The points of one protective power. An adjusted Defence keeps its proportions."""
        power = item.power
        if power.kind != "defence":
            return self.level(item)
        total = power.level + power.reinforced
        share = power.reinforced if aggravated else power.level
        return total and nearest(share * _held(item, total + self._points_on(item)), total)

    def defence(self, aggravated: bool = False) -> int:
        own = sum(self.protection(item, aggravated) for item in self.running("defence"))
        return own + self.altered("reinforced" if aggravated else "fortified")

    @property
    @lasting
    def intangible(self) -> bool:
        return self.levels("intangibility") >= measures.FULLY_INTANGIBLE

    @property
    @lasting
    def kinetic_defence(self) -> int:
        """The metres taken off knockback. Shrinking, which adds some, is counted apart."""
        sturdy = (max(change.kinetic_defence, 0) for change in self.alterations.values())
        return 3 * self.levels("kinetic_defence") + sum(sturdy)

    @property
    def mass(self) -> Fraction:
        """In kilograms, from the 100 that the rulebook takes for a person."""
        return prod((change.mass for change in self.alterations.values()), start=Fraction(100))

    def bears(self, hazard: Hazard) -> int:
        """The highest grade of a hazard that does this character no harm."""
        spellings = {hazard.value, hazard.english.casefold(), hazard.french.casefold()}
        named = [
            self.level(i) for i in self.on if i.power.kind == "adaptation" and i.tags & spellings
        ]
        return max([0, *named, *(item.effect("hazard")[hazard] for item in self.on)])

    def speed(self, movement: str) -> measures.Speed:
        items = self.running(movement)
        doublings = min(sum(item.times("faster_flat_out") for item in items), 1000)
        strength = _bounded(self._score(Characteristic.STRENGTH, "no_abilities"))
        return measures.speed(movement, min(self.levels(movement), 1000), strength, doublings)  # type: ignore[arg-type]

    def _in_use(self, used: Bought | None) -> list[Bought]:
        """Those that are on, those kept up around someone else, and a power with its links."""
        items = bought(self.who).values()
        afar = [i for i in items if i.power.lent and i.is_kept_up and not i.find("lendable")]
        called = [used, *partners(self.who, used)] if used else []
        return list({item.key: item for item in (*self.on, *afar, *called)}.values())

    def concentration(self, used: Bought | None = None) -> int:
        """How many powers take concentration. A linked group is one, and autofire is two."""
        items = [item for item in self._in_use(used) if item.needs_concentration]
        shared = sum(len(group) - 1 for group in linked_groups(items))
        return sum(2 if item.find("autofire") else 1 for item in items) - shared

    def upkeep(self, used: Bought | None = None) -> int:
        """The Conscience that one action costs."""
        tired, overloaded = self.tolls(used.key if used else None)
        return tired + overloaded

    @lasting
    def tolls(self, key: str | None) -> tuple[int, int]:
        """What an action with a power costs in fatigue, and for too much concentration."""
        used = None if key is None else bought(self.who).get(key)
        tiring = [(item, item.find("tiring")) for item in self._in_use(used)]
        tired = sum(
            measures.fatigue(min(i.active_points, 10_000), m.spec.figure) for i, m in tiring if m
        )
        limit = self.score(Characteristic.DISCERNMENT)
        return tired, measures.overload(self.concentration(used), limit)


def is_adjustment(condition: Condition) -> bool:
    return condition.kind in ("boost", "drain", "two_way_boost", "two_way_drain")


def _bounded(score: int) -> int:
    return min(max(score, -20), 1000)


def values(who: Build) -> Values:
    """A sheet keeps those of the last edition that read it. Working them out gives no reasons,
    or a move's would depend on which move came first."""
    found: Values | None = who.__dict__.get("values")
    if found is None or found.edition != edition_key():
        if is_heard():
            with quietly():
                return values(who)
        found = who.__dict__["values"] = Values(who)
    return found
