"""The sheet: as much of it as the game master's book uses."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Annotated, Self

from rpgkit import rules
from rpgkit.rules import (
    MINUTE,
    Among,
    Between,
    Label,
    Private,
    Prose,
    Public,
    Record,
    Refers,
    RpgkitError,
    Side,
    Unlisted,
    edition_key,
    event,
    quietly,
    reason,
    spend,
    translate,
)
from rpgkit.systems.galactique.gear import Credits, Item, Lot, State, armour_modifier, prosthesis
from rpgkit.systems.galactique.resolution import (
    Characteristic,
    Count,
    Grade,
    Level,
    Score,
    evasion_score,
)
from rpgkit.systems.galactique.settings import UNSKILLED_PENALTY
from rpgkit.systems.galactique.terms import (
    HIGHEST,
    Armour,
    Condition,
    Discipline,
    Footing,
    Guild,
    Height,
    Location,
    Skill,
    Sway,
    Trance,
    Weapon,
)

Someone = Annotated[str, Refers("characters")]
ARMS = {Location.SHOULDER, Location.ARM, Location.HAND}
LEGS = {Location.LEG, Location.KNEE}
ARMS_LENGTH, CLOSE_METRES, FARTHEST = 2, 5, 10_000
BARE = Weapon.FISTS, Weapon.FEET
LONG = Weapon.BOW, Weapon.RIFLE, Weapon.LASER, Weapon.PARALYSER, Weapon.ANTIGRAV
ADJUSTABLE = Weapon.STUNNER, Weapon.PARALYSER, Weapon.ANTIGRAV
_DOWN = Condition.KNOCKED_OUT, Condition.COMA, Condition.DEAD

Seconds = Annotated[int, Between(0, 10**12)]
Position = Annotated[int, Between(-FARTHEST, FARTHEST), Label("Position, in metres")]


class Characteristics(Record):
    strength: Score = 7
    dexterity: Score = 7
    endurance: Score = 7
    intelligence: Score = 7
    charm: Score = 7
    will: Score = 7


class SkillLine(Record):
    skill: Skill
    level: Level = 1


class OtherSkill(Record):
    name: str
    level: Level = 1


class Timers(Record):
    """What is left of an order, and how far each slow recovery has got. See `ageing`."""

    order: Seconds = 0
    rested: Seconds = 0
    served: Seconds = 0
    worst: Count = 0
    healing: Seconds = 0
    thinking: Seconds = 0
    trance: Seconds = 0


class Character(rules.Character):
    """An Empire Galactique character. Skills of the players' book go in `other_skills`.

    >>> Character(name="Oriane", characteristics={"strength": 10}).resistance
    24
    """

    guild: Annotated[Guild, Public()] = Guild.NONE
    grade: Annotated[Grade, Public()] = 0
    characteristics: Characteristics = Characteristics()
    skills: tuple[SkillLine, ...] = ()
    other_skills: tuple[OtherSkill, ...] = ()
    weapon: Annotated[Weapon, Public()] = Weapon.FISTS
    armour: Annotated[Armour, Public()] = Armour.CLOTHES
    pierced: Annotated[tuple[Height, ...], Label("Ruined parts of the armour"), Public()] = ()
    damage: Annotated[Count, Public()] = 0
    condition: Annotated[Condition, Public()] = Condition.FIT
    sequences_out: Count = 0
    disabled: Annotated[tuple[Location, ...], Label("Disabled until healed"), Public()] = ()
    influence_lost: Annotated[Count, Public()] = 0
    sway: Annotated[Sway, Public()] = Sway.FREE
    reeling: Annotated[bool, Label("Cannot answer the next argument")] = False
    will_spent: Count = 0
    credits: Credits = 0
    items: tuple[Item, ...] = ()
    notes: Annotated[str, Prose()] = ""
    hostile: Annotated[bool, Label("On the opposing side"), Public()] = False
    native: Annotated[bool, Label("Used to the local gravity")] = False
    position: Annotated[Position, Public()] = 0
    missed_against: Annotated[Someone, Unlisted()] = ""
    held_by: Annotated[Someone, Public()] = ""
    strangled_for: Annotated[Count, Label("Sequences of strangling")] = 0
    choked: Annotated[Count, Label("Strangling damage")] = 0
    fever: Annotated[bool, Public()] = False
    influence_needed: Annotated[int | None, Between(1, 200), Private()] = None
    obeys: Annotated[Someone, Public()] = ""
    screened: Annotated[bool, Label("Mind screen")] = False
    boosted: Annotated[tuple[Characteristic, ...], Label("Raised by Will"), Public()] = ()
    cargo: tuple[Lot, ...] = ()
    debt: Credits = 0
    days_in_prison: Annotated[Count, Public()] = 0
    natural_armour: Count = 0
    neutral: Annotated[bool, Label("On neither side"), Public()] = False
    yielded: Annotated[bool, Label("Has yielded"), Public()] = False
    weapon_power: Annotated[int | None, Between(1, 1000), Label("Power, if not full")] = None
    footing: Annotated[Footing, Public()] = Footing.OPEN
    mind_held: Annotated[bool, Unlisted(), Public()] = False
    timers: Annotated[Timers, Unlisted()] = Timers()
    animal: Annotated[bool, Label("An animal, with no speech"), Public()] = False
    grudge: Annotated[bool, Label("Bears a grudge"), Public()] = False
    trance: Annotated[Trance | None, Public()] = None
    stowed: Annotated[tuple[Weapon, ...], Label("Weapons put away")] = ()

    @property
    def allegiance(self) -> Side:
        return Side.FOE if self.hostile else Side.NEITHER if self.neutral else Side.PARTY

    def timed(self, **timers: int) -> Self:
        return self.changed(timers=self.timers.changed(**timers))

    def edited(self, before: Self) -> Self:
        """New armour is whole, and the coma follows the damage that is typed in."""
        if self.armour is not before.armour:
            return self.changed(pierced=())
        if self.held_by != before.held_by:
            return self.changed(strangled_for=0, choked=0)
        if self.trance is not before.trance:
            return self.timed(
                trance=self.trance.seconds(self.characteristics.strength) if self.trance else 0
            )
        if self.obeys != before.obeys:
            return self.timed(order=0).changed(mind_held=False)
        if (self.damage, self.resistance) == (before.damage, before.resistance):
            return self
        wakes = self.damage < self.resistance and self.condition is Condition.COMA
        condition = Condition.FIT if wakes else condition_of(self)
        return self.timed(worst=0, healing=0).changed(condition=condition)

    @property
    def body(self) -> tuple[int, ...]:
        """Strength, Dexterity and Endurance as they stand."""
        if self.boosted or Skill.WEAPON_PROSTHESIS in self._levels:
            return self.score("strength"), self.score("dexterity"), self.score("endurance")
        return self._physical

    @property
    def prowess(self) -> tuple[int | str, ...]:
        """What ranks fighters: their best threshold in close combat. The rest of the sheet breaks
        ties, so that a fight never turns on a name."""
        known, edition = self._prowess_by_edition, edition_key()
        if edition not in known:
            with quietly():
                best = max(self.body) + self.level(fighting_skill(in_hand(self)))
                aim = self.level(Skill.RANGED_COMBAT)
                known[edition] = best, aim, *self.body, self.weapon, self.armour, self.hostile
        return known[edition]

    @cached_property
    def _prowess_by_edition(self) -> dict[Hashable, tuple[int | str, ...]]:
        """Games with different house rules may share a sheet."""
        return {}

    @cached_property
    def resistance(self) -> int:
        body = self.characteristics
        return max(body.strength + body.dexterity + body.endurance, 1)

    @property
    def mental_resistance(self) -> int:
        return max(sum(self._mental), 1)

    @property
    def physical_evasion(self) -> int:
        return evasion_score(*self._physical)

    @property
    def mental_evasion(self) -> int:
        return evasion_score(*self._mental)

    @cached_property
    def _physical(self) -> tuple[int, ...]:
        body = self.characteristics
        return body.strength, body.dexterity, body.endurance

    @property
    def _mental(self) -> list[int]:
        return [self.characteristics.intelligence, self.characteristics.charm, self.score("will")]

    def score(self, characteristic: str) -> int:
        """A characteristic as it stands: with a weapon prosthesis and psi, less the Will spent."""
        score = int(getattr(self.characteristics, characteristic))
        if characteristic in (Characteristic.STRENGTH, Characteristic.DEXTERITY):
            if (arm := self.learned(Skill.WEAPON_PROSTHESIS)) > 0:
                score = prosthesis(score, arm)
        elif characteristic == Characteristic.WILL:
            return max(score - self.will_spent, 0)
        if characteristic in self.boosted:
            score += self.score(Characteristic.WILL)
        return min(score, 60)

    def level(self, skill: str) -> int:
        """A skill's level, or the penalty for lacking it."""
        level = self._levels.get(skill)
        return -UNSKILLED_PENALTY.value if level is None else level

    def learned(self, skill: str) -> int:
        """A skill's level where it can only help, so that lacking it costs nothing."""
        return max(self._levels.get(skill, 0), 0)

    def knows(self, skill: str) -> bool:
        return skill in self._levels

    @property
    def levels(self) -> dict[str, int]:
        return dict(self._levels)

    @cached_property
    def _levels(self) -> dict[str, int]:
        others = {line.name: line.level for line in self.other_skills}
        return others | {line.skill: line.level for line in self.skills}

    def grade_as(self, guild: Guild) -> int:
        return self.grade if self.guild is guild else 0

    def advice(self) -> list[str]:
        listed = [line.skill for line in self.skills]
        notes = [
            translate("{skill} stands twice, and the last line counts.", skill=skill.label)
            for skill in Skill
            if listed.count(skill) > 1
        ]
        notes += [
            translate("{skill} stops at level 6.", skill=discipline.label)
            for discipline in Discipline
            if self.learned(discipline) > HIGHEST
        ]
        if armour_modifier(self.armour) and Skill.SUIT not in listed:
            notes.append(translate("This armour needs the Suit skill."))
        if any(item.formec for item in self.items) and not self.knows(Skill.ROBOT_COMBAT):
            notes.append(translate("Wearing a formec needs the Robot combat skill."))
        if self.guild is Guild.PRIEST and self.weapon not in BARE:
            notes.append(translate("{name} is a priest, and has forsworn weapons.", name=self.name))
        return notes


