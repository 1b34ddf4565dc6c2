"""A game's journal, and its files."""

from collections.abc import Callable
from functools import partial

from rpgkit.language import translate
from rpgkit.play import Game, files
from rpgkit.rules.kinds import Text
from rpgkit.views import exports
from rpgkit.views.blocks import Heading, Paragraph
from rpgkit.views.describe import describe, last_moves
from rpgkit.views.html import to_page
from rpgkit.widgets.browser import Download, upload
from rpgkit.widgets.editors import Setting, editor_for
from rpgkit.widgets.parts import Part, View, box, button
from rpgkit.widgets.shelf import DocumentFiles, TableFiles

_MOVES_ON_SHOW = 30


class JournalPage(Part):
    def __init__(self, game: Game) -> None:
        self._game = game
        self._moves, self.error = View(), View()
        self.note = editor_for(Text(), translate("Note"), Setting(lambda: None))
        write = box("line", self.note.widget, button(translate("Add"), self._write))
        self.widget = box("stack", write, self.error.widget, self._moves.widget)

    def refresh(self) -> None:
        moves = last_moves(self._game, _MOVES_ON_SHOW)
        self._moves.show(moves or [Paragraph(translate("No move has been made yet."), "muted")])

    def _write(self) -> None:
        with self.error.reporting():
            if self.note.get().strip():
                self._game.note(self.note.get())
                self.note.show("")


class FilesPage(Part):
    def __init__(self, game: Game) -> None:
        self._game, self.error = game, View()
        if game.path:
            status = translate("Every move is saved in {name}.", name=game.path.name)
        else:
            status = translate("This game has no file. Download it to keep it.")
        self.download = Download(translate("Download the game"), self._as_file, self.error)
        self.upload = upload(translate("Open a game"), ".jsonl", self._receive, self.error)
        parts = [
            View([Heading(translate("Game"), minor=True), Paragraph(status, "muted")]).widget,
            box("line", self.download, self.upload),
        ]
        for secrets, title in (
            (False, translate("Journal for the players, without secret moves")),
            (True, translate("Journal for the game master")),
        ):
            recap = partial(self._export, exports.recap, "md", secrets)
            sheet = partial(self._export, exports.journal_csv, "csv", secrets)
            buttons = (
                Download(translate("Recap"), recap, self.error),
                Download("CSV", sheet, self.error),
            )
            parts += [View([Heading(title, minor=True)]).widget, box("line", *buttons)]
        if game.system.screen_parts is not tuple:
            heading = Heading(translate("Game master's screen"), minor=True)
            screen = Download(translate("Page to print"), self._as_screen, self.error)
            parts += [View([heading]).widget, box("line", screen)]
        self.documents = [DocumentFiles(game, field) for field in game.system.documents]
        self.tables = TableFiles(game) if game.system.tables else None
        shelf = [part.widget for part in (*self.documents, self.tables) if part]
        self.widget = box("stack", *parts, self.error.widget, *shelf)

    def refresh(self) -> None:
        if self.tables:
            self.tables.refresh()

    def _as_screen(self) -> tuple[str, bytes]:
        system = self._game.system
        return f"{system.id}-screen.html", to_page(describe(system.screen()), system.title).encode()

    def _as_file(self) -> tuple[str, bytes]:
        name = self._game.path.name if self._game.path else f"{self._game.system.id}-game.jsonl"
        return name, self._game._to_bytes()

    def _export(self, write: Callable[..., str], suffix: str, secrets: bool) -> tuple[str, bytes]:
        name = f"{self._game.system.id}-journal{'-gm' * secrets}.{suffix}"
        return name, write(self._game, secrets=secrets).encode()

    def _receive(self, name: str, data: bytes) -> None:
        with files.about(name):
            self._game._replace_with(data)
