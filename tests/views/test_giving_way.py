"""A long page is drawn behind the players' moves."""

import gc
from threading import Event

from rpgkit import Game
from rpgkit.pace import give_way
from rpgkit.views.drawing import html
from rpgkit.views.drawing.blocks import Paragraph
from rpgkit.widgets.live.work import Job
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


def test_work_that_is_dropped_ends_in_the_middle_of_its_slice():
    started, gate, ends = Event(), Event(), []

    def work():
        started.set()
        gate.wait(30)
        give_way()
        ends.append(None)

    for end, finished in ((Job.drop, 0), (Job.stop, 1)):
        started.clear(), gate.clear()
        job = Job(work, sliced=True)
        started.wait(30)
        end(job)
        gate.set()
        job._thread.join()
        assert len(ends) == finished
