"""The figures of a fight: solved exactly, or estimated from seeded fights."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from rpgkit.chance import repeat
from rpgkit.chance.nodes.solver import Solver
from rpgkit.chance.results.rolls import Seed, Thrower
from rpgkit.errors import RpgkitError
from rpgkit.pace import give_way
from rpgkit.play.forecasting.stakes import Stakes
from rpgkit.play.forecasting.tallies import LUCKS, Luck, Tally
from rpgkit.rules import Fight, Moment
from rpgkit.rules.fighting.fights import PARTY, Stretch

# A fight is called off once it has gone past both of these. So a duel may last longer than a war.
_MOST_ROUNDS, _MOVES_A_FIGHT = 100, 1_000
PRECISION = 0.05
# Even a foregone fight is played 100 times for five points of precision.
_FIGHTS_BY_PRECISION = 5
# An estimate stops here, with the interval that it has reached.
_MOST_MOVES = 120_000
_MOVES_A_REPORT = 500
_STILL_ROUNDS = 4
_SCENES_A_PROBE, _MOST_FAILED_PROBES = 400, 3


class Figures(NamedTuple):
    """`fights` is how many were played, or 0 if the figures are exact."""

    wins: Any
    low: Any
    high: Any
    falls: Mapping[str, Any]
    rounds: Any
    stalemate: Any
    fights: int
    moves: int = 0


def solved(fight: Fight, scenes: int) -> Figures:
    """Exact figures. It raises a LimitError if they need more scenes than this."""
    start = fight.settled()
    stuck = hopeless(fight, start, scenes)
    process = repeat(
        start, lambda now: Stretch(now, "rounds"), lambda now: now.over or now in stuck
    )
    rounds = process.mean_steps(lambda now: int(now.opens))
    odds = process.odds()
    wins = odds.of(lambda end: end.winner == PARTY)
    down = [(end.down, share) for end, share in odds.items()]
    falls = {
        name: sum((share for fallen, share in down if name in fallen), 0 * wins)
        for name in fight.sides[0] + fight.sides[1]
    }
    return Figures(wins, wins, wins, falls, rounds, odds.of(lambda end: not end.over), 0)


def hopeless(fight: Fight, start: Moment, scenes: int) -> set[Moment]:
    """Of the moments that can follow, those from which no roll leads to an end."""
    fight.scenes_left = scenes
    sources: dict[Moment, list[Moment]] = {start: []}
    queue = [start]
    for now in queue:
        for after in () if now.over else fight.row(now, "rounds", Solver()).counts:
            if after not in sources:
                queue.append(after)
            sources.setdefault(after, []).append(now)
    ending = [now for now in sources if now.over]
    stuck = set(sources).difference(ending)
    for now in ending:
        for earlier in stuck.intersection(sources[now]):
            stuck.remove(earlier)
            ending.append(earlier)
    return stuck


class Referee:
    """Plays fights to their end, and calls off those that cannot reach one."""

    def __init__(self, fight: Fight) -> None:
        self._fight, self._failed_probes = fight, 0
        self._is_stuck: dict[Moment, bool] = {}

    def moves(
        self, seed: Seed | None, start: Moment | None = None
    ) -> Iterator[tuple[Moment, Any, Moment]]:
        fight, last, still = self._fight, None, 0
        played = fight.played(start or fight.start, Thrower(seed))
        for made, (before, roll, now) in enumerate(played):
            give_way()
            yield before, roll, now
            if now.opens and now.clock.rounds > _STILL_ROUNDS:
                still, last = still + 1 if now == last else 0, now
                too_long = now.clock.rounds > _MOST_ROUNDS and made > _MOVES_A_FIGHT
                if too_long or (still >= _STILL_ROUNDS and self._stuck(now)):
                    return

    def _stuck(self, now: Moment) -> bool:
        if now not in self._is_stuck and self._failed_probes < _MOST_FAILED_PROBES:
            try:
                self._is_stuck[now] = now in hopeless(self._fight, now, _SCENES_A_PROBE)
            except RpgkitError:
                self._failed_probes += 1
        return self._is_stuck.get(now, False)


def estimates(fight: Fight, seed: Seed, precision: float = PRECISION) -> Iterator[Figures]:
    """Better and better figures. Where it stops depends on counts alone, never on the clock."""
    referee, fighters = Referee(fight), fight.sides[0] + fight.sides[1]
    tally, moves, reported = Tally(3 + len(fighters)), 0, 0
    dice, stakes = Luck(fight.combat.luck or (lambda outcome: ())), Stakes(fight)
    for played in count(1):
        end, luck = fight.start, [0.0] * LUCKS
        for before, roll, end in referee.moves(f"{seed}/{played}"):
            moves += 1
            if before.opens:
                stakes.follow(before)
            if roll and roll.dice:
                dice.add(luck, before.side, end.came_by, roll.outcome, stakes.of(before))
        fell = [name in end.down for name in fighters]
        tally.add(luck, [end.winner == PARTY, not end.over, *fell, end.clock.rounds])
        (*shares, rounds), low, high = tally.averages()
        precise = played * precision >= _FIGHTS_BY_PRECISION and high - low <= 2 * precision
        done = precise or moves >= _MOST_MOVES
        if done or moves - reported >= _MOVES_A_REPORT:
            reported = moves
            wins, stalemate, *falls = (min(max(share, 0.0), 1.0) for share in shares)
            by_name = dict(zip(fighters, falls, strict=True))
            yield Figures(wins, low, high, by_name, rounds, stalemate, played, moves)
        if done:
            return
