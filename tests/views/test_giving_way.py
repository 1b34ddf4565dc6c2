"""A long page is drawn behind the players' moves."""

from rpgkit.views.drawing import html
from rpgkit.views.drawing.blocks import Paragraph


def test_a_page_gives_way_before_each_block(monkeypatch):
    pauses = []
    monkeypatch.setattr(html, "give_way", lambda: pauses.append(None))
    assert html.to_page([Paragraph("A move.")] * 50, "Recap").count("A move.") == 50
    assert len(pauses) >= 50
