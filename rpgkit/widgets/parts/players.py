"""The players' screen. It is given their copy of the game, and so has nothing to hide."""

from markupsafe import Markup

from rpgkit.language import translate
from rpgkit.play import Game
from rpgkit.play.secrets.players import players_journal, players_scene
from rpgkit.play.table.scenes import in_play
from rpgkit.rules import Derived, Diagram
from rpgkit.views.drawing.blocks import Facts
from rpgkit.views.rulebook.sheets import describe_derived
from rpgkit.widgets.live.markup import draw, render
from rpgkit.widgets.live.surface import Surface
from rpgkit.widgets.parts.cast import cards, gauge_labels
from rpgkit.widgets.parts.journal import tell, threads
from rpgkit.widgets.parts.maps import map_html
from rpgkit.widgets.parts.reading import Item, items_of

_LATEST = 8


def players_html(game: Game) -> Markup:
    system, scene = game.system, players_scene(game.history)
    groups = []
    for group in system.board:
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
    opening = in_play(game.history.done)
    return render(
        "players",
        system=system,
        sides=cards(system, scene),
        labels=gauge_labels(system),
        groups=groups,
        scene=opening.line["arguments"] if opening and not opening.secret else None,
        moment=system.moment(scene) if system.moment else "",
        threads=threads([tell(entry) for entry in players_journal(game.history, _LATEST)]),
    )


class PlayersScreen(Surface):
    def html(self) -> Markup:
        return players_html(self.game)
