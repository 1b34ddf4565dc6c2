"""The copy of the book that `rpgkit lab` keeps for its reader."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from rpgkit.cli import book_copy
from rpgkit.cli.book_copy import RECORD, copy_book


def write(path, source, printed=None):
    outputs = [new_output("stream", text=printed)] if printed else []
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_code_cell(source, outputs=outputs)]), path)


def run(path):
    """What JupyterLab leaves after Shift+Enter on the last cell."""
    notebook = nbformat.read(path, 4)
    notebook.cells[0].update(outputs=[new_output("stream", text="mine")], execution_count=7)
    notebook.cells.append(new_code_cell())
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)


def first_cell(path):
    return nbformat.read(path, 4).cells[0]


@pytest.fixture
def shipped(tmp_path):
    for name in "ab":
        write(tmp_path / f"shipped/book/{name}.ipynb", "old")
    return tmp_path / "shipped"


@pytest.fixture
def mine(tmp_path, shipped):
    assert copy_book(tmp_path / "mine", shipped) == []
    return tmp_path / "mine"


def test_an_upgrade_renews_a_page_that_was_only_run_and_keeps_an_edited_one(shipped, mine):
    run(mine / "book/a.ipynb")
    write(mine / "book/b.ipynb", "my edit")
    assert copy_book(mine, shipped) == ["Kept book/b.ipynb, which you edited."]
    assert first_cell(mine / "book/a.ipynb").outputs[0].text == "mine"
    for name in "ab":
        write(shipped / f"book/{name}.ipynb", "new")
    renewed, kept = copy_book(mine, shipped)
    assert renewed == "Files brought up to date: 1."
    assert kept.startswith("Kept your edited book/b.ipynb. To get the newer one")
    assert [first_cell(mine / f"book/{name}.ipynb").source for name in "ab"] == ["new", "my edit"]
    (mine / "book/b.ipynb").rename(mine / "book/my-b.ipynb")
    assert copy_book(mine, shipped) == []
    assert first_cell(mine / "book/b.ipynb").source == "new"


def test_a_page_whose_figures_alone_changed_is_renewed(shipped, mine):
    write(shipped / "book/a.ipynb", "old", printed="corrected")
    copy_book(mine, shipped)
    assert first_cell(mine / "book/a.ipynb").outputs[0].text == "corrected"


def test_a_page_that_left_the_book_goes_unless_it_was_edited(shipped, mine):
    write(mine / "book/b.ipynb", "my edit")
    write(mine / "book/c.ipynb", "old")
    for page in shipped.glob("book/*"):
        page.unlink()
    [said] = copy_book(mine, shipped)
    assert said.startswith("Removed book/a.ipynb")
    assert sorted(page.name for page in mine.glob("book/*")) == ["b.ipynb", "c.ipynb"]


def test_a_copy_made_by_the_first_release_is_renewed(shipped, mine, tmp_path, monkeypatch):
    assert "book/index.ipynb" in json.loads(book_copy._FIRST_RECORD.read_bytes())
    monkeypatch.setattr(book_copy, "_FIRST_RECORD", (mine / RECORD).rename(tmp_path / "first"))
    run(mine / "book/a.ipynb")
    write(shipped / "book/a.ipynb", "new")
    copy_book(mine, shipped)
    assert first_cell(mine / "book/a.ipynb").source == "new"


@pytest.mark.parametrize("damage", ["{", "[]", '{"book/a.ipynb": 3}'])
def test_a_damaged_record_or_page_loses_nothing(shipped, mine, damage):
    (mine / RECORD).write_text(damage)
    (mine / "book/a.ipynb").write_text(damage)
    assert "book/a.ipynb" in copy_book(mine, shipped)[0]
    assert (mine / "book/a.ipynb").read_text() == damage


def test_the_real_book_comes_without_what_builds_its_site(tmp_path):
    copy_book(tmp_path)
    assert (tmp_path / "book/index.ipynb").exists()
    assert (tmp_path / "notebooks/dune.ipynb").exists()
    for unwanted in ("book/*.py", "book/_build", "**/*.css", "**/__pycache__"):
        assert list(tmp_path.glob(unwanted)) == []
