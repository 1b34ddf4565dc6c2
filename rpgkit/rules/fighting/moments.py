"""A fight between two moves: who is down, whose turn it is, and the move that they choose."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cache
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple

from rpgkit.chance import Chance
from rpgkit.rules.calling.definitions import Rule
from rpgkit.rules.calling.owners import choices_of, helping_parameters
from rpgkit.rules.fighting.tactics import Combat, Situation, Tactic
from rpgkit.rules.results.turns import NO_DICE, Invitation
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.hints import GAME_MASTER, ChosenBy
from rpgkit.rules.values.kinds import name_of
from rpgkit.rules.values.naming import names
from rpgkit.rules.values.references import mended

PARTY, FOES = 0, 1


class Turns(NamedTuple):
    """Where the rounds stand. `counted` is the scene's number for the last round that began."""

    waiting: tuple[str, ...] = ()
    rounds: int = 0
    counted: int | None = None


class Lineup(NamedTuple):
    """Who of a cast is down, and each side's sheets. Most moves leave it as it is."""

    cast: Sequence[Any]
    is_down: Sequence[bool]
    up: Sequence[Sequence[Any]]
    fallen: Sequence[Sequence[Any]]
    down: frozenset[str]


class Moment:
    """A fight between two moves. Moments that agree on what matters are equal.

    Once it is `over`, `winner` is 0 for the party, 1 for the foes, or None.
    """

    __slots__ = (
        "_key",
        "actor",
        "acts",
        "came_by",
        "clock",
        "down",
        "fight",
        "lineup",
        "move",
        "opens",
        "over",
        "scene",
        "side",
        "unspent",
        "winner",
    )

    def __init__(self, fight: Sides, scene: Any, clock: Turns, lineup: Lineup) -> None:
        self.fight, self.scene, self.clock, self.lineup = fight, scene, clock, lineup
        self.down, self.actor = lineup.down, ""
        self._key: Hashable = None
        self.winner: int | None = None
        self.move: Invitation | None = None
        self.side = PARTY  # Whose move it is.
        self.unspent: Sequence[str] = ()  # Who had yet to act before it, unless the scene knows.
        self.came_by: Chance[Any] = NO_DICE  # The dice of the move before it.
        # Whether the move is a fighter's turn, and whether that turn begins a round.
        self.over = self.acts = self.opens = False

    @property
    def key(self) -> Hashable:
        if self._key is None:
            self._key = self.fight._key_of(self)
        return self._key

    def seen_by(self, side: int) -> Situation:
        up, fallen = self.lineup.up, self.lineup.fallen
        combat, waiting = self.fight.combat, self.clock.waiting
        return Situation(self.scene, up[side], up[1 - side], fallen[side], waiting, combat)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Moment) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"<Fight, down: {', '.join(sorted(self.down)) or '–'}>"


