"""`rpgkit translate`, and the French copy that `rpgkit lab` opens."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from rpgkit.cli.book_copy import copy_book, for_readers, unedited
from rpgkit.errors import RpgkitError
from rpgkit.language import translate
from rpgkit.play.storage import files
from rpgkit.translating import catalogues
from rpgkit.translating.catalogues import Catalogues
from rpgkit.views.drawing.text import harmless
from rpgkit.views.rulebook.lessons import SHIPPED

_PAGES = (".ipynb", ".md")


def copy_in_french(folder: Path, root: Path = SHIPPED) -> list[str]:
    """Write the French `book/` and `notebooks/`, with the care for edits of `copy_book`."""
    if folder.resolve() == root.resolve():
        raise RpgkitError("The French edition needs a folder of its own.")
    book = Catalogues(root)
    with TemporaryDirectory() as temporary:
        for name in for_readers(root):
            source, target = book.root / name, Path(temporary, name)
            target.parent.mkdir(parents=True, exist_ok=True)
            if source.suffix in _PAGES:
                target.write_text(book.in_french(source), encoding="utf-8")
            else:
                shutil.copyfile(source, target)
        return copy_book(folder, Path(temporary))


def pages_under(root: Path, paths: list[Path]) -> list[Path]:
    """The pages of the book that are, or are in, these paths. With no path, all of them."""
    pages = [root.resolve() / name for name in for_readers(root) if name.endswith(_PAGES)]
    found = []
    for path in paths or [root]:
        if not (inside := [page for page in pages if page.is_relative_to(path.resolve())]):
            raise RpgkitError("{name} holds no page of book/ or notebooks/.", name=path.absolute())
        found += inside
    return list(dict.fromkeys(found))


def update(root: Path, paths: list[Path]) -> bool:
    """Bring catalogues up to date, and say what is left. Naming a page starts its catalogue."""
    book = Catalogues(root)
    pages = [page for page in pages_under(root, paths) if paths or book.path_of(page).exists()]
    for page in pages:
        with files.about(page):
            catalogue = book.updated(page)
        catalogues.write(book.path_of(page), catalogue)
    problems = [problem for page in pages for problem in book.problems(page)]
    for problem in problems:
        print(harmless(problem))
    counts = {"pages": len(pages), "left": len(problems)}
    print(translate("Catalogues: {pages}. Passages left to translate: {left}.", **counts))
    return not problems


def publish(root: Path, paths: list[Path], out: Path) -> None:
    """Write the edition, run it and store its outputs. A wrong figure is never corrected here."""
    from rpgkit.cli import notebooks

    book, sources = Catalogues(root), pages_under(root, paths)
    # A passage whose French is missing or fuzzy is published in English, but never in silence.
    started = (page for page in sources if book.path_of(page).exists())
    left = [problem for page in started for problem in book.problems(page)]
    for line in [*left, *copy_in_french(out, root)]:
        print(harmless(line))
    pages = [out / page.relative_to(book.root) for page in sources if page.suffix == ".ipynb"]
    if runnable := unedited(out, pages):
        notebooks.refresh(runnable, figures=False)