def skills_of(who: Character) -> list[str]:
    return [*who.levels, *(skill for skill in Skill if skill not in who.levels)]


AnySkill = Annotated[str, Among(skills_of)]


def condition_of(who: Character) -> Condition:
    """No resistance left is a coma, even when the damage was typed on to the sheet."""
    spent = who.damage >= who.resistance and who.condition is not Condition.DEAD
    return Condition.COMA if spent else who.condition


def is_down(who: Character) -> bool:
    return who.condition in _DOWN or who.damage >= who.resistance or who.trance is Trance.SUSPENDED


def is_beaten(who: Character) -> bool:
    return who.yielded or is_down(who)


def entranced(who: Character, trance: Trance | None) -> Character:
    if not trance:
        event("{name} comes out of the trance.", name=who)
    seconds = trance.seconds(who.characteristics.strength) if trance else 0
    return who.timed(trance=seconds).changed(trance=trance)


def cooled(who: Character) -> Character:
    """Someone once the action is over. Only suspended animation outlasts it."""
    return entranced(who, None) if who.trance is Trance.THERMAL else who


def released(who: Character) -> Character:
    """Out of a hold, all that the strangling did fades."""
    if not (who.held_by or who.strangled_for or who.choked):
        return who
    if who.choked:
        reason("The strangling of {name} fades with the hold.", name=who, of=())
    event("{name} is no longer held.", name=who)
    return who.changed(held_by="", strangled_for=0, choked=0)


