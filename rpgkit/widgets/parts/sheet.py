"""A character's sheet, or the scene's board: to read and tap, and with Edit to fill in."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import current_language, fold, translate
from rpgkit.play.moves.changes import by_key
from rpgkit.play.storage.characters import write_character
from rpgkit.rules import Derived, Diagram, Field, Glance, Group, Invitation, Record, Report, Side
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.values.kinds import Context, Many, Person
from rpgkit.rules.values.records import Nested, fields_of, plain
from rpgkit.views.drawing.blocks import Block, Facts
from rpgkit.views.drawing.html import to_page
from rpgkit.views.rulebook.sheets import describe_character, describe_derived
from rpgkit.widgets.live.commands import command, digest, stale, the_one
from rpgkit.widgets.live.markup import draw, render
from rpgkit.widgets.live.surface import Part, Surface
from rpgkit.widgets.panels import controls
from rpgkit.widgets.panels.form import Form
from rpgkit.widgets.panels.panel import Panel
from rpgkit.widgets.parts.catalogue import add_listed, find_listed
from rpgkit.widgets.parts.maps import map_html, place_id, tokens_of
from rpgkit.widgets.parts.reading import Item, items_of, opened_by

_MOST_ACTIONS = 10


def _outline(data: Any) -> Any:
    """What the entries of all the lists in a value are called."""
    parts = by_key(data) or {}
    return [(key, _outline(part)) for key, part in parts.items()]


class Groups(Part):
    """What a sheet and a board have in common."""

    def __init__(self, surface: Surface, name: str, panel: Panel, groups: Sequence[Group]) -> None:
        super().__init__(surface, name)
        self.panel, self.groups, self.editing = panel, groups, False
        self._items = [item for group in groups for item in group.items]
        self.unfolded: tuple[str, int] | None = None
        self._held: tuple[int, str] | None = None
        # The revisions of a field before and after this window last set a value in it.
        self._retyped = "", ""
        self._derived: tuple[Any, str, dict[int, list[Block]]] = None, "", {}

    @property
    def record(self) -> Any:
        raise NotImplementedError

    def commit(self, field: str, value: Any) -> None:
        raise NotImplementedError

    @command
    def on_edit(self) -> None:
        self.editing, self.unfolded = not self.editing, None

    @command
    def on_unfold(self, field: str, place: int) -> None:
        self.unfolded = None if self.unfolded == (field, place) else (field, place)

    @command
    def on_change(self, change: str, path: list[Any], given: Any = None, *_: object) -> None:
        field, *inside = path
        value = plain(getattr(self.record, field))
        revision = self._revision(field)
        # A name that is typed is sent with the very click that follows it.
        self.require_seen(revision, *self._retyped[: self._retyped[1] == revision])
        new = controls.changed(
            fields_of(self.record.__class__)[field].kind, value, inside, change, given
        )
        if new != value:
            self.commit(field, new)
            self.surface.catch_up()
            self._retyped = (revision, self._revision(field)) if change == "set" else ("", "")
        if change in ("add", "remove") and not inside:
            self.unfolded = (field, len(value)) if change == "add" else None

    def _revision(self, field: str) -> str:
        """It changes when another entry comes to stand at some place in a field's lists."""
        return digest(_outline(plain(getattr(self.record, field))))

    @command
    def on_count(self, field: str, change: int) -> None:
        self.require_seen(getattr(self.record, field))
        self.commit(field, getattr(self.record, field) + change)

    @command
    def on_tap(self, name: str, key: Any, wanted: str) -> None:
        field = next(item for item in self._items if isinstance(item, Field) and item.name == name)
        keys = range(len(held)) if isinstance(held := getattr(self.record, name), tuple) else [key]
        offers = filter(None, (opened_by(field, self.record, known) for known in keys))
        self.panel.tap(the_one(wanted, offers))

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

    def derived(self, key: int) -> list[Block]:
        """A worked-out value. Some are dear, so they last as long as their record."""
        record, item = self.record, self._items[key]
        if self._derived[0] is not record or self._derived[1] != current_language():
            self._derived = record, current_language(), {}
        if key not in self._derived[2] and isinstance(item, Derived):
            self._derived[2][key] = describe_derived(item, record)
        return self._derived[2][key]

    def read(
        self, groups: Sequence[Group], skip: Sequence[str] = ()
    ) -> list[tuple[str, list[Item]]]:
        """Each group that says something, with its title."""
        said = []
        for group in groups:
            items: list[Item] = []
            for item in group.items:
                if isinstance(item, Derived):
                    on_top = item.pinned and not isinstance(self, Board)
                    items += [] if on_top else self._read_derived(self._items.index(item))
                elif item.name not in skip:
                    items += items_of(
                        item, self.record, len(group.items) == 1, self.panel.is_set_as
                    )
            said += [(translate(group.title), items)] if items else []
        return said

    def _read_derived(self, key: int) -> list[Item]:
        items = []
        for block in self.derived(key):
            if isinstance(block, Facts):
                items += [Item("fact", *pair) for pair in block.pairs]
            elif isinstance(block, Diagram):
                held = self._held[1] if self._held and self._held[0] == key else None
                items.append(
                    Item("block", "", map_html(block, self.name, key, held, self.game.hidden))
                )
            else:
                long = isinstance(block, Report) and len(block.rows) > 4
                long = long and getattr(self._items[key], "folds", True)
                label = translate(getattr(self._items[key], "label", ""))
                items.append(Item("fold" if long else "block", label, draw([block])))
        return items

    def pinned(self) -> list[Block]:
        keys = [
            key for key, item in enumerate(self._items) if isinstance(item, Derived) and item.pinned
        ]
        return [block for key in keys for block in self.derived(key)]

    def editors(self, who: Record | None) -> list[tuple[str, list[tuple[controls.Control, Any]]]]:
        """Each group's controls. A list with briefs shows them, and has controls for one entry."""
        scene, record = self.game.scene, self.record
        context = Context(scene, scene.characters, {"who": who} if who else {})
        setting = controls.Surroundings(context, (scene, who) if who else (scene,))
        fields, groups = fields_of(record.__class__), []
        for group in self.groups:
            made = []
            for item in (item for item in group.items if isinstance(item, Field)):
                field, value = fields[item.name], plain(getattr(record, item.name))
                if (
                    isinstance(field.kind, Many)
                    and isinstance(field.kind.kind, Nested)
                    and (item.briefs or len(value) > 6)
                ):
                    opened = [p for p in range(len(value)) if self.unfolded == (item.name, p)]
                    parts = [
                        controls.control(field.kind.kind, "", (item.name, p), value[p], setting)
                        for p in opened
                    ]
                    briefs = list(items_of(item, record, True, lambda _: False))
                    made.append(
                        (
                            controls.Control(
                                "briefs",
                                field.label,
                                (item.name,),
                                value,
                                parts=parts,
                                revision=self._revision(item.name),
                            ),
                            briefs,
                        )
                    )
                elif found := controls.field_control(field, (item.name,), value, setting):
                    made.append((found._replace(revision=self._revision(item.name)), []))
            groups += [(translate(group.title), made)] if made else []
        return groups


class Board(Groups):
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


class Sheet(Groups):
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
        system, who = self.game.system, self.record
        if who is None:
            return []
        if system.actions:
            return list(system.actions(self.game.scene, who))
        moves = (rule for rule in system.rules.values() if rule.nature is Nature.MOVE)
        return [rule.invite(who=who) for rule in moves if "who" in rule.parameters][:_MOST_ACTIONS]

    def can_do(self) -> list[Invitation]:
        """The moves that the rules allow now."""
        return [
            offer
            for offer in self._invitations()
            if Form(offer.rule, offer.rule.context(self.game.scene), offer.arguments).is_possible()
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
