"""What a reader gets with no editor: live cards, folded code, French outputs and the dice lab."""

import asyncio
import json
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rpgkit import dice_lab, display
from rpgkit.chance.notation.parser import typed_dice
from rpgkit.cli.first_outputs import FillingPages
from rpgkit.cli.translation import copy_in_french
from rpgkit.site.cards import Cards
from rpgkit.views.rulebook.lessons import BOOK
from rpgkit.widgets.lab import notation_help
from tests.showing import Page

sys.path.insert(0, str(BOOK))

from navigation import stale_pages


def write(path, *code):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_markdown_cell("# A page"), *map(new_code_cell, code)]
    nbformat.write(new_notebook(cells=cells), path)


@pytest.fixture
def cards(monkeypatch):
    replies = {}
    cards = Cards(lambda card, reply: replies.update({card: json.loads(reply)}), {})
    cards.replies = replies
    monkeypatch.setattr(display, "_renderers", [cards.take])
    cards.run("import rpgkit\nfrom rpgkit import dice")
    return cards


@pytest.mark.parametrize(
    ("source", "shown", "failure"),
    [
        ("two = dice('2d6')\ntwo", [0], ""),
        ("dice('2d6').roll()", [None], ""),
        ("dice('2d6');", [], ""),
        ("1 + 1", [], ""),
        ("# Nothing", [], ""),
        ("1 / 0", [], "ZeroDivisionError: division by zero"),
    ],
)
def test_a_cell_says_which_of_its_outputs_are_live(cards, source, shown, failure):
    assert json.loads(cards.run(source)) == {"cards": shown, "failure": failure}


def test_each_card_speaks_the_language_of_its_cell(cards):
    for language in ("fr", "en"):
        cards.run(f"rpgkit.set_language('{language}')\ndice('d6')")
    for card, roll in enumerate([">Lancer<", ">Roll<"]):
        cards.receive(card, json.dumps({"hello": True}))
        assert roll in cards.replies[card]["html"]


def test_the_code_of_exercises_and_adventures_is_folded(tmp_path):
    asked = ["odds = 1", "what_now(...)", "SYSTEM.drill(seed=1)", "SYSTEM.rehearsals[0].start()"]
    wanted = {
        "index": [False, True, True, True],
        "game/1-adventure": [True] * 4,
        "game/2-exercises": [True] * 4,
        "authors/1-teaching": [False] * 4,
    }
    for name in wanted:
        write(tmp_path / f"{name}.ipynb", *asked)
    for path, text in stale_pages(tmp_path, ["game/*", "authors/*"], []).items():
        path.write_text(text, encoding="utf-8")
    for name, folds in wanted.items():
        cells = nbformat.read(tmp_path / f"{name}.ipynb", 4).cells
        code = [cell.metadata.get("jupyter") for cell in cells if cell.cell_type == "code"]
        assert [fold == {"source_hidden": True} for fold in code] == folds, name
    assert stale_pages(tmp_path, ["game/*", "authors/*"], []) == {}


@pytest.mark.slow
def test_a_french_page_has_its_outputs_once_opened_and_an_edited_one_is_not_run(tmp_path):
    shipped, mine = tmp_path / "shipped", tmp_path / "mine"
    for name in ("index", "edited"):
        write(shipped / f"book/{name}.ipynb", "rpgkit.dice('d6 >= 4')")
    copy_in_french(mine, shipped)
    write(mine / "book/edited.ipynb", "print('mine')")
    files = FillingPages(root_dir=str(mine))
    files.notary.db_file, files.notary.secret = ":memory:", b"test"

    def outputs(name):
        return asyncio.run(files.get(f"book/{name}.ipynb"))["content"].cells[1].outputs

    assert "50,0" in outputs("index")[0].data["text/plain"]
    assert outputs("edited") == []
    copy_in_french(mine, shipped)
    assert nbformat.read(mine / "book/index.ipynb", 4).cells[1].outputs


def test_each_example_of_the_lab_is_plain_notation_and_can_be_added():
    for example in notation_help():
        assert typed_dice(example).odds()
    page = Page(dice_lab)
    page.press("2d20kl")
    assert page.part("textarea").get_text() == "4d6kh3\n2d20kl"


def test_the_lab_comes_back_as_it_was_with_its_rolls():
    page = Page(dice_lab)
    page.type("or type real dice: 3 5 …", "6 5 2 2")
    page.press("Roll")
    page.type("Dice", "9d20\n9d20")
    page.press("Roll")
    page.press("At least")
    assert len({roll.get_text() for roll in page.part().select(".thread")}) == 3
    again = Page(dice_lab)
    assert again.reply["desk"]["of"] == page.reply["desk"]["of"]
    again.send({"do": ["root", "resume", json.loads(json.dumps(page.reply["desk"]["holds"]))]})
    assert again.reply["html"] == page.reply["html"]
