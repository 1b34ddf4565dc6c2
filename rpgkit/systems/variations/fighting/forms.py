"""What a sheet can do in a fight, asked once of the rules and then kept as plain numbers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from rpgkit.chance import Chance, remembered
from rpgkit.rules import RpgkitError, step
from rpgkit.systems.variations.basics.abilities import FULL_TRACK
from rpgkit.systems.variations.basics.terms import Family, FrameworkKind, Manoeuvre
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import (
    actions,
    blows,
    calling,
    choices,
    guards,
    usage,
    weapons,
)
from rpgkit.systems.variations.creation.build import AT_EASE, Stance
from rpgkit.systems.variations.creation.purchases import Bought, bought, charges_left, members
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.lists.measures import explosion_level
from rpgkit.systems.variations.powers import switches, timers
from rpgkit.systems.variations.scene import Combat, Scene
from rpgkit.systems.variations.timing.passing import ranks_for

# A stance as a key, since a record is slow to hash.
Pose = tuple[Any, ...]
# Of Conscience and wounds, the track that is further from its end counts for this much.
_OTHER_TRACK = 0.3
# A blow that only breaks bonds or a Barrier opens the way for the next.
_AN_OPENING = 0.02
_WORTH_SWITCHING_ON = (
    Family.PROTECTION,
    Family.SPECIAL_DEFENCE,
    Family.MAJOR_ALTERATION,
    Family.PERCEPTION,
)


def pose_of(stance: Stance) -> Pose:
    return tuple(vars(stance).values())


EASY = pose_of(AT_EASE)


def shares(chance: Chance[Any] | None) -> list[tuple[Any, float]]:
    if chance is None:
        return []
    counts, total = chance.odds().weights
    return [(outcome, count / total) for outcome, count in counts.items()]


@dataclass(frozen=True, eq=False)
class Way:
    """One way to attack or to guard, with its cost in Conscience and the stance that it leaves."""

    weapon: str
    manoeuvre: Manoeuvre | None
    to_dodge: int
    item: Bought | None
    cost: int
    pose: Pose

    @property
    def has_charges(self) -> bool:
        return bool(self.item and self.item.find("charges"))


class Form:
    """A build with its powers and its effects as they stand, but with no name and no damage."""

    def __init__(self, who: Character) -> None:
        self.sheet = who.changed(
            name="–",
            located=(),
            base_five=False,
            consciousness_lost=0,
            boxes=0,
            growth_boxes=0,
            coma=False,
            stance=AT_EASE,
        )
        now = values(self.sheet)
        self.ranks, self.initiative = ranks_for(now.celerity), now.initiative
        self.pace, self.upkeep = len(self.ranks), now.upkeep()
        self.recovery, self.full = max(now.vitality, 0), max(now.consciousness, 1)
        self.extra_boxes = now.altered("extra_boxes")
        self.is_bound = bool(now.suffering("paralysis"))

    def can_call(self, item: Bought | None) -> bool:
        who = self.sheet
        if item and calling.barred(Scene.here(combat=Combat()), who, item):
            return False
        is_free = weapons.is_psychic(item) or not self.is_bound
        return is_free and not guards.behind_own_barrier(who, item)

    def way(self, weapon: str, manoeuvre: Manoeuvre | None = None, to_dodge: int = 0) -> Way:
        who, item = self.sheet, bought(self.sheet).get(weapon)
        cost = values(who).upkeep(item)
        for due in usage.backlash(who.name, item) if item and not item.find("unreliable") else ():
            harm = timers.backlash_on(who, due.points).chance
            cost += round(sum(p * a.consciousness_lost for a, p in shares(harm)))
        pose = pose_of(weapons.stance_after(item, manoeuvre, to_dodge))
        return Way(weapon, manoeuvre, to_dodge, item, cost, pose)

    @cached_property
    def attacks(self) -> list[Way]:
        """With each manoeuvre, and with none, half or all of the combat bonus on the dodge."""
        who, found = self.sheet, []
        for weapon in weapons.weapons_of(who):
            item = bought(who).get(weapon)
            if self.can_call(item) and (not item or choices.usable(who, item)):
                for manoeuvre in (None, *weapons.manoeuvres_with(who, weapon)):
                    most = weapons.combat_bonus(who, item, manoeuvre is not None, to_dodge=True)
                    found += [self.way(weapon, manoeuvre, n) for n in sorted({0, most // 2, most})]
        return found

    @cached_property
    def charges(self) -> int:
        """The most that any of its attacks has left."""
        left = (charges_left(self.sheet, way.item) for way in self.attacks if way.item)
        return max(filter(None, left), default=0)

    @cached_property
    def pose(self) -> Pose:
        """The best dodge that an attack leaves for free. A pose begins with its dodge."""
        poses = [way.pose for way in self.attacks if not way.to_dodge]
        return max([EASY, *poses], key=lambda pose: pose[0])

    @cached_property
    def guard(self) -> Way:
        """The best dodge for an action with no attack."""
        who = self.sheet

        def ways() -> Iterator[tuple[int, Way]]:
            for manoeuvre in (None, *actions.guards_of(who)):
                weapon = actions.best_guard(who)
                item = bought(who).get(weapon)
                bonus = weapons.combat_bonus(who, item, manoeuvre is not None, to_dodge=True)
                left = weapons.stance_after(item, manoeuvre, bonus).changed(
                    halved=False, still=False
                )
                yield left.dodge, Way(weapon, manoeuvre, bonus, item, self.upkeep, pose_of(left))

        return max(ways(), key=lambda pair: pair[0])[1]

    @cached_property
    def switches(self) -> dict[str, "Form"]:
        """The form that each switch leaves, among those that can bear on a fight."""
        who, found = self.sheet, {}
        for key in switches.switches_of(who):
            item = bought(who)[key]
            if not self._is_worth_trying(item):
                continue
            with suppress(RpgkitError):
                scene = Scene.here(characters=(who,))
                for after in step(scene, switches.switch_power, who=who.name, power=key).odds():
                    if bought(after[who.name])[key].is_kept_up != item.is_kept_up:
                        found[key] = form_of(after[who.name])
        return found

    def _is_worth_trying(self, item: Bought) -> bool:
        kind, family = item.power.kind, item.power.spec.family
        if item.is_kept_up:
            is_costly = self.upkeep or any(way.cost for way in self.attacks)
            return bool(is_costly) or kind == "barrier" or family is Family.MAJOR_ALTERATION
        in_turn = item.framework if item.within is FrameworkKind.ALTERNATIVE else None
        rivals = members(self.sheet, in_turn) if in_turn else []
        if item.find("exclusive") or any(map(weapons.deals_damage, rivals)):
            return False  # The next attack would switch it off again.
        return family in _WORTH_SWITCHING_ON or kind in ("characteristic", "skill")


def form_of(who: Character) -> Form:
    kept = values(who).lasting
    return kept.get("form") or kept.setdefault("form", Form(who))  # type: ignore[no-any-return]


class Fighter(NamedTuple):
    """A form, its penalty for wounds, and the Conscience and the boxes that it has left."""

    form: Form
    penalty: int
    consciousness: int
    boxes: int

    def rested(self) -> "Fighter":
        """With both tracks whole, but the same penalty. Far fewer fighters differ in that."""
        form = self.form
        return Fighter(form, self.penalty, form.full, FULL_TRACK + form.extra_boxes)

    def taking(self, form: Form, growth_boxes: int) -> "Fighter":
        """The same fighter in another form, with so many of Growth's boxes filled."""
        was, now = (max(one.extra_boxes - growth_boxes, 0) for one in (self.form, form))
        consciousness = self.consciousness + form.full - self.form.full
        return Fighter(form, self.penalty, consciousness, self.boxes + now - was)

    def with_more(self, consciousness: int) -> "Fighter":
        return Fighter(self.form, self.penalty, self.consciousness + consciousness, self.boxes)


