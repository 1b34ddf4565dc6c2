"""Searching a journal. It reads the stored lines, since putting each into words takes too long."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from rpgkit.language import cast_words, current_language, fold, translate
from rpgkit.play import Entry
from rpgkit.play.moves.sayings import SAYS
from rpgkit.play.moves.stored import TERM, restore
from rpgkit.play.secrets.audience import fields_along
from rpgkit.rules import System
from rpgkit.views.drawing.formats import text_of
from rpgkit.views.rulebook.why import without_places
from rpgkit.views.story.journal import verdict_of


class Index:
    """The words of each move of a game, in one language."""

    def __init__(self, system: System) -> None:
        self.system, self.language = system, current_language()
        self._words: dict[int, tuple[Entry, str]] = {}
        self._text = cache(lambda text: fold(text) + " " + fold(cast_words(text)))
        self._template = cache(lambda template: fold(without_places(translate(template))))
        self._term: Callable[..., str] = cache(self._read_term)
        self._labels: Callable[..., str] = cache(self._read_labels)
        self._verdicts: dict[str, str] = {}

    def find(self, query: str, entries: Sequence[Entry]) -> list[int]:
        """The places of the moves that hold every word."""
        words = [fold(word) for word in query.split()]
        return [
            place
            for place, entry in enumerate(entries)
            if all(map(self._of(entry).__contains__, words))
        ]

    def _of(self, entry: Entry) -> str:
        if id(entry) not in self._words:
            line, rule = entry.line, entry.rule
            words = [self._template(rule.english), self._template(rule.account)] if rule else []
            given = {k: v for k, v in line["arguments"].items() if k not in ("picture", "prepared")}
            words += self._within([given, line.get("events", []), line["outcome"]])
            words += (self._labels(*path) for path, _ in line["changes"] if path)
            words += self._within([value for _, value in line["changes"] if type(value) is str])
            words.append(self._verdict(entry))
            self._words[id(entry)] = entry, " ".join(words)
        return self._words[id(entry)][1]

    def _verdict(self, entry: Entry) -> str:
        if (stored := repr(entry.line["outcome"])) not in self._verdicts:
            verdict, details = verdict_of(entry.outcome)
            self._verdicts[stored] = " ".join(map(fold, [verdict, *details]))
        return self._verdicts[stored]

    def _within(self, data: Any) -> Iterator[str]:
        for part in data.values() if type(data) is dict else data:
            if type(part) is str:
                yield self._text(part)
            elif type(part) is dict and TERM in part:
                yield self._term(*part.items())
            elif type(part) is dict and SAYS in part:
                yield self._template(part[SAYS])
                yield from self._within(part.get("values", ()))
            elif part and type(part) in (dict, list):
                yield from self._within(part)

    def _read_term(self, *stored: tuple[str, str]) -> str:
        return fold(text_of(restore(dict(stored), self.system.package)))

    def _read_labels(self, *path: Any) -> str:
        fields = list(fields_along(self.system, path))
        listed = not any(field.unlisted for field in fields)
        return " ".join(fold(f.label) for f in fields if listed and f.name != "characters")