class Sides:
    """Two sides of a scene, each under a tactic. `first` is 0 if the party begins, else 1.

    It says what comes next in any scene, and throws no dice. With `most_rounds`, the fight may end
    with no winner.
    """

    def __init__(
        self,
        combat: Combat,
        scene: Any,
        party: Sequence[str],
        foes: Sequence[str],
        tactics: tuple[Tactic, Tactic],
        first: int = PARTY,
        most_rounds: int | None = None,
    ) -> None:
        self.combat, self.tactics, self.most_rounds = combat, tactics, most_rounds
        self.sides = tuple(party), tuple(foes)
        self._first = self.sides[first]
        self._in_order = [*sorted(self.sides[first]), *sorted(self.sides[1 - first])]
        self._side_of = {name: side for side in (PARTY, FOES) for name in self.sides[side]}
        # By name, so that no fight depends on the order of the cast.
        fighters = [scene[name] for side in self.sides for name in sorted(side)]
        scene = mended(scene, scene.changed(characters=fighters))
        with Running(scene):
            self.scene = combat.enlist(scene, *self.sides) if combat.enlist else scene
        own = (getattr(scene, field, ()) for field in ("replaced", "house_rules", "tables"))
        self._has_house_rules = any(own)
        self._last_lineup = Lineup((), (), ((), ()), ((), ()), frozenset())
        self.start = self._moment(self.scene, Turns(), reacting=False)

    def _moment(self, scene: Any, clock: Turns, reacting: bool = True) -> Moment:
        """Tactics read settings and call rules too. A stock game is spared the cost."""
        if not self._has_house_rules:
            return self._next_moment(scene, clock, reacting)
        with Running(scene):
            return self._next_moment(scene, clock, reacting)

    def _next_moment(self, scene: Any, clock: Turns, reacting: bool) -> Moment:
        """Work out what comes next: a reaction, the end, some bookkeeping or someone's turn."""
        now = Moment(self, scene, clock, self._lineup(scene.characters))
        up = now.lineup.up
        for side in (PARTY, FOES) if reacting else ():
            if (react := self.tactics[side].react) and (move := react(now.seen_by(side))):
                now.side = side
                now.move = self._answered(now, move) if _asks_others(move.rule) else move
                return now
        if not (up[PARTY] and up[FOES]):
            now.over, now.winner = True, PARTY if up[PARTY] else FOES if up[FOES] else None
            return now
        actor = self._next_up(now)
        if now.opens and self.most_rounds is not None and clock.rounds >= self.most_rounds:
            now.over, now.opens, now.clock = True, False, clock
        elif isinstance(actor, str):
            now.actor, now.side = actor, self._side_of[actor]
            self._take(now, self.tactics[now.side].act(now.seen_by(now.side), scene[actor]))
        else:
            now.move = actor
        return now

    def _take(self, now: Moment, move: Invitation | None) -> None:
        """Make this a fighter's move, and count the turns that it takes."""
        now.acts, now.move = True, move and self._answered(now, move)
        if not move or self.combat.next_up:
            return
        waiting = [now.actor, *now.clock.waiting]
        if move.rule in self.combat.free:
            now.acts, now.clock = False, now.clock._replace(waiting=tuple(waiting))
        elif helping := _helping(move.rule):
            given = (move.arguments.get(name) or () for name in (move.rule.actor, *helping))
            busy = {name_of(w) for g in given for w in (g if isinstance(g, list | tuple) else [g])}
            now.clock = now.clock._replace(waiting=tuple(n for n in waiting[1:] if n not in busy))

    def _answered(self, now: Moment, move: Invitation) -> Invitation:
        if not (defend := self.tactics[1 - now.side].defend):
            return move
        shown = move
        if sealed := _sealed(move.rule).intersection(move.arguments):
            shown = Invitation(
                move.rule, {k: v for k, v in move.arguments.items() if k not in sealed}, ""
            )
        more = defend(now.seen_by(1 - now.side), shown)
        return Invitation(move.rule, {**move.arguments, **more}, move.label) if more else move

    def turn_of(self, now: Moment, name: str) -> Moment:
        """The same moment, with someone else to act in it, who has yet to choose a move.

        Their turn has come, so the enemies who go before them have had theirs.
        """
        other = Moment(self, now.scene, now.clock, now.lineup)
        other.actor, other.side, other.opens = name, self._side_of[name], now.opens
        earlier = takewhile(lambda n: n != name, now.unspent)
        gone = [place for place, n in enumerate(earlier, 1) if self._side_of[n] != other.side]
        other.unspent = now.unspent[max(gone, default=0) :]
        other.clock = now.clock._replace(waiting=tuple(n for n in other.unspent if n != name))
        return other

    def choosing(self, now: Moment, move: Invitation | None) -> Moment:
        """A fighter's turn, with another move than their tactic's."""
        other = self.turn_of(now, now.actor)
        with Running(now.scene):
            self._take(other, move)
        return other

    def _lineup(self, cast: Sequence[Any]) -> Lineup:
        """Only the sheets that have changed since the last time are read again."""
        last = self._last_lineup
        if cast is last.cast:
            return last
        up: tuple[list[Any], list[Any]] = [], []
        fallen: tuple[list[Any], list[Any]] = [], []
        is_down, down = [], []
        for who, before, was_down in zip_longest(
            cast, last.cast[: len(cast)], last.is_down[: len(cast)]
        ):
            side = self._side_of.get(name := who.name)
            out = side is not None and (was_down if who is before else self.combat.is_down(who))
            is_down.append(out)
            if side is not None:
                (fallen if out else up)[side].append(who)
                down += [name] if out else []
        if len(cast) < len(self._side_of):  # Those who have fled.
            down += self._side_of.keys() - set(names(cast))
        self._last_lineup = lineup = Lineup(cast, is_down, up, fallen, frozenset(down))
        return lineup

    def _next_up(self, now: Moment) -> str | Invitation:
        """Who acts, with the moment's clock set as it will stand after their turn."""
        combat, (waiting, rounds, counted) = self.combat, now.clock
        if combat.next_up:
            actor = combat.next_up(now.scene, self._first)
            number = combat.round(now.scene) if combat.round else 0
            if isinstance(actor, str) and number != counted:
                now.opens, now.clock = True, Turns((), rounds + 1, number)
            return actor
        ready = [name for name in waiting if name not in now.down]
        if not ready:
            ready = [name for name in self._in_order if name not in now.down]
            ready = list(combat.order(now.scene, ready)) if combat.order else ready
            now.opens = True
        now.unspent, now.clock = ready, Turns(tuple(ready[1:]), rounds + now.opens)
        return ready[0]

    def _key_of(self, now: Moment) -> Hashable:
        combat, scene, clock = self.combat, now.scene, now.clock
        in_counted_round = combat.round is not None and combat.round(scene) == clock.counted
        return (
            combat.key(scene) if combat.key else scene,
            *(tactic.key(scene) for tactic in self.tactics if tactic.key),
            now.over or (clock.waiting, now.opens, in_counted_round, now.move and now.move.rule),
            now.actor if combat.free else "",
            now.down,
            None if self.most_rounds is None else clock.rounds,
        )


_helping = cache(helping_parameters)


@cache
def _sealed(rule: Rule[..., Any]) -> frozenset[str]:
    return frozenset(path[0] for path, choice in choices_of(rule, {}).items() if choice.sealed)


@cache
def _asks_others(rule: Rule[..., Any]) -> bool:
    owners = (parameter.hint(ChosenBy) for parameter in rule.parameters.values())
    return any(chosen.owner not in (rule.actor, GAME_MASTER) for chosen in owners if chosen)
