"""`rpgkit check`, in an author's own repository."""

import os
import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

RULES = '''
from rpgkit import die, rule

@rule
def climb(skill: int):
    """Roll under the skill."""
    return die(20).bands((skill, True), otherwise=False)
'''


def check(folder, *options):
    command = [sys.executable, "-B", "-m", "rpgkit", "check", *options]
    run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    return run.returncode, run.stdout + run.stderr


def write(folder, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "climbing.ipynb")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("author")
    (folder / "my_rules.py").write_text(RULES)
    write(folder, "from my_rules import climb", "climb(skill=12)")
    assert check(folder, "--refresh")[0] == 0
    return (folder / "climbing.ipynb").read_text(encoding="utf-8")


@pytest.fixture
def folder(tmp_path, stored):
    (tmp_path / "my_rules.py").write_text(RULES)
    (tmp_path / "climbing.ipynb").write_text(stored, encoding="utf-8")
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --nbval-lax\n")
    return tmp_path


def test_fresh_outputs_pass_and_read_with_no_kernel(folder, stored):
    assert check(folder) == (0, "Cells: 2 passed, 0 failed\n")
    assert "60.0 %" in stored
    assert "widget" not in stored


def test_a_changed_stored_probability_fails_and_is_named(folder, stored):
    (folder / "climbing.ipynb").write_text(stored.replace("60.0 %", "61.0 %"), encoding="utf-8")
    status, said = check(folder)
    assert status == 1
    assert "climbing.ipynb, code cell 2: climb(skill=12)" in said
    assert "stored | Success: 61.0 %" in said
    assert "now    | Success: 60.0 %" in said
    assert "<" not in said


def test_a_change_in_the_html_alone_fails_too(folder, stored):
    (folder / "climbing.ipynb").write_text(stored.replace(">60.0 %<", ">61.0 %<"), encoding="utf-8")
    status, said = check(folder)
    assert (status, "stored | 61.0 %" in said) == (1, True)


def test_a_cell_that_was_never_run_fails(folder):
    write(folder, "1 + 1")
    assert check(folder)[0] == 1


def test_a_broken_rule_is_named_and_refresh_stores_nothing(folder, stored):
    (folder / "my_rules.py").write_text("climb = missing")
    status, said = check(folder)
    assert (status, said.count("NameError")) == (1, 1)
    assert check(folder, "--refresh")[0] == 2
    assert (folder / "climbing.ipynb").read_text(encoding="utf-8") == stored


def page(path, *cells):
    """Write a notebook. A plain string is a code cell."""
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)
    return path


def span(expression, text):
    return f'<span data-check="{expression}">{text}</span>'


def shown(cell):
    return [output.get("text") or output.data["text/plain"] for output in cell.outputs]


def test_refresh_stores_what_a_reader_would_see_and_that_passes(tmp_path):
    seen = {
        "import ipywidgets as w\nfrom IPython.display import clear_output": [],
        "print('…'); clear_output(); print(12)": ["12\n"],
        "print(1); clear_output(wait=True); print(2); clear_output(wait=True)": ["2\n"],
        "for n in 1, 2:\n    print('try'); display(n)": ["try\n", "1", "try\n", "2"],
        "handle = display(1, display_id=True)": ["2"],
        "handle.update(2)": [],
        "6 * 7;": [],
        "print('kept')\nwith w.Output():\n    print(1); clear_output(); print(2)": ["kept\n2\n"],
        "print('1\\r2')": ["2\n"],
        "": [],
    }
    path = page(
        tmp_path / "a [draft].ipynb",
        *seen,
        "w.interact(lambda x=3: x * 111);",
        new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]}),
    )
    assert check(tmp_path, "--refresh")[0] == 0
    cells = nbformat.read(path, 4).cells
    assert {cell.source: shown(cell) for cell in cells[: len(seen)]} == seen
    assert "333" in shown(cells[-2])
    assert check(tmp_path) == (0, "Cells: 12 passed, 0 failed\n")


