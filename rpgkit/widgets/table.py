"""The game table: sheets on one side, and on the other the panel of whatever was last opened."""

from collections.abc import Callable
from typing import Any

import ipywidgets as w

from rpgkit.language import choose_language, current_language, translate
from rpgkit.play import Game
from rpgkit.rules import Invitation, Rule
from rpgkit.rules.kinds import Person
from rpgkit.rules.signatures import Nature
from rpgkit.views.blocks import Heading, Paragraph
from rpgkit.widgets.archive import FilesPage, JournalPage
from rpgkit.widgets.characters import CharacterSheet
from rpgkit.widgets.editors import Setting, Single
from rpgkit.widgets.panel import Panel
from rpgkit.widgets.parts import Part, View, box, button, replace_children, set_visible
from rpgkit.widgets.sheet import Sheet


class PlayedSheet(Part):
    """One character's sheet, with undo and the panel that its traits open."""

    def __init__(self, game: Game, name: str = "") -> None:
        self.game = game
        self.panel: Panel | None = None
        self.widget = box("stack")
        self._build(name)
        self._unsubscribe = game.subscribe(self._follow)

    def _build(self, name: str) -> None:
        self.title, self.notices, self.error = View(), View(), View()
        self.title.widget.add_class("rpg-grow")
        self.undo = button(translate("Undo"), lambda: self._attempt(self.game.undo))
        self.redo = button(translate("Redo"), lambda: self._attempt(self.game.redo))
        self._bar = box("line bar", self.title.widget, self.undo, self.redo)
        self._slot = box("stack")
        self._anchor = w.HTML(tabbable=False, _dom_classes=["rpg-anchor"])
        self._board = Sheet(
            self.game.system.board[:1], self.game.system.scene, self.game.override, self.visit
        )
        left, right = self._sides(name)
        top = self._bar, self.notices.widget, self.error.widget
        replace_children(self.widget, [*top, box("columns halves", left, right)])
        self._follow()
        system = self.game.system
        if first := system.opening or next(iter(system.rules.values()), None):
            self._open_for_character(first)

    def _sides(self, name: str) -> tuple[Any, Any]:
        self.characters = CharacterSheet(self.game, self.visit, name, roster=False)
        return self.characters.widget, self._right_side()

    def _right_side(self, *above_panel: Any) -> Any:
        return box(
            "stack rows",
            self._board.widget,
            box("stack card", self._anchor, *above_panel, self._slot),
        )

    def open(self, invitation: Invitation) -> None:
        with self.error.reporting():
            panel = Panel(invitation.rule, self.game, invitation.arguments, self.open)
            old, self.panel = self.panel, panel
            self._slot.children = (panel.widget,)
            if old:
                old.close()

    def visit(self, invitation: Invitation) -> None:
        """Open a rule from a sheet, whose far end may be a long way from the panel."""
        self.open(invitation)
        self._anchor.focus()

    def close(self) -> None:
        self._unsubscribe()
        self._close_parts()
        super().close()

    def _close_parts(self) -> None:
        self.characters.close()
        if self.panel:
            self.panel.close()
            self.panel = None

    def _open_for_character(self, rule: Rule[..., Any]) -> None:
        people = [p.name for p in rule.parameters.values() if isinstance(p.kind, Person)]
        character = self.characters.character
        self.open(rule.invite(**({people[0]: character.name} if people and character else {})))

    def _attempt(self, action: Callable[[], None]) -> None:
        with self.error.reporting():
            action()

    def _heading(self) -> Heading:
        character = self.characters.character
        return Heading(character.name if character else "", self.game.system.title)

    def _follow(self) -> None:
        self.title.show([self._heading()])
        self.notices.show([Paragraph(notice, "warning") for notice in self.game.notices])
        self.undo.disabled, self.redo.disabled = not self.game.can_undo, not self.game.can_redo
        self._board.show(self.game.scene)


