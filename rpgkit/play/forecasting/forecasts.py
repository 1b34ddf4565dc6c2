"""Is this fight fair? The table's own moves, played under a tactic for each side."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from math import hypot
from threading import RLock
from typing import Any

from rpgkit.chance.results.rolls import Seed
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.language import Owned, translate, unnumbered
from rpgkit.play.forecasting.figures import PRECISION, Figures, Referee, estimates, solved
from rpgkit.play.forecasting.questions import Question, read_tactic, tactic_title
from rpgkit.play.forecasting.sizes import least_scenes
from rpgkit.rules import Fight, System, Tactic
from rpgkit.rules.fighting.fights import MOST_SCENES, PARTY, too_large

# Forecasts that stand side by side are each worked out to this precision only.
_ROUGH = 0.08
_FIRST_REPORTS = 4
# How many scenes the exact odds may try, for a fight of up to four and for a larger one.
_SMALL_FIGHT, _SCENES_IF_SMALL, _SCENES_IF_LARGE = 4, 12_000, 600
# A fight that seems to need more is refused untried.
_SCENES_WORTH_TRYING = 30_000
_HABITS_NAMED, _KINDS_LEFT_OUT = 3, 4
# How many moves for each fighter show whether it matters who begins.
_OPENING_MOVES = 8


@dataclass(frozen=True)
class PlayedFight(Displayed):
    """One fight, on a copy of the game. If it was a `stalemate`, it was called off."""

    won: bool
    game: Any
    stalemate: bool = False


class Forecast(Displayed):
    """How a fight would go. `Game.forecast` makes one, and it is worked out when first read.

    Its chances are sympy Rationals if it is `exact`, and floats if it is an estimate.
    """

    def __init__(self, question: Question, new_game: Callable[[System, Any], Any]) -> None:
        self.question, self._new_game = question, new_game
        self._fight = question.fight()
        self.latest: Figures | None = None
        self.done, self._lock = False, RLock()
        self._work: Iterator[Figures] | None = None

    def _progress(self) -> Iterator[Figures]:
        question = self.question
        sampled = estimates(self._fight, question.seed, _ROUGH if question.quick else PRECISION)
        unsolvable = [tactic for tactic in self._fight.tactics if not tactic.solvable]
        if question.exact and not self._fight.start.over:
            if unsolvable:
                raise _no_exact_odds(question, unsolvable[0])
            if least_scenes(self._fight) > _SCENES_WORTH_TRYING:
                raise too_large()
        if question.exact or self._fight.start.over:
            yield solved(self._fight, MOST_SCENES)
            return
        yield next(sampled)
        if question.exact is None and not unsolvable:
            # Whatever stands in the way of the exact odds, fights can still be played.
            with suppress(RpgkitError):
                yield solved(question.fight(), scenes_for(question))
                return
        yield from sampled

    def advance(self) -> bool:
        """Do a little more of the work. The result says whether there is any left."""
        with self._lock:
            if not self.done:
                work, self._work = self._work or self._progress(), None
                # Work that is interrupted here starts again, and reaches the same figures.
                figures = next(work, None)
                self._work, self.latest = work, figures or self.latest
                self.done = figures is None or not figures.fights
            return not self.done

    def sketch(self) -> None:
        """Work for about a second, or to the end if the fight is small."""
        for forecast in filter(None, (self, self.careless)):
            for _ in range(0 if forecast.latest else _FIRST_REPORTS):
                forecast.advance()

    def advance_all(self) -> bool:
        """The same as `advance`, going on to the careless party and to what each habit is worth."""
        self.sketch()
        if self.advance() or (self.careless and self.careless.advance()):
            return True
        return any(without.advance() for without in self._without_habits().values())

    def _with_tactic(self, tactic: Tactic) -> Forecast:
        asked = self.question
        other = asked._replace(tactics=(tactic, asked.tactics[1]), quick=True)
        return Forecast(other, self._new_game)

    @cached_property
    def careless(self) -> Forecast | None:
        """The same fight with a careless party, if the party's own tactic has habits."""
        asked = self.question
        if asked.combat.careless and asked.tactics[0].habits and not self._fight.start.over:
            return self._with_tactic(read_tactic(asked.combat.careless, asked.system))
        return None

    @cached_property
    def _lapses(self) -> dict[str, Forecast]:
        return {h.title: self._with_tactic(h.without) for h in self.question.tactics[0].habits}

    def _without_habits(self) -> dict[str, Forecast]:
        """Where careless play is as good, no habit is tried."""
        return self._lapses if self.careless and self._lead_over(self.careless) else {}

    def _lead_over(self, other: Forecast) -> float:
        """How much more often the party wins here, or 0 if that could be chance."""
        ours, theirs = self._figures, other._figures
        lead = float(ours.wins - theirs.wins)
        return lead if lead > hypot(ours.wins - ours.low, theirs.high - theirs.wins) else 0

    @property
    def habits(self) -> dict[str, float]:
        """The habits that matter most, by title, each with the chance that is lost without it."""
        worth = {title: self._lead_over(other) for title, other in self._without_habits().items()}
        best = sorted(filter(worth.get, worth), key=lambda title: -worth[title])[:_HABITS_NAMED]
        return {translate(Owned(t, self.question.system.package)): worth[t] for t in best}

    @property
    def knows_habits(self) -> bool:
        """Whether `habits` is worked out already."""
        is_ready = self.done and self.careless and self.careless.done
        return bool(is_ready) and all(other.done for other in self._without_habits().values())

    @property
    def _figures(self) -> Figures:
        while self.advance():
            pass
        assert self.latest
        return self.latest

    @property
    def exact(self) -> bool:
        return not self._figures.fights

    @property
    def wins(self) -> Any:
        """The party's chance."""
        return self._figures.wins

    @property
    def low(self) -> Any:
        """With `high`, the 95 % interval of `wins`. Both equal it when it is exact."""
        return self._figures.low

    @property
    def high(self) -> Any:
        return self._figures.high

    @property
    def falls(self) -> Mapping[str, Any]:
        """Each fighter's chance to end out of the fight."""
        return self._figures.falls

    @property
    def rounds(self) -> Any:
        """How many rounds it lasts, on average."""
        return self._figures.rounds

    @property
    def stalemate(self) -> Any:
        """The chance that it cannot end. An estimate also calls off a very long fight."""
        return self._figures.stalemate

    @property
    def down(self) -> frozenset[str]:
        """Those who are out of the fight before it is played."""
        return self._fight.start.down

    @cached_property
    def has_first_side(self) -> bool:
        """Whether `foes_first` changes who acts. The rules or a fight under way may settle that."""
        asked = self.question
        most = _OPENING_MOVES * len(asked.party + asked.foes)
        fights = (asked._replace(foes_first=first).fight() for first in (False, True))
        one, other = (islice(Referee(fight).moves(asked.seed), most) for fight in fights)
        return any(a[0].actor != b[0].actor for a, b in zip(one, other, strict=False))

    def play(self, seed: Seed | None = None) -> PlayedFight:
        """One such fight, on a copy: whether the party `won`, and the `game` with its journal."""
        return play_out(self._fight, self._new_game(self.question.system, self._fight.scene), seed)

    def what_if(self) -> Forecasts:
        """What one change buys: one fewer of each foe, the other side first, or another tactic."""
        asked = self.question._replace(quick=True)
        mine, theirs = asked.tactics
        changes, standing = [], [name for name in asked.foes if name not in self.down]
        one_of_each = {unnumbered(name): name for name in standing} if standing[1:] else {}
        for absent in list(one_of_each.values())[-_KINDS_LEFT_OUT:]:
            fewer = tuple(name for name in asked.foes if name != absent)
            changes.append((translate("Without {name}", name=absent), asked._replace(foes=fewer)))
        order = (
            translate("The party acts first")
            if asked.foes_first
            else translate("The foes act first")
        )
        if self.has_first_side:
            changes.append((order, asked._replace(foes_first=not asked.foes_first)))
        for other in asked.combat.tactics:
            if other is not mine:
                label = translate("The party: {tactic}", tactic=tactic_title(other, asked.system))
                changes.append((label, asked._replace(tactics=(other, theirs))))
        # Each row is made once those above it are worked out.
        rows = (
            (label, Forecast(question._replace(surely_large=not self.exact), self._new_game))
            for label, question in changes
        )
        return Forecasts(
            translate("What one change buys"), chain([(translate("As things stand"), self)], rows)
        )

    def __repr__(self) -> str:
        return f"<Forecast: {self.question.party} against {self.question.foes}>"


