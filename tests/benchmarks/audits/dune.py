"""Dune's close fights, and best play in a duel, from the rulebook alone [175-252, 297-369].

Threat has no limit, so a duel has no exact odds. It is solved here by value iteration, against a
foe who keeps the usual tactic. The hero chooses what to buy for each attack, when to strip a
defence, how far to press, and when to keep the initiative. They always survive, and never disarm.
Threat past `MOST_THREAT` is forgiven, which can only flatter best play.

Their answers stay their tactic's. By the rulebook an attacker buys after the target [191, 330], so
a hero who changed an answer that the foe had counted on would gain what no table allows.
"""

from collections import Counter
from functools import cache
from typing import NamedTuple

from rpgkit.rules import Situation, named
from rpgkit.systems import dune
from rpgkit.systems.dune.scene import Conflict, LastTest, Scene
from tests.benchmarks.audit import question

CLOSE_FIGHTS = [
    (["Sabeth Okoro"], ["House trooper", "Hired blade"]),
    (["Lio Tessaly", "Sabeth Okoro"], ["Smuggler boss"]),
    (["Idris Varn"], ["Captain Orsk", "Smuggler boss"]),
    (["Lio Tessaly"], ["House trooper", "House trooper"]),
    (["Idris Varn", "Lio Tessaly", "Sabeth Okoro"], ["Imperial swordmaster"]),
    (["Lio Tessaly", "Sabeth Okoro"], ["House trooper", "House trooper", "House trooper"]),
    (["Sabeth Okoro"], ["Dock cutpurse", "Dock cutpurse", "Dock cutpurse"]),
    (["Idris Varn", "Lio Tessaly"], ["Arena champion", "Hired blade"]),
    (["Idris Varn"], ["Arena champion"]),
    (["Sabeth Okoro"], ["Dock cutpurse", "House trooper"]),
    (["Idris Varn", "Lio Tessaly"], ["Imperial swordmaster"]),
    (["Idris Varn", "Sabeth Okoro"], ["Imperial swordmaster"]),
    (["Idris Varn", "Sabeth Okoro"], ["Arena champion", "Dock cutpurse"]),
    (["Sabeth Okoro"], ["Dock cutpurse", "Dock cutpurse", "Hired blade"]),
    (["Idris Varn"], ["Captain Orsk", "House trooper", "House trooper"]),
    (["Sabeth Okoro"], ["House trooper", "House trooper"]),
    (["Lio Tessaly"], ["Dock cutpurse", "House trooper", "House trooper"]),
    (["Lio Tessaly", "Sabeth Okoro"], ["Hired blade", "House trooper", "House trooper"]),
    (["Lio Tessaly"], ["Hired blade", "Hired blade", "House trooper"]),
    (["Idris Varn"], ["Smuggler boss", "Veiled assassin"]),
]
# Each duellist, with the points that it still takes to defeat them.
DUELS = [
    (("Idris Varn", 4), ("Arena champion", 3)),
    (("Lio Tessaly", 4), ("Smuggler boss", 2)),
    (("Lio Tessaly", 2), ("Captain Orsk", 3)),
    (("Sabeth Okoro", 4), ("Veiled assassin", 1)),
    (("Sabeth Okoro", 2), ("House trooper", 1)),
]
HERO, FOE = 0, 1
CAMPS = "players", "opposition"
PRICES, MOST_MOMENTUM, MOST_THREAT, KEEP_PRICE = (0, 1, 3, 6), 6, 24, 2


class Duellist(NamedTuple):
    left: int
    spare: bool
    determination: int
    shields: int


