"""Tables that a source lacks: a stand-in is shipped, and users may load the real one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from enum import Enum
from functools import cached_property, lru_cache
from typing import Annotated, Any, Generic, TypeVar

from rpgkit.chance import Odds
from rpgkit.context import in_force
from rpgkit.display import Displayed
from rpgkit.errors import RpgkitError, shown, within
from rpgkit.language import Owned, fold, spellings_of, translate
from rpgkit.rules.state.scenes import Scene
from rpgkit.rules.values import homes
from rpgkit.rules.values.hints import Label, Unlisted
from rpgkit.rules.values.kinds import Text
from rpgkit.rules.values.records import Parameter, Record, fields_of, plain
from rpgkit.rules.values.rulings import StandIn

R = TypeVar("R", bound=Record)
Locate = Callable[[int, str], str]

MARK = "house_table"


class OwnTable(Record):
    """A user's table, as a game keeps it."""

    name: str
    file: str = ""
    rows: Annotated[tuple[tuple[str, ...], ...], Unlisted()] = ()


class SceneWithTables(Scene):
    """The scene of a system that has tables. It remembers those that the user has loaded."""

    tables: Annotated[tuple[OwnTable, ...], Label("Your tables")] = ()


class HouseOdds(Odds[Any]):
    """Odds that rest on a house table."""


_session: dict[Table[Any], OwnTable] = {}


class Table(Displayed, Generic[R]):
    """A table that users may replace. Each row is a `row` record, whose fields are the columns.

    `covers` is what the rows must cover, once each. It is a range, for rows with `low` and `high`
    fields; or an enum, for rows named by their first field; or a mapping from each value of the
    first field to its range. A rule calls `table.current()` in its body, and lists
    `table.stand_in` among its rulings. If it read the stand-in, its result is marked, and the
    `house_table` field of its outcome, if there is one, is set.

    >>> class Weather(Record):
    ...     low: int
    ...     high: int
    ...     sky: str
    >>> weather = Table("weather", "Weather", Weather, [(1, 4, "Fair"), (5, 6, "Rain")],
    ...                 covers=range(1, 7), note="The source has no weather table.")
    >>> weather.current().read(5).sky, weather.current().house
    ('Rain', True)
    """

    def __init__(
        self,
        name: str,
        title: str,
        row: type[R],
        rows: Iterable[Sequence[Any]],
        *,
        covers: range | type[Enum] | Mapping[Any, range],
        note: str,
    ) -> None:
        self.name, self.stand_in = name, StandIn(note)
        self.english = Owned(title, row.__module__)
        self._row, self.covers, self._given = row, covers, list(rows)
        self.original, self.file = self, ""

    @property
    def id(self) -> str:
        system = homes.system_of(self.original)
        return f"{system.id}.{self.name}" if system else self.name

    @property
    def title(self) -> str:
        return translate(self.english)

    @cached_property
    def rows(self) -> tuple[R, ...]:
        return self._parse(self._given, _by_position)

    @cached_property
    def house(self) -> bool:
        """Whether these are the stand-in's own figures, even if they came from a file."""
        return self is self.original or self._index == self.original._index

    def current(self) -> Table[R]:
        """The user's version of this table if one is in force, or else the stand-in."""
        original, kept = self.original, in_force().tables
        if kept is None:
            own = _session.get(original)
        else:
            own = next((own for own in kept if own.name == self.name), None)
        table = _restore(original, own) if own else original
        if (read := in_force().stand_ins_read) is not None and table.house:
            read.append(table)
        return table

    def read(self, *key: Any) -> R:
        """The row for a number, for a name, or for a name and a number."""
        if key not in self._index:
            raise RpgkitError("{table} has no row for {key}.", table=self.id, key=shown(key))
        return self._index[key]

    def __repr__(self) -> str:
        return f"<Table {self.id}>"

    @property
    def columns(self) -> dict[str, Parameter]:
        return fields_of(self._row)

    @cached_property
    def _index(self) -> dict[tuple[Any, ...], R]:
        return self._check(self.rows, _by_position)

    def filled(self, cells: Sequence[Sequence[Any]], locate: Locate, file: str) -> Table[R]:
        """This table with a user's rows. `locate(row, column)` names a cell in a refusal."""
        table = copy(self.original)
        vars(table).pop("house", None)
        table.rows, table.file = self._parse(cells, locate, self.own_words()), file
        table._index = self._check(table.rows, locate)
        return table

    def kept(self) -> OwnTable:
        rows = [[str(plain(value)) for _, value in row] for row in self.rows]
        return OwnTable.model_validate({"name": self.name, "file": self.file, "rows": rows})

    def own_words(self) -> dict[str, str]:
        """The stand-in's own words, by either spelling, so that both languages read alike."""
        texts = [cell for row in self.original.rows for _, cell in row if _is_words(cell)]
        module = self.english.module
        return {fold(said): text for text in texts for said in spellings_of(text, module)}

    def _parse(
        self, cells: Sequence[Sequence[Any]], locate: Locate, texts: Mapping[str, str] | None = None
    ) -> tuple[R, ...]:
        rows = []
        for position, row in enumerate(cells):
            values = {}
            for index, (name, column) in enumerate(self.columns.items()):
                cell = row[index] if index < len(row) else ""
                try:
                    if cell == "":
                        raise RpgkitError("it is empty. Give {kind}.", kind=column.kind.describe())
                    values[name] = value = column.kind.parse(cell)
                except RpgkitError as error:
                    raise within(locate(position, name), error) from None
                if texts and isinstance(column.kind, Text):
                    values[name] = texts.get(fold(value), value)
            rows.append(self._row.model_construct(**values))
        return tuple(rows)

    def _check(self, rows: Sequence[R], locate: Locate) -> dict[tuple[Any, ...], R]:
        """Each key's row. A key that no row covers is refused, as is one that two rows cover."""
        wanted, first = dict.fromkeys(self._wanted()), next(iter(self.columns))
        lead, end = ("low", "high") if "low" in self.columns else (first, first)
        found: dict[tuple[Any, ...], int] = {}
        for position, row in enumerate(rows):
            keys = self._keys(row)
            if not keys:
                raise within(locate(position, end), RpgkitError("this row ends before it starts."))
            for key in keys:
                place = locate(position, lead if key == keys[0] else end)
                if key not in wanted:
                    problem = RpgkitError("{key} cannot be rolled.", key=self._told(key))
                    raise within(place, problem)
                if key in found:
                    problem = RpgkitError(
                        "an overlap, since {other} already covers {key}.",
                        key=self._told(key),
                        other=locate(found[key], end),
                    )
                    raise within(place, problem)
                found[key] = position
        for key in wanted:
            if key not in found:
                hole = RpgkitError("a hole, since no row covers {key}.", key=self._told(key))
                raise within(self._beside(key, found, locate), hole)
        return {key: rows[position] for key, position in found.items()}

    def _beside(self, key: tuple[Any, ...], found: Mapping[Any, int], locate: Locate) -> str:
        """The cell at the edge of a hole."""
        if "low" in self.columns:
            if (before := (*key[:-1], key[-1] - 1)) in found:
                return locate(found[before], "high")
            if later := [other for other in found if other[:-1] == key[:-1]]:
                return locate(found[min(later)], "low")
        return locate(max(found.values(), default=-1) + 1, next(iter(self.columns)))

    def _wanted(self) -> list[tuple[Any, ...]]:
        if isinstance(self.covers, Mapping):
            return [(name, number) for name, span in self.covers.items() for number in span]
        return [(key,) for key in self.covers]

    def _keys(self, row: Any) -> list[tuple[Any, ...]]:
        name = () if isinstance(self.covers, range) else (next(iter(row))[1],)
        if "low" not in self.columns:
            return [name]
        # A row longer than the whole table is wrong, and need not be listed to its end.
        return [(*name, n) for n in range(row.low, row.high + 1)[: len(self._wanted()) + 1]]

    def _told(self, key: tuple[Any, ...]) -> str:
        if len(key) == 1:
            return str(key[0])
        return f"{key[1]} ({next(iter(self.columns.values())).label.lower()} {key[0]})"


