"""A long page is drawn behind the players' moves."""

import gc
from threading import Event

from rpgkit import Game
from rpgkit.views.drawing import html
from rpgkit.views.drawing.blocks import Paragraph
from rpgkit.widgets.parts import campaign
from tests.showing import Page


def test_a_page_gives_way_before_each_block(monkeypatch):
    pauses = []
    monkeypatch.setattr(html, "give_way", lambda: pauses.append(None))
    assert html.to_page([Paragraph("A move.")] * 50, "Recap").count("A move.") == 50
    assert len(pauses) >= 50


def test_one_recap_is_written_at_a_time(monkeypatch):
    go_on = Event()
    monkeypatch.setattr(campaign, "recap", lambda *_, **__: str(go_on.wait(30)))
    page = Page(Game("dune"), patient=False)
    for command in (["root", "view", "recap"], ["recap", "save", ".md"], ["recap", "save", ".md"]):
        page.send({"do": command}, patient=False)
    assert "Wait until" in page.text() and page.find("↓ CSV").has_attr("disabled")
    go_on.set()
    page.send({"work": True})
    assert not page.find("↓ CSV").has_attr("disabled") and gc.isenabled()
