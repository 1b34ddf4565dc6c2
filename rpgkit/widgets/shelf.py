"""The part of the Files tab that holds a system's documents and tables."""

from typing import Any

import ipywidgets as w

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play import Game, files
from rpgkit.play.documents import read_document, write_document
from rpgkit.play.table_files import read_table
from rpgkit.rules import Document, Table
from rpgkit.rules.records import fields_of
from rpgkit.rules.tables import tables_of
from rpgkit.views.blocks import Fold, Heading
from rpgkit.views.documents import describe_in_full
from rpgkit.views.html import to_page
from rpgkit.views.tables import describe_table, origin_of, table_file
from rpgkit.widgets.browser import Download, upload
from rpgkit.widgets.characters import _file_stem
from rpgkit.widgets.editors import Setting, Single
from rpgkit.widgets.parts import Part, View, box, button, set_visible


class DocumentFiles(Part):
    """Saves, opens and prints the document in one field of the scene."""

    def __init__(self, game: Game, field: str) -> None:
        self._game, self._field, self.error = game, field, View()
        self.download = Download(translate("Save"), self._as_toml, self.error)
        self.upload = upload(translate("Open"), ".toml", self._receive, self.error)
        self.page = Download(translate("Page to print"), self._as_page, self.error)
        title = View([Heading(fields_of(game.system.scene)[field].label, minor=True)])
        buttons = box("line", self.download, self.upload, self.page)
        self.widget = box("stack", title.widget, buttons, self.error.widget)

    def _document(self) -> Document:
        found: Document | None = getattr(self._game.scene, self._field)
        if found is None:
            raise RpgkitError("There is none in this game yet.")
        return found

    def _as_toml(self) -> tuple[str, bytes]:
        return f"{_file_stem(self._document().name)}.toml", write_document(self._document())

    def _as_page(self) -> tuple[str, bytes]:
        document = self._document()
        with tables_of(self._game.scene):
            page = to_page(describe_in_full(document), document.name)
        return f"{_file_stem(document.name)}.html", page.encode()

    def _receive(self, name: str, data: bytes) -> None:
        with files.about(name):
            document = read_document(data, self._game.system.documents[self._field])
        self._game.override(self._field, document)


class TableFiles(Part):
    """Hands out each table to edit, and takes the user's own."""

    def __init__(self, game: Game) -> None:
        self._game, self.status, self.error = game, View(), View()
        options = [(table.title, table) for table in game.system.tables]
        menu = w.Dropdown(description=translate("Table to replace"), options=options)
        self.menu = Single(menu, "control choice", Setting(self.refresh))
        self.csv = Download(translate("Download CSV"), lambda: self._file(".csv"), self.error)
        self.xlsx = Download(translate("Download xlsx"), lambda: self._file(".xlsx"), self.error)
        accepted = ".csv,.tsv,.txt,.xlsx"
        self.upload = upload(translate("Load yours"), accepted, self._receive, self.error)
        self.restore = button(translate("Back to the house table"), self._restore, "quiet")
        title = View([Heading(translate("Tables"), minor=True)])
        buttons = box("line", menu, self.csv, self.xlsx, self.upload, self.restore)
        self.widget = box("stack", title.widget, buttons, self.error.widget, self.status.widget)

    def refresh(self) -> None:
        with self.error.reporting():
            table = self._table()
            rows = Fold(translate("Show the table"), describe_table(table)[-1:])
            self.status.show([origin_of(table), rows])
            set_visible(self.restore, table is not self.menu.get())

    def _table(self) -> Table[Any]:
        with tables_of(self._game.scene):
            table: Table[Any] = self.menu.get().current()
        return table

    def _file(self, suffix: str) -> tuple[str, bytes]:
        return self._table().id.replace(".", "-") + suffix, table_file(self._table(), suffix)

    def _receive(self, name: str, data: bytes) -> None:
        with files.about(name):
            table = read_table(self.menu.get(), data, name)
        self._game._keep_table(table)

    def _restore(self) -> None:
        with self.error.reporting():
            self._game.use_table(self.menu.get(), None)
