"""The blocks of any object that displays."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from rpgkit.chance import BestPlay, Chance, Comparison, Odds, Roll
from rpgkit.chance.nodes.named import Named
from rpgkit.display import Displayed
from rpgkit.language import translate
from rpgkit.play import Advice, Entry, Forecast, Forecasts, Game
from rpgkit.play.forecasting.forecasts import PlayedFight
from rpgkit.play.history.entries import Why
from rpgkit.play.secrets.players import players_board, players_journal, players_scene
from rpgkit.play.table.seats import Seat
from rpgkit.play.table.shown import PanelView, PlayersView, SheetView
from rpgkit.rules import Character, Invitation, PreparedScene, Rule, Scene, Step, System, Table
from rpgkit.rules.calling.comparisons import Curves
from rpgkit.rules.results.checks import Applied
from rpgkit.rules.rulebook.changes import Changes
from rpgkit.rules.rulebook.system import Screen, edition_shown, home_of, system_of
from rpgkit.rules.rulebook.teaching import Dilemma, Exercise
from rpgkit.rules.state.running import Running
from rpgkit.views import exercises, forecasts
from rpgkit.views.advice import describe_advice
from rpgkit.views.chances import charts, odds
from rpgkit.views.chances.choices import describe_best_play
from rpgkit.views.changes import describe_changes
from rpgkit.views.drawing.blocks import Block, Facts, Heading
from rpgkit.views.drawing.formats import field_label, text_of
from rpgkit.views.rulebook import rules, sheets, tables
from rpgkit.views.rulebook.documents import describe_prepared
from rpgkit.views.story import journal

LAST_MOVES = 5


class SelfDescribed(Displayed):
    """What is made above this package gives its own blocks."""

    def blocks(self) -> list[Block]:
        raise NotImplementedError


def describe(shown: object) -> list[Block]:
    """A game, and whatever belongs to one, is described in its own language."""
    with speaking_of(shown), house_rules_of(shown):
        return _describe(shown)


def speaking_of(shown: object) -> AbstractContextManager[None]:
    """Speak in the words of the game that an object comes from."""
    match shown:
        case Game() as game:
            return game.speaking()
        case object(game=Game() as game):
            return game.speaking()
        case Character():
            return system_of(shown).speaking(lambda: shown)
        case PreparedScene():
            return home_of(shown)[0].speaking(lambda: shown)
        case Entry():
            scene = cache(lambda: shown.system.scene(**shown.after))
            return shown.system.speaking(scene, shown.language())
        case Why(entry):
            return speaking_of(entry)
        case Forecast() | Advice():
            return shown.question.system.speaking(lambda: shown.question.scene)
        case Forecasts() if shown.so_far:
            return speaking_of(next(iter(shown.so_far.values())))
        case Applied() | Step() | Invitation() if shown.rule.system:
            system: System = shown.rule.system
            given = {v.name: v for v in shown.arguments.values() if isinstance(v, Character)}
            return system.speaking(cache(lambda: Scene(characters=tuple(given.values()))))
        case Changes(after=System() as edition):
            return edition.speaking(Scene)
        case Rule(system=System() as owner):
            return owner.speaking(Scene)
    return nullcontext()


def house_rules_of(shown: object) -> AbstractContextManager[None]:
    match shown:
        case Applied():
            return shown.at_home()
        case (Game() as game) | object(game=Game() as game):
            return game.edition.in_force()
        case Character() if (edition := edition_shown(shown)).edition:
            return edition.in_force()
        case Step(scene=Scene()):
            return Running(shown.scene)
        case Why(entry):
            return Running(entry.scene_before())
    return nullcontext()


def _describe(shown: object) -> list[Block]:
    match shown:
        case SelfDescribed():
            return shown.blocks()
        case Applied():
            return rules.describe_applied(shown.rule, shown.arguments, shown)
        case Step():
            return rules.describe_applied(shown.rule, shown.arguments, shown.result)
        case BestPlay():
            return describe_best_play(shown)
        case Chance():
            title = [Heading(shown.title)] if isinstance(shown, Named) else []
            return [*title, *rules.side_by_side(shown)]
        case Odds():
            bars = odds.describe_odds(shown, field_label(shown.field or ""))
            return bars + odds.house_mark(shown) + odds.notes_of(shown)
        case Roll():
            return [journal.describe_roll(shown), *odds.notes_of(shown)]
        case Comparison():
            return charts.describe_comparison(shown)
        case Curves():
            return charts.describe_curves(shown)
        case Forecast():
            shown.sketch()
            return [Heading(translate("Is this fight fair?")), *forecasts.describe_forecast(shown)]
        case Forecasts():
            return forecasts.describe_forecasts(shown) if shown.rows else []
        case Advice():
            return describe_advice(shown) if shown.options else []
        case PlayedFight():
            return forecasts.describe_fight(shown)
        case Entry():
            return [journal.describe_entry(shown)]
        case Why(entry):
            return journal.describe_why(entry)
        case Rule():
            return rules.describe_rule(shown, {})
        case Invitation(rule, arguments):
            return rules.describe_rule(rule, arguments)
        case System():
            return rules.describe_system(shown)
        case Changes():
            return describe_changes(shown)
        case Screen():
            return rules.describe_screen(shown)
        case Exercise() | Dilemma():
            return exercises.describe_exercise(shown)
        case Table():
            return tables.describe_table(shown)
        case Character():
            return sheets.describe_character(shown)
        case SheetView(game, name):
            return sheets.describe_character(game[name], game.edition)
        case PanelView(game, rule, arguments):
            with Running(game.scene):
                return rules.describe_rule(rule, arguments, game.scene)
        case Game():
            secrets = bool(shown.as_the_page_made_it or not shown.path)
            return _describe_game(
                shown.system, *_for_a_notebook(shown), translate("Game table"), secrets
            )
        case Seat(game, name):
            scene, told = players_scene(game.history), players_journal(game.history, LAST_MOVES)
            own = (w for w in scene.characters if w.name == game.history.backstage.known_as(name))
            sheet = [block for who in own for block in sheets.describe_character(who, game.system)]
            return [*_describe_game(game.system, scene, told, translate("Seat")), *sheet]
        case PlayersView(game):
            told = players_journal(game.history, LAST_MOVES)
            return _describe_game(
                game.system, players_scene(game.history), told, translate("Players' screen")
            )
        case PreparedScene():
            return describe_prepared(shown)
    from rpgkit.chance.formulas.deriving import Formula
    from rpgkit.views.chances.formulas import describe_formula

    return describe_formula(shown) if isinstance(shown, Formula) else rules.describe_result(shown)


def _for_a_notebook(game: Game) -> tuple[Scene, Sequence[Entry]]:
    """A notebook stores what it shows, and may be published. So a saved game's secrets stay out."""
    if page := game.as_the_page_made_it:
        return page[0], page[1][-LAST_MOVES:]
    if game.path:
        return players_scene(game.history), players_journal(game.history, LAST_MOVES)
    return game.scene, game.journal[-LAST_MOVES:]


def _describe_game(
    system: System, scene: Any, entries: Sequence[Entry], aside: str, secrets: bool = False
) -> list[Block]:
    moves = journal.latest_first([journal.describe_entry(entry) for entry in entries])
    return [
        Heading(system.title, aside),
        Facts([(translate("Characters"), text_of(scene.characters))]),
        *sheets.describe_groups(system.board if secrets else players_board(system), scene),
        *([Heading(translate("Last moves"), minor=True)] if moves else []),
        *moves,
    ]
