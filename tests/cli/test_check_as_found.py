"""`rpgkit check` takes notebooks as people have them."""

import json
import os

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_output

from rpgkit import Game, RpgkitError
from rpgkit.checking.outputs import tidy
from rpgkit.checking.stored import Stored
from tests.cli.test_check import check, page, shown, span

pytestmark = pytest.mark.thorough

PROSE = "Maëlle’s café"


def by_hand(cell=None, **changes):
    two = {"output_type": "execute_result", "execution_count": 1, "metadata": {}}
    code = {"cell_type": "code", "source": "1 + 1", "metadata": {}, "execution_count": 1}
    code |= {"outputs": [two | {"data": {"text/plain": "2"}}]} | (cell or {})
    prose = {"cell_type": "markdown", "source": [PROSE], "metadata": {}}
    whole = {"cells": [prose, code], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole | changes, ensure_ascii=False, indent=1)


FORMS = {
    "byte-order mark": by_hand().encode("utf-8-sig"),
    "UTF-16": by_hand().encode("utf-16"),
    "ANSI with CRLF": by_hand().replace("\n", "\r\n").encode("cp1252"),
    "no cell ids": by_hand(nbformat_minor=5).encode(),
    "ids before their time": by_hand({"id": "a b"}).encode(),
    "no kernel title": by_hand(metadata={"kernelspec": {"name": "python3"}}).encode(),
    "a later format": by_hand({"later": 1}, nbformat_minor=9).encode(),
    "odd tags": by_hand({"metadata": {"tags": None, "collapsed": "yes"}}).encode(),
    "half an emoji": by_hand(metadata={"title": "@"}).replace("@", "\\ud83c").encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_storing_a_notebook_keeps_all_that_its_author_wrote(tmp_path, form):
    path = tmp_path / "a.ipynb"
    path.write_bytes(FORMS[form])
    stored = Stored(path)
    stored.replace(stored.notebook)
    written = json.loads(path.read_text(encoding="utf-8"))
    assert [cell["source"] for cell in written["cells"]] == [[PROSE], ["1 + 1"]]
    assert Stored(path).notebook == stored.notebook


def test_a_notebook_outside_the_schema_and_saved_by_windows_passes_quietly(tmp_path):
    cell = {"metadata": {"tags": None}, "later": 1}
    text = by_hand(cell, nbformat_minor=5, metadata={"kernelspec": {"name": "python3"}})
    (tmp_path / "a.ipynb").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert check(tmp_path, ".", str(tmp_path / "a.ipynb")) == (0, "Cells: 1 passed, 0 failed\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{\n<<<<<<< HEAD\n}", "line 2, column 1"),
        ("[]", "not a notebook"),
        ("{}", "not a notebook"),
    ],
)
def test_what_is_no_notebook_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "a.ipynb").write_text(text)
    with pytest.raises(RpgkitError, match=cause):
        Stored(tmp_path / "a.ipynb")


@pytest.mark.parametrize(
    ("printed", "kept"),
    [
        ("/tmp/ipykernel_12/345.py:2: UserWarning: a\n", "<cell>:2: UserWarning: a\n"),
        ("C:\\Temp\\ipykernel_1\\3.py:2: UserWarning: a\r\n", "<cell>:2: UserWarning: a\n"),
        ("/home/a b/rules.py:7: Draft: see a/b.py", "rules.py:7: Draft: see a/b.py"),
        ("<Hero object at 0x000001F3A2B4C5D0>", "<Hero object at 0x…>"),
        ("The gate is at 0xdeadbeef, in /a/b.py", "The gate is at 0xdeadbeef, in /a/b.py"),
    ],
)
def test_only_what_tells_of_the_machine_is_left_out(printed, kept):
    assert tidy([new_output("stream", name="stderr", text=printed)])[0].text == kept


def test_warnings_addresses_and_sets_pass_after_a_refresh(tmp_path):
    path = page(
        tmp_path / "a.ipynb",
        "import os, warnings\nwarnings.warn('draft')",
        "print(object(), set('abcdefghij'))\nlambda: 0, object()",
        "# NBVAL_RAISES_EXCEPTION\n{}[object()]",
        "print(os.environ['RPGKIT_CHECKING'])",
    )
    assert check(tmp_path, "--refresh") == (0, "Wrote a.ipynb.\n")
    assert check(tmp_path) == (0, "Cells: 4 passed, 0 failed\n")
    cells = nbformat.read(path, 4).cells
    assert "UserWarning: draft" in shown(cells[0])[0]
    assert shown(cells[3]) == ["1\n"]


def test_what_differs_on_every_run_is_not_sent_back_to_refresh(tmp_path):
    prose = new_markdown_cell(span("now", "1"))
    page(tmp_path / "a.ipynb", "import time\n(now := time.time_ns())", prose, "1 + 1")
    for options, expected in ((["--refresh"], 0), ([], 1)):
        status, said = check(tmp_path, *options)
        assert (status, said.count("nbval-ignore-output")) == (expected, 1)
        assert "This figure differs on every run" in said
        assert "--refresh" not in said


def test_a_cell_that_works_only_once_is_named(tmp_path):
    path = page(tmp_path / "a.ipynb", "import os\nos.mkdir('once')", "1 + 1")
    status, said = check(tmp_path, "--refresh")
    assert (status, "fails when the notebook runs again" in said) == (0, True)
    assert shown(nbformat.read(path, 4).cells[1]) == ["2"]


def test_refresh_keeps_what_the_author_saved_while_it_ran(tmp_path):
    (tmp_path / "newer").write_text(newer := by_hand(), encoding="utf-8")
    path = page(tmp_path / "a.ipynb", "import shutil\nshutil.copyfile('newer', 'a.ipynb');")
    status, said = check(tmp_path, "--refresh")
    assert (status, "was saved while it ran" in said) == (2, True)
    assert path.read_text(encoding="utf-8") == newer


def test_an_installed_copy_fails_once_its_rules_are_edited(tmp_path, monkeypatch):
    # What `pip install .` leaves.
    about = tmp_path / "site-packages" / "lantern-1.0.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text("Name: lantern\nVersion: 1.0\n")
    (about / "RECORD").write_text("lantern.py,,\n")
    (about / "direct_url.json").write_text(json.dumps({"url": tmp_path.as_uri(), "dir_info": {}}))
    for folder in (tmp_path, about.parent):
        (folder / "lantern.py").write_text("SIDES = 12")
    monkeypatch.setenv("PYTHONPATH", str(about.parent), prepend=os.pathsep)
    page(tmp_path / "book/uses.ipynb", "import lantern\nassert lantern.SIDES == 12")
    assert check(tmp_path)[0] == 0
    (tmp_path / "lantern.py").write_text("SIDES = 20")
    page(tmp_path / "book/other.ipynb", "pass")
    status, said = check(tmp_path)
    assert (status, f"pip install -e {tmp_path}" in said) == (1, True)
    assert "other.ipynb" not in said


def test_a_check_leaves_no_copy_of_a_readers_game_behind(tmp_path):
    saved = Game("fucube", path=tmp_path / "game.jsonl").path.read_bytes()
    path = page(
        tmp_path / "a.ipynb",
        "import pathlib, rpgkit\ngame = rpgkit.Game.open('game.jsonl')\ngame.note('Checked')\n"
        "pathlib.Path('copy').write_text(str(game.path));",
    )
    assert check(tmp_path, path.name)[0] == 0
    assert not os.path.lexists((tmp_path / "copy").read_text())
    assert (tmp_path / "game.jsonl").read_bytes() == saved
