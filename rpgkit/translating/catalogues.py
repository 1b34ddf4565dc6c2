"""A book's gettext catalogues: one for each page, and one for what stands on every page."""

from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import PoFileError, read_po, write_po

from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play.storage import files
from rpgkit.translating.pages import LINK, PLACEHOLDER, Page, Passage, passages_of, title_of

FOLDER = Path("book/locale/fr")
SHARED = "every-page.po"
# Babel's own header holds the date, which would change every file at each update.
_HEADER = rb"""msgid ""
msgstr ""
"Language: fr\n"
"Content-Type: text/plain; charset=utf-8\n"

"""


class Catalogues:
    """Those of the book under `root`, which holds `book/` and `notebooks/`."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._shared = _finished(read(self.root / FOLDER / SHARED))
        self._french: dict[Path, dict[str, str]] = {}

    def path_of(self, page: Path) -> Path:
        name = page.resolve().relative_to(self.root).as_posix().removeprefix("book/")
        return (self.root / FOLDER / name).with_suffix(".po")

    def in_french(self, page: Path) -> str:
        """A passage with no French yet, or whose French is fuzzy, stays in English."""
        words = self._words(page)
        return Page(page, lambda said: words.get(said.text, said.text), self._title).in_french()

    def updated(self, page: Path) -> Catalog:
        """The catalogue of the page as it now is. A changed passage keeps its French, as fuzzy."""
        catalogue, template = read(self.path_of(page)), Catalog()
        for passage in self._own_passages(page, catalogue):
            notes = [f"{{#{number}}}: {part}" for number, part in enumerate(passage.fixed, 1)]
            template.add(passage.text, auto_comments=["In code."] if passage.in_code else notes)
        catalogue.update(template)
        for message in catalogue:
            # Babel takes "50 % of" for a format.
            message.flags &= {"fuzzy"}
        return catalogue

    def problems(self, page: Path) -> Iterator[str]:
        """What keeps the page's French from being whole and true to its English."""
        catalogue, words = read(self.path_of(page)), self._words(page)
        passages = {passage.text: passage for passage in self._own_passages(page, catalogue)}
        where = self.path_of(page).relative_to(self.root).as_posix()
        for text, passage in passages.items():
            if text not in words:
                problem = translate("This has no French, or has changed since it was translated")
            elif not passage.in_code and _marks(text) != _marks(words[text]):
                problem = translate("The French of this has other figures or links")
            else:
                continue
            yield f"{where}: {translate('{label}: {value}', label=problem, value=text[:100])}"
        for text in _finished(catalogue).keys() - passages.keys():
            problem = translate("This has left the page")
            yield f"{where}: {translate('{label}: {value}', label=problem, value=text[:100])}"

    def _own_passages(self, page: Path, catalogue: Catalog) -> list[Passage]:
        return [
            passage
            for passage in passages_of(page)
            if passage.text in catalogue or (passage.needed and passage.text not in self._shared)
        ]

    def _words(self, page: Path) -> dict[str, str]:
        if page not in self._french:
            self._french[page] = self._shared | _finished(read(self.path_of(page)))
        return self._french[page]

    def _title(self, page: Path) -> str:
        heading = f"# {title_of(page)}"
        words = self._words(page) if page.is_relative_to(self.root) else {}
        return words.get(heading, heading).removeprefix("# ")


def read(path: Path) -> Catalog:
    if not path.exists():
        return Catalog()
    with files.about(path), path.open("rb") as file:
        try:
            return read_po(file, abort_invalid=True)
        except (PoFileError, ValueError) as error:
            raise RpgkitError("this is not a gettext catalogue. {why}", why=error) from None


def write(path: Path, catalogue: Catalog) -> None:
    text = BytesIO()
    write_po(text, catalogue, 100, omit_header=True, ignore_obsolete=True)
    with files.about(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write_whole(path, _HEADER + text.getvalue().rstrip() + b"\n")


def _finished(catalogue: Catalog) -> dict[str, str]:
    return {str(m.id): str(m.string) for m in catalogue if m.id and m.string and not m.fuzzy}


def _marks(text: str) -> Counter[str]:
    """A paragraph's placeholders, and where its links lead. A heading's anchor may differ."""
    targets = [link["target"].partition("#")[0] for link in LINK.finditer(text)]
    return Counter([*PLACEHOLDER.findall(text), *targets])
