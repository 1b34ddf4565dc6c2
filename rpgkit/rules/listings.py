"""Reports about a system itself: its coverage, its rulings and its words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rpgkit.language import Owned, fold, in_language, translate
from rpgkit.rules.kinds import Choice, Kind, Many, Maybe
from rpgkit.rules.records import Nested, fields_of
from rpgkit.rules.reports import Report
from rpgkit.rules.rulings import Erratum
from rpgkit.rules.terms import Term

if TYPE_CHECKING:
    from collections.abc import Iterator

    from rpgkit.rules.system import System


def coverage(system: System) -> Report:
    rows = [
        (
            translate(chapter.title) if section is chapter.sections[0] else "",
            translate(section.title),
            ". ".join(
                filter(None, [", ".join(r.name for r in section.rules), translate(section.note)])
            ),
        )
        for chapter in system.chapters
        for section in chapter.sections
    ]
    columns = translate("Chapter"), translate("Section"), translate("Rules")
    return Report(translate("{game}, section by section", game=system.title), columns, rows)


def errata(system: System) -> Report:
    rows = [
        (rules[0].title, translate(found.text), translate(found.printed), translate(found.exact))
        for found, rules in system._rulings().items()
        if isinstance(found, Erratum)
    ]
    columns = translate("Rule"), translate("Erratum"), translate("Printed"), translate("Right")
    return Report(system.title, columns, rows)


def rulings(system: System) -> Report:
    rows = [
        (rules[0].title, found.source, translate(found.text), found.switch)
        for found, rules in system._rulings().items()
        if not isinstance(found, Erratum)
    ]
    columns = translate("Rule"), translate("Kind"), translate("Decision"), translate("Switch")
    return Report(system.title, columns, rows)


def glossary(system: System) -> Report:
    pairs = set(_words(Nested(system.scene)))
    rows = sorted(
        (pair for pair in pairs if fold(pair[0]) != fold(pair[1])), key=lambda p: (fold(p[0]), p)
    )
    return Report(system.title, ("Français", "English"), rows)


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