class Table(PlayedSheet):
    """Every character, the board, the journal, the files, and a menu of all the rules."""

    def _sides(self, name: str) -> tuple[Any, Any]:
        game, system = self.game, self.game.system
        self.characters = CharacterSheet(game, self.visit, name, roster=True)
        self.board = Sheet(system.board[1:], system.scene, game.override, self.visit)
        self.journal, self.files = JournalPage(game), FilesPage(game)
        self._pages: dict[str, Part] = {
            translate("Characters"): self.characters,
            translate("Scene"): self.board,
            translate("Journal"): self.journal,
            translate("Files"): self.files,
        }
        self.tabs = {title: button(title, lambda t=title: self.turn_to(t)) for title in self._pages}  # type: ignore[misc]
        set_visible(self.tabs[translate("Scene")], system.board[1:])
        self.turn_to(translate("Characters"))
        other = "en" if current_language() == "fr" else "fr"
        label = {"en": "English", "fr": "Français"}[other]
        self.language = button(label, lambda: self._speak(other), "quiet")
        self._bar.children += (self.language,)
        pages = [page.widget for page in self._pages.values()]
        left = box("stack", box("line tabs", *self.tabs.values()), *pages)
        return left, self._right_side(self._menus())

    def _menus(self) -> Any:
        chapters = [(translate(c.title), c) for c in self.game.system.chapters if c.rules]
        chapter_menu = w.Dropdown(description=translate("Chapter"), options=chapters)
        self.chapter_menu = Single(chapter_menu, "control text", Setting(self._choose_chapter))
        rule_menu = w.Dropdown(description=translate("Rule"))
        setting = Setting(lambda: self._open_for_character(self.rule_menu.get()))
        self.rule_menu = RuleMenu(rule_menu, "control text", setting)
        return box("line bar", chapter_menu, rule_menu)

    def turn_to(self, title: str) -> None:
        self._page = self._pages[title]
        for name, page in self._pages.items():
            set_visible(page.widget, name == title)
            tab = self.tabs[name]
            (tab.add_class if name == title else tab.remove_class)("rpg-current")
        self._refresh_page()

    def open(self, invitation: Invitation) -> None:
        super().open(invitation)
        rule = invitation.rule
        chapters = [self.chapter_menu.get(), *self.game.system.chapters]
        if chapter := next((c for c in chapters if c and rule in c.rules), None):
            self.chapter_menu.show(chapter)
            self.rule_menu.show((rule, _moves_first(chapter.rules)))

    def _choose_chapter(self) -> None:
        self._open_for_character(_moves_first(self.chapter_menu.get().rules)[0])

    def _speak(self, code: str) -> None:
        choose_language(code)
        character, rule = self.characters.character, self.panel.rule if self.panel else None
        self._close_parts()
        self._build(character.name if character else "")
        if rule:
            self._open_for_character(rule)

    def _heading(self) -> Heading:
        return Heading(self.game.system.title, self.game.path.name if self.game.path else "")

    def _follow(self) -> None:
        super()._follow()
        self._refresh_page()

    def _refresh_page(self) -> None:
        if self._page is self.board:
            self.board.show(self.game.scene)
        elif self._page is self.journal:
            self.journal.refresh()
        elif self._page is self.files:
            self.files.refresh()


class RuleMenu(Single):
    def _set(self, value: Any, context: Any) -> None:
        chosen, rules = value
        with self.widget.hold_sync():
            self.widget.options = [(_menu_label(rule), rule) for rule in rules]
            self.widget.value = chosen


def _menu_label(rule: Rule[..., Any]) -> str:
    """A move changes the game. The other rules only answer a question, and say so."""
    if rule.nature is Nature.MOVE:
        return rule.title
    return f"{rule.title} ({rule.nature.label.lower()})"


def _moves_first(rules: list[Rule[..., Any]]) -> list[Rule[..., Any]]:
    return sorted(rules, key=lambda rule: rule.nature is not Nature.MOVE)
