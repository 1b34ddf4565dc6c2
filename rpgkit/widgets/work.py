"""Work that usually takes an instant, and moves to the background when it does not."""

from collections.abc import Callable
from contextvars import copy_context
from threading import Lock, Thread
from time import monotonic
from typing import Generic, TypeVar

from rpgkit.chance.budget import watching

T = TypeVar("T")
PATIENCE = 0.1
_SECONDS_BETWEEN_REPORTS = 0.2


class _GiveUp(BaseException):
    """Not an Exception, so that no rule can catch it by mistake."""


class Worker(Generic[T]):
    """Runs one job at a time. A new job cancels the last, so stale work never queues."""

    def __init__(self, finished: Callable[[T], None], waiting: Callable[[float], None]) -> None:
        self._finished, self._waiting = finished, waiting
        self._job: object = None
        self._thread: Thread | None = None
        self._delivery = Lock()

    def run(self, job: Callable[[], T]) -> None:
        self.cancel()
        self._job = job
        started = monotonic()

        def lose_patience(_: int) -> None:
            if monotonic() - started > PATIENCE:
                raise _GiveUp

        try:
            with watching(lose_patience):
                result = job()
        except _GiveUp:
            self._waiting(monotonic() - started)
            self._thread = Thread(target=copy_context().run, args=(self._finish, job), daemon=True)
            self._thread.start()
        else:
            self._finished(result)

    def cancel(self) -> None:
        with self._delivery:
            self._job = None

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _finish(self, job: Callable[[], T]) -> None:
        started = reported = monotonic()

        def report(_: int) -> None:
            nonlocal reported
            with self._delivery:
                if self._job is not job:
                    raise _GiveUp
                if monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    reported = monotonic()
                    self._waiting(reported - started)

        try:
            with watching(report):
                result = job()
        except _GiveUp:
            return
        with self._delivery:
            if self._job is job:
                self._finished(result)
