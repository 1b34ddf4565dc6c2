"""`rpgkit check`, in an author's own repository."""

import subprocess
import sys

import nbformat
import pytest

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
