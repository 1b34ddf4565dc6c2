"""Is this fight fair? The table's own moves, played under a tactic for each side."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from threading import RLock
from typing import Any, NamedTuple

from rpgkit.chance.results.rolls import Seed
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError
from rpgkit.language import Owned, fold, label_of, translate, unnumbered
from rpgkit.play.forecasting.figures import PRECISION, Figures, Referee, estimates, solved
from rpgkit.rules import Character, Fight, System, Tactic, named, names
from rpgkit.rules.fighting.fights import FOES, MOST_SCENES, PARTY
from rpgkit.rules.rulebook.system import systems_with
from rpgkit.rules.values.chances_in_words import read_probability
from rpgkit.rules.values.kinds import Context, Many, Person, pick

MOST_FIGHTERS = 24
# Forecasts that stand side by side are each worked out to this precision only.
_ROUGH = 0.08
_FIRST_REPORTS = 4
# How many scenes the exact odds may try, for a fight of up to four and for a larger one.
_SMALL_FIGHT, _SCENES_IF_SMALL, _SCENES_IF_LARGE = 4, 12_000, 600


class Question(NamedTuple):
    system: System
    scene: Any
    party: tuple[str, ...]
    foes: tuple[str, ...]
    tactics: tuple[Tactic, Tactic]
    seed: Seed = 1
    foes_first: bool = False
    exact: bool | None = None
    # It is one of several, so an estimate may be rough.
    quick: bool = False
    # A question much like it was too large for exact odds.
    surely_large: bool = False

    @classmethod
    def read(
        cls, system: System, scene: Any, party: Any, foes: Any, tactics: Sequence[Any]
    ) -> Question:
        if system.combat is None:
            raise RpgkitError(
                "{game} has no rules for fights, so there is nothing to forecast.",
                game=system.title,
            )
        side, context = Many(Person(Character, as_name=True)), Context(scene, scene.characters)
        party, foes = (tuple(dict.fromkeys(side.parse(given, context))) for given in (party, foes))
        if not party or not foes:
            raise RpgkitError("A fight needs someone on each side.")
        if both := [name for name in party if name in foes]:
            raise RpgkitError("{name} cannot be on both sides.", name=both[0])
        if len(party + foes) > MOST_FIGHTERS:
            raise RpgkitError("A forecast takes {most} fighters at most.", most=MOST_FIGHTERS)
        first, second = (_tactic(given, system) for given in tactics)
        return cls(system, scene, party, foes, (first, second))

    def fight(self) -> Fight:
        assert self.system.combat
        first = FOES if self.foes_first else PARTY
        return Fight(self.system.combat, self.scene, self.party, self.foes, self.tactics, first)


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
        if question.exact or self._fight.start.over:
            yield solved(self._fight, MOST_SCENES)
            return
        yield next(sampled)
        if question.exact is None:
            small = (
                len(question.party + question.foes) <= _SMALL_FIGHT and not question.surely_large
            )
            # Whatever stands in the way of the exact odds, fights can still be played.
            with suppress(RpgkitError):
                yield solved(question.fight(), _SCENES_IF_SMALL if small else _SCENES_IF_LARGE)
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
        for _ in range(0 if self.latest else _FIRST_REPORTS):
            self.advance()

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

    def play(self, seed: Seed | None = None) -> PlayedFight:
        """One such fight, on a copy: whether the party `won`, and the `game` with its journal."""
        return play_out(self._fight, self._new_game(self.question.system, self._fight.scene), seed)

    def what_if(self) -> Forecasts:
        """What one change buys: a foe fewer, the other side first, or another tactic."""
        asked = self.question._replace(quick=True)
        mine, theirs = asked.tactics
        changes, standing = [], [name for name in asked.foes if name not in self._fight.start.down]
        if standing[1:]:
            fewer = tuple(name for name in asked.foes if name != standing[-1])
            label = translate("Without {name}", name=standing[-1])
            changes.append((label, asked._replace(foes=fewer)))
        order = (
            translate("The party acts first")
            if asked.foes_first
            else translate("The foes act first")
        )
        changes.append((order, asked._replace(foes_first=not asked.foes_first)))
        for other in asked.system.combat.tactics if asked.system.combat else ():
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

    def __init__(
        self, title: str, rows: Iterator[tuple[str, Forecast]], wanted: Any = None
    ) -> None:
        self.title, self._coming, self.wanted = title, rows, wanted
        self.so_far: dict[str, Forecast] = {}

    @classmethod
    def against_more(
        cls,
        game: Any,
        party: Sequence[str],
        foe: Character | str,
        wanted: str,
        options: Mapping[str, Any],
    ) -> Forecasts:
        """`game` is a copy, to which the foes are added."""
        goal = read_probability(str(wanted))
        model, present = _model(foe, game), len(game.scene.characters)

        def with_one_more(surely_large: bool) -> tuple[str, Forecast]:
            game.add(model, count=1)
            foes = names(game.scene.characters[present:])
            forecast = game.forecast(party, foes, **options)
            forecast.question = forecast.question._replace(quick=True, surely_large=surely_large)
            return f"{len(foes)} × {unnumbered(model.name)}", forecast

        def rows(row: tuple[str, Forecast]) -> Iterator[tuple[str, Forecast]]:
            while True:
                yield row
                asked = row[1].question
                far_enough = row[1].wins < goal and len(asked.foes) >= 3
                if far_enough or len(asked.party + asked.foes) == MOST_FIGHTERS:
                    return
                row = with_one_more(not row[1].exact)

        return cls(
            translate("How many for a fair fight?"), rows(with_one_more(surely_large=False)), goal
        )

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

    @property
    def count(self) -> int | None:
        """For `how_many`: the number of foes that comes nearest to the chance that was wanted.

        If no number is enough, it is the most that a forecast takes.
        """
        if self.wanted is None:
            return None
        gaps = [float(forecast.wins) - float(self.wanted) for forecast in self.rows.values()]
        return len(gaps) if min(gaps) > 0 else gaps.index(min(gaps, key=abs)) + 1


def _model(foe: Character | str, game: Any) -> Character:
    """The sheet to copy. For someone who is down, it is the catalogue's."""
    system = game.system
    if isinstance(foe, str):
        foe = named([*system.opponents, *game.scene.characters], foe)
    if not (system.combat and isinstance(foe, system.character) and system.combat.is_down(foe)):
        return foe
    if unnumbered(foe.name) not in names(system.opponents):
        raise RpgkitError("{name} is out of the fight already.", name=foe.name)
    return named(system.opponents, unnumbered(foe.name))  # type: ignore[no-any-return]


