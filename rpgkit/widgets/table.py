"""The game table: the cast, a sheet and the scene, the panel and the journal, all in view."""

from copy import deepcopy
from typing import Any

from markupsafe import Markup

from rpgkit.language import current_language, translate
from rpgkit.play import Game
from rpgkit.play.table.scenes import in_play
from rpgkit.rules import Invitation, names
from rpgkit.rules.values.references import renamings
from rpgkit.widgets.live.commands import command, stale
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.surface import Message, Part, Surface
from rpgkit.widgets.panels.panel import Panel
from rpgkit.widgets.parts.archive import Files, Recap
from rpgkit.widgets.parts.cast import Recruits, cards, gauge_labels
from rpgkit.widgets.parts.forecast import Sizing
from rpgkit.widgets.parts.journal import JournalPart
from rpgkit.widgets.parts.players import players_html
from rpgkit.widgets.parts.safety import Safety
from rpgkit.widgets.parts.scenes import Scenes
from rpgkit.widgets.parts.search import Search
from rpgkit.widgets.parts.sheet import Board, Sheet
from rpgkit.widgets.parts.withheld import Withheld

_MOVES_INLINE = 4


class Playing(Surface):
    """A panel in a game, which follows the game."""

    def __init__(self, game: Game, table: bool) -> None:
        super().__init__(game)
        self.panel, self.safety = Panel(self, table), Safety(self)
        self._seen = game.scene

    def catch_up(self, elsewhere: bool = False) -> None:
        before, self._seen = self._seen, self.game.scene
        if before is not self._seen:
            shown = self.panel.shows()
            self.follow(renamings(before, self._seen))
            self.panel.revision += elsewhere and self.panel.shows() != shown

    def follow(self, renamed: dict[str, str]) -> None:
        self.panel.follow(renamed)

    @command
    def on_undo(self) -> None:
        self.require_seen(self.changes_elsewhere)
        self.game.undo()

    @command
    def on_redo(self) -> None:
        self.require_seen(self.changes_elsewhere)
        self.game.redo()


class InlinePanel(Playing):
    """One move, with what came of it."""

    def __init__(self, game: Game, invitation: Invitation) -> None:
        super().__init__(game, table=False)
        self.journal = JournalPart(self.panel, _MOVES_INLINE)
        self.panel.open(invitation)

    def html(self) -> Markup:
        return render("inline", root=self, sheet=None)


class InlineSheet(Playing):
    """One character's sheet, with the panel that it opens."""

    def __init__(self, game: Game, who: str, alone: bool = True) -> None:
        super().__init__(game, table=True)
        self.sheet, self.board = Sheet(self, self.panel, who, alone), Board(self, self.panel)
        self.journal = JournalPart(self.panel, _MOVES_INLINE) if alone else JournalPart(self.panel)
        self.sheet.choose(who)

    def follow(self, renamed: dict[str, str]) -> None:
        self.sheet.who = renamed.get(self.sheet.who, self.sheet.who)
        super().follow(renamed)

    def html(self) -> Markup:
        return render("inline", root=self, sheet=self.sheet)


