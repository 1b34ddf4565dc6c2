"""Looking for better play than a tactic's, among the moves that the rules allow."""

from contextlib import suppress
from dataclasses import replace
from random import Random
from statistics import fmean, pstdev
from typing import NamedTuple

from rpgkit import RpgkitError, best_play
from rpgkit.play.forecasting.figures import Referee
from rpgkit.rules import Invitation, Step
from rpgkit.rules.calling.owners import choices_of
from rpgkit.rules.fighting import legal
from rpgkit.rules.fighting.fights import PARTY, OneMove
from rpgkit.rules.state.running import Running

# How many orders stay in the running, and how many more fights each of those plays.
HEATS = (36, 6), (12, 14), (4, 40)


class Order(NamedTuple):
    """Whenever they can, `who` makes this choice in this move. With no path, they make the move in
    place of any other."""

    who: str
    rule: object
    path: tuple = ()
    value: object = None

    def __repr__(self):
        return f"{self.who or 'all'}: {self.rule.name} {'.'.join(self.path)}={self.value}"

    def on(self, seen, move, actor=""):
        if not self.path:
            is_theirs = actor and self.who in ("", actor)
            other = self.rule.invite(**{**self.value, self.rule.actor: actor})
            return other if is_theirs and _is_legal(seen.scene, other) else move
        if not move or move.rule != self.rule:
            return move
        with suppress(RpgkitError):
            read = Step(seen.scene, move.rule, move.arguments).arguments
            owner = choices_of(move.rule, read)[self.path].owner
            other = seen.field.whole(legal.choosing(move, self.path, self.value))
            is_ours = any(owner == who.name for who in seen.friends) and self.who in ("", owner)
            is_fair = legal.is_on_its_side(seen.field, move.rule, self.path[0], self.value)
            return other if is_ours and is_fair and _is_legal(seen.scene, other) else move
        return move


def _is_legal(scene, move):
    with suppress(RpgkitError):
        Step(scene, move.rule, move.arguments)
        return True
    return False


def obeying(tactic, order):
    def act(seen, who):
        return order.on(seen, tactic.act(seen, who), who.name)

    def react(seen):
        return order.on(seen, tactic.react(seen)) if tactic.react else None

    def defend(seen, attack):
        more = tactic.defend(seen, attack) if tactic.defend else {}
        answered = Invitation(attack.rule, {**attack.arguments, **more}, "")
        if not order.path:
            return more
        return {**more, **order.on(seen, answered).arguments}

    return replace(tactic, act=act, react=react, defend=defend, solvable=False)


def _referee(question, tactic):
    return Referee(question._replace(tactics=(tactic, question.tactics[1])).fight())


def _is_won(referee, seed):
    return [after for *_, after in referee.moves(seed)][-1].winner == PARTY


def wins(question, tactic, seeds):
    referee = _referee(question, tactic)
    return [_is_won(referee, seed) for seed in seeds]


def wins_under_orders(question, tactic, seeds):
    """An order can drag a fight on until the rules refuse a move. That fight counts as lost."""
    referee, won = _referee(question, tactic), []
    for seed in seeds:
        try:
            won.append(_is_won(referee, seed))
        except RpgkitError:
            won.append(False)
    return won


def gaps(ours, theirs):
    """How much more often the first won on the same seeds, and the standard error of that."""
    differences = [int(mine) - other for mine, other in zip(ours, theirs, strict=True)]
    return fmean(differences), pstdev([*differences, 1, -1]) / len(differences) ** 0.5


def orders_in(question, tactic):
    """Every departure from the tactic that the rules allowed, somewhere in two fights."""
    fight, found = question._replace(tactics=(tactic, question.tactics[1])).fight(), []
    moments = [now for seed in (1, 2) for now, *_ in Referee(fight).moves(seed) if now.move]
    for now in Random(0).sample(moments, min(len(moments), 14)):
        seen = now.seen_by(PARTY)
        with Running(now.scene):
            for who in seen.friends:
                for path, value, move in legal.varied(seen.field, now.move, who.name):
                    if _is_legal(now.scene, move):
                        found += [Order(name, move.rule, path, value) for name in ("", who.name)]
            if now.side == PARTY and now.actor:
                for move in seen.moves(now.scene[now.actor]):
                    if move.rule != now.move.rule and not move.rule.follows_on:
                        found.append(Order(now.actor, move.rule, (), dict(move.arguments)))
    return list({repr(order): order for order in found}.values())


def best_orders(question, tactic, rounds=2):
    """Standing orders that make a tactic win more, found one after the other, in heats."""
    kept = []
    for number in range(rounds):
        orders = orders_in(question, tactic)
        # Each kind of choice gets its turn before any gets a second.
        Random(number).shuffle(orders)
        kinds = [(order.rule, order.path) for order in orders]
        orders = [
            o for _, o in sorted(((kinds[:n].count(kinds[n]), n), o) for n, o in enumerate(orders))
        ]
        results, usual = {repr(order): [] for order in orders}, []
        for staying, plays in HEATS:
            orders = sorted(orders, key=lambda order: -sum(results[repr(order)]))[:staying]
            seeds = [f"{number}/{len(usual) + n}" for n in range(plays)]
            usual += (wins_under_orders if kept else wins)(question, tactic, seeds)
            for order in orders:
                results[repr(order)] += wins_under_orders(question, obeying(tactic, order), seeds)
        best = max(orders, key=lambda order: sum(results[repr(order)]), default=None)
        gap, error = gaps(results[repr(best)], usual) if best else (0, 0)
        if gap <= error:
            break
        kept, tactic = [*kept, best], obeying(tactic, best)
    return kept, tactic


def best_possible(question, choices=None):
    """The party's exact chance, if it takes the best of the legal moves on each of its turns.

    Its answers and follow-ups stay its tactic's, unless `choices(fight, now)` gives the moments
    that it may choose among. The fight's key must hold all that those moves change.
    """
    fight = question.fight()

    def on_its_turns(fight, now):
        if now.side != PARTY or not now.actor:
            return [now]
        with Running(now.scene):
            moves = now.seen_by(PARTY).moves(now.scene[now.actor])
        passing = [] if fight.combat.next_up else [None]
        return [now, *(fight.choosing(now, move) for move in [*moves, *passing])]

    def options(now):
        ways = (choices or on_its_turns)(fight, now)
        return {place: OneMove(way) for place, way in enumerate(ways)}

    return best_play(
        fight.settled(), options, lambda now: now.over, lambda end: int(end.winner == PARTY)
    ).value
