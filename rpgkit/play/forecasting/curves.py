"""How many of one foe make a fair fight? The work goes where the curve crosses the goal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rpgkit.errors import RpgkitError
from rpgkit.language import translate, unnumbered
from rpgkit.play.forecasting.forecasts import Forecast, Forecasts
from rpgkit.play.forecasting.questions import MOST_FIGHTERS
from rpgkit.rules import Character, named, names
from rpgkit.rules.values.chances_in_words import read_probability

# In moves played: for the whole curve, for the numbers taken one by one, and for a first look.
_IN_ALL, _ONE_BY_ONE, _A_FIRST_LOOK = 20_000, 7_000, 1_000
_LEAST_ROWS = 3


class Curve(Forecasts):
    """`Game.how_many` makes one. `game` is a copy, to which the foes are added."""

    def __init__(
        self,
        game: Any,
        party: Sequence[str],
        foe: Character | str,
        wanted: str,
        options: Mapping[str, Any],
    ) -> None:
        super().__init__(translate("How many for a fair fight?"), iter(()))
        self.wanted = read_probability(str(wanted))
        self._game, self._party, self._options = game, party, options
        self._model, self._present = _model(foe, game), len(game.scene.characters)
        self.by_count: dict[int, Forecast] = {}
        self._most = MOST_FIGHTERS - len(self._row(1).question.party)
        self._work: Iterator[bool] | None = None

    def advance(self) -> bool:
        # Work that is interrupted here starts again, and finds its rows as it left them.
        work, self._work = self._work or self._search(), None
        is_left, self._work = next(work, False), work
        return is_left

    @property
    def count(self) -> int:
        """The number of foes that comes nearest to the chance that was wanted.

        If no number is enough, it is the most that a forecast takes.
        """
        rows = sorted((len(row.question.foes), row.wins) for row in self.rows.values())
        gaps = {count: float(wins) - float(self.wanted) for count, wins in rows}
        return max(gaps) if min(gaps.values()) > 0 else min(gaps, key=lambda n: abs(gaps[n]))

    def _row(self, count: int) -> Forecast:
        if count not in self.by_count:
            game = self._game
            if (lacking := self._present + count - len(game.scene.characters)) > 0:
                game.add(self._model, count=lacking)
            foes = names(game.scene.characters[self._present :][:count])
            row = game.forecast(self._party, foes, **self._options)
            is_large = any(other.latest and other.latest.fights for other in self.by_count.values())
            row.question = row.question._replace(quick=True, surely_large=is_large)
            self.by_count = dict(sorted({**self.by_count, count: row}.items()))
            stem = unnumbered(self._model.name)
            self.so_far = {f"{n} × {stem}": forecast for n, forecast in self.by_count.items()}
        return self.by_count[count]

    def _spent(self) -> int:
        return sum(row.latest.moves for row in self.by_count.values() if row.latest)

    def _is_too_many(self, count: int) -> bool:
        figures = self.by_count[count].latest
        return bool(figures and figures.wins < self.wanted)

    def _looking_at(self, count: int) -> Iterator[bool]:
        row = self._row(count)
        while not row.done and (not row.latest or row.latest.moves < _A_FIRST_LOOK):
            row.advance()
            yield True

    def _next_count(self) -> int | None:
        """One more while that is cheap, then twice as many, and then between the two nearest."""
        last = max(self.by_count)
        enough = next(filter(self._is_too_many, self.by_count), None)
        if last < self._most and (enough is None or last < _LEAST_ROWS):
            return last + 1 if self._spent() < _ONE_BY_ONE else min(2 * last, self._most)
        below = max((count for count in self.by_count if count < (enough or 0)), default=None)
        return (below + enough) // 2 if enough and below and enough - below > 1 else None

    def _doubt(self, row: Forecast) -> float:
        """How far its interval reaches past the goal, on the shorter side."""
        assert row.latest
        return float(min(row.latest.high - self.wanted, self.wanted - row.latest.low))

    def _search(self) -> Iterator[bool]:
        for count in list(self.by_count):
            yield from self._looking_at(count)
        while True:
            if more := self._next_count():
                yield from self._looking_at(more)
                continue
            rough = [row for row in self.by_count.values() if not row.done]
            if not rough or self._spent() >= _IN_ALL:
                break
            max(rough, key=self._doubt).advance()
            yield True
        for row in self.by_count.values():
            row.done = True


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
