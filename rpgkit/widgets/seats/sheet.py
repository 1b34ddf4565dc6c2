"""A player's own sheet. Their edits are a draft, until the game master approves it."""

import json
from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.play.table.seating import Chair
from rpgkit.rules import Field, Glance, Group, Invitation
from rpgkit.rules.values.kinds import Text
from rpgkit.rules.values.records import fields_of, parse_fields, plain
from rpgkit.widgets.live.commands import command, stale
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Surface
from rpgkit.widgets.parts.catalogue import find_listed, with_listed
from rpgkit.widgets.parts.groups import Groups
from rpgkit.widgets.seats.proposing import Proposing

_LARGEST_DRAFT = 50_000


class OwnSheet(Groups):
    def __init__(self, surface: Surface, chair: Chair, move: Proposing) -> None:
        system = surface.game.system
        private = {name for name, field in fields_of(system.character).items() if field.private}
        groups = [
            Group(
                g.title, *(i for i in g.items if not (isinstance(i, Field) and i.name in private))
            )
            for g in system.sheet
        ]
        super().__init__(surface, "sheet", groups)
        self._chair, self._move, self.query = chair, move, ""
        self._editable = {i.name for group in groups for i in group.items if isinstance(i, Field)}
        self._drafted: tuple[Any, Any, Any] = None, None, None

    @property
    def draft(self) -> dict[str, Any]:
        return self._chair.drafts.get(self._move.who, {})

    @property
    def record(self) -> Any:
        who = self._move.known.scene[self._move.me]
        if not (self.editing and self.draft):
            return who
        if self._drafted[0] is not who or self._drafted[1] is not self.draft:
            self._drafted = who, self.draft, who.unchecked(parse_fields(type(who), self.draft))
        return self._drafted[2]

    def commit(self, field: str, value: Any) -> None:
        if not self.editing or field not in self._editable:
            raise stale()
        before, base = self.record, plain(self._move.known.scene[self._move.me])
        after = before.unchecked(parse_fields(type(before), {field: value})).edited(before)
        after.check()
        draft = {name: part for name, part in plain(after).items() if part != base[name]}
        if len(json.dumps(draft)) > _LARGEST_DRAFT:
            raise RpgkitError("This draft is too large. Send it, and then go on.")
        self._keep(draft, is_submitted=False)

    def _keep(self, draft: dict[str, Any], is_submitted: bool) -> None:
        chair, who = self._chair, self._move.who
        chair.drafts = {n: d for n, d in (chair.drafts | {who: draft}).items() if d}
        chair.submitted = [*(n for n in chair.submitted if n != who), *[who] * is_submitted]
        self.game.seating.changed()

    def is_open(self, invitation: Invitation) -> bool:
        return self._move.is_open(invitation)

    def tap(self, invitation: Invitation) -> None:
        self._move.tap(invitation)

    @command
    def on_find(self, query: str) -> None:
        self.query = Text().parse(query)

    @command
    def on_take(self, place: int) -> None:
        field, value = with_listed(self.game.system, self.record, place)
        self.commit(field, value)
        self.query, self.unfolded = "", (field, len(getattr(self.record, field)) - 1)

    @command
    def on_submit(self) -> None:
        self._keep(self.draft, is_submitted=bool(self.draft))
        self.editing = False

    @command
    def on_discard(self) -> None:
        self._keep({}, is_submitted=False)
        self.editing = False

    def html(self) -> Markup:
        who, system, scene = self.record, self.game.system, self._move.known.scene
        glance = system.glance(scene, scene[self._move.me]) if system.glance else Glance()
        on_top = ["name", *(gauge.field for gauge in glance.gauges)]
        read = [] if self.editing else self.read(self.groups, skip=on_top)
        return render(
            "seat/sheet",
            part=self,
            who=who,
            glance=glance,
            pinned=self.pinned(),
            labels={name: field.label for name, field in fields_of(who.__class__).items()},
            editors=self.editors(who) if self.editing else [],
            groups=[(title, [i._replace(fixed=True) for i in items]) for title, items in read],
            is_submitted=self._move.who in self._chair.submitted,
            has_catalogue=bool(system.catalogue),
            found=find_listed(system, self.query, addable=True) if self.query else [],
        )