class State(NamedTuple):
    """`side` is to take a "turn", or has a "hit" to press, or may "keep" the initiative."""

    phase: str
    side: int
    again: bool
    pair: tuple
    momentum: int
    threat: int

    def changing(self, side, **changes):
        new = self.pair[side]._replace(**changes)
        return self._replace(pair=(self.pair[0], new) if side else (new, self.pair[1]))

    def paying(self, side, price):
        """A price below 0 is a gain. The hero adds Threat for what Momentum does not cover."""
        if side == FOE:
            return self._replace(threat=min(self.threat - price, MOST_THREAT))
        threat = min(self.threat + max(price - self.momentum, 0), MOST_THREAT)
        return self._replace(momentum=max(self.momentum - price, 0), threat=threat)

    def buying(self, side, dice, determined):
        left = self.pair[side].determination - determined
        return self.paying(side, PRICES[dice]).changing(side, determination=left)

    def turn_of(self, side, again=False):
        return State("turn", side, again, self.pair, min(self.momentum, MOST_MOMENTUM), self.threat)


@cache
def successes(target, critical, dice, determined):
    shares = {2 * determined: 1.0}
    for _ in range(2 + dice - determined):
        before, shares = shares, Counter()
        for count, share in before.items():
            for more, faces in (2, critical), (1, target - critical), (0, 20 - target):
                shares[count + more] += share * faces / 20
    return tuple(shares.items())


@cache
def surpluses(ours, theirs, added):
    """A failure counts as -1."""
    shares = Counter()
    for own, share in ours:
        for opposing, chance in theirs:
            shares[max(own - opposing - added, -1)] += share * chance
    return tuple(shares.items())


def shields_of(who):
    return [asset for asset in who.assets if asset.defensive and not asset.mobile]


