"""A rule in its own words, with its rulings and its lesson, without leaving the table."""

from markupsafe import Markup

from rpgkit.views.rulebook.lessons import lesson_of
from rpgkit.views.story.journal import rule_in_words
from rpgkit.widgets.live.commands import command, stale
from rpgkit.widgets.live.markup import draw, render
from rpgkit.widgets.live.surface import Part, Surface


class RuleReader(Part):
    def __init__(self, surface: Surface) -> None:
        super().__init__(surface, "reading")
        self.rule = ""

    def title(self) -> str:
        return self.game.system.rules[self.rule].title

    @command
    def on_open(self, rule: str) -> None:
        if rule not in self.game.system.rules:
            raise stale()
        self.rule = rule
        self.surface.show_view(self.name)

    def html(self) -> Markup:
        rule = self.game.system.rules[self.rule]
        words, lesson = draw(rule_in_words(rule, name_lesson=False)), lesson_of(rule)
        return words + render("lesson", lesson=lesson) if lesson else words
