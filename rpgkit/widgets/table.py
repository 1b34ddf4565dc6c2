"""The game table: the cast, a sheet and the scene, the panel and the journal, all in view."""

from copy import deepcopy
from typing import Any

from markupsafe import Markup

from rpgkit import host
from rpgkit.language import current_language, translate
from rpgkit.play import Game
from rpgkit.play.history.evenings import scene_in_play
from rpgkit.play.moves import edits
from rpgkit.rules import Invitation, Rule, names
from rpgkit.rules.state.running import Running
from rpgkit.rules.values.kinds import name_of
from rpgkit.rules.values.references import renamings
from rpgkit.widgets.live.commands import command, stale
from rpgkit.widgets.live.markup import error_text, render
from rpgkit.widgets.live.surface import Message, Part, Surface
from rpgkit.widgets.panels.panel import Panel
from rpgkit.widgets.parts.advice import Adviser
from rpgkit.widgets.parts.campaign import Handouts, NewEvening, Recap
from rpgkit.widgets.parts.cast import Recruits, cards, gauge_labels
from rpgkit.widgets.parts.forecast import Sizing
from rpgkit.widgets.parts.game_files import Files
from rpgkit.widgets.parts.house_rules import HouseRules, has_house_rules
from rpgkit.widgets.parts.journal import JournalPart
from rpgkit.widgets.parts.players import players_html
from rpgkit.widgets.parts.rule_reader import RuleReader
from rpgkit.widgets.parts.safety import Safety
from rpgkit.widgets.parts.scenes import Scenes
from rpgkit.widgets.parts.search import Search
from rpgkit.widgets.parts.sheet import Board, Sheet
from rpgkit.widgets.parts.withheld import Withheld
from rpgkit.widgets.seats.hosting import Seats
from rpgkit.widgets.seats.requests import Requests

_MOVES_INLINE = 4


class Playing(Surface):
    """A panel in a game, which follows the game. `view` is a part that is opened over the rest."""

    def __init__(self, game: Game, table: bool) -> None:
        super().__init__(game)
        self.panel, self.safety = Panel(self, table), Safety(self)
        self._seen, self.reader = game.scene, RuleReader(self)
        self.requests = Requests(self, self.panel)
        self.view: Part | None = None

    def show_view(self, name: str = "") -> None:
        self.view = self.parts[name] if name else None
        if name:
            self.focus("view")

    @command
    def on_view(self, name: str = "") -> None:
        self.show_view(name)

    def catch_up(self, elsewhere: bool = False) -> None:
        before, self._seen = self._seen, self.game.scene
        if before is not self._seen:
            shown = self.panel.shows()
            self.follow(renamings(before, self._seen))
            self.panel.revision += elsewhere and self.panel.shows() != shown
        if settled := self.panel.follow_review():
            self.after_move(settled)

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

    def after_move(self, made: Rule[..., Any]) -> None:
        self.catch_up()
        self.go_on(made)
        self.glance_at(".latest .result")
        if self.panel.would_spend():  # One Enter too many must not pay for it.
            self.focus("panel")

    def opened_for(self, who: str) -> None:
        self.journal.unfolded = ""  # An open Why? takes the panel's room.
        if not self.sheet.alone and who in names(self.game.scene.characters):
            self.sheet.who = who

    def go_on(self, made: Rule[..., Any]) -> None:
        """The panel goes on to what comes next, and never stays on a move that is over."""
        system, scene = self.game.system, self.game.scene
        if not self.sheet.alone and self.sheet.who in self.game.history.backstage.benched:
            self.sheet.who = next(iter(names(scene.characters)), "")
        offer = system.next_move(scene, made)
        who = name_of(offer.arguments.get("who")) if offer else ""
        if offer and offer.rule is system.opening and not offer.arguments:
            self.sheet.choose(self.sheet.who)
        elif offer and not (self.sheet.alone and who not in ("", self.sheet.who)):
            self.sheet.who = who or self.sheet.who
            self.panel.open(offer)
        elif not self.panel.can_act():
            glances = (card for side in cards(system, scene).values() for card in side)
            ready = [name for name, card in glances if card.next and not card.down]
            stays = self.sheet.alone or self.sheet.who in ready or not ready
            self.sheet.choose(self.sheet.who if stays else ready[0])
            if not self.panel.can_act():
                self.panel.form = None

    def html(self) -> Markup:
        return render("inline", root=self, sheet=self.sheet)


