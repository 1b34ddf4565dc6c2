"""Python runs one thread at a time, so long work steps aside while someone waits for a page."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, local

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
