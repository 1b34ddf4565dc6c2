"""A character's sheet, or the scene's board: to read and tap, and with Edit to fill in."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import fold
from rpgkit.play.storage.characters import write_character
from rpgkit.rules import (
    Diagram,
    Glance,
    Group,
    Invitation,
    Side,
    System,
)
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.values.kinds import Person
from rpgkit.rules.values.records import fields_of
from rpgkit.views.drawing.html import to_page
from rpgkit.views.rulebook.sheets import describe_character
from rpgkit.widgets.live.commands import command, stale, the_one
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Surface
from rpgkit.widgets.panels.form import Sketch
from rpgkit.widgets.panels.panel import Panel
from rpgkit.widgets.parts.catalogue import add_listed, find_listed
from rpgkit.widgets.parts.groups import Groups
from rpgkit.widgets.parts.maps import map_html, place_id, tokens_of
from rpgkit.widgets.parts.reading import Item

_MOST_ACTIONS = 10


class AtTheTable(Groups):
    """The game master's: a tap goes to the panel, and counters and tokens can be moved."""

    def __init__(self, surface: Surface, name: str, panel: Panel, groups: Sequence[Group]) -> None:
        super().__init__(surface, name, groups)
        self.panel = panel
        self._held: tuple[int, str] | None = None

    def is_open(self, invitation: Invitation) -> bool:
        return self.panel.is_set_as(invitation)

    def tap(self, invitation: Invitation) -> None:
        self.panel.tap(invitation)

    def drawn_map(self, diagram: Diagram, key: int) -> Markup:
        held = self._held[1] if self._held and self._held[0] == key else None
        return map_html(diagram, self.name, key, held, self.game.hidden)

    @command
    def on_count(self, field: str, change: int) -> None:
        self.require_seen(getattr(self.record, field))
        self.commit(field, getattr(self.record, field) + change)

    @command
    def on_token(self, key: int, token: str) -> None:
        self._held = None if self._held == (key, token) else (key, token)

    @command
    def on_place(self, key: int, place: str, dropped: str | None = None) -> None:
        diagram = next(iter(self.derived(key)), None)
        token = dropped or (self._held[1] if self._held and self._held[0] == key else None)
        self._held = None
        if not isinstance(diagram, Diagram) or (token and token not in tokens_of(diagram)):
            raise stale()
        there = the_one(place, diagram.places, place_id)
        if token and (moves := tokens_of(diagram)[token].moves):
            self.panel.offer(moves(there.label), at_once=True)
        elif there.opens:
            self.panel.tap(there.opens)


class Board(AtTheTable):
    """The scene: its first group gives the pools in the bar, and the others its card."""

    def __init__(self, surface: Surface, panel: Panel) -> None:
        super().__init__(surface, "board", panel, surface.game.system.board)

    @property
    def record(self) -> Any:
        return self.game.scene

    def commit(self, field: str, value: Any) -> None:
        self.game.override(field, value, self.panel.secret)

    def pools(self) -> list[Item]:
        return [
            item
            for _, items in self.read(self.groups[:1])
            for item in items
            if item.shape == "counter"
        ]

    def html(self) -> Markup:
        pools = [pool.detail for pool in self.pools()]
        groups = self.editors(None) if self.editing else self.read(self.groups, skip=pools)
        actions = self._actions()
        return render("board", part=self, groups=groups, actions=actions)

    def _actions(self) -> Sequence[Invitation]:
        system = self.game.system
        if system.scene_actions:
            return system.scene_actions(self.game.scene)
        moves = (r for r in system.rules.values() if r.nature is Nature.MOVE and not r.follows_on)
        return [move.invite() for move in moves if not move.parameters][:_MOST_ACTIONS]

    @command
    def on_act(self, wanted: str) -> None:
        offer = the_one(wanted, self._actions())
        sheet, who = self.surface.parts["sheet"], offer.rule.parameters.get("who")
        asks_who = who and isinstance(who.kind, Person) and "who" not in offer.arguments
        if asks_who and isinstance(sheet, Sheet) and sheet.record:
            # It is for whoever is chosen, who must be in view before anything is done to them.
            self.panel.open(offer.rule.invite(who=sheet.who, **offer.arguments))
            self.surface.focus("roll")
        else:
            self.panel.offer(offer)


