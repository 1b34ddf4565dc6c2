"""All that an evening needs on paper, with each player's part on a page of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from rpgkit.errors import RpgkitError
from rpgkit.language import translate, unnumbered
from rpgkit.play import Game
from rpgkit.rules import Character, Report
from rpgkit.views.describe import SelfDescribed
from rpgkit.views.drawing.blocks import Block, Heading, Paragraph
from rpgkit.views.drawing.formats import text_of
from rpgkit.views.rulebook.sheets import describe_character


@dataclass(frozen=True, repr=False)
class Kit(SelfDescribed):
    """A kit to print for a game's prepared scenes: the plan, every sheet, and the handouts.

    `plan` gives each part of the evening its minutes, and what to do if time is short. `motives`
    names the heroes. Each gets the lines of `crib`, after any of their own in `tips`.

    >>> from rpgkit import System
    >>> tale = System(id="tale", title="A tale", chapters=[])
    >>> game = Game(tale, [tale.new_character("Ada")])
    >>> kit = Kit(game, "The well", plan=[("The rope", 30, "")], motives={"Ada": "Thirst."})
    >>> kit.blocks()[0].text
    'The well'
    """

    game: Game
    title: str
    _: KW_ONLY
    plan: Sequence[tuple[str, int, str]]
    motives: Mapping[str, str]
    crib: Sequence[str] = ()
    tips: Mapping[str, str] = field(default_factory=dict)
    handouts: Mapping[str, str] = field(default_factory=dict)
    smaller_group: str = ""

    def __post_init__(self) -> None:
        for name in self.motives:
            self.game[name]
        if strangers := [name for name in self.tips if name not in self.motives]:
            raise RpgkitError("{name} has a tip, but no motive.", name=strangers[0])

    def blocks(self) -> list[Block]:
        blocks = self._plan()
        for foe in self._foes():
            title = Heading(text_of(foe), translate("For your eyes only"), spaced=True)
            blocks += [title, *describe_character(foe, self.game.edition)[1:]]
        for name in self.motives:
            blocks += self._players_page(name)
        for place, (name, text) in enumerate(self.handouts.items()):
            title = Heading(name, translate("Handout"), new_page=not place, spaced=True)
            blocks += [title, Paragraph(text, "marked")]
        return blocks

    def _plan(self) -> list[Block]:
        columns = translate("Part"), translate("Minutes"), translate("If time is short")
        total = translate("In all"), sum(minutes for _, minutes, _ in self.plan), ""
        blocks: list[Block] = [
            Heading(self.title, translate("For your eyes only"), new_page=True),
            Report("", columns, [*self.plan, total]),
        ]
        if self.smaller_group:
            blocks += [
                Heading(translate("For a smaller group"), minor=True),
                Paragraph(self.smaller_group),
            ]
        return blocks

    def _foes(self) -> list[Character]:
        """One sheet does for Guard 1 and Guard 2, if they are alike."""
        cast = (who for scene in self.game.prepared.values() for who in scene.cast)
        foes = [who for who in cast if who.name not in self.motives]
        models = [who.changed(name=unnumbered(who.name)) for who in foes]
        sheets: list[Character] = []
        for who, model in zip(foes, models, strict=True):
            alike = {other.name for other, its in zip(foes, models, strict=True) if its == model}
            if (sheet := model if len(alike) > 1 else who) not in sheets:
                sheets.append(sheet)
        return sheets

    def _players_page(self, name: str) -> list[Block]:
        hero = self.game[name]
        crib = [line for line in (self.tips.get(name), *self.crib) if line]
        return [
            Heading(text_of(hero), self.title, new_page=True),
            Paragraph(self.motives[name], "marked"),
            *describe_character(hero, self.game.edition)[1:],
            *([Heading(translate("How to play"), minor=True)] if crib else []),
            *map(Paragraph, crib),
        ]