class GameTable(InlineSheet):
    """`view` is the part that stands in the place of the sheet and the scene, if any does."""

    def __init__(self, game: Game) -> None:
        super().__init__(game, next(iter(names(game.scene.characters)), ""), alone=False)
        self.recruits, self.sizing = Recruits(self, self._show), Sizing(self)
        self.scenes, self.recap, self.files = (
            Scenes(self, self.on_view, self._size_up),
            Recap(self),
            Files(self),
        )
        self.withheld = Withheld(self)
        self.search = Search(self.sheet, self.on_choose, self.recruits.add_one_hidden)
        self.view: Part | None = (
            self.scenes if game.prepared and not in_play(game.history.done) else None
        )
        self.menu = self._players_watch = False

    def follow(self, renamed: dict[str, str]) -> None:
        self.sizing.sides = {
            renamed.get(name, name): side for name, side in self.sizing.sides.items()
        }
        self.journal.page = 0
        super().follow(renamed)

    def _show(self, name: str, editing: bool = False) -> None:
        self.sheet.choose(name)
        self.on_view()
        self.sheet.editing = editing

    @command
    def on_choose(self, name: str) -> None:
        self._show(name)
        self.focus("sheet")

    @command
    def on_reveal(self, name: str) -> None:
        if name not in self.game.hidden:
            raise stale()
        self.game.reveal(name)

    @command
    def on_unbench(self, name: str) -> None:
        self.game.unbench(name)

    def _size_up(self, title: str) -> None:
        self.on_view(self.sizing.name)
        self.sizing.prepared = title

    @command
    def on_view(self, name: str = "") -> None:
        if self.view is self.sizing and name != self.sizing.name:
            self.sizing.outlook.on_stop()
        self.view, self.menu = self.parts[name] if name else None, False
        if self.view is self.sizing:
            self.sizing.prepared = ""
            self.sizing.outlook.on_resume()
        if self.view is self.recap:
            self.safety.put_off = False  # It is the end of an evening.
        if name:
            self.focus("view")

    @command
    def on_menu(self) -> None:
        self.menu = not self.menu

    @command
    def on_escape(self) -> None:
        self.menu, self.question, self.search.query = False, None, ""

    @command
    def on_language(self, code: str) -> None:
        self.game.language, self.menu = code, False

    @command
    def on_start_over(self) -> None:
        def start_over() -> None:
            self.game.start_over()
            self._show(next(iter(names(self.game.scene.characters)), ""))
            self.view = self.scenes if self.game.prepared else None

        self.menu = False
        self.ask(
            translate("Undo all play? Your scenes and your characters stay."),
            (translate("Start over"), start_over),
        )

    @command
    def on_players(self, watching: bool = True) -> None:
        self._players_watch = watching

    def opening(self) -> dict[str, Any] | None:
        """The prepared scene that is in play, as it was started."""
        entry = in_play(self.game.history.done)
        return entry.line["arguments"] if entry else None

    @command
    def on_resume(self, desk: dict[str, Any]) -> None:
        """Put back what was open and half written before the page was reloaded."""
        if desk["who"] in names(self.game.scene.characters) and desk["who"] != self.sheet.who:
            self.sheet.choose(desk["who"])
        self.sheet.editing, self.board.editing, self.journal.searching = map(bool, desk["editing"])
        self.panel.secret, self.recruits.new_name = bool(desk["secret"]), str(desk["new_name"])
        self.scenes.draft, self.scenes.was = desk["draft"], str(desk["was"])
        if desk["view"] in (self.scenes.name, self.recruits.name):
            self.view = self.parts[desk["view"]]

    def extras(self) -> Message:
        desk = {
            "who": self.sheet.who,
            "editing": [self.sheet.editing, self.board.editing, self.journal.searching],
            "secret": self.panel.secret,
            "new_name": self.recruits.new_name,
            "draft": deepcopy(self.scenes.draft),
            "was": self.scenes.was,
            "view": self.view.name if self.view else "",
        }
        game, safety = self.game, self.safety
        return self._players() | {
            "desk": {"of": str(game.path or f"{game.system.id} {id(game)}"), "holds": desk},
            "stored": safety.in_storage and safety.has_moves,
        }

    def _players(self) -> Message:
        if not self._players_watch:
            return {}
        try:
            return {"players": str(players_html(self.game))}
        except Exception as error:
            # The refusal is the game master's to read: it may name what is hidden.
            self.error = error_text(error)
            return {}

    def html(self) -> Markup:
        game, system = self.game, self.game.system
        return render(
            "table",
            root=self,
            game=game,
            system=system,
            scene=self.opening(),
            moment=system.moment(game.scene) if system.moment else "",
            sides=cards(system, game.scene),
            labels=gauge_labels(system),
            hidden=game.hidden,
            other_language=("en", "English") if current_language() == "fr" else ("fr", "Français"),
            withheld=len(game.withheld),
            benched=[sheet["name"] for sheet in game.history.backstage.bench],
        )
