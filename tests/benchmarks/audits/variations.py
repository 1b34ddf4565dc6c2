"""Variations' close fights, and best play in a duel, from the rulebook alone [495-640, 721-790].

Fresh fighters take long to fell and are seldom well matched, so most of these are worn already.
In a duel, the foe always strikes with all it has, and the hero goes first on a tie.
"""

from collections import Counter
from functools import cache
from itertools import product
from typing import NamedTuple

from rpgkit.play.forecasting.questions import read_tactic
from rpgkit.rules import named
from rpgkit.systems import variations
from tests.benchmarks.audit import question
from tests.systems.variations.tables import power

SHEETS = [*variations.SYSTEM.ready_made, *variations.SYSTEM.opponents]


def worn(tenths, *people):
    """Sheets that have lost so many tenths of their Conscience and of their boxes."""
    sheets = (named(SHEETS, who) for who in people)
    return [
        who.changed(
            consciousness_lost=4 * who.characteristics.vitality * tenths // 10, boxes=tenths
        )
        for who in sheets
    ]


CINDER, MAUD, BOLLARD = "Cinder", "Sister Maud", "Bollard"
GUNNER, HARPOONER, CALLER = "Salvage gunner", "Harpooner", "Fog caller"
CLOSE_FIGHTS = [
    (worn(4, CINDER), worn(7, HARPOONER)),
    (worn(2, CINDER, MAUD), worn(7, CALLER)),
    (worn(5, BOLLARD), worn(7, "Stoker")),
    (worn(7, BOLLARD, CINDER), worn(7, HARPOONER, GUNNER)),
    (worn(6, BOLLARD), [*worn(6, HARPOONER), "Night watchman"]),
    ([BOLLARD], [CALLER]),
    ([BOLLARD], worn(6, "Dredger")),
    (worn(7, BOLLARD, CINDER), worn(6, CALLER)),
    (worn(3, BOLLARD, MAUD), worn(7, HARPOONER, CALLER)),
    (worn(7, MAUD), worn(1, GUNNER)),
    (worn(6, BOLLARD), worn(6, HARPOONER)),
    (worn(6, BOLLARD), worn(6, CALLER)),
    (worn(6, BOLLARD), worn(6, HARPOONER, GUNNER)),
    (worn(6, BOLLARD), worn(6, HARPOONER, "Night watchman")),
    (worn(6, BOLLARD, MAUD), worn(7, "Dredger")),
    (worn(7, BOLLARD), worn(4, "Lamplighter", GUNNER)),
    (worn(7, BOLLARD, CINDER, MAUD), worn(7, "Stoker")),
    (worn(7, CINDER), worn(4, GUNNER)),
    (worn(7, MAUD), worn(7, HARPOONER)),
    (worn(7, CINDER, MAUD), worn(5, HARPOONER)),
]


class Duellist(NamedTuple):
    """Each attack is its damage level, what it adds to Combat and to the dodge, and its cost.
    `guard` is what an action with no attack adds to the dodge."""

    vitality: int
    combat: int
    dodge: int
    celerity: int
    defence: int
    attacks: tuple
    guard: int = 0


def sharing(bonus, level, combat=0, dodge=0, cost=0):  # 782
    return tuple((level, combat + bonus - n, dodge + n, cost) for n in range(bonus + 1))


STAFF = (*sharing(0, 8), *sharing(2, 10, dodge=1), *sharing(2, 11, combat=-1))
TWINS = {
    CINDER: Duellist(3, 9, 5, 3, 3, sharing(2, 9), guard=2),
    MAUD: Duellist(3, 9, 5, 3, 2, STAFF, guard=6),
    "Sprinter": Duellist(3, 9, 3, 3, 0, (*sharing(0, 7), *sharing(0, 12, cost=2))),
    "Night watchman": Duellist(3, 9, 3, 2, 0, sharing(0, 7)),
    GUNNER: Duellist(3, 10, 4, 3, 2, sharing(0, 9)),
    "Lamplighter": Duellist(4, 10, 6, 3, 3, sharing(0, 11)),
}
SHEETS.append(
    variations.Character(
        name="Sprinter",
        characteristics={"vitality": 3, "dexterity": 3, "celerity": 3},
        powers=[power("ranged_attack", 7), power("ranged_attack", 12, "exhausting", name="Surge")],
    )
)
DUELS = [
    (CINDER, 7, GUNNER, 6),
    (MAUD, 8, GUNNER, 5),
    (MAUD, 6, "Lamplighter", 8),
    ("Sprinter", 7, "Night watchman", 4),
    ("Sprinter", 6, GUNNER, 7),
]
RANKS = {2: (5, 10), 3: (4, 8, 10)}
MOST_TURNS = 100