class GameTable(InlineSheet):
    """Its `view` stands in the place of the sheet and the scene. A phone shows one `tab`."""

    def __init__(self, game: Game, may_open_seats: bool = host.HAS_THREADS) -> None:
        super().__init__(game, next(iter(names(game.scene.characters)), ""), alone=False)
        self.recruits, self.sizing = Recruits(self, self._show), Sizing(self)
        self.adviser = Adviser(self, self.panel, self.sizing)
        self.seats = Seats(self, may_open_seats)
        self.scenes = Scenes(self, self.on_view, self._size_up)
        self.recap, self.files = Recap(self, self.journal.tell), Files(self)
        self.evening, self.handouts, self.withheld = (
            NewEvening(self),
            Handouts(self),
            Withheld(self),
        )
        self.house_rules = HouseRules(self) if has_house_rules(game.system) else None
        self.search = Search(self.sheet, self._show, self.recruits.add_one_hidden)
        has_begun = game.history.places_of(edits.start_scene.id)
        self.view = self.scenes if game.prepared and not has_begun else None
        self.menu = self._players_watch = False
        rules = (entry.rule for entry in reversed(game.history.done[-_MOVES_INLINE:]))
        if last := next((rule for rule in rules if rule and rule.system), None):
            with game.speaking(), Running(game.scene):
                self.go_on(last)  # After a reload, play is where it was.
        self.tab = "sheet"

    def focus(self, mark: str) -> None:
        self.tab = {"roll": "roll", "sheet": "sheet", "view": "sheet"}.get(mark, self.tab)
        super().focus(mark)

    @command
    def on_tab(self, tab: str) -> None:
        self.tab = tab
        if tab != "roll" and (tab == "scene" or self.view is self.board):
            self.show_view()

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
        self.focus("sheet")

    @command
    def on_choose(self, name: str) -> None:
        self._show(name)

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

    def show_view(self, name: str = "") -> None:
        if self.view is self.sizing and name != self.sizing.name:
            self.sizing.outlook.on_stop()
        if self.view is self.adviser and name != self.adviser.name:
            self.adviser.on_stop()
        super().show_view(name)
        self.menu = False
        if self.view is self.sizing:
            self.sizing.prepared = ""
            self.sizing.outlook.on_resume()
        if self.view is self.recap:
            self.safety.put_off = False  # It is the end of an evening.

    @command
    def on_close_scene(self) -> None:
        if not self.opening():
            raise stale()
        self.game.play(edits.close_scene)

    @command
    def on_menu(self) -> None:
        self.menu = not self.menu

    @command
    def on_escape(self) -> None:
        self.menu, self.question, self.search.query = False, None, ""

    @command
    def on_language(self, code: str) -> None:
        self.game.keep_language(code)
        self.menu = False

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
        entry = scene_in_play(self.game.history)
        return entry.line["arguments"] if entry else None

    @command
    def on_resume(self, desk: dict[str, Any]) -> None:
        """Put back what was open and half written before the page was reloaded."""
        if desk["who"] in names(self.game.scene.characters) and desk["who"] != self.sheet.who:
            self.sheet.choose(desk["who"])
        self.sheet.editing, self.board.editing, self.journal.searching = map(bool, desk["editing"])
        self.panel.secret, self.recruits.new_name = bool(desk["secret"]), str(desk["new_name"])
        self.scenes.draft, self.scenes.was = desk["draft"], str(desk["was"])
        self.journal.draft, self.handouts.heading, self.handouts.text = map(str, desk["texts"])
        if desk["view"] in (self.scenes.name, self.recruits.name, self.handouts.name):
            self.view = self.parts[desk["view"]]

    def extras(self) -> Message:
        desk = {
            "who": self.sheet.who,
            "editing": [self.sheet.editing, self.board.editing, self.journal.searching],
            "secret": self.panel.secret,
            "new_name": self.recruits.new_name,
            "draft": deepcopy(self.scenes.draft),
            "was": self.scenes.was,
            "texts": [self.journal.draft, self.handouts.heading, self.handouts.text],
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
            return {"players": str(players_html(self, self.journal.tell))}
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
            departures=game.edition.departures() if self.house_rules else [],
            withheld=len(game.withheld),
            benched=game.history.backstage.benched,
        )