def _is_words(cell: object) -> bool:
    return type(cell) is str and not any(map(str.isdigit, cell))


def _by_position(position: int, column: str) -> str:
    return translate("row {number}, {column}", number=position + 1, column=column)


@lru_cache(maxsize=64)
def _restore(original: Table[R], own: OwnTable) -> Table[R]:
    try:
        return original.filled(own.rows, _by_position, own.file)
    except RpgkitError as error:
        raise within(original.id, error) from None


def use_in_session(table: Table[Any]) -> None:
    if table is table.original:
        _session.pop(table, None)
    else:
        _session[table.original] = table.kept()


def session_tables(tables: Iterable[Table[Any]]) -> dict[str, Any]:
    """The fields with which a new game takes over the tables of the session."""
    kept = [_session[table] for table in tables if table in _session]
    return {"tables": kept} if kept else {}


def marked(outcome: Any) -> Any:
    """An outcome that says, if it has a field for it, that it rests on a house table."""
    unmarked = MARK in getattr(outcome, "_fields", ()) and not outcome.house_table
    return outcome._replace(house_table=True) if unmarked else outcome


def rests_on_house_table(odds: Odds[Any]) -> bool:
    return isinstance(odds, HouseOdds) or getattr(next(iter(odds.counts)), MARK, False) is True


def house_note() -> str:
    return translate("House table: this rests on a stand-in, not on the rulebook's own figures.")
