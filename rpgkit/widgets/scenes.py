"""Prepared scenes: writing one, keeping it in a file, and starting it."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from rpgkit.language import translate
from rpgkit.play import edits, files
from rpgkit.play.documents import read_document, write_document
from rpgkit.rules import named, names
from rpgkit.rules.records import fields_of, plain
from rpgkit.views.documents import describe_prepared
from rpgkit.widgets import controls
from rpgkit.widgets.markup import render
from rpgkit.widgets.surface import Part, Surface, Upload


class Scenes(Part):
    """`draft` is the scene being written, in plain values. Nothing is kept until it is saved."""

    def __init__(self, surface: Surface, started: Callable[[], None]) -> None:
        super().__init__(surface, "scenes")
        self._started, self._was = started, ""
        self.draft: dict[str, Any] | None = None

    def title(self) -> str:
        return translate("Scenes")

    def on_start(self, title: str) -> None:
        self.game.start_scene(title)
        self._started()

    def on_write(self, title: str = "") -> None:
        blank = self.game.system.prepare(controls.free_name(list(self.game.prepared)))
        self.draft, self._was = plain(self.game.prepared[title] if title else blank), title

    def on_change(self, change: str, path: list[Any], given: Any = None, *_: object) -> None:
        assert self.draft
        field, *inside = path
        kind = fields_of(self.game.system._prepared)[field].kind
        self.draft[field] = controls.changed(kind, self.draft[field], inside, change, given)

    def on_cast(self, name: str) -> None:
        assert self.draft
        if name:
            who = named(self._candidates(), name)
            taken = [member["name"] for member in self.draft["cast"]]
            free = next(edits.numbered(name, taken)) if name in taken else name
            self.draft["cast"] = [*self.draft["cast"], plain(who.changed(name=free))]

    def on_keep(self) -> None:
        prepared = self.game.system._prepared.model_validate(self.draft)
        self.game.prepare(prepared)
        if self._was and self._was != prepared.title:
            self.on_remove(self._was)
        self.draft = None

    def on_cancel(self) -> None:
        self.draft = None

    def on_remove(self, title: str) -> None:
        self.game.play(edits.prepare_scene, title=title, prepared=None, secret=True)

    def on_save(self, title: str) -> None:
        self.surface.download(title, ".toml", write_document(self.game.prepared[title]))

    def on_open(self, file: Upload) -> None:
        with files.about(file.name):
            self.game.prepare(read_document(file.data, self.game.system._prepared))

    def _candidates(self) -> list[Any]:
        return [*self.game.scene.characters, *self.game.system.opponents]

    def html(self) -> Markup:
        if self.draft is None:
            listed = {
                title: describe_prepared(scene)[1:] for title, scene in self.game.prepared.items()
            }
            return render("scenes", part=self, listed=listed)
        fields = (f for name, f in fields_of(self.game.system._prepared).items() if name != "cast")
        made = (
            controls.field_control(f, (f.name,), self.draft[f.name], controls.Setting())
            for f in fields
        )
        return render(
            "scenes",
            part=self,
            listed=None,
            controls=list(filter(None, made)),
            people=list(dict.fromkeys(names(self._candidates()[::-1])))[::-1],
        )
