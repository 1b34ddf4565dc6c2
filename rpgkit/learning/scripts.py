"""A rehearsal as its file has it. `book/authors/5-rehearsals.md` gives the format."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Literal, Self
from unicodedata import normalize

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from rpgkit.errors import RpgkitError, unknown, within
from rpgkit.language import LANGUAGES, current_language, fold
from rpgkit.play.storage import files
from rpgkit.play.storage.toml_text import dotted, text_in, values_in

_LARGEST = 1_000_000
# The two rulings without dice that every beat offers.
YES, NO = "yes", "no"


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Words(_Data):
    """A text, in one language or in both."""

    en: str = ""
    fr: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        return {"en": given} if isinstance(given, str) else given

    def __str__(self) -> str:
        return (self.fr if current_language() == "fr" else self.en) or self.en or self.fr

    def __bool__(self) -> bool:
        return bool(self.en or self.fr)


def in_words(value: Any) -> Any:
    """Some arguments, with each text that is given in two languages in the current one."""
    if isinstance(value, dict):
        is_text = bool(value) and value.keys() <= set(LANGUAGES)
        return str(Words(**value)) if is_text else {k: in_words(v) for k, v in value.items()}
    return list(map(in_words, value)) if isinstance(value, list) else value


class When(_Data):
    """All that it gives must hold. It speaks of the beat `after`, or else of the last one."""

    after: str = ""
    succeeded: bool | None = None
    rolled: bool | None = None
    good: bool | None = None
    outcome: dict[str, Any] = {}
    scene: dict[str, Any] = {}
    sheets: dict[str, dict[str, Any]] = {}
    standing: list[str] = []
    down: list[str] = []


class _Conditional(_Data):
    when: When | list[When] = When()

    @property
    def conditions(self) -> list[When]:
        """Any one of them is enough."""
        return self.when if isinstance(self.when, list) else [self.when]


class Move(_Conditional):
    """A move and its arguments. If it is `prompted`, it starts from the table's own suggestion."""

    move: str = ""
    given: dict[str, Any] = Field({}, alias="with")
    prompted: bool = False


class Ruling(Move):
    """A move, or else a `call`: "yes", "no", or something to say."""

    call: Words = Words()
    accepts: dict[str, Any] = {}
    good: bool = True
    why: Words

    @field_validator("call", mode="before")
    @classmethod
    def _as_a_keyword(cls, call: Any) -> Any:
        word = fold(call).strip(". ") if isinstance(call, str) else None
        return word if word in (YES, NO) else call

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if bool(self.move) == bool(self.call):
            raise RpgkitError("A ruling has a move or a call, and not both.")
        return self


class Writing(_Conditional):
    asks: Words
    samples: list[Words] = Field(min_length=1)


class Beat(_Conditional):
    id: str
    who: str = ""
    says: Words
    hint: Words
    help: Literal["shown", "hinted", "alone"] | None = None
    lesson: str = ""
    before: list[Move] = []
    rulings: list[Ruling]
    otherwise: Words = Words()
    answers: dict[str, Any] = {}
    then: list[Move] = []
    write: list[Writing] = []


class Script(_Data):
    title: Words
    brief: Words
    players: dict[str, Words] = Field(min_length=1)
    scene: dict[str, Any] = {}
    hidden: list[str] = []
    beats: list[Beat] = Field(min_length=1)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if not self.title:
            raise within("title", RpgkitError("this is missing."))
        earlier: list[str] = []
        for beat in self.beats:
            if beat.id in earlier:
                raise RpgkitError("{name} stands twice. Give each its own name.", name=beat.id)
            earlier.append(beat.id)
            parts = [beat, *beat.before, *beat.rulings, *beat.then, *beat.write]
            afters = [when.after for part in parts for when in part.conditions]
            for name, known in ((beat.who, [*self.players]), *((a, earlier) for a in afters)):
                if name and name not in known:
                    raise within(beat.id, unknown(name, known))
            if not any(ruling.good for ruling in beat.rulings):
                raise within(beat.id, RpgkitError("A beat needs a good ruling."))
        return self


def read_script(path: Path) -> Script:
    with files.about(path.name):
        try:
            text = normalize("NFC", text_in(files.read_bytes(path, _LARGEST)))
            return Script.model_validate(values_in(text.encode()))
        except ValidationError as error:
            first = error.errors()[0]
            place = dotted(
                k + 1 if isinstance(k, int) else k for k in first["loc"] if "[" not in str(k)
            )
            problem = {
                "missing": RpgkitError("this is missing."),
                "extra_forbidden": RpgkitError("a rehearsal has no such key."),
            }.get(first["type"], RpgkitError("this is not what a rehearsal holds here."))
            raise within(place, problem) from None
