"""Frozen records, such as characters and their parts, and the parameters that describe them."""

from __future__ import annotations

from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NoReturn, Self, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, model_validator

from rpgkit.display import Displayed
from rpgkit.errors import FieldName, RpgkitError, shown, unknown, within
from rpgkit.language import Owned, fold, label_of, spellings_of, translate
from rpgkit.rules.values import kinds
from rpgkit.rules.values.hints import (
    Among,
    Between,
    Default,
    EvenIfOut,
    Guide,
    Helping,
    Label,
    Opposed,
    Private,
    Prose,
    Question,
    Refers,
    Suggest,
    Unless,
    Unlisted,
)
from rpgkit.rules.values.kinds import NOWHERE, Context, Kind
from rpgkit.rules.values.sides import Side

H = TypeVar("H")
REQUIRED: Any = object()
# Moves copy records by the thousand. These fill a copy in a sixth of the time of model_copy,
# through slots that pydantic does not promise. So pyproject.toml bounds its version.
_set_fields, _set_given, _set_extra, _set_private = (
    vars(BaseModel)[slot].__set__
    for slot in (
        "__dict__",
        "__pydantic_fields_set__",
        "__pydantic_extra__",
        "__pydantic_private__",
    )
)


@dataclass(frozen=True)
class Parameter:
    """One parameter of a rule, or one field of a record."""

    name: str
    kind: Kind
    default: Any
    english: Owned
    unlisted: bool = False
    guide: Guide | None = None
    worked_out: Default | None = None
    private: bool = False
    hints: tuple[object, ...] = ()

    @classmethod
    def read(
        cls, name: str, annotation: Any, default: Any, module: str, *, by_name: bool
    ) -> Parameter:
        """`by_name` says whether a character stands here by name, as in a rule, or whole."""
        hints = get_args(annotation)[1:] if get_origin(annotation) is Annotated else ()
        label = _hint(hints, Label)
        kind = _kind_of(annotation, by_name)
        english = Owned(label.text if label else label_of(name), module)
        return cls(
            name,
            kind,
            default,
            english,
            unlisted=bool(_hint(hints, Unlisted)),
            guide=_hint(hints, Guide),
            worked_out=_hint(hints, Default),
            hints=hints,
            private=bool(_hint(hints, Private) or _hint(hints, Prose)),
        )

    @property
    def label(self) -> str:
        return translate(self.english)

    @property
    def own_label(self) -> Owned:
        """Its label on the seat of whoever chooses it, in English."""
        own = label.own if (label := self.hint(Label)) else None
        return self.english if own is None else Owned(own, self.english.module)

    @property
    def names_people(self) -> bool:
        return isinstance(kinds.core_of(self.kind), kinds.Person | kinds.Open)

    @property
    def is_required(self) -> bool:
        return self.default is REQUIRED

    def parse(self, value: Any, context: Context = NOWHERE) -> Any:
        try:
            return self.kind.parse(value, context)
        except kinds.Objection:
            raise
        except RpgkitError as error:
            raise within(self.place, error) from None

    def hint(self, wanted: type[H]) -> H | None:
        return _hint(self.hints, wanted)

    @property
    def place(self) -> FieldName:
        return FieldName(self.name).labelled(self.english)

    def read_in(self, given: Any, context: Context) -> Any:
        """A move's argument. The fields that a record leaves out are those of its default."""
        if isinstance(given, str) and self.worked_out and isinstance(self.kind, Nested):
            given = {next(iter(fields_of(self.kind.record))): given}
        if type(given) is dict and isinstance(base := self._default(context, given), Record):
            try:
                return base.changed(**given)
            except RpgkitError as error:
                raise within(self.place, error) from None
        return self.parse(given, context)

    def left_out(self, context: Context) -> Any:
        """The value of an argument that is not given, or REQUIRED if it has to be."""
        if self.worked_out is None and self.default is not REQUIRED:
            return self.default
        value = self._default(context, {})
        if value is REQUIRED and (value := self.kind.evident(context)) is None:
            return REQUIRED
        return value if value is self.default else self.parse(value, context)

    def _default(self, context: Context, given: Mapping[str, Any]) -> Any:
        if self.worked_out is None or (context.scene is None and self.worked_out.needs):
            return self.default
        needed = context.supply(self.worked_out.needs, given, self.worked_out.may_lack)
        value = None if needed is None else self.worked_out.value(*needed)
        may_be_none = needed is not None and isinstance(self.kind, kinds.Maybe)
        return self.default if value is None and not may_be_none else value

    def start(self, context: Context = NOWHERE) -> Any:
        """What a form shows at first: what a call would take, or a blank. It guesses nobody."""
        with suppress(RpgkitError):
            if (value := self.left_out(context)) is not REQUIRED:
                return as_given(value)
        is_person = context.scene is not None and isinstance(self.kind, kinds.Person)
        return None if is_person else self.kind.blank(context)


