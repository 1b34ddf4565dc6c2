"""One box that finds any rule, power or character, and rolls dice."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from rpgkit.chance import Chance
from rpgkit.chance.notation.parser import typed_dice
from rpgkit.chance.notation.readings import Ambiguous, Meaning
from rpgkit.errors import RpgkitError
from rpgkit.language import cast_spellings, cast_words, translate
from rpgkit.rules import Listed, Rule, names, phrase, rule
from rpgkit.rules.calling.signatures import Nature
from rpgkit.rules.values.kinds import Person
from rpgkit.rules.values.records import fields_of
from rpgkit.widgets.live.commands import command, digest, the_one
from rpgkit.widgets.live.markup import render
from rpgkit.widgets.live.surface import Part
from rpgkit.widgets.parts.catalogue import (
    MOST_FOUND,
    add_listed,
    find_listed,
    in_every_language,
    rank,
)
from rpgkit.widgets.parts.sheet import Sheet

_VIEWS = "evening", "handouts", "recap", "scenes", "recruits", "files", "house_rules"


@rule(title="Roll dice")
def roll_dice(notation: str = "2d6") -> Chance[Any]:
    """Any dice, such as 3d6+2, 2d20kl or 5d6cs>=4."""
    return typed_dice(notation)


class Found(NamedTuple):
    rank: int
    title: str
    kind: str
    text: str
    open: Callable[[], object]

    def id(self) -> str:
        return digest(self.title, self.kind, self.text)


class Search(Part):
    def __init__(
        self, sheet: Sheet, show: Callable[[str, bool], None], add: Callable[[str], None]
    ) -> None:
        super().__init__(sheet.surface, "search")
        self._sheet, self._show, self._add, self.query = sheet, show, add, ""

    @command
    def on_find(self, query: str) -> None:
        self.query = query[:200]

    @command
    def on_open(self, wanted: str = "") -> None:
        if self._meanings():
            self.surface.focus("meaning")  # Enter must not choose for them.
        elif found := self._found():
            hit = the_one(wanted, found, Found.id) if wanted else found[0]
            self.query = ""
            hit.open()
        else:
            # It was meant as dice, perhaps, and this says what is wrong with them.
            typed_dice(self.query)

    @command
    def on_mean(self, notation: str) -> None:
        self.query = notation
        if not self._meanings():
            self.query = ""
            self._roll(notation)

    def _meanings(self) -> Sequence[Meaning]:
        """What the query may mean, if it is dice that are in doubt."""
        with suppress(RpgkitError):
            try:
                typed_dice(self.query)
            except Ambiguous as question:
                return question.meanings
        return ()

    def _found(self) -> list[Found]:
        query, system, found = self.query, self.game.system, []
        with suppress(RpgkitError):
            if "d" in query.lower():
                title = translate("Roll {dice}", dice=getattr(typed_dice(query), "title", query))
                found.append(Found(-1, title, "", "", partial(self._roll, query)))
        for name in names(self.game.scene.characters):
            if (fit := rank(query, [name])) is not None:
                found.append(
                    Found(fit, name, translate("Character"), "", partial(self._show, name, False))
                )
        rules = sorted(system.rules.values(), key=lambda known: known.nature is not Nature.MOVE)
        for known in rules:
            titles = [known.name, *in_every_language(partial(translate, known.english))]
            said = [known.summary, system.sections[known.name]]
            texts = [
                text for words in said for text in in_every_language(partial(translate, words))
            ]
            if (fit := rank(query, titles, texts)) is not None:
                found.append(
                    Found(
                        fit,
                        known.title,
                        known.nature.label,
                        known.words,
                        partial(self._read, known),
                    )
                )
        found += self._of_the_table()
        for fit, place, listed in find_listed(system, query):
            who = self._sheet.who if listed.field and self._sheet.record else ""
            kind = translate("Add to {name}", name=who) if who else ""
            found.append(
                Found(fit, listed.title, kind, listed.text, partial(self._take, listed, place, who))
            )
        for foe in system.opponents:
            if (fit := rank(query, [foe.name, *cast_spellings(foe.name)])) is not None:
                found.append(
                    Found(
                        fit + 1,
                        cast_words(foe.name),
                        translate("Add, hidden"),
                        "",
                        partial(self._add, foe.name),
                    )
                )
        return sorted(found, key=lambda hit: hit.rank)[:MOST_FOUND]

    def _of_the_table(self) -> Iterator[Found]:
        """What is no rule: the table's own views, and the fields of the sheet that is open."""
        sheet, kind = self._sheet, translate("Table")
        for name in (view for view in _VIEWS if view in self.surface.parts):
            title = self.surface.parts[name].title
            if (fit := rank(self.query, in_every_language(title))) is not None:
                yield Found(fit + 1, title(), kind, "", partial(self.surface.show_view, name))
        for setting in self.game.system.adjustable:
            say = partial(translate, setting.english)
            if (fit := rank(self.query, in_every_language(say))) is not None:
                show = partial(self.surface.show_view, "house_rules")
                yield Found(fit + 2, say(), translate("House rules"), translate(setting.text), show)
        if sheet.record is None:
            return
        fields = fields_of(sheet.record.__class__).values()
        kind = translate("Edit {name}", name=sheet.who)
        for words in (phrase("Rename").template, *(f.english for f in fields if not f.unlisted)):
            say = partial(translate, words)
            if (fit := rank(self.query, in_every_language(say))) is not None:
                yield Found(fit + 3, say(), kind, "", partial(self._show, sheet.who, True))

    def _roll(self, notation: str) -> None:
        panel = self._sheet.panel
        panel.open(roll_dice.invite(notation=notation))
        self.game.play(roll_dice, notation=notation, secret=panel.secret or None)

    def _read(self, known: Rule[..., Any]) -> None:
        actor = known.parameters.get("who")
        acts = actor and isinstance(actor.kind, Person) and self._sheet.record
        self._sheet.panel.open(known.invite(**{"who": self._sheet.who} if acts else {}))
        self._sheet.panel.reading = True
        self.surface.focus("roll")

    def _take(self, listed: Listed, place: int, who: str) -> None:
        adding = [
            (
                translate("Add to {name}", name=who),
                partial(add_listed, self.game, who, place, self._sheet.panel.secret),
            )
        ]
        self.surface.ask(f"{listed.title}. {listed.text}", *(adding if who else ()))

    def html(self) -> Markup:
        meanings = self._meanings()
        found = self._found() if self.query.strip() and not meanings else None
        return render("search", part=self, found=found, meanings=meanings)
