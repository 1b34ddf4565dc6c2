"""A game system: its rules in the order of its rulebook, its sheet and its table."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, shown, within
from rpgkit.language import add_catalog, translate
from rpgkit.rules import listings
from rpgkit.rules.definitions import Rule
from rpgkit.rules.documents import Document
from rpgkit.rules.kinds import pick
from rpgkit.rules.records import REQUIRED, Character, Scene, fields_of
from rpgkit.rules.reports import Report
from rpgkit.rules.rulings import Ruling
from rpgkit.rules.sheets import Field, Group
from rpgkit.rules.tables import Table
from rpgkit.rules.turns import Invitation

ENTRY_POINT = "rpgkit.systems"

_defined: dict[str, System] = {}


class Section:
    """A section of a rulebook, with the rules that implement it or a note that says why none do."""

    def __init__(self, title: str, *rules: Rule[..., Any], note: str = "") -> None:
        self.title, self.rules, self.note = title, rules, note


class Chapter:
    """A chapter of a rulebook. The table's menu follows the chapters."""

    def __init__(self, title: str, *sections: Section) -> None:
        self.title, self.sections = title, sections

    @property
    def rules(self) -> list[Rule[..., Any]]:
        return list(dict.fromkeys(rule for section in self.sections for rule in section.rules))


@dataclass(eq=False, repr=False, kw_only=True)
class System(Displayed):
    """Everything that rpgkit needs to know of a game.

    `sheet` lays out a `character`, and `board` the rest of a `scene`; by default each lists its
    fields. `opening` is the move that the table shows first, `prompts(scene)` are the moves that
    it suggests next, `screen_parts()` fill the game master's screen, and
    `locale` is a folder that holds `fr.po`. `tables` are those that users
    may replace, and `documents` the fields of the scene that have files of their own.
    """

    id: str
    title: str
    chapters: Sequence[Chapter]
    credit: str = ""
    character: type[Character] = Character
    scene: type[Scene] = Scene
    sheet: Sequence[Group] = ()
    board: Sequence[Group] = ()
    ready_made: Sequence[Character] = ()
    opening: Rule[..., Any] | None = None
    prompts: Callable[[Any], Sequence[Invitation]] = lambda scene: ()
    screen_parts: Callable[[], Sequence[Report | Rule[..., Any]]] = tuple
    locale: Path | None = None
    tables: Sequence[Table[Any]] = ()
    documents: Mapping[str, type[Document]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.rules: dict[str, Rule[..., Any]] = {}
        for chapter in self.chapters:
            for section in chapter.sections:
                for rule in section.rules:
                    if rule.system is None or rule.system.id == self.id:
                        rule.system, rule.section = self, rule.section or section.title
                    self.rules[rule.name] = rule
        if self.scene is Scene:
            members = {"characters": tuple[self.character, ...]}  # type: ignore[name-defined]
            self.scene = type("Scene", (Scene,), {"__annotations__": members, "characters": ()})
        self.sheet = self.sheet or [Group("Character", *map(Field, fields_of(self.character)))]
        shared = [Field(name) for name in fields_of(self.scene) if name != "characters"]
        self.board = self.board or ([Group("Table", *shared)] if shared else [])
        for table in self.tables:
            table.id = f"{self.id}.{table.name}"
        if self.locale:
            add_catalog(self._package, self.locale)
        _defined[self.id] = self

    def __repr__(self) -> str:
        return f"<System {self.id}>"

    def new_character(self, name: str) -> Character:
        """A character with this name, and every other field at its default."""
        required = [
            field for field in fields_of(self.character).values() if field.default is REQUIRED
        ]
        return self.character(**{field.name: field.start() for field in required} | {"name": name})

    def screen(self) -> Screen:
        """The game master's screen: one page, worked out from the rules."""
        return Screen(self.title, tuple(self.screen_parts()))

    def coverage(self) -> Report:
        """Each section of the rulebook, and the rules that implement it."""
        return listings.coverage(self)

    def errata(self) -> Report:
        """Each figure that the rulebook gets wrong, beside the right one."""
        return listings.errata(self)

    def rulings(self) -> Report:
        """What was decided where the rulebook is silent, and what stands in for what it lacks."""
        return listings.rulings(self)

    def glossary(self) -> Report:
        """The words of the sheet and the board, in French and in English."""
        return listings.glossary(self)

    def _rulings(self) -> dict[Ruling, list[Rule[..., Any]]]:
        found: dict[Ruling, list[Rule[..., Any]]] = {}
        for rule in self.rules.values():
            for ruling in rule.rulings:
                found.setdefault(ruling, []).append(rule)
        return found

    @property
    def _package(self) -> str:
        """The Python package that defines the system."""
        modules = [self.character.__module__, *(rule.__module__ for rule in self.rules.values())]
        own = next((name for name in modules if not name.startswith("rpgkit.rules")), self.id)
        return own.rpartition(".")[0] or own


@dataclass(frozen=True)
class Screen(Displayed):
    """Reports, and rules in their few words, to fit on one printed page."""

    title: str
    parts: Sequence[Report | Rule[..., Any]]


@cache
def _installed() -> dict[str, Any]:
    return {point.name: point for point in entry_points(group=ENTRY_POINT)}


def system_ids() -> list[str]:
    return sorted({*_installed(), *_defined})


def find_system(name: str) -> System:
    """An installed system, or one defined in this program, by its id.

    >>> System(id="tale", title="A tale", chapters=[]) is find_system("Tale")
    True
    """
    try:
        found = pick(name, {known: known for known in system_ids()})
    except RpgkitError as error:
        raise within(translate("system"), error) from None
    return _defined.get(found) or _installed()[found].load()


def find_rule(rule_id: str) -> Rule[..., Any]:
    system, _, name = rule_id.partition(".")
    rules = find_system(system).rules
    return rules[pick(name, {known: known for known in rules})]


def home_of(document: Document) -> tuple[System, str]:
    """A document's system, and the field of the scene that holds it."""
    for system in reversed(_defined.values()):
        for name, kind in system.documents.items():
            if type(document) is kind:
                return system, name
    raise RpgkitError("{value} is not a document of any system.", value=shown(document))


def system_of(character: Character) -> System:
    for system in reversed(_defined.values()):
        if type(character) is system.character:
            return system
    raise RpgkitError("{value} is not a character of any system.", value=shown(character))
