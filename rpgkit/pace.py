"""Python runs one thread at a time, so long work steps aside while someone waits for a page."""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import wraps
from threading import Condition, Lock, local
from typing import TypeVar, cast

T = TypeVar("T")
Setting = TypeVar("Setting", bound=Callable[[], AbstractContextManager[None]])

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


def run_behind(check: Callable[[], None]) -> None:
    """Say that this thread's work can wait. `check` comes after each wait, and may end it."""
    _thread.check = check


def give_way() -> None:
    """Long work calls this often."""
    if check := getattr(_thread, "check", None):
        if _urgent:
            with _changed:
                _changed.wait_for(lambda: not _urgent, _LONGEST_PAUSE)
        check()


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """For a loop over a whole campaign."""
    for item in items:
        give_way()
        yield item


def _shared(setting: Setting) -> Setting:
    """A setting of the whole process: the first to come makes it, and the last to go undoes it."""
    made, lock, users = ExitStack(), Lock(), list[None]()

    @contextmanager
    @wraps(setting)
    def shared() -> Iterator[None]:
        with lock:
            if not users:
                made.enter_context(setting())
            users.append(None)
        try:
            yield
        finally:
            with lock:
                users.pop()
                if not users:
                    made.close()

    return cast("Setting", shared)


@_shared
@contextmanager
def uncollected() -> Iterator[None]:
    """A long game is a million small objects, none of them garbage. Each look at them all stops
    every thread for half a second."""
    was_on = gc.isenabled()
    gc.disable()
    yield
    if was_on:
        gc.enable()


@_shared
@contextmanager
def serving() -> Iterator[None]:
    """While pages are served, the game so far is not collected, and threads take shorter turns:
    long work would hold up each message to a phone for 5 ms."""
    interval = sys.getswitchinterval()
    gc.freeze()
    sys.setswitchinterval(0.001)
    yield
    gc.unfreeze()
    sys.setswitchinterval(interval)
