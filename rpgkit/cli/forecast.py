"""`rpgkit forecast`: how a fight between some characters' files would go."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rpgkit.chance.results.odds import fraction_text
from rpgkit.cli.dice import print_json
from rpgkit.cli.games import Games, json_mark
from rpgkit.errors import RpgkitError
from rpgkit.play import Forecast, Forecasts, Game
from rpgkit.rules import Character, System, named, names
from rpgkit.rules.rulebook.system import system_of
from rpgkit.views.drawing.formats import as_fraction
from rpgkit.views.drawing.text import to_text
from rpgkit.views.forecasts import describe_fight, describe_forecast, describe_forecasts
from rpgkit.views.story.journal import account_of


def forecast(
    party: Sequence[str],
    foes: Sequence[str],
    system_id: str | None,
    own: Sequence[Path] | None,
    as_json: bool,
    what_if: bool,
    how_many: bool,
    show: bool,
    **options: Any,
) -> None:
    games = Games(own)
    # First, since the characters' files may be of the game that it defines.
    system = games.system(system_id) if system_id else None
    files = {w: games.character(w) for w in (*party, *foes) if w.lower().endswith(".toml")}
    if not (system or files or games.own):
        raise RpgkitError("Give characters' files, or --system to use its ready-made ones by name.")
    if system is None:
        first = next(iter(files.values()), None)
        system = (games.playing(first) or system_of(first)) if first else games.own[-1]
    game = Game(system, [])
    sides = [
        [_join(game, files.get(word) or _known(system, word)) for word in side]
        for side in (party, foes)
    ]
    found = game.forecast(sides[0], sides[1], **options)
    with game.speaking():
        more: dict[str, Forecasts] = {"what_if": found.what_if()} if what_if else {}
        if how_many:
            more["how_many"] = game.how_many(sides[0], game[sides[1][0]], **options)
        fight = found.play(options["seed"]) if show else None
        # Reading the figures works them out, which the text needs too.
        data = _data(found) | {
            name: {label: _data(row) for label, row in many.rows.items()}
            for name, many in more.items()
        }
        if found.careless:
            data |= {"careless": _data(found.careless), "habits": found.habits}
        if as_json:
            moves = [to_text([account_of(entry)]) for entry in fight.game.journal] if fight else []
            data |= json_mark(system)
            print_json(data | ({"show": {"won": fight.won, "moves": moves}} if fight else {}))
            return
        blocks = describe_forecast(found)
        blocks += [block for many in more.values() for block in describe_forecasts(many)]
        print(to_text(blocks + (describe_fight(fight, whole=True) if fight else [])))


def _data(found: Forecast) -> dict[str, Any]:
    """Its figures, once they are worked out. Exact ones are fractions, as text."""

    def figure(value: Any) -> Any:
        return fraction_text(as_fraction(value)) if found.exact else value

    shares = ("wins", "low", "high", "rounds", "stalemate")
    return {
        "exact": found.exact,
        **{name: figure(getattr(found, name)) for name in shares},
        "falls": {name: figure(share) for name, share in found.falls.items()},
        "fights": found.latest.fights if not found.exact and found.latest else 0,
    }


def _known(system: System, name: str) -> Character:
    return named([*system.ready_made, *system.opponents], name)


def _join(game: Game, who: Character) -> str:
    """Someone who is named twice comes as a numbered copy."""
    game.add(who, count=1 if who.name in names(game.scene.characters) else None)
    return str(game.scene.characters[-1].name)
