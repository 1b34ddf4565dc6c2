"""What the Jupyter server extension does to a notebook's outputs."""

from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from rpgkit import dice
from rpgkit.cli.saved_notebooks import add_hint, make_static

VIEW = "application/vnd.jupyter.widget-view+json"


def notebook(first_line="import rpgkit"):
    ours = dice("2d6")._repr_mimebundle_()
    theirs = {"text/html": "<div>A map</div>", VIEW: ours[VIEW]}
    in_lines = ours | {"text/html": ours["text/html"].splitlines(keepends=True)}
    shown = [
        new_code_cell(outputs=[new_output("display_data", d)]) for d in (theirs, ours, in_lines)
    ]
    return new_notebook(cells=[new_markdown_cell("Hello"), new_code_cell(first_line), *shown])


def test_only_our_own_widgets_are_taken_out():
    make_static(saved := notebook())
    assert [VIEW in cell.outputs[0].data for cell in saved.cells[2:]] == [True, False, False]
    assert "16.7 %" in saved.cells[3].outputs[0].data["text/html"]


@pytest.mark.parametrize(
    ("first_line", "words"), [("", "To make them live"), ("rpgkit.set_language('fr')", "Pour les")]
)
def test_one_hint_is_shown_in_the_pages_language_and_never_saved(first_line, words):
    make_static(saved := notebook(first_line))
    add_hint(opened := deepcopy(saved))
    nbformat.validate(opened)
    assert [len(cell.outputs) for cell in opened.cells[2:]] == [1, 2, 1]
    assert words in opened.cells[3].outputs[0]["data"]["text/html"]
    make_static(opened)
    assert opened == saved
