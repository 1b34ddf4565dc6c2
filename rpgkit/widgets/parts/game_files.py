"""A game's files: its own, its screen, its documents and its tables."""

from typing import Any

from markupsafe import Markup

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play.storage import files
from rpgkit.play.storage.documents import read_document, write_document
from rpgkit.play.storage.table_files import find_table, read_table
from rpgkit.rules import Table
from rpgkit.rules.values.records import fields_of
from rpgkit.views.describe import describe
from rpgkit.views.drawing.html import to_page
from rpgkit.views.rulebook.documents import describe_in_full
from rpgkit.views.rulebook.tables import describe_table, origin_of, table_file
from rpgkit.views.story.journal import account_of
from rpgkit.widgets.live.commands import command
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Part, Surface, Upload

_MOST_RUNS_SHOWN = 20


class Files(Part):
    def __init__(self, surface: Surface) -> None:
        super().__init__(surface, "files")
        self.table_id = next((table.id for table in self.game.system.tables), "")

    def title(self) -> str:
        return translate("Files")

    @command
    def on_open_game(self, file: Upload) -> None:
        with files.about(file.name):
            self.game.replace_with(file.data)

    @command
    def on_screen(self) -> None:
        system = self.game.edition
        self.surface.download(
            f"{system.id}-screen", ".html", to_page(describe(system.screen()), system.title)
        )

    @command
    def on_save_document(self, field: str, suffix: str) -> None:
        if (document := getattr(self.game.scene, field)) is None:
            raise RpgkitError("There is none in this game yet.")
        data = (
            write_document(document)
            if suffix == ".toml"
            else to_page(describe_in_full(document), document.name)
        )
        self.surface.download(document.name, suffix, data)

    @command
    def on_open_document(self, field: str, file: Upload) -> None:
        with files.about(file.name):
            document = read_document(file.data, self.game.system.documents[field])
        self.game.override(field, document)

    @command
    def on_table(self, table_id: str) -> None:
        self.table_id = table_id

    @command
    def on_save_table(self, suffix: str) -> None:
        self.surface.download(self.table_id, suffix, table_file(self._table().current(), suffix))

    @command
    def on_open_table(self, file: Upload) -> None:
        with files.about(file.name):
            table = read_table(self._table(), file.data, file.name)
        self.game.keep_table(table)

    @command
    def on_house_table(self) -> None:
        self.game.use_table(self._table(), None)

    def _table(self) -> Table[Any]:
        return find_table(self.table_id, self.game.system)

    def html(self) -> Markup:
        system = self.game.system
        table = self._table().current() if self.table_id else None
        return render(
            "files",
            part=self,
            game=self.game,
            system=system,
            set_aside=[
                (run, account_of(run.entries[-1]).title)
                for run in self.game.history.set_aside[::-1][:_MOST_RUNS_SHOWN]
            ],
            has_screen=system.screen_parts is not tuple,
            documents={field: fields_of(system.scene)[field].label for field in system.documents},
            table=table and [origin_of(table), *describe_table(table)[-1:]],
            is_own=table is not None and table is not table.original,
        )
