import gc
from threading import Event, active_count
from typing import Annotated

import pytest
from ipywidgets.widgets.widget import _instances

from rpgkit import die, rule
from rpgkit.rules import Between
from rpgkit.systems import dune
from rpgkit.widgets import work
from rpgkit.widgets.panel import Panel
from tests.showing import find, visible_text


@pytest.fixture
def gate():
    opened = Event()
    yield opened
    opened.set()


@pytest.fixture
def finished():
    return []


@pytest.fixture
def panel(gate, finished):
    """A panel whose rule asks small questions until the gate opens, unless the die is a d2."""

    @rule(example={"sides": 2})
    def slow(sides: Annotated[int, Between(2, 20, usual=(2, 20))]) -> int:
        while sides > 2 and not gate.is_set():
            die(6).odds()
        finished.append(sides)
        return 1000 + sides

    made = Panel(slow)
    made.wait()
    finished.clear()
    yield made
    made.close()


def test_long_work_shows_progress_then_its_answer(panel, gate):
    find(panel, "Sides").value = 7
    assert "Working out" in visible_text(panel)
    assert find(panel, "Stop") is panel.stop_button
    gate.set()
    panel.wait()
    assert "1007" in visible_text(panel)
    assert panel.stop_button.layout.display == "none"


def test_a_dragged_slider_finishes_only_its_last_value(panel, gate, finished):
    before, threads = active_count(), []
    for sides in range(3, 12):
        find(panel, "Sides").value = sides
        threads.append(panel._worker._thread)
    for stale in threads[:-1]:
        stale.join(timeout=30)
    assert active_count() <= before + 1
    gate.set()
    panel.wait()
    assert finished == [11]
    assert "1011" in visible_text(panel)


@pytest.mark.parametrize("end", [lambda panel: panel.stop_button.click(), Panel.close])
def test_stopping_or_closing_ends_the_work(panel, finished, end):
    find(panel, "Sides").value = 7
    end(panel)
    panel._worker._thread.join(timeout=30)
    assert not panel._worker._thread.is_alive()
    assert not finished


def test_a_control_starts_again_after_stop(panel):
    find(panel, "Sides").value = 7
    panel.stop_button.click()
    assert "Stopped" in visible_text(panel)
    find(panel, "Sides").value = 2
    panel.wait()
    assert "1002" in visible_text(panel)


def test_a_stale_answer_is_dropped_even_if_its_work_never_checks(gate):
    shown, started = [], Event()
    worker = work.Worker(shown.append, lambda seconds: started.set())

    def stale():
        while not started.is_set():
            die(6).roll()
        gate.wait()
        return "stale"

    worker.run(stale)
    worker.run(lambda: "fresh")
    gate.set()
    worker.wait()
    assert shown == ["fresh"]


def test_a_thousand_slider_moves_leak_no_widgets():
    before = set(_instances)
    panel = Panel(dune.skill_test)
    slider, built = find(panel, "Skill"), set(_instances)
    for move in range(1000):
        slider.value = 4 + move % 5
    panel.wait()
    assert set(_instances) <= built
    panel.close()
    gc.collect()
    assert set(_instances) <= before
