"""The language of labels and messages: English or French, always chosen explicitly."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "fr")

_catalog_folders = [Path(__file__).with_name("locale")]
_chosen = "en"


def current_language() -> str:
    return _chosen


def choose_language(code: str) -> None:
    global _chosen
    _chosen = code


def add_catalog(folder: Path) -> None:
    """Also read translations from `fr.po` in this folder."""
    if folder not in _catalog_folders:
        _catalog_folders.append(folder)
        catalog.cache_clear()


@cache
def catalog(code: str) -> dict[str, str]:
    from babel.messages.pofile import read_po

    found: dict[str, str] = {}
    # The kernel's catalog is read last, so that no system changes its wording.
    for folder in reversed(_catalog_folders):
        for path in sorted(folder.glob(f"{code}*.po")):
            with path.open("rb") as file:
                found |= {str(m.id): str(m.string) for m in read_po(file) if m.id and m.string}
    return found


def translate(message: str, /, **values: object) -> str:
    """The message in the current language, with its {placeholders} filled in.

    >>> translate("{count} dice", count=3)
    '3 dice'
    """
    code = current_language()
    text = message if code == "en" else catalog(code).get(message, message)
    return text.format_map(values) if values else text


def label_of(identifier: str) -> str:
    """The untranslated label of a Python name: `extra_dice` gives "Extra dice"."""
    words = identifier.replace("_", " ").strip()
    return words[:1].upper() + words[1:]


def fold(text: str) -> str:
    """Text without case, accents, punctuation or spaces, to compare what people type."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("œ", "oe"))
    return "".join(c for c in letters if c.isalnum()) or text.strip()


def nearest(text: str, names: Iterable[str]) -> list[str]:
    """Up to three names that look like the text, closest first."""
    by_fold = {fold(name): name for name in names}
    return [by_fold[match] for match in get_close_matches(fold(text[:200]), by_fold, cutoff=0.6)]
