"""A game system: its rules in the order of its rulebook, its sheet and its table."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields
from dataclasses import replace as changed
from functools import cache, cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from rpgkit.context import putting
from rpgkit.display import Displayed, teacher
from rpgkit.errors import RpgkitError, shown, unknown, within
from rpgkit.language import add_catalog, fold, speaking, translate, unnumbered
from rpgkit.rules.calling.definitions import REPLACED, Rule
from rpgkit.rules.calling.signatures import require_known
from rpgkit.rules.fighting.legal import Moves
from rpgkit.rules.fighting.tactics import ONE_MOVE_AHEAD, Combat, Tactic
from rpgkit.rules.results.documents import Document
from rpgkit.rules.results.reports import Report
from rpgkit.rules.results.sheets import Derived, Field, Glance, Group, Listed
from rpgkit.rules.results.turns import Invitation, Reminder
from rpgkit.rules.rulebook import listings, variants
from rpgkit.rules.rulebook.changes import Changes
from rpgkit.rules.rulebook.chapters import Chapter
from rpgkit.rules.rulebook.variants import Edition
from rpgkit.rules.state.follow_ups import follow_up_fields
from rpgkit.rules.state.prepared import PreparedScene, prepared_kind
from rpgkit.rules.state.scenes import Scene
from rpgkit.rules.state.settings import Setting, spellings
from rpgkit.rules.state.tables import Table
from rpgkit.rules.values import homes
from rpgkit.rules.values.kinds import core_of, pick
from rpgkit.rules.values.naming import named, names
from rpgkit.rules.values.own_texts import own_texts, texts_in
from rpgkit.rules.values.records import REQUIRED, Character, Nested, Record, field_named, fields_of
from rpgkit.rules.values.rulings import Ruling
from rpgkit.rules.values.sides import Side

ENTRY_POINT = "rpgkit.systems"
PREPARED = "scene"
_SHOWN_UNDER = "shown under"
_NOT_PARTS = ("id", "chapters", "edition")

_defined: dict[str, System] = {}


@dataclass(eq=False, repr=False, kw_only=True)
class System(Displayed):
    """Everything that rpgkit needs to know of a game.

    The game:

    - `id`, `title`, `credit`: its name in files, its name for people, and who wrote it.
    - `chapters`: its rules, in the rulebook's order.
    - `character`, `scene`: what a sheet holds, and what the table holds.
    - `ready_made`, `opponents`: the default cast, and the catalogue of foes.
    - `tables`, `adjustable`: the tables that users may replace, and its settings.
    - `documents`: the fields of the scene that have files of their own.
    - `locale`: a folder with `fr.po`, and `fr-cast.po` for the texts of the ready-made characters.
    - `upgrade(state)`: a scene as a game of format 1 or 2 stored it, as it is stored today.
    - `edition`: how it departs from another, if `variant` made it.
    - `playtests()`: scenes from which `check_system` can reach the moves that random play cannot.

    The table:

    - `sheet`, `board`: how a character and the rest of a scene are laid out. By default, each
      lists its fields.
    - `glance(scene, who)`: a character's card.
    - `opening`: the move that the table shows first.
    - `actions(scene, who)`, `scene_actions(scene)`: the moves on a sheet, and on the scene's card.
    - `prompts(scene)`: the moves that it suggests next.
    - `next_move(scene, made)`: what the panel goes on to after the rule `made`, or None.
    - `reminders(scene)`: what is left to the game master just now.
    - `moment(scene)`: where play stands, such as the round.
    - `catalogue()`: what a search can add to a sheet, in the same order in each language.
    - `screen_parts()`: the game master's screen.

    Preparing:

    - `combat`: how its fights are played with no one at the table.
    - `pieces`: the fields of the scene that a prepared scene may set.
    - `scripts`: a folder of rehearsals, as TOML files.
    - `drilled`: the moves that drills ask about, each with the choices to vary.
    - `closing`, `session`: the moves that end a scene and begin an evening, if the rules have them.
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
    glance: Callable[[Any, Any], Glance] | None = None
    actions: Callable[[Any, Any], Sequence[Invitation]] | None = None
    moment: Callable[[Any], str] | None = None
    reminders: Callable[[Any], Sequence[Reminder]] | None = None
    catalogue: Callable[[], Sequence[Listed]] | None = None
    combat: Combat | None = None
    opponents: Sequence[Character] = ()
    pieces: Sequence[str] = ()
    closing: Rule[..., Any] | None = None
    scene_actions: Callable[[Any], Sequence[Invitation]] | None = None
    session: Rule[..., Any] | None = None
    next_move: Callable[[Any, Rule[..., Any]], Invitation | None] = lambda scene, made: None
    adjustable: Sequence[Setting[Any]] = ()
    playtests: Callable[[], Sequence[Any]] = tuple
    upgrade: Callable[[dict[str, Any]], dict[str, Any]] = lambda state: state
    scripts: Path | None = None
    drilled: Moves = field(default_factory=dict)
    edition: Edition | None = None

    def __post_init__(self) -> None:
        if self.edition:
            self.chapters = variants.with_rules(self.chapters, lambda rule: rule.held_by(self))
        listed = [(r, s.title) for c in self.chapters for s in c.sections for r in s.rules]
        self.rules: dict[str, Rule[..., Any]] = {rule.name: rule for rule, _ in listed}
        # The title of the first section that lists each rule.
        self.sections = {rule.name: title for rule, title in reversed(listed)}
        homes.register(self, [*self.rules.values(), *self.tables])
        cast = core_of(fields_of(self.scene)["characters"].kind)
        if self.scene is Scene or not (
            isinstance(cast, Nested) and issubclass(cast.record, self.character)
        ):
            # Declared as plain Characters, the cast would be stored without the system's fields.
            members = {"characters": tuple[self.character, ...]}  # type: ignore[name-defined]
            body = {
                "__annotations__": members,
                "characters": (),
                "__module__": self.scene.__module__,
            }
            self.scene = type(self.scene.__name__, (self.scene,), body)
        followed = [name for rule in self.rules.values() for name in rule.follows]
        require_known([*self.pieces, *followed], fields_of(self.scene))
        require_known([name for r in self.rules.values() for name in r.summary_of], self.rules)
        self.sheet = self.sheet or [Group("Character", *map(Field, fields_of(self.character)))]
        kept_by_us = {"facing", "clock", *follow_up_fields(self.scene)}
        shared = [
            Field(name)
            for name, held in fields_of(self.scene).items()
            if name != "characters" and not (name in kept_by_us and held.unlisted)
        ]
        self.board = self.board or ([Group("Table", *shared)] if shared else [])
        if self.locale and not (self.edition and self.locale == self.edition.base.locale):
            add_catalog(self.package, self.locale)
        if self.edition is None:
            self._warn_if_taken()
            _defined[self.id] = self

    def variant(
        self,
        id: str,
        *,
        title: str = "",
        settings: Mapping[str, Any] | None = None,
        replace: Sequence[Rule[..., Any]] = (),
        add: Sequence[Rule[..., Any]] = (),
        **parts: Any,
    ) -> System:
        """Your own edition of this game, which stays as it was.

        - `settings`: values for some of its settings.
        - `replace`: rules that take the place of those of the same names, in every move that calls
          them. Inside one, the original is itself again. With `**given`, it takes its arguments.
          One that only sums up other rules is refused, since the table would not use it.
        - `add`: new rules. The table offers those that are moves.
        - `character`, `scene`: subclasses of the game's, with more fields.
        - Any other field of a System, such as `combat`. `adjustable` and `playtests` add to
          the game's own.

        >>> System(id="tale", title="A tale", chapters=[]).variant("ours").title
        'A tale (ours)'
        """
        has_code = bool(replace or add or parts) or self.has_code
        # One with code is found by its id, so it would take over the files of any such game.
        games = [s.id for s in _defined.values() if has_code and not s.edition]
        taken = map(fold, (self.stock.id, *_installed(), *games))
        if not (isinstance(id, str) and id.isidentifier()) or fold(id) in taken:
            raise RpgkitError(
                "{value} cannot be a variant's id. Choose a word that no game has.", value=shown(id)
            )
        require_known(parts, [held.name for held in fields(self) if held.name not in _NOT_PARTS])
        lacks_code = bool(self.edition and self.edition.lacks_code)
        edition = Edition(self, self.house_rules, has_code, lacks_code)
        replace, add = variants.as_list(replace), variants.as_list(add)
        own = variants.parts_of(self, replace, add, parts)
        own["playtests"] = lambda: [
            *(variants.in_edition(ours, scene) for scene in self.playtests()),
            *parts.get("playtests", tuple)(),
        ]
        ours: System = changed(
            self, id=id, title=title or f"{self.title} ({id})", edition=edition, **own
        )
        ours.edition = edition._replace(settings=ours.read_settings(settings or {}))
        if has_code and not lacks_code:
            if (namesake := _defined.get(id)) and namesake.stock.id != self.stock.id:
                _defined[f"{namesake.stock.id}.{id}"] = namesake  # Its saved games still find it.
            _defined.pop(f"{self.stock.id}.{id}", None)
            _defined[id] = ours
        return ours

    def with_settings(self, settings: Mapping[str, Any]) -> System:
        """The same game under the same name, with some settings changed."""
        edition = self.edition or Edition(self, {})
        return changed(self, edition=edition._replace(settings=self.read_settings(settings)))

    def setting(self, name: str) -> Setting[Any]:
        """One of its settings, by its name or its title."""
        known = spellings(self.adjustable, self.package)
        try:
            return known[pick(name, {text: text for text in known})]
        except RpgkitError:
            raise within(translate("setting"), unknown(name, self.settings)) from None

    def read_settings(self, given: Mapping[str, Any]) -> dict[str, int]:
        """Its house rules once these are given too: the values that are not the rulebook's."""
        if not isinstance(given, Mapping):
            raise RpgkitError("Give settings as a dictionary, not {value}.", value=shown(given))
        values = self.settings | {(s := self.setting(k)).name: s.read(v) for k, v in given.items()}
        return {s.name: values[s.name] for s in self.adjustable if values[s.name] != s.by_the_book}

    @property
    def house_rules(self) -> Mapping[str, int]:
        """The settings whose values are not the rulebook's."""
        return self.edition.settings if self.edition else {}

    @property
    def has_code(self) -> bool:
        """Whether it is a variant that takes more than settings."""
        return bool(self.edition and self.edition.has_code)

    @property
    def lineage(self) -> list[System]:
        """Itself, and each system that it is a variant of."""
        return [self, *(self.edition.base.lineage if self.edition else ())]

    @property
    def stock(self) -> System:
        return self.lineage[-1]

    def in_force(self) -> AbstractContextManager[None]:
        """Put its house rules in force for a `with` block, whatever the table's are."""
        settings = sorted((name, int(value)) for name, value in self.house_rules.items())
        return putting(edition=(*settings, *self.scene.replaced))

    def house_rules_table(self) -> Report:
        """Each setting, with its range and the rulebook's value."""
        with speaking(package=self.package):
            return listings.settings(self.title, self.adjustable)

    def departures(self) -> list[str]:
        """A sentence for each way in which it is not the rulebook."""
        with speaking(package=self.package):
            said = [self.setting(name).marked(value) for name, value in self.house_rules.items()]
            ours = [rule for name, rule in self.rules.items() if rule != self.stock.rules.get(name)]
            return said + [translate(REPLACED, title=rule.title) for rule in ours]

    def changes(self, since: System | None = None) -> Changes:
        """What did I change? A page of what moved, against its stock game or another edition.

        Each check and each calculation is tried in both editions at up to 60 sets of arguments:
        its example, each parameter alone across its range, and seeded mixes of several. A check
        has moved if the exact odds of any outcome have. A process or a table gets 12 sets, and a
        document 2. A change at a single value of a wide range can slip between those. A rule
        that is too dear to try is named as not compared. The ready-made sheets' values and usual
        moves follow, and in a live view their fights.

        >>> System(id="tale", title="A tale", chapters=[]).variant("ours").changes()
        <Changes: tale to ours>
        """
        if since is not None and not (
            isinstance(since, System) and since.stock.id == self.stock.id
        ):
            raise RpgkitError(
                "{value} is not an edition of {game}.", value=shown(since), game=self.stock.title
            )
        return Changes(since or self.stock, self)

    def _warn_if_taken(self) -> None:
        point = _installed().get(self.id)
        # An installed system is made while its module loads, before that module has its name.
        if point and (
            point.module not in sys.modules or hasattr(sys.modules[point.module], point.attr)
        ):
            message = translate(
                "{name} is the id of an installed system, which this one now hides. "
                "Choose another id, unless that is what you mean.",
                name=self.id,
            )
            warnings.warn(message, stacklevel=4)

    def __repr__(self) -> str:
        return f"<System {self.id}>"

    @property
    def settings(self) -> dict[str, int]:
        """The value of each setting: the rulebook's, unless this is a variant that changes it."""
        return {s.name: self.house_rules.get(s.name, s.by_the_book) for s in self.adjustable}

    @property
    def knows_sides(self) -> bool:
        return self.character.allegiance is not Character.allegiance

    def side_of(self, who: Character) -> Side:
        """Where a game does not say, its opponents are foes, and all the others the party."""
        if self.knows_sides:
            return who.allegiance
        return Side.FOE if unnumbered(who.name) in names(self.opponents) else Side.PARTY

    def new_character(self, name: str) -> Character:
        """A character with this name, and every other field at its default."""
        required = [
            field for field in fields_of(self.character).values() if field.default is REQUIRED
        ]
        return self.character(**{field.name: field.start() for field in required} | {"name": name})

    def prepare(self, title: str, **parts: Any) -> PreparedScene:
        """A scene for later: its `read_aloud`, `notes`, `cast`, and any of the system's `pieces`.

        In the cast, a name stands for a ready-made opponent or character, and may end in a number.
        """
        return self.read_prepared({"title": title, **parts})

    def read_prepared(self, given: Mapping[str, Any]) -> PreparedScene:
        def member(who: Any) -> Any:
            if not isinstance(who, str):
                return who
            stem = unnumbered(who.strip())
            with speaking(package=self.package):
                model = named([*self.opponents, *self.ready_made], stem)
            return model.changed(name=model.name + who.strip().removeprefix(stem))

        parts = dict(given)
        for key, cast in given.items():
            if field_named(self.prepared_class, key) == "cast":
                listed = [cast] if isinstance(cast, str) else cast
                parts[key] = list(map(member, listed)) if isinstance(listed, list | tuple) else cast
        return self.prepared_class.model_validate(parts)

    @cached_property
    def prepared_class(self) -> type[PreparedScene]:
        if (
            self.edition
            and self.character is (base := self.edition.base).character
            and self.pieces == base.pieces
        ):
            inherited: type[PreparedScene] = base.prepared_class
            return inherited
        return prepared_kind(self.character, self.scene, self.pieces)

    @property
    def rehearsals(self) -> Sequence[Any]:
        """Scenes to practise on, with players whom rpgkit plays. Each has `start(seed)`."""
        return (
            [self.rehearsal(path) for path in sorted(self.scripts.glob("*.toml"))]
            if self.scripts
            else []
        )

    def rehearsal(self, path: str | Path) -> Any:
        """A rehearsal of your own, from its file."""
        return teacher().Rehearsal(self, path)

    def drill(self, seed: int | str | None = None) -> Any:
        """A fresh exercise, which the rules make up and mark. Live, it goes on to others."""
        return teacher().drill(self, seed)

    def work_out_table(self, scene: Scene, people: Sequence[Character]) -> None:
        """Work out all that a table shows of a scene and of some sheets, or raise."""
        self.prompts(scene)
        for ask in filter(None, (self.moment, self.reminders, self.scene_actions)):
            ask(scene)
        for groups, record in [(self.board, scene), *((self.sheet, who) for who in people)]:
            for item in (item for group in groups for item in group.items):
                if isinstance(item, Derived):
                    item.value(record)
        for who in people if self.glance else ():
            self.glance(scene, who)  # type: ignore[misc]

    def speaking(
        self, at_hand: Callable[[], Record], code: str | None = None
    ) -> AbstractContextManager[None]:
        """Speak in this game's words, of the sheet or the scene that `at_hand` gives."""
        last: list[Any] = [None, ()]

        def own() -> Any:
            if (record := at_hand()) is not last[0]:
                last[:] = record, own_texts(record, self._cast_texts) - self._table_texts
            return last[1]

        return speaking(code, self.package, own)

    @cached_property
    def _cast_texts(self) -> dict[str, set[str]]:
        return {who.name: set(texts_in(who)) for who in (*self.ready_made, *self.opponents)}

    @cached_property
    def _table_texts(self) -> set[str]:
        """The words of the stand-in tables, such as goods, which anyone may come to hold."""
        return {text for table in self.tables for text in texts_in(table.rows)}

    def screen(self) -> Screen:
        """The game master's screen: one page, worked out from the rules."""
        with speaking(package=self.package), self.in_force():
            parts = [
                self.rules.get(p.name, p) if isinstance(p, Rule) else p for p in self.screen_parts()
            ]
            return Screen(self.title, tuple(parts), self.departures())

    def coverage(self) -> Report:
        """Each section of the rulebook, and the rules that implement it."""
        return listings.coverage(self.title, self.chapters)

    def errata(self) -> Report:
        """Each figure that the rulebook gets wrong, beside the right one."""
        return listings.errata(self.title, self.rules_by_ruling())

    def rulings(self) -> Report:
        """What was decided where the rulebook is silent, and what stands in for what it lacks."""
        return listings.rulings(self.title, self.rules_by_ruling())

    def glossary(self) -> Report:
        """The words of the sheet and the board, in French and in English."""
        return listings.glossary(self.title, self.scene)

    def rules_by_ruling(self) -> dict[Ruling, list[Rule[..., Any]]]:
        found: dict[Ruling, list[Rule[..., Any]]] = {}
        for rule in self.rules.values():
            for ruling in rule.rulings:
                found.setdefault(ruling, []).append(rule)
        return found

    @cached_property
    def package(self) -> str:
        """The Python package that defines the system."""
        if self.edition:
            return self.stock.package
        modules = [self.character.__module__, *(rule.__module__ for rule in self.rules.values())]
        own = next((name for name in modules if not name.startswith("rpgkit.rules")), self.id)
        point = _installed().get(self.id)
        if point and own.startswith(f"{point.module}."):
            return str(point.module)
        return own.rpartition(".")[0] or own