def to_odd(number, divisor):  # 150
    below, rest = divmod(number, divisor)
    return below + (2 * rest > divisor or (2 * rest == divisor and below % 2 == 0))


@cache
def damage(level):  # 174-194
    dice, rest = divmod(level - 1, 4)
    throws = list(product(*[range(1, 7)] * dice, range(1, 4) if rest >= 2 else [0]))
    return [(n + rest % 2, ways / len(throws)) for n, ways in Counter(map(sum, throws)).items()]


@cache
def struck(victim, health, needed, level):
    """The victim's Conscience lost and boxes after a blow, or None if they are down."""
    hits = sum(a + b <= min(max(needed, 2), 11) for a, b in product(range(1, 7), repeat=2)) / 36
    after = Counter({health: 1 - hits})
    for rolled, share in damage(level):
        harm = max(rolled - victim.defence - to_odd(victim.vitality, 3), 0)
        lost, boxes = health[0] + harm, health[1] + to_odd(harm, victim.vitality)
        after[(lost, boxes) if lost < 4 * victim.vitality and boxes < 10 else None] += hits * share
    return list(after.items())


def best_play(hero, foe, ours, theirs):
    """By value iteration. A state is the next event, both healths, and the hero's stance."""
    events = [
        event
        for rank in (10, *range(1, 10))
        for event in (
            *["hero"] * (rank in RANKS[hero.celerity]),
            *["foe"] * (rank in RANKS[foe.celerity]),
            *["rank ends"] * (rank in RANKS[hero.celerity]),
            *["turn ends"] * (rank == 10),
        )
    ]

    def hindrance(health):
        return sum(health[1] >= boxes for boxes in (3, 6, 9))

    def rested(who, health):
        return max(health[0] - who.vitality, 0), health[1]

    def options(place, ours, theirs, dodge, resting):
        event, then = events[place], (place + 1) % len(events)
        if event == "rank ends":
            yield [((then, rested(hero, ours) if resting else ours, theirs, dodge, False), 1)]
        elif event == "turn ends":
            yield [((then, rested(hero, ours), rested(foe, theirs), dodge, False), 1)]
        elif event == "foe":
            blow = struck(hero, ours, foe.combat - hindrance(theirs) - dodge, foe.attacks[0][0])
            yield [((then, h, theirs, dodge, resting and h == ours), p) for h, p in blow if h]
        else:
            yield [((then, ours, theirs, 0, True), 1)]
            yield [((then, ours, theirs, hero.dodge + hero.guard, False), 1)]
            for level, combat, more, cost in hero.attacks:
                tired = ours[0] + cost, ours[1]
                needed = hero.combat + combat - hindrance(ours) - foe.dodge
                if tired[0] < 4 * hero.vitality:
                    blow = struck(foe, theirs, needed, level)
                    yield [(h and (then, tired, h, hero.dodge + more, False), p) for h, p in blow]

    states = [None, (0, ours, theirs, hero.dodge, False)]  # The first is a victory.
    numbers, table = {state: n for n, state in enumerate(states)}, []

    def number(state):
        if state not in numbers:
            numbers[state] = len(states)
            states.append(state)
        return numbers[state]

    for state in states:
        table.append([[(number(s), p) for s, p in way] for way in options(*state)] if state else [])
    order = sorted(range(1, len(states)), key=lambda n: -states[n][0])
    worth = [1.0] + [0.0] * len(order)
    for _ in range(MOST_TURNS):
        before = sum(worth)
        for n in order:
            worth[n] = max(sum(worth[s] * p for s, p in way) for way in table[n])
        if sum(worth) - before < 1e-4 * len(worth):
            break
    return worth[1]


def duels():
    for hero, our_wear, foe, their_wear in DUELS:
        sheets = *worn(our_wear, hero), *worn(their_wear, foe)
        asked = question(variations.SYSTEM, sheets[:1], sheets[1:])
        simple = read_tactic("offensive", asked.system)
        healths = ((who.consciousness_lost, who.boxes) for who in sheets)
        yield asked._replace(tactics=(simple, simple)), best_play(TWINS[hero], TWINS[foe], *healths)