class Record(BaseModel):
    """A frozen value whose fields are checked, and forgive what people type.

    >>> class Trait(Record):
    ...     name: str
    ...     value: Annotated[int, Between(0, 3)] = 1
    >>> Trait(name=" Brave ").changed(value=2)
    Trait(name='Brave', value=2)
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _read_fields(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        if follows_older_saves(cls):
            given = cls.from_older(deepcopy(dict(given)))
        values = parse_fields(cls, given)
        for name, field in fields_of(cls).items():
            if field.default is REQUIRED and name not in values:
                raise missing(field)
        return values

    def model_post_init(self, context: Any, /) -> None:
        for name, value in self.starting_values().items():
            if name not in self.model_fields_set:
                self.__dict__[name] = value
        self.check()

    @classmethod
    def _as_argument(cls, hints: Sequence[object]) -> Kind:
        return Nested(cls)

    @classmethod
    def from_older(cls, stored: dict[str, Any]) -> dict[str, Any]:
        """Override it once you rename or drop a field, so that old files follow. It is given the
        fields of every record that is read, old or new, and returns today's."""
        return stored

    def starting_values(self) -> Mapping[str, Any]:
        """Defaults that follow from other fields, such as full hit points."""
        return {}

    def check(self) -> None:
        """Raise a RpgkitError if the fields do not fit together. Override it where they must."""

    def changed(self, **changes: Any) -> Self:
        """A copy with other values, checked as a new record is."""
        copy = self.unchecked(parse_fields(type(self), changes))
        copy.check()
        return copy

    def unchecked(self, values: Mapping[str, Any]) -> Self:
        """A copy with values that are already parsed. It forgets any cached property."""
        kind, held, given = type(self), self.__dict__.copy(), self.__pydantic_fields_set__
        fields = len(fields_of(kind))
        while len(held) > fields:
            held.popitem()  # Cached properties come after the fields.
        held.update(values)
        copy = object.__new__(kind)
        _set_fields(copy, held)
        _set_given(copy, given if given.issuperset(values) else given.union(values))
        _set_extra(copy, None)
        _set_private(copy, self.__pydantic_private__)
        return copy

    @classmethod
    def as_stored(cls, data: Mapping[str, Any]) -> Self:
        """A record whose fields are each read, but not checked against one another."""
        values = {
            name: field.parse(data[name]) if name in data else field.default
            for name, field in fields_of(cls).items()
        }
        record = object.__new__(cls)
        for fill, held in ((_set_fields, values), (_set_given, set(values))):
            fill(record, held)
        _set_extra(record, None)
        _set_private(record, None)
        return record

    # Pydantic's own copies and pickles keep cached properties, which an update would make wrong.
    def __copy__(self) -> Self:
        return BaseModel.__copy__(self.unchecked({}))

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        copy = self.__copy__()
        _set_fields(copy, deepcopy(copy.__dict__, memo))
        return copy

    def __getstate__(self) -> dict[Any, Any]:
        return BaseModel.__getstate__(self.unchecked({}))

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        return ((name, self.__dict__[name]) for name in fields_of(type(self)))

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise RpgkitError("This cannot be edited in place. Use .changed({name}=...).", name=name)


class Character(Displayed, Record):
    """A character sheet. Each system adds its own fields."""

    name: str

    def check(self) -> None:
        if not self.name:
            raise RpgkitError("A character needs a name.")

    @classmethod
    def _as_argument(cls, hints: Sequence[object]) -> Kind:
        return _person(cls, hints, as_name=False)

    @property
    def allegiance(self) -> Side:
        """Whose side they are on. Override it, to read that from the sheet."""
        return Side.NEITHER

    def edited(self, before: Self) -> Self:
        """The sheet once one field is edited by hand. Override it if other fields should follow."""
        return self

    def after_scene(self) -> Character:
        """The sheet once a scene ends while they are on the bench, where no move reaches them."""
        return self

    def advice(self) -> Sequence[str]:
        """The creation rules that this sheet breaks. It is kept all the same."""
        return ()


@dataclass(frozen=True)
class Nested(Kind):
    """A record inside another. A bare text stands for its first field."""

    record: type[Record]

    def parse(self, value: Any, context: Context = NOWHERE) -> Any:
        if isinstance(value, self.record):
            return value
        if isinstance(value, Character) and issubclass(self.record, Character):
            if type(value) is not Character and issubclass(self.record, type(value)):
                return self.record.model_validate(dict(value))  # A stock sheet joins a variant.
            raise kinds.Objection("{name} is a character of another game.", name=value.name)
        fields = fields_of(self.record)
        if isinstance(value, str | int):
            value = {next(iter(fields)): value}
        elif isinstance(value, tuple | list) and len(value) <= len(fields):
            value = dict(zip(fields, value, strict=False))
        if not isinstance(value, Mapping):
            raise RpgkitError(
                "expected {kind}, not {value}.", kind=self.describe(), value=shown(value)
            )
        return self.record.model_validate(dict(value))

    def blank(self, context: Context) -> dict[str, Any]:
        return {name: field.start(context) for name, field in fields_of(self.record).items()}

    def describe(self) -> str:
        return translate("a record of {names}", names=", ".join(fields_of(self.record)))


