"""Write what follows from the book's order: each page's link to the next, its note on what to
press, its folded code, and the glossary's entries. `make refresh` runs this.

The cells that it writes have ids of their own, by which it finds them again. Their French
is in locale/fr/every-page.po.
"""

import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from pathlib import Path

import nbformat
from book_order import CONTENTS, GAMES
from nbformat import NotebookNode

from rpgkit.language import fold
from rpgkit.rules import find_system

NOTE, NEXT, WORDS = "what-to-press", "next-page", "words-of-"
# A Markdown page has no cells, so its link stands after this line.
NEXT_MARK = f"<!-- {NEXT} -->"
GLOSSARY = "reference/glossary"
# Here the code is what is taught.
FOR_PROGRAMMERS = ("authors/", "dice", "recipes")
# Code that would give away an answer or a plot: all of these pages, and these calls anywhere.
SPOILING_PAGES = ("-adventure", "-exercises", "-first-scene", "-rehearsals")
SPOILING_CODE = re.compile(r"\b(what_now|guess_odds|rule_on|drill)\(|\.rehearsals\b")


def pages_in_order(book: Path, patterns: Iterable[str]) -> list[Path]:
    """The pages of the table of contents, but for those that only the site has."""
    found = [
        page
        for pattern in ("index", *patterns)
        for page in sorted([*book.glob(f"{pattern}.ipynb"), *book.glob(f"{pattern}.md")])
    ]
    return [page for page in dict.fromkeys(found) if page.parent.name != "generated"]


def title_of(page: Path) -> str:
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".ipynb":
        cells = nbformat.reads(text, 4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    if not (title := re.search(r"^# (.+)", text, re.M)):
        raise ValueError(f"{page} has no title.")
    return title[1]


def link(text: str, target: Path, folder: Path) -> str:
    return f"[{text}]({Path(os.path.relpath(target, folder)).as_posix()})"


def without_link(markdown: str) -> str:
    return markdown.partition(NEXT_MARK)[0].rstrip() + "\n"


def stale_pages(book: Path, patterns: Iterable[str], games: Sequence[str]) -> dict[Path, str]:
    """The right text of each page that is out of date."""
    pages = pages_in_order(book, patterns)
    stale = {}
    for page, after in zip(pages, [*pages[1:], pages[0]], strict=True):
        words = "**The end.** Back to {link}" if after is pages[0] else "**Next:** {link}"
        onward = words.format(link=link(title_of(after), after, page.parent))
        text = page.read_text(encoding="utf-8")
        if page.suffix == ".md":
            if (right := f"{without_link(text)}\n{NEXT_MARK}\n{onward}\n") != text:
                stale[page] = right
            continue
        notebook = nbformat.reads(text, 4)
        name = page.relative_to(book).with_suffix("").as_posix()
        cells = [c for c in notebook.cells if not c.get("id", "").startswith((NOTE, NEXT, WORDS))]
        if name == GLOSSARY:
            cells += [
                _cell(WORDS + game, "\n".join(_glossary(book, game)), tags=["bilingual"])
                for game in games
            ]
        cells = [_folded(cell) if _spoils(cell, name) else cell for cell in cells]
        cells = [*_with_note(cells, name), _cell(NEXT, onward, tags=["remove-cell"])]
        if cells != notebook.cells:
            notebook.cells = cells
            stale[page] = nbformat.writes(notebook) + "\n"
    return stale


def _cell(name: str, text: str, **metadata: object) -> NotebookNode:
    return nbformat.v4.new_markdown_cell(text, id=name, metadata=metadata)


def _spoils(cell: NotebookNode, name: str) -> bool:
    if cell.cell_type != "code" or name.startswith(FOR_PROGRAMMERS):
        return False
    return name.endswith(SPOILING_PAGES) or bool(SPOILING_CODE.search(cell.source))


def _folded(cell: NotebookNode) -> NotebookNode:
    folded = deepcopy(cell)
    folded.metadata.setdefault("jupyter", {})["source_hidden"] = True
    return folded


def _with_note(cells: list[NotebookNode], name: str) -> list[NotebookNode]:
    """The note stands where the reader first meets code."""
    kinds = [cell.cell_type for cell in cells]
    if "code" not in kinds:
        return cells
    if name.startswith(FOR_PROGRAMMERS):
        note = "*To run this page, choose **Run ▸ Run All Cells** in the menu.*"
    else:
        note = (
            "*To bring this page to life, choose **Run ▸ Run All Cells** in the menu. "
            "You need not read the grey cells of code: use what appears under them.*"
        )
    first = kinds.index("code")
    return [*cells[:first], _cell(NOTE, note, tags=["remove-cell"]), *cells[first:]]


def terms_of(book: Path, game: str) -> list[dict[str, str]]:
    """The terms that a game's lessons define, in alphabetical order."""
    files = (book / game).glob("words.toml")
    terms = [t for file in files for t in tomllib.loads(file.read_text(encoding="utf-8")).values()]
    return sorted(terms, key=lambda term: fold(term["en"]))


def _glossary(book: Path, game: str) -> Iterator[str]:
    system, terms = find_system(game), terms_of(book, game)
    yield f"## {system.title}\n"
    yield from ("| English | Français |", "|---|---|") if terms else ()
    for term in terms:
        lesson = book / game / f"{term['page']}.ipynb"
        if not lesson.exists():
            raise ValueError(f"{game}/words.toml: {term['en']} is on no page: {lesson.name}.")
        english = link(term["en"], lesson, (book / GLOSSARY).parent)
        sides = f"**{english}**<br>{term['means']}", f"**{term['fr']}**<br>{term['sens']}"
        yield "| " + " | ".join(side.replace("|", r"\|") for side in sides) + " |"
    defined = {(fold(term["fr"]), fold(term["en"])) for term in terms}
    yield "\n### Words on the sheets\n"
    for french, english in system.glossary().rows:
        if (fold(french), fold(english)) not in defined:
            yield f"- **{french}** {english}"


if __name__ == "__main__":
    contents = [pattern for part in CONTENTS.values() for pattern in part]
    for path, content in stale_pages(Path(__file__).parent, contents, GAMES).items():
        path.write_text(content, encoding="utf-8")
        print(f"Updated {os.path.relpath(path)}")