class Sheet(AtTheTable):
    """The sheet of whoever is chosen. `who` is empty once they are gone, and no one stands in."""

    def __init__(self, surface: Surface, panel: Panel, who: str, alone: bool = False) -> None:
        super().__init__(surface, "sheet", panel, surface.game.system.sheet)
        self.who, self.alone, self.query = who, alone, ""

    @property
    def record(self) -> Any:
        return next((who for who in self.game.scene.characters if who.name == self.who), None)

    def commit(self, field: str, value: Any) -> None:
        # Someone hidden gives way to someone who is not.
        apart = {self.who, *(() if self.who in self.game.hidden else self.game.hidden)}
        others = [fold(who.name) for who in self.game.scene.characters if who.name not in apart]
        if field == "name" and fold(str(value)) in others:
            raise RpgkitError("{name} stands twice. Give each its own name.", name=value)
        self.game.edit(self.who, field, value, self.panel.secret)

    def choose(self, name: str) -> None:
        """Show someone's sheet, and their ordinary test in the panel."""
        self.who, self.editing, self.query = name, False, ""
        system = self.game.system
        usual = self._invitations()[:1]
        if first := system.opening or next(iter(system.rules.values()), None):
            people = [p.name for p in first.parameters.values() if isinstance(p.kind, Person)]
            usual = (
                usual
                if system.actions and usual
                else [first.invite(**dict.fromkeys(people[:1] if name else (), name))]
            )
            self.panel.open(usual[0])

    def _invitations(self) -> list[Invitation]:
        return actions_of(self.game.system, self.game.scene, self.record) if self.record else []

    def can_do(self) -> list[Invitation]:
        """The moves that the rules allow now."""
        return [
            offer
            for offer in self._invitations()
            if Sketch(
                offer.rule, offer.rule.context(self.game.scene), offer.arguments
            ).is_possible()
        ]

    @command
    def on_act(self, wanted: str) -> None:
        self.panel.offer(the_one(wanted, self._invitations()))

    @command
    def on_find(self, query: str) -> None:
        self.query = query

    @command
    def on_take(self, place: int) -> None:
        field = add_listed(self.game, self.who, place, self.panel.secret)
        self.query, self.unfolded = "", (field, len(getattr(self.record, field)) - 1)

    @command
    def on_reveal(self) -> None:
        self.game.reveal(self.who)

    @command
    def on_hide(self) -> None:
        self.game.hide(self.who)

    @command
    def on_copy(self) -> None:
        is_stranger = self.game.system.side_of(self.record) is not Side.PARTY
        hidden = is_stranger or self.panel.secret or self.who in self.game.hidden
        self.game.add(self.record, hidden, count=1)

    @command
    def on_bench(self) -> None:
        self.game.bench(self.who)

    @command
    def on_remove(self) -> None:
        self.game.remove(self.who, self.panel.secret)

    @command
    def on_save(self) -> None:
        self.surface.download(self.who, ".toml", write_character(self.record))

    @command
    def on_print(self) -> None:
        self.surface.download(self.who, ".html", to_page(describe_character(self.record), self.who))

    def _is_in_a_fight(self) -> bool:
        combat, side_of = self.game.system.combat, self.game.system.side_of
        if self.alone or not combat or combat.is_down(self.record):
            return False
        standing = (who for who in self.game.scene.characters if not combat.is_down(who))
        return not self.game.system.knows_sides or any(
            side_of(self.record).opposes(side_of(other)) for other in standing
        )

    def html(self) -> Markup:
        who, system = self.record, self.game.system
        if who is None:
            return render("sheet", part=self, who=None)
        glance = system.glance(self.game.scene, who) if system.glance else Glance()
        on_top = ["name", *(gauge.field for gauge in glance.gauges)]
        return render(
            "sheet",
            part=self,
            who=who,
            glance=glance,
            pinned=self.pinned(),
            labels={name: field.label for name, field in fields_of(who.__class__).items()},
            groups=self.editors(who) if self.editing else self.read(self.groups, skip=on_top),
            actions=[] if self.editing else self.can_do(),
            hidden=who.name in self.game.hidden,
            in_a_fight=self._is_in_a_fight(),
            found=find_listed(system, self.query, addable=True)
            if self.editing and system.catalogue
            else None,
        )


def actions_of(system: System, scene: Any, who: Any) -> list[Invitation]:
    if system.actions:
        return list(system.actions(scene, who))
    moves = (rule for rule in system.rules.values() if rule.nature is Nature.MOVE)
    return [rule.invite(who=who) for rule in moves if "who" in rule.parameters][:_MOST_ACTIONS]
