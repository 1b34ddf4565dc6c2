"""`rpgkit forecast`: how a fight between some characters' files would go."""

from collections.abc import Sequence
from typing import Any

from rpgkit.cli.dice import print_json
from rpgkit.errors import RpgkitError
from rpgkit.play import Game, load
from rpgkit.rules import Character, System, find_system, named, names
from rpgkit.rules.system import system_of
from rpgkit.views.forecasts import describe_fight, describe_forecast, describe_forecasts
from rpgkit.views.text import to_text


def forecast(
    party: Sequence[str],
    foes: Sequence[str],
    system_id: str | None,
    as_json: bool,
    more: str,
    **options: Any,
) -> None:
    """`more` is "", "what_if", "how_many" or "play"."""
    files = {word: _character(word) for word in (*party, *foes) if word.lower().endswith(".toml")}
    if not files and not system_id:
        raise RpgkitError("Give characters' files, or --system to use its ready-made ones by name.")
    system = find_system(system_id) if system_id else system_of(next(iter(files.values())))
    game = Game(system, [])
    sides = [
        [_join(game, files.get(word) or _known(system, word)) for word in side]
        for side in (party, foes)
    ]
    found = game.forecast(sides[0], sides[1], **options)
    figures = found._figures
    if as_json:
        data = {
            name: float(getattr(figures, name))
            for name in ("wins", "low", "high", "rounds", "stalemate")
        }
        falls = {name: float(share) for name, share in figures.falls.items()}
        print_json({"exact": found.exact, **data, "falls": falls, "fights": figures.fights})
        return
    with game._speaking():
        blocks = describe_forecast(found)
        if more == "play":
            blocks += describe_fight(found.play(options["seed"]), whole=True)
        elif more:
            many = (
                found.what_if()
                if more == "what_if"
                else game.how_many(sides[0], game[sides[1][0]], **options)
            )
            blocks += describe_forecasts(many) if many.rows else []
        print(to_text(blocks))


def _character(path: str) -> Character:
    if not isinstance(found := load(path), Character):
        raise RpgkitError("{name} is not a character's file.", name=path)
    return found


def _known(system: System, name: str) -> Character:
    return named([*system.ready_made, *system.opponents], name)


def _join(game: Game, who: Character) -> str:
    """Someone who is named twice comes as a numbered copy."""
    game.add(who, count=1 if who.name in names(game.scene.characters) else None)
    return str(game.scene.characters[-1].name)
