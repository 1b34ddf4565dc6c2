"""The language of labels and messages: English or French, always chosen explicitly."""

import unicodedata
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

LANGUAGES = ("en", "fr")

_KERNEL = "rpgkit"
_folders = {_KERNEL: Path(__file__).with_name("locale")}
_default = "en"
_spoken: ContextVar[str | None] = ContextVar("language", default=None)
# The module of the game at hand, whose catalog is read first.
vocabulary: ContextVar[str] = ContextVar("vocabulary", default="")


def current_language() -> str:
    return _spoken.get() or _default


def choose_language(code: str) -> None:
    global _default
    _default = code


@contextmanager
def speaking(code: str | None = None, package: str = "") -> Iterator[None]:
    """Speak one language, in one game's words, for a block. What is left out stays as it is."""
    spoken, words = _spoken.set(code or _spoken.get()), vocabulary.set(package or vocabulary.get())
    try:
        yield
    finally:
        _spoken.reset(spoken)
        vocabulary.reset(words)


class Owned(str):
    """A message that knows which module it comes from, since games translate one word in
    different ways."""

    module: str

    def __new__(cls, text: str, module: str = "") -> Self:
        owned = super().__new__(cls, text)
        owned.module = module
        return owned


def add_catalog(package: str, folder: Path) -> None:
    """Read a package's translations from `fr.po` in this folder. An `en.po` rewords a label."""
    _folders[package] = folder
    _catalog.cache_clear()


@cache
def read_catalog(path: Path) -> dict[str, str]:
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        return {str(m.id): str(m.string) for m in read_po(file) if m.id and m.string}


@cache
def _catalog(code: str, module: str) -> Mapping[str, str]:
    """The module's own catalog first, then the kernel's, then any other."""
    packages = sorted(
        _folders, key=lambda name: name != _KERNEL and module.startswith(name), reverse=True
    )
    paths = (_folders[package] / f"{code}.po" for package in packages)
    return dict(ChainMap(*(read_catalog(path) for path in paths if path.exists())))


def in_language(code: str, message: str, module: str) -> str:
    return _catalog(code, module).get(message, str(message))


def spellings_of(message: str, module: str) -> list[str]:
    """A message in every language, for reading what people type."""
    return [in_language(code, message, module) for code in LANGUAGES]


def translate(message: str, /, **values: object) -> str:
    """The message in the current language, with its {placeholders} filled in.

    >>> translate("{count} dice", count=3)
    '3 dice'
    """
    text = in_language(
        current_language(), message, getattr(message, "module", "") or vocabulary.get()
    )
    return text.format_map(values) if values else text


def label_of(identifier: str) -> str:
    """The untranslated label of a Python name: `extra_dice` gives "Extra dice"."""
    words = identifier.replace("_", " ").strip()
    return words[:1].upper() + words[1:]


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Text without case, accents, punctuation or spaces, to compare what people type."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("œ", "oe"))
    return "".join(c for c in letters if c.isalnum()) or text.strip()


def nearest(text: str, names: Iterable[str]) -> list[str]:
    """Up to three names that look like the text, closest first."""
    by_fold = {fold(name): name for name in names}
    return [by_fold[match] for match in get_close_matches(fold(text[:200]), by_fold, cutoff=0.6)]
