"""What the tests of every game's moves share."""

import pytest

from rpgkit import Game, RpgkitError
from rpgkit.play.forecasting.figures import estimates
from rpgkit.play.forecasting.forecasts import play_out


def refused(game, reason, move, /, **arguments):
    """The move is refused for this reason, and leaves no trace."""
    before = game.scene, game.journal
    with pytest.raises(RpgkitError, match=reason):
        game.play(move, **arguments)
    assert (game.scene, game.journal) == before


def offers(game):
    """The moves that the table suggests next, by name."""
    return {offer.rule.name: offer.arguments for offer in game.system.prompts(game.scene)}


def within_sampling_error(count, tries, share):
    """Whether a count lies within four standard deviations of what a chance promises."""
    return abs(count - tries * float(share)) <= 4 * (tries * float(share * (1 - share))) ** 0.5 + 1


def wins_at_the_table(system, fight, fights):
    """How many seeded fights the party wins, with every move made through Game.play."""
    return sum(play_out(fight, Game.at(system, fight.scene), seed).won for seed in range(fights))


def forecast_agrees(game, party, foes, fights=300, **options):
    """The exact figure lies in the interval of its estimate, and played fights agree with it."""
    exact = game.forecast(party, foes, exact=True, **options)
    estimate = game.forecast(party, foes, exact=False, **options)
    assert exact.exact and not estimate.exact
    assert 0.05 < exact.wins < 0.95, "choose a closer fight, or this shows little"
    assert estimate.low <= exact.wins <= estimate.high
    assert abs(estimate.rounds - exact.rounds) < 0.2 * exact.rounds
    assert all(abs(estimate.falls[name] - exact.falls[name]) < 0.13 for name in [*party, *foes])
    won = sum(exact.play(seed).won for seed in range(fights))
    assert within_sampling_error(won, fights, exact.wins)


def first_figures(forecast):
    """A rough estimate, from 40 fights or more: enough to rank opponents, and quick."""
    return next(f for f in estimates(forecast._fight, 1) if f.fights >= 40)