def fighter_of(who: Character) -> Fighter:
    now = values(who)
    if now.fighter is None:
        form = form_of(who)
        boxes = FULL_TRACK - now.boxes + max(form.extra_boxes - who.growth_boxes, 0)
        now.fighter = Fighter(form, now.wound.penalty, now.consciousness, boxes)
    return now.fighter  # type: ignore[no-any-return]


@lru_cache(maxsize=1024)
def _posing(form: Form, pose: Pose) -> Character:
    return form.sheet.changed(stance=dict(zip(Stance.model_fields, pose, strict=True)))


@remembered
def _harms(found: guards.Exchange) -> list[tuple[int, int, bool, float]]:
    return [
        (a.consciousness_lost, a.boxes, a.barrier_broken or a.damage_to_bonds > 0, share)
        for a, share in shares(blows.resolve(*found))
        if a.hit
    ]


@lru_cache(maxsize=8192)
def _blow(
    form: Form, penalty: int, way: Way, target: Form, pose: Pose, metres: int
) -> list[tuple[int, int, bool, float]]:
    who, victim = form.sheet, _posing(target, pose)
    if calling.out_of_sight(who, way.item, victim):
        return []
    found = guards.exchange(who, victim, way.weapon, way.manoeuvre, 0, way.to_dodge, penalty)
    if metres and found.blow.level and way.item and way.item.effect("spread")["falloff"]:
        level = explosion_level(max(found.blow.level, 0), metres)
        found = found._replace(blow=found.blow._replace(level=level))
    return _harms(found)


@lru_cache(maxsize=32_768)
def toll(form: Form, penalty: int, way: Way, target: Fighter, pose: Pose, metres: int = 0) -> float:
    """The share of what its target has left that an attack takes, on average."""
    total = 0.0
    for lost, boxes, opens, share in _blow(form, penalty, way, target.form, pose, metres):
        both = lost / max(target.consciousness, 1), boxes / max(target.boxes, 1)
        total += share * min(max(both) + _OTHER_TRACK * min(both) + _AN_OPENING * opens, 1)
    return total


@lru_cache(maxsize=32_768)
def threat(form: Form, penalty: int, target: Fighter, pose: Pose, charged: bool = True) -> float:
    """The toll of a form's best attack. Unless it is `charged`, its charges have run out."""
    ways = (way for way in form.attacks if not way.to_dodge and (charged or not way.has_charges))
    return max((toll(form, penalty, way, target, pose) for way in ways), default=0.0)
