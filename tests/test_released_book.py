"""The code cells of each release's book are programs, and must keep running on the same dice."""

import ast
import json
from pathlib import Path

import pytest

from rpgkit import use_table
from rpgkit.rules import system as registry
from tests.messages import SYSTEMS

PAGES = json.loads((Path(__file__).parent / "fixtures" / "book-f963750.json").read_text("utf-8"))


def run(source, names):
    """The value of a cell's last line, as a notebook would show it."""
    *body, last = ast.parse(source).body
    exec(compile(ast.Module(body, []), "<cell>", "exec"), names)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), "<cell>", "eval"), names)
    return exec(compile(ast.Module([last], []), "<cell>", "exec"), names)


@pytest.mark.parametrize("page", PAGES)
def test_a_released_page_still_runs_and_throws_the_same_dice(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_defined", dict(registry._defined))
    names = {"__name__": "__main__", "display": lambda *shown: None}
    try:
        for cell in PAGES[page]:
            faces = getattr(run(cell["source"], names), "faces", None)
            assert cell.get("faces") == (None if faces is None else list(faces)), cell["source"]
    finally:
        for table in (table for system in SYSTEMS for table in system.tables):
            use_table(table, None)
