"""One bundle for each object: its text, its HTML and, if it can be played, its widget."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from rpgkit.chance import Chance
from rpgkit.display import Bundle
from rpgkit.errors import RpgkitError
from rpgkit.learning import Drill, Rehearsal, Run
from rpgkit.learning.progress import NextSteps
from rpgkit.play import Forecast, Game
from rpgkit.play.table.seats import Seat
from rpgkit.play.table.shown import PanelView, PlayersView, SheetView
from rpgkit.rules import Character, Document, Invitation, Rule, Step
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.results.checks import Applied
from rpgkit.rules.rulebook.changes import Changes
from rpgkit.rules.rulebook.system import edition_shown, home_of
from rpgkit.rules.rulebook.teaching import Dilemma, Exercise
from rpgkit.views.describe import describe, speaking_of
from rpgkit.views.drawing.blocks import Block, Paragraph, Rolled
from rpgkit.views.drawing.html import to_html
from rpgkit.views.drawing.text import to_text
from rpgkit.widgets.lab import DiceLab, dice_lab
from rpgkit.widgets.live import cells
from rpgkit.widgets.live.surface import Surface
from rpgkit.widgets.panels.panel import bare_rule
from rpgkit.widgets.parts.players import PlayersScreen
from rpgkit.widgets.practice import Drills, RehearsalTable, WhatNext
from rpgkit.widgets.seats.page import SeatPage
from rpgkit.widgets.standalone import LoneChanges, LoneForecast, LonePanel, Quiz
from rpgkit.widgets.table import GameTable, InlinePanel, InlineSheet

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def bundle(shown: object) -> Bundle:
    blocks: list[Block]
    try:
        blocks, described = describe(shown), True
    except RpgkitError as error:
        blocks, described = [Paragraph(str(error), "error")], False
    is_roll = isinstance(blocks[0], Rolled) if blocks else False
    with speaking_of(shown) if described else nullcontext():
        text, html = to_text(blocks), to_html(blocks, framed=not is_roll)
    data: Bundle = {"text/plain": text, "text/html": html}
    if make := live(shown):
        from rpgkit.widgets.live.notebook import Live  # A page of the site has no ipywidgets.

        model = Live(make, data["text/html"]).model_id
        data[WIDGET_VIEW] = {"version_major": 2, "version_minor": 0, "model_id": model}
    cells.remember(data)
    return data


def live(shown: object) -> Callable[[], Surface] | None:
    """What makes an object's live view, if it has one."""
    match shown:
        case Step():
            return None
        case Applied():
            chosen = {
                n: v for n, v in shown.arguments.items() if v != shown.rule.parameters[n].default
            }
            # An argument at its default must not give way to the rule's example.
            return live(
                shown.rule.invite(
                    **{
                        n: v
                        for n, v in shown.arguments.items()
                        if n in chosen or n in shown.rule.example
                    }
                )
            )
        case Chance():
            return partial(LonePanel, bare_rule(shown).invite(), getattr(shown, "title", ""))
        case Rule():
            return live(shown.invite())
        case Invitation(rule, arguments) if rule is dice_lab:
            return partial(DiceLab, arguments.get("notation", rule.parameters["notation"].default))
        case Invitation(rule) if rule.nature is not Nature.MOVE:
            return partial(LonePanel, shown)
        case Invitation(rule) if rule.system:
            return lambda: InlinePanel(Game(rule.system), shown)
        case Character():
            return lambda: InlineSheet(Game(edition_shown(shown), [shown]), shown.name)
        case Document():
            return partial(_table_with, shown)
        case SheetView():
            return partial(InlineSheet, shown.game, shown.name)
        case PanelView():
            return partial(InlinePanel, shown.game, shown.rule.invite(**shown.arguments))
        case PlayersView():
            return partial(PlayersScreen, shown.game)
        case Seat(Game() as game, name):
            return lambda: SeatPage(game, game.seating.chair_of(name))
        case Game():
            return partial(GameTable, shown)
        case Forecast():
            return partial(LoneForecast, shown)
        case Changes() if shown.after.combat:
            return partial(LoneChanges, shown)
        case Rehearsal():
            return lambda: RehearsalTable(shown.start())
        case Run():
            return partial(RehearsalTable, shown)
        case Drill():
            return partial(Drills, shown)
        case NextSteps():
            return partial(WhatNext, shown)
        case Exercise() | Dilemma():
            return partial(Quiz, shown)
    return None


def _table_with(document: Document) -> Surface:
    system, field = home_of(document)
    played = Game(system)
    played.override(field, document)
    table = GameTable(played)
    table.view = table.board
    return table
