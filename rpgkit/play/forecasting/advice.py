"""What should this fighter do? Each move, by the chance to win that it leaves their side."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from math import sqrt
from statistics import fmean, pvariance
from threading import RLock
from typing import Any, NamedTuple

from rpgkit.chance import best_play
from rpgkit.chance.results.rolls import Thrower
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.play.forecasting.figures import Referee
from rpgkit.play.forecasting.questions import Question
from rpgkit.play.forecasting.tallies import interval
from rpgkit.rules import Fight, Invitation, Moment, Step, names
from rpgkit.rules.fighting.fights import OneMove
from rpgkit.rules.fighting.foresight import lead
from rpgkit.rules.fighting.legal import is_allowed
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.kinds import name_of

_MOST_OPTIONS, _OF_ONE_RULE, _ON_ONE_TARGET = 6, 4, 3
# In moves played: for all the options together, and between two rankings.
_MOST_MOVES, _MOVES_A_REPORT = 7_000, 600
_MOST_FIGHTS, _FIGHTS_BEFORE_DROPPING = 400, 20
_MOST_SCENES, _ROLLS_TRIED, _MOST_TRIED = 6_000, 4, 100
_Z = 1.96


class Option(NamedTuple):
    """`wins` is the chance of the fighter's own side, and `low` to `high` its 95 % interval.

    `as_good` says that it cannot be told from the best. `invitation` is None for doing nothing.
    """

    invitation: Invitation | None
    wins: Any
    low: Any
    high: Any
    as_good: bool


class Advice(Displayed):
    """`Game.advise` makes one, and it is worked out when first read.

    After the move, both sides follow their tactics. So a move that pays only under a better plan
    than theirs is undervalued.
    """

    def __init__(self, question: Question, who: str) -> None:
        if who not in question.party + question.foes:
            raise RpgkitError("{name} is on neither side of this fight.", name=who)
        self.question, self.who = question._replace(foes_first=who in question.foes), who
        self._fight = self.question.fight()
        if who in self._fight.start.down:
            raise RpgkitError("{name} is out of the fight already.", name=who)
        if self._fight.start.over:
            raise RpgkitError("This fight is over: one side is down.")
        self.latest: list[Option] = []
        # How many fights the best option has been tried in, or 0 if the figures are exact.
        self.fights, self.done = 0, False
        # How many moves the rules allow, and whether others act first.
        self.allowed, self.is_later = 0, False
        # Where the options can be played: the game's scene, or a later one if others act first.
        self.scene = question.scene
        # If the tactic's own move takes no turn: that move, and the one that it leads up to.
        self.opening: tuple[Invitation, Invitation] | None = None
        self._work: Iterator[bool] | None = None
        self._lock = RLock()

    @property
    def options(self) -> list[Option]:
        """The most promising moves, the best first."""
        while self.advance():
            pass
        return self.latest

    @property
    def exact(self) -> bool:
        return bool(self.options) and not self.fights

    def advance(self) -> bool:
        """Do a little more of the work. The result says whether there is any left."""
        with self._lock, self.question.system.speaking(lambda: self.question.scene):
            if not self.done:
                work, self._work = self._work or self._progress(), None
                self.done, self._work = not next(work, False), work
            return not self.done

    def __repr__(self) -> str:
        return f"<Advice for {self.who}>"

    def _progress(self) -> Iterator[bool]:
        now, usual = self._turn()
        with Running(now.scene):
            moves = self._shortlist(now, usual)
        trials = self._trials(now, moves)
        yield next(trials)
        if not self.is_later and all(tactic.solvable for tactic in self._fight.tactics):
            with suppress(RpgkitError):
                self.latest, self.fights = self._solved(now, moves), 0
                return
        yield from trials

    def _turn(self) -> tuple[Moment, Invitation | None]:
        """The fighter's turn, and their tactic's move: now, if the rules let them act now."""
        fight, start = self._fight, self._fight.settled()
        if start.actor:
            now = fight.turn_of(start, self.who)
            with suppress(RpgkitError), Running(now.scene):
                move = fight.tactics[now.side].act(now.seen_by(now.side), now.scene[self.who])
                if move:
                    Step(now.scene, move.rule, move.arguments)
                # After a free move that is made out of turn, the scene would call someone else.
                is_early = fight.combat.next_up and start.actor != self.who
                if not (is_early and move and move.rule in fight.combat.free):
                    return now, move
        self.is_later = True
        for seed in range(_FIGHTS_BEFORE_DROPPING):
            for _, _, now in Referee(fight).moves(f"{self.question.seed}/{seed}"):
                if now.actor == self.who:
                    self.scene = now.scene
                    # The moment's own move holds the target's answer too.
                    with Running(now.scene):
                        act = fight.tactics[now.side].act
                        return now, act(now.seen_by(now.side), now.scene[self.who])
        raise RpgkitError("The fight is over before {name} can act.", name=self.who)

    def _shortlist(self, now: Moment, usual: Invitation | None) -> list[Invitation | None]:
        """The tactic's own move, and the others that differ and do most in a few rolls."""
        fight, seen = self._fight, now.seen_by(now.side)
        who, ours = now.scene[self.who], names([*seen.friends, *seen.fallen])
        others = [tactic.act(seen, who) for tactic in fight.combat.tactics]
        if usual and usual.rule in fight.combat.free:
            moments = (m for _, _, m in fight.played(fight.choosing(now, usual), Thrower(0)))
            others.insert(0, next(m.move for m in moments if m.acts or m.over))
            self.opening = (usual, others[0]) if others[0] else None
        moves = seen.moves(who, filter(None, (usual, *others)))
        self.allowed = len(moves)
        moves = [move for move in moves if is_allowed(self.question.scene, move)] or moves
        found: dict[Hashable, tuple[float, Invitation | None]] = {}
        for move in moves[:_MOST_TRIED]:
            if self.opening and move is self.opening[1]:
                continue
            with suppress(RpgkitError):
                chosen = fight.choosing(now, move)
                afters = [_next_turn(fight, chosen, seed) for seed in range(_ROLLS_TRIED)]
                gain = fmean(lead(after, ours, fight.combat.health_of) for after in afters)
                like = _likeness(chosen, afters) if len(moves) >= _MOST_OPTIONS else id(move)
                found.setdefault(like, (gain, move))
        first, *rest = [*found.values()] or [(0.0, None)]
        best: list[Invitation | None] = [first[1]]
        for _, other in sorted(rest, key=lambda pair: -pair[0]):
            alike = [_target_of(m) for m in best if m and other and m.rule == other.rule]
            is_crowded = seen.enemies[1:] and alike.count(_target_of(other)) >= _ON_ONE_TARGET
            if len(alike) < _OF_ONE_RULE and not is_crowded:
                best.append(other)
        may_pass = not fight.combat.next_up and None not in best
        return [*best[: _MOST_OPTIONS - may_pass], *[None] * may_pass]

    def _solved(self, now: Moment, moves: Sequence[Invitation | None]) -> list[Option]:
        worths = []
        # A game's key need not hold what an unusual move changes, so the options share nothing.
        for move in moves:
            fight = self.question.fight()
            fight.scenes_left = _MOST_SCENES // len(moves)
            first = fight.choosing(fight.turn_of(fight.settled(), self.who), move)
            worths.append(_worth(first, now.side))
        ranked = sorted(zip(moves, worths, strict=True), key=lambda pair: -pair[1])
        return [Option(move, wins, wins, wins, wins == ranked[0][1]) for move, wins in ranked]

    def _trials(self, now: Moment, moves: Sequence[Invitation | None]) -> Iterator[bool]:
        """Each option meets the same dice, and one that is clearly worse is played no more."""
        referee, results = Referee(self._fight), [list[int]() for _ in moves]
        # Where a fight is foregone, the best move is the one that leaves the side least behind.
        leads, ours = [list[float]() for _ in moves], self._fight.sides[now.side]
        running, spent, reported = list(range(len(moves))), 0, -_MOVES_A_REPORT // 2
        for played in range(1, _MOST_FIGHTS + 1):
            for place in running:
                end, length = self._try(referee, now, moves[place], len(results[place]) + 1)
                results[place].append(end.winner == now.side)
                with Running(end.scene):
                    leads[place].append(lead(end.scene, ours, self._fight.combat.health_of))
                spent += length
            order = sorted(range(len(moves)), key=lambda p: (-fmean(results[p]), -fmean(leads[p])))
            close = [p for p in order if not _is_worse(results[p], results[order[0]])]
            close = order[: order.index(close[-1]) + 1]
            if played >= _FIGHTS_BEFORE_DROPPING:
                running = order[: max(len(close), 2)]
            is_last = spent >= _MOST_MOVES or played == _MOST_FIGHTS
            if is_last or spent - reported >= _MOVES_A_REPORT:
                self.latest = [
                    Option(moves[p], fmean(won), *interval(sum(won), len(won)), p in close)
                    for p in order
                    if (won := results[p])
                ]
                self.fights, reported = played, spent
                yield True
            if is_last:
                return

    def _try(
        self, referee: Referee, now: Moment, move: Invitation | None, number: int
    ) -> tuple[Moment, int]:
        """How one fight ends, and in how many moves."""
        seed, end, length = f"{self.question.seed}/{number}", now, 0
        if self.is_later:
            for _, _, end in referee.moves(f"{seed}/before"):
                length += 1
                if end.actor == self.who:
                    break
            else:
                return end, length
        if not (self.is_later and move) or is_allowed(end.scene, move):
            end = self._fight.choosing(end, move)
        afters = [after for _, _, after in referee.moves(seed, end)]
        return afters[-1], length + len(afters)


