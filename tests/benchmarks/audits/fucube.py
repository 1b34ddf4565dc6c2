"""FuCube's close fights, and best play in a duel, from the rulebook alone [330-440].

A reroll needs the dice, which exact odds do not keep. So best play is solved here on counts of
successes, against a minion who spends nothing. It never eases a condition, and leaves
matching dice out, so the duels are played
under the house rule that asks for five alike.
"""

from fractions import Fraction
from functools import cache
from math import comb

from rpgkit.play.forecasting.questions import read_tactic
from rpgkit.rules import named
from rpgkit.systems import fucube
from tests.benchmarks.audit import question

CLOSE_FIGHTS = [
    (["Brannoc", "Maëlle", "Ysoline"], ["Brass sentinel", "Wharf thief"]),
    (["Brannoc"], ["Marsh ogre"]),
    (["Brannoc", "Maëlle", "Ysoline"], ["Hired duellist", "Hired duellist", "Town watchman"]),
    (["Maëlle"], ["Guild enforcer", "Wharf thief", "Wharf thief"]),
    (["Brannoc", "Maëlle"], ["Marsh ogre", "Wharf thief", "Wharf thief"]),
    (["Brannoc", "Maëlle", "Ysoline"], ["Brass sentinel", "Town watchman"]),
    (["Maëlle"], ["Town watchman", "Town watchman"]),
    (["Brannoc", "Ysoline"], ["Hired duellist", "Marsh ogre"]),
    (["Brannoc", "Ysoline"], ["Guild enforcer", "Hired duellist"]),
    (["Brannoc", "Maëlle", "Ysoline"], ["Marsh ogre", "Marsh ogre", "Wharf thief"]),
    (["Brannoc"], ["Guild enforcer", "Town watchman"]),
    (["Brannoc"], ["Hired duellist", "Wharf thief", "Wharf thief"]),
    (["Maëlle"], ["Guild enforcer", "Wharf thief"]),
    (["Maëlle", "Ysoline"], ["Town watchman", "Town watchman", "Town watchman"]),
    (["Ysoline"], ["Town watchman", "Wharf thief", "Wharf thief"]),
    (["Brannoc", "Ysoline"], ["Marsh ogre", "Wharf thief", "Wharf thief"]),
    (["Brannoc", "Maëlle", "Ysoline"], ["Hired duellist", "Marsh ogre"]),
    (["Brannoc", "Ysoline"], ["Marsh ogre", "Town watchman"]),
    (["Brannoc", "Maëlle", "Ysoline"], ["Guild enforcer", "Guild enforcer", "Hired duellist"]),
    (["Brannoc"], ["Hired duellist"]),
]
# Each hero's dice, with concept, asset, weapon and armour.
DICE = {"Maëlle": 3, "Brannoc": 5, "Ysoline": 2}
DUELS = [
    ("Ysoline", "Guild enforcer"),
    ("Maëlle", "Hired duellist"),
    ("Maëlle", "Marsh ogre"),
    ("Brannoc", "Marsh ogre"),
    ("Brannoc", "Brass sentinel"),
]
POINTS = [-2, -1, -1, 1, 1, 2]


def successes(dice):
    return [(count, Fraction(comb(dice, count), 2**dice)) for count in range(dice + 1)]


@cache
def turn(state, heros):
    """The hero's chance. A state is their Aura, conditions and dice, then the minion's."""
    aura, hurt, dice, their_aura, their_hurt, their_dice = state
    if aura < 0 or their_aura < 0:
        return int(aura >= 0)
    net = dice - hurt - their_dice + their_hurt
    bought = [throw((aura - n, *state[1:]), heros, net + n) for n in range(aura + 1)]
    return max(*bought, turn(state, False)) if heros else max(bought)


def throw(state, heros, net):
    net = max(min(net, 5), -5)
    return sum(p * lying(state, heros, net, good) for good, p in successes(5 + abs(net)))


@cache
def lying(state, heros, net, good):
    """With so many dice in the hero's favour on the table, they may pay to throw the others."""
    dice = 5 + abs(net)
    kept = min(good, 5) if net >= 0 else max(good + net, 0)
    worth = spending(state, heros, POINTS[kept], kept in (2, 3))
    if state[0] > 0 and good < dice:
        paid = state[0] - 1, *state[1:]
        again = sum(p * lying(paid, heros, net, good + more) for more, p in successes(dice - good))
        return max(worth, again)
    return worth


@cache
def spending(state, heros, points, but):
    if not points or state[0] < 0 or state[3] < 0:
        return turn(state, not heros)

    def after(place, change):
        new = *state[:place], state[place] + change, *state[place + 1 :]
        return spending(new, heros, points - (1 if points > 0 else -1), but)

    loser = 3 if points > 0 else 0
    ways = [after(loser, -1)]
    if (points > 0) != but:  # The minion always chooses Aura.
        ways += [after(loser + 1, 1)] if state[loser + 1] < 3 else []
    return max(ways)


def duels():
    for hero, foe in DUELS:
        asked = question(fucube.SYSTEM.with_settings({"matching_dice": 5}), [hero], [foe])
        ours, theirs = named(fucube.SYSTEM.ready_made, hero), named(fucube.SYSTEM.opponents, foe)
        state = ours.aura, 0, DICE[hero], theirs.aura, 0, theirs.concept_value
        plain = read_tactic("plain", asked.system)
        yield asked._replace(tactics=(plain, plain)), float(turn(state, heros=False))
