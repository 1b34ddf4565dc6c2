"""Python runs one thread at a time, so long work steps aside while someone waits for a page."""

import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Condition, local
from typing import TypeVar

T = TypeVar("T")

# Whoever waits may need something that the long work holds.
_LONGEST_PAUSE = 0.2

_changed, _thread = Condition(), local()
_urgent: list[object] = []


@contextmanager
def urgently() -> Iterator[None]:
    _urgent.append(None)
    try:
        yield
    finally:
        _urgent.pop()
        with _changed:
            _changed.notify_all()


def run_behind() -> None:
    """Say that this thread's work can wait."""
    _thread.is_behind = True


def give_way() -> None:
    """Long work calls this often."""
    if _urgent and getattr(_thread, "is_behind", False):
        with _changed:
            _changed.wait_for(lambda: not _urgent, _LONGEST_PAUSE)


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """For a loop over a whole campaign."""
    for item in items:
        give_way()
        yield item


@contextmanager
def uncollected() -> Iterator[None]:
    """A long game is a million small objects, none of them garbage. Each look at them all stops
    every thread for half a second."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def serving() -> Iterator[None]:
    """While pages are served, the game so far is not collected, and threads take shorter turns:
    long work would hold up each message to a phone for 5 ms."""
    interval = sys.getswitchinterval()
    gc.freeze()
    sys.setswitchinterval(0.001)
    try:
        yield
    finally:
        gc.unfreeze()
        sys.setswitchinterval(interval)
