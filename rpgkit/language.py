"""The language of labels and messages: English or French, always chosen explicitly."""

import re
import unicodedata
from collections import ChainMap
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from typing import Self

from rpgkit.context import InForce, Putting, in_force, putting

LANGUAGES = ("en", "fr")

_KERNEL = "rpgkit"
_folders = {_KERNEL: Path(__file__).with_name("locale")}
_default = "en"
# What stands between the texts of a line such as "◆ Sabre" or "Embers · Flare (3)".
_BETWEEN = re.compile(r"(, | [·×→] |^\W | (?=[+−]\d)| \(|\)$)")
_ELIDING = re.compile(r"\b([Dd]|[Qq]u)e \{(\w+)\}")


def current_language() -> str:
    return in_force().language or _default


def choose_language(code: str) -> None:
    global _default
    _default = code


def speaking(
    code: str | None = None, package: str = "", own: Callable[[], Container[str]] | None = None
) -> Putting:
    """Speak one language, in one game's words, for a block. What is left out stays as it is."""
    now = in_force()
    return putting(
        language=code or now.language,
        package=package or now.package,
        own_texts=own or now.own_texts,
    )


class Said(str):
    """A translated message that keeps its template and its values, to be said again."""

    template: str
    values: Mapping[str, object]
    context: InForce
    code: str

    def again(self) -> str:
        """The same message in the language of whoever reads it now."""
        code = in_force().language or self.context.language or _default
        if code == self.code:
            return str(self)
        with Putting(self.context._replace(language=code)):
            values = {k: v.again() if isinstance(v, Said) else v for k, v in self.values.items()}
            return str(translate(self.template, **values))

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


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
    _cast_catalog.cache_clear()


@cache
def read_catalog(path: Path) -> dict[str, str]:
    """Its finished entries. A fuzzy one is a tool's guess, or the French of an older message."""
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        return {
            str(m.id): str(m.string) for m in read_po(file) if m.id and m.string and not m.fuzzy
        }


@cache
def _catalog(code: str, module: str) -> Mapping[str, str]:
    """The module's own catalog first, then the kernel's, then any other."""
    packages = sorted(
        _folders, key=lambda name: name != _KERNEL and module.startswith(name), reverse=True
    )
    paths = (_folders[package] / f"{code}.po" for package in packages)
    return dict(ChainMap(*(read_catalog(path) for path in paths if path.exists())))


@cache
def _cast_catalog(code: str, module: str) -> Mapping[str, str]:
    """The texts of one game's ready-made characters. With no module, those of every game."""
    packages = [name for name in _folders if not module or f"{module}.".startswith(f"{name}.")]
    paths = (_folders[package] / f"{code}-cast.po" for package in packages)
    return ChainMap(*(read_catalog(path) for path in paths if path.exists()))


def numbered(name: str, taken: Iterable[str]) -> Iterator[str]:
    """The names that are free for its copies: "Guard 1", "Guard 2"."""
    stem, used = unnumbered(name), set(map(fold, taken))
    # One who has no number is the first of their kind.
    candidates = (f"{stem} {number}" for number in count(2 if fold(stem) in used else 1))
    return (candidate for candidate in candidates if fold(candidate) not in used)


def unnumbered(name: str) -> str:
    """The name of a copy's model: "Guard 2" gives "Guard"."""
    model, _, number = name.rpartition(" ")
    return model if model and number.isdigit() else name


def cast_words(text: str) -> str:
    """A stored text as it reads. Those of ready-made characters are stored in English, and read
    in the current language. Those that the user wrote read as they are."""
    code, module = current_language(), in_force().package
    if code == "en" or not module or type(text) not in (str, Said):
        return text
    catalog = _cast_catalog(code, module)

    def read(part: str) -> str:
        model = unnumbered(part)
        if model not in catalog or any(said in in_force().own_texts() for said in (part, text)):
            return part
        return catalog[model] + part.removeprefix(model)

    return read(text) if text in catalog else "".join(map(read, _BETWEEN.split(text)))


def cast_spellings(text: str) -> list[str]:
    """A ready-made character's text in the other languages, for reading what people type."""
    model = unnumbered(text)
    catalogs = (_cast_catalog(code, in_force().package) for code in LANGUAGES)
    return [words[model] + text.removeprefix(model) for words in catalogs if model in words]


def in_language(code: str, message: str, module: str) -> str:
    return _catalog(code, module).get(message) or str(message)


def spellings_of(message: str, module: str) -> list[str]:
    """A message in every language, for reading what people type."""
    return [in_language(code, message, module) for code in LANGUAGES]


def translate(message: str, /, **values: object) -> str:
    """The message in the current language, with its {placeholders} filled in.

    >>> translate("{count} dice", count=3)
    '3 dice'
    """
    now = in_force()
    code = now.language or _default
    text = in_language(code, message, getattr(message, "module", "") or now.package)
    read = values
    if code != "en":
        read = {key: cast_words(v) if isinstance(v, str) else v for key, v in values.items()}
        text = elided(text, lambda name: read.get(name, "")) if values else text
    said = Said(text.format_map(read) if values else text)
    said.__dict__ = {"template": message, "values": values, "context": now, "code": code}
    return said


def elided(french: str, value_of: Callable[[str], object]) -> str:
    """A template in which "de" and "que" lose their vowel before a value that starts with one.

    >>> elided("Au tour de {who}, près de {other}", {"who": "Émile", "other": "Lio"}.get)
    "Au tour d'{who}, près de {other}"
    """

    def shortened(found: re.Match[str]) -> str:
        value = value_of(found[2])
        first = fold(value[0]) if isinstance(value, str) and value[1:2].isalpha() else ""
        is_vowel = first.startswith(tuple("aeiou"))
        return f"{found[1]}'{{{found[2]}}}" if is_vowel else found[0]

    return _ELIDING.sub(shortened, french)


def own_words(message: str, /, **values: object) -> str:
    """One of the kernel's messages, which a game may use in another sense, as with "Done"."""
    return translate(Owned(message, _KERNEL), **values)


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