class Forecasts(Displayed):
    """Forecasts side by side, by label. `Game.how_many` and `Forecast.what_if` make these."""

    def __init__(self, title: str, rows: Iterator[tuple[str, Forecast]]) -> None:
        self.title, self._coming = title, rows
        self.so_far: dict[str, Forecast] = {}

    def advance(self) -> bool:
        if any(forecast.advance() for forecast in self.so_far.values()):
            return True
        row = next(self._coming, None)
        self.so_far.update([row] if row else [])
        return row is not None

    @property
    def rows(self) -> Mapping[str, Forecast]:
        while self.advance():
            pass
        return self.so_far

    def __repr__(self) -> str:
        return f"<Forecasts: {self.title}>"


def scenes_for(question: Question) -> int:
    is_small = len(question.party + question.foes) <= _SMALL_FIGHT and not question.surely_large
    return _SCENES_IF_SMALL if is_small else _SCENES_IF_LARGE


def _no_exact_odds(question: Question, tactic: Tactic) -> RpgkitError:
    return RpgkitError(
        "The tactic {name} has no exact odds. Leave exact=True out, or give tactic and "
        "foes_tactic among: {names}.",
        name=tactic.name,
        names=", ".join(other.name for other in question.combat.tactics if other.solvable),
    )


def play_out(fight: Fight, game: Any, seed: Seed | None) -> PlayedFight:
    """Make each move of one fight in a game that starts from the fight's scene."""
    end = fight.start
    for before, roll, end in Referee(fight).moves(seed):  # noqa: B007
        if before.move:
            game.play(before.move, faces=roll.faces, secret=False)
    return PlayedFight(end.winner == PARTY, game, stalemate=not end.over)