@dataclass(frozen=True)
class Screen(Displayed):
    """Reports, and rules in their few words, to fit on one printed page."""

    title: str
    parts: Sequence[Report | Rule[..., Any]]
    house_rules: Sequence[str] = ()


@cache
def _installed() -> dict[str, Any]:
    return {point.name: point for point in entry_points(group=ENTRY_POINT)}


def system_ids() -> list[str]:
    return sorted({*_installed(), *(key for key, found in _defined.items() if found.id == key)})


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


def find_variant(stock: System, id: str) -> System | None:
    """A game's variant with code of its own, if this program has defined it."""
    known = (s for s in _defined.values() if s.has_code and (s.stock.id, s.id) == (stock.id, id))
    return next(known, None)


def home_of(document: Document | PreparedScene) -> tuple[System, str]:
    """A document's system, and the field of the scene that holds it."""
    # A variant takes over no file of the game that it comes from.
    newest_first = list(reversed(_defined.values()))
    for system in sorted(newest_first, key=lambda system: len(system.lineage)):
        if isinstance(document, PreparedScene) and type(document) is system.prepared_class:
            return system, PREPARED
        for name, kind in system.documents.items():
            if type(document) is kind:
                return system, name
    raise RpgkitError("{value} is not a document of any system.", value=shown(document))


def systems_with(tactic: Tactic) -> list[System]:
    """Those that offer this tactic. There are none for an author's own."""
    return [
        s
        for s in _defined.values()
        if tactic is not ONE_MOVE_AHEAD
        if s.combat and tactic in s.combat.tactics
    ]


def system_of(character: Character) -> System:
    """The first that has such sheets: another that borrows them takes over no file."""
    newest_first = type(character) is Character
    for system in reversed(_defined.values()) if newest_first else _defined.values():
        if type(character) is system.character:
            return system
    raise RpgkitError("{value} is not a character of any system.", value=shown(character))


def shown_under(edition: System, character: Character) -> Character:
    """A copy that displays under some house rules. A change to it forgets them."""
    copy = character.unchecked({})
    vars(copy)[_SHOWN_UNDER] = edition
    return copy


def edition_shown(character: Character) -> System:
    edition: System = vars(character).get(_SHOWN_UNDER) or system_of(character)
    return edition
