"""The same fights, under two editions of a game."""

from typing import NamedTuple

from rpgkit.play.forecasting.forecasts import Forecast
from rpgkit.play.forecasting.questions import MOST_FIGHTERS
from rpgkit.play.table.game import Game
from rpgkit.rules import Character, Side, System, names


class Rematch(NamedTuple):
    """An edition with no rules for fights has no forecast."""

    foe: str
    foes: int
    before: Forecast | None
    after: Forecast | None

    @property
    def forecasts(self) -> list[Forecast]:
        return [forecast for forecast in (self.before, self.after) if forecast]


def party_of(system: System) -> list[Character]:
    party = [who for who in system.ready_made if system.side_of(who) is Side.PARTY]
    return party[: MOST_FIGHTERS // 2]


def rematches(before: System, after: System) -> list[Rematch]:
    """The ready-made party against as many of each opponent, with the same seed in both."""
    count = len(party_of(after))
    return [
        Rematch(foe, count, _forecast(before, foe, count), _forecast(after, foe, count))
        for foe in (names(after.opponents) if after.combat and count else ())
    ]


def _forecast(system: System, foe: str, count: int) -> Forecast | None:
    party, models = party_of(system), [who for who in system.opponents if who.name == foe]
    if not (system.combat and party and models):
        return None
    game = Game(system, party)
    game.add(models[0], count=count)
    forecast = game.forecast(names(party), names(game.scene.characters[len(party) :]))
    forecast.question = forecast.question._replace(quick=True)
    return forecast