def test_no_stale_output_passes_unsaid(tmp_path, monkeypatch):
    (tmp_path / "n").write_text("12")
    page(
        tmp_path / "a.ipynb",
        "N = int(open('n').read())",
        "display({'image/png': f'iVBORw0KGgo{N}AAA'}, raw=True)",
        "display({'image/jpeg': f'iVBORw0KGgo{N}AAA'}, raw=True)",
        "for show in [print, display][:: 1 if N == 12 else -1]:\n    show(0)",
        "handle = display(0, display_id=True)",
        "handle.update(N)",
        "# NBVAL_SKIP\nmissing",
        "# NBVAL_IGNORE_OUTPUT\nN",
        new_code_cell("missing", metadata={"tags": ["nbval-skip"]}),
        new_code_cell("missing", metadata={"tags": ["skip-execution"]}),
    )
    status, said = check(tmp_path, "--refresh")
    assert (status, said.count("is skipped")) == (0, 4)
    (tmp_path / "n").write_text("11")
    monkeypatch.setenv("PYTEST_ADDOPTS", "--nbval-lax -k nothing --collect-only")
    monkeypatch.setenv("PYTEST_PLUGINS", "not_installed")
    status, said = check(tmp_path)
    assert (status, "Cells: 2 passed, 4 failed, 4 skipped" in said) == (1, True)
    assert re.findall(r"code cell (\d+)", said) == ["2", "3", "4", "5", "7", "8", "9", "10"]
    assert "now    | image/png" in said


def test_a_dead_kernel_is_named_and_other_folders_are_refreshed(tmp_path):
    dead = page(tmp_path / "one/a.ipynb", "1", "import os; os._exit(1)")
    sound = page(tmp_path / "two/b.ipynb", "1 + 1")
    before = dead.read_bytes()
    status, said = check(tmp_path, "--refresh")
    assert (status, dead.read_bytes()) == (2, before)
    assert "a.ipynb, code cell 2: import os; os._exit(1)\n  The kernel died here." in said
    assert shown(nbformat.read(sound, 4).cells[0]) == ["2"]


def test_a_figure_is_checked_where_it_stands_and_corrected_in_its_form(tmp_path):
    def prose(*texts):
        expressions = "dice('2d6').odds()[7]", "sides", "1 / sides"
        return ", then ".join(map(span, expressions, texts))

    path = page(
        tmp_path / "a.ipynb",
        "from rpgkit import dice\nsides = 6",
        new_markdown_cell(prose("18,7\u00a0%", "6", "1/8")),
        "sides = 8",
        new_markdown_cell(span("sides", "8")),
    )
    status, said = check(tmp_path)
    assert (status, "Figures in prose: 2 passed, 2 failed" in said) == (1, True)
    wrong = "a.ipynb, text cell 1: 1 / sides\n  stored | 1/8\n  now    | 1/6\n"
    assert wrong in said
    assert wrong in check(tmp_path, "--refresh")[1]
    assert nbformat.read(path, 4).cells[1].source == prose("16,7\u00a0%", "6", "1/6")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Only a forked kernel can be thrown away.")
def test_a_figure_disturbs_no_later_cell(tmp_path):
    page(
        tmp_path / "a.ipynb",
        "cards = [1, 2, 3]",
        new_markdown_cell(span("print('noise') or (drawn := cards.pop())", "3")),
        "assert cards == [1, 2, 3] and 'drawn' not in dir()",
    )
    assert check(tmp_path)[0] == 0


def test_a_figure_that_cannot_be_checked_fails_and_is_not_stored(tmp_path):
    spans = span("missing", "1"), span("'1'", "1"), span("1", "one"), '<span data-check="1">1'
    path = page(tmp_path / "a.ipynb", new_markdown_cell("\n".join(spans)))
    before = path.read_bytes()
    status, said = check(tmp_path, "--refresh")
    assert (status, path.read_bytes()) == (2, before)
    for cause in ("NameError", "gives a str", "'one' is not a whole number", "Write a figure as"):
        assert cause in said
