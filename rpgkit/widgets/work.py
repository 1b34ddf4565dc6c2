"""Work that usually takes an instant, and moves to the background when it does not."""

from collections.abc import Callable
from contextvars import copy_context
from threading import RLock, Thread
from time import monotonic, thread_time
from typing import Generic, TypeVar

import rpgkit.views.formulas  # noqa: F401  (loading sympy must not count as slow work)
from rpgkit.chance.budget import watching

T = TypeVar("T")
# Seconds of the processor's time. After one slow job, the next is likely to be slow too.
PATIENCE = 0.045
_SHORT_PATIENCE = 0.02
_SECONDS_BETWEEN_REPORTS = 0.2


class _GiveUp(BaseException):
    """Not an Exception, so that no rule can catch it by mistake."""


class Worker(Generic[T]):
    """Runs one job at a time. A new job cancels the last, so stale work never queues."""

    def __init__(self, finished: Callable[[T], None], waiting: Callable[[float], None]) -> None:
        self._finished, self._waiting = finished, waiting
        self._ticket: object = None
        self._patience = PATIENCE
        self._thread: Thread | None = None
        self._delivery = RLock()

    def run(self, job: Callable[[], T]) -> None:
        self.cancel()
        ticket = self._ticket = object()
        started, deadline = monotonic(), thread_time() + self._patience

        def lose_patience(_: int) -> None:
            if thread_time() > deadline:
                raise _GiveUp

        try:
            with watching(lose_patience):
                result = job()
        except _GiveUp:
            self._patience = _SHORT_PATIENCE
            self._waiting(monotonic() - started)
            arguments = self._finish, job, ticket, started
            self._thread = Thread(target=copy_context().run, args=arguments, daemon=True)
            self._thread.start()
        else:
            self._patience = PATIENCE
            self._finished(result)

    def cancel(self) -> None:
        with self._delivery:
            self._ticket = None

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _finish(self, job: Callable[[], T], ticket: object, started: float) -> None:
        reported = monotonic()

        def report(_: int) -> None:
            nonlocal reported
            with self._delivery:
                if self._ticket is not ticket:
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
            if self._ticket is ticket:
                if thread_time() < PATIENCE:
                    self._patience = PATIENCE
                self._finished(result)
