"""One bundle for each object: its text, its HTML and, if it can be played, its widget."""

from rpgkit.chance import Chance
from rpgkit.display import Bundle
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play import Game
from rpgkit.play.game import GamePanel, GameSheet
from rpgkit.rules import Character, Document, Invitation, Rule
from rpgkit.rules.checks import Applied
from rpgkit.rules.signatures import Nature
from rpgkit.rules.system import home_of, system_of
from rpgkit.rules.teaching import Exercise
from rpgkit.views.blocks import Block, Paragraph, Rolled
from rpgkit.views.describe import describe
from rpgkit.views.html import to_html
from rpgkit.views.text import to_text
from rpgkit.widgets.exercise import Quiz
from rpgkit.widgets.panel import Panel, chance_panel
from rpgkit.widgets.parts import Part, framed
from rpgkit.widgets.table import PlayedSheet, Table

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def bundle(shown: object) -> Bundle:
    blocks: list[Block]
    try:
        blocks = describe(shown)
    except RpgkitError as error:
        blocks = [Paragraph(str(error), "error")]
    is_roll = all(isinstance(block, Rolled) for block in blocks)
    data: Bundle = {"text/plain": to_text(blocks), "text/html": to_html(blocks, framed=not is_roll)}
    if part := live(shown):
        model = framed(part, wide=isinstance(part, Table | PlayedSheet)).model_id
        data[WIDGET_VIEW] = {"version_major": 2, "version_minor": 0, "model_id": model}
    return data


def live(shown: object) -> Part | None:
    match shown:
        case Applied():
            return Panel(shown.rule, arguments=shown.arguments)
        case Chance():
            return chance_panel(shown)
        case Rule():
            return live(shown.invite())
        case Invitation(rule, arguments) if rule.nature is not Nature.MOVE:
            return Panel(rule, arguments=arguments)
        case Invitation(rule, arguments) if rule.system:
            return Panel(rule, Game(rule.system), arguments)
        case Character():
            return PlayedSheet(Game(system_of(shown), [shown]), shown.name)
        case Document():
            system, field = home_of(shown)
            game = Game(system)
            game.override(field, shown)
            table = Table(game)
            table.turn_to(translate("Scene"))
            return table
        case GameSheet(game, name):
            return PlayedSheet(game, name)
        case GamePanel(game, rule, arguments):
            return Panel(rule, game, arguments)
        case Exercise():
            return Quiz(shown)
        case Game():
            return Table(shown)
    return None