def tactic_title(tactic: Tactic, system: System) -> str:
    return translate(Owned(tactic.title or label_of(tactic.name), system.package))


def _tactic(given: Tactic | str | None, system: System) -> Tactic:
    """A tactic, or the name or title of one of the system's. The first is the usual one."""
    known = {tactic.name: tactic for tactic in system.combat.tactics} if system.combat else {}
    if isinstance(given, Tactic):
        homes = [] if given in known.values() else systems_with(given)
        if homes and not any(issubclass(system.character, home.character) for home in homes):
            raise RpgkitError(
                "The tactic {name} belongs to {game}.", name=given.name, game=homes[0].title
            )
        return given
    by_title = {fold(tactic_title(tactic, system)): tactic for tactic in known.values()}
    wanted = given or next(iter(known), "")
    titled = None if wanted in known else by_title.get(fold(str(wanted)))
    return titled or known[pick(wanted, {name: name for name in known})]


def play_out(fight: Fight, game: Any, seed: Seed | None) -> PlayedFight:
    """Make each move of one fight in a game that starts from the fight's scene."""
    end = fight.start
    for before, roll, end in Referee(fight).moves(seed):  # noqa: B007
        if before.move:
            game.play(before.move, faces=roll.faces, secret=False)
    return PlayedFight(end.winner == PARTY, game, stalemate=not end.over)
