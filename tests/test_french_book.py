"""The French edition: its catalogues follow the English pages, and give pages that run."""

import json
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from rpgkit.cli.app import run
from rpgkit.cli.translation import copy_in_french, pages_under
from rpgkit.errors import RpgkitError
from rpgkit.translating import catalogues
from rpgkit.translating.catalogues import FOLDER, SHARED, Catalogues

ROOT = Path(__file__).resolve().parent.parent
BOOK = Catalogues(ROOT)
PAGES = {page.relative_to(ROOT).as_posix(): page for page in pages_under(ROOT, [])}
IN_ENGLISH = ("book/authors/", "book/reference/contributing.md", "book/reference/speed.md")
TRANSLATED = [name for name, page in PAGES.items() if BOOK.path_of(page).exists()]


def test_every_page_has_a_catalogue_and_every_catalogue_a_page():
    wanted = [name for name in PAGES if not name.startswith(IN_ENGLISH)]
    assert [name for name in wanted if name not in TRANSLATED] == []
    used = {ROOT / FOLDER / SHARED, *map(BOOK.path_of, PAGES.values())}
    assert set((ROOT / FOLDER).rglob("*.po")) - used == set()


@pytest.mark.parametrize("name", TRANSLATED)
def test_the_french_follows_the_english(name):
    problems = list(BOOK.problems(PAGES[name]))
    assert not problems, "\n".join(["Run `rpgkit translate`, then translate:", *problems])


ODDS = (
    "It falls <span data-check=\"odds['Gate']\">12.5 %</span> of the time. See [Walls](walls.md)."
)
CODE = "odds = {'Gate': 1 / 8, 'id': 0}\nprint(*odds, rpgkit.language.current_language())"
FRENCH = {
    "# The siege": "# Le siège",
    "Gate": "Porte d'entrée",
    "It falls {#1} of the time. See {#2}.": "Voir {#2} : elle cède dans {#1} des cas.",
    "# Walls": "# Les murs",
    "Go [back](index.ipynb).": "[Revenez](index.ipynb).",
}


def write_index(root, prose=ODDS):
    code = new_code_cell(CODE, outputs=[new_output("stream", text="Gate id en\n")], id="code")
    cells = [new_markdown_cell("# The siege", id="title"), code, new_markdown_cell(prose, id="p")]
    nbformat.write(new_notebook(cells=cells), root / "book/index.ipynb")


def translate_into(root, french):
    for path in (root / FOLDER).glob("*.po"):
        catalogue = catalogues.read(path)
        for message in catalogue:
            message.string = french.get(message.id, message.string)
        catalogues.write(path, catalogue)


def cells_of(path):
    return nbformat.read(path, 4).cells


@pytest.fixture
def root(tmp_path, monkeypatch, capsys):
    (tmp_path / "book").mkdir()
    monkeypatch.chdir(tmp_path)
    write_index(tmp_path)
    walls = "# Walls\n\n```\nsome code\n\nmore code\n```\n\nGo [back](index.ipynb).\n"
    (tmp_path / "book/walls.md").write_text(walls)
    assert run(["translate", "book"]) == 1
    translate_into(tmp_path, FRENCH)
    assert run(["translate"]) == 0
    capsys.readouterr()
    return tmp_path


def test_the_edition_runs_in_french_with_its_figures_checked(root):
    assert run(["translate", "--out", "fr"]) == 0
    title, code, prose = cells_of(root / "fr/book/index.ipynb")
    assert (title.source, code.outputs[0].text) == ("# Le siège", "Porte d'entrée id fr\n")
    assert prose.source.startswith("Voir [Les murs](walls.md) : elle cède dans <span")
    assert ">12,5\u00a0%</span>" in prose.source
    walls = (root / "fr/book/walls.md").read_text()
    assert walls == "# Les murs\n\n```\nsome code\n\nmore code\n```\n\n[Revenez](index.ipynb).\n"
    assert not (root / "fr/book/locale").exists()


def test_a_wrong_figure_fails_the_edition_and_is_not_corrected(root):
    write_index(root, ODDS.replace("12.5", "13.5"))
    with pytest.raises(RpgkitError, match="Nothing was stored"):
        run(["translate", "--out", "fr"])
    assert "13,5" in cells_of(root / "fr/book/index.ipynb")[2].source


def test_a_changed_paragraph_is_named_and_keeps_its_french_as_fuzzy(root, capsys):
    write_index(root, ODDS.replace("falls", "holds"))
    assert any("It holds" in p for p in Catalogues(root).problems(root / "book/index.ipynb"))
    assert run(["translate"]) == 1
    assert "It holds {#1}" in capsys.readouterr().out
    entry = catalogues.read(root / FOLDER / "index.po")["It holds {#1} of the time. See {#2}."]
    assert entry.fuzzy
    assert "elle cède" in entry.string
    assert "elle cède" not in Catalogues(root).in_french(root / "book/index.ipynb")


@pytest.mark.parametrize(
    "slip",
    [
        {"It falls {#1} of the time. See {#2}.": "Voir {#2} : elle cède dans 12 % des cas."},
        {"Go [back](index.ipynb).": "[Revenez](accueil.ipynb)."},
    ],
)
def test_french_that_loses_a_figure_or_a_link_is_refused(root, capsys, slip):
    translate_into(root, slip)
    assert run(["translate"]) == 1
    assert "other figures or links" in capsys.readouterr().out


def test_the_readers_copy_has_no_english_output_and_keeps_their_edits(root):
    copy_in_french(root / "mine", root)
    assert cells_of(root / "mine/book/index.ipynb")[1].outputs == []
    (root / "mine/book/walls.md").write_text("Mes notes")
    translate_into(root, {"# The siege": "# L'assaut", "# Walls": "# Les remparts"})
    news = copy_in_french(root / "mine", root)
    assert cells_of(root / "mine/book/index.ipynb")[0].source == "# L'assaut"
    assert (root / "mine/book/walls.md").read_text() == "Mes notes"
    assert any("walls.md" in line for line in news)


def test_the_edition_names_what_it_leaves_in_english(root, capsys):
    (root / "book/walls.md").write_text("# Walls\n\nGo on [back](index.ipynb).\n")
    run(["translate"])
    capsys.readouterr()
    run(["translate", "--out", "fr", "book/walls.md"])
    assert "Go on [back]" in capsys.readouterr().out
    assert "Revenez" not in (root / "fr/book/walls.md").read_text()


def test_the_edition_neither_runs_nor_rewrites_a_page_that_it_did_not_write(root):
    (root / "mine/book").mkdir(parents=True)
    write_index(root / "mine", "My own page.")
    mine = (root / "mine/book/index.ipynb").read_bytes()
    assert run(["translate", "--out", "mine"]) == 0
    assert (root / "mine/book/index.ipynb").read_bytes() == mine


def test_the_english_is_never_written_over(root):
    with pytest.raises(RpgkitError, match="a folder of its own"):
        run(["translate", "--out", "."])


def test_every_cell_of_the_french_book_is_python(tmp_path):
    copy_in_french(tmp_path)
    for name in (name for name in TRANSLATED if name.endswith(".ipynb")):
        for cell in json.loads((tmp_path / name).read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                compile("".join(cell["source"]), name, "exec")
