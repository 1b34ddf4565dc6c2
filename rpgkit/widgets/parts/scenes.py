"""Prepared scenes: writing one, keeping it in a file, and starting it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import numbered, translate
from rpgkit.play.moves import edits
from rpgkit.play.storage import files
from rpgkit.play.storage.documents import read_document, write_document
from rpgkit.play.table.scenes import checked, earlier_versions
from rpgkit.rules import PreparedScene, Scene, named, names
from rpgkit.rules.values.records import fields_of, plain
from rpgkit.rules.values.references import mended
from rpgkit.views.rulebook.documents import describe_prepared
from rpgkit.widgets.live.commands import command
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Part, Surface, Upload
from rpgkit.widgets.panels import controls


class Scenes(Part):
    """`draft` is the scene being written, in plain values, and `was` the title that it had."""

    def __init__(
        self, surface: Surface, started: Callable[[], None], size_up: Callable[[str], None]
    ) -> None:
        super().__init__(surface, "scenes")
        self._started, self._size_up, self.was = started, size_up, ""
        self.draft: dict[str, Any] | None = None

    def title(self) -> str:
        return translate("Scenes")

    @command
    def on_start(self, title: str) -> None:
        self.game.start_scene(title)
        self._started()

    @command
    def on_size_up(self, title: str) -> None:
        self._size_up(title)

    @command
    def on_write(self, title: str = "") -> None:
        blank = self.game.system.prepare(controls.free_name(list(self.game.prepared)))
        self.draft, self.was = plain(self.game.prepared[title] if title else blank), title

    @command
    def on_change(self, change: str, path: list[Any], given: Any = None, *_: object) -> None:
        assert self.draft
        field, *inside = path
        kind = fields_of(self.game.system.prepared_class)[field].kind
        before = self._as_a_scene()
        self.draft[field] = controls.changed(kind, self.draft[field], inside, change, given)
        if before is not None and (after := self._as_a_scene()) is not None:
            # Whatever names an entry follows its renaming, as it does on the table.
            followed = plain(mended(before, after, renaming=True))
            pieces = [
                name for name in self.game.system.pieces if followed[name] != plain(after)[name]
            ]
            self.draft |= {name: followed[name] for name in pieces}
            self.draft["cast"] = followed["characters"][: len(self.draft["cast"])]

    def _as_a_scene(self) -> Scene | None:
        """The table as the draft would set it, with its own cast first."""
        scene = self.game.scene
        with suppress(RpgkitError):
            draft = self.game.system.prepared_class.model_validate(self.draft)
            others = [who for who in scene.characters if who.name not in names(draft.cast)]
            return scene.unchecked({**draft.pieces, "characters": (*draft.cast, *others)})
        return None

    @command
    def on_cast(self, name: str) -> None:
        assert self.draft
        if name:
            who = named(self._candidates(), name)
            taken = [member["name"] for member in self.draft["cast"]]
            free = next(numbered(name, taken)) if name in taken else name
            self.draft["cast"] = [*self.draft["cast"], plain(who.changed(name=free))]

    @command
    def on_keep(self) -> None:
        self._keep(self.game.system.prepared_class.model_validate(self.draft), self.was)

    def _keep(self, prepared: PreparedScene, was: str = "") -> None:
        """`was` is the title of the scene that it is an edit of."""

        def keep() -> None:
            self.game.prepare(prepared)
            if was and was != prepared.title:
                self.on_remove(was)
            self.draft = None

        if prepared.title != was and self.game.prepared.get(prepared.title, prepared) != prepared:
            question = translate("Another scene is called {title}.", title=prepared.title)
            self.surface.ask(question, (translate("Replace it"), keep))
        else:
            keep()

    @command
    def on_earlier(self, title: str) -> None:
        self.game.prepare(earlier_versions(self.game.history)[title])

    @command
    def on_cancel(self) -> None:
        self.draft = None

    @command
    def on_remove(self, title: str) -> None:
        self.game.play(edits.prepare_scene, title=title, prepared=None, secret=True)

    @command
    def on_save(self, title: str) -> None:
        self.surface.download(title, ".toml", write_document(self.game.prepared[title]))

    @command
    def on_open(self, file: Upload) -> None:
        with files.about(file.name):
            self._keep(checked(read_document(file.data, PreparedScene), self.game.system))

    def _candidates(self) -> list[Any]:
        return [*self.game.scene.characters, *self.game.system.opponents]

    def html(self) -> Markup:
        if self.draft is None:
            listed = {
                title: describe_prepared(scene)[1:] for title, scene in self.game.prepared.items()
            }
            return render(
                "scenes", part=self, listed=listed, rewritten=earlier_versions(self.game.history)
            )
        fields = (
            f for name, f in fields_of(self.game.system.prepared_class).items() if name != "cast"
        )
        # A field that names a zone or a world offers those that the scene would have.
        setting = controls.Surroundings(scope=[self._as_a_scene() or self.game.scene])
        made = (controls.field_control(f, (f.name,), self.draft[f.name], setting) for f in fields)
        return render(
            "scenes",
            part=self,
            listed=None,
            controls=list(filter(None, made)),
            people=list(dict.fromkeys(names(self._candidates()[::-1])))[::-1],
        )
