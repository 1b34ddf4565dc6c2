"""Long work goes on behind the page, with or without threads."""

import gc
from threading import Event
from typing import Annotated

import pytest
from ipywidgets.widgets.widget import _instances

from rpgkit import Game, die, host, rule
from rpgkit.rules import Between
from rpgkit.systems import dune
from rpgkit.widgets.bundles import WIDGET_VIEW
from rpgkit.widgets.live.work import PATIENCE, Job
from tests.showing import Page


@pytest.fixture(params=[True, False], ids=["threads", "slices"])
def threads(request, monkeypatch):
    monkeypatch.setattr(host, "HAS_THREADS", request.param)


@pytest.fixture
def slow(threads):
    """A panel whose rule asks small questions until its gate opens, unless the die is a d2."""
    gate, finished = Event(), []

    @rule(example={"sides": 2})
    def slow(sides: Annotated[int, Between(2, 20, usual=(2, 20))]) -> int:
        while sides > 2 and not gate.is_set():
            die(6).odds()
        finished.append(sides)
        return 1000 + sides

    page = Page(slow)
    finished.clear()
    yield page, gate, finished
    gate.set()


def test_long_work_shows_progress_and_only_the_last_question_is_finished(slow):
    page, gate, finished = slow
    for sides in (5, 6, 7):
        page.type("Sides", str(sides), patient=False)
        assert "Working out" in page.text() and page.find("Stop")
    gate.set()
    page.send({"work": True})
    assert "1007" in page.text() and "Stop" not in page.text()
    assert finished == [7]


def test_stop_ends_the_work_and_a_change_starts_it_again(slow):
    page, _, finished = slow
    page.type("Sides", "7", patient=False)
    page.press("Stop")
    assert "Stopped" in page.text() and not finished
    page.type("Sides", "2")
    assert "1002" in page.text()


def test_a_forecast_can_be_stopped_and_goes_on_to_the_same_figure(threads):
    game = Game(dune)
    sides = ["Idris Varn"], ["Captain Orsk", "Hired blade"]
    simply = {"tactic": "stubborn", "foes_tactic": "stubborn", "exact": False}
    page = Page(game.forecast(*sides, **simply), patient=False)
    page.press("Stop", patient=False)
    assert "Stopped" in page.text()
    page.press("Go on")
    whole = game.forecast(*sides, **simply)
    assert f"≈ {round(100 * whole.wins)} % The party wins, an estimate" in page.text()


def test_a_table_is_one_widget_however_long_it_is_played():
    game = Game(dune)
    widget = _instances[game._repr_mimebundle_()[WIDGET_VIEW]["model_id"]]
    widget.receive({"hello": True})
    gc.collect()
    built = set(_instances)
    for turn in range(150):
        widget.receive({"do": ["root", "choose", game.scene.characters[turn % 3].name]})
        widget.receive({"do": ["panel", "roll"]})
    assert len(game.journal) == 150 and set(_instances) <= built
    widget.receive({"bye": True})
    assert not game._observers


def test_the_jobs_of_one_change_share_its_patience(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("rpgkit.widgets.live.work.monotonic", lambda: clock[0])
    monkeypatch.setattr(host, "HAS_THREADS", False)

    def two_thirds_of_it():
        clock[0] += PATIENCE * 2 / 3
        return die(6).odds()

    odds = Job(two_thirds_of_it)
    formula = Job(two_thirds_of_it, before=[odds])
    assert (odds.running, formula.running) == (False, True)
    formula.advance()
    assert len(formula.result) == 6
