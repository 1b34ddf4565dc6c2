"""The exact course of a duel, from the very functions that the moves call.

A duel of twelve turns passes through millions of scenes, too many to run each move on. But unless
wounds hinder, nothing that befalls one fighter changes what they do to the other, so each one's
fall is worked out alone, over a few hundred states rather than their product.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from rpgkit.chance import Chance, sure, together
from rpgkit.rules import edition_key
from rpgkit.systems.variations.basics.abilities import (
    FULL_TRACK,
    TURNS_A_MINUTE,
    action_ranks,
    wound_state,
)
from rpgkit.systems.variations.character import Character
from rpgkit.systems.variations.combat import blows, guards
from rpgkit.systems.variations.combat.choices import Choice
from rpgkit.systems.variations.combat.guards import Exchange
from rpgkit.systems.variations.creation.purchases import bought, charges_left, with_power
from rpgkit.systems.variations.creation.values import values
from rpgkit.systems.variations.health import marks
from rpgkit.systems.variations.settings import TEN_BOXES_KILL


class Body(NamedTuple):
    """The dice call what follows later, so all that a house rule bears on is read into this."""

    consciousness: int
    vitality: int
    growth: int
    ten_boxes_kill: bool
    # By the boxes filled: the penalty, and what a turn regenerates, then one that ends a minute.
    penalties: tuple[int, ...]
    regenerated: tuple[tuple[int, int], ...]
    # The standard roll, or a variant's.
    edition: Hashable


def body_of(who: Character) -> Body:
    now, track = values(who), range(FULL_TRACK)
    healing = now.vitality, now.celerity, now.levels("regeneration")
    return Body(
        now.consciousness + who.consciousness_lost,
        now.vitality,
        now.altered("extra_boxes"),
        TEN_BOXES_KILL.value,
        tuple(wound_state(boxes).penalty for boxes in track),
        tuple(
            (marks.regenerated(n, *healing, False), marks.regenerated(n, *healing, True))
            for n in track
        ),
        edition_key(),
    )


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
    on_the_minute: bool = False


class End(NamedTuple):
    moment: int
    fallen: tuple[int, ...]


Pair = tuple[Health, Health]
State = Pair | End
DOWN = Health(-1, -1, -1, False)
# Within a second: the quicker one's blow and its cost, the slower one's, then the recovery.
MOMENTS = 5
_NEVER = End(10**9, ())


def _while_charges_last(who: Character, ranked: Sequence[Choice]) -> Iterator[Choice]:
    for choice in ranked:
        item = bought(who).get(choice.weapon)
        while not item or charges_left(who, item) != 0:
            yield choice
            if item and item.find("charges"):
                who = with_power(who, item.key, used=item.power.used + 1)
                item = bought(who)[item.key]


def events_of(
    side: int, who: Character, foe: Character, ranked: Sequence[Choice], turns: int
) -> Iterator[Event]:
    now, attacks = values(who), _while_charges_last(who, ranked)
    due, slower = action_ranks(now.celerity), now.initiative < values(foe).initiative
    known: dict[Choice, tuple[Exchange, int]] = {}
    for second in range(10 * turns + 1):
        moment = MOMENTS * second
        if (second % 10 or 10) in due:
            choice = next(attacks)
            if choice not in known:
                blow = guards.exchange(
                    who, foe, choice.weapon, choice.manoeuvre, 0, choice.to_dodge
                )
                known[choice] = blow, now.upkeep(bought(who).get(choice.weapon))
            blow, cost = known[choice]
            yield Event(moment + 2 * slower, 1 - side, blow)
            if cost:
                yield Event(moment + 2 * slower + 1, side, cost=cost)
        if second % 10 == 0:
            turn = second // 10 + 1
            yield Event(moment + MOMENTS - 1, side, on_the_minute=turn % TURNS_A_MINUTE == 0)


def _hurt(body: Body, health: Health, lost: int, boxes: int = 0, broken: bool = False) -> Health:
    track, extra = marks.filled(health.boxes, health.growth_boxes, boxes, body.growth)
    killed = body.ten_boxes_kill and boxes >= FULL_TRACK
    if health.lost + lost >= body.consciousness or track >= FULL_TRACK or killed:
        return DOWN
    return Health(health.lost + lost, track, extra, health.barrier and not broken)


@lru_cache(maxsize=4096)
def _recovered(body: Body, health: Health, on_the_minute: bool) -> Health:
    healed = body.regenerated[health.boxes][on_the_minute]
    track = marks.cleared(health.boxes, health.growth_boxes, healed)
    return Health(max(health.lost - max(body.vitality, 0), 0), *track, health.barrier)


@lru_cache(maxsize=4096)
def _struck(body: Body, health: Health, blow: Exchange, penalty: int) -> Chance[Health]:
    guard = blow.guard if health.barrier else blow.guard.breached()
    chance = blows.resolve(*blow._replace(to_hit=blow.to_hit + penalty, guard=guard))
    return chance.map(
        lambda a: _hurt(body, health, a.consciousness_lost, a.boxes, a.barrier_broken)
    )


def course(bodies: Sequence[Body], start: Pair, events: Sequence[Event]) -> Chance[End]:
    """Play the events in order, until someone falls."""

    @lru_cache(maxsize=2048)
    def exchange(pair: Pair, landing: tuple[Exchange | None, ...]) -> Chance[State]:
        sides = []
        for side, blow in enumerate(landing):
            penalties = bodies[1 - side].penalties
            penalty = penalties[pair[1 - side].boxes] - penalties[start[1 - side].boxes]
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
        for position, (moment, side, _, cost, minute) in enumerate(quiet, 1):
            body = bodies[side]
            pair[side] = (
                _hurt(body, pair[side], cost) if cost else _recovered(body, pair[side], minute)
            )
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
def alone(side: int, body: Body, health: Health, events: tuple[Event, ...]) -> Chance[End]:
    fresh = Health(0, 0, 0, False)
    return course((body, body), (fresh, health) if side else (health, fresh), events)


def first_of(ends: tuple[End, ...]) -> End:
    one, other = ends
    return End(one.moment, one.fallen + other.fallen) if one.moment == other.moment else min(ends)