@cache
def follows_older_saves(record: type[Record]) -> bool:
    return any("from_older" in vars(kind) for kind in record.__mro__ if kind is not Record)


@cache
def fields_of(record: type[Record]) -> dict[str, Parameter]:
    return {
        name: Parameter.read(
            name,
            field.rebuild_annotation(),
            REQUIRED if field.is_required() else field.get_default(call_default_factory=True),
            record.__module__,
            by_name=False,
        )
        for name, field in record.model_fields.items()
    }


def plain(value: Any) -> Any:
    """A value as JSON would hold it: ids for terms, lists for tuples, dictionaries for records."""
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, Enum):
        return value.value
    return [plain(item) for item in value] if isinstance(value, tuple | list) else value


def as_given(value: Any) -> Any:
    """An argument as a person or a control gives it: plain, with people by name."""
    if isinstance(value, tuple | list):
        return [as_given(item) for item in value]
    if isinstance(value, Mapping):
        return {key: as_given(part) for key, part in value.items()}
    goes_by_name = isinstance(value, Record) and not isinstance(value._as_argument(()), Nested)
    return kinds.name_of(value) if goes_by_name else plain(value)


def missing(parameter: Parameter) -> RpgkitError:
    return RpgkitError(
        "{name} is missing: give {kind}.", name=parameter.place, kind=parameter.kind.describe()
    )


def _require_distinct(given: Sequence[str]) -> None:
    """Refuse a list in which a name stands twice."""
    seen = set()
    for name in given:
        if name in seen:
            raise RpgkitError("{name} stands twice. Give each its own name.", name=shown(name))
        seen.add(name)


def field_named(record: type[Record], key: str) -> str:
    """The field that a key of a file stands for: by its name, or its label in either language."""
    fields = fields_of(record)
    if key in fields:
        return key
    spellings = [(name, name) for name in fields]
    for name, field in fields.items():
        spellings += [(name, text) for text in spellings_of(field.english, field.english.module)]
    return next((name for name, text in spellings if fold(text) == fold(str(key))), key)


def parse_fields(record: type[Record], given: Mapping[str, Any]) -> dict[str, Any]:
    fields = fields_of(record)
    values = {}
    for key, value in given.items():
        name = key
        if name not in fields and (name := field_named(record, key)) not in fields:
            raise unknown(key, fields)
        if name in values:
            _require_distinct([name, name])
        values[name] = parsed = fields[name].parse(value)
        # Moves pick entries by name, so a name must pick only one.
        if type(parsed) is tuple and len(parsed) > 1 and isinstance(parsed[0], Record):
            _require_distinct([entry.name for entry in parsed if entry.__dict__.get("name")])
    return values


def _hint(hints: Sequence[object], wanted: type[H]) -> H | None:
    return next((hint for hint in reversed(hints) if isinstance(hint, wanted)), None)


def _person(sheet: type[Character], hints: Sequence[object], as_name: bool) -> kinds.Person:
    return kinds.Person(
        sheet,
        tuple(hint for hint in hints if isinstance(hint, Unless)),
        as_name,
        even_if_out=EvenIfOut() in hints,
        opposed=Opposed() in hints,
        helping=bool(_hint(hints, Helping)),
    )


def _kind_of(annotation: Any, by_name: bool, hints: Sequence[object] = ()) -> Kind:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _kind_of(parts[0], by_name, (*parts[1:], *hints))
    if origin in (Union, UnionType) and len(parts) == 2 and NoneType in parts:
        return kinds.Maybe(_kind_of(parts[parts[0] is NoneType], by_name, hints))
    if origin in (tuple, list, Sequence):
        return kinds.Many(_kind_of(parts[0], by_name, hints))
    if among := _hint(hints, Among):
        return kinds.Offered(among)
    if annotation is bool:
        return kinds.Flag()
    if annotation is int:
        return kinds.WholeNumber(_hint(hints, Between) or kinds.ANY_NUMBER)
    if annotation is str and any(isinstance(hint, Unless | Opposed | Question) for hint in hints):
        return _person(Character, hints, as_name=True)
    if annotation is str:
        return kinds.Text(bool(_hint(hints, Prose)), _hint(hints, Suggest), _hint(hints, Refers))
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return kinds.Choice(annotation)
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return annotation._as_argument(hints) if by_name else Nested(annotation)
    if annotation is Any:
        return Kind()
    raise RpgkitError(
        "{value} cannot be shown in a form. Use int, bool, str, a StrEnum, a Record, "
        "a tuple of one of these, or one of these or None.",
        value=shown(annotation),
    )