class Duel:
    """Each way of going on from a state is a list of states with their chances. 1 and 0 end it."""

    def __init__(self, asked):
        self.combat, self.tactic = asked.combat, asked.tactics[FOE]
        self.sheets = asked.scene.characters
        self.sheet = cache(self._sheet)
        self.dice, self.points, self.guards = [], [], []
        for who in self.sheets:
            battle = who.skills.battle
            blades = [a for a in who.assets if a.tangible and not a.defensive]
            target = battle + max(rating for _, rating in who.drives)
            self.dice.append((target, battle if who.has_focus_in("battle") else 1))
            self.points.append(2 + max((blade.quality for blade in blades), default=0))
            self.guards.append(bool(blades) + sum(a.defensive and a.mobile for a in who.assets))

    def _sheet(self, side, now):
        who = self.sheets[side]
        lost = shields_of(who)[: len(shields_of(who)) - now.shields]
        return who.changed(
            harm=0 if who.stature == "minor" else who.skills.battle - now.left,
            survived=not now.spare,
            determination=now.determination,
            assets=[asset.changed(set_aside=asset in lost) for asset in who.assets],
        )

    def seen_by(self, side, now):
        cast = tuple(self.sheet(place, who) for place, who in enumerate(now.pair))
        actor, is_turn = cast[now.side].name, now.phase == "turn"
        victim = cast[1 - now.side].name if now.phase == "hit" else ""
        scene = Scene(
            characters=cast,
            momentum=min(now.momentum, MOST_MOMENTUM),
            fresh_momentum=max(now.momentum - MOST_MOMENTUM, 0),
            threat=now.threat,
            conflict=Conflict(turn=CAMPS[now.side], again=actor if now.again and is_turn else ""),
            tests=() if is_turn else (LastTest(who=actor, victim=victim, keep_price=KEEP_PRICE),),
        )
        return Situation(scene, [cast[side]], [cast[1 - side]], [], (), self.combat)

    def purchases(self, now):
        most = min(now.pair[HERO].determination, 1)
        return [(dice, determined) for dice in range(4) for determined in range(most + 1)]

    def attacks(self, now):
        """Whether each strips a defence, and what it buys."""
        if now.side == HERO:
            kinds = (False, True) if now.pair[FOE].shields else (False,)
            return [(strips, bought) for strips in kinds for bought in self.purchases(now)]
        return [self.usual_attack(now)]

    def usual_attack(self, now):
        seen = self.seen_by(now.side, now)
        move = self.tactic.act(seen, seen.friends[0])
        return move.rule is dune.target_asset, _bought(move.arguments.get("effort", {}))

    def usual_defence(self, now):
        seen = self.seen_by(1 - now.side, now)
        attack = dune.strike.invite(who=seen.enemies[0].name, target=seen.friends[0].name)
        return _bought(self.tactic.defend(seen, attack)["defence"])

    def follow_ups(self, now):
        """The points to press with, or 1 to keep the initiative, and 0 to do neither."""
        if now.side == FOE:
            return [self.usual_follow_up(now)]
        return range(min(now.momentum, now.pair[FOE].left) + 1) if now.phase == "hit" else (0, 1)

    def usual_follow_up(self, now):
        move = self.tactic.react(self.seen_by(now.side, now))
        if now.phase == "keep":
            return bool(move)
        return move.arguments["points"] if move and move.rule is dune.press else 0

    def harming(self, now, points, phase):
        side, victim = now.side, now.pair[1 - now.side]
        if points < victim.left:
            return self.then(now.changing(1 - side, left=victim.left - points), phase)
        if not victim.spare or (side == HERO and not now.threat):
            return int(side == HERO)
        return self.then(now.paying(1 - side, 1).changing(1 - side, left=1, spare=False), "keep")

    def then(self, now, phase):
        if phase == "keep" and now.again:
            return now.turn_of(1 - now.side)
        return now._replace(phase=phase)

    def rolling(self, now, bought, answer):
        """With no answer, it is a test against a shield."""
        side, other = now.side, 1 - now.side
        paid = (now.buying(other, *answer) if answer else now).buying(side, *bought)
        guard = self.guards[other] + now.pair[other].shields if answer else 2
        theirs = successes(*self.dice[other], *answer) if answer else ((0, 1.0),)
        ours = successes(*self.dice[side], *bought)
        for surplus, share in surpluses(ours, theirs, guard + now.again):
            if surplus < 0:
                yield paid.turn_of(other), share
            elif answer:
                yield self.harming(paid.paying(side, -surplus), self.points[side], "hit"), share
            else:
                bare = paid.changing(other, shields=now.pair[other].shields - 1)
                yield self.then(bare.paying(side, -surplus), "keep"), share

    def ways(self, now):
        if now.phase == "turn":
            answer = self.usual_defence(now)
            return [
                list(self.rolling(now, bought, None if strips else answer))
                for strips, bought in self.attacks(now)
            ]
        side, chosen = now.side, self.follow_ups(now)
        if now.phase == "hit":
            return [[(self.harming(now.paying(side, n), n, "keep"), 1)] for n in chosen]
        kept = now.paying(side, KEEP_PRICE).turn_of(side, again=True)
        return [[(kept if keeps else now.turn_of(1 - side), 1)] for keeps in chosen]

    def best(self):
        pair = tuple(
            Duellist(1, False, who.determination, len(shields_of(who)))
            if who.stature == "minor"
            else Duellist(
                who.skills.battle - who.harm, True, who.determination, len(shields_of(who))
            )
            for who in self.sheets
        )
        states = [0, 1, State("turn", HERO, False, pair, 0, 0)]
        places, rows = {state: place for place, state in enumerate(states)}, []

        def place_of(state):
            if state not in places:
                places[state] = len(states)
                states.append(state)
            return places[state]

        while len(rows) + 2 < len(states):
            ways = self.ways(states[len(rows) + 2])
            rows.append([[(place_of(state), share) for state, share in way] for way in ways])
        worths = [0, 1, *[0.5] * len(rows)]
        change = 1
        while change > 1e-4:
            change = 0
            for place in range(len(states) - 1, 1, -1):
                worth = max([sum([worths[to] * p for to, p in way]) for way in rows[place - 2]])
                change, worths[place] = max(change, abs(worth - worths[place])), worth
        return worths[2]


def _bought(effort):
    return dict(effort).get("extra_dice", 0), dict(effort).get("determination", False)


def _hurt(name, left):
    who = named([*dune.SYSTEM.ready_made, *dune.SYSTEM.opponents], name)
    return who if who.stature == "minor" else who.changed(harm=who.skills.battle - left)


def duels():
    for hero, foe in DUELS:
        asked = question(dune.SYSTEM, [_hurt(*hero)], [_hurt(*foe)])
        yield asked, Duel(asked).best()
