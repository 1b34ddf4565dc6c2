"""Reports about a system itself: its coverage, its rulings and its words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rpgkit.language import Owned, fold, in_language, translate
from rpgkit.rules.calling.definitions import Rule
from rpgkit.rules.results.reports import Report
from rpgkit.rules.rulebook.chapters import Chapter, Section
from rpgkit.rules.state.scenes import Scene
from rpgkit.rules.state.settings import Setting
from rpgkit.rules.values.kinds import Choice, Kind, Many, Maybe
from rpgkit.rules.values.records import Nested, fields_of
from rpgkit.rules.values.rulings import Erratum, Ruling
from rpgkit.rules.values.terms import Term

Rulings = Mapping[Ruling, Sequence[Rule[..., Any]]]


def _covered(section: Section) -> str:
    """The rules that apply a section, then what it leaves to the game master."""
    call = translate("The game master's call: {text}", text=translate(section.gm_call))
    parts = [", ".join(rule.name for rule in section.rules), translate(section.note)]
    if section.gm_call:
        parts = [*(part.removesuffix(".") for part in parts), call]
    return ". ".join(filter(None, parts))


def coverage(title: str, chapters: Sequence[Chapter]) -> Report:
    rows = [
        (
            translate(chapter.title) if section is chapter.sections[0] else "",
            translate(section.title),
            _covered(section),
        )
        for chapter in chapters
        for section in chapter.sections
    ]
    columns = translate("Chapter"), translate("Section"), translate("Rules")
    return Report(translate("{game}, section by section", game=title), columns, rows)


def errata(title: str, decided: Rulings) -> Report:
    rows = [
        (rules[0].title, translate(found.text), translate(found.printed), translate(found.exact))
        for found, rules in decided.items()
        if isinstance(found, Erratum)
    ]
    columns = translate("Rule"), translate("Erratum"), translate("Printed"), translate("Right")
    return Report(title, columns, rows)


def rulings(title: str, decided: Rulings) -> Report:
    rows = [
        (rules[0].title, found.source, translate(found.text), found.switch)
        for found, rules in decided.items()
        if not isinstance(found, Erratum)
    ]
    columns = translate("Rule"), translate("Kind"), translate("Decision"), translate("Switch")
    return Report(title, columns, rows)


def glossary(title: str, scene: type[Scene]) -> Report:
    pairs = set(_words(Nested(scene)))
    rows = sorted(
        (pair for pair in pairs if fold(pair[0]) != fold(pair[1])), key=lambda p: (fold(p[0]), p)
    )
    return Report(title, ("Français", "English"), rows)


def _words(kind: Kind) -> Iterator[tuple[str, str]]:
    """The French and English of every label and choice on a sheet or a board."""
    if isinstance(kind, Many | Maybe):
        yield from _words(kind.kind)
    elif isinstance(kind, Choice) and issubclass(kind.enum, Term):
        yield from ((term.french, term.english) for term in kind.enum if term.french)
    elif isinstance(kind, Nested):
        for field in fields_of(kind.record).values():
            if not field.unlisted:
                label: Owned = field.english
                yield in_language("fr", label, label.module), str(label)
                yield from _words(field.kind)


def settings(title: str, adjustable: Sequence[Setting[Any]]) -> Report:
    columns = translate("Setting"), translate("Name"), translate("By the book"), translate("Range")
    rows = [
        (
            translate("{title}. {text}", title=translate(s.english), text=translate(s.text)),
            s.name,
            s.by_the_book,
            f"{s.span.low} … {s.span.high}" if s.span else "–",
        )
        for s in adjustable
    ]
    return Report(translate("What a table may change in {game}", game=title), columns, rows)
