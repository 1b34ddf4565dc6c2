"""The players' screen. It is given their copy of the game, and so has nothing to hide."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from rpgkit.language import translate
from rpgkit.play import Game
from rpgkit.play.history.evenings import handout_on_show, scene_in_play
from rpgkit.play.secrets.cards import strangers_in
from rpgkit.play.secrets.players import players_board, players_journal, players_scene
from rpgkit.rules import Derived, Diagram, Glance, System
from rpgkit.views.drawing.blocks import Facts
from rpgkit.views.rulebook.sheets import describe_derived
from rpgkit.views.story.journal import picture_of, reasons_of
from rpgkit.widgets.live.markup import draw, render
from rpgkit.widgets.live.surface import Surface
from rpgkit.widgets.parts.accounts import Teller, threads
from rpgkit.widgets.parts.cast import cards, gauge_labels
from rpgkit.widgets.parts.maps import map_html
from rpgkit.widgets.parts.reading import Item, items_of

_LARGE_FOR = 3  # After that many moves, a roll is old news.
_LATEST = 8


def players_cards(system: System, scene: Any) -> dict[str, list[tuple[str, Glance]]]:
    strangers = strangers_in(system, scene) if system.knows_sides else set()
    return {
        side: [
            (name, replace(card, line="") if card.tells_scores and name in strangers else card)
            for name, card in listed
        ]
        for side, listed in cards(system, scene).items()
    }


def board_of(system: System, scene: Any) -> list[tuple[str, list[Item]]]:
    """The scene's groups, with nothing to press."""
    groups = []
    for group in players_board(system):
        items: list[Item] = []
        for item in group.items:
            if not isinstance(item, Derived):
                items += (
                    i._replace(tap=None) for i in items_of(item, scene, len(group.items) == 1, bool)
                )
                continue
            for block in describe_derived(item, scene):
                if isinstance(block, Facts):
                    items += [Item("fact", *pair) for pair in block.pairs]
                else:
                    items.append(
                        Item(
                            "block",
                            "",
                            map_html(block) if isinstance(block, Diagram) else draw([block]),
                        )
                    )
        groups += [(translate(group.title), items)] if items else []
    return groups


def players_html(surface: Surface, tell: Teller) -> Markup:
    game = surface.game
    system, scene = game.system, players_scene(game.history)
    opening, handout = scene_in_play(game.history, secrets=False), handout_on_show(game.history)
    told = threads([tell(entry) for entry in players_journal(game.history, _LATEST)])
    last_roll = next((moves for moves in told[:_LARGE_FOR] if moves[0].hands), None)
    return render(
        "players",
        system=system,
        sides=players_cards(system, scene),
        labels=gauge_labels(system),
        groups=board_of(system, scene),
        scene=opening and opening.line["arguments"],
        moment=system.moment(scene) if system.moment else "",
        handout=handout and handout.line["arguments"],
        picture=handout and picture_of(handout) and surface.picture(picture_of(handout)),
        last_roll=last_roll,
        reasons_of=reasons_of,
        threads=[moves for moves in told if moves is not last_roll],
    )


class PlayersScreen(Surface):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._tell = Teller()

    def html(self) -> Markup:
        return players_html(self, self._tell)
