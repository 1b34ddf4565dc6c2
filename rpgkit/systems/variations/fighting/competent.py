"""How players who know the game fight. Each choice is the one that leaves the best prospects."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf
from operator import itemgetter
from typing import Any, NamedTuple

from rpgkit.rules import Habit, Invitation, RpgkitError, Situation, Tactic, step
from rpgkit.systems.variations.basics.abilities import FULL_TRACK
from rpgkit.systems.variations.basics.terms import Period
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import actions, guards, ranks, weapons
from rpgkit.systems.variations.creation.build import Stance
from rpgkit.systems.variations.creation.purchases import bought
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.fighting import effects
from rpgkit.systems.variations.fighting.forms import (
    EASY,
    Fighter,
    Pose,
    Way,
    fighter_of,
    form_of,
    pose_of,
    threat,
    toll,
)
from rpgkit.systems.variations.fighting.prospects import (
    best_plan,
    blows_before,
    harm_of,
    outlooks,
    tolls,
    turns_at,
)
from rpgkit.systems.variations.health.marks import pace_of
from rpgkit.systems.variations.powers import afflictions, aiming, areas, escapes, switches, timers

# The metres between two enemies, for an area.
SPACING = 2
# How much of a dodge's worth counts, for the enemy's first target and for the others. In a group,
# a blow that is turned away may go to a friend.
_IF_FIRST, _IF_NOT = 0.7, 0.25
# What a switch or a charge must gain.
_A_CLEAR_GAIN = 1.05
_BREATHLESS = pose_of(Stance(recovering=True))

# A move's worth, and what names it. Only the best is ever named.
Option = tuple[float, Callable[[], Invitation]]


class Habits(NamedTuple):
    aims: bool = True
    dodges: bool = True
    rests: bool = True
    switches: bool = True
    hinders: bool = True


class Decision:
    """One fighter's action, with each option's worth in turns of a whole side's attacks."""

    def __init__(self, seen: Situation, who: Character, habits: Habits) -> None:
        self.seen, self.who, self.habits, self.combat = seen, who, habits, seen.scene.combat
        self.ours, self.theirs = (
            list(map(fighter_of, seen.friends)),
            list(map(fighter_of, seen.enemies)),
        )
        self.place = [friend.name for friend in seen.friends].index(who.name)
        self.me = self.ours[self.place]
        self.us, self.them = outlooks(self.ours, self.theirs)
        self._risks: dict[Pose, float] = {}
        rank, waiting, form = self.combat.rank, self.combat.waiting, self.me.form
        self._coming = [
            (foe, count)
            for foe, sheet in zip(self.theirs, seen.enemies, strict=True)
            if (count := blows_before(rank, form, foe.form, sheet.name in waiting))
        ]
        self._coming_back = form.recovery if rank == ranks.LAST_RANK else 0
        is_first = self.us.left[self.place] == max(self.us.left)
        self._exposed = (_IF_FIRST if is_first else _IF_NOT) if self.ours[1:] else 1

    def best(self) -> Invitation | None:
        options = [*self._attacks(), *self._powers()]
        has_a_use = any(worth > -self._risk(EASY) for worth, _ in options)
        if self.me.form.is_bound:
            return max(options, key=itemgetter(0))[1]() if has_a_use else None
        if not options or (self.habits.dodges and self._may_stand_back()):
            guard = self.me.form.guard
            options.append((-self._price(guard), partial(_guarding, self.who, guard)))
        return max([*options, *self._rest()], key=itemgetter(0))[1]()

    def _may_stand_back(self) -> bool:
        """Whoever does most of their side's harm must go on, unless the blows come thick."""
        usual = sum(foe.form.pace for foe in self.theirs) / max(self.me.form.pace, 1)
        is_needed = self.us.shares[self.place] == max(self.us.shares)
        return not is_needed or sum(count for _, count in self._coming) > usual

    def _risk(self, pose: Pose) -> float:
        """What the enemy will take of this fighter before their next action."""
        if pose not in self._risks:
            taken = sum(n * threat(foe.form, foe.penalty, self.me, pose) for foe, n in self._coming)
            self._risks[pose] = self._exposed * taken * self.us.worth(self.place)
        return self._risks[pose]

    def _gain(self, consciousness: int) -> float:
        """The worth of having more Conscience, or less."""
        after = self.me.with_more(consciousness)
        turns = turns_at(sum(tolls(self.theirs, after)), after, False)
        return (turns - self.us.turns[self.place]) * self.us.left[self.place]

    def _price(self, way: Way) -> float:
        risk = self._risk(way.pose if self.habits.dodges else EASY)
        return risk + self._toil(way.cost) if way.cost else risk

    def _toil(self, cost: int) -> float:
        """What it is worth to be spared a cost, once any free recovery has come."""
        lost = self.who.consciousness_lost
        back = min(self._coming_back, lost)
        return self._gain(back) - self._gain(min(self._coming_back, lost + cost) - cost)

    def _affords(self, way: Way) -> bool:
        return way.cost < self.me.consciousness

    def _attacks(self) -> Iterator[Option]:
        form, penalty, _, _ = self.me
        poses = [pose_of(foe.stance) for foe in self.seen.enemies]
        tolls_now = [threat(form, penalty, *each) for each in zip(self.theirs, poses, strict=True)]
        if self.habits.aims:
            worths = [share * self.them.worth(place) for place, share in enumerate(tolls_now)]
        else:
            worths = [
                (share > 0) / foe.consciousness
                for share, foe in zip(tolls_now, self.theirs, strict=True)
            ]
        aim = worths.index(max(worths))
        least, most = self._dodges()
        for way in form.attacks:
            if not (self._affords(way) and least <= way.to_dodge <= most):
                continue
            reached = self._reached(way, aim) if way.item and way.item.find("area") else [(aim, 0)]
            harm = 0.0
            for foe, metres in reached:
                taken = toll(form, penalty, way, self.theirs[foe], poses[foe], metres)
                harm += taken * self.them.worth(foe)
            if harm:
                harm /= _A_CLEAR_GAIN if way.has_charges else 1
                yield harm - self._price(way), partial(self._striking, way, reached)

    def _dodges(self) -> tuple[float, float]:
        """How much of a bonus may go to the dodge. Outlasting charges takes a steady guard."""
        if not self.habits.dodges:
            return 0, 0
        if not any(foe.form.charges for foe in self.theirs):
            return 0, inf
        plan = best_plan(self.me, tuple(foe.rested() for foe in self.theirs))
        return plan.to_dodge * plan.can_hurt, inf

    def _reached(self, way: Way, aim: int) -> list[tuple[int, int]]:
        """The enemies in an area, with their metres from its centre. They stand in a row."""
        assert way.item
        extent = areas.extent_of(self.who, way.item, areas.Shape.CIRCLE, None)
        others = [
            place for place in range(len(self.theirs)) if place != aim and self.habits.hinders
        ]
        row = [(foe, SPACING * ((n + 1) // 2)) for n, foe in enumerate([aim, *others])]
        return row[:1] + [(foe, metres) for foe, metres in row[1:] if metres <= extent]

    def _striking(self, way: Way, reached: list[tuple[int, int]]) -> Invitation:
        name, enemies = self.who.name, self.seen.enemies
        more: dict[str, Any] = {"to_dodge": way.to_dodge} if way.to_dodge else {}
        if reached[1:] and not way.manoeuvre:
            targets = [{"name": enemies[foe].name, "metres": metres} for foe, metres in reached]
            more = {"intent": more} if more else {}
            return areas.strike_many.invite(who=name, power=way.weapon, targets=targets, **more)
        more |= {"manoeuvre": way.manoeuvre} if way.manoeuvre else {}
        target = enemies[reached[0][0]].name
        return actions.strike.invite(who=name, target=target, weapon=way.weapon, **more)

    def _powers(self) -> Iterator[Option]:
        """Bonds, blindness and drains for the enemy, and boosts for friends."""
        for way in effects.powers_of(self.me.form) if self.habits.hinders else ():
            assert way.item
            people = self.seen.friends if effects.helps(way) else self.seen.enemies
            for place, target in enumerate(people if self._affords(way) else ()):
                is_barred = way.item.find("self_only") and target is not self.who
                if is_barred or (target.conditions and _is_done(self.who, way, target)):
                    continue
                if (worth := self._effect(way, place, target)) > 0:
                    given = {"who": self.who.name, "power": way.weapon, "target": target.name}
                    yield worth - self._price(way), partial(aiming.use_power.invite, **given)

    def _effect(self, way: Way, place: int, target: Character) -> float:
        helps = effects.helps(way)
        side, others = (self.ours, self.theirs) if helps else (self.theirs, self.ours)
        outlook, before = self.us if helps else self.them, side[place]
        damage = (target.consciousness_lost, target.boxes) if helps else (0, 0)
        likely = effects.likely(self.me.form, self.me.penalty, way, before.form, *damage)
        if not likely:
            return 0
        after, lasts = likely.on(before), outlook.turns[place]
        was, now = harm_of(before, others), harm_of(after, others)
        change = outlook.shares[place] * (now / was - 1) if was else float(now > 0)
        if after.form.is_bound and not helps:
            # Bonds shield their prisoner, so they serve only while others are being felled.
            free = [n for n, foe in enumerate(side) if n != place and not foe.form.is_bound]
            return -likely.chance * change * min(likely.turns, sum(outlook.turns[n] for n in free))
        left = outlook.left[place]
        falls = sum(
            t for t, ahead in zip(outlook.turns, outlook.left, strict=True) if ahead >= left
        )
        longer = turns_at(sum(tolls(others, after)), after, not helps) - lasts
        worth = change * min(likely.turns, falls) + longer * left * min(likely.turns / falls, 1)
        return likely.chance * (worth if helps else -worth)

    def _rest(self) -> Iterator[Option]:
        who, form, combat = self.who, self.me.form, self.combat
        owed = who.consciousness_lost - self._coming_back
        if owed <= 0 or not self.habits.rests or not _can_rest(self.seen, who):
            return
        yet_to_act = [foe for foe in self.seen.enemies if foe.name in combat.waiting]
        unspoilt = (1 - self._exposed) ** len(yet_to_act)
        worth = unspoilt * self._gain(min(owed, form.recovery)) - self._risk(_BREATHLESS)
        yield worth, partial(ranks.recover.invite, who=who.name)


def _is_done(who: Character, way: Way, target: Character) -> bool:
    assert way.item
    is_bound = way.item.power.kind == "paralysis" and values(target).suffering("paralysis")
    return bool(is_bound or afflictions.earlier_effect(target, who, way.item))


def _can_rest(seen: Situation, who: Character) -> bool:
    combat, now = seen.scene.combat, values(who)
    is_spent = who.name in combat.hurt or who.name in combat.half_spent
    return not (is_spent or now.upkeep() or now.has_on("tiring"))


def _guarding(who: Character, way: Way) -> Invitation:
    more: dict[str, Any] = {"manoeuvre": way.manoeuvre} if way.manoeuvre else {}
    more |= {"to_dodge": way.to_dodge} if way.to_dodge else {}
    return actions.take_action.invite(who=who.name, **more)


def _switch(seen: Situation, who: Character) -> Invitation | None:
    """A switch takes no time. Each must leave a better plan on the real sheet, so they end."""
    me = fighter_of(who)
    if not me.form.switches or me.form.is_bound:
        return None
    enemies = tuple(fighter_of(foe).rested() for foe in seen.enemies)
    can_hurt, worth, _ = best_plan(me, enemies)

    def is_better(then: Fighter) -> bool:
        stands = then.consciousness > then.form.upkeep and then.boxes > 0
        return stands and best_plan(then, enemies)[:2] > (can_hurt, worth * _A_CLEAR_GAIN)

    guesses = {key: me.taking(form, who.growth_boxes) for key, form in me.form.switches.items()}
    promising = [key for key in guesses if is_better(guesses[key])]
    for key in sorted(promising, key=lambda key: best_plan(guesses[key], enemies), reverse=True):
        with suppress(RpgkitError):
            scenes = step(seen.scene, switches.switch_power, who=who.name, power=key).odds()
            if any(is_better(fighter_of(after[who.name])) for after in scenes):
                return switches.switch_power.invite(who=who.name, power=key)
    return None


def _breaking_free(seen: Situation, who: Character) -> Invitation:
    weapon, now = escapes.strongest(seen.scene, who), values(who)
    is_too_dear = now.upkeep(bought(who).get(weapon)) >= now.consciousness
    return escapes.break_free.invite(
        who=who.name, weapon=weapons.BARE_HANDS if is_too_dear else weapon
    )


def _act(seen: Situation, who: Character, habits: Habits) -> Invitation:
    if habits.switches and (switch := _switch(seen, who)):
        return switch
    is_caged = values(who).walled and guards.cage_of(who) and not fighter_of(who).form.attacks
    move = None if is_caged else Decision(seen, who, habits).best()
    return move or _breaking_free(seen, who)


def roll_what_is_due(seen: Situation) -> Invitation | None:
    due = timers.ready_now(seen.scene) if seen.scene.due else {}
    return timers.resolve_due.invite(which=next(iter(due))) if due else None


def _react(seen: Situation, habits: Habits) -> Invitation | None:
    """The dazed spend their actions on coming round, while their side fights on."""
    if move := roll_what_is_due(seen):
        return move
    combat = seen.scene.combat
    if not (habits.rests and combat and seen.friends and seen.enemies):
        return None
    for who in seen.fallen:
        is_dazed = who.name in combat.waiting and pace_of(who) is Period.ACTION
        if is_dazed and values(who).boxes < FULL_TRACK and _can_rest(seen, who):
            return ranks.recover.invite(who=who.name)
    return None


def is_sensible(seen: Situation, move: Invitation) -> bool:
    """Resting needs a loss, and a power a target on whom a forecast can see it work."""
    given = move.arguments
    who = seen.scene[given["who"]]
    if move.rule.name == ranks.recover.name:
        return bool(who.consciousness_lost)
    if move.rule.name != aiming.use_power.name:
        return True
    form = form_of(who)
    for way in (way for way in effects.powers_of(form) if way.weapon == given["power"]):
        for target in seen.friends if effects.helps(way) else seen.enemies:
            if target.name == given.get("target"):
                damage = (target.consciousness_lost, target.boxes) if effects.helps(way) else (0, 0)
                return bool(effects.likely(form, 0, way, form_of(target), *damage))
    return False


def _with(habits: Habits) -> Tactic:
    return Tactic(
        "competent",
        "Each side first fells whoever does most harm for the time that they take. Each fighter "
        "switches on what helps, weighs every attack against the dodge that it leaves, and catches "
        "their breath when that pays.",
        partial(_act, habits=habits),
        "It leaves out distance, knockback, delayed attacks, and what the game master decides, "
        "such as an order or fighting blind. An area finds enemies 2 m apart, and no friend. A tie "
        "in Celerity goes to the side that acts first.",
        react=partial(_react, habits=habits),
        solvable=False,
    )


COMPETENT = replace(
    _with(Habits()),
    habits=(
        Habit("Picking the right target", _with(Habits(aims=False))),
        Habit("Minding the dodge", _with(Habits(dodges=False))),
        Habit("Catching one's breath", _with(Habits(rests=False))),
        Habit("Switching the right powers on", _with(Habits(switches=False))),
        Habit("Using bonds, drains and areas", _with(Habits(hinders=False))),
    ),
)
