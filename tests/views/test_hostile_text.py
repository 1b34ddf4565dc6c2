"""Users' text stays text, in every field of every game, wherever it is shown."""

import csv
import re
from base64 import b64decode
from io import StringIO
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from rpgkit import Game, RpgkitError
from rpgkit.rules.values.kinds import Many, Text
from rpgkit.rules.values.records import Nested, fields_of
from rpgkit.systems import dune
from rpgkit.views import journal_csv, recap
from rpgkit.views.describe import describe
from rpgkit.views.drawing.html import to_page
from tests.messages import SYSTEMS
from tests.showing import Page, markup, text, without_tags

HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "$5 & $6",
    r"\(x\) [bold]{0}",
    '"><script>alert(1)</script>',
    "=cmd|' /C calc'!A0",
    "[click](javascript:alert(1)) *a* `b`",
]


def poisoned(record, words):
    """The record with the words in every text that will take them."""
    for name, field in fields_of(type(record)).items():
        kind, value = field.kind, getattr(record, name)
        if isinstance(kind, Many) and isinstance(kind.kind, Nested) and value:
            new = [poisoned(value[0], words), *value[1:]]
        elif isinstance(kind.kind if isinstance(kind, Many) else kind, Text):
            new = [words] if isinstance(kind, Many) else words
        else:
            continue
        try:
            record = record.changed(**{name: new})
        except RpgkitError:
            continue
    return record


def played(system, words):
    game = Game(system, system.ready_made[1:])
    game.add(poisoned(system.ready_made[0], words))
    game.edit(words, "name", "Plain")
    game.edit("Plain", "name", words)
    game.note(words)
    return game


def assert_inert(source):
    assert not re.search(r"<img src=x|<script", source)
    visible = re.sub(r'<span class="math">.*?</span>|alt="[^"]*"|<title>.*?</title>', "", source)
    assert not re.search(r"\$[^<]*\$|\\\(", visible), "MathJax would read this as a formula"


@pytest.mark.parametrize("words", HOSTILE, ids=range(len(HOSTILE)))
@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_every_view_and_export(system, words):
    game = played(system, words)
    for shown in (game, game[words], *game.journal):
        assert words in text(shown)
        assert words in without_tags(markup(shown))
        assert_inert(markup(shown))
    assert_inert(to_page(describe(game[words]), words))
    page = MarkdownIt().render(recap(game))
    assert words in without_tags(page)
    assert not re.search("<(img|script|a|em)", page)
    cells = [cell for row in csv.reader(StringIO(journal_csv(game))) for cell in row]
    assert any(words in cell for cell in cells)
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_every_widget(system):
    words = " ".join(HOSTILE[:3])
    game = played(system, words)
    game.start_scene(system.prepare(words, read_aloud=words, notes=words))
    page = Page(game)
    page.press(words, ".cast")
    page.press("Players' screen")
    views = [
        ["root", "view", name] for name in ("recruits", "scenes", "recap", "files", "sizing", "")
    ]
    for action in (*views, ["sheet", "edit"], ["board", "edit"], ["search", "find", "<img"]):
        page.send({"do": action}, patient=False)
        for html in (page.reply["html"], page.reply["players"]):
            assert not BeautifulSoup(html, "html.parser").select("script, [onerror]")
            assert words in without_tags(html)
    page.surface.close()


def test_a_map_stays_well_formed():
    game = Game(dune)
    game.play(dune.add_zone, name="</text><a>\x01")
    svg = b64decode(re.search(r"svg\+xml;base64,([^\"]*)", markup(game))[1])
    assert any("</text><a>" in (node.text or "") for node in ElementTree.fromstring(svg).iter())


def test_nothing_steers_a_terminal():
    game = played(dune.SYSTEM, "red\x1b[31m\x07\x9b")
    assert not re.search(
        "[\x1b\x07\x9b]", text(game) + text(game.scene.characters[-1]) + recap(game)
    )
