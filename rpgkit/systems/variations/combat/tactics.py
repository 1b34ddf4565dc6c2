"""The exact odds of a fight between two builds.

Unless wounds hinder, nothing that befalls one fighter changes what they do to the other. Each
one's fall is then worked out alone, over a few hundred states rather than their product.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Annotated, NamedTuple

from rpgkit.chance import Chance, die, sure, together
from rpgkit.rules import Between, Label, RpgkitError, Ruling, Term, rule
from rpgkit.systems.variations.basics.abilities import FULL_TRACK, action_ranks, wound_state
from rpgkit.systems.variations.basics.terms import Characteristic, FrameworkKind, Manoeuvre
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import blows, weapons
from rpgkit.systems.variations.combat.weapons import Exchange
from rpgkit.systems.variations.creation.prices import bought, charges_left, members, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import care

Turns = Annotated[int, Between(1, 24, usual=(1, 24)), Label("Turns at most")]
Hinder = Annotated[bool, Label("New wounds hinder (slower)")]

TACTICS = Ruling(
    "Fighters stand in reach, and attack on every action with what does most harm on average while "
    "its charges last. They switch on the Defences that they can concentrate on, and keep their "
    "other powers as the sheet has them. They recover only between turns. One who is down or in a "
    "critical state has lost. Jams, wear, backlashes and powers that do no damage are left out."
)
FRESH_WOUNDS = Ruling(
    "Wounds taken during the fight give no penalty, as the rulebook lets a game master decide. "
    "Counting them is exact too, but fits only small builds or a few turns.",
    switch="wounds_hinder",
)


class Policy(Term):
    OFFENSIVE = "offensive", "Offensive : bonus au combat", "Offensive: bonuses on Combat"
    DEFENSIVE = "defensive", "Défensive : bonus à la feinte", "Defensive: bonuses on dodge"


class Winner(Term):
    FIRST = "first", "Le premier"
    SECOND = "second", "Le second"
    NEITHER = "neither", "Aucun"


class Fight(NamedTuple):
    winner: Winner
    seconds: int


class Choice(NamedTuple):
    weapon: str
    manoeuvre: Manoeuvre | None
    to_dodge: int


class Body(NamedTuple):
    consciousness: int
    vitality: int
    celerity: int
    growth: int
    regeneration: int


class Health(NamedTuple):
    lost: int
    boxes: int
    growth_boxes: int
    barrier: bool


class Event(NamedTuple):
    """What befalls a side at one moment: a blow, a cost in Conscience, or else a recovery."""

    moment: int
    side: int
    blow: Exchange | None = None
    cost: int = 0


class End(NamedTuple):
    moment: int
    fallen: tuple[int, ...]


Pair = tuple[Health, Health]
State = Pair | End
DOWN = Health(-1, -1, -1, False)
# Within a second: the quicker one's blow and its cost, the slower one's, then the recovery.
_MOMENTS = 5
_NEVER = End(10**9, ())


def braced(who: Character) -> Character:
    """The sheet as a fight starts, with a place in the concentration left for an attack."""
    for key, item in bought(who).items():
        rivals = (
            members(who, item.framework)
            if item.framework and item.within is FrameworkKind.ALTERNATIVE
            else []
        )
        in_the_way = item.power.kind == "barrier" and not item.find("permeable")
        if in_the_way or any(map(weapons.deals_damage, rivals)):
            who = with_power(who, key, active=False)
        elif item.power.kind in ("defence", "barrier") and not any(r.power.active for r in rivals):
            raised = with_power(who, key, active=True)
            if values(raised).concentration() < values(who).score(Characteristic.DISCERNMENT):
                who = raised
    return who.changed(stance={})


def choices(who: Character, foe: Character, policy: Policy) -> list[Choice]:
    """Every way to attack, the most harmful first."""

    def harm(choice: Choice) -> Fraction:
        found = weapons.exchange(who, choice.weapon, foe, choice.manoeuvre, 0, choice.to_dodge)
        chance, full = _resolved(found), max(values(foe).consciousness, 1)
        mean = (
            chance.map(lambda a: FULL_TRACK * a.consciousness_lost + full * a.boxes).odds().mean()
        )
        return Fraction(int(mean.numerator), int(mean.denominator))

    found = []
    for weapon in weapons.weapons_of(who):
        item = bought(who).get(weapon)
        if item and (item.power.jammed or "self_only" in item.kinds):
            continue
        for manoeuvre in (None, *weapons.manoeuvres_with(who, weapon)):
            bonus = weapons.combat_bonus(who, item, manoeuvre is not None, to_dodge=True)
            found.append(Choice(weapon, manoeuvre, bonus * (policy is Policy.DEFENSIVE)))
    return sorted(found, key=harm, reverse=True)


def _while_charges_last(who: Character, ranked: Sequence[Choice]) -> Iterator[Choice]:
    for choice in ranked:
        item = bought(who).get(choice.weapon)
        while not item or charges_left(who, item) != 0:
            yield choice
            if item and item.find("charges"):
                who = with_power(who, item.key, used=item.power.used + 1)
                item = bought(who)[item.key]


def _events(
    side: int, who: Character, foe: Character, ranked: Sequence[Choice], turns: int
) -> Iterator[Event]:
    now, attacks = values(who), _while_charges_last(who, ranked)
    due, slower = action_ranks(now.celerity), now.initiative < values(foe).initiative
    known: dict[Choice, tuple[Exchange, int]] = {}
    for second in range(10 * turns + 1):
        moment = _MOMENTS * second
        if (second % 10 or 10) in due:
            choice = next(attacks)
            if choice not in known:
                blow = weapons.exchange(
                    who, choice.weapon, foe, choice.manoeuvre, 0, choice.to_dodge
                )
                known[choice] = blow, now.upkeep(bought(who).get(choice.weapon))
            blow, cost = known[choice]
            yield Event(moment + 2 * slower, 1 - side, blow)
            yield from [Event(moment + 2 * slower + 1, side, cost=cost)] * bool(cost)
        if second % 10 == 0:
            yield Event(moment + _MOMENTS - 1, side)


@lru_cache(maxsize=256)
def _resolved(found: Exchange) -> Chance[blows.Attack]:
    return blows.resolve(*found)


def _hurt(body: Body, health: Health, lost: int, boxes: int = 0, broken: bool = False) -> Health:
    track, extra = care.filled(health.boxes, health.growth_boxes, boxes, body.growth)
    if health.lost + lost >= body.consciousness or track >= FULL_TRACK:
        return DOWN
    return Health(health.lost + lost, track, extra, health.barrier and not broken)


@lru_cache(maxsize=4096)
def _recovered(body: Body, health: Health) -> Health:
    healed = care.regenerated(health.boxes, body.vitality, body.celerity, body.regeneration)
    track = care.cleared(health.boxes, health.growth_boxes, healed)
    return Health(max(health.lost - max(body.vitality, 0), 0), *track, health.barrier)


@lru_cache(maxsize=4096)
def _struck(body: Body, health: Health, blow: Exchange, penalty: int) -> Chance[Health]:
    guard = blow.guard if health.barrier else blow.guard._replace(barrier=0)
    chance = _resolved(blow._replace(to_hit=blow.to_hit + penalty, guard=guard))
    return chance.map(
        lambda a: _hurt(body, health, a.consciousness_lost, a.boxes, a.barrier_broken)
    )


_PENALTIES = [wound_state(boxes).penalty for boxes in range(FULL_TRACK)]


def _course(bodies: Sequence[Body], start: Pair, events: Sequence[Event]) -> Chance[End]:
    """Play the events in order, until someone falls."""

    @lru_cache(maxsize=2048)
    def exchange(pair: Pair, landing: tuple[Exchange | None, ...]) -> Chance[State]:
        sides = []
        for side, blow in enumerate(landing):
            penalty = _PENALTIES[pair[1 - side].boxes] - _PENALTIES[start[1 - side].boxes]
            sides.append(
                _struck(bodies[side], pair[side], blow, penalty) if blow else sure(pair[side])
            )
        return together(*sides)

    def step(
        since: int, quiet: Sequence[Event], landing: tuple[Exchange | None, ...], state: State
    ) -> Chance[State]:
        if isinstance(state, End):
            return sure(state)
        if DOWN in state:
            return sure(End(since, tuple(side for side in (0, 1) if state[side] == DOWN)))
        pair = list(state)
        for position, (moment, side, _, cost) in enumerate(quiet, 1):
            body = bodies[side]
            pair[side] = _hurt(body, pair[side], cost) if cost else _recovered(body, pair[side])
            if DOWN in pair and not any(later.moment == moment for later in quiet[position:]):
                return sure(End(moment, tuple(side for side in (0, 1) if pair[side] == DOWN)))
        return exchange((pair[0], pair[1]), landing) if landing else sure(_NEVER)

    chance: Chance[State] = sure(start)
    since = -1
    for moment in [*sorted({event.moment for event in events if event.blow}), _NEVER.moment]:
        quiet = sorted((e for e in events if since < e.moment < moment), key=lambda e: e.moment)
        due = {event.side: event.blow for event in events if event.moment == moment}
        chance = chance.then(partial(step, since, quiet, (due.get(0), due.get(1)) if due else ()))
        since = moment
    return chance  # type: ignore[return-value]


@lru_cache(maxsize=8)
def _alone(side: int, body: Body, health: Health, events: tuple[Event, ...]) -> Chance[End]:
    fresh = Health(0, 0, 0, False)
    return _course((body, body), (fresh, health) if side else (health, fresh), events)


def _first_of(ends: tuple[End, ...]) -> End:
    one, other = ends
    return End(one.moment, one.fallen + other.fallen) if one.moment == other.moment else min(ends)


def _verdict(turns: int, end: End) -> Chance[Fight]:
    seconds = min(end.moment // _MOMENTS, 10 * turns) + 1
    if len(end.fallen) == 1:
        return sure(Fight(Winner.FIRST if end.fallen[0] else Winner.SECOND, seconds))
    if not end.fallen or end.moment % _MOMENTS % 2:
        return sure(Fight(Winner.NEITHER, seconds))
    # Each would fell the other on the same rank, so the roll for the order decides.
    lead = die(6) - die(6)
    return lead.bands((-1, Winner.SECOND), (0, Winner.NEITHER), otherwise=Winner.FIRST).map(
        lambda winner: Fight(winner, seconds)
    )


def line_up(
    first: Character, second: Character, policies: Sequence[Policy]
) -> tuple[list[Character], list[list[Choice]]]:
    """Both sheets, each in the stance of its best attack, and the attacks of each."""
    for who in (first, second):
        care.require_standing(who)
        if values(who).boxes >= FULL_TRACK:
            raise RpgkitError("{name} is down, and cannot act.", name=who.name)
    sheets = [braced(first), braced(second)]
    ranked = [choices(sheets[side], sheets[1 - side], policies[side]) for side in (0, 1)]
    return [
        who.changed(stance=weapons.stance_after(bought(who).get(weapon), manoeuvre, to_dodge))
        for who, ((weapon, manoeuvre, to_dodge), *_) in zip(sheets, ranked, strict=True)
    ], ranked


@rule(
    title="A fight between two builds",
    headline=("winner", Winner.FIRST),
    example={"first": "Cinder", "second": "Sister Maud"},
    rulings=[TACTICS, FRESH_WOUNDS, blows.REBUILT],
)
def duel(
    first: Character,
    second: Character,
    policy: Policy = Policy.OFFENSIVE,
    second_policy: Policy = Policy.OFFENSIVE,
    turns: Turns = 12,
    wounds_hinder: Hinder = False,
) -> Chance[Fight]:
    """Two characters trade blows, rank by rank, until one falls. Since both recover, a fight may
    never end: neither wins if both still stand after the last turn."""
    sheets, ranked = line_up(first, second, (policy, second_policy))
    events = [
        e
        for side in (0, 1)
        for e in _events(side, sheets[side], sheets[1 - side], ranked[side], turns)
    ]
    bodies, healths = [], []
    for who in sheets:
        now = values(who)
        growth, regeneration = now.altered("extra_boxes"), now.levels("regeneration")
        full = now.consciousness + who.consciousness_lost
        bodies.append(Body(full, now.vitality, now.celerity, growth, regeneration))
        healths.append(
            Health(
                who.consciousness_lost, now.boxes, who.growth_boxes, bool(now.running("barrier"))
            )
        )
    if wounds_hinder:
        end = _course(bodies, (healths[0], healths[1]), events)
    else:
        falls = (
            _alone(s, bodies[s], healths[s], tuple(e for e in events if e.side == s))
            for s in (0, 1)
        )
        end = together(*falls).map(_first_of)
    return end.then(partial(_verdict, turns))