def obeying(who: Character, master: str, minutes: int, by_psi: bool = False) -> Character:
    if master:
        event("{name} obeys {other} for {count} min.", name=who, other=master, count=minutes)
    elif who.obeys:
        event("{name} no longer obeys {other}.", name=who, other=who.obeys)
    return who.timed(order=minutes * MINUTE).changed(obeys=master, mind_held=by_psi)


def freed(who: Character) -> Character:
    return obeying(who, "", 0)


def is_won_over(who: Character) -> bool:
    """Whether they have lost the influence that the game master set."""
    return who.influence_needed is not None and who.influence_lost >= who.influence_needed


def _none_works(items: Sequence[Item]) -> bool:
    return bool(items) and all(item.damage and item.state is not State.WORKING for item in items)


def is_jammed(who: Character, weapon: Weapon) -> bool:
    return bool(who.items) and _none_works([item for item in who.items if item.weapon is weapon])


def carried(who: Character) -> list[Weapon]:
    """The weapons that they could draw: working items, and those that they have put away."""
    working = (item.weapon for item in who.items if item.weapon and item.state is State.WORKING)
    return list(dict.fromkeys([*working, *(w for w in who.stowed if not is_jammed(who, w))]))


def holding(who: Character, weapon: Weapon) -> Character:
    """Someone with this weapon in hand. The last one stays on the sheet, if no item lists it."""
    elsewhere = {weapon, *BARE, *(item.weapon for item in who.items)}
    stowed = [other for other in Weapon if other in (*who.stowed, who.weapon)]
    return who.changed(weapon=weapon, stowed=[other for other in stowed if other not in elsewhere])


