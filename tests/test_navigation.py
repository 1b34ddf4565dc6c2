"""The book's links from page to page, its notes for JupyterLab, and its glossary."""

import sys
from pathlib import Path
from string import Formatter

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

BOOK = Path(__file__).parent.parent / "book"
sys.path.insert(0, str(BOOK))

from book_order import CONTENTS, GAMES  # noqa: E402
from navigation import pages_in_order, stale_pages, terms_of  # noqa: E402
from page_words import FRENCH  # noqa: E402

PATTERNS = [pattern for part in CONTENTS.values() for pattern in part]
FUMBLE = """[fumble]
en = "Fumble"
fr = "Maladresse"
means = "A roll of 96 | 00."
sens = "Un jet désastreux."
page = "2-rolls"
"""


def write(path, title, *code):
    path.parent.mkdir(exist_ok=True)
    cells = [new_markdown_cell(f"# {title}"), *map(new_code_cell, code)]
    nbformat.write(new_notebook(cells=cells), path)


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def refresh(book):
    stale = stale_pages(book, ["holobar/*", "reference/*"], ["holobar"])
    for path, text in stale.items():
        path.write_text(text, encoding="utf-8")
    return sorted(path.name for path in stale)


@pytest.fixture
def book(tmp_path):
    write(tmp_path / "index.ipynb", "Start")
    write(tmp_path / "holobar/1-example.ipynb", "An evening", "holobar.treat, holobar.skill_roll")
    write(tmp_path / "holobar/2-rolls.ipynb", "Rolls", "holobar.skill_roll(50)")
    write(tmp_path / "reference/glossary.ipynb", "Glossary")
    (tmp_path / "reference/table.md").write_text("# The table\n", encoding="utf-8")
    (tmp_path / "holobar/words.toml").write_text(FUMBLE, encoding="utf-8")
    return tmp_path


def test_no_page_is_stale():
    stale = [str(page.relative_to(BOOK)) for page in stale_pages(BOOK, PATTERNS, GAMES)]
    assert stale == [], "Run `make refresh`."


def test_every_page_is_in_the_order():
    pages = {page for kind in ("ipynb", "md") for page in BOOK.rglob(f"*.{kind}")}
    built = {"_build", "generated", ".ipynb_checkpoints", "jupyter_execute"}
    written = {page for page in pages if not built & set(page.relative_to(BOOK).parts)}
    assert written == set(pages_in_order(BOOK, PATTERNS))


@pytest.mark.parametrize("game", GAMES)
def test_each_game_defines_its_terms_in_both_languages(game):
    terms = terms_of(BOOK, game)
    assert terms
    assert [t for t in terms if not all(map(t.get, ("en", "fr", "means", "sens", "page")))] == []


def test_each_page_leads_to_the_next_and_the_last_to_the_first(book):
    refresh(book)
    assert sources(book / "index.ipynb")[1:] == ["**Next:** [An evening](holobar/1-example.ipynb)"]
    _, note, _, onward = sources(book / "holobar/2-rolls.ipynb")
    assert "Run All Cells" in note
    assert onward == "**Next:** [Glossary](../reference/glossary.ipynb)"
    last = (book / "reference/table.md").read_text(encoding="utf-8")
    assert last.endswith("Back to [Start](../index.ipynb)\n")
    assert refresh(book) == []


def test_a_new_page_or_a_cell_after_the_link_makes_a_page_stale(book):
    refresh(book)
    write(book / "holobar/3-health.ipynb", "Health")
    assert refresh(book) == ["2-rolls.ipynb", "3-health.ipynb"]
    notebook = nbformat.read(book / "index.ipynb", 4)
    notebook.cells.append(new_markdown_cell("An afterthought."))
    nbformat.write(notebook, book / "index.ipynb")
    assert refresh(book) == ["index.ipynb"]
    assert sources(book / "index.ipynb")[:-1] == ["# Start", "An afterthought."]


def test_the_glossary_follows_the_words_of_the_lessons(book):
    refresh(book)
    assert (
        r"| **[Fumble](../holobar/2-rolls.ipynb)**<br>A roll of 96 \| 00. "
        "| **Maladresse**<br>Un jet désastreux. |"
    ) in sources(book / "reference/glossary.ipynb")[1]
    (book / "holobar/2-rolls.ipynb").unlink()
    with pytest.raises(ValueError, match="Fumble is on no page"):
        refresh(book)


def test_the_added_words_have_their_french():
    def holes(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    assert [english for english, french in FRENCH.items() if holes(english) != holes(french)] == []
