"""A figure or a choice that a table may change."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Self, TypeVar

from rpgkit.context import EVERYWHERE, in_force
from rpgkit.errors import FieldName, RpgkitError, shown, within
from rpgkit.language import label_of, spellings_of, translate
from rpgkit.rules.state.scenes import Scene
from rpgkit.rules.values.hints import Between, Unlisted
from rpgkit.rules.values.kinds import Flag, Kind, WholeNumber
from rpgkit.rules.values.records import Record
from rpgkit.rules.values.telling import phrase, reason

V = TypeVar("V", bound=int)
HOUSE_RULE = phrase("House rule: “{title}” is {value}, where the rulebook has {book}.").template


@dataclass(frozen=True, eq=False)
class Setting(Generic[V]):
    """It has a name, the rulebook's value, a range and a sentence. Yes or no needs no range.

    A rule reads its `value` in its body, and may write {name} in its docstring. A parameter follows
    it with `Default(lambda: SETTING.value)`.

    >>> Setting("target", 4, Between(2, 6), "The lowest face that succeeds.").value
    4
    """

    name: str
    by_the_book: V
    span: Between | None
    text: str
    title: str = ""

    def __post_init__(self) -> None:
        self.read(self.by_the_book)

    @property
    def english(self) -> str:
        return self.title or label_of(self.name)

    @property
    def kind(self) -> Kind:
        return WholeNumber(self.span) if self.span else Flag()

    @property
    def value(self) -> V:
        """That of the game at hand. If it is not the rulebook's, the move's reasons say so."""
        edition = in_force().edition
        if not (edition or EVERYWHERE):
            return self.by_the_book
        given = dict(edition or ()).get(self.name, EVERYWHERE.get(self, self.by_the_book))
        value: V = type(self.by_the_book)(given)
        if value != self.by_the_book:
            reason(
                HOUSE_RULE, title=phrase(self.english), value=value, book=self.by_the_book, of=()
            )
        return value

    def read(self, value: Any) -> V:
        try:
            if isinstance(value, str) and "%" in value:  # As a divisor, "5 %" would be a fifth.
                raise RpgkitError("{value} could be misread. Leave out the %.", value=shown(value))
            parsed: V = self.kind.parse(value)
        except RpgkitError as error:
            raise within(FieldName(self.name).labelled(self.english), error) from None
        return parsed

    def marked(self, value: int) -> str:
        """The sentence that says that a table has changed it."""
        is_flag = self.span is None
        ours, book = (
            (translate("yes") if n else translate("no")) if is_flag else n
            for n in (value, self.by_the_book)
        )
        return translate(HOUSE_RULE, title=translate(self.english), value=ours, book=book)

    def __str__(self) -> str:
        return self.name


def spellings(settings: Iterable[Setting[Any]], module: str) -> Mapping[str, Setting[Any]]:
    """Each setting by its name, and by its title in either language."""
    titles = {text: s for s in settings for text in spellings_of(s.english, module)}
    return {setting.name: setting for setting in titles.values()} | titles


class HouseRule(Record):
    name: str
    value: int = 0


def house_rules(values: Iterable[tuple[Any, Any]]) -> tuple[HouseRule, ...]:
    """The settings among some pairs, as a scene keeps them."""
    named = sorted((name, int(value)) for name, value in values if isinstance(name, str))
    return tuple(HouseRule(name=name, value=value) for name, value in named)


class SceneWithSettings(Scene):
    """The scene of a system that has settings. It remembers those that the table has changed."""

    house_rules: Annotated[tuple[HouseRule, ...], Unlisted()] = ()

    @classmethod
    def here(cls, **fields: Any) -> Self:
        """A scene that a rule makes for its own use, under the house rules that are in force."""
        return cls(house_rules=house_rules(in_force().edition or ()), **fields)


def edition_key() -> Hashable:
    """What a cache of your own must have in its key, if a setting or a rule lies beneath it.

    >>> edition_key()
    ()
    """
    return in_force().edition or ()
