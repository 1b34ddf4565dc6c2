"""A record in its groups: to read and tap, and with Edit to fill in."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from rpgkit.language import current_language, translate
from rpgkit.play.moves.changes import by_key
from rpgkit.rules import Derived, Diagram, Field, Group, Invitation, Record, Report
from rpgkit.rules.values.kinds import Context, Many
from rpgkit.rules.values.records import Nested, fields_of, plain
from rpgkit.views.drawing.blocks import Block, Facts
from rpgkit.views.rulebook.sheets import describe_derived
from rpgkit.widgets.live.commands import command, digest, the_one
from rpgkit.widgets.live.markup import draw
from rpgkit.widgets.live.surface import Part, Surface
from rpgkit.widgets.panels import controls
from rpgkit.widgets.parts.maps import map_html
from rpgkit.widgets.parts.reading import Item, items_of, opened_by


def _outline(data: Any) -> Any:
    """What the entries of all the lists in a value are called."""
    parts = by_key(data) or {}
    return [(key, _outline(part)) for key, part in parts.items()]


class Groups(Part):
    """What the sheets and the board have in common."""

    def __init__(self, surface: Surface, name: str, groups: Sequence[Group]) -> None:
        super().__init__(surface, name)
        self.groups, self.editing = groups, False
        self._items = [item for group in groups for item in group.items]
        self.unfolded: tuple[str, int] | None = None
        # The revisions of a field before and after this window last set a value in it.
        self._retyped = "", ""
        self._derived: tuple[Any, str, dict[int, list[Block]]] = None, "", {}

    @property
    def record(self) -> Any:
        raise NotImplementedError

    def commit(self, field: str, value: Any) -> None:
        raise NotImplementedError

    def is_open(self, invitation: Invitation) -> bool:
        raise NotImplementedError

    def tap(self, invitation: Invitation) -> None:
        raise NotImplementedError

    def drawn_map(self, diagram: Diagram, key: int) -> Markup:
        return map_html(diagram)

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
    def on_tap(self, name: str, key: Any, wanted: str) -> None:
        field = next(item for item in self._items if isinstance(item, Field) and item.name == name)
        keys = range(len(held)) if isinstance(held := getattr(self.record, name), tuple) else [key]
        offers = filter(None, (opened_by(field, self.record, known) for known in keys))
        self.tap(the_one(wanted, offers))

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
                    on_top = item.pinned and self.name != "board"
                    items += [] if on_top else self._read_derived(self._items.index(item))
                elif item.name not in skip:
                    items += items_of(item, self.record, len(group.items) == 1, self.is_open)
            said += [(translate(group.title), items)] if items else []
        return said

    def _read_derived(self, key: int) -> list[Item]:
        items = []
        for block in self.derived(key):
            if isinstance(block, Facts):
                items += [Item("fact", *pair) for pair in block.pairs]
            elif isinstance(block, Diagram):
                items.append(Item("block", "", self.drawn_map(block, key)))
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
        scene, record = self.surface.scene_shown(), self.record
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