def formec_of(who: Character) -> Item | None:
    """The formec that they wear, working or not."""
    if not who.knows(Skill.ROBOT_COMBAT):
        return None
    return min((item for item in who.items if item.formec), key=_is_wrecked, default=None)


def _is_wrecked(formec: Item) -> bool:
    return formec.damage > formec.quality


def is_shielded(who: Character) -> bool:
    """Whether they fight from inside a formec that still works."""
    return (formec := formec_of(who)) is not None and not _is_wrecked(formec)


def is_unarmoured(who: Character) -> bool:
    """Whether their armour has broken down, or given way to a formec."""
    suits = [item for item in who.items if item.armour is who.armour]
    return formec_of(who) is not None or _none_works(suits)


def in_hand(who: Character) -> Weapon:
    """What they can fight with. Without the use of the limb, that is the other fist."""
    needed = LEGS if who.weapon is Weapon.FEET else ARMS
    usable = needed.isdisjoint(who.disabled) and not is_jammed(who, who.weapon)
    return who.weapon if usable else Weapon.FISTS


def wielded(who: Character, metres: int) -> Weapon:
    """What they strike with in close combat. A long weapon that has no room is a staff."""
    weapon = in_hand(who)
    return Weapon.STAFF if metres < ARMS_LENGTH and weapon in LONG else weapon


def can_reach(who: Character, metres: int) -> bool:
    """Whether they can strike this far in close combat."""
    return metres < ARMS_LENGTH or in_hand(who) not in BARE


def fighting_skill(weapon: Weapon) -> Skill:
    return Skill.UNARMED_COMBAT if weapon in BARE else Skill.CLOSE_COMBAT


def most_damage(who: Character, weapon: Weapon, at_most: int | None) -> int | None:
    """What a blow or a shot is pulled to, or the power that its weapon is set to."""
    power = who.weapon_power if weapon is who.weapon and weapon in ADJUSTABLE else None
    return at_most if power is None else power if at_most is None else min(power, at_most)


def metres_between(one: Character, other: Character) -> int:
    return abs(one.position - other.position)


def paying(who: Character, credits: int) -> Character:
    if credits > who.credits:
        raise RpgkitError(
            "This costs {price} credits, and {name} has {held}.",
            price=credits,
            name=who.name,
            held=who.credits,
        )
    if not spend(credits, "{n:credit|credits}", of=who):
        return who
    purse = ("", who.credits), ("", -credits)
    left = reason("{name} is left with {total:credit|credits}", *purse, name=who, of=who)
    return who.changed(credits=left)