def _worth(first: Moment, side: int) -> Any:
    """A side's exact chance. The first moment stands apart: its key does not hold its move."""
    play = best_play(
        None,
        lambda now: {"": OneMove(now or first)},
        lambda now: now is not None and now.over,
        lambda end: int(end is not None and end.winner == side),
    )
    return play.value


def _is_worse(ours: Sequence[int], best: Sequence[int]) -> bool:
    """By the fights that both have played. One more fight each way keeps a short run modest."""
    gaps = [*(theirs - mine for mine, theirs in zip(ours, best, strict=False)), 1, -1]
    return fmean(gaps) > _Z * sqrt(pvariance(gaps) / len(gaps))


def _target_of(move: Invitation | None) -> str:
    return name_of(move.arguments.get(move.rule.opposed or "target")) if move else ""


def _next_turn(fight: Fight, now: Moment, seed: int) -> Any:
    """The scene once a move and all that follows from it are played."""
    moments = (after for _, _, after in fight.played(now, Thrower(seed)))
    return next(after.scene for after in moments if after.over or after.actor)


def _likeness(now: Moment, afters: Sequence[Any]) -> Hashable:
    """Moves are alike if they roll alike and leave the same sheets, but for their names."""
    assert now.move
    step = Step(now.scene, now.move.rule, now.move.arguments)
    target = name_of(step.arguments.get(step.rule.opposed or "target"))
    sheets = (
        frozenset(w.unchecked({"name": ""}) for w in after.characters if w not in now.lineup.cast)
        for after in afters
    )
    faced = now.scene[target].unchecked({"name": ""}) if target else None
    rolls = (step.turn.chance.roll(seed=seed) for seed in range(5 * _ROLLS_TRIED))
    return step.rule, faced, *sheets, *((roll.faces, repr(roll.outcome)) for roll in rolls)
